// Determines from the call stack on whose behalf a file or variable is accessed.
"use strict";

const { getPackageManifest, getProjectPath } = require("./project.cjs");

const RUNNER_PATH = /node_modules\/(@jest|@vitest|@cspotcode|[\w-]*jest[\w-]*|vite[\w-]*|tsx|ts-node)\//;
/** Spies call the original function on behalf of their own caller. */
const SPY_PATH = /node_modules\/(jest-mock|tinyspy|@vitest\/spy|vitest\/dist\/chunks\/spy)\b/;
const BUNDLED_CONFIGURATION_PATH = /\/node_modules\/\.vite-temp\//;

/**
 * @typedef {object} Caller
 * @property {"project" | "runner" | "unknown"} origin "unknown" is a library without a caller of either kind.
 * @property {string} [library] The manifest of the innermost installed package, if the access is indirect.
 * @property {boolean} isBuiltin Whether Node.js itself made the access.
 */

/** @returns {NodeJS.CallSite[]} */
function captureCallSites() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  try {
    Error.prepareStackTrace = (_, frames) => frames;
    Error.stackTraceLimit = 100;
    const frames = new Error().stack;
    return Array.isArray(frames) ? frames : [];
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}

/**
 * The origin is the project or the runner, whichever is closer to the top of the stack. The top level of a library
 * runs for its importer, so the module loader below it is skipped.
 * @returns {Caller}
 */
function findCaller() {
  /** @type {Caller} */
  const caller = { origin: "unknown", isBuiltin: false };
  let isLoadingLibrary = false;
  let isInnermost = true;
  for (const frame of captureCallSites()) {
    const file = frame.getFileName() ?? "";
    if (!/^(\/|file:|node:)/.test(file) || file.startsWith(__dirname) || SPY_PATH.test(file)) continue;
    if (isInnermost) caller.isBuiltin = file.startsWith("node:");
    isInnermost = false;
    if (file.startsWith("node:")) {
      if (file.startsWith("node:internal/modules") && !isLoadingLibrary) return { ...caller, origin: "runner" };
    } else if (RUNNER_PATH.test(file)) {
      if (frame.getFunctionName() === "get") continue; // A proxy trap, such as that of import.meta.env.
      caller.origin = "runner";
      if (!isLoadingLibrary) break;
    } else if (getProjectPath(file) || BUNDLED_CONFIGURATION_PATH.test(file)) {
      return { ...caller, origin: "project" };
    } else {
      caller.library ??= getPackageManifest(file);
      isLoadingLibrary ||=
        frame.getEnclosingLineNumber() === 1 && /^(Object\.<anonymous>)?$/.test(frame.getFunctionName() ?? "");
    }
  }
  return caller;
}

module.exports = { findCaller };
