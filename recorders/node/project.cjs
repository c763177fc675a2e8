// Classifies paths as inside or outside the repository under test.
"use strict";

const { resolve } = require("node:path");
const { fileURLToPath } = require("node:url");

const root = `${process.env.WHICHTESTS_ROOT}/`;
const getWorkingDirectory = process.cwd.bind(process);
const PACKAGE_DIRECTORY = /^.*\/node_modules\/(?:@[^/]+\/)?[^/.][^/]*(?=\/)/;

/** @param {unknown} name A path or a file URL, in any form that `fs` takes. Anything else gives undefined. */
function getAbsolutePath(name) {
  if (name === null || (typeof name !== "string" && typeof name !== "object")) return undefined;
  try {
    const text = String(name);
    if (text === "[object Object]") return undefined;
    return text.startsWith("file:")
      ? fileURLToPath(text)
      : resolve(text[0] === "/" ? "/" : getWorkingDirectory(), text);
  } catch {
    return undefined;
  }
}

/**
 * Returns the absolute path of a file or directory of the repository; undefined for any other.
 * @param {unknown} name
 */
function getProjectPath(name) {
  if (typeof name === "string" && name.includes("/node_modules/")) return undefined;
  const path = getAbsolutePath(name);
  const isInside = `${path}/`.startsWith(root) && !path?.includes("/node_modules/") && !path?.startsWith(__dirname);
  return isInside ? path : undefined;
}

/**
 * Returns the package.json of the installed package that contains `name`.
 * @param {string} name A path or a file URL.
 */
function getPackageManifest(name) {
  const directory = PACKAGE_DIRECTORY.exec(name)?.[0];
  return directory && `${directory.startsWith("file:") ? fileURLToPath(directory) : directory}/package.json`;
}

/** @param {string} path */
function getRelativePath(path) {
  return path.startsWith(root) ? path.slice(root.length) : path;
}

/**
 * Routes each call of `owner[method]` through `observe`, preserving the function's properties.
 * @param {any} owner
 * @param {string} method
 * @param {(call: () => any, parameters: any[], self: any) => any} observe
 */
function intercept(owner, method, observe) {
  if (typeof owner?.[method] !== "function") return;
  owner[method] = new Proxy(owner[method], {
    apply: (original, self, parameters) => observe(() => Reflect.apply(original, self, parameters), parameters, self),
  });
}

module.exports = { root, getAbsolutePath, getProjectPath, getPackageManifest, getRelativePath, intercept };
