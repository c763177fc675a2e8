"""The agent on Java 8, the oldest runtime that it supports, with JUnit 5 and a Surefire before 3.6."""

import shutil
from pathlib import Path

from support.jvm import MAVEN, create_jvm_project, get_impacted_tests


def test_records_on_java_8_without_a_warning(tmp_path):
    java = shutil.which("java8")
    assert java, "java8 is not on PATH; ./dev test installs it"
    project = create_jvm_project("java8", tmp_path / "java8")
    result = project.run_command("run", "--", *MAVEN, "test", f"-Djvm={Path(java).resolve()}")
    assert result.returncode == 0, result.stdout + result.stderr
    assert "warning" not in (result.stdout + result.stderr).lower()
    project.replace("src/main/java/meter/Meter.java", "return 7", "return 8")
    assert get_impacted_tests(project) == {"MeterTest#cachedOnce", "MeterTest#cachedAgain"}
