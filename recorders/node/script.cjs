// Maps positions in a compiled script to the repository's source files.
"use strict";

const { readFileSync, statSync } = require("node:fs");
const { SourceMap } = require("node:module");
const { basename, dirname, resolve } = require("node:path");
const { getProjectPath } = require("./project.cjs");

/** @typedef {{path: string, line: number, column: number}} Position Lines and columns count from 0. */

// The function header that jest and vitest prepend to a module. Source maps exclude it.
const WRAPPER = /^(?:\(\{"Object\.<anonymous>":function\([^)]*\)\{|'use strict';async \([^)]*\)=>\{\{)/;
const MAP_COMMENT = "//# sourceMappingURL=";

/** @param {string} path */
function readText(path) {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return undefined;
  }
}

/** @param {string} path */
function getModificationTime(path) {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

/**
 * @param {string} code
 * @param {string} path
 * @param {string | undefined} runnerMap The JSON of the source map, if the runner stores it outside `code`.
 */
function loadSourceMap(code, path, runnerMap) {
  const index = code.lastIndexOf(`\n${MAP_COMMENT}`);
  const url = index < 0 ? "" : code.slice(index + 1 + MAP_COMMENT.length).split(/\s/, 1)[0];
  const mapPath = url && !url.startsWith("data:") && !runnerMap ? resolve(dirname(path), url) : undefined;
  const inline = url.startsWith("data:")
    ? Buffer.from(url.slice(url.indexOf(",") + 1), "base64").toString()
    : undefined;
  try {
    const payload = JSON.parse(runnerMap ?? inline ?? readText(mapPath ?? "") ?? "");
    return payload.mappings ? { payload, directory: dirname(mapPath ?? path) } : undefined;
  } catch {
    return undefined;
  }
}

class Script {
  /**
   * @param {string} path
   * @param {string} code The text that V8 compiled.
   * @param {string | undefined} runnerMap
   * @param {{startOffset: number, endOffset: number}[]} functionRanges Sorted by start, outer functions first.
   */
  constructor(path, code, runnerMap, functionRanges) {
    this.code = code;
    this.functionRanges = functionRanges;
    this.path = path;
    this.wrapperLength = WRAPPER.exec(code)?.[0].length ?? 0;
    this.lineStarts = [this.wrapperLength];
    for (let index = code.indexOf("\n"); index >= 0; index = code.indexOf("\n", index + 1))
      this.lineStarts.push(index + 1);
    /** @type {Map<string, string | undefined>} The map's names for its sources, with their paths in the repository. */
    this.sources = new Map();
    const sourceMap = loadSourceMap(code, path, runnerMap);
    if (sourceMap) {
      const { sources, sourceRoot } = sourceMap.payload;
      for (const source of sources) {
        const isSameFile =
          sources.length === 1 &&
          basename(source ?? "") === basename(path) &&
          path.endsWith(source.replace(/^\.\//, ""));
        const sourcePath = /^file:/.test(source)
          ? source
          : resolve(sourceMap.directory, sourceRoot ?? "", source ?? "");
        this.sources.set(source, isSameFile ? path : getProjectPath(sourcePath));
      }
      // The source map of a build that is older than its sources is invalid.
      const buildTime = getModificationTime(path);
      const isCurrent = this.getSourceFiles().every(
        (file) => getModificationTime(file) > 0 && getModificationTime(file) <= buildTime,
      );
      this.map = isCurrent && this.getSourceFiles().length > 0 ? new SourceMap(sourceMap.payload) : undefined;
      if (!this.map) this.sources.clear();
    }
    const text = this.map ? undefined : readText(path)?.replace(/^\uFEFF/, "");
    this.byteOrderMarkLength = code.startsWith("\uFEFF", this.wrapperLength) ? 1 : 0;
    this.isVerbatim =
      text !== undefined &&
      code.includes(text.replace(/^#!.*/, ""), this.wrapperLength) &&
      this.#hasSameLines(code, text);
  }

  /**
   * @param {string} code
   * @param {string} text
   */
  #hasSameLines(code, text) {
    const first = text.indexOf("\n");
    return first < 0 || code.startsWith(text.slice(first + 1), this.lineStarts[1]);
  }

  /** Returns the source texts of the functions that V8 had compiled when the script was first seen. */
  listFunctions() {
    let outerEnd = 0;
    return this.functionRanges
      .filter(({ startOffset }) => startOffset >= Math.max(1, this.wrapperLength))
      .map(({ startOffset, endOffset }) => {
        const isTopLevel = startOffset >= outerEnd;
        outerEnd = Math.max(outerEnd, endOffset);
        return { text: this.code.slice(startOffset, endOffset), isTopLevel };
      });
  }

  /** Returns the names and positions of the classes in `code`. */
  listClasses() {
    return Array.from(
      this.code.matchAll(/\bclass(?: ([\w$]+))?(?: extends [^{\n]+)? ?\{/g),
      ({ 1: name = "", index }) => {
        const lineNumber = this.#findLineIndex(index);
        return { name, lineNumber, columnNumber: index - this.lineStarts[lineNumber] };
      },
    );
  }

  /**
   * Returns the source line of a class or constructor as the fields PATH and LINE of an event.
   * @param {{lineNumber: number, columnNumber: number}} position The inspector's location of the constructor.
   * @returns {[string, string] | undefined}
   */
  locateType({ lineNumber, columnNumber }) {
    // The first line's column includes the wrapper, unless the runner subtracts that. Either way, its end is mapped.
    const lineEnd = (this.lineStarts[lineNumber + 1] ?? this.code.length) - 1;
    const offset = lineNumber === 0 ? lineEnd : Math.min(lineEnd, this.lineStarts[lineNumber] + columnNumber + 8);
    const position = (this.map || this.isVerbatim) && this.#findSourcePosition(offset, 0);
    return position ? [position.path, String(position.line + 1)] : undefined;
  }

  /** Returns the repository's files from which the script was generated. */
  getSourceFiles() {
    const paths = [...this.sources.values()].filter((path) => path !== undefined);
    return this.sources.size > 0 ? paths : [this.path];
  }

  /** Whether the whole of `path` is a dependency: it is build output, or its positions cannot be mapped. */
  isOpaque() {
    return this.map ? !this.getSourceFiles().includes(this.path) : !this.isVerbatim;
  }

  /**
   * Returns a function's source location as the fields PATH and LINE of an event; undefined for a generated one.
   * @param {number} start
   * @param {number} end
   * @returns {[string, string] | undefined}
   */
  locateFunction(start, end) {
    if (start < this.wrapperLength || start >= end) return undefined;
    if (!this.map && !this.isVerbatim) return [this.path, "0"];
    const last = this.#findSourcePosition(end - 1, start);
    // A function whose first line is unmapped is a wrapper, such as Vue's `setup`, and not its first inner function.
    const lineIndex = this.#findLineIndex(start);
    const lineEnd = (this.lineStarts[lineIndex + 1] ?? end) - 1;
    if (last && !this.#findSourcePosition(lineEnd, this.lineStarts[lineIndex])) return [last.path, "0"];
    for (let offset = start; last && offset < end; offset++) {
      const first = this.#findSourcePosition(offset, start);
      if (first) return [first.path, `${first.line + 1}:${first.column}:${Math.max(first.line, last.line) + 1}`];
    }
    return undefined;
  }

  /** @param {number} offset */
  #findLineIndex(offset) {
    let low = 0;
    for (let high = this.lineStarts.length; high - low > 1;) {
      const middle = (low + high) >> 1;
      if (this.lineStarts[middle] <= offset) low = middle;
      else high = middle;
    }
    return low;
  }

  /**
   * Returns the source position of the last mapped token from `minimumOffset` to `offset`.
   * @param {number} offset
   * @param {number} minimumOffset
   * @returns {Position | undefined}
   */
  #findSourcePosition(offset, minimumOffset) {
    const line = this.#findLineIndex(offset);
    const column = offset - this.lineStarts[line];
    if (!this.map)
      return { path: this.path, line, column: Math.max(0, column - (line ? 0 : this.byteOrderMarkLength)) };
    const entry = this.map.findEntry(line, column);
    if (!("generatedLine" in entry)) return undefined;
    const mapped = this.lineStarts[entry.generatedLine] + entry.generatedColumn;
    if (mapped < minimumOffset) return undefined;
    const path = this.sources.get(entry.originalSource);
    if (path) return { path, line: entry.originalLine, column: entry.originalColumn };
    return entry.originalSource === undefined && mapped > minimumOffset
      ? this.#findSourcePosition(mapped - 1, minimumOffset)
      : undefined;
  }
}

module.exports = { Script, readText };
