// Records a whole process or worker thread as one scope: an application under `run --manual`, or a test's child.
"use strict";

const { isMainThread, threadId } = require("node:worker_threads");
const children = require("./children.cjs");
const coverage = require("./coverage.cjs");
const inputs = require("./inputs.cjs");
const eventWriter = require("./event_writer.cjs");
const { traceRequireLookups } = require("./lookups.cjs");
const { intercept } = require("./project.cjs");
const { setScope } = require("./scopes.cjs");
const variables = require("./variables.cjs");

const SAVE_INTERVAL_MS = 2000;

/** @param {string} parentScope The scope to which the process's work is attributed. */
function recordProcess(parentScope) {
  const scope = children.formatScopeLabel(process.pid, threadId);
  const flushCoverage = () => {
    coverage.attributeCoverage(scope, coverage.takeCoverage());
    variables.flushCopiedReads();
    eventWriter.flush();
  };
  // `watched` asserts that the events are complete, so it is emitted last.
  const finishRecording = () => {
    eventWriter.emitOnce("watched", scope);
    flushCoverage();
  };
  eventWriter.emit("use", parentScope, scope);
  coverage.startCoverage();
  setScope(scope);
  inputs.traceFileAccess();
  children.traceChildren();
  traceRequireLookups();
  // A manual run only closes gaps, so its variables are irrelevant.
  if (parentScope !== "manual") variables.traceVariables(process);
  setInterval(flushCoverage, SAVE_INTERVAL_MS).unref();
  finishAfterExitListeners(finishRecording);
  // A listener delays a signal while the event loop is blocked, and a test may expect the signal to kill its child.
  const signals = isMainThread && parentScope === "manual" ? ["SIGINT", "SIGTERM", "SIGHUP"] : [];
  finishOnSignals(signals, finishRecording);
}

/** @param {() => void} finishRecording */
function finishAfterExitListeners(finishRecording) {
  intercept(process, "emit", (call, [event]) => {
    try {
      return call();
    } finally {
      if (event === "exit") finishRecording();
    }
  });
}

/**
 * Calls `finishRecording` when one of `signals` arrives or the process signals itself. The listeners are removed
 * before the application's own run, since those may check `listenerCount`.
 * @param {string[]} signals
 * @param {() => void} finishRecording
 */
function finishOnSignals(signals, finishRecording) {
  /** @type {NodeJS.EventEmitter} */
  const emitter = process;
  const removeListeners = () => {
    finishRecording();
    for (const signal of signals) emitter.off(signal, handleSignal);
  };
  const handleSignal = (/** @type {string} */ signal) => {
    removeListeners();
    if (emitter.listenerCount(signal) === 0) process.kill(process.pid, signal);
  };
  for (const signal of signals) emitter.prependListener(signal, handleSignal);
  intercept(process, "kill", (call, [pid, signal]) => {
    if (pid === process.pid && signal !== 0) removeListeners();
    return call();
  });
}

module.exports = { recordProcess };
