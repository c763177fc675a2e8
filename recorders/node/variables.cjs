// Traces reads and writes of environment variables.
"use strict";

const eventWriter = require("./event_writer.cjs");
const { intercept } = require("./project.cjs");
const scopes = require("./scopes.cjs");

/** @typedef {Record<string | symbol, any>} Environment */

/** What ICU reads to choose the default locale. */
const LOCALE_VARIABLES = ["LC_ALL", "LC_MESSAGES", "LANG"];
const LOCALE_METHODS = ["toLocaleString", "toLocaleDateString", "toLocaleTimeString", "localeCompare"];

/** @type {WeakMap<object, Environment>} The target of each tracing proxy. */
const targets = new WeakMap();
/** @type {WeakSet<object>} */
const tracedObjects = new WeakSet();
/** @type {(() => void)[]} Deferred reports of the reads that copied a whole environment. */
let copiedReads = [];

/**
 * @param {Environment} target
 * @param {Environment} inherited The variables at the start of tracing.
 * @param {Map<string, string>} writers By variable, the test that last modified it.
 */
function createTracingProxy(target, inherited, writers) {
  /** @type {string[]} The keys that an enumeration in progress has yet to read, in reverse order. */
  let enumeratedNames = [];
  /** @type {ReturnType<typeof scopes.findRelevantCaller>} */
  let enumerator;

  /** @param {string | symbol} name */
  function observeRead(name) {
    if (typeof name !== "string" || name in Object.prototype || name.startsWith("WHICHTESTS_")) return;
    const scope = scopes.getScope();
    const isCopied = enumeratedNames.at(-1) === name && Boolean(enumeratedNames.pop());
    if (!isCopied) enumeratedNames = [];
    if (target[name] !== inherited[name]) {
      if ((writers.get(name) ?? scope) !== scope) eventWriter.emitOnce("state-read", scope, `variable:${name}`);
    } else if (!eventWriter.isEmitted("variable", scope, name)) {
      const caller = isCopied ? enumerator : scopes.findRelevantCaller();
      if (!caller || caller.isBuiltin) return;
      // "*" is the set of names: a variable that is unset now would have been copied too.
      if (isCopied) copiedReads.push(() => [name, "*"].forEach((key) => eventWriter.emitOnce("variable", scope, key)));
      else scopes.reportInput("variable", name, caller.library);
    }
  }

  /** @param {string | symbol} name */
  function observeWrite(name) {
    const scope = scopes.getScope();
    if (typeof name !== "string" || !scope.startsWith("test:")) return;
    writers.set(name, scope);
    eventWriter.emitOnce("state-write", scope, `variable:${name}`);
  }

  const proxy = new Proxy(target, {
    get: (_, name) => (observeRead(name), target[name]),
    has: (_, name) => (observeRead(name), name in target),
    set: (_, name, value) => (observeWrite(name), Reflect.set(target, name, value)),
    deleteProperty: (_, name) => (observeWrite(name), Reflect.deleteProperty(target, name)),
    getOwnPropertyDescriptor(_, name) {
      if (enumeratedNames.length === 0) observeRead(name);
      return Reflect.getOwnPropertyDescriptor(target, name);
    },
    ownKeys() {
      enumeratedNames = Object.keys(target)
        .filter((name) => !name.startsWith("WHICHTESTS_"))
        .reverse();
      enumerator = scopes.findRelevantCaller();
      return Reflect.ownKeys(target);
    },
  });
  targets.set(proxy, target);
  return proxy;
}

/**
 * Replaces `processObject.env`, and each object that is later assigned to it, by a tracing proxy.
 * @param {NodeJS.Process} processObject The real `process`, or jest's copy of it.
 */
function traceVariables(processObject) {
  if (tracedObjects.has(processObject)) return;
  tracedObjects.add(processObject);
  const inherited = { ...processObject.env };
  const writers = new Map();
  let environment = createTracingProxy(processObject.env, inherited, writers);
  Object.defineProperty(processObject, "env", {
    configurable: true,
    enumerable: true,
    get: () => environment,
    set(value) {
      discardCopiedReads();
      environment =
        targets.has(value) || Object(value) !== value ? value : createTracingProxy(value, inherited, writers);
    },
  });
  // structuredClone rejects proxies.
  if (processObject === process)
    intercept(globalThis, "structuredClone", (call, parameters) => {
      if (targets.has(parameters[0])) parameters[0] = { ...parameters[0] };
      return call();
    });
}

/** Drops the reads of a copy whose own use is traced: it became `process.env`, or the environment of a child. */
function discardCopiedReads() {
  copiedReads = [];
}

/** Reports the reads of the other copies, since any of their variables may have been used. */
function flushCopiedReads() {
  for (const reportRead of copiedReads.splice(0)) reportRead();
}

/**
 * Reports the variables that V8 reads natively: the time zone always, and the locale when `globalObject` uses it.
 * @param {any} globalObject
 */
function traceLocale(globalObject) {
  if (tracedObjects.has(globalObject)) return;
  tracedObjects.add(globalObject);
  scopes.reportInput("variable", "TZ");
  const reportLocale = () => {
    if (eventWriter.isEmitted("variable", scopes.getScope(), "LANG") || !scopes.findRelevantCaller()) return;
    for (const name of LOCALE_VARIABLES) scopes.reportInput("variable", name);
  };
  for (const { prototype } of [globalObject.Date, globalObject.Number, globalObject.String])
    for (const method of LOCALE_METHODS.filter((name) => Object.hasOwn(prototype, name)))
      intercept(prototype, method, (call) => (reportLocale(), call()));
  globalObject.Intl &&= new Proxy(globalObject.Intl, { get: (target, key) => (reportLocale(), target[key]) });
}

module.exports = { traceVariables, traceLocale, discardCopiedReads, flushCopiedReads };
