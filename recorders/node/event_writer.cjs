// Buffers events and appends them to this thread's events file.
"use strict";

// Captured at load time, since tests replace them with mocks.
const { openSync, writeSync } = require("node:fs");

/** @type {Record<string, string>} */
const ESCAPES = { "\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r" };
const fileName = `node-${process.pid}-${Math.random().toString(36).slice(2)}.events`;
const path = `${process.env.WHICHTESTS_EVENTS}/${fileName}`;

/** @type {string[]} */
let bufferedLines = [];
/** @type {Set<string>} */
const emittedLines = new Set();
/** @type {number | undefined} */
let descriptor;

/** @param {(string | number)[]} fields */
function formatLine(fields) {
  return (
    fields.map((field) => String(field).replace(/[\\\t\n\r]/g, (character) => ESCAPES[character])).join("\t") + "\n"
  );
}

/** @param {(string | number)[]} fields */
function emit(...fields) {
  bufferedLines.push(formatLine(fields));
}

/**
 * Emits an event unless it was emitted before.
 * @param {string[]} fields
 */
function emitOnce(...fields) {
  const line = formatLine(fields);
  if (!emittedLines.has(line)) bufferedLines.push(line);
  emittedLines.add(line);
}

/** @param {string[]} fields */
function isEmitted(...fields) {
  return emittedLines.has(formatLine(fields));
}

function flush() {
  if (bufferedLines.length === 0) return;
  const bytes = Buffer.from(bufferedLines.join(""));
  try {
    descriptor ??= openSync(path, "a");
    for (let written = 0; written < bytes.length;) written += writeSync(descriptor, bytes, written);
    bufferedLines = [];
  } catch {
    // The file system is mocked, or the run has ended. `bufferedLines` is kept for the next flush.
  }
}

module.exports = { emit, emitOnce, isEmitted, flush };
