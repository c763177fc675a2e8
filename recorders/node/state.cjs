// Reports the state that tests share through variables and objects, and the classes that each test can reach.
//
// A test reads whatever is reachable from the variables that its executed functions refer to, and has written the
// fields in there that differ from the previous snapshot.
"use strict";

const { types } = require("node:util");
const { getTypeNumber } = require("./coverage.cjs");
const eventWriter = require("./event_writer.cjs");
const { Heap, getText, isMock, isObject, readProperty } = require("./heap.cjs");
const { findReferences } = require("./references.cjs");

/** @typedef {import("./heap.cjs").HeapNode} HeapNode */
/** @typedef {import("./coverage.cjs").ExecutedCode} ExecutedCode */

/** In fields read. Beyond the sum, each test is taken to depend on all earlier ones and to use all loaded classes. */
const COST_LIMIT_PER_FILE = 100_000;
const COST_LIMIT_PER_TEST = 2_000;
const GLOBAL_NAMES = new Set(["globalThis", "global", "window", "self"]);

let trackerCount = 0;

/**
 * Whether using a property can access the other properties of its object: it is a method or a getter that uses `this`.
 * @param {unknown} value The property's value or getter.
 * @param {boolean} isCalled
 */
function usesReceiver(value, isCalled) {
  const text = typeof value === "function" ? getText(value) : "";
  return (isCalled || text.startsWith("get ")) && !text.startsWith("class") && /\bthis\b|\[native code\]/.test(text);
}

/** The comparison of the heap with its snapshot, after one test or after work that tests share. */
class Comparison {
  /** @type {Map<HeapNode, Set<unknown>>} The nodes that were compared, with their modified fields. */
  changedKeys = new Map();
  /** @type {Set<HeapNode>} Nodes in which fields that earlier tests modified were read. */
  readNodes = new Set();
  /** @type {Set<number>} */
  typeNumbers = new Set();
  /** @type {Set<unknown>} */
  visitedValues = new Set();
  /** @type {Map<HeapNode, import("./heap.cjs").Fields>} */
  #previousFields = new Map();
  #heap;
  #libraryFunctionLengths;

  /**
   * @param {InstanceType<typeof Heap>} heap
   * @param {Set<number>} libraryFunctionLengths
   */
  constructor(heap, libraryFunctionLengths) {
    this.#heap = heap;
    this.#libraryFunctionLengths = libraryFunctionLengths;
  }

  /**
   * Updates the snapshot of `node`, and returns its previous fields.
   * @param {HeapNode} node
   */
  compareNode(node) {
    let previous = this.#previousFields.get(node);
    if (previous) return previous;
    previous = node.fields;
    node.fields = node.readFields();
    const keys = new Set();
    for (const [key, value] of node.fields) if (!Object.is(previous.get(key), value)) keys.add(key);
    for (const key of previous.keys()) if (!node.fields.has(key)) keys.add(key);
    if (previous.size !== node.fields.size && keys.size === 0) keys.add("[[Size]]");
    this.#previousFields.set(node, previous);
    if (keys.size > 0) this.changedKeys.set(node, keys);
    return previous;
  }

  /**
   * Follows a reference from `node` as far as it consists of data properties.
   * @param {HeapNode} node A scope that declares the reference's variable.
   * @param {import("./references.cjs").Reference} reference
   */
  visitReference(node, { name, properties, isCall }) {
    const keys = [name, ...properties];
    for (const [index, key] of keys.entries()) {
      const previous = this.compareNode(node).get(key);
      if (node.modifiedKeys.has(key)) this.readNodes.add(node);
      const value = node.fields.get(key);
      if (previous !== value) this.visitValue(previous);
      const child = this.#heap.getNode(value);
      const nextKey = keys[index + 1];
      const isReceiver = usesReceiver(child?.fields.get(nextKey), isCall && index + 2 === keys.length);
      if (!child?.fields.has(nextKey) || isReceiver) return this.visitValue(value);
      if (child.typeNumber !== undefined) this.typeNumbers.add(child.typeNumber);
      node = child;
    }
  }

  /**
   * Compares all that is reachable from `root`.
   * @param {unknown} root
   */
  visitValue(root) {
    const pendingValues = [root];
    while (pendingValues.length > 0) {
      const value = pendingValues.pop();
      if (!isObject(value) || this.visitedValues.has(value)) continue;
      this.visitedValues.add(value);
      const node = this.#heap.getNode(value);
      if (!node) continue;
      const previous = this.compareNode(node);
      if (node.modifiedKeys.size > 0) this.readNodes.add(node);
      if (node.typeNumber !== undefined) this.typeNumbers.add(node.typeNumber);
      for (const field of node.fields.values()) if (isObject(field)) pendingValues.push(field);
      for (const key of this.changedKeys.get(node) ?? []) pendingValues.push(previous.get(key));
      if (node.scopes?.length && this.#libraryFunctionLengths.has(getText(value).length))
        this.visitFunction(getText(value), node.scopes);
    }
  }

  /**
   * @param {string} text The source text of a function that was executed.
   * @param {HeapNode[]} scopes The scopes that may enclose it.
   * @param {Set<string>} [overwrittenNames] Variables that the test assigns before it reads them.
   */
  visitFunction(text, scopes, overwrittenNames) {
    for (const reference of findReferences(text).references) {
      const { name } = reference;
      for (const scope of scopes) {
        if (!scope.fields.has(name)) continue;
        const previous = this.compareNode(scope).get(name);
        const isReused = isObject(previous) && previous === scope.fields.get(name);
        if (isReused || !overwrittenNames?.has(name)) this.visitReference(scope, reference);
      }
    }
  }
}

class StateTracker {
  #keyPrefix = `${trackerCount++}:`;
  #heap;
  #globalObject;
  /** @type {HeapNode | undefined} */
  #globals;
  /** @type {Set<string>} The global variables that the environment provides. */
  #builtinNames;
  /** @type {Map<unknown, Set<unknown>>} The known keys of each WeakMap and WeakSet. */
  #weakKeys = new Map();
  /** @type {Map<import("./heap.cjs").Script, boolean>} The loaded scripts, and whether all their types are reported. */
  #scripts = new Map();
  #isOverLimit = false;
  #fileScope;

  /**
   * @param {any} globalObject
   * @param {boolean} clearsMocks Whether the runner clears the calls of mocks before each test.
   * @param {string} fileScope The scope that all tests inherit.
   */
  constructor(globalObject, clearsMocks, fileScope) {
    this.#fileScope = fileScope;
    this.#heap = new Heap(globalObject, clearsMocks);
    this.#globalObject = globalObject;
    this.#builtinNames = new Set(Object.getOwnPropertyNames(globalObject));
  }

  /** @param {unknown[]} values Objects whose state is not tracked. */
  ignoreValues(values) {
    this.#heap.ignoreValues(values);
  }

  /**
   * Updates the snapshot after `executed`, and reports the reads of `scope`, and its writes if it is a test.
   * @param {string} scope
   * @param {ExecutedCode} executed
   * @param {unknown[]} roots Values from which new modules' variables are reachable: exports, tests and hooks.
   * @param {unknown[]} steps The test's beforeEach hooks and its function, in order of execution.
   */
  update(scope, executed, roots, steps) {
    const isTest = scope.startsWith("test:");
    const comparison = new Comparison(this.#heap, executed.libraryFunctionLengths);
    try {
      if (!this.#isOverLimit) this.#compare(comparison, executed, roots, steps);
    } catch {
      // Also for an object whose inspection throws: recording must not fail a test.
      this.#isOverLimit = true;
    }
    if (comparison.typeNumbers.size > 0) eventWriter.emit("type", scope, ...comparison.typeNumbers);
    for (const script of executed.scripts) if (!this.#scripts.has(script)) this.#scripts.set(script, false);
    if (this.#isOverLimit) this.#reportAllTypes();
    if (isTest && this.#globals?.modifiedKeys.size) comparison.readNodes.add(this.#globals);
    for (const node of comparison.readNodes) eventWriter.emit("state-read", scope, this.#keyPrefix + node.id);
    if (!isTest) return;
    if (this.#isOverLimit) eventWriter.emit("state-read", scope, `${this.#keyPrefix}any`);
    eventWriter.emit("state-write", scope, `${this.#keyPrefix}any`);
    for (const [node, keys] of comparison.changedKeys) {
      eventWriter.emit("state-write", scope, this.#keyPrefix + node.id);
      for (const key of keys) node.modifiedKeys.add(key);
    }
  }

  /**
   * @param {Comparison} comparison
   * @param {ExecutedCode} executed
   * @param {unknown[]} roots
   * @param {unknown[]} steps
   */
  #compare(comparison, executed, roots, steps) {
    const heap = this.#heap;
    const isFirst = !this.#globals;
    heap.raiseCostLimit(isFirst ? COST_LIMIT_PER_FILE : COST_LIMIT_PER_TEST);
    for (const script of executed.scripts) heap.addScript(script);
    for (const root of roots)
      for (const value of typeof root === "function" ? heap.unwrapFunction(root) : [root]) heap.getNode(value);
    this.#globals ??= this.#createGlobalsNode();
    if (isFirst) return this.#recordWeakKeys();

    /** @type {Map<string, boolean>} */
    const isAssignedFirst = new Map();
    for (const step of steps.flatMap((wrapper) => heap.unwrapFunction(wrapper)))
      for (const [name, isAssigned] of findReferences(getText(step)).isAssignedFirst)
        if (!isAssignedFirst.has(name)) isAssignedFirst.set(name, isAssigned);
    const overwrittenNames = new Set([...isAssignedFirst.keys()].filter((name) => isAssignedFirst.get(name)));

    comparison.compareNode(this.#globals);
    for (const { script, text } of executed.functions) {
      comparison.visitFunction(text, heap.getScopes(script), overwrittenNames);
      for (const { name, properties } of findReferences(text).references) {
        const globalName = GLOBAL_NAMES.has(name) ? properties[0] : name;
        if (!this.#builtinNames.has(globalName)) comparison.visitValue(this.#globals.fields.get(globalName));
      }
    }
    this.#compareWeakKeys(comparison);
  }

  #reportAllTypes() {
    for (const [script, isReported] of this.#scripts) {
      const typeNumbers = isReported
        ? []
        : script.listClasses().flatMap(({ name, ...position }) => getTypeNumber(script, position, name) ?? []);
      if (typeNumbers.length > 0) eventWriter.emit("type", this.#fileScope, ...typeNumbers);
      this.#scripts.set(script, true);
    }
  }

  /** Libraries use globals too, so every test reads this node: the global variables, spies on them, and the DOM. */
  #createGlobalsNode() {
    const globalObject = this.#globalObject;
    const readFields = () => {
      /** @type {import("./heap.cjs").Fields} */
      const fields = new Map();
      for (const name of Object.getOwnPropertyNames(globalObject)) {
        if (name.startsWith("__")) continue; // Those of libraries and tools.
        const value = readProperty(globalObject, name);
        // Node.js replaces the getters of some globals by their values on first use.
        if (!lazyNames.has(name) || isMock(value)) fields.set(name, value);
      }
      for (const name of ["Date", "Math", "console"])
        for (const key of Object.getOwnPropertyNames(globalObject[name] ?? {})) {
          const value = readProperty(globalObject[name], key);
          if (isMock(value)) fields.set(`${name}.${key}`, value);
        }
      if (globalObject.document?.body)
        fields.set("[[DOM]]", globalObject.document.body.innerHTML + globalObject.location?.href + readStorage());
      return fields;
    };
    const readStorage = () => {
      const { value, get } = Reflect.getOwnPropertyDescriptor(globalObject, "localStorage") ?? {};
      const isBuiltin = /lazy|\[native code\]/i.test(String(get)) || globalObject.origin === "null";
      return JSON.stringify(value ?? (isBuiltin ? undefined : globalObject.localStorage));
    };
    const lazyNames = new Set(
      [...this.#builtinNames].filter((name) => Reflect.getOwnPropertyDescriptor(globalObject, name)?.get),
    );
    const fields = readFields();
    for (const [name, value] of fields) if (!this.#builtinNames.has(String(name))) this.#heap.getNode(value);
    return { id: -1, readFields, fields, modifiedKeys: new Set() };
  }

  /** A weak collection cannot be enumerated, so it is probed with the objects that outlive a test. */
  #recordWeakKeys() {
    const objects = [...this.#heap.listObjects()];
    for (const collection of objects.filter((value) => types.isWeakMap(value) || types.isWeakSet(value)))
      this.#weakKeys.set(collection, new Set(objects.filter((key) => hasWeakKey(collection, key))));
  }

  /** @param {Comparison} comparison */
  #compareWeakKeys(comparison) {
    for (const [collection, keys] of this.#weakKeys) {
      if (!comparison.visitedValues.has(collection)) continue;
      for (const key of comparison.visitedValues) {
        const node = !keys.has(key) && hasWeakKey(collection, key) && this.#heap.getNode(key);
        if (!node) continue;
        keys.add(key);
        comparison.changedKeys.set(node, new Set([...(comparison.changedKeys.get(node) ?? []), collection]));
      }
    }
  }
}

/**
 * @param {unknown} collection A WeakMap or a WeakSet.
 * @param {any} key
 */
function hasWeakKey(collection, key) {
  return (types.isWeakMap(collection) ? WeakMap : WeakSet).prototype.has.call(collection, key);
}

module.exports = { StateTracker };
