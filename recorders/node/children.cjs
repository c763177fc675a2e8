// Traces child processes and worker threads. A Node.js child records itself under the label from formatScopeLabel.
"use strict";

const { ChildProcess } = require("node:child_process");
const { basename, resolve } = require("node:path");
const eventWriter = require("./event_writer.cjs");
const { intercept } = require("./project.cjs");
const scopes = require("./scopes.cjs");
const { discardCopiedReads } = require("./variables.cjs");

const RECORDER_VARIABLES = ["ROOT", "EVENTS"].map((name) => `WHICHTESTS_${name}=${process.env[`WHICHTESTS_${name}`]}`);
const PRELOAD_OPTION = `--require ${JSON.stringify(`${__dirname}/preload.cjs`)}`;
/** The WHICHTESTS_SCOPE that marks a process as a test's child. The parent's `spawn` event links the two. */
const CHILD_SCOPE = "child processes";
/** @type {Set<string>} Children that have not exited. Later tests may use them too. */
const runningScopes = new Set();

/**
 * @param {number | undefined} pid
 * @param {number} [threadId]
 */
function formatScopeLabel(pid, threadId) {
  return threadId ? `the thread ${threadId} of the process ${pid}` : `the process ${pid}`;
}

/**
 * Adds the recorder's variables to `options.envPairs`, unless that is a custom environment for another program.
 * @param {{file: string, envPairs?: string[]}} options
 */
function injectRecorder(options) {
  const pairs = options.envPairs ?? [];
  const getValue = (/** @type {string} */ name) =>
    pairs.find((pair) => pair.startsWith(`${name}=`))?.slice(name.length + 1) ?? "";
  if (!getValue("WHICHTESTS_EVENTS") && basename(options.file) !== "node") return;
  const nodeOptions = getValue("NODE_OPTIONS");
  options.envPairs = [
    ...pairs.filter((pair) => !/^(WHICHTESTS_(ROOT|EVENTS|SCOPE)|NODE_OPTIONS)=/.test(pair)),
    ...RECORDER_VARIABLES,
    `WHICHTESTS_SCOPE=${getValue("WHICHTESTS_SCOPE") || CHILD_SCOPE}`,
    `NODE_OPTIONS=${nodeOptions.includes(PRELOAD_OPTION) ? nodeOptions : `${PRELOAD_OPTION} ${nodeOptions}`}`,
  ];
}

/** Returns the binding behind execSync, execFileSync and spawnSync. It is deprecated, but has no public equivalent. */
function getSpawnSyncBinding() {
  const descriptor = Object.getOwnPropertyDescriptor(process, "noDeprecation");
  if (!descriptor) process.noDeprecation = true;
  const binding = /** @type {any} */ (process).binding("spawn_sync");
  if (!descriptor) delete process.noDeprecation;
  return binding;
}

function traceChildren() {
  /** @type {(label: string, directory: string | undefined, commandArguments: string[]) => void} */
  const reportSpawn = (label, directory, commandArguments) => {
    const scope = scopes.getScope();
    if (scope !== scopes.GLOBAL_SETUP_SCOPE)
      eventWriter.emit("spawn", scope, label, resolve(directory ?? "."), ...commandArguments);
    eventWriter.flush();
  };
  /** @type {(label: string, child: NodeJS.EventEmitter) => void} */
  const trackUntilExit = (label, child) => {
    runningScopes.add(label);
    child.once("exit", () => runningScopes.delete(label));
  };
  /** @type {Parameters<typeof intercept>[2]} */
  const observeSpawn = (call, [options], self) => {
    if (scopes.getScope() === scopes.GLOBAL_SETUP_SCOPE || !scopes.findRelevantCaller()) return call();
    discardCopiedReads();
    injectRecorder(options);
    const result = call();
    const pid = self instanceof ChildProcess ? self.pid : result.pid;
    if (pid) reportSpawn(formatScopeLabel(pid), options.cwd, options.args);
    if (pid && self instanceof ChildProcess) trackUntilExit(formatScopeLabel(pid), self);
    return result;
  };
  intercept(ChildProcess.prototype, "spawn", observeSpawn);
  intercept(getSpawnSyncBinding(), "spawn", observeSpawn);
  process.on("worker", (worker) => {
    const label = formatScopeLabel(process.pid, worker.threadId);
    reportSpawn(label, undefined, ["node"]);
    trackUntilExit(label, worker);
  });
}

module.exports = { traceChildren, formatScopeLabel, runningScopes, CHILD_SCOPE };
