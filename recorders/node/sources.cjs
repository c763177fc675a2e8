// Captures the code that V8 compiles for each module, after any transformation, and the module's exports.
"use strict";

const vm = require("node:vm");
const { wrapViteImport } = require("./lookups.cjs");
const { intercept, getProjectPath } = require("./project.cjs");
const { readText } = require("./script.cjs");

const VITE_PARAMETERS = /^'use strict';async \(([^)]*)\)/;

/** @type {Map<string, string>} The most recently compiled code, by module path. */
const compiledCode = new Map();
/** @type {unknown[]} For each module that was evaluated, the object that holds its exports. */
const exportHolders = [];

/**
 * Stores the code of a project's module, and returns its path.
 * @param {any[]} parameters The code, and last the options or the file name.
 */
function storeCompiledCode(parameters) {
  const options = parameters.at(-1);
  const name = typeof options === "string" && parameters.length > 1 ? options : options?.filename;
  const path = /^(\/|file:)/.test(name) ? getProjectPath(name) : undefined;
  if (path) compiledCode.set(path, parameters[0]);
  return path;
}

/**
 * Observes the arguments with which Vite's module runner evaluates the module at `path`.
 * @param {any} moduleFunction
 * @param {string | undefined} path
 */
function wrapViteModule(moduleFunction, path) {
  const names = path && VITE_PARAMETERS.exec(compiledCode.get(path) ?? "")?.[1].split(",");
  if (!names) return moduleFunction;
  return (/** @type {any[]} */ ...values) => {
    exportHolders.push({ exports: values[names.indexOf("__vite_ssr_exports__")] });
    const isImport = (/** @type {number} */ index) => /^__vite_ssr_(dynamic_)?import__$/.test(names[index]);
    return moduleFunction(...values.map((value, index) => (isImport(index) ? wrapViteImport(value, path) : value)));
  };
}

/** Intercepts the `vm` functions with which jest and vitest compile modules. */
function traceCompilation() {
  intercept(vm, "compileFunction", (call, parameters) => {
    const moduleFunction = call();
    if (!storeCompiledCode(parameters) || parameters[1]?.[0] !== "module") return moduleFunction;
    return new Proxy(moduleFunction, {
      apply: (original, self, values) => (exportHolders.push(values[0]), Reflect.apply(original, self, values)),
    });
  });
  intercept(vm, "runInThisContext", (call, parameters) => wrapViteModule(call(), storeCompiledCode(parameters)));
  vm.Script = new Proxy(vm.Script, {
    construct(original, parameters, target) {
      const path = storeCompiledCode(parameters);
      const script = Reflect.construct(original, parameters, target);
      if (path) intercept(script, "runInContext", (call) => wrapViteModule(call(), path));
      return script;
    },
  });
}

/**
 * Returns undefined if the script was compiled otherwise, such as by a module loader: only the debugger has its code.
 * @param {string} path
 * @param {number} length The length of the compiled script.
 */
function getCompiledCode(path, length) {
  const code = compiledCode.get(path) ?? readText(path);
  return code?.length === length ? code : undefined;
}

/** Returns the exports of the project's modules that were evaluated since the previous call. */
function takeModuleExports() {
  return exportHolders.splice(0).map((/** @type {any} */ holder) => holder?.exports);
}

module.exports = { traceCompilation, getCompiledCode, takeModuleExports };
