// Selects, orders and records jest's tests, by patching its sequencer and jest-circus as they are loaded.
"use strict";

const Module = require("node:module");
const { intercept } = require("./project.cjs");

const RUNNER_GLOBAL = /^([fx]?(describe|it|test)|expect|(before|after)(All|Each))$/;

// Package managers load this file too, so the rest of the recorder is required only when jest is detected.

/**
 * @param {any} entry A test or a describe block of jest-circus.
 * @returns {string[]}
 */
function getTitles(entry) {
  return entry.parent ? [...getTitles(entry.parent), entry.name] : [];
}

/**
 * @param {any} block
 * @returns {any[]}
 */
function listTests(block) {
  return block.children.flatMap((/** @type {any} */ child) => (child.children ? listTests(child) : [child]));
}

/**
 * @param {any} entry A test, a hook or a describe block.
 * @returns {unknown[]} The functions in it.
 */
function listCallbacks(entry) {
  return entry.children ? [...entry.hooks, ...entry.children].flatMap(listCallbacks) : [entry.fn];
}

/**
 * @param {any} block
 * @returns {unknown[]} The beforeEach functions that apply to the block's tests, in order of execution.
 */
function listSetupHooks(block) {
  const hooks = block?.hooks.filter((/** @type {any} */ hook) => hook.type === "beforeEach");
  return block ? [...listSetupHooks(block.parent), ...hooks.flatMap(listCallbacks)] : [];
}

/**
 * @param {InstanceType<typeof import("./suite.cjs").TestFile>} file
 * @param {any} sandbox The global object of the tests.
 * @returns {(event: any, state: any) => void}
 */
function createEventHandler(file, sandbox) {
  /** @type {Map<any, string>} */
  const selectedTests = new Map();
  const skipRemainingTests = () =>
    selectedTests.forEach((_, test) => test.invocations || ((test.mode = "skip"), selectedTests.delete(test)));
  return ({ name, test, hook }, state) => {
    const id = selectedTests.get(test);
    if (name === "run_start") {
      for (const candidate of listTests(state.rootDescribeBlock)) {
        const titles = getTitles(candidate);
        const isFiltered = Boolean(state.testNamePattern) && !state.testNamePattern.test(titles.join(" "));
        if (file.reportDiscovery(titles, isFiltered)) selectedTests.set(candidate, file.formatTestId(titles));
        else if (candidate.mode !== "todo") candidate.mode = "skip";
      }
      file.addRunnerValues(
        Object.keys(sandbox)
          .filter((key) => RUNNER_GLOBAL.test(key))
          .map((key) => sandbox[key]),
      );
      file.addCallbacks(listCallbacks(state.rootDescribeBlock));
      require("./suite.cjs").sortTasks(
        state.rootDescribeBlock.children,
        (/** @type {any} */ entry) => entry.children ?? file.formatTestId(getTitles(entry)),
      );
    } else if (name === "hook_start" && hook.type.endsWith("All")) {
      file.beginSharedWork();
    } else if (id && name === "test_start") {
      file.beginTest(id, Boolean(test.concurrent), [...listSetupHooks(test.parent), test.fn]);
    } else if (id && (name === "test_skip" || name === "test_todo")) {
      file.endTest(id, "skipped", 0);
    } else if (id && name === "test_done") {
      const willRetry = test.invocations <= Number(sandbox[Symbol.for("RETRY_TIMES")] ?? 0);
      const failed = test.errors.length > 0 && !willRetry;
      file.endTest(id, failed ? "failed" : test.errors.length > 0 ? "skipped" : "passed", test.duration);
      if (failed && require("./plan.cjs").failFast) skipRemainingTests();
    }
  };
}

/**
 * @param {(...parameters: any[]) => Promise<any>} adapter The function with which jest-circus runs one file.
 */
function wrapAdapter(adapter) {
  const { TestFile, startRecording } = require("./suite.cjs");
  startRecording();
  return (/** @type {any[]} */ ...parameters) => {
    const [, config, environment, runtime, path] = parameters;
    const file = new TestFile(path, {
      isolated: true,
      globalObject: environment.global,
      clearsMocks: config.clearMocks || config.resetMocks,
      environment: config.testEnvironment,
      findSourceMap: (moduleId) => require("./script.cjs").readText(runtime.getSourceMaps().get(moduleId) ?? ""),
    });
    for (const root of config.roots) require("./event_writer.cjs").emitOnce("list", file.scope, `${root}/__mocks__`);
    const userHandler = environment.handleTestEvent?.bind(environment);
    const recordEvent = createEventHandler(file, environment.global);
    environment.handleTestEvent = (/** @type {any} */ event, /** @type {any} */ state) => {
      recordEvent(event, state);
      return userHandler?.(event, state);
    };
    return adapter(...parameters).finally(() => {
      file.finish();
      require("./coverage.cjs").releaseScripts();
    });
  };
}

/**
 * @param {any[]} tests
 * @param {any} results
 */
function reportFiles(tests, results) {
  const eventWriter = require("./event_writer.cjs");
  const { attributeGlobalSetup, attributeRunnerInputs, reportUntracedFile } = require("./suite.cjs");
  const usesCircus = (/** @type {any} */ { context: { config } }) => config.testRunner.includes("jest-circus");
  const hasCustomRunner = (/** @type {any} */ { context: { config } }) =>
    !/(^|\/)jest-runner(\/|$)/.test(config.runner);
  const untracedPaths = new Set(
    tests.filter((test) => !usesCircus(test) || hasCustomRunner(test)).map((test) => test.path),
  );
  for (const { testFilePath, testExecError, numFailingTests, perfStats } of results.testResults) {
    if (testExecError) eventWriter.emit("broken", testFilePath);
    else if (untracedPaths.has(testFilePath))
      reportUntracedFile(testFilePath, numFailingTests > 0, (perfStats.end - perfStats.start) / 1000);
  }
  if (!results.wasInterrupted && results.testResults.length >= tests.length) eventWriter.emit("complete");
  attributeRunnerInputs(Object.keys(require.cache));
  attributeGlobalSetup(tests.flatMap(({ context: { config } }) => [config.globalSetup, config.globalTeardown]));
}

/** @param {any} Sequencer */
function applyPlan(Sequencer) {
  intercept(Sequencer.prototype, "sort", (call) => {
    /** @type {any[]} */
    const tests = require("./plan.cjs").selectFiles(call(), (test) => test.path);
    if (tests.some((test) => test.context.config.globalSetup)) require("./suite.cjs").startRecording();
    return tests;
  });
  intercept(Sequencer.prototype, "cacheResults", (call, [tests, results]) => {
    reportFiles(tests, results);
    return call();
  });
}

function installHooks() {
  const programPath = process.argv[1] ?? "";
  const isJest = /(^|\/)jest(\.js)?$/.test(programPath);
  if (isJest && require("./plan.cjs").failFast) process.argv.splice(2, 0, "--bail=1");
  if (isJest || programPath.endsWith("/scripts/test.js")) {
    require("./inputs.cjs").traceFileAccess();
    require("./variables.cjs").traceVariables(process);
  }
  const patched = new WeakSet();
  intercept(Module, "_load", (call, [request]) => {
    const exported = call();
    if (!request.includes("jest")) return exported;
    if (/jest-circus\/(build\/)?runner(\.js)?$/.test(request)) return wrapAdapter(exported.default ?? exported);
    if (request === "jest-runtime" && !patched.has(exported)) {
      patched.add(exported);
      // The set-up files are loaded before the adapter starts.
      intercept(exported.default.prototype, "requireInternalModule", (requireModule, _, runtime) => {
        if (runtime._environment.global) require("./variables.cjs").traceVariables(runtime._environment.global.process);
        return requireModule();
      });
    }
    if (request === "jest-resolve" && !patched.has(exported)) {
      patched.add(exported);
      require("./lookups.cjs").traceJestLookups(exported.default);
    }
    if (/@jest\/test-sequencer(\/build\/index\.js)?$/.test(request) && !patched.has(exported)) {
      patched.add(exported);
      applyPlan(exported.default);
    }
    return exported;
  });
}

module.exports = { installHooks };
