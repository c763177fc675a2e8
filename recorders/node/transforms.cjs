// Attributes what Vite's plugins read, such as the directories of a glob import, to the module being transformed.
"use strict";

const { AsyncLocalStorage } = require("node:async_hooks");
const eventWriter = require("./event_writer.cjs");
const { getProjectPath, getRelativePath, intercept } = require("./project.cjs");

/** Vite reads these for whichever module comes first. They are build files, which the selection handles itself. */
const BUILD_FILE_PATH = /\/(package|[jt]sconfig[^/]*)\.json$/;
/** @type {AsyncLocalStorage<string | undefined>} */
const transformedPaths = new AsyncLocalStorage();
const tracedContainers = new WeakSet();

/** @param {string} path */
function formatTransformScope(path) {
  return `the transformation of ${getRelativePath(path)}`;
}

/** Returns the module whose transformation is running. */
function getTransformedPath() {
  return transformedPaths.getStore();
}

/**
 * @param {"read" | "list"} kind
 * @param {string} path
 */
function reportTransformInput(kind, path) {
  const modulePath = getTransformedPath();
  if (modulePath && path !== modulePath && !BUILD_FILE_PATH.test(path))
    eventWriter.emitOnce(kind, formatTransformScope(modulePath), path);
}

/** @param {any} server A Vite development server. */
function traceTransforms(server) {
  for (const { pluginContainer } of Object.values(server.environments ?? { server })) {
    if (!pluginContainer || tracedContainers.has(pluginContainer)) continue;
    tracedContainers.add(pluginContainer);
    for (const [method, idIndex] of Object.entries({ load: 0, transform: 1 }))
      intercept(pluginContainer, method, (call, parameters) =>
        transformedPaths.run(getProjectPath(parameters[idIndex].replace(/\?.*/, "")), call),
      );
  }
}

module.exports = { formatTransformScope, getTransformedPath, reportTransformInput, traceTransforms };
