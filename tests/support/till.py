"""A Java class and its tests as a model that tests edit, for building histories."""

import subprocess
from dataclasses import dataclass, field

TILL = "src/main/java/shop/Till.java"
TILL_TEST = "src/test/java/shop/TillTest.java"


def format_method(name, version=0, parameters="int amount"):
    """Its body is its own, and it stays alike through its versions."""
    return (
        f"    public int {name.split('/')[0]}({parameters}) {{\n"
        f'        int rate = Rates.lookUp("{name.split("/")[-1]}", Region.current());\n'
        f"        Audit.record{name.split('/')[-1].title()}(rate, amount);\n"
        f"        return amount * rate + {version};\n"
        "    }\n\n"
    )


def format_test(name, calls, version=0):
    body = "".join(f"        assertTrue(new Till().{call} > {version});\n" for call in calls)
    return f"    @Test\n    void {name}() {{\n{body}    }}\n\n"


def format_java_class(name, *members):
    imports = "import org.junit.jupiter.api.Test;\n\n" if name.endswith("Test") else ""
    return f"package shop;\n\n{imports}public class {name} {{\n{''.join(members)}}}\n"


@dataclass
class Till:
    """Till has the methods tax, tip and fee. Each has its own test, and checksAll calls all three."""

    versions: dict = field(default_factory=dict)

    def files(self):
        names = ["tax", "tip", "fee"]
        cases = {f"checks{name.title()}": [name] for name in names} | {"checksAll": names}
        return {
            TILL: format_java_class("Till", *(format_method(name, self.versions.get(name, 0)) for name in names)),
            TILL_TEST: format_java_class(
                "TillTest",
                *(
                    format_test(name, [f"{call}(1)" for call in calls], self.versions.get(name, 0))
                    for name, calls in cases.items()
                ),
            ),
        }

    def edited(self, *names):
        """The files after one more edit of each named method or test."""
        for name in names:
            self.versions[name] = self.versions.get(name, 0) + 1
        return self.files()


def import_commits(repository, commits):
    """Makes many commits at once. Each is (branch, numbers of its parents, files), numbered from 1."""
    stream = []
    for number, (branch, parents, files) in enumerate(commits, 1):
        stream.append(f"commit refs/heads/{branch}\nmark :{number}\n")
        stream.append(f"committer Developer <developer@example.com> {1_500_000_000 + 60 * number} +0000\n")
        stream.append("data 4\nEdit\n")
        stream += [f"{'merge' if rank else 'from'} :{parent}\n" for rank, parent in enumerate(parents)]
        stream.append("deleteall\n")
        stream += [f"M 644 inline {path}\ndata {len(text.encode())}\n{text}\n" for path, text in files.items()]
    subprocess.run(
        ["git", "fast-import", "--quiet"],
        input="".join(stream).encode(),
        cwd=repository.root,
        env=repository.env,
        check=True,
    )
    repository.git("reset", "--quiet", "--hard")


def link_counts(repository, *arguments):
    """The number of commits for each pair of a method's and a test's own name."""
    return {
        (link["method"]["name"].split(".")[-1], link["test"]["name"].split(".")[-1]): link["count"]
        for link in repository.get_json("links", *arguments)["links"]
    }
