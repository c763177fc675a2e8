"""Selects, orders and records pytest's tests. PYTEST_PLUGINS names this module. PYTEST_DONT_REWRITE"""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Generator, Iterable
from typing import Any

import pytest
from _pytest.reports import CollectReport

from . import start
from .events import Scope
from .suite import Suite

Wrapper = Generator[None, Any, None]
ORDERING_MARKS = ("order", "dependency", "incremental")


class Plugin:
    def __init__(self, suite: Suite) -> None:
        self._suite = suite
        self._writer = suite.writer
        self._project = suite.recorder.project
        self._prefixes: dict[Any, str] = {}
        self._collected: dict[Any, dict[str, int]] = {}  # The case count of each function, by collector.
        self._ids: dict[pytest.Item, str] = {}
        self._collections: dict[Any, Scope] = {}
        self._fixtures: dict[Any, Scope] = {}
        self._requested: dict[str, Any] = {}  # The fixture definitions of the current test.
        self._reports: list[Any] = []

    def _get_path(self, node: Any) -> str:
        return self._project.get_relative_path(str(getattr(node, "path", None) or node.fspath))

    def _get_id_prefix(self, collector: Any) -> str:
        """The start of the ids in a collector: as in node ids, but from the repository's root."""
        if collector not in self._prefixes:
            is_file = isinstance(collector, pytest.File) or collector.parent is None
            own = self._get_path(collector) if is_file else self._get_id_prefix(collector.parent) + collector.name
            self._prefixes[collector] = f"{own}::"
        return self._prefixes[collector]

    def _get_test_id(self, item: pytest.Item) -> str:
        return self._ids.get(item) or self._get_id_prefix(item.parent) + get_function_name(item)

    def _name_items(self, items: list[pytest.Item]) -> None:
        """Gives all cases of a function one id, unless the user's filter deselected some of them."""
        case_counts = Counter((item.parent, get_function_name(item)) for item in items)
        for item in items:
            name = get_function_name(item)
            has_all_cases = case_counts[item.parent, name] >= self._collected.get(item.parent, {}).get(name, 0)
            self._ids[item] = self._get_id_prefix(item.parent) + (name if has_all_cases else item.name)
        for parent, names in self._collected.items():
            for name in names:
                if case_counts[parent, name] < names[name]:
                    self._writer.emit("filtered", self._get_id_prefix(parent) + name)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> None:
        # xdist has started its workers by now, so any later pytest belongs to a test.
        self._suite.claim_children()
        plugins = os.environ.pop("PYTEST_PLUGINS", "").split(",")
        if others := [name for name in plugins if name and name != __name__]:
            os.environ["PYTEST_PLUGINS"] = ",".join(others)
        if any("::" in argument for argument in session.config.args):
            self._suite.skipped_files.clear()  # pytest must find the tests that the user named.
        if settings := getattr(session.config, "inipath", None):
            self._writer.report(self._writer.base, "read", str(settings))

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Wrapper:
        scope = self._collections[collector] = self._writer.get_scope(f"the collection of {collector.nodeid or '.'}")
        self._writer.enter(scope)
        outcome = yield
        self._writer.leave(scope)
        report = outcome.get_result() if outcome.excinfo is None else None
        if report is None or report.failed:
            self._writer.emit("broken", self._project.get_absolute_path(self._get_path(collector)))
        else:
            items = [node for node in report.result if not hasattr(node, "collect")]
            self._collected[collector] = Counter(map(get_function_name, items))

    def is_skipped_file(self, collector: pytest.Collector) -> bool:
        is_skipped = isinstance(collector, pytest.File) and self._get_path(collector) in self._suite.skipped_files
        if is_skipped:
            self._suite.report_omitted_tests()
        return is_skipped

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, config: pytest.Config, items: list[pytest.Item]) -> Wrapper:
        yield
        self._name_items(items)
        self._report_found()
        ids = self._ids
        if deselected := [item for item in items if not self._suite.should_run(ids[item])]:
            config.hook.pytest_deselected(items=deselected)
            self._suite.report_omitted_tests()
            items[:] = [item for item in items if self._suite.should_run(ids[item])]
        if (
            self._suite.ranks
            and not self._suite.keeps_order
            and not any(item.get_closest_marker(mark) for item in items for mark in ORDERING_MARKS)
        ):
            sort_items(items, {item: self._suite.get_rank(ids[item]) for item in items})

    def _report_found(self) -> None:
        counts = Counter(self._ids.values())
        for test, item in {test: item for item, test in self._ids.items()}.items():
            path = self._get_path(item)
            name = (
                (self._get_id_prefix(item.parent) + get_function_name(item))
                .removeprefix(f"{path}::")
                .replace("::", ".")
            )
            self._writer.emit("found", test, self._project.get_absolute_path(path), "0", name)
            if counts[test] > 1:
                self._writer.emit("cases", test, str(counts[test]))
        self._writer.flush("complete\n")

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_fixture_setup(self, fixturedef: Any, request: Any) -> Wrapper:
        # Later tests get the value without its code running, unless it is made anew for each.
        if fixturedef.scope == "function":
            yield
            return
        location = self._get_path(request.node) if fixturedef.scope in ("class", "module") else "."
        scope = self._fixtures[fixturedef] = self._writer.get_scope(f"the fixture {fixturedef.argname} (in {location})")
        self._writer.use(self._writer.current, scope)
        self._writer.enter(scope)
        outcome = yield
        if outcome.excinfo is None:
            self._suite.state.add_to_baseline(outcome.get_result())
        self._use_fixtures(scope, request._fixture_defs.values())
        self._writer.leave(scope)

    def _use_fixtures(self, scope: Scope, definitions: Iterable[Any]) -> None:
        for definition in definitions:
            if definition in self._fixtures:
                self._writer.use(scope, self._fixtures[definition])

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Wrapper:
        scope = self._suite.begin(self._get_test_id(item), get_function_name(item))
        for node in item.listchain():
            if node in self._collections:
                self._writer.use(scope, self._collections[node])
        if not isinstance(item, pytest.Function):  # A doctest or a plugin's test is the text of its file.
            self._writer.report(scope, "read", self._project.get_absolute_path(self._get_path(item)))
        self._reports.clear()
        self._requested = getattr(getattr(item, "_request", None), "_fixture_defs", {})  # It fills as the test runs.
        outcome = yield
        self._use_fixtures(scope, [*self._requested.values(), *get_fixtures(item)])
        if outcome.excinfo is None:
            self._suite.end(scope, get_outcome(self._reports), sum(report.duration for report in self._reports))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_teardown(self) -> None:
        # Before the teardown, which discards the values of the fixtures whose scope ends.
        for definition in self._requested.values():
            if definition in self._fixtures and definition.cached_result:
                self._suite.state.record_value(self._writer.current, definition.cached_result[0])

    def pytest_runtest_logreport(self, report: Any) -> None:
        if self._writer.current is not self._writer.base:  # xdist's controller receives reports but runs no test.
            self._reports.append(report)


class SkippedFiles:
    """Returns an empty report for each file without a selected test, so that pytest does not import it."""

    def __init__(self, plugin: Plugin) -> None:
        self._plugin = plugin

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> CollectReport | None:
        return CollectReport(collector.nodeid, "passed", None, []) if self._plugin.is_skipped_file(collector) else None


def get_function_name(item: Any) -> str:
    """Returns the name of `item` without parameters."""
    name: str = getattr(item, "originalname", None) or item.name
    return name


def get_outcome(reports: list[Any]) -> str:
    if any(report.failed for report in reports):
        return "failed"
    ran = any(report.when == "call" and (report.passed or hasattr(report, "wasxfail")) for report in reports)
    return "passed" if ran else "skipped"


def get_fixtures(item: Any) -> list[Any]:
    by_name = getattr(getattr(item, "_fixtureinfo", None), "name2fixturedefs", {})
    return [definition for definitions in by_name.values() for definition in definitions]


def get_group(item: Any) -> Any:
    """Returns the node whose items stay adjacent, so that sorting adds no set-up of a shared fixture."""
    if any(fixture.scope in ("module", "package") for fixture in get_fixtures(item)):
        return item.getparent(pytest.File)
    return item.getparent(pytest.Class) or item


def varies_shared_fixture(item: Any) -> bool:
    return any(fixture.scope != "function" and fixture.params for fixture in get_fixtures(item))


def sort_items(items: list[pytest.Item], ranks: dict[pytest.Item, int]) -> None:
    """Sorts groups by their lowest rank. Items with a parametrized shared fixture keep pytest's order."""
    groups: dict[Any, list[pytest.Item]] = {}
    fixed = [item for item in items if varies_shared_fixture(item)]
    is_fixed = set(fixed)
    for item in sorted(items, key=ranks.__getitem__):
        if item in is_fixed:
            groups[None] = fixed
        else:
            groups.setdefault(get_group(item), []).append(item)
    items[:] = [item for group in groups.values() for item in group]


# The plan is read on import, before any conftest.py. A pytest that a test starts is only a program like any other.
unclaimed = [] if os.environ.get("WHICHTESTS_SCOPE") else [Suite(start())]


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    if unclaimed:
        suite = unclaimed.pop()
        if suite.fail_fast:
            config.option.maxfail = 1
        plugin = Plugin(suite)
        config.pluginmanager.register(plugin, "whichtests")
        config.pluginmanager.register(SkippedFiles(plugin), "whichtests-settled")
