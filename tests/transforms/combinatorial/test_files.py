"""Users' own tests as they save them, and arrays in each format."""

import csv
import datetime
import io
import json
import re
import subprocess

import openpyxl
import pytest
from support.arrays import combine, rows_of
from support.suites import AWKWARD, CLASS_PATH, QUICK_JVM, fill_region, run_tests

MODEL = 'OS: Linux, Mac\nScale: 1.0, 1.5\nDark mode: true, false\nIF [OS] = "Mac" THEN [Scale] > 1;'
REPORT = "2 valid tests cover 6 of 11 pairs (54.5%)"
TABLES = {
    "clean.csv": "OS,Scale,Dark mode\nLinux,1.0,true\nMac,1.5,false\n",
    "titled.csv": "\ufeffOS tests;;\r\n;;\r\nos;SCALE;dark_mode\r\n\r\nLINUX;1;TRUE\r\n;;\r\n mac ;1,5;FALSE\r\n",
    "paged.csv": "OS,Scale,Dark mode\nLinux,1.0,true\nOS,Scale,Dark mode\nMac,1.5,false\n",
    "more.tsv": "Notes\tDark Mode\tID\tScale\tOS\nflaky, sometimes\ttrue\tA\t1.0\tLinux\n\tfalse\tB\t1.5\tMac\n",
}


@pytest.mark.parametrize("name", TABLES)
def test_text_tables(weft, name):
    weft.write(name, TABLES[name].encode())
    assert combine(weft, MODEL, "--tests", name, "--check", status=1).stdout.startswith(REPORT)


def test_a_workbook_with_a_cover_sheet_and_typed_cells(weft):
    book = openpyxl.Workbook()
    book.active.append(["About these tests", "OS"])
    sheet = book.create_sheet("Plan")
    for row in (
        ["Release 4"],
        [],
        [None, "os", "scale", "dark mode"],
        [None, "linux", 1, True],
        [],
        [None, "Mac", 1.5, False],
    ):
        sheet.append(row)
    book.save(weft.folder / "ours.xlsx")
    assert combine(weft, MODEL, "--tests=ours.xlsx", "--check", status=1).stdout.startswith(REPORT)


def test_dates_percentages_and_merged_cells(weft):
    book = openpyxl.Workbook()
    book.active.append(["a", datetime.date(2024, 2, 29), 0.25, datetime.datetime(1999, 12, 31, 23, 59, 58)])
    book.active.append([None, 0.1 + 0.2, None, "x"])
    book.active["C1"].number_format = "0%"
    book.active.merge_cells("A1:A2")
    book.save(weft.folder / "cells.xlsx")
    script = """return { execute = function()
      for _, row in ipairs(require("weft.sheet").read("cells.xlsx")) do print(row.line, table.concat(row, "|")) end
    end }"""
    assert weft.script(script, "--allow-read=.").stdout == "1\ta|2024-02-29|25%|1999-12-31 23:59:58\n2\ta|0.3||x\n"


def test_a_plan_is_completed_with_the_fewest_rows(weft):
    weft.write("ours.csv", "Test,OS,Scale,Dark mode\nT3,Linux,1,true\nX,Mac,1,true\nY,Linus,1,true\nT1,Mac,1.5,false\n")
    weft.write("model.pict", MODEL)
    result = weft("combine", "model.pict", "--tests=ours.csv", "--format=jsonl")
    tests = [json.loads(line) for line in result.stdout.splitlines()]
    assert [test["id"] for test in tests] == ["T3", "T1", "T4", "T5", "T6"]
    assert tests[0]["values"] == {"OS": "Linux", "Scale": "1.0", "Dark mode": "true"}
    assert "ours.csv:3:1: warning: left out an invalid test: it breaks IF [OS]" in result.stderr
    assert "OS has no value 'Linus'; did you mean 'Linux'?" in result.stderr
    assert len(rows_of(combine(weft, MODEL, "--tests=ours.csv", "--only-new"))) == 3


@pytest.mark.parametrize("title", ["Test #", "No.", "#", "Test case number"])
def test_a_plain_table_is_completed_in_place_with_its_ids(weft, title):
    weft.write("model.pict", MODEL)
    weft.write("ours.csv", f"{title},OS,Scale,Dark mode,Verdict\nsmoke,Linux,1,true,\n")
    weft("combine", "model.pict", "--tests=ours.csv", "-o", "ours.csv")
    assert weft.read("ours.csv").startswith("Test,OS,Scale,Dark mode\nsmoke,Linux,1.0,true\nT2,")


@pytest.mark.parametrize(
    "table, options, loss",
    [
        ("OS,Owner\nMac,Kim\n", [], "the column 'Owner'"),
        ("Release 4\nOS,Scale\nMac,1.5\n", [], "the other lines"),
        ("OS,Scale\nMac,1\n", [], "the invalid test on line 2"),
        ("OS,Scale\nMac,1.5\n", ["--only-new"], "its tests"),
    ],
)
def test_a_table_is_not_replaced_by_less(weft, table, options, loss):
    weft.write("model.pict", MODEL)
    weft.write("ours.csv", table)
    error = weft("combine", "model.pict", "--tests=ours.csv", "-o", "./ours.csv", *options, status=2).stderr
    assert f"writing over it would lose {loss};" in error and weft.read("ours.csv") == table


def test_a_second_sheet_of_tests_gets_a_warning(weft):
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet("More")):
        sheet.append(["OS", "Scale", "Dark mode"])
    book.save(weft.folder / "ours.xlsx")
    assert "read the sheet 'Sheet' only, though 'More' has" in combine(weft, MODEL, "--tests=ours.xlsx").stderr


def test_thousands_separators_count_only_where_they_are_unambiguous(weft):
    weft.write("ours.csv", "Size;Count\n4.000;1,500\n4,000;1.500\n4 000;1500\n")
    report = combine(weft, "Size: 4000, 5\nCount: 1.5, 1500", "--tests=ours.csv", "--check", status=1).stdout
    assert report.startswith("ours.csv:2: invalid test: Count has no value '1,500'")
    assert "ours.csv:3: invalid test: Count" in report and "1 valid test covers" in report


def test_a_table_of_something_else_is_refused(weft):
    weft.write("ours.csv", "a,b\n1,2\n")
    assert "no row names the model's parameters" in combine(weft, MODEL, "--tests=ours.csv", status=2).stderr


@pytest.mark.parametrize("name", ["plan.csv", "plan.tsv", "plan.xlsx"])
def test_what_weft_writes_it_reads_back_as_complete(weft, name):
    weft.write("model.pict", 'A: =1+1, -2, ~bad\nB: x|y, "q", a;b\n$R: ok, no\nIF [B] = "x" THEN [$R] = "ok";')
    weft("combine", "model.pict", "-o", name)
    assert "(100.0%)" in weft("combine", "model.pict", "--tests", name, "--check").stdout


@pytest.fixture
def awkward(weft):
    """A model whose values need escaping somewhere, and whose last is negative."""
    values = "".join(f"<values name={quoted(text)}/>" for text in AWKWARD) + '<values name="bad" negative="true"/>'
    weft.write(
        "odd.xmi",
        '<p:ParameterModel xmlns:p="urn:weft:parameters:1" name="odd" caseSensitive="true">'
        f'<parameters name="a &quot;b&quot;">{values}</parameters></p:ParameterModel>',
    )
    return sorted([text, None] for text in AWKWARD)


def quoted(text):
    return '"' + "".join(f"&#{ord(character)};" for character in text) + '"'


def test_pytest_is_parameterised_and_keeps_its_body(weft, awkward):
    weft("combine", "odd.xmi", "--format=pytest", "-o", "out")
    body = """print(__import__("json").dumps([values['a "b"'], invalid]), file=open("seen", "a"))"""
    fill_region(weft.folder / "out/test_odd.py", "test", body)
    weft("combine", "odd.xmi", "--format=pytest", "-o", "out", "--seed=2")
    assert run_tests("pytest", weft.folder / "out")[0] == (len(awkward) + 1, 0, 0)
    seen = [json.loads(line) for line in weft.read("out/seen").splitlines()]
    assert seen.pop() == ["bad", 'a "b"'] and sorted(seen) == awkward


@pytest.mark.unsanitized
def test_junit_is_parameterised(weft, awkward):
    weft("combine", "odd.xmi", "-o", "OddTest.java")
    body = 'System.out.println("seen " + invalid + " " + java.util.HexFormat.of().formatHex(%s.getBytes("UTF-8")));'
    fill_region(weft.folder / "OddTest.java", "test", body % 'values.get("a \\"b\\"")')
    jars = CLASS_PATH + ":/usr/share/java/junit-jupiter-params.jar"
    run = dict(cwd=weft.folder, check=True, capture_output=True, text=True)
    subprocess.run(["javac", "-J-XX:TieredStopAtLevel=1", "-cp", jars, "-d", "classes", "OddTest.java"], **run)
    launcher = ["org.junit.platform.console.ConsoleLauncher", "--fail-if-no-tests", "-c", "OddTest"]
    output = subprocess.run(["java", *QUICK_JVM, "-cp", jars, *launcher], **run).stdout
    assert sorted([bytes.fromhex(text).decode(), None] for text in re.findall(r"seen null (\w+)", output)) == awkward
    assert 'seen a "b" 626164' in output


def test_gherkin_is_an_outline(weft, awkward):
    from behave.parser import parse_feature

    (outline,) = parse_feature(weft("combine", "odd.xmi", "--format=gherkin").stdout).scenarios
    assert len(outline.scenarios) == len(awkward) + 1
    assert [step.name for step in outline.scenarios[-1].steps] == ['a "b" is "bad"', "the input is rejected"]


def test_spreadsheets_hold_no_formula(weft, awkward):
    weft("combine", "odd.xmi", "-o", "odd.xlsx")
    cells = [row[1] for row in openpyxl.load_workbook(weft.folder / "odd.xlsx").active]
    assert {cell.data_type for cell in cells} == {"s"} and "=1+1" in [cell.value for cell in cells]
    assert ["'=1+1"] in list(csv.reader(io.StringIO(weft("combine", "odd.xmi", "--format=csv").stdout)))


@pytest.mark.parametrize("format", ["table", "markdown", "html", "azure", "xmi"])
def test_the_other_formats_hold_every_test(weft, format):
    weft.write("model.pict", "Fruit: apple, pear, plum")
    text = weft("combine", "model.pict", "--format", format).stdout
    assert all(word in text for word in ("Fruit", "apple", "pear", "plum", "T3"))
