// Reads what JavaScript hides, through the inspector: closure variables, private fields and the targets of proxies.
"use strict";

const { postCommand } = require("./inspector.cjs");

const OBJECT_GROUP = "whichtests";
const FOLLOWED_SLOTS = new Set(["[[Target]]", "[[TargetFunction]]", "[[BoundThis]]", "[[Scopes]]"]);

/** @type {{input?: unknown, output?: any[]}} Passes values between this module and the inspector. */
const exchange = {};
const exchangeKey = Symbol.for("whichtests.exchange");
Reflect.set(globalThis, exchangeKey, exchange);
const exchangeId = postCommand("Runtime.evaluate", { expression: 'this[Symbol.for("whichtests.exchange")]' }).result
  .objectId;
Reflect.deleteProperty(globalThis, exchangeKey);

/**
 * @typedef {object} Internals
 * @property {{scriptId: string, lineNumber: number, columnNumber: number}} [location] That of a function.
 * @property {{description: string, object: Record<string, unknown>}[]} scopes Copies of a function's enclosing scopes,
 *   innermost first, without the global ones.
 * @property {Map<string, unknown>} slots Private fields, and the target of a proxy or a bound function.
 */

/**
 * Runs no getter and no proxy trap of `value`.
 * @param {object} value
 * @returns {Internals}
 */
function readInternals(value) {
  exchange.input = value;
  const objectId = postCommand("Runtime.callFunctionOn", {
    objectId: exchangeId,
    objectGroup: OBJECT_GROUP,
    functionDeclaration: "function () { return this.input; }",
  })?.result.objectId;
  /** @type {Record<string, {name: string, value?: any}[]>} */
  const { internalProperties = [], privateProperties = [] } =
    postCommand("Runtime.getProperties", { objectId, ownProperties: true, nonIndexedPropertiesOnly: true }) ?? {};
  const properties = [
    ...internalProperties.filter(({ name }) => FOLLOWED_SLOTS.has(name)),
    ...privateProperties.filter((property) => property.value),
  ];
  postCommand("Runtime.callFunctionOn", {
    objectId: exchangeId,
    functionDeclaration: "function (...values) { this.output = values; }",
    arguments: properties.map((property) => property.value),
  });
  const slots = new Map(properties.map(({ name }, index) => [name, exchange.output?.[index]]));
  const scopes = Array.from(slots.get("[[Scopes]]") ?? []).filter(
    ({ description }) => description !== "Global" && description !== "Script",
  );
  slots.delete("[[Scopes]]");
  exchange.input = exchange.output = undefined;
  postCommand("Runtime.releaseObjectGroup", { objectGroup: OBJECT_GROUP });
  const location = internalProperties.find(({ name }) => name === "[[FunctionLocation]]")?.value.value;
  return { location, scopes, slots };
}

module.exports = { readInternals };
