"""Reading each format, as tools write it and as people save it, and refusing what is damaged."""

import gzip
import random

import pytest

from support.reports import CART, HITS, JUNIT, REPORTS, SAVED_FORMS, TRX, format_lcov


def get_counts(repo, content, *keys):
    (report,) = repo.get_json("import", "--dry-run", repo.write_outside("report", content))["reports"]
    return tuple(report[key] for key in keys)


@pytest.mark.parametrize("name", REPORTS)
def test_each_format_is_recognised_however_it_is_saved(repo, name):
    for save in SAVED_FORMS.values():
        assert get_counts(repo, save(REPORTS[name]), "format", "files", "lines", "covered_lines") == (name, 1, 4, 3)


def test_results(repo):
    assert get_counts(repo, JUNIT, "format", "tests", "failed", "skipped") == ("junit", 3, 1, 1)
    assert get_counts(repo, TRX, "format", "tests", "failed", "skipped") == ("trx", 2, 1, 1)


def test_xml_in_a_western_code_page(repo):
    text = REPORTS["jacoco"].replace('version="1.0"', 'version="1.0" encoding="windows-1252"')
    assert get_counts(repo, text.encode("cp1252"), "lines") == (4,)


@pytest.mark.parametrize("encoding", ["windows-1252", "ISO-8859-15", "UTF-16"])
def test_xml_is_decoded_as_declared(repo, encoding):
    repo.commit({"test_prices.py": "def test_price():\n    pass\n"})
    case = '<testcase classname="test_prices" name="5 €" time="1"><failure/></testcase>'
    text = f'<?xml version="1.0" encoding="{encoding}"?><testsuite>{case}</testsuite>'
    repo.get_output("import", repo.write_outside("junit.xml", text.encode(encoding)))
    assert any("5 €" in test["id"] for test in repo.get_json("impacted")["tests"])


def test_lines_in_any_order_count_once(repo):
    random_generator = random.Random(4)
    entries = [
        (random_generator.randrange(1, 3000), random_generator.choice([0, 0, 0, 0, 0, 0, 1])) for _ in range(40_000)
    ]
    text = "SF:a.c\n" + "".join(f"DA:{line},{count}\n" for line, count in entries) + "end_of_record\n"
    expected = len({line for line, _ in entries}), len({line for line, count in entries if count})
    assert get_counts(repo, text, "lines", "covered_lines") == expected


def test_utf16_characters_that_span_two_reads(repo):
    text = "".join(format_lcov({line: 1}, path="😀" * 200 + "x" * (line % 2) + ".c") for line in range(1, 3000))
    assert get_counts(repo, text.encode("utf-16"), "files", "lines") == (2, 2999)


@pytest.mark.parametrize("name", REPORTS)
def test_a_report_cut_short_is_refused(repo, name):
    cut = REPORTS[name].rstrip().removesuffix("\nmode: count")[:-14]
    assert "cut.out" in repo.get_error("import", "--dry-run", repo.write_outside("cut.out", cut))


DAMAGED = {
    "empty": (b"", "is empty"),
    "prose": (b"All tests passed.\n", "known format"),
    "other JSON": (b'{"name": "shop"}', "known format"),
    "JaCoCo's exec file": (b"\x01\xc0\xc0\x10\x07", "jacoco:report"),
    "entity": (b'<!DOCTYPE report [<!ENTITY a "aaaa">]><report name="&a;"/>', "entities are never expanded"),
    "external entity": (b'<!DOCTYPE report [<!ENTITY a SYSTEM "secret.txt">]><report>&a;</report>', "never expanded"),
    "deep XML": (b"<report><group>" + b"<group>" * 5000, "limit of 200"),
    "deep JSON": (b'{"partial": true, "x": ' + b"[" * 100_000, "limit of 200"),
    "huge line number": (format_lcov({2**40: 1}).encode(), "above the limit"),
    "word for a count": (f"SF:{CART}\nDA:1,1\nDA:2,many\n".encode(), 'line 3: "many" is not a number'),
    "lost end of record": (f"SF:a.c\nDA:1,1\n{format_lcov(HITS)}".encode(), "truncated"),
    "text for a list": (b'{"tests": [{"uniformPath": ["a"]}]}', "uniformPath"),
    "unknown version": (b'{"version": 3, "partial": true}', "version 3"),
    "unlisted file": (b'{"tests": [{"uniformPath": "a", "coverage": {"7": "1"}}]}', "covers file 7"),
    "cut gzip": (gzip.compress(format_lcov(HITS).encode())[:-6], "gzip"),
}


@pytest.mark.parametrize("name", DAMAGED)
def test_damaged_input_names_its_cause(repo, name):
    content, cause = DAMAGED[name]
    assert cause in repo.get_error("import", "--dry-run", repo.write_outside("report", content))


@pytest.mark.parametrize("start", [b"SF:", b'<report name="x"><package name="', b'{"partial": true, "tests": "'])
def test_one_endless_value_is_refused(repo, start):
    assert "limit of 32 MiB" in repo.get_error(
        "import", "--dry-run", repo.write_outside("report", start + b"a" * (34 << 20))
    )


def test_a_compression_bomb_is_refused(repo):
    bomb = gzip.compress(b"SF:a.c\n" + b"DA:1,1\n" * 6_000_000)
    assert "times its size" in repo.get_error("import", "--dry-run", repo.write_outside("report.gz", bomb))


def test_missing_file_and_directory(repo):
    assert "No such file" in repo.get_error("import", "absent.xml")
    assert "directory" in repo.get_error("import", ".")
