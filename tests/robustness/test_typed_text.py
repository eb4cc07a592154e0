"""Cells, blanks and encodings as people and their tools leave them."""

import datetime
import json
import os

import openpyxl
import pytest
from support import ROOT

HEADER = "state,input,output,next state"


def save_workbook(path, *sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(path)


def test_encoding_leaves_the_utf8_files_of_the_run_alone(weft):
    weft.write("model.pict", "Drink: Café, Tee\nSize: S, L\n")
    for encoding in ("windows-1252", "UTF-16", "Latin-1"):
        weft.write("ours.csv", "Drink,Size\nCafé,L\n".encode(encoding))
        result = weft("combine", "model.pict", "--tests", "ours.csv", "--encoding", encoding, "--format", "tsv")
        assert result.stdout.splitlines()[1] == "Café\tL"


@pytest.mark.parametrize("option, codec", [("Shift_JIS", "cp932"), ("ISO-2022-JP", "iso2022_jp")])
def test_japanese_encodings_keep_backslash_and_tilde(weft, option, codec):
    weft.write("a.txt", "~ソフト\\n".encode(codec))
    result = weft.script('print(weft.read_text("a.txt"))', "--encoding", option, "--allow-read", "a.txt")
    assert result.stdout == "~ソフト\\n\n"


def test_an_unknown_encoding_is_not_blamed_on_the_file(weft):
    result = weft("info", ROOT / "examples/door/door.dot", "--encoding", "nonsense", status=2)
    assert result.stderr == "weft: error: --encoding: 'nonsense' is not a known encoding\n"


def test_includes_are_read_from_utf16(weft):
    weft.write("src/a.c", '#include "b.h"\n'.encode("utf-16"))
    weft.write("src/b.h", "")
    assert weft("deps", "--sources", "src", "--format", "tsv").stdout.startswith("a.c\tb.h")


def test_a_name_that_is_not_utf8_is_named_as_the_cause(weft):
    path = weft.write(os.fsdecode(b"caf\xe9.puml"), "@startuml\nA -> B : go\n@enduml\n")
    assert "its name is not UTF-8" in weft("tests", path.name, status=2, errors="replace").stderr


@pytest.mark.parametrize(
    "command, name, text",
    [
        ("tests", "m.csv", HEADER + "\na,x,1,b_\n_b,x,2,a\n"),
        ("tests", "m.dot", 'digraph m {\n_a -> b [label="x/1"]\nb -> a [label="x/2"]\n}\n'),
        ("paths", "m.dot", "digraph m {\n_a [start=true]\na -> b [label=x]\n}\n"),
        ("tests", "m.mmd", "sequenceDiagram\n_A->>B: go\nB->>A: done\n"),
        ("combine", "m.pict", 'A:_x, y\nB: 1,_2\nIF [A] = "x" THEN [B] = 2;\n'),
    ],
)
def test_no_break_and_ideographic_spaces_are_blanks(weft, command, name, text):
    def result(blank):
        return weft(command, weft.write(name, text.replace("_", blank)).name, "--format", "jsonl").stdout

    assert result(" ") == result("\u00a0") != ""
    assert name.endswith(".dot") or result(" ") == result("\u3000")


def test_a_long_blank_cell_is_read(weft):
    weft.write("m.csv", f"{HEADER},notes\na,x,1,a,{' ' * 1_000_000}\n")
    assert "1 state and 1 transition" in weft("tests", "m.csv").stderr


@pytest.mark.parametrize("word, is_final", [("nein", False), ("FALSCH", False), ("Ja", True), ("x", True)])
def test_a_tick_is_read_by_its_meaning(weft, word, is_final):
    weft.write("m.csv", f"{HEADER},final\na,x,1,a,{word}\n")
    assert ("doublecircle" in weft("convert", "m.csv", "--format", "dot").stdout) == is_final


@pytest.mark.parametrize(
    "command, text, message",
    [
        ("tests", HEADER + ",final\na,x,1,a,later\n", "'final' takes yes or no, not 'later'"),
        ("paths", "source,target,exclude\na,b,later\n", "'exclude' takes yes or no, not 'later'"),
        ("paths", 'source,target,weight\na,b,"1,000"\n', "the weight '1,000' is ambiguous"),
        ("paths", "source,target,weight\na,b,2,5\n", "this row has more cells than the header"),
    ],
)
def test_an_unclear_cell_is_refused(weft, command, text, message):
    weft.write("m.csv", text)
    assert f"m.csv:2:1: error: {message}" in weft(command, "m.csv", status=2).stderr


def test_every_sheet_of_a_suite_is_run(weft):
    header = ["Test case", "Action", "Expected result"]
    save_workbook(weft.folder / "s.xlsx", [header, ["T1", "a", "a"]], [["notes"]], [header, ["T2", "a", "b"]])
    assert "1 passed, 1 failed" in weft("execute", "s.xlsx", "--", "cat", status=1).stderr


@pytest.mark.parametrize("command", ["tests", "paths"])
def test_a_second_table_is_warned_of_once(weft, command):
    rows = [HEADER.split(","), ["a", "x", "1", "a"]]
    save_workbook(weft.folder / "m.xlsx", rows, rows)
    assert weft(command, "m.xlsx").stderr.count("m.xlsx: warning: read the sheet 'Sheet' only") == 1


def test_dates_durations_and_unsaved_formulas(weft):
    book = openpyxl.Workbook()
    book.active.append([datetime.date(2024, 12, 31), 45657, 1.5, 90 / 86400, "=1+1", "end"])
    book.active["A1"]._style.numFmtId = 31
    for cell, code in [("B1", "mmm"), ("C1", "[h]:mm"), ("D1", "mm:ss")]:
        book.active[cell].number_format = code
    book.save(weft.folder / "a.xlsx")
    result = weft.script('print(table.concat(require("weft.sheet").read("a.xlsx")[1], "|"))', "--allow-read", "a.xlsx")
    assert result.stdout == "2024-12-31|2024-12-31|36:00|00:01:30||end\n"
    assert "a.xlsx: warning: the formula in E1 has no saved result" in result.stderr


@pytest.mark.parametrize(
    "command, name, text",
    [
        ("tests", "m.csv", HEADER + "\na,x,1,b\nb,x,2,a\n"),
        ("paths", "e.csv", "source,target,action\n,a,\na,b,go\n"),
        ("combine", "f.uvl", "features\n    Shop\n        optional\n            A\n            B\n"),
        ("tests", "p.md", "# Page\n\n```mermaid\nsequenceDiagram\nA->>B: go\n```\n"),
    ],
)
def test_standard_input_is_recognised_by_its_content(weft, command, name, text):
    def inputs(result):
        return [json.loads(line)["inputs"] for line in result.stdout.splitlines()]

    from_file = inputs(weft(command, weft.write(name, text), "--format", "jsonl"))
    assert from_file and inputs(weft(command, "-", "--format", "jsonl", input=text)) == from_file


def test_a_table_named_tsv_has_tabs(weft):
    weft("convert", weft.write("m.csv", HEADER + "\na,x,1,a\n"), "-o", "m.tsv")
    assert weft.read("m.tsv") == "state\tinput\toutput\tnext state\na\tx\t1\ta\n"


def test_entities_are_decoded_and_escaped_once(weft):
    weft.write("g.dot", "digraph { a [start=true label=<x &#38; &apos;y&#x1F600;>] a -> b [label=go] }")
    assert "x & 'y\U0001f600" in weft("paths", "g.dot").stdout
    weft("convert", weft.write("m.emf", "package p; class A { ref A next; }"), "-o", "m.ecore")
    weft.write("m.ecore", weft.read("m.ecore").replace('"next"', '"r&amp;d"'))
    picture = weft("convert", "m.ecore", "--format", "dot").stdout
    assert "r&amp;d" in picture and "&amp;amp;" not in picture


def test_a_suite_in_tsv_is_read_back(weft):
    weft.write("m.csv", HEADER + '\na,"x, y","x, y",a\n')
    weft("tests", "m.csv", "-o", "s.tsv")
    assert weft.read("s.tsv").startswith("test case\tstep\taction\t")
    assert "1 passed, 0 failed" in weft("execute", "s.tsv", "--", "cat").stderr


def test_xml_declared_as_shift_jis_is_what_windows_writes(weft):
    name = "~\\ソフト①"
    package = f'<EPackage xmlns="http://www.eclipse.org/emf/2002/Ecore" name="p" nsURI="{name}" nsPrefix="p"/>'
    weft.write("a.ecore", f'<?xml version="1.0" encoding="Shift_JIS"?>\n{package}'.encode("cp932"))
    assert f'nsURI="{name}"' in weft("convert", "--reformat", "a.ecore").stdout
