// Records one test file and the runner's global set-up, for jest and vitest.
"use strict";

const { dirname } = require("node:path");
const children = require("./children.cjs");
const coverage = require("./coverage.cjs");
const inputs = require("./inputs.cjs");
const eventWriter = require("./event_writer.cjs");
const plan = require("./plan.cjs");
const { traceRequireLookups } = require("./lookups.cjs");
const { getPackageManifest, getProjectPath, getRelativePath } = require("./project.cjs");
const scopes = require("./scopes.cjs");
const { readText } = require("./script.cjs");
const { takeModuleExports } = require("./sources.cjs");
const { StateTracker } = require("./state.cjs");
const { formatTransformScope } = require("./transforms.cjs");
const variables = require("./variables.cjs");

const { GLOBAL_SETUP_SCOPE } = scopes;
const RUNNER_VARIABLES = ["NODE_ENV", "NODE_OPTIONS", "NODE_PATH", "BABEL_ENV"];
/** Matches a vitest fixture that the first test to request it creates, and later tests reuse. */
const SHARED_FIXTURE = /\bscope:\s*["'](file|worker)["']/;
let isRecording = false;
/** @type {InstanceType<typeof StateTracker> | undefined} The tracker of test files that share their modules. */
let sharedStateTracker;

/** @param {boolean} [hasUserCoverage] Whether the runner's V8 coverage has already started. */
function startRecording(hasUserCoverage) {
  if (isRecording) return;
  isRecording = true;
  coverage.startCoverage(hasUserCoverage);
  inputs.traceFileAccess();
  children.traceChildren();
  traceRequireLookups();
}

/**
 * Attributes to every test what has run outside test files: global set-up, environments and transformers.
 * @param {unknown[]} files Paths from the runner's configuration.
 */
function attributeGlobalSetup(files) {
  if (isRecording) coverage.attributeCoverage(GLOBAL_SETUP_SCOPE, coverage.takeCoverage());
  for (const path of [...files, ...Object.keys(require.cache)].map(getProjectPath))
    if (path) eventWriter.emitOnce("read", GLOBAL_SETUP_SCOPE, path);
  variables.flushCopiedReads();
  eventWriter.flush();
}

/**
 * Reports the packages and variables that determine how every test is transformed and run.
 * @param {string[]} paths The scripts of the runner's main process.
 */
function attributeRunnerInputs(paths) {
  for (const name of RUNNER_VARIABLES) eventWriter.emitOnce("variable", GLOBAL_SETUP_SCOPE, name);
  for (const manifest of new Set(paths.map(getPackageManifest)))
    if (manifest) eventWriter.emitOnce("package", GLOBAL_SETUP_SCOPE, manifest);
}

/**
 * Reports a file whose tests cannot be traced, as one test that any change selects.
 * @param {string} path
 * @param {boolean} failed
 * @param {number} seconds
 */
function reportUntracedFile(path, failed, seconds) {
  const id = getRelativePath(path);
  eventWriter.emit("found", id, path, 0, "");
  eventWriter.emit("blind", `test:${id}`);
  eventWriter.emit("end", id, failed ? "failed" : "passed", seconds);
}

/**
 * Sorts the tests and groups of a group by their minimum rank, in fail-fast mode only: tests often depend on the order
 * in their file, and runners report results by file.
 * @template Task
 * @param {Task[]} tasks
 * @param {(task: Task) => Task[] | string} getContent A group's tasks, or a test's id.
 * @returns {number}
 */
function sortTasks(tasks, getContent) {
  const getRank = (/** @type {Task[] | string} */ content) =>
    typeof content === "string" ? plan.getRank(content) : sortTasks(content, getContent);
  if (!plan.failFast || !plan.isOrdered) return 0;
  const ranks = new Map(tasks.map((task) => [task, getRank(getContent(task))]));
  tasks.sort((left, right) => (ranks.get(left) ?? 0) - (ranks.get(right) ?? 0));
  return ranks.get(tasks[0]) ?? Number.MAX_SAFE_INTEGER;
}

class TestFile {
  /** @type {Set<string>} */
  #loadedPaths = new Set();
  /** @type {Map<string, number>} */
  #caseCounts = new Map();
  /** @type {string | undefined} The scope of the running test, unless it is concurrent. */
  #testScope;
  /** @type {unknown[]} Test functions and hooks that the state tracker has yet to see. */
  #newCallbacks = [];
  /** @type {unknown[]} The running test's beforeEach hooks and function. */
  #steps = [];
  #stateTracker;
  #hasSharedWork = true;
  #hasSharedFixtures = false;

  /**
   * @param {string} path
   * @param {object} options
   * @param {boolean} options.isolated Whether each test file gets modules of its own.
   * @param {string} [options.environment] The module that creates the tests' globals.
   * @param {import("./coverage.cjs").SourceMapLookup} [options.findSourceMap]
   * @param {any} options.globalObject The global object of the tests.
   * @param {boolean} options.clearsMocks Whether the runner clears the calls of mocks before each test.
   * @param {boolean} [options.usesVite]
   */
  constructor(path, { isolated, environment, findSourceMap, globalObject, clearsMocks, usesVite }) {
    this.usesVite = usesVite;
    this.path = path;
    this.findSourceMap = findSourceMap;
    this.scope = isolated ? `the file ${getRelativePath(path)}` : "process";
    attributeGlobalSetup([environment]);
    eventWriter.emitOnce("use", this.scope, GLOBAL_SETUP_SCOPE);
    eventWriter.emitOnce("load", this.scope, path);
    process.env.WHICHTESTS_SCOPE = children.CHILD_SCOPE;
    scopes.setScope(this.scope);
    if (isolated) scopes.resetLibraryInputs(getRelativePath(path));
    variables.traceVariables(globalObject.process);
    variables.traceLocale(globalObject);
    this.#stateTracker = sharedStateTracker ?? new StateTracker(globalObject, clearsMocks, this.scope);
    if (!isolated) sharedStateTracker = this.#stateTracker;
  }

  /** @param {string[]} titles */
  formatTestId(titles) {
    return `${getRelativePath(this.path)}::${titles.join(" > ")}`;
  }

  /**
   * Reports a test, and returns whether it is to run.
   * @param {string[]} titles
   * @param {boolean} isFiltered Whether the user's filter excludes it.
   */
  reportDiscovery(titles, isFiltered) {
    const id = this.formatTestId(titles);
    this.#caseCounts.set(id, (this.#caseCounts.get(id) ?? 0) + 1);
    eventWriter.emit("found", id, this.path, 0, titles.join("."));
    if (this.#caseCounts.get(id) !== 1) eventWriter.emit("cases", id, Number(this.#caseCounts.get(id)));
    if (isFiltered) eventWriter.emit("filtered", id);
    return !isFiltered && plan.isSelected(id);
  }

  /** @param {unknown[]} values The objects of the runner's API, whose state is not the tests'. */
  addRunnerValues(values) {
    this.#stateTracker.ignoreValues(values);
  }

  /** @param {unknown[]} callbacks The functions of tests and hooks, or the runner's wrappers of them. */
  addCallbacks(callbacks) {
    this.#newCallbacks.push(...callbacks);
  }

  /** Marks the start of code that runs for several tests, such as a beforeAll hook. */
  beginSharedWork() {
    this.#hasSharedWork = true;
  }

  /**
   * @param {string} id
   * @param {boolean} isConcurrent Coverage of concurrent tests is attributed to their file.
   * @param {unknown[]} [steps] The test's beforeEach hooks and its function, in order of execution.
   */
  beginTest(id, isConcurrent, steps = []) {
    if (this.#hasSharedWork) this.#attributeCoverage();
    this.#hasSharedWork = false;
    this.#steps = steps;
    this.#testScope = isConcurrent || this.#hasSharedFixtures ? undefined : `test:${id}`;
    scopes.setScope(this.#testScope ?? this.scope);
    for (const child of children.runningScopes) eventWriter.emitOnce("use", `test:${id}`, child);
    eventWriter.emit("start", id);
    eventWriter.flush();
  }

  /**
   * @param {string} id
   * @param {"passed" | "failed" | "skipped"} outcome
   * @param {number | null | undefined} milliseconds
   */
  endTest(id, outcome, milliseconds) {
    this.#attributeCoverage();
    this.#testScope = undefined;
    scopes.setScope(this.scope);
    eventWriter.emit("use", `test:${id}`, this.scope);
    eventWriter.emit("end", id, outcome, (milliseconds ?? 0) / 1000);
    eventWriter.flush();
  }

  finish() {
    this.#testScope = undefined;
    scopes.setScope(this.scope);
    this.#attributeCoverage(this.#stateTracker === sharedStateTracker);
    takeModuleExports();
    eventWriter.flush();
    process.env.WHICHTESTS_SCOPE = "";
    scopes.setScope(GLOBAL_SETUP_SCOPE);
  }

  #attributeCoverage(tracksState = true) {
    const executed = coverage.takeCoverage(this.findSourceMap);
    const newScripts = executed.scripts.filter(({ path }) => !this.#loadedPaths.has(path));
    if (this.#testScope) coverage.attributeCoverage(this.#testScope, executed, this.scope);
    scopes.inheritLibraryInputs(executed.packages);
    variables.flushCopiedReads();
    inputs.flushFileWrites();
    if (tracksState) {
      const roots = [...takeModuleExports(), ...this.#newCallbacks.splice(0)];
      this.#stateTracker.update(this.#testScope ?? this.scope, executed, roots, this.#testScope ? this.#steps : []);
    }
    // A module that one test loads stays loaded for later tests, and its coverage is inseparable from that test's.
    if (!this.#testScope || newScripts.length > 0) coverage.attributeCoverage(this.scope, executed);
    for (const { path } of newScripts) this.#reportImplicitInputs(path);
  }

  /**
   * Reports a module's other inputs: manual mocks, the inputs of its transformation, and shared fixtures.
   * @param {string} path
   */
  #reportImplicitInputs(path) {
    this.#loadedPaths.add(path);
    eventWriter.emitOnce("list", this.scope, `${dirname(path)}/__mocks__`);
    if (!this.usesVite) return;
    eventWriter.emitOnce("use", this.scope, formatTransformScope(path));
    this.#hasSharedFixtures ||= SHARED_FIXTURE.test(readText(path) ?? "");
  }
}

module.exports = {
  TestFile,
  startRecording,
  attributeGlobalSetup,
  attributeRunnerInputs,
  reportUntracedFile,
  sortTasks,
};
