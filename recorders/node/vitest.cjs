// Selects, orders and records vitest's tests: files in its main process, and tests through a runner class in workers.
"use strict";

const { existsSync, readFileSync, readdirSync, realpathSync, writeFileSync } = require("node:fs");
const { dirname } = require("node:path");
const { pathToFileURL } = require("node:url");
const { isMainThread } = require("node:worker_threads");
const { intercept } = require("./project.cjs");

// Package managers load this file too, so the rest of the recorder is required only when vitest is detected.

/**
 * @param {any} task
 * @returns {string[]}
 */
function getTitles(task) {
  return !task || "filepath" in task || (task.name === "" && !task.suite) ? [] : [...getTitles(task.suite), task.name];
}

/**
 * @param {any} task
 * @returns {any[]} `task` and its descendants.
 */
function flattenTasks(task) {
  return [task, ...(task.tasks ?? []).flatMap(flattenTasks)];
}

/**
 * Marks as skipped the tests that `isSelected` rejects, and the suites without a selected test.
 * @param {any} task
 * @param {(test: any) => boolean} isSelected
 */
function skipUnselectedTasks(task, isSelected) {
  const hasSelectedTest = task.tasks
    ? task.tasks.filter((/** @type {any} */ inner) => skipUnselectedTasks(inner, isSelected)).length > 0
    : isSelected(task);
  const isEmpty = task.tasks?.length === 0;
  if (!hasSelectedTest && !isEmpty && task.mode === "run" && task.result?.state !== "fail") task.mode = "skip";
  return task.mode === "run" || task.mode === "queued";
}

/**
 * @param {any} Base Vitest's runner class, or the user's.
 * @param {number} majorVersion Vitest's major version.
 * @param {any} globalObject The global object of the tests, which differs from the recorder's in a vm pool.
 * @param {any} api The exports of "vitest", and before version 4.1 those of "vitest/suite".
 */
function createRecordingRunner(Base, majorVersion, globalObject, api) {
  const getFunction = api.getFn ?? api.TestRunner.getTestFn;
  const getHooks = api.getHooks ?? api.TestRunner.getSuiteHooks;
  /** @type {(task: any) => unknown[]} */
  const listCallbacks = (task) => (task.tasks ? Object.values(getHooks(task) ?? {}).flat() : [getFunction(task)]);
  /** @type {(suite: any, file: any) => unknown[]} */
  const listSetupHooks = (suite, file) =>
    suite && suite !== file
      ? [...listSetupHooks(suite.suite, file), ...getHooks(suite).beforeEach]
      : getHooks(file).beforeEach;

  const titleSeparator = majorVersion >= 5 ? " > " : " ";
  const { TestFile, sortTasks, startRecording } = require("./suite.cjs");
  /** @type {InstanceType<typeof TestFile>} */
  let file;
  /** @type {Map<any, string>} The selected tests that have not ended. */
  const pendingTests = new Map();
  const startedTests = new Set();

  /** @param {any} test */
  function endTest(test) {
    const id = pendingTests.get(test);
    const state = test.result?.state;
    if (id && !startedTests.has(test)) file.beginTest(id, true);
    if (id)
      file.endTest(id, state === "pass" ? "passed" : state === "fail" ? "failed" : "skipped", test.result?.duration);
    pendingTests.delete(test);
  }

  return class extends Base {
    /** @param {any[]} parameters */
    async onBeforeCollect(...parameters) {
      startRecording(this.config.coverage?.enabled && this.config.coverage.provider !== "istanbul");
      file = new TestFile(parameters[0][0], {
        isolated: isIsolated(this),
        globalObject,
        usesVite: true,
        clearsMocks: this.config.clearMocks || this.config.mockReset,
        findSourceMap: (moduleId) => this.workerState?.evaluatedModules?.getModuleById(moduleId)?.meta?.sourceMap,
      });
      return super.onBeforeCollect?.(...parameters);
    }

    /** @param {any[]} files */
    async onBeforeRunFiles(files) {
      const pattern = this.config.testNamePattern;
      for (const root of files) {
        const runnableTasks = new Set(flattenTasks(root).filter((task) => task.mode === "run"));
        skipUnselectedTasks(root, (test) => {
          const titles = getTitles(test);
          const isFiltered = test.mode === "skip" && Boolean(pattern) && !titles.join(titleSeparator).match(pattern);
          if (file.reportDiscovery(titles, isFiltered)) pendingTests.set(test, file.formatTestId(titles));
          return pendingTests.has(test);
        });
        // Reporters already have the collected modes, and would show a deselected test without a result as passed.
        const deselected = flattenTasks(root).filter((task) => task.mode === "skip" && runnableTasks.has(task));
        await this.onTaskUpdate?.(
          deselected.map((task) => [task.id, { state: "skip" }, task.meta]),
          [],
        );
        file.addRunnerValues(Object.values(api));
        file.addCallbacks(flattenTasks(root).flatMap(listCallbacks));
        sortTasks(root.tasks, (/** @type {any} */ task) => task.tasks ?? file.formatTestId(getTitles(task)));
      }
      for (const test of [...pendingTests.keys()]) if (test.mode !== "run") endTest(test);
      return super.onBeforeRunFiles?.(files);
    }

    /** @param {any} suite */
    async onBeforeRunSuite(suite) {
      file.beginSharedWork();
      return super.onBeforeRunSuite?.(suite);
    }

    /** @param {any} suite */
    async onAfterRunSuite(suite) {
      for (const test of suite.tasks) if (startedTests.has(test)) endTest(test);
      file.beginSharedWork();
      return super.onAfterRunSuite?.(suite);
    }

    /** @param {any} test */
    async onBeforeRunTask(test) {
      // A test that skips itself gets no onAfterRunTask.
      for (const earlier of startedTests) if (earlier.result?.state === "skip") endTest(earlier);
      await super.onBeforeRunTask?.(test);
      const id = pendingTests.get(test);
      if (id && test.mode === "run") {
        startedTests.add(test);
        file.beginTest(id, Boolean(test.concurrent), [...listSetupHooks(test.suite, test.file), getFunction(test)]);
      }
    }

    /** @param {any} test */
    async onAfterRunTask(test) {
      endTest(test);
      startedTests.delete(test);
      return super.onAfterRunTask?.(test);
    }

    /** @param {any[]} parameters */
    async onAfterRunFiles(...parameters) {
      file.finish();
      pendingTests.clear();
      return super.onAfterRunFiles?.(...parameters);
    }
  };
}

/** @param {any} runner */
function isIsolated({ config, workerState }) {
  return (config.poolOptions?.[workerState?.ctx?.pool]?.isolate ?? config.isolate) !== false;
}

/**
 * Writes the module that exports the runner class. Vite loads it, so it can import the user's TypeScript.
 * @param {string} vitestDirectory Vitest's directory.
 * @param {string | undefined} userRunner The user's runner.
 */
function writeRunnerModule(vitestDirectory, userRunner) {
  const path = `${__dirname}/vitest-runner-${process.pid}-${readdirSync(__dirname).length}.js`;
  const majorVersion = parseInt(JSON.parse(readFileSync(`${vitestDirectory}/package.json`, "utf8")).version);
  const isExported = /\bTestRunner\b/.test(readFileSync(`${vitestDirectory}/dist/index.js`, "utf8"));
  const [name, from] = userRunner
    ? ["default", userRunner]
    : isExported
      ? ["TestRunner", "vitest"]
      : ["VitestTestRunner", `${vitestDirectory}/dist/runners.js`];
  writeFileSync(
    path,
    `import { ${name} as Base } from ${JSON.stringify(from)};\n` +
      `import * as api from "vitest";\n` +
      (isExported ? "const suiteApi = {};\n" : 'import * as suiteApi from "vitest/suite";\n') +
      `export default process[Symbol.for("whichtests")](Base, ${majorVersion}, globalThis, { ...api, ...suiteApi });\n`,
  );
  return path;
}

/** @param {any} specification */
const getProject = (specification) =>
  specification.project?.workspaceProject ?? specification.project ?? specification[0];
/** @param {any} specification */
const getTestPath = (specification) => specification.moduleId ?? specification[1];

/**
 * @param {any} vitest
 * @param {any[]} specifications
 */
function reportFiles(vitest, specifications) {
  const eventWriter = require("./event_writer.cjs");
  const { attributeGlobalSetup, attributeRunnerInputs, reportUntracedFile } = require("./suite.cjs");
  const untracedPaths = new Set(
    specifications.filter((item) => /^(browser|typescript)$/.test(item.pool)).map(getTestPath),
  );
  for (const file of vitest.state.getFiles()) {
    if (flattenTasks(file).some((task) => task.tasks && task.result?.errors?.length))
      eventWriter.emit("broken", file.filepath);
    else if (untracedPaths.has(file.filepath))
      reportUntracedFile(file.filepath, file.result?.state === "fail", (file.result?.duration ?? 0) / 1000);
  }
  const errors = vitest.state.getUnhandledErrors();
  for (const error of errors) eventWriter.emit("broken", error.VITEST_TEST_PATH ?? "");
  if (!vitest.isCancelling && !vitest.config.bail) eventWriter.emit("complete");
  const configs = [vitest, ...specifications.map(getProject)].map((item) => (item.vite ?? item.server).config);
  attributeRunnerInputs(require("./inspector.cjs").listScriptUrls());
  attributeGlobalSetup(configs.flatMap((config) => config.configFileDependencies ?? []));
}

/**
 * @param {any} Vitest
 * @param {string} vitestDirectory
 */
function applyPlan(Vitest, vitestDirectory) {
  const plan = require("./plan.cjs");
  const prepared = new WeakSet();
  intercept(Vitest.prototype, "runFiles", async (call, parameters, vitest) => {
    /** @type {any[]} */
    const specifications = (parameters[0] = plan.selectFiles(parameters[0], getTestPath));
    for (const { config, vite, server } of new Set([vitest, ...specifications.map(getProject)])) {
      require("./transforms.cjs").traceTransforms(vite ?? server);
      if (prepared.has(config)) continue;
      prepared.add(config);
      if (plan.failFast) config.bail = 1;
      if (!config.browser?.enabled) config.runner = writeRunnerModule(vitestDirectory, config.runner);
      if (config.globalSetup?.length > 0) require("./suite.cjs").startRecording();
    }
    if (plan.isOrdered) {
      vitest.config.sequence.sequencer = class extends vitest.config.sequence.sequencer {
        /** @param {any[]} files */
        async sort(files) {
          return plan.selectFiles(await super.sort(files), getTestPath);
        }
      };
    }
    const result = await call();
    reportFiles(vitest, specifications);
    return result;
  });
}

/** The class Vitest is not exported, so it is taken from the chunk that the command line is about to import. */
async function patchMainProcess() {
  const vitestDirectory = dirname(realpathSync(process.argv[1]));
  if (!process.argv.some((argument) => /^(run|watch|dev|--run|-w|--(no-)?watch.*)$/.test(argument)))
    process.argv.splice(2, 0, "--run");
  for (const directory of [`${vitestDirectory}/dist/chunks`, `${vitestDirectory}/dist/vendor`].filter(existsSync)) {
    for (const name of readdirSync(directory).filter((fileName) => fileName.startsWith("cli-api."))) {
      const exported = Object.values(await import(pathToFileURL(`${directory}/${name}`).href));
      const Vitest = exported.find((value) => value?.prototype?.runFiles);
      if (Vitest) applyPlan(Vitest, vitestDirectory);
    }
  }
}

function installHooks() {
  Object.defineProperty(process, Symbol.for("whichtests"), { value: createRecordingRunner, configurable: true });
  if (isMainThread && /(^|\/)vitest(\.mjs)?$/.test(process.argv[1] ?? "")) {
    process.env.WHICHTESTS_RUNNER = "vitest";
    require("./inputs.cjs").traceFileAccess();
    setImmediate(patchMainProcess);
  }
  // A worker derives import.meta.env from process.env before it loads the runner class.
  if (process.env.WHICHTESTS_RUNNER) require("./variables.cjs").traceVariables(process);
}

module.exports = { installHooks };
