"""One small project, and the same coverage of it in each format that `import` reads."""

import gzip
import json

CART = "core/src/main/java/shop/Cart.java"
SOURCE = """\
package shop;

public class Cart {
    int total(int n) {
        int sum = n + 1;
        return sum;
    }

    int tax(int n) {
        return n * 19;
    }

    int weight(int n) {
        return n * 2;
    }
}
"""
HITS = {5: 3, 6: 3, 10: 0, 14: 5_000_000_000}
COVERED = [line for line, count in HITS.items() if count]


def format_each(template):
    return "".join(
        template.format(line=line, count=count, ran=int(count > 0), missed=int(count == 0))
        for line, count in HITS.items()
    )


def format_lcov(hits, path=CART, more=""):
    return f"SF:{path}\n{more}" + "".join(f"DA:{line},{count}\n" for line, count in hits.items()) + "end_of_record\n"


def get_span(line):
    return {"start": {"line": line, "column": 8}, "end": {"line": line, "column": None}}


ISTANBUL = {
    "s": {str(line): count for line, count in HITS.items()},
    "path": "/ci/" + CART,
    "statementMap": {str(line): get_span(line) for line in HITS},
}
GCOV = {"lines": [{"count": count, "line_number": line} for line, count in HITS.items()], "file": "../" + CART}
SEGMENTS = [
    [5, 9, 3, True, True, False],
    [6, 20, 0, False, False, False],
    [10, 9, 0, True, True, False],
    [10, 23, 0, False, False, False],
    [14, 9, 5, True, True],
    [14, 22, 0, False, False],
]
REPORTS = {
    "lcov": "# made by hand\nTN:\n" + format_lcov(HITS, more="BRDA:5,0,a,b,-\n"),
    "jacoco": '<?xml version="1.0"?><!DOCTYPE report PUBLIC "-//JACOCO//DTD Report 1.1//EN" "report.dtd"[]>\n'
    '<report name="Köln"><group name="core"><package name="shop"><sourcefile name="Cart.java">'
    + format_each('<line nr="{line}" mi="{missed}" ci="{ran}"/>')
    + "</sourcefile></package></group></report>",
    "cobertura": "<coverage><sources><source>--junk</source><source>C:\\ci\\core\\src\\main\\java</source></sources>\n"
    '<packages><package><classes><class filename="shop\\Cart.java">'
    '<methods><method name="tax"><lines><line number="9" hits="0"/></lines></method></methods><lines>'
    + format_each('<line number="{line}" hits="{count}"/>')
    + "</lines></class></classes></package></packages></coverage>",
    "clover": f'<coverage><project><file name="Cart.java" path="/ci/{CART}">'
    + format_each('<line num="{line}" type="cond" truecount="0" falsecount="{count}"/>')
    + '</file></project><testproject><file name="CartTest.java"><line num="1" count="1"/></file></testproject>'
    "</coverage>",
    "istanbul": json.dumps({"numTotalTests": 1, "coverageMap": {"key": {"data": ISTANBUL}}}, indent=1),
    "go": "mode: count\n" + format_each("example.org/" + CART + ":{line}.9,{line}.20 1 {count}\n") + "mode: count\n",
    "llvm-cov": json.dumps({"data": [{"files": [{"segments": SEGMENTS, "filename": CART}]}]}),
    "gcov": 2 * (json.dumps({"files": [GCOV], "current_working_directory": "/ci/out", "gcc_version": "12"}) + "\n"),
    "coveragepy": json.dumps({"files": {CART: {"executed_lines": COVERED, "missing_lines": [10]}}}),
    "teamscale": json.dumps(
        {
            "tests": [{"uniformPath": "all", "result": "PASSED", "coverage": {"0": "5-6, 14"}}],
            "files": [{"path": CART, "coverableLines": "5-6,10,14"}],
            "version": 2,
        }
    ),
}
JUNIT = """\
<testsuites><testsuite name="outer"><testsuite name="inner" tests="99">
  <testcase classname="a" name="flaky" time="1,234.5"><flakyFailure/></testcase>
  <testcase classname="a" name="fails"><skipped/><error/><rerunFailure/></testcase>
  <testcase classname="a" name="off" status="disabled"/>
</testsuite></testsuite></testsuites>
"""
TRX = """\
<TestRun xmlns="http://microsoft.com/schemas/VisualStudio/TeamTest/2010"><Results>
  <UnitTestResult testId="1" testName="Adds up" outcome="Failed" duration="00:01:02.5000000">
    <InnerResults><UnitTestResult testId="1" outcome="Passed"/></InnerResults>
  </UnitTestResult>
  <UnitTestResult testId="2" testName="Later" outcome="NotExecuted"/>
</Results><TestDefinitions>
  <UnitTest id="1"><TestMethod className="Shop.CartTests, Shop.Tests, Version=1.0" name="Total"/></UnitTest>
</TestDefinitions></TestRun>
"""
SAVED_FORMS = {
    "plain": str.encode,
    "crlf and bom": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "gzip": lambda text: gzip.compress(text.encode()),
}
