// Reports failed module lookups: a file or package that is added later changes their result.
"use strict";

const Module = require("node:module");
const { dirname, resolve } = require("node:path");
const eventWriter = require("./event_writer.cjs");
const { getAbsolutePath, getProjectPath, intercept, root } = require("./project.cjs");
const scopes = require("./scopes.cjs");

const PACKAGE_NAME = /^(@[\w.-]+\/)?\w[\w.-]*(?=\/|$)/;

/**
 * @param {string} specifier
 * @param {string} directory That of the importer.
 */
function reportFailedLookup(specifier, directory) {
  if (scopes.getScope() === scopes.GLOBAL_SETUP_SCOPE) return;
  const packageName = PACKAGE_NAME.exec(specifier)?.[0];
  if (/^(\.|\/|file:)/.test(specifier)) {
    const path = specifier.startsWith("file:") ? getAbsolutePath(specifier) : resolve(directory, specifier);
    // Vite also resolves an absolute path from the project's root.
    const candidates = [path, specifier.startsWith("/") ? resolve(`.${specifier}`) : undefined].map(getProjectPath);
    for (const candidate of candidates.filter((item) => item !== undefined))
      for (const searched of [dirname(candidate), candidate]) scopes.reportInput("list", searched);
  } else if (packageName) {
    let ancestor = directory.replace(/\/node_modules\/.*/, "");
    for (; `${ancestor}/`.startsWith(root); ancestor = dirname(ancestor))
      scopes.reportInput("package", `${ancestor}/node_modules/${packageName}/package.json`);
  } else if (getProjectPath(directory) && !specifier.startsWith("node:")) {
    eventWriter.emitOnce("blind", scopes.getScope()); // An alias, whose target is unknown.
  }
}

/** Traces Node.js's own `require`. */
function traceRequireLookups() {
  intercept(Module, "_resolveFilename", (call, [specifier, parent]) => {
    try {
      return call();
    } catch (error) {
      if (parent?.filename) reportFailedLookup(specifier, dirname(parent.filename));
      throw error;
    }
  });
}

/** @param {any} Resolver The class that jest-resolve exports. */
function traceJestLookups(Resolver) {
  for (const method of ["resolveModuleFromDirIfExists", "resolveModuleFromDirIfExistsAsync"]) {
    intercept(Resolver.prototype, method, (call, [directory, specifier]) => {
      const observeResult = (/** @type {unknown} */ path) => (path || reportFailedLookup(specifier, directory), path);
      const result = call();
      return result instanceof Promise ? result.then(observeResult) : observeResult(result);
    });
  }
}

/**
 * @param {(specifier: unknown, ...rest: unknown[]) => Promise<unknown>} importModule Vite's replacement of `import`.
 * @param {string} importerPath
 * @returns {typeof importModule}
 */
function wrapViteImport(importModule, importerPath) {
  return (specifier, ...rest) =>
    importModule(specifier, ...rest).catch((error) => {
      reportFailedLookup(String(specifier), dirname(importerPath));
      throw error;
    });
}

module.exports = { traceRequireLookups, traceJestLookups, wrapViteImport };
