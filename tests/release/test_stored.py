"""Files that releases have saved, in stored/. Each must open whole in every later release."""

import json
import re
import shutil
import sqlite3
from xml.etree import ElementTree

import openpyxl
import pytest
from support import BUILDS, ROOT
from support.command import Weft

RELEASES = sorted(path for path in (ROOT / "tests/release/stored").iterdir() if path.is_dir())


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def saved(request, tmp_path):
    shutil.copytree(request.param, tmp_path, dirs_exist_ok=True)
    return Weft(BUILDS[0] / "weft", tmp_path)


def elements(path):
    return [(each.tag, each.attrib, (each.text or "").strip()) for each in ElementTree.parse(path).iter()]


def test_every_built_in_metamodel_has_a_saved_model():
    declared = "".join(path.read_text() for path in [*ROOT.glob("metamodels/*"), *ROOT.glob("viewpoints/*/*.ecore")])
    used = "".join(path.read_text() for release in RELEASES for path in release.rglob("*.xmi"))
    base_of_views = {"urn:weft:view:1"}
    assert {uri for uri in re.findall(r'nsURI="(urn:weft:[^:]+:\d+)"', declared) if uri not in used} <= base_of_views


def test_a_model_loses_nothing(saved):
    for path in sorted(saved.folder.rglob("*.xmi")):
        copy = path.with_suffix(".copy")
        assert saved("convert", "--reformat", path, "-o", copy).stderr == "", path
        assert elements(copy) == elements(path), path
    for twin in ("door.hutn", "door.json"):
        assert saved("diff", "--structure", "door.xmi", twin).stderr == "equal\n"


def test_a_repository_and_saved_diagrams_give_their_tests(saved):
    def steps(source):
        lines = saved("tests", source, "--product", "Cash", "--format", "jsonl").stdout.splitlines()
        return [json.loads(line)["inputs"] for line in lines]

    assert steps("repository.xmi") == steps("pay.uml") == steps("pay.xmi") == [["pay", "[Cash] open", "thanks"]]


def test_a_repository_keeps_to_its_conditions_as_its_diagram_does(saved):
    stored, drawn = (saved("tests", source) for source in ("guards-repository.xmi", "upgrade.puml"))
    assert stored.stdout == drawn.stdout and "no test has 'advertise'" in stored.stderr


@pytest.mark.parametrize("extension", ["jsonl", "csv", "xmi"])
def test_a_suite_is_still_complete(saved, extension):
    assert saved("score", "door.dot", f"door-suite.{extension}").stdout.startswith("3 tests, 8 steps\n")


@pytest.mark.parametrize("extension", ["txt", "xlsx", "jsonl"])
def test_a_path_plan_keeps_its_tests_and_fields(saved, extension):
    result = saved("paths", "door.dot", "--previous", f"door-paths.{extension}", "--format", "jsonl")
    stored, kept = json.loads(saved.read("door-paths.jsonl")), json.loads(result.stdout)
    assert "1 kept, 0 dropped, 0 added" in result.stderr and kept["tester"] == "front"
    assert stored.items() <= kept.items()


@pytest.mark.parametrize("extension", ["csv", "tsv", "xlsx"])
def test_an_array_still_covers(saved, extension):
    result = saved("combine", "disk.pict", "--tests", f"disk-tests.{extension}", "--check")
    assert "5 valid tests cover 11 of 11 pairs" in result.stdout


def test_levels_keep_their_plan(saved):
    assert saved("refine", "tests", "arm.levels", "--format", "csv").stdout == saved.read("arm-tests.csv")


def test_a_baseline_accepts_its_finding(saved):
    result = saved("conform", "layers.hutn", "--sources", "src", "--baseline", "baseline.txt")
    assert result.stderr.endswith("1 view, 2 files: no errors, 1 accepted\n")


def test_a_generated_folder_keeps_what_was_written_by_hand(saved):
    saved.write("door.xmi", saved.read("door.xmi").replace('"open"', '"ajar"'))
    assert "1 written, 1 unchanged, 1 removed" in saved("run", "states.lua", "door.xmi", "-o", "generated").stderr
    assert "written by hand" in saved.read("generated/shut.txt")


def verdicts(saved, *arguments):
    report = json.loads(saved("plan", "results", *arguments, "--format", "json", status=None).stdout)
    tests = report["project"]["children"][0]["children"][0]["tests"]
    return {test["name"]: test["verdict"] for test in tests}


@pytest.mark.parametrize("plan", ["login.hutn", "login.xmi"])
def test_a_plan_finds_its_results(saved, plan):
    assert verdicts(saved, plan) == {"language=en": "pass", "language=fi": "fail"}


def test_a_database_takes_new_tests_and_keeps_its_results(saved):
    database = sqlite3.connect(saved.folder / "login.db")
    database.executescript(saved("plan", "generate", "login.hutn", "--engine", "sql").stdout)
    database.close()
    assert verdicts(saved, "login.hutn", "login.db", "--results", "new") == verdicts(saved, "login.hutn")


def test_a_workbook_can_be_filled_in(saved):
    workbook = openpyxl.load_workbook(saved.folder / "manual/tests.xlsx")
    for row in workbook["Tests"].iter_rows(min_row=2):
        row[5].value = "pass"
    workbook.save(saved.folder / "filled.xlsx")
    assert verdicts(saved, "login.hutn", "filled.xlsx", "--results", "new") == {
        "language=en": "pass",
        "language=fi": "pass",
    }


@pytest.mark.parametrize(
    "file, old, new, command",
    [
        ("door.xmi", "mealy:1", "mealy:2", "info door.xmi"),
        ("door.hutn", "mealy:1", "mealy:2", "info door.hutn"),
        ("door.json", "mealy:1", "mealy:2", "info door.json"),
        ("baseline.txt", "format 1", "format 3", "conform layers.hutn --sources src --baseline baseline.txt"),
        ("door-paths.txt", "format 1", "format 2", "paths door.dot --previous door-paths.txt"),
        ("door-paths.xlsx", "format 1", "format 2", "paths door.dot --previous door-paths.xlsx"),
        ("manual/tests.xlsx", "format 1", "format 2", "plan results login.hutn manual/tests.xlsx"),
        ("door-suite.jsonl", "{", '{"version":2,', "score door.dot door-suite.jsonl"),
        ("arm.levels", "format 1", "format 2", "refine arm.levels"),
        ("login.hutn", "version: 1", "version: 2", "plan expand login.hutn"),
        ("login.db", None, "UPDATE weft_schema SET version = 2", "plan results login.hutn login.db"),
        ("generated/.weft-states.json", '"version": 1', '"version": 2', "run states.lua door.xmi -o generated"),
    ],
)
def test_a_later_version_is_refused(saved, file, old, new, command):
    path = saved.folder / file
    if path.suffix == ".xlsx":
        workbook = openpyxl.load_workbook(path)
        label = workbook.worksheets[-1]["A"][-1]
        label.value = label.value.replace(old, new)
        workbook.save(path)
    elif path.suffix == ".db":
        sqlite3.connect(path).executescript(new).connection.close()
    else:
        path.write_text(path.read_text().replace(old, new))
    assert re.match(rf"{file}\S* error: .*(later Weft|version)", saved(*command.split(), status=2).stderr)
