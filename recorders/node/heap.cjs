// A snapshot of the variables and objects that the project's modules can reach, for detecting later modifications.
"use strict";

const { types } = require("node:util");
const { getProjectScript, getTypeNumber } = require("./coverage.cjs");
const { readInternals } = require("./internals.cjs");

/** @typedef {InstanceType<typeof import("./script.cjs").Script>} Script */
/** @typedef {Map<unknown, unknown>} Fields */

/**
 * An object, or the variables of one activation of a scope.
 * @typedef {object} HeapNode
 * @property {number} id
 * @property {() => Fields} readFields
 * @property {Fields} fields As they were when they were last compared.
 * @property {Set<unknown>} modifiedKeys The fields that a test has modified.
 * @property {HeapNode[]} [scopes] For a closure of a library, its enclosing scopes. A project's belong to its script.
 * @property {Set<string>} [functionTexts] For a scope, the functions that are known to share it.
 * @property {number} [typeNumber] For a project's class and its prototype, the code number.
 */

/** Inspector calls take about 100 times as long as reading a field. */
const INSPECTION_COST = 100;
/** An object with more functions is a library's API, and a scope with more variables is the library's top level. */
const MAX_LIBRARY_FUNCTION_COUNT = 24;
const MAX_LIBRARY_VARIABLE_COUNT = 64;
/** Variables that belong to the module system, and Istanbul's counters. */
const IGNORED_VARIABLE = /^(require|jest|actualCoverage|__vite_ssr_(dynamic_import|import|import_meta)__)$/;
const { toString } = Function.prototype;
const { entries: getMapEntries } = Map.prototype;
const { entries: getSetEntries } = Set.prototype;
const { getTime } = Date.prototype;

/** @type {Set<string>} The source texts of library functions without an enclosing scope below their module's. */
const statelessTexts = new Set();
let nodeCount = 0;

/**
 * @param {unknown} value
 * @returns {value is object}
 */
function isObject(value) {
  return typeof value === "function" || (typeof value === "object" && value !== null);
}

/** @param {unknown} value A function. */
function getText(value) {
  return toString.call(value);
}

/**
 * Returns an own property's value, or its getter, without running it.
 * @param {object} object
 * @param {PropertyKey} key
 */
function readProperty(object, key) {
  try {
    const descriptor = Reflect.getOwnPropertyDescriptor(object, key);
    return descriptor?.get ?? descriptor?.value;
  } catch {
    return undefined; // An uninitialised binding of a module namespace.
  }
}

/** @param {unknown} value */
function isMock(value) {
  return typeof value === "function" && !types.isProxy(value) && readProperty(value, "_isMockFunction") === true;
}

class Heap {
  /** @type {Map<unknown, HeapNode | undefined>} Undefined for an object that is not followed. */
  #nodes = new Map();
  /** @type {Map<Script, HeapNode[]>} */
  #scopesByScript = new Map();
  /** @type {Map<string, HeapNode[]>} */
  #scopesBySignature = new Map();
  /** @type {Map<string, {script: Script, isTopLevel: boolean}[]>} The project's functions, by source text. */
  #definitions = new Map();
  /** @type {unknown[]} */
  #pendingValues = [];
  #remainingCost = 0;
  #DomNode;
  #clearsMocks;

  /**
   * @param {any} globalObject
   * @param {boolean} clearsMocks Whether the runner clears the calls of mocks before each test.
   */
  constructor(globalObject, clearsMocks) {
    this.#clearsMocks = clearsMocks;
    this.#DomNode = globalObject.Node;
    this.ignoreValues([globalObject, globalObject.process, globalObject.process.env, globalObject.console, process]);
  }

  /** @param {unknown[]} values */
  ignoreValues(values) {
    for (const value of values) this.#nodes.set(value, undefined);
  }

  /** @param {number} cost How many more fields may be read before a RangeError is thrown. */
  raiseCostLimit(cost) {
    this.#remainingCost += cost;
  }

  /** @param {Script} script */
  addScript(script) {
    if (this.#scopesByScript.has(script)) return;
    this.#scopesByScript.set(script, []);
    for (const { text, isTopLevel } of script.listFunctions())
      this.#definitions.set(text, [...(this.#definitions.get(text) ?? []), { script, isTopLevel }]);
  }

  /** @param {Script} script */
  getScopes(script) {
    return this.#scopesByScript.get(script) ?? [];
  }

  /**
   * Returns the node of `value`, after adding it and all that it refers to.
   * @param {unknown} value
   */
  getNode(value) {
    if (isObject(value) && !this.#nodes.has(value)) {
      this.#pendingValues = [value];
      for (const pendingValue of this.#pendingValues)
        if (isObject(pendingValue) && !this.#nodes.has(pendingValue)) this.#addObject(pendingValue);
    }
    return this.#nodes.get(value);
  }

  /** Returns the nodes of the objects that are known. */
  listObjects() {
    return this.#nodes.keys();
  }

  /**
   * Returns the project's functions that `wrapper` is or encloses, such as the callback in a runner's test function.
   * @param {unknown} wrapper
   * @returns {Function[]}
   */
  unwrapFunction(wrapper, visited = new Set()) {
    if (typeof wrapper !== "function" || visited.has(wrapper) || visited.size > 16) return [];
    visited.add(wrapper);
    const text = getText(wrapper);
    if (this.#definitions.has(text)) return [wrapper];
    const { location, scopes } = readInternals(wrapper);
    if (location && getProjectScript(location.scriptId)) return [wrapper];
    return scopes
      .slice(0, -1)
      .flatMap(({ object }) => Object.entries(object))
      .filter(([name]) => /^_?(fn|handler|test|listener)$/.test(name))
      .flatMap(([, value]) => this.unwrapFunction(value, visited));
  }

  /** @param {number} cost */
  #addCost(cost) {
    this.#remainingCost -= cost;
    if (this.#remainingCost < 0) throw new RangeError("the heap snapshot exceeds its cost limit");
  }

  /** @param {object} value */
  #readInternals(value) {
    const internals = readInternals(value);
    this.#addCost(internals.scopes.reduce((cost, { object }) => cost + Object.keys(object).length, INSPECTION_COST));
    return internals;
  }

  /**
   * @param {() => Fields} readFields
   * @param {Fields} fields
   * @returns {HeapNode}
   */
  #createNode(readFields, fields = readFields()) {
    let functionCount = 0;
    for (const value of fields.values()) if (typeof value === "function") functionCount++;
    for (const [key, value] of fields) {
      if (isObject(key)) this.#pendingValues.push(key);
      if (!isObject(value) || this.#nodes.has(value)) continue;
      if (typeof value === "function" && functionCount > MAX_LIBRARY_FUNCTION_COUNT && this.#isLibraryApi(value))
        this.#nodes.set(value, undefined);
      else this.#pendingValues.push(value);
    }
    return { id: nodeCount++, readFields, fields, modifiedKeys: new Set() };
  }

  /** @param {Function} value */
  #isLibraryApi(value) {
    const text = getText(value);
    return !this.#definitions.has(text) && !text.startsWith("class") && !isMock(value);
  }

  /** @param {object} object */
  #addObject(object) {
    this.#nodes.set(object, undefined);
    if (types.isProxy(object)) {
      if (typeof object === "function") return;
      const fields = this.#readInternals(object).slots;
      this.#nodes.set(
        object,
        this.#createNode(() => fields),
      );
    } else if (isMock(object)) {
      const mock = /** @type {any} */ (object);
      const readMock = () =>
        new Map(
          Object.entries({
            callCount: this.#clearsMocks || mock.mock.calls.length,
            implementation: mock.getMockImplementation(),
          }),
        );
      this.#nodes.set(object, this.#createNode(readMock));
    } else if (typeof object === "function") {
      this.#addFunction(object);
    } else if (!(typeof this.#DomNode === "function" && object instanceof this.#DomNode)) {
      const prototype = Reflect.getPrototypeOf(object);
      const constructor = prototype && !types.isProxy(prototype) && readProperty(prototype, "constructor");
      const classText = typeof constructor === "function" ? getText(constructor) : "";
      const inherited = classText.includes("[native code]") ? undefined : prototype;
      const hasPrivateFields = classText.includes("this.#") && !readProperty(object, "constructor");
      this.#nodes.set(
        object,
        this.#createNode(() => this.#readObject(object, inherited, hasPrivateFields)),
      );
    }
  }

  /**
   * @param {object} object
   * @param {object | null | undefined} prototype
   * @param {boolean} hasPrivateFields
   */
  #readObject(object, prototype, hasPrivateFields) {
    /** @type {Fields} */
    const fields = hasPrivateFields ? this.#readInternals(object).slots : new Map();
    if (ArrayBuffer.isView(object)) {
      this.#addCost(object.byteLength / 256);
      return fields.set("bytes", Buffer.from(object.buffer, object.byteOffset, object.byteLength).toString("latin1"));
    }
    const isFunction = typeof object === "function";
    for (const key of isFunction ? [...Object.keys(object), "prototype"] : Reflect.ownKeys(object))
      fields.set(key, readProperty(object, key));
    if (types.isMap(object) || types.isSet(object)) {
      let index = 0;
      for (const [key, value] of (types.isMap(object) ? getMapEntries : getSetEntries).call(object))
        fields.set(index++, key).set(index++, value);
    }
    if (types.isDate(object)) fields.set("[[Time]]", getTime.call(object));
    if (prototype) fields.set("[[Prototype]]", prototype);
    this.#addCost(fields.size + 1);
    return fields;
  }

  /** @param {Function} value */
  #addFunction(value) {
    const text = getText(value);
    const isClass = text.startsWith("class");
    const prototype = readProperty(value, "prototype");
    const hasMethods = isObject(prototype) && (isClass || Reflect.ownKeys(prototype).length > 1);
    const isNative = text.endsWith("[native code] }");
    if (isNative && hasMethods) return;
    const isKnown = this.#definitions
      .get(text)
      ?.every(({ script, isTopLevel }) => isTopLevel && this.getScopes(script).length > 0);
    const internals = (isKnown && !hasMethods) || statelessTexts.has(text) ? undefined : this.#readInternals(value);
    const script = internals?.location && getProjectScript(internals.location.scriptId);
    const readFields = () => {
      const fields = this.#readObject(value, undefined, isClass && /\bstatic\s+#/.test(text));
      if (!hasMethods) fields.delete("prototype");
      for (const [name, target] of isNative ? (internals?.slots ?? []) : []) fields.set(name, target);
      return fields;
    };
    const node = this.#createNode(readFields);
    this.#nodes.set(value, node);
    if (!internals?.location) return;
    const { scopes } = internals;
    const addScope = (/** @type {number} */ index) =>
      this.#addScope(value, internals, index, Boolean(script) && index === scopes.length - 1);
    if (script) {
      this.addScript(script);
      const knownScopes = this.getScopes(script);
      for (const scope of scopes.map((_, index) => addScope(index)))
        if (!knownScopes.includes(scope)) knownScopes.push(scope);
      if (hasMethods) node.typeNumber = getTypeNumber(script, internals.location, String(readProperty(value, "name")));
    } else {
      const isInner = (/** @type {number} */ index) =>
        index < scopes.length - 1 && Object.keys(scopes[index].object).length <= MAX_LIBRARY_VARIABLE_COUNT;
      node.scopes = [...scopes.keys()].filter(isInner).map(addScope);
      if (node.scopes.length === 0) statelessTexts.add(text);
    }
  }

  /**
   * The inspector copies scopes, so two are taken to be the same if they hold the same variables and values, unless one
   * function occurs in both.
   * @param {Function} closure
   * @param {import("./internals.cjs").Internals} internals Those of `closure`.
   * @param {number} index
   * @param {boolean} isTopLevel
   */
  #addScope(closure, { location, scopes }, index, isTopLevel) {
    const copyVariables = (/** @type {object} */ variables) =>
      new Map(Object.entries(variables).filter(([name]) => !IGNORED_VARIABLE.test(name)));
    const fields = copyVariables(scopes[index].object);
    const text = getText(closure);
    const signature = `${location?.scriptId} ${scopes.length - index} ${[...fields.keys()]}`;
    const candidates = this.#scopesBySignature.get(signature) ?? [];
    const isSame = (/** @type {HeapNode} */ candidate) =>
      (isTopLevel || index > 0 || !candidate.functionTexts?.has(text)) &&
      [...fields].every(([name, value]) => Object.is(candidate.fields.get(name), value));
    let scope = candidates.findLast(isSame);
    if (!scope) {
      scope = this.#createNode(() => copyVariables(this.#readInternals(closure).scopes[index].object), fields);
      scope.functionTexts = new Set();
      this.#scopesBySignature.set(signature, [...candidates.slice(-8), scope]);
    }
    scope.functionTexts?.add(text);
    return scope;
  }
}

module.exports = { Heap, getText, isMock, isObject, readProperty };
