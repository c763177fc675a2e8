// The scope to which observed inputs are attributed.
"use strict";

const { findCaller } = require("./callers.cjs");
const eventWriter = require("./event_writer.cjs");

/** Configuration, global set-up, environments and transformers. Every test inherits it. */
const GLOBAL_SETUP_SCOPE = "the runner's set-up";

let activeScope = GLOBAL_SETUP_SCOPE;
/** @type {Map<string, string>} By package manifest, the scope of the inputs that the package read during tests. */
const libraryScopes = new Map();
let libraryScopeSuffix = "";

function getScope() {
  return activeScope;
}

/** @param {string} scope */
function setScope(scope) {
  activeScope = scope;
}

/** Returns the caller, or undefined if the access is the runner's own. */
function findRelevantCaller() {
  const caller = findCaller();
  const isRelevant = activeScope === GLOBAL_SETUP_SCOPE ? caller.origin === "project" : caller.origin !== "runner";
  return isRelevant ? caller : undefined;
}

/**
 * Reports an input of the active scope. A library may cache what it reads, so later tests that execute `library`
 * inherit the input.
 * @param {"read" | "exists" | "list" | "variable" | "package"} kind
 * @param {string} name
 * @param {string} [library] The manifest of the package that made the access.
 */
function reportInput(kind, name, library) {
  eventWriter.emitOnce(kind, activeScope, name);
  if (!library || !activeScope.startsWith("test:")) return;
  const scope = `the inputs that ${library.split("/node_modules/").at(-1)?.replace("/package.json", "")} read`;
  libraryScopes.set(library, scope + libraryScopeSuffix);
  eventWriter.emitOnce(kind, scope + libraryScopeSuffix, name);
}

/** @param {Set<string>} packages The manifests of the packages that the active scope executed. */
function inheritLibraryInputs(packages) {
  for (const [library, scope] of libraryScopes)
    if (packages.has(library)) eventWriter.emitOnce("use", activeScope, scope);
}

/** @param {string} testFile The test file for which the runner loads the libraries again. */
function resetLibraryInputs(testFile) {
  libraryScopes.clear();
  libraryScopeSuffix = ` in ${testFile}`;
}

module.exports = {
  GLOBAL_SETUP_SCOPE,
  getScope,
  setScope,
  findRelevantCaller,
  reportInput,
  inheritLibraryInputs,
  resetLibraryInputs,
};
