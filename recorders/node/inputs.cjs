// Traces file reads, existence checks, directory listings, and the files that one test writes for another.
"use strict";

const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");
const { basename, dirname, resolve } = require("node:path");
const eventWriter = require("./event_writer.cjs");
const { getAbsolutePath, getPackageManifest, getProjectPath, intercept } = require("./project.cjs");
const scopes = require("./scopes.cjs");
const { getTransformedPath, reportTransformInput } = require("./transforms.cjs");

/** @typedef {"read" | "probe" | "exists" | "list" | "overwrite" | "append" | "modify"} AccessKind */

const { existsSync, readdirSync } = fs;
const SCRIPT_PATH = /\.([cm]?[jt]sx?|map)$/;
/** @type {Record<string, AccessKind[]>} By `fs` method, how it accesses its leading arguments. */
const PATH_ARGUMENTS = {
  readFile: ["read"],
  createReadStream: ["read"],
  openAsBlob: ["read"],
  copyFile: ["read", "overwrite"],
  link: ["read", "overwrite"],
  rename: ["read", "overwrite"],
  stat: ["probe"],
  lstat: ["probe"],
  access: ["probe"],
  exists: ["exists"],
  realpath: ["exists"],
  readlink: ["probe"],
  writeFile: ["overwrite"],
  createWriteStream: ["overwrite"],
  rm: ["overwrite"],
  rmdir: ["overwrite"],
  unlink: ["overwrite"],
  appendFile: ["append"],
  truncate: ["modify"],
};

/** @type {Map<string, boolean>} The paths that the running test wrote, and whether each existed before. */
const writtenPaths = new Map();
/** @type {Set<string>} Those of them whose earlier content the test has replaced or already read. */
const ownedPaths = new Set();
let isTracing = false;

/**
 * @param {AccessKind} kind
 * @param {unknown} name A path argument of an `fs` method.
 */
function observeAccess(kind, name) {
  const path = getAbsolutePath(name);
  if (!path || path.startsWith(__dirname)) return;
  const scope = scopes.getScope();
  const isGlobalSetup = scope === scopes.GLOBAL_SETUP_SCOPE;
  if (path.includes("/node_modules/")) {
    const manifest = kind === "read" && !isGlobalSetup && path.endsWith(".json") && getPackageManifest(path);
    if (manifest && !path.endsWith("/package.json")) scopes.reportInput("package", manifest);
    return;
  }
  const isInProject = Boolean(getProjectPath(path));
  if (getTransformedPath()) {
    if (isInProject && (kind === "list" || (kind === "read" && !SCRIPT_PATH.test(path))))
      reportTransformInput(kind, path);
    return;
  }
  const isTest = scope.startsWith("test:");
  if (!isInProject && !isTest) return;
  const caller = scopes.findRelevantCaller();
  if (kind !== "overwrite" && isInProject && (caller || isRunnerInput(kind, path, isGlobalSetup)))
    scopes.reportInput(kind === "list" || (kind === "exists" && caller) ? kind : "read", path, caller?.library);
  if (!caller || !isTest || ownedPaths.has(path)) return;
  // An append does not depend on the earlier content, so tests that share a log stay independent.
  if (kind !== "overwrite" && kind !== "append")
    eventWriter.emitOnce("state-read", scope, `file:${path}${kind === "list" ? "/" : ""}`);
  if (kind === "overwrite" || kind === "modify") ownedPaths.add(path);
  if ((kind === "append" || ownedPaths.has(path)) && !writtenPaths.has(path)) writtenPaths.set(path, existsSync(path));
}

/**
 * Whether the runner's own access affects tests. Scripts do not count, since V8 reports them by function.
 * @param {AccessKind} kind
 * @param {string} path
 * @param {boolean} isGlobalSetup
 */
function isRunnerInput(kind, path, isGlobalSetup) {
  if (isGlobalSetup) return basename(path).startsWith(".env");
  return path.endsWith(".snap") || (kind === "read" && !SCRIPT_PATH.test(path));
}

/** Reports the writes of the active scope, except those of temporary files that it deleted again. */
function flushFileWrites() {
  for (const [path, hasExisted] of writtenPaths) {
    const exists = existsSync(path);
    if (exists || hasExisted) eventWriter.emit("state-write", scopes.getScope(), `file:${path}`);
    if (exists !== hasExisted) eventWriter.emit("state-write", scopes.getScope(), `file:${dirname(path)}/`);
  }
  writtenPaths.clear();
  ownedPaths.clear();
}

/**
 * Observes a listing of `name` and of each directory below it.
 * @param {unknown} name
 * @param {boolean} [readsFiles] Whether the files in them are read too.
 */
function observeTree(name, readsFiles) {
  const directory = getProjectPath(name);
  observeAccess("list", name);
  if (!directory) return;
  try {
    for (const entry of readdirSync(directory, { withFileTypes: true })) {
      if (entry.name === "node_modules" || entry.name === ".git") continue;
      if (entry.isDirectory()) observeTree(`${directory}/${entry.name}`, readsFiles);
      else if (readsFiles) observeAccess("read", `${directory}/${entry.name}`);
    }
  } catch {
    observeAccess("read", directory); // It is a file, or missing.
  }
}

/**
 * @param {unknown} patterns
 * @param {{cwd?: unknown} | undefined} options
 */
function observeGlob(patterns, options) {
  const directory = getAbsolutePath(options?.cwd ?? ".") ?? ".";
  for (const pattern of [patterns].flat().map(String)) {
    const literalPrefix = pattern.replace(/[^/]*[*?[{(].*/, "");
    const isRecursive = /\/|\*\*/.test(pattern.slice(literalPrefix.length));
    if (isRecursive) observeTree(resolve(directory, literalPrefix));
    else observeAccess(literalPrefix === pattern ? "exists" : "list", resolve(directory, literalPrefix));
  }
}

/**
 * Intercepts the callback, synchronous, native and promise variants of an `fs` method.
 * @param {string} method
 * @param {(parameters: any[]) => void} observe
 */
function traceMethod(method, observe) {
  /** @type {Record<string, any>} */
  const methods = fs;
  const variants = [
    [methods[method], "native"],
    [methods[`${method}Sync`], "native"],
    [fs, method],
    [fs, `${method}Sync`],
    [fs.promises, method],
  ];
  for (const [owner, name] of variants) intercept(owner, name, (call, parameters) => (observe(parameters), call()));
}

/** SQLite opens its files natively, so its constructor is intercepted. */
function traceSqlite() {
  const { emitWarning } = process;
  process.emitWarning = () => {}; // Node.js 22 and 24 warn that the module is experimental.
  /** @type {any} */
  const sqlite = process.getBuiltinModule?.("node:sqlite");
  process.emitWarning = emitWarning;
  for (const name of Object.keys(sqlite ?? {}).filter((key) => key.startsWith("Database"))) {
    sqlite[name] = new Proxy(sqlite[name], {
      construct(original, parameters, target) {
        const [path, options] = parameters;
        if (path && path !== ":memory:") observeAccess(options?.readOnly ? "read" : "modify", path);
        return Reflect.construct(original, parameters, target);
      },
    });
  }
}

function traceFileAccess() {
  if (isTracing) return;
  isTracing = true;
  for (const [method, kinds] of Object.entries(PATH_ARGUMENTS))
    traceMethod(method, (parameters) => kinds.forEach((kind, index) => observeAccess(kind, parameters[index])));
  traceMethod("open", ([path, flags]) => {
    const mode = typeof flags === "string" ? flags : "r";
    const readOrAppend = mode.includes("a") ? "append" : "read";
    observeAccess(mode.includes("w") ? "overwrite" : mode.includes("+") ? "modify" : readOrAppend, path);
  });
  for (const method of ["readdir", "opendir"])
    traceMethod(method, ([path, options]) => (options?.recursive ? observeTree(path) : observeAccess("list", path)));
  traceMethod("cp", ([source, destination]) => (observeTree(source, true), observeAccess("overwrite", destination)));
  traceMethod("mkdir", ([path]) => existsSync(path) || observeAccess("overwrite", path));
  traceMethod("glob", ([patterns, options]) => observeGlob(patterns, options));
  intercept(process, "loadEnvFile", (call, [path]) => (observeAccess("read", path ?? ".env"), call()));
  traceSqlite();
  syncBuiltinESMExports();
}

module.exports = { traceFileAccess, flushFileWrites };
