// Parses the plan: which tests run, and in which order.
"use strict";

const { readFileSync } = require("node:fs");
const { getRelativePath } = require("./project.cjs");

/** @type {Record<string, string>} */
const UNESCAPED = { t: "\t", n: "\n", r: "\r" };
/** @type {Map<string, number>} The execution index of each test id and file path. */
const ranks = new Map();
const skippedIds = new Set();
const skippableFiles = new Set();
const flags = new Set();

for (const line of readFileSync(String(process.env.WHICHTESTS_PLAN), "utf8").split("\n")) {
  const [kind, name, file] = line
    .split("\t")
    .map((field) => field.replace(/\\(.)/g, (_, character) => UNESCAPED[character] ?? character));
  if (kind === "first") [name, file].forEach((key) => ranks.has(key) || ranks.set(key, ranks.size));
  else if (kind === "skip") skippedIds.add(name);
  else if (kind === "settled") skippableFiles.add(name);
  else flags.add(kind);
}

const isOrdered = ranks.size > 0 && !flags.has("keep-order");

/** @param {string} id */
function isSelected(id) {
  return ranks.has(id) || !(flags.has("unknown") || skippedIds.has(id));
}

/**
 * A test that is not in the plan, such as a new row of a table, has the rank of its file.
 * @param {string} id
 */
function getRank(id) {
  return ranks.get(id) ?? ranks.get(id.split("::")[0]) ?? ranks.size;
}

/**
 * Returns the test files to load, in order: at least one, since a runner fails on an empty list.
 * @template File
 * @param {File[]} files
 * @param {(file: File) => string} getPath
 */
function selectFiles(files, getPath) {
  const remainingFiles = files.filter((file) => !skippableFiles.has(getRelativePath(getPath(file))));
  const getFileRank = (/** @type {File} */ file) => getRank(getRelativePath(getPath(file)));
  if (remainingFiles.length > 0 && !isOrdered) return remainingFiles;
  return remainingFiles.length > 0
    ? remainingFiles.sort((left, right) => getFileRank(left) - getFileRank(right))
    : files.slice(0, 1);
}

module.exports = { isSelected, getRank, selectFiles, isOrdered, failFast: flags.has("fail-fast") };
