"""The formats that people read, each read back by an independent parser."""

import csv
import io
import json
import re

import openpyxl
import pytest
from markdown_it import MarkdownIt
from support import ROOT
from support.suites import AWKWARD, awkward_suites

DIAGRAM = ROOT / "examples/suites/withdrawal.puml"
FORMULA_SIGNS = ("=", "+", "-", "@")


def csv_rows(weft, name):
    return list(csv.DictReader(io.StringIO((weft.folder / name).read_bytes().decode(), newline="")))


def as_spreadsheet_text(text):
    return "'" + text if text.startswith(FORMULA_SIGNS) else text


def markdown_cells(source):
    """The text of each heading, list item and cell; it fails on any markup but line breaks and bold labels."""
    cells = []
    for token in MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(source):
        assert token.type not in ("html_block", "code_block", "fence", "blockquote_open", "ordered_list_open")
        if token.type == "inline":
            for child in token.children:
                assert child.type in ("text", "strong_open", "strong_close") or child.content == "<br>", token.content
            cells.append("".join("\n" if child.type == "html_inline" else child.content for child in token.children))
    return cells


def sheet_rows(weft, name):
    """openpyxl leaves the format's _xHHHH_ escapes in inline text."""

    def value(cell):
        assert cell.data_type != "f"
        return openpyxl.utils.escape.unescape(cell.value) if isinstance(cell.value, str) else cell.value

    return [[value(cell) for cell in row] for row in openpyxl.load_workbook(weft.folder / name)["Tests"].iter_rows()]


def test_every_format_holds_the_same_steps(weft):
    tests = [json.loads(line) for line in weft("tests", DIAGRAM, "--format", "jsonl").stdout.splitlines()]
    steps = [pair for test in tests for pair in zip(test["inputs"], test["outputs"])]
    assert {output for _, output in steps} >= {"pays 50", "refuses", "rejects the PIN"}
    for name in ("t.csv", "t.md", "t.xlsx", "t.txt"):
        weft("tests", DIAGRAM, "-o", name)
    weft("tests", DIAGRAM, "--format", "azure", "--area-path", "Bank\\Machines", "-o", "azure.csv")

    rows = csv_rows(weft, "t.csv")
    assert [(row["action"], row["expected result"]) for row in rows] == steps
    lines = DIAGRAM.read_text().splitlines()
    for row in rows:
        line = int(re.search(r"withdrawal\.puml:(\d+)", row["source"])[1])
        assert row["action"].endswith(lines[line - 1].split(" : ")[1])
    assert [(row[2], row[3]) for row in sheet_rows(weft, "t.xlsx")[1:]] == steps
    assert re.findall(r"(?m)^\S* +\d+  (.+?)  +(.+)$", weft.read("t.txt")) == steps
    cells = markdown_cells(weft.read("t.md"))
    assert [(cells[at + 1], cells[at + 2]) for at, cell in enumerate(cells) if cell.isdigit()] == steps
    rows = csv_rows(weft, "azure.csv")
    assert [(row["Step Action"], row["Step Expected"]) for row in rows if row["Test Step"]] == steps
    cases = [(row["Title"].split(":")[0], row["Area Path"], row["State"]) for row in rows if row["Work Item Type"]]
    assert cases == [(test["id"], "Bank\\Machines", "Design") for test in tests]


def test_text_stays_text_in_json_lines(write_suites):
    tests = [json.loads(line) for line in write_suites(awkward_suites(), format="jsonl").stdout.split("\n")[:-1]]
    assert [(test["name"], *test["inputs"], *test["outputs"]) for test in tests] == [(text,) * 3 for text in AWKWARD]


def test_text_stays_text_in_csv(weft, write_suites):
    write_suites(awkward_suites(), "t.csv")
    rows = [list(row.values())[2:] for row in csv_rows(weft, "t.csv")]
    assert rows == [[as_spreadsheet_text(text)] * 5 for text in AWKWARD]


def test_text_stays_text_for_azure(weft, write_suites):
    write_suites(awkward_suites(), "t.csv", format="azure")
    rows = csv_rows(weft, "t.csv")
    assert (
        ",".join(rows[0]) == "ID,Work Item Type,Title,Test Step,Step Action,Step Expected,Area Path,Assigned To,State"
    )
    assert [row["Test Step"] for row in rows] == ["", "1", "2"] * len(AWKWARD)
    assert [(row["Step Action"], row["Step Expected"]) for row in rows[2::3]] == [
        (as_spreadsheet_text(text),) * 2 for text in AWKWARD
    ]


def test_azure_titles_fit_the_importer(weft, write_suites):
    tests = [{"id": "T", "name": name, "steps": []} for name in ("a" * 125, "a" * 126, "😀" * 70)]
    write_suites([{"name": "long", "tests": tests}], "t.csv", format="azure")
    titles = [row["Title"] for row in csv_rows(weft, "t.csv")]
    assert titles == ["T: " + "a" * 125, "T: " + "a" * 124 + "…", "T: " + "😀" * 62 + "…"]


def test_text_stays_text_in_a_workbook_whose_bytes_repeat(weft, write_suites):
    write_suites(awkward_suites(), "t.xlsx")
    assert [row[2:4] + row[6:] for row in sheet_rows(weft, "t.xlsx")[1:]] == [[text] * 5 for text in AWKWARD]
    write_suites(awkward_suites(), "again.xlsx")
    assert (weft.folder / "t.xlsx").read_bytes() == (weft.folder / "again.xlsx").read_bytes()


def test_a_text_too_long_for_a_cell_is_refused(weft, write_suites):
    weft.write("t.xlsx", "old")
    suites = [{"name": "long", "tests": [{"id": "T1", "steps": [{"input": "x" * 32768, "output": "y"}]}]}]
    assert "a cell holds at most 32767 characters" in write_suites(suites, "t.xlsx", status=2).stderr
    assert weft.read("t.xlsx") == "old"


def test_text_stays_text_in_markdown(write_suites):
    cells = markdown_cells(write_suites(awkward_suites(), format="markdown").stdout)
    for number, text in enumerate(AWKWARD):
        heading, group, _, _, *_, action, expected, source = cells[12 * number : 12 * (number + 1)]
        assert heading.split() == text.split() and group.split() == ["Use", "case:", *text.split()]
        assert [cell.strip() for cell in (action, expected, source)] == [text.strip()] * 3


def test_the_table_shows_no_control_characters_and_aligns_wide_text(write_suites):
    steps = [{"input": "日本", "output": "a\x1b[2Jb\x9b2J"}, {"input": "one\ntwo", "output": "c"}]
    assert write_suites([{"name": "Wide", "tests": [{"id": "T1", "steps": steps}]}]).stdout.splitlines()[2:] == [
        "Test case  Step  Action  Expected result",
        "---------  ----  ------  ---------------",
        "T1            1  日本    a [2Jb 2J",
        "              2  one     c",
        "                 two",
    ]


@pytest.mark.parametrize(
    "options, message",
    [
        (["-o", "tests/"], "this is a folder"),
        (["--format", "gerkin"], "did you mean 'gherkin'"),
        (["-o", "t.docx"], "no test-suite format has the extension"),
    ],
)
def test_an_unknown_format_is_refused(weft, options, message):
    assert message in weft("tests", DIAGRAM, *options, status=2).stderr


def test_an_activity_shows_the_same_in_every_picture(weft):
    weft.write(
        "a.hutn",
        """
        behaviour { Model "m" { diagrams: Activity "Packing" {
          partitions: Partition "Store" {}
          nodes: Action "wrap" { partition: Partition "Store" }, Action "ship" {}
          edges: Edge { source: Action "wrap" target: Action "ship" guard: "more" minimum: 2 maximum: -1 }
        } } }
        """,
    )
    for format in ("dot", "svg"):
        picture = weft("convert", "a.hutn", "--format", format).stdout
        assert all(text in picture for text in ("Packing", "(Store)", "[more] 2..*"))
