"""Installs jest and vitest, and records projects with them."""

import json
import subprocess

import pytest

from support.repository import Repository
from support.runs import Suite

BABEL = {
    "presets": ["@babel/preset-typescript"],
    "plugins": ["@babel/plugin-transform-modules-commonjs", "@babel/plugin-transform-dynamic-import"],
}
PACKAGES = {
    # jest depends on Babel 7.
    "jest": ["jest@30.5.2", *(f"{name}@7" for name in BABEL["presets"] + BABEL["plugins"])],
    "vitest": [f"{name}@5.1.2" for name in ("vitest", "@vitest/coverage-v8", "@vitest/coverage-istanbul")],
}
SCRIPTS = {"jest": "NODE_OPTIONS=--no-warnings jest", "vitest": "vitest run --globals"}


def install_packages(directory, packages):
    (directory / "package.json").write_text("{}")
    subprocess.run(["npm", "install", "--no-audit", "--no-fund", *packages], cwd=directory, check=True)


@pytest.fixture(scope="session", params=PACKAGES)
def installed_runner(request, tmp_path_factory):
    """A directory with one runner in its node_modules, for the repositories below it."""
    directory = tmp_path_factory.mktemp(request.param)
    install_packages(directory, PACKAGES[request.param])
    return request.param, directory


def record_suite(installed_runner, name, files):
    runner, directory = installed_runner
    repo = Repository.create(directory / name)
    repo.commit()
    repo.write({"package.json": json.dumps({"scripts": {"test": SCRIPTS[runner]}, "babel": BABEL})})
    suite = Suite(repo, "npm", "test", "--", CI="").record(files)
    suite.runner = runner
    repo.commit()
    suite.run_passing()  # The first run wrote the snapshots.
    return suite
