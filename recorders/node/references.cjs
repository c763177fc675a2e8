// Finds the variables that a function's source text refers to. It may report too many, such as words in strings.
"use strict";

const REFERENCE =
  /(?<![\p{ID_Continue}$#])(?<!(?<!\.)\.)([\p{ID_Start}_$][\p{ID_Continue}$]*)((?:\.[\p{ID_Continue}$]+)*)\s*(\(|`|\?\.\(|=(?![=>]))?/gu;

/**
 * `cart.items.push(` has the name "cart" and the properties "items" and "push", and is a call.
 * @typedef {{name: string, properties: string[], isCall: boolean}} Reference
 */

/**
 * @typedef {object} FunctionReferences
 * @property {Reference[]} references Without duplicates.
 * @property {Map<string, boolean>} isAssignedFirst By variable, whether its first use overwrites it.
 */

/** @type {Map<string, FunctionReferences>} */
const referencesByText = new Map();

/** @param {string} text The source text of a function. */
function findReferences(text) {
  let result = referencesByText.get(text);
  if (result) return result;
  result = { references: [], isAssignedFirst: new Map() };
  const seenReferences = new Set();
  for (const { 0: match, 1: name, 2: path, 3: operator = "=?", index } of text.matchAll(REFERENCE)) {
    if (!result.isAssignedFirst.has(name)) {
      const isAssignment = !path && operator === "=";
      result.isAssignedFirst.set(name, isAssignment && isOverwritten(text, name, index, index + match.length));
    }
    const isCall = !operator.startsWith("=");
    const key = `${name}${path} ${isCall}`;
    if (!seenReferences.has(key)) result.references.push({ name, properties: path.split(".").slice(1), isCall });
    seenReferences.add(key);
  }
  referencesByText.set(text, result);
  return result;
}

/**
 * Whether the assignment to `name` from `start` to `end` begins a statement, and has a value that is independent of it.
 * @param {string} text
 * @param {string} name
 * @param {number} start
 * @param {number} end The offset after the equals sign.
 */
function isOverwritten(text, name, start, end) {
  const previousToken = text.slice(Math.max(0, start - 80), start).trimEnd();
  const value = text.slice(end, end + 400).split(/;|\n/, 1)[0];
  return !/(\)|else|&&|\|\||\?)$/.test(previousToken) && !value.split(/[^\w$.]+|\.{3}/).some(startsWithName);

  /** @param {string} token */
  function startsWithName(token) {
    return token.split(".", 1)[0] === name;
  }
}

module.exports = { findReferences };
