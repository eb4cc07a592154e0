"""Combinations: picking and editing rows, their coverage and alerts, and deciding on a level's suggestions."""

import base64
import csv
import itertools
import json
import shlex
import shutil

import pytest
from selenium.webdriver import Keys
from support import ROOT
from support.explorer import until

pytestmark = pytest.mark.unsanitized

CLICK_AT_ONCE = "for (const control of arguments) control.click()"
MARKUP = "<img src=x onerror=alert(1)>"
VALUES = {"OS": ["Linux", "Mac", "=1+1"], "Browser": ["Firefox", "Safari", MARKUP], "constructor": ["-5", "7"]}
MODEL = "".join(f"{name}: {', '.join(values)}\n" for name, values in VALUES.items())
MODEL += '# Only there.\nIF [Browser] = "Safari" THEN [OS] = "Mac";\n'


def idle(page):
    page.settle()
    until(lambda: page.all(".array[data-pending=false]"), "the answers")


def pairs(rows):
    return {pair for row in rows for pair in itertools.combinations(enumerate(row), 2)}


def designed(page):
    cells = page.texts(".designs td:not(:last-child)")
    width = len(page.texts(".designs thead th")) - 2
    return [cells[start:][:width] for start in range(0, len(cells), width)]


def command_rows(weft, page):
    lines = weft(*shlex.split(page.command())[1:], "--format", "jsonl").stdout.splitlines()
    return [list(json.loads(line)["values"].values()) for line in lines]


@pytest.fixture
def robots(weft):
    shutil.copytree(ROOT / "examples/robots", weft.folder, dirs_exist_ok=True)


def test_rows_are_picked_edited_completed_and_saved(weft, explore):
    weft.write("web.pict", MODEL)
    possible = pairs(row for row in itertools.product(*VALUES.values()) if row[1] != "Safari" or row[0] == "Mac")
    page = explore("web.pict")
    idle(page)
    array = designed(page)
    assert array == command_rows(weft, page) and pairs(array) == possible and not page.all("img")

    page.click("Pick T1")
    page.control("Pick T3").send_keys(Keys.SPACE)
    page.wait_for(f"{len(pairs([array[0], array[2]]))} of {len(possible)}", ".meter")
    assert designed(page) == array
    assert len(page.all(".missing li")) == len(possible - pairs([array[0], array[2]]))
    page.choose("OS of T1", "Linux")
    page.choose("Browser of T1", "Safari")
    page.wait_for('T1 is invalid: it breaks IF [Browser] = "Safari" THEN [OS] = "Mac"', ".notice.error")
    page.control("OS of T1").send_keys(Keys.DOWN)
    until(lambda: not page.all(".notice.error"))
    page.click("Complete")
    page.wait_for("All possible pairs are covered")
    page.save()

    assert page.command() == "weft combine web.pict --tests web-tests.csv" and weft.read("web.pict") == MODEL
    weft("combine", "web.pict", "--tests", "web-tests.csv", "--check")
    saved = list(csv.reader(weft.read("web-tests.csv").splitlines()))
    assert saved[1][:3] == ["T1", "Mac", "Safari"] and "'=1+1" in [row[1] for row in saved]
    page.reload()
    page.wait_for("All possible pairs are covered")


def test_warnings_and_errors_lead_to_their_lines(weft, explore):
    weft.write("web.pict", 'OS: Linux, Mac\nMode: a, b\n\n[OS] <> "Mac";\n')
    page = explore("web.pict")
    page.wait_for("1 warning about the model")
    [warning] = page.all(".verdicts .notice.warning")
    assert " ".join(warning.text.split()) == 'OS = Mac can never occur, because of [OS] <> "Mac" line 1'
    page.click("line 1")
    page.control("The model's text").send_keys(Keys.CONTROL, Keys.END, Keys.NULL, "[Nothing] = 1;")
    page.wait_for("line 5", ".notice.error")
    assert page.all(".notice.error")[0].text.startswith("there is no parameter [Nothing]")


def test_the_papers_robots_are_refined(weft, explore, robots):
    before = weft.read("robots.levels")
    page = explore("robots.levels")
    idle(page)
    page.click("Pick T1")
    page.wait_for("1 test; their file is robots-level1-give.csv")
    idle(page)
    page.click("Pick T2")
    page.wait_for("11 of 16", ".meter")
    page.wait_for("stronger than the model's")
    page.click("Pick T3")
    page.wait_for("That is the model's constraint")

    page.click("Give on Level2")
    page.click("Suggestions (1)")
    idle(page)
    page.click("Accept")
    page.wait_for("accepted", "article")
    idle(page)
    page.click("Correct…")
    page.fill("On Level2", "[X9] <> [X2]" + Keys.ENTER)
    page.wait_for("there is no parameter [X9]", "dialog")
    page.fill("On Level2", "[X1] <> [X2] AND [Y1] = [Y2]" + Keys.ENTER)
    page.wait_for("corrected", "article")
    page.resize(1024, 768)
    page.click("Tests")
    page.save()
    idle(page)
    assert designed(page) == command_rows(weft, page) and all(row[0] != row[1] for row in designed(page))
    assert all(
        box.get_property("scrollWidth") == box.get_property("clientWidth") for box in page.all(".sheet-of-tests")
    )
    assert page.texts(".designs td:last-child") == ["T1", "T1", "T2", "T2", "T3", "T3"]
    assert [line for line in weft.read("robots.levels").splitlines() if line not in before.splitlines()] == [
        "    tests robots-level1-give.csv",
        "    [P1] = [P2] -> [X1] <> [X2] AND [Y1] = [Y2];",
    ]
    assert "no errors" in weft("refine", "check", "robots.levels").stderr

    page.click("Model")
    page.control("The model's text").send_keys(Keys.CONTROL, Keys.END, Keys.NULL, "[Z] = 1;")
    page.wait_for("there is no parameter [Z]", ".verdicts")
    page.click("Undo")
    page.wait_for("Coverage of pairs")


def test_a_table_is_completed_imported_into_and_follows_a_renamed_parameter(weft, explore):
    shutil.copytree(ROOT / "examples/combine", weft.folder, dirs_exist_ok=True)
    before = weft.read("ours.csv")
    page = explore("volume.pict", "--tests", "ours.csv")
    page.choose("File system of V3", "NTFS")
    page.save()
    assert weft.read("ours.csv") == before.replace("64;FAT32", "64;NTFS")
    idle(page)
    page.click("Complete")
    page.wait_for("82 of 82", ".meter")
    page.save()
    weft("combine", "volume.pict", "--tests", "ours.csv", "--check")
    assert weft.read("ours.csv").splitlines()[:5] == before.splitlines()[:5]

    # The removals wait for the answer to Complete, so the rows have moved by the time of the second.
    page.driver.execute_script(CLICK_AT_ONCE, *map(page.control, ["Complete", "Remove V2", "Remove V3"]))
    until(lambda: page.texts(".own tbody th")[:3] == ["V1", "V4", "T5"])

    weft.write("theirs.csv", "Kind,Dsks,Owner\n,2,\nstriped,4,Kim\n")
    page.all("input[type=file]")[0].send_keys(str(weft.folder / "theirs.csv"))
    page.wait_for("The column 'Owner' is no parameter", ".verdicts")
    page.click("Use as Disks")
    page.fill("Owner of V1", "Ann O'Connor" + Keys.ENTER)
    page.click("Model")
    page.control("The model's text").send_keys(Keys.CONTROL, Keys.HOME, Keys.NULL, Keys.DOWN * 5, "Is ")
    page.wait_for("there is no parameter [Compressed]", ".verdicts")
    page.type(Keys.DOWN * 4, Keys.HOME, Keys.RIGHT * 4, "Is ")
    page.wait_for("The column 'compressed' is no parameter", ".verdicts")
    page.click("Use as Is Compressed")
    page.save()
    lines = weft.read("ours.csv").splitlines()
    assert lines[2:4] == [
        "Test;kind;disks;size;file system;Is Compressed;Owner",
        "V1;simple;1;64;NTFS;yes;Ann O'Connor",
    ]
    assert [line.split(";", 1)[1] for line in lines[-2:]] == ["*;2;*;*;*", "Striped;4;*;*;*;Kim"]


def test_quick_picks_all_count_and_their_constraint_is_adopted(weft, explore, robots):
    before = weft.read("draft.levels")
    page = explore("draft.levels")
    idle(page)
    names = [f"Pick T{index + 1}" for index, row in enumerate(designed(page)) if row[0] == row[1]]
    page.driver.execute_script(CLICK_AT_ONCE, *map(page.control, names))
    page.wait_for("3 tests; their file is draft-level1-give.csv")
    page.reload()
    page.wait_for("3 tests; their file is draft-level1-give.csv")
    page.wait_for("[P1] = [P2]", ".verdicts .formula")
    page.click("Adopt")
    page.wait_for("That is the model's constraint")
    page.click("Undo")
    page.wait_for("stronger than the model's")
    page.click("Redo")
    page.save()
    assert weft.read("draft.levels") == before + "    tests draft-level1-give.csv\n    [P1] = [P2];\n"
    assert len(weft.read("draft-level1-give.csv").splitlines()) == 4


def test_decisions_change_one_line_and_keep_the_line_ends(weft, serve, robots):
    before = weft.read("cell.levels")
    weft.write("cell.levels", b"\xef\xbb\xbf" + before.replace("\n", "\r\n").encode())
    server = serve("cell.levels")
    opened = server.post("open")["result"]
    place = {"level": "Simulation", "operation": "Move"}
    (accepted,) = server.call("model", opened, **place)["conjuncts"]
    opened["document"]["text"] = server.call("decide", opened, **place, decision=accepted["decision"])
    assert opened["document"]["text"] == before.replace("  [P1] <> [P2] -> accept;\n", "")
    opened["document"]["text"] = server.call("decide", opened, **place, conjunct=accepted["above"], verdict="drop")
    server.call("save", opened)
    after = before.replace("  [P1] <> [P2] -> accept;\n", "\n  operation Move\n    [P1] <> [P2] -> drop;\n")
    assert (weft.folder / "cell.levels").read_bytes() == b"\xef\xbb\xbf" + after.replace("\n", "\r\n").encode()
    assert weft.read("give.csv") == (ROOT / "examples/robots/give.csv").read_text()


def test_a_table_that_was_not_given_is_neither_read_nor_replaced(weft, serve):
    weft.write("web.pict", MODEL)
    weft.write("web-tests.csv", "OS\nLinux\n")
    server = serve("web.pict")
    opened = server.post("open")["result"]
    assert opened["document"]["sources"] == {} and len(opened["versions"]) == 1
    opened["document"]["tables"]["own"] = {"titles": ["OS"], "rows": [{"cells": ["Mac"]}]}
    weft.write("web-tests-2.csv", "OS\nLinux\n")
    assert "web-tests-3.csv" in server.call("save", opened)["written"]
    assert weft.read("web-tests.csv") == weft.read("web-tests-2.csv") == "OS\nLinux\n"
    server.post("open", view="model")
    assert server.call("model", server.post("open")["result"])["table"]["rows"] == [{"cells": ["Mac"], "line": 2}]


def test_the_text_names_no_file_outside_its_folder(weft, serve, robots):
    (weft.folder / "link.csv").symlink_to("../new.csv")
    server = serve("robots.levels")
    for line in ["tests ../new.csv", "tests link.csv", "tests draft.levels", "model ../web.pict", "model .hidden"]:
        opened = server.post("open")["result"]
        opened["document"]["text"] += f"operation Give\n{line}\n"
        opened["document"]["tables"] = {line.split()[1]: {"titles": ["P1"], "rows": []}}
        for call in ("model", "save"):
            assert "in the model's folder; move it there" in server.post(call, **opened)["log"], line
    assert not (weft.folder.parent / "new.csv").exists()


@pytest.mark.parametrize("name, command", [("new.pict", "combine"), ("new.levels", "refine")])
def test_a_new_file_starts_from_an_example(weft, serve, name, command):
    server = serve(name)
    opened = server.post("open")["result"]
    assert server.call("array", opened)["rows"] and server.call("save", opened)["file"] == name
    weft(command, name)


def test_an_export_is_what_the_command_writes_once_saved(weft, serve, robots):
    weft.write("web.pict", MODEL)
    place = {"level": "Concept", "operation": "Give"}
    names = [f"plan.{extension}" for extension in ["csv", "tsv", "md", "jsonl", "feature", "py"]]
    for path, key, (title, value), command in [
        ("web.pict", "own", ("OS", "Mac"), "combine web.pict --tests web-tests.csv"),
        ("cell.levels", "give.csv", ("P1", "pos3"), "refine tests cell.levels --level Concept --operation Give"),
    ]:
        server = serve(path)
        opened = server.post("open")["result"]
        opened["document"]["sources"].pop(key, None)
        opened["document"]["tables"][key] = {"titles": ["Test", title], "rows": [{"cells": ["mine", value]}]}
        exports = {name: server.call("export", opened, **place, name=name, strength=3)["base64"] for name in names}
        server.call("save", opened)
        for name, exported in exports.items():
            weft(*command.split(), "--strength", 3, "-o", f"{key}.d/{name}")
            assert base64.b64decode(exported).decode() == weft.read(f"{key}.d/{name}")
