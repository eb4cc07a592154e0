"""Results come back into a plan, roll up, and are never lost."""

import fcntl
import json
import os
import signal
import sqlite3
import subprocess
from html.parser import HTMLParser
from xml.sax.saxutils import quoteattr

import openpyxl
import pytest
from support.plans import executions, expand, verdicts, visit, write_plan

pytestmark = pytest.mark.unsanitized  # All of it is Lua; test_engines.py takes the same C under the sanitizers.

STEPS = f"""steps: {visit("${password}")},
  Check "title is" {{ with: "title = a" }}, weak Check "title is" {{ with: "title = b" }}"""
REQUIREMENTS = 'Requirement "R1" { description: "first" }  Requirement "R2";  Requirement "R3";'
WARNING = "<system-out>noise\nweft-warning: the title is off\n</system-out>"


@pytest.fixture
def ids(weft):
    """The tests of S/a, twice, and of S/T/b."""
    cases = f"""cases: Case "a" {{ covers: "R1"  configure: "n = 1, 2"  {STEPS} }}
        suites: Suite "T" {{ covers: "R2"  cases: Case "b" {{ {STEPS} }} }}"""
    write_plan(weft, cases, beside=REQUIREMENTS, project=r'with: "password = hu\"sh"')
    return [test["id"] for test in expand(weft)]


def junit(weft, bodies, name="junit.xml", stamp="2025-01-01T10:00:00"):
    cases = "".join(f'<testcase name="test_x[{id}]" time="0.5">{body}</testcase>' for id, body in bodies)
    return weft.write(name, f'<testsuites><testsuite timestamp="{stamp}">{cases}</testsuite></testsuites>'.encode())


def report(weft, *arguments, status=0):
    return json.loads(weft("plan", "results", "plan.hutn", *arguments, "--format", "json", status=status).stdout)


def stored(weft):
    return {path.name: path.read_bytes() for path in sorted(weft.folder.glob("plan.results/*.xmi"))}


@pytest.mark.parametrize(
    "bodies, first, project, status",
    [
        (["", "", ""], "pass", "pass", 0),
        (["", WARNING, ""], "warning", "warning", 0),
        ([WARNING, "<failure/>", "<error/>"], "fail", "fail", 1),
        (["", "", "<error/>"], "pass", "error", 1),
        (["", "<skipped/>", ""], "incomplete", "incomplete", 0),
        (["", ""], "pass", "incomplete", 0),
    ],
)
def test_verdicts_roll_up(weft, ids, bodies, first, project, status):
    found = verdicts(report(weft, junit(weft, zip(ids, bodies)), status=status))
    assert (found["S/a"], found["S"], found[""]) == (first, project, project)


def test_runs_are_added_and_nothing_else_changes(weft, ids):
    plan = weft.read("plan.hutn")
    assert report(weft)["verdict"] == "not run"
    report(weft, junit(weft, zip(ids, ["", "", "<failure/>"])), "--engine", "selenium", status=1)
    first = stored(weft)
    assert (
        "have been added before"
        in weft("plan", "results", "plan.hutn", "junit.xml", "--engine", "selenium", status=1).stderr
    )
    assert stored(weft) == first

    other = report(weft, junit(weft, [(ids[2], "")], stamp="2025-01-02T10:00:00"), "--engine", "playwright", status=0)
    assert other["verdict"] == "incomplete" and report(weft, status=1)["verdict"] == "fail"
    report(weft, "junit.xml", "--engine", "selenium")
    last = report(weft)
    assert [(run["engine"], run["verdict"]) for run in last["history"]] == [
        ("selenium", "fail"),
        ("playwright", "pass"),
        ("selenium", "pass"),
    ]
    assert [(c["test"], c["from"], c["to"]) for c in last["history"][2]["changes"]] == [(ids[2], "fail", "pass")]
    assert last["verdict"] == "pass" and first.items() < stored(weft).items() and weft.read("plan.hutn") == plan
    for name in stored(weft):
        weft("validate", f"plan.results/{name}")


@pytest.mark.parametrize(
    "failed, passed, verdict",
    [
        ("2025-03-01T00:00:00", "2025-02-28T23:59:59.5", "fail"),
        ("2025-01-01T10:00:00Z", "2025-01-01T11:30:00+02:00", "fail"),
        ("2025-01-01T01:00:00+0530", "2024-12-31 12:00:00-08:00", "pass"),
        ("2025-01-02", "1.1.2025", "fail"),
        ("2025-01-02T10:00:00", "2025-01-02", "pass"),
        ("2025-01-02T10:00:00", "", "pass"),
        ("", "2020-01-01T10:00:00", "pass"),
    ],
)
def test_the_latest_by_time_decides_and_else_the_last_added(weft, ids, failed, passed, verdict):
    report(weft, junit(weft, [(ids[2], "<failure/>")], stamp=failed), status=1)
    found = report(weft, junit(weft, [(ids[2], "")], stamp=passed), status=int(verdict == "fail"))
    assert verdicts(found)["S/T"] == verdict and len(found["history"][1]["changes"]) == (verdict == "pass")


def test_a_tests_own_time_beats_its_suites_and_one_file_may_hold_two_runs(weft, ids):
    own = "<system-out>weft-time: 2025-01-01T08:00:00+00:00</system-out>"
    suites = [("09", "<failure/>"), ("17", own)]
    suite = '<testsuite timestamp="2025-01-01T{}:00:00"><testcase name="{id}">{}</testcase></testsuite>'
    weft.write("both.xml", f"<testsuites>{''.join(suite.format(*each, id=ids[2]) for each in suites)}</testsuites>")
    found = report(weft, "both.xml", status=1)
    assert found["history"][0]["counts"] == {"fail": 1, "pass": 1} and verdicts(found)["S/T"] == "fail"


def test_an_unreadable_run_is_named_and_leaves_unknown_what_it_may_decide(weft, ids):
    report(weft, junit(weft, [(ids[0], "<failure/>"), (ids[2], "")]), "--engine", "my-own", status=1)
    report(weft, junit(weft, [(ids[2], "")]), "--engine", "selenium")
    damaged = f"plan.results/{list(stored(weft))[1]}"
    weft.write(damaged, weft.read(damaged)[:-30])
    result = weft("plan", "results", "plan.hutn", "--format", "json", status=2)
    assert result.stderr.startswith(damaged) and json.loads(result.stdout)["unreadable"] == [damaged]
    assert [verdicts(json.loads(result.stdout))[path] for path in ("S/a", "S/T")] == ["fail", "unknown"]
    assert verdicts(report(weft, "--engine", "my-own", status=1))["S/T"] == "pass"
    # Only a result without a time is sure to come after it.
    for stamp, verdict in [("2025-06-01T10:00:00", "unknown"), ("", "pass")]:
        found = report(weft, junit(weft, [(ids[2], "")], stamp=stamp), "--engine", "selenium", status=2)
        assert verdicts(found)["S/T"] == verdict
    weft("plan", "results", "plan.hutn", "-o", "report.html", status=2)
    assert damaged.split("/")[1] in weft.read("report.html")


def test_data_is_kept_and_secrets_are_not(weft, ids):
    message = quoteattr('typed hu"sh as ' + json.dumps('hu"sh'))
    [execution] = executions(report(weft, junit(weft, [(ids[1], f"<failure message={message}/>")]), status=1))
    assert execution["data"] == ["password = ***", "n = 2"] and execution["messages"] == ['typed *** as "***"']
    assert (execution["time"], execution["seconds"]) == ("2025-01-01T10:00:00", 0.5)
    assert all(b"sh" not in content.split(b"<groups")[1] for content in stored(weft).values())


def test_a_case_without_steps_does_not_pass(weft):
    write_plan(weft, 'cases: Case "later";', project=f"setUp: {visit('x')}")
    assert "warning: 'later' has no steps" in weft("plan", "check", "plan.hutn").stdout
    assert report(weft, junit(weft, [(expand(weft)[0]["id"], "")]))["verdict"] == "blocked"


def test_results_for_other_tests(weft, ids):
    stray = ("T-000000000000", "")
    assert "left out 1 result" in weft("plan", "results", "plan.hutn", junit(weft, [(ids[0], ""), stray])).stderr
    before = stored(weft)
    for name, content, message in [
        ("stray.xml", junit(weft, [stray]).read_bytes(), "no result is for a test of plan.hutn"),
        ("cut.xml", b"<testsuite><testcase", "cut.xml:1:"),
        ("page.xml", b"<html/>", "this is no JUnit XML"),
        ("other.csv", b"a,b\n1,2\n", "these are no results"),
        ("odd.csv", f"test_id,verdict\n{ids[0]},maybe\n".encode(), "odd.csv:2:1: error: 'maybe' is no verdict"),
    ]:
        assert message in weft("plan", "results", "plan.hutn", weft.write(name, content), status=2).stderr
    assert stored(weft) == before


@pytest.mark.parametrize(
    "marks, expected",
    [
        ({"test": "Pass"}, "pass"),
        ({"check": "OK", "weak check": "passed"}, "pass"),
        ({"check": "✓", "weak check": "FAIL"}, "warning"),
        ({"test": "pass", "check": "Failed"}, "fail"),
        ({"action": "pass"}, "blocked"),
    ],
)
def test_a_filled_in_workbook(weft, ids, marks, expected):
    weft("plan", "generate", "plan.hutn", "--engine", "manual", "-o", "tests.xlsx")
    book = openpyxl.load_workbook(weft.folder / "tests.xlsx")
    for row in book["Tests"].iter_rows(min_row=2):
        if row[0].value == ids[2] and row[2].value in marks:
            row[5].value, row[6].value = marks[row[2].value], "видно"
    book["Tests"].insert_rows(1, 2)
    book["Tests"]["A1"] = "Tested on Monday"
    book.save(weft.folder / "tests.xlsx")
    [execution] = executions(report(weft, "tests.xlsx", status=None))
    assert (execution["engine"], execution["verdict"]) == ("manual", expected) and "видно" in execution["messages"][0]
    refusal = weft("plan", "generate", "plan.hutn", "--engine", "manual", "-o", "tests.xlsx", status=2)
    assert "has been filled in" in refusal.stderr


def test_the_rows_of_the_sql_platform_are_added_once(weft, ids):
    database = sqlite3.connect(weft.folder / "plan.db", isolation_level=None)
    database.executescript(weft("plan", "generate", "plan.hutn", "--engine", "sql").stdout)
    insert = "INSERT INTO weft_result VALUES (?, ?, ?, ?, 1.5)"
    database.executemany(insert, [(id, "fail", 'a,\n"b"', "2025-01-01 10:00:00") for id in ids])
    assert executions(report(weft, "plan.db", status=1))[0]["messages"] == ['a,\n"b"']
    for number, options in enumerate([["-csv", "-header"], ["-json"], ["-header"]]):
        database.execute(insert, (ids[number], "pass", None, "2025-01-02 10:00:00"))
        database.execute("UPDATE weft_result SET message = NULL")
        weft.write(
            "rows", subprocess.check_output(["sqlite3", *options, weft.folder / "plan.db", "SELECT * FROM weft_result"])
        )
        assert report(weft, "rows", status=None)["history"][-1]["counts"] == {"pass": 1}
    assert report(weft)["verdict"] == "pass"
    database.execute("INSERT INTO weft_schema VALUES (2)")
    assert "needs a later Weft" in weft("plan", "results", "plan.hutn", "plan.db", status=2).stderr


def test_coverage_and_changed_requirements(weft, ids):
    before = report(weft, junit(weft, zip(ids, ["", "<failure/>", ""])), status=1)
    assert [(r["name"], r["verdict"], r["tests"]) for r in before["requirements"]] == [
        ("R1", "fail", ids[:2]),
        ("R2", "pass", ids[2:]),
        ("R3", "uncovered", []),
    ]
    assert before["affected"] == []
    weft.write("plan.hutn", weft.read("plan.hutn").replace('"first"', '"reworded"'))
    assert report(weft, "--changed", "R2", status=1)["affected"] == [
        {"requirement": "R1", "tests": ids[:2]},
        {"requirement": "R2", "tests": ids[2:]},
    ]
    assert report(weft, junit(weft, [(ids[0], "")], stamp="2025-02-01T10:00:00"), status=1)["affected"] == [
        {"requirement": "R1", "tests": ids[1:2]}
    ]
    text = weft("plan", "results", "plan.hutn", "--report", "all", status=1).stdout
    assert "fail        R1: reworded (1 fail, 1 pass; reworded since)\n" in text
    assert f"Affected by R1\nfail        {ids[1]}  S/a [n=2]\n" in text


def test_the_page_keeps_text_as_text(weft, ids):
    class Page(HTMLParser):
        tags, text = set(), ""

        def handle_starttag(self, tag, _):
            self.tags.add(tag)

        def handle_data(self, data):
            self.text += data

    message = "</pre><script>alert(1)</script>"
    results = junit(weft, [(ids[0], f"<failure message={quoteattr(message)}/>")])
    weft("plan", "results", "plan.hutn", results, "--changed", "R2", "-o", "report.html", status=1)
    page = Page()
    page.feed(weft.read("report.html"))
    assert "script" not in page.tags
    assert all(words in page.text for words in [message, "P: fail", "Requirements", "Affected by R2", "History"])


def killed_at(event, folder):
    """Options for a run that the kernel kills as soon as it causes that event in the folder."""

    def watch():
        descriptor = os.open(folder, os.O_RDONLY)
        os.set_inheritable(descriptor, True)
        fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(descriptor, fcntl.F_NOTIFY, event)

    return {"preexec_fn": watch, "close_fds": False, "status": -signal.SIGKILL}


def test_killing_results_loses_nothing(weft):
    digits = "0, 1, 2, 3, 4, 5, 6, 7, 8, 9"
    write_plan(
        weft, f'cases: Case "c" {{ configure: "a = {digits}; b = {digits}; c = {digits}"  steps: {visit("x")} }}'
    )
    ids = [line.split()[0] for line in weft("plan", "expand", "plan.hutn").stdout.splitlines()]
    weft("plan", "results", "plan.hutn", junit(weft, [(id, "") for id in ids]))
    plan = weft.read("plan.hutn")
    # While the earlier runs are read; when the new one's file is empty; when it has bytes; when it has its name.
    for step, event in enumerate([fcntl.DN_ACCESS, fcntl.DN_CREATE, fcntl.DN_MODIFY, fcntl.DN_RENAME]):
        before = stored(weft)
        results = junit(weft, [(id, "") for id in ids], stamp=f"2025-03-01T10:00:0{step}")
        weft("plan", "results", "plan.hutn", results, **killed_at(event, weft.folder / "plan.results"))
        assert before.items() <= stored(weft).items() and weft.read("plan.hutn") == plan
        assert len(stored(weft)) == len(before) + (event == fcntl.DN_RENAME)
        history = report(weft, results)["history"]
        assert [run["counts"] for run in history] == [{"pass": 1000}] * (step + 2)


def test_a_file_that_was_added_for_some_tests_can_be_added_for_the_others(weft, ids):
    junit(weft, zip(ids, ["<failure/>", "", ""]))
    assert "--suite does not choose" in weft("plan", "results", "plan.hutn", "junit.xml", "--suite", "T").stderr
    for _ in range(2):
        found = report(weft, "junit.xml", status=1)
        assert [run["counts"] for run in found["history"]] == [{"pass": 1}, {"fail": 1, "pass": 1}]
    assert "no run of junt, only of junit" in weft("plan", "results", "plan.hutn", "--engine", "junt").stderr
    assert "name the plan first" in weft("plan", "results", "junit.xml", status=2).stderr


def test_a_testers_remark_without_a_verdict_is_not_lost(weft, ids):
    rows = [f"{ids[0]},,test,pass,", f"{ids[0]},1,action,,slow", f"{ids[1]},2,check,,broken"]
    weft.write("t.csv", "\n".join(["Test case,Step,Kind,Verdict,Actual result", *rows]))
    result = weft("plan", "results", "plan.hutn", "t.csv", "--format", "json")
    assert f"t.csv:4:1: warning: {ids[1]} has an actual result but no verdict" in result.stderr
    assert [execution["messages"] for execution in executions(json.loads(result.stdout))] == [["step 1: slow"]]


def test_a_timeout_of_playwright_names_its_target(weft, ids):
    cause = "locator.click: Timeout 1000ms exceeded."
    details = f"  s.spec.js:3:1 › a\n\n    TimeoutError: {cause}\n    Call log:\n      - waiting for locator('#ok')\n\n  3 | x"
    junit(weft, [(ids[0], f'<failure message="{cause}">{details}</failure>')])
    [execution] = executions(report(weft, "junit.xml", status=1))
    assert execution["messages"] == ["locator.click: Timeout 1000ms exceeded, waiting for locator('#ok')"]
