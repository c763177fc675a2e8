"""Selects, orders and records the tests of `python -m unittest`."""

from __future__ import annotations

import sys
import unittest
from collections import Counter
from collections.abc import Callable, Iterator
from time import perf_counter
from typing import TYPE_CHECKING, Any

from .patches import copy_function_metadata
from .suite import Suite

if TYPE_CHECKING:
    from . import Recorder
    from .events import Scope


def iterate_cases(suite: Any) -> Iterator[Any]:
    for test in suite:
        yield from iterate_cases(test) if isinstance(test, unittest.BaseTestSuite) else [test]


def count_failures(result: unittest.TestResult) -> int:
    return len(result.failures) + len(result.errors) + len(result.unexpectedSuccesses)


class PlannedSuite(unittest.TestSuite):
    """The tests to run, with a scope around each of them and around the set-up of each class and module."""

    def __init__(self, suite: Suite, discovered: unittest.TestSuite) -> None:
        self._suite = suite
        self._writer = suite.writer
        self._file = ""
        cases = list(iterate_cases(discovered))
        for test, count in Counter(map(self._report_found, cases)).items():
            self._writer.emit("cases", test, str(count))
        classes: dict[str, dict[type, list[Any]]] = {}
        for case in sorted(cases, key=lambda case: suite.get_rank(self._get_test_id(case))):
            if suite.should_run(self._get_test_id(case)):
                classes.setdefault(type(case).__module__, {}).setdefault(type(case), []).append(case)
        ordered = [case for module in classes.values() for group in module.values() for case in group]
        selected = [case for case in cases if suite.should_run(self._get_test_id(case))]
        if len(selected) < len(cases):
            suite.report_omitted_tests()
        super().__init__(ordered if suite.ranks and not suite.keeps_order else selected)

    def _get_file(self, case: Any) -> str:
        """Empty for a test that a library made, such as a doctest."""
        name = getattr(sys.modules.get(type(case).__module__), "__file__", None)
        return (name and self._suite.recorder.project.resolve_path(name)) or ""

    def _get_test_id(self, case: Any) -> str:
        path = self._get_file(case)
        if not path:
            return str(case.id())
        return "::".join(
            [self._suite.recorder.project.get_relative_path(path), type(case).__name__, case._testMethodName]
        )

    def _report_found(self, case: Any) -> str:
        name = f"{type(case).__name__}.{case._testMethodName}"
        self._writer.emit("found", self._get_test_id(case), self._get_file(case), "0", name)
        return self._get_test_id(case)

    def _get_setup_scopes(self, case: Any) -> tuple[Scope, Scope]:
        module, name = type(case).__module__, type(case).__qualname__
        return self._writer.get_scope(f"the set-up of {module}"), self._writer.get_scope(
            f"the set-up of {module}.{name}"
        )

    def _run_in_scope(self, scope: Scope, step: Callable[..., None], *arguments: Any) -> None:
        self._writer.enter(scope)
        step(*arguments)
        self._writer.leave(scope)

    def _handleModuleFixture(self, test: Any, result: Any) -> None:
        inherited: Any = super()
        self._run_in_scope(self._get_setup_scopes(test)[0], inherited._handleModuleFixture, test, result)

    def _handleClassSetUp(self, test: Any, result: Any) -> None:
        inherited: Any = super()
        self._run_in_scope(self._get_setup_scopes(test)[1], inherited._handleClassSetUp, test, result)
        test.run = self._wrap_run(test, test.run)

    def _tearDownPreviousClass(self, test: Any, result: Any) -> None:
        inherited: Any = super()
        failure_count = count_failures(result)
        inherited._tearDownPreviousClass(test, result)
        if count_failures(result) > failure_count:
            self._writer.emit("broken", self._file)

    def _wrap_run(self, case: Any, run: Callable[[Any], Any]) -> Callable[[Any], Any]:
        def recorded(result: Any) -> Any:
            del case.run
            self._file = self._get_file(case)
            failure_count, skips, start = count_failures(result), len(result.skipped), perf_counter()
            scope = self._suite.begin(self._get_test_id(case), case._testMethodName)
            self._suite.recorder.imports.use_module(scope, type(case).__module__)
            for shared in self._get_setup_scopes(case):
                self._writer.use(scope, shared)
            if not self._file:
                self._writer.report(scope, "blind")
            returned = run(result)
            outcome = "skipped" if any(test is case for test, _ in result.skipped[skips:]) else "passed"
            self._suite.end(
                scope, "failed" if count_failures(result) > failure_count else outcome, perf_counter() - start
            )
            return returned

        return recorded


def install(recorder: Recorder) -> None:
    program: Any = unittest.TestProgram
    original = program.createTests

    def create_tests(self: Any, *arguments: Any, **keywords: Any) -> None:
        program.createTests = original
        suite = Suite(recorder)
        suite.claim_children()
        # No test uses this scope: each depends on the import of its own module, not on those of all the others.
        discovery = suite.writer.get_scope("the discovery of tests")
        suite.writer.enter(discovery)
        original(self, *arguments, **keywords)
        suite.writer.leave(discovery)
        self.test = PlannedSuite(suite, self.test)
        self.failfast = self.failfast or suite.fail_fast

    program.createTests = copy_function_metadata(create_tests, original)
