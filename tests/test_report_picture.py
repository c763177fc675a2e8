"""The static treemap."""

import itertools
from xml.etree import ElementTree

import pytest

from support.ledger import format_function

SVG = "{http://www.w3.org/2000/svg}"


def list_marks(repo, *options):
    """The titled boxes of the picture, by method."""
    repo.get_output("report", "-o", "../report.svg", *options)
    picture = ElementTree.parse(repo.root.parent / "report.svg")
    assert not picture.findall(f".//{SVG}script")
    titled = [box for box in picture.iter(f"{SVG}rect") if box.find(f"{SVG}title") is not None]
    return {box.findtext(f"{SVG}title").split()[0]: box.attrib for box in titled}


@pytest.mark.parametrize(("view", "style"), [("gaps", "tested"), ("changes", "modified")])
def test_colours(ledger, view, style):
    ledger.set(deposit=1, fee=1)
    ledger.repo.write({"<script>&\x01/a.py": format_function("odd", 1)})
    ledger.cover("deposit")
    styles = {name: box["class"] for name, box in list_marks(ledger.repo, "--view", view).items()}
    assert styles == {"deposit": style, "fee": "modified", "odd": "added"}


def test_boxes_are_sized_by_lines_and_do_not_overlap(repo):
    repo.write({"sizes.py": "".join(f"def f{lines}():\n" + "    print(1)\n" * (lines - 1) for lines in range(2, 30))})
    boxes = {
        int(name[1:]): [float(box[key]) for key in ("x", "y", "width", "height")]
        for name, box in list_marks(repo).items()
    }
    per_line = [width * height / lines for lines, (_, _, width, height) in boxes.items()]
    assert len(boxes) == 28 and max(per_line) / min(per_line) < 1.01
    for one, other in itertools.combinations(boxes.values(), 2):
        assert any(
            min(one[at] + one[at + 2], other[at] + other[at + 2]) - max(one[at], other[at]) < 0.2 for at in (0, 1)
        )


def test_unusable_options(ledger):
    assert "-o report.html" in ledger.repo.get_error("report", "-o", "report.pdf")
    assert "coverage" in ledger.repo.get_error("report", "-o", "report.svg", "--view", "all")
