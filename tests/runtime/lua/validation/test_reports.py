"""The formats of a report, read back by Python's own parsers."""

import json
from xml.etree import ElementTree

import pytest
from support.catalogue import copy_catalogue, edited

AWKWARD = '<a href="x">&amp; ]]> \'\\ é😀'


@pytest.fixture(autouse=True)
def catalogue(weft):
    copy_catalogue(weft)
    quoted = AWKWARD.replace("\\", "\\\\").replace('"', '\\"')
    edited(weft, "draft.hutn", "my draft.hutn", ("Beowulf", quoted + "\x1b[0m\nsecond"))
    edited(weft, "catalogue.emf", "catalogue.emf", ("class Book", '@Ecore(constraints="Thick") class Book'))


def report(weft, name):
    assert weft("validate", "my draft.hutn", "-c", "constraints.lua", "-o", name, status=1).stdout == ""
    return weft.read(name)


def test_text_has_a_line_a_finding_and_no_control_characters(weft):
    lines = report(weft, "r.txt").splitlines()
    assert [line.split(": ")[1] for line in lines] == ["not checked", "warning", "error", "error"]
    assert AWKWARD in lines[3] and "\x1b" not in lines[3]


def test_json(weft):
    document = json.loads(report(weft, "r.json"))
    assert document["passed"] is False
    assert document["counts"] == {"error": 2, "warning": 1, "note": 0, "unchecked": 1, "waived": 0, "accepted": 0}
    finding = document["findings"][3]
    assert [finding[key] for key in ("file", "line", "column", "severity")] == ["my draft.hutn", 10, 7, "error"]
    assert AWKWARD in finding["message"] and finding["object"] == "9780140449310"


def test_sarif(weft):
    document = json.loads(report(weft, "r.sarif"))
    (run,) = document["runs"]
    assert document["version"] == "2.1.0"
    kinds = [(result["kind"], result["level"]) for result in run["results"]]
    assert kinds == [("fail", "warning"), ("fail", "error"), ("fail", "error")]
    (unchecked,) = run["invocations"][0]["toolExecutionNotifications"]
    assert unchecked["level"] == "note"
    for result in run["results"]:
        assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"]
    end = len(weft.read("my draft.hutn").splitlines()[4]) + 1
    assert run["results"][1]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20draft.hutn"},
        "region": {"startLine": 5, "startColumn": 16, "endLine": 5, "endColumn": end},
    }


def test_sarif_fingerprints_survive_moved_lines(weft):
    def fingerprints():
        return [result["partialFingerprints"] for result in json.loads(report(weft, "r.sarif"))["runs"][0]["results"]]

    before = fingerprints()
    edited(weft, "my draft.hutn", "my draft.hutn", ("{", "{\n\n"))
    assert fingerprints() == before and len({str(each) for each in before}) == 3


def test_junit(weft):
    suite = ElementTree.fromstring(report(weft, "r.xml"))
    failed = {case.get("name"): case.find("failure") for case in suite if case.find("failure") is not None}
    assert sorted(failed) == ["IsbnIsDigits", "ecore/EveryMultiplicityConforms"]
    assert AWKWARD in failed["ecore/EveryMultiplicityConforms"].text
    assert [suite.get(key) for key in ("tests", "failures", "skipped")] == [str(len(suite)), "2", "1"]
    assert len(suite.findall("testcase/skipped")) == 1 and len(suite.find("testcase[@name='IsbnLength']")) == 0


@pytest.mark.parametrize("name", ["r.xmi", "r.hutn"])
def test_a_saved_report_is_a_model_that_leads_to_the_objects(weft, name):
    weft("validate", "draft.hutn", "-c", "constraints.lua", "-o", name, status=1)
    names = weft("query", name, 'model:all("Finding"):collect("element"):collect("name")').stdout
    assert names.splitlines() == ["Charles Darwin", "Frankenstein", "Beowulf"]


def test_an_unknown_format_lists_the_known(weft):
    assert "text, json, sarif, junit" in weft("validate", "town.hutn", "--format", "pdf", status=2).stderr


def test_a_finding_without_a_rule_is_refused_at_the_scripts_line(weft):
    weft.write("own.lua", 'local report = require("weft.findings").new("own")\nreport:add({ message = "m" })\n')
    assert weft("run", "own.lua", status=2).stderr.startswith("own.lua:2:1: error: a finding is a table with a rule")


def test_a_script_writes_several_suites_of_junit_xml(weft):
    script = """
        local broken = { name = "a<", seconds = 0.5, error = { message = '"', type = "T", text = { "x", "&" } } }
        local suites = {
          { name = "one", seconds = 1, cases = { broken, { name = "b", output = "said" } } },
          { name = "two", seconds = 2, cases = { { name = "c", skipped = { message = "later" } } } },
        }
        local stream = weft.output()
        require("weft.junit").write_all(stream, "all", suites)
        stream:close()
    """
    root = ElementTree.fromstring(weft.script(script).stdout)
    assert root.attrib == dict(name="all", tests="3", failures="0", errors="1", skipped="1", time="3.000")
    error = root.find("testsuite/testcase[@name='a<']/error")
    assert (error.attrib, error.text.split()) == ({"type": "T", "message": '"'}, ["x", "&"])
    assert root.findtext(".//system-out") == "said" and root[1].find("testcase/skipped").get("message") == "later"
