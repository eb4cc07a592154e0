"""Combinations: a save changes only what was edited, in tables and in the model's text."""

import io
import re
import shutil
import zipfile

import openpyxl
import pytest
from support import IS_THOROUGH
from support import ROOT

pytestmark = pytest.mark.unsanitized


@pytest.fixture(autouse=True)
def examples(weft):
    for name in ("combine", "robots"):
        shutil.copytree(ROOT / "examples" / name, weft.folder, dirs_exist_ok=True)


def contents(weft):
    return {path.name: path.read_bytes() for path in weft.folder.iterdir() if path.is_file()}


def opened_table(server, **place):
    """What the page has opened, and the table that it would edit."""
    opened = server.post("open")["result"]
    subject = server.call("model", opened, **place)
    opened["document"]["tables"][subject["key"]] = subject["table"]
    return opened, subject["table"]


def save(server, opened, **parameters):
    opened.update(server.call("save", opened, **parameters))


def edit(table):
    """Changes a cell of the second test, removes the third, and adds one."""
    table["rows"][1]["cells"][1] = "Striped"
    del table["rows"][2]
    table["rows"].append({"cells": ["T9", "Simple", "a|b"]})


# fmt: off
SPELLINGS = {
    "titled": (
        "utf-8", "Release 4;;\n;;\nID;kind;Owner\nA;simple;Kim\n\nB;mirrored;\"x;\ny\"\nC;Simple;\n# The end.\n",
        "Release 4;;\n;;\nID;kind;Owner\nA;simple;Kim\n\nB;Striped;\"x;\ny\"\nT9;Simple;a|b\n# The end.\n",
    ),
    "quoted": (
        "utf-8-sig", 'sep=,\r\n"ID","Kind"\r\n"A","simple"\r\n"B","mirrored"\r\n"C","Simple"',
        'sep=,\r\n"ID","Kind"\r\n"A","simple"\r\n"B","Striped"\r\n"T9","Simple",a|b',
    ),
    "padded": (
        "cp1252", "ID | Kind | Für\nA  | simple | ä\nB  | mirrored | '=1\nC  | Simple | x\n",
        "ID | Kind | Für\nA  | simple | ä\nB  | Striped | '=1\nT9  | Simple | \"a|b\"\n",
    ),
}
# fmt: on


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_table_changes_only_in_the_edited_rows(weft, serve, spelling):
    encoding, before, after = SPELLINGS[spelling]
    weft.write("ours.csv", before.encode(encoding))
    server, original = serve("volume.pict", "--tests", "ours.csv", "--encoding", "cp1252"), contents(weft)
    opened, table = opened_table(server)
    save(server, opened)
    assert contents(weft) == original
    edit(table)
    for _ in range(2):
        save(server, opened)
        assert contents(weft) == {**original, "ours.csv": after.encode(encoding)}
    opened["document"]["tables"] = {}
    save(server, opened)
    assert contents(weft) == original


WIDENED = {
    "short.csv": ("Kind;Disks\nSimple;1\nStriped;2\n", "Kind;Disks;Size\nSimple;1;64\nStriped;2\n"),
    "commas.csv": ("Kind;Disks\n" + 4 * "Simple;1,0\n", "Kind;Disks;Size\nSimple;1,0;64\n" + 3 * "Simple;1,0;\n"),
    "narrow.tsv": ("Kind\nSimple\nStriped\n", "Kind\tSize\nSimple\t64\nStriped\n"),
}


@pytest.mark.parametrize("name", WIDENED)
def test_a_new_column_leaves_the_table_readable(weft, serve, name):
    before, after = WIDENED[name]
    weft.write(name, before)
    server = serve("volume.pict", "--tests", name)
    opened, table = opened_table(server)
    table["titles"].append("Size")
    table["rows"][0]["cells"].append("64")
    save(server, opened)
    assert weft.read(name) == after and opened_table(server)[1]["rows"][0] == table["rows"][0]


def test_restored_edits_go_to_the_table_that_they_were_made_in(weft, serve):
    opened, table = opened_table(serve("volume.pict", "--tests", "ours.csv"))
    table["rows"].pop()
    server, original = serve("volume.pict", "--tests", "give.csv"), contents(weft)
    server.post("open")
    assert server.call("model", opened)["file"] == "ours.csv"
    save(server, opened)
    assert contents(weft) == {**original, "ours.csv": original["ours.csv"].replace(b"V4;Striped;2;2;;no\n", b"")}


def test_files_that_a_typed_line_names_are_read_and_saved(weft, serve):
    server, original = serve("draft.levels"), contents(weft)
    opened = server.post("open")["result"]
    document = opened["document"]
    document["text"] += "    tests picked.csv\nlevel Disk\n  model volume.pict\n"
    assert len(server.call("model", opened, level="Disk")["parameters"]) == 5
    server.call("save", opened, name="mine.levels")
    assert contents(weft)["mine-picked.csv"] == original["picked.csv"]
    subject = server.call("model", opened)
    document["sources"]["picked.csv"], document["tables"]["picked.csv"] = subject["source"], subject["table"]
    subject["table"]["rows"].pop()
    save(server, opened)
    assert weft.read("draft.levels") == document["text"]
    assert weft.read("picked.csv") == "P1,P2,GM1,GM2\npos1,pos1,closed,open\n"


def test_levels_read_their_own_sheets_of_one_workbook(weft, serve):
    book = openpyxl.Workbook()
    for title, values in {"A": ["x", "y"], "B": ["z"]}.items():
        sheet = book.create_sheet(title)
        for value in [title, *values]:
            sheet.append([value])
    book.save(weft.folder / "t.xlsx")
    weft.write("two.levels", "level One\n A: x, y\n tests t.xlsx\nlevel Two\n B: z, w\n tests t.xlsx\n")
    server = serve("two.levels")
    opened = server.post("open")["result"]
    assert server.call("check", opened, level="One")["verdicts"] == [{"row": 2}, {"row": 3}]
    assert server.call("check", opened, level="Two")["verdicts"] == [{"row": 2}]
    assert server.call("model", opened)["is_shared"]


def test_a_workbook_changes_only_in_the_edited_cells(weft, serve):
    book = openpyxl.Workbook()
    book.active["A1"] = "=Tests!B4"
    sheet = book.create_sheet("Tests")
    rows = [["Release 4"], ["ID", "kind", "Note", "Disks"], ["A", "simple", None, "=2-1"], ["B", "Mirrored", "Kim", 2]]
    for row in [*rows, ["C", "Simple", None, "=D3"], ["The end"]]:
        sheet.append(row)
    sheet["B4"].font = openpyxl.styles.Font(bold=True)
    sheet.formula_attributes["D3"] = {"t": "shared", "ref": "D3:D4", "si": "0"}
    book.calculation.fullCalcOnLoad = None
    book.save(weft.folder / "ours.xlsx")
    server, original = serve("volume.pict", "--tests", "ours.xlsx"), contents(weft)
    opened, table = opened_table(server)
    save(server, opened)
    assert contents(weft) == original

    edit(table)
    table["rows"][1]["cells"][3] = "4"
    table["rows"][2]["cells"].append("1")
    save(server, opened)
    saved = contents(weft)
    old, new = (zipfile.ZipFile(io.BytesIO(files["ours.xlsx"])) for files in (original, saved))
    assert [name for name in old.namelist() if old.read(name) != new.read(name)] == [
        "xl/worksheets/sheet2.xml",
        "xl/workbook.xml",
    ]
    assert b'<calcPr fullCalcOnLoad="1"' in new.read("xl/workbook.xml")
    sheet = openpyxl.load_workbook(weft.folder / "ours.xlsx")["Tests"]
    assert sheet["B4"].font.bold and list(sheet.values)[2:] == [
        ("A", "simple", None, "=2-1"),
        ("B", "Striped", "Kim", 4),
        ("T9", "Simple", "a|b", 1),
        ("The end", None, None, None),
    ]

    table["rows"][0]["cells"] = ["A", "simple", "", "2"]
    assert "the cell D3 of the sheet 'Tests' cannot be changed" in server.post("save", **opened)["log"]
    assert (
        "mine-tests.xlsx has just your tests" in server.post("save", **opened, parameters={"name": "mine.pict"})["log"]
    )
    assert saved.items() < contents(weft).items()
    assert openpyxl.load_workbook(weft.folder / "mine-tests.xlsx").active["D2"].value == "2"


def test_a_new_table_is_emptied_when_its_picks_are_undone(weft, serve):
    server = serve("volume.pict")
    opened, table = opened_table(server)
    table["rows"] = [{"cells": ["T1", "Simple"]}]
    save(server, opened)
    opened["document"]["tables"] = {}
    save(server, opened)
    assert weft.read("volume-tests.csv") == "Test,Kind,Disks,Size,File system,Compressed\n"


def test_levels_saved_under_a_new_name_have_their_own_tables(weft, serve):
    server, original, text = serve("cell.levels"), contents(weft), weft.read("cell.levels")
    opened, table = opened_table(server, level="Concept", operation="Give")
    del table["rows"][1]
    opened["document"]["text"] += "no such line\n"
    save(server, opened, name="mine.levels")
    assert contents(weft) == {
        **original,
        "mine.levels": (text.replace("tests give.csv", "tests mine-give.csv") + "no such line\n").encode(),
        "mine-give.csv": original["give.csv"].replace(b"middle,pos2,pos2,closed,open\n", b""),
    }


@pytest.mark.parametrize("model, name", [("volume.pict", "ours.csv"), ("cell.levels", "give.csv")])
def test_a_model_with_a_syntax_error_is_saved_with_its_tests_and_opens_again(weft, serve, model, name):
    text, lines = weft.read(model), weft.read(name).splitlines(keepends=True)
    server = serve(model, *(["--tests", name] if name == "ours.csv" else []))
    opened, table = opened_table(server)
    table["rows"].pop()
    opened["document"]["text"] += "[Kind] = = ;\n[x"
    save(server, opened)
    assert weft.read(model) == text + "[Kind] = = ;\n[x" and weft.read(name) == "".join(lines[:-1])
    opened = server.post("open")["result"]
    opened["document"]["text"] = text
    assert len(server.call("check", opened)["verdicts"]) == len(table["rows"])


ACTS = "[System]\nName: s\n\n[Parameter]\nA (enum) : x, y, z\nB (boolean) : true, false\n"
UVL = "features\n  Root\n    optional\n      A\n      B // Last.\n"
FEATURES = (
    '<featureModel>\n\t<struct>\n\t\t<and name="Root"><feature name="A"/><feature name="B"/></and>\n\t</struct>\n'
)
HUTN = """@Spec { metamodel "features" { nsUri: "urn:weft:features:1" } }
features {
  FeatureModel {
    // Ours.
    root: Feature {
      name: "Root"
      groups: Group { kind: optional features: Feature { name: "A" }, Feature { name: "B" } }
    }
"""
BY_VALUES = "A,B\nx,true\ny,true\nx,false\ny,false\nz,false\n"
BY_FEATURES = "Root,A,B\n1,0,0\n1,0,1\n1,1,1\n"
RULE = "\t\t<rule><imp><var>A</var><var>B</var></imp></rule>\n"

# The text before and after the addition, and the tests that imply it.
ADOPTIONS = {
    "m.pict": ("A: x, y, z\nB: true, false\n# End.", '\nNOT ([A] = "z" AND [B] = "true");', "", BY_VALUES),
    "m.acts": (ACTS, '\n[Constraint]\n!((A = "z") && (B = true))\n', "\n[Test Set]\nA,B\n", BY_VALUES),
    "more.acts": (
        ACTS + '[Constraint]\nA != "z" => A != "z"\n',
        '!((A = "z") && (B = true))\n',
        "\n[Relation]\n",
        BY_VALUES,
    ),
    "m.uvl": (UVL, "\nconstraints\n  A => B\n", "", BY_FEATURES),
    "more.uvl": (UVL + "constraints\n\tA => Root\n", "\tA => B\n", "", BY_FEATURES),
    "m.hutn": (HUTN, '    constraints: Constraint { formula: "A => B" }\n', "  }\n}\n", BY_FEATURES),
    "m.xml": (FEATURES, f"\t<constraints>\n{RULE}\t</constraints>\n", "</featureModel>\n", BY_FEATURES),
}


@pytest.mark.parametrize("name", ADOPTIONS)
def test_an_adopted_constraint_is_written_in_the_models_notation(weft, serve, name):
    before, addition, after, tests = ADOPTIONS[name]
    weft.write(name, (before + after).replace("\n", "\r\n").encode())
    weft.write("t.csv", tests)
    server = serve(name, "--tests", "t.csv")
    opened = server.post("open")["result"]
    opened["document"]["text"] = server.call("adopt", opened, constraint=server.call("infer", opened)["constraint"])
    assert server.call("infer", opened)["relation"] == "equal"
    save(server, opened)
    assert contents(weft)[name] == (before + addition + after).replace("\n", "\r\n").encode()


def test_the_corpus_is_saved_as_it_was_but_for_an_edited_line(weft, serve, shared):
    paths = shared.glob("corpus/combinatorial/*/*.*")
    for path in sorted(path for path in paths if IS_THOROUGH or path.stat().st_size < 30_000):
        original, copy = path.read_bytes(), weft.folder / path.name
        copy.write_bytes(original)
        server = serve(path.name)
        opened = server.post("open")["result"]
        save(server, opened)
        assert copy.read_bytes() == original, path
        opened["document"]["text"] = opened["document"]["text"].replace("\n", " \n", 1)
        save(server, opened)
        assert copy.read_bytes() == re.sub(rb"(?=\r?\n)", b" ", original, count=1), path
        server.stop()
