// Function coverage of the project from V8's call counters, without instrumentation.
"use strict";

const { mkdirSync, writeFileSync } = require("node:fs");
const { Session } = require("node:inspector");
const { Session: PromiseSession } = require("node:inspector/promises");
const { promisify } = require("node:util");
const eventWriter = require("./event_writer.cjs");
const { postCommand } = require("./inspector.cjs");
const { intercept, getPackageManifest, getProjectPath } = require("./project.cjs");
const { Script } = require("./script.cjs");
const sources = require("./sources.cjs");

/** @typedef {import("node:inspector").Profiler.ScriptCoverage} ScriptCoverage */
/** @typedef {(moduleId: string) => string | undefined} SourceMapLookup Returns JSON that the runner stores. */
/** @typedef {{script: InstanceType<typeof Script>, codeNumbers: Map<number, number | undefined>}} ScriptEntry */

/** The output directory for tools such as c8, which merge all files in it. */
const COVERAGE_DIRECTORY = process.env.NODE_V8_COVERAGE;
const STYLE_BLOCK_ID = /\.(vue|svelte)\?.*\btype=style\b/;
const { uptime } = process;
/** @type {Map<string, ScriptEntry | undefined>} By script id; undefined for a script outside the project. */
const scripts = new Map();
/** @type {Map<string, number>} */
const codeNumbersByLocation = new Map();
/** @type {ScriptCoverage[]} Counts that were taken from V8, and are not yet attributed to a scope. */
let pendingCounts = [];
/** @type {ScriptCoverage[] | undefined} Counts to return to the user's coverage tool, while one is active. */
let userCounts;
/** @type {ScriptCoverage[]} The same as `pendingCounts`, for installed packages. */
let pendingLibraryCounts = [];
let readSeconds = 0;
let releaseSeconds = 0.05;

function startCounting() {
  postCommand("Profiler.enable");
  postCommand("Profiler.startPreciseCoverage", {
    callCount: true,
    detailed: Boolean(userCounts ?? COVERAGE_DIRECTORY),
  });
}

function takeCounts() {
  const startTime = uptime();
  /** @type {ScriptCoverage[]} */
  const counts = postCommand("Profiler.takePreciseCoverage")?.result ?? [];
  readSeconds += uptime() - startTime;
  const projectCounts = counts.filter(({ url }) => /^(\/|file:)/.test(url) && !url.includes("/node_modules/"));
  pendingCounts.push(...projectCounts);
  pendingLibraryCounts.push(...counts.filter(({ url }) => url.includes("/node_modules/")));
  userCounts?.push(...projectCounts);
  if (COVERAGE_DIRECTORY && projectCounts.length > 0) {
    mkdirSync(COVERAGE_DIRECTORY, { recursive: true });
    writeFileSync(
      `${COVERAGE_DIRECTORY}/coverage-${process.pid}-${Math.random()}.json`,
      JSON.stringify({ result: projectCounts }),
    );
  }
}

/** V8 has one set of counters, which each read resets, so counts are buffered for the user's sessions too. */
function shareWithOtherSessions() {
  intercept(Session.prototype, "post", (call, parameters) => {
    const [method] = parameters;
    if (method === "Profiler.takePreciseCoverage") {
      takeCounts();
      const result = userCounts?.splice(0) ?? [];
      const callback = parameters.pop();
      parameters.push((/** @type {any} */ error, /** @type {any} */ response) =>
        callback(error, response && { ...response, result }),
      );
    } else if (method === "Profiler.startPreciseCoverage") {
      takeCounts();
      userCounts = [];
    } else if (method === "Profiler.stopPreciseCoverage" || method === "Profiler.disable") {
      takeCounts();
      userCounts = undefined;
      call();
      return startCounting();
    }
    return call();
  });
  // This class captured `post` when it was loaded, which may have been before the interception.
  Object.assign(PromiseSession.prototype, { post: promisify(Session.prototype.post) });
}

/** @param {boolean} [hasUserCoverage] Whether the user's coverage tool has already started. */
function startCoverage(hasUserCoverage) {
  userCounts = hasUserCoverage ? [] : undefined;
  startCounting();
  shareWithOtherSessions();
  sources.traceCompilation();
}

/**
 * Precise coverage retains every script, and each read iterates over all of them. A restart frees them but walks the
 * heap, so it is deferred until `readSeconds` is several times `releaseSeconds`.
 */
function releaseScripts() {
  if (userCounts || COVERAGE_DIRECTORY || readSeconds < 3 * releaseSeconds) return;
  const startTime = uptime();
  postCommand("Profiler.stopPreciseCoverage");
  scripts.clear();
  startCounting();
  releaseSeconds = uptime() - startTime;
  readSeconds = 0;
}

/**
 * @param {ScriptCoverage[]} counts
 * @param {SourceMapLookup | undefined} findSourceMap
 */
function registerScripts(counts, findSourceMap) {
  let isDebugging = false;
  for (const { scriptId, url, functions } of counts.filter((count) => !scripts.has(count.scriptId))) {
    const moduleId = getProjectPath(url);
    const path = moduleId?.replace(/\?[^/]*$/, "");
    // A component's style block is a module of its own, but a change of it is a change of the component.
    if (moduleId && STYLE_BLOCK_ID.test(moduleId)) continue;
    let code = moduleId && sources.getCompiledCode(moduleId, functions[0].ranges[0].endOffset);
    if (path && code === undefined) {
      isDebugging ||= Boolean(postCommand("Debugger.enable")); // Slow: it enumerates every script.
      code = postCommand("Debugger.getScriptSource", { scriptId })?.scriptSource;
    }
    const ranges = functions.filter((entry) => !isDeclaration(entry)).map((entry) => entry.ranges[0]);
    const script = moduleId && path && new Script(path, code ?? "", findSourceMap?.(moduleId), ranges);
    scripts.set(scriptId, script ? { script, codeNumbers: new Map() } : undefined);
  }
  if (isDebugging) postCommand("Debugger.disable");
}

/**
 * @param {ScriptEntry} entry
 * @param {import("node:inspector").Profiler.FunctionCoverage} functionCoverage
 */
function getCodeNumber({ script, codeNumbers }, { functionName, ranges: [{ startOffset, endOffset }] }) {
  if (!codeNumbers.has(startOffset)) {
    const location = script.locateFunction(startOffset, endOffset);
    // Without a position, a name would credit its homonyms too.
    const name = location?.[1] === "0" ? "" : functionName;
    codeNumbers.set(startOffset, location && defineCode(location, name));
  }
  return codeNumbers.get(startOffset);
}

/**
 * @param {ScriptEntry["script"]} script
 * @param {{lineNumber: number, columnNumber: number}} position The inspector's location of a constructor.
 * @param {string} name
 */
function getTypeNumber(script, position, name) {
  const location = script.locateType(position);
  return location && defineCode(location, name);
}

/**
 * Returns the code number of a function or type, after emitting its definition if it is new.
 * @param {[string, string]} location
 * @param {string} name
 */
function defineCode(location, name) {
  const key = `${location} ${name}`;
  if (!codeNumbersByLocation.has(key)) {
    eventWriter.emit("code", codeNumbersByLocation.size, ...location, name);
    codeNumbersByLocation.set(key, codeNumbersByLocation.size);
  }
  return codeNumbersByLocation.get(key);
}

/** @param {string} scriptId */
function getProjectScript(scriptId) {
  return scripts.get(scriptId)?.script;
}

/**
 * Whether the function is a module's top level or a class's field initialiser, whose range spans other functions.
 * @param {import("node:inspector").Profiler.FunctionCoverage} functionCoverage
 */
function isDeclaration({ functionName, ranges }) {
  return functionName === "" ? ranges[0].startOffset === 0 : functionName.startsWith("<");
}

/**
 * @typedef {object} ExecutedCode
 * @property {ScriptEntry["script"][]} scripts
 * @property {number[]} hits Code numbers.
 * @property {{script: ScriptEntry["script"], text: string}[]} functions The project's, with their compiled text.
 * @property {Set<string>} packages Manifests of installed packages.
 * @property {Set<number>} libraryFunctionLengths The lengths of the texts of their functions.
 */

/**
 * Returns the code that was executed since the previous call.
 * @param {SourceMapLookup} [findSourceMap]
 */
function takeCoverage(findSourceMap) {
  takeCounts();
  const [counts, libraryCounts] = [pendingCounts, pendingLibraryCounts];
  [pendingCounts, pendingLibraryCounts] = [[], []];
  registerScripts(counts, findSourceMap);
  /** @type {ExecutedCode} */
  const executed = { scripts: [], hits: [], functions: [], packages: new Set(), libraryFunctionLengths: new Set() };
  for (const { scriptId, functions } of counts) {
    const entry = scripts.get(scriptId);
    const executedFunctions = functions.filter(({ ranges }) => ranges[0].count > 0);
    if (!entry || executedFunctions.length === 0) continue;
    executed.scripts.push(entry.script);
    for (const functionCoverage of executedFunctions) {
      const number = isDeclaration(functionCoverage) ? undefined : getCodeNumber(entry, functionCoverage);
      if (number !== undefined) executed.hits.push(number);
      const [{ startOffset, endOffset }] = functionCoverage.ranges;
      if (startOffset >= Math.max(1, entry.script.wrapperLength))
        executed.functions.push({ script: entry.script, text: entry.script.code.slice(startOffset, endOffset) });
    }
  }
  for (const { url, functions } of libraryCounts) {
    const manifest = getPackageManifest(url);
    if (manifest) executed.packages.add(manifest);
    for (const { ranges } of functions)
      if (ranges[0].count > 0) executed.libraryFunctionLengths.add(ranges[0].endOffset - ranges[0].startOffset);
  }
  return executed;
}

/**
 * @param {string} scope
 * @param {ExecutedCode} executed
 * @param {string} [packageScope] The scope of the packages, which stay loaded after a test.
 */
function attributeCoverage(scope, executed, packageScope = scope) {
  for (const manifest of executed.packages) eventWriter.emitOnce("package", packageScope, manifest);
  if (executed.hits.length > 0) eventWriter.emit("hit", scope, ...executed.hits);
  for (const script of executed.scripts) {
    for (const file of script.getSourceFiles()) eventWriter.emitOnce("load", scope, file);
    if (script.isOpaque()) eventWriter.emitOnce("read", scope, script.path);
  }
}

module.exports = { startCoverage, releaseScripts, takeCoverage, attributeCoverage, getProjectScript, getTypeNumber };
