"""What the engines write, read back by the tools that it is for. test_browsers.py runs it."""

import json
import os
import shutil
import sqlite3
import subprocess
import tempfile

import openpyxl
import pytest
from support import ROOT
from support.plans import AWKWARD, PIGGYBANK, expand, pool_of, quoted, visit, write_plan

TEXTS = [*AWKWARD, "carriage\r\nreturn\r"]
PICKLES = """
import { generateMessages } from "@cucumber/gherkin";
import { IdGenerator, SourceMediaType } from "@cucumber/messages";
import { readFileSync } from "node:fs";
const options = { includePickles: true, newId: IdGenerator.incrementing() };
const read = (path) => generateMessages(readFileSync(path, "utf8"), path, SourceMediaType.TEXT_X_CUCUMBER_GHERKIN_PLAIN, options);
console.log(JSON.stringify(process.argv.slice(1).flatMap(read)));
"""


@pytest.fixture
def awkward(weft):
    """A plan with a test for each awkward text, and awkward names."""
    name = quoted('it\'s "<id>" */ \\ \n # `${x}` \u2028 naïve')
    scenario = f'scenarios: Scenario {name} {{ data: "d"  description: {name}  tags: {name}, "skip" }}'
    steps = f'steps: Group {name} {{ steps: {visit("${text}")} }}'
    write_plan(weft, f"cases: Case {name} {{ {steps} {scenario} }}", beside=pool_of("d", "text", TEXTS))


def generate(weft, engine, output, plan="plan.hutn", status=0):
    return weft("plan", "generate", plan, "--engine", engine, "-o", output, status=status)


def test_sqlite_loads_it_twice_and_keeps_results(weft, awkward):
    generate(weft, "sql", "plan.sql")
    generate(weft, "sql", "bank.sql", PIGGYBANK / "plan.hutn")
    result = "INSERT INTO weft_result (test_id, verdict) VALUES ('T', 'pass');"
    script = (
        "PRAGMA foreign_keys = ON;\n" + weft.read("plan.sql") + result + weft.read("bank.sql") + weft.read("plan.sql")
    )
    subprocess.run(["sqlite3", "-bail", weft.folder / "plan.db"], input=script.encode(), check=True)
    database = sqlite3.connect(weft.folder / "plan.db")
    query = "SELECT value FROM weft_argument JOIN weft_test t ON id = test_id WHERE project = 'P' ORDER BY t.position"
    assert [value for value, in database.execute(query)] == TEXTS
    ids = [id for id, in database.execute("SELECT id FROM weft_test WHERE project = 'PiggyBank'")]
    assert sorted(ids) == sorted(test["id"] for test in expand(weft, plan=PIGGYBANK / "plan.hutn"))
    assert database.execute("SELECT count(*) FROM weft_result").fetchone() == (1,)


@pytest.fixture
def psql():
    """Runs psql on a server of this test's own, which listens on a socket in its folder alone."""
    programs = sorted(ROOT.joinpath("/usr/lib/postgresql").glob("*/bin/initdb"))
    if not programs:
        pytest.skip("PostgreSQL is absent")
    with tempfile.TemporaryDirectory() as folder:
        user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
        if user:
            shutil.chown(folder, user)

        def call(program, *arguments, **options):
            command = [programs[-1].with_name(program), *arguments]
            return subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.PIPE, **options).stdout

        call("initdb", "data", "--no-sync", "--encoding=UTF8", "--locale=C")
        call("pg_ctl", "start", "-D", "data", "-l", "log", "-o", f"-c listen_addresses= -c fsync=off -k {folder}")
        try:
            yield lambda text, *options: call(
                "psql", "-Xq", "-h", folder, "-v", "ON_ERROR_STOP=1", *options, "postgres", input=text.encode()
            )
        finally:
            call("pg_ctl", "stop", "-D", "data", "-m", "immediate")


@pytest.mark.unsanitized
def test_postgresql_loads_it_and_gives_results_back(weft, awkward, psql):
    generate(weft, "postgresql", "plan.sql")
    generate(weft, "postgresql", "bank.sql", PIGGYBANK / "plan.hutn")
    psql(weft.read("plan.sql") + weft.read("bank.sql") + weft.read("plan.sql"))
    query = "SELECT json_agg(value ORDER BY t.position) FROM weft_argument JOIN weft_test t ON id = test_id"
    assert json.loads(psql(query + " WHERE project = 'P'", "-At")) == TEXTS
    psql("INSERT INTO weft_result SELECT id, 'pass', NULL, now(), 0.5 FROM weft_test WHERE project = 'PiggyBank'")
    for name, options in [("rows.csv", ["--csv"]), ("rows.txt", [])]:
        weft.write(name, psql("SELECT * FROM weft_result", *options))
        summary = weft("plan", "results", PIGGYBANK / "plan.hutn", name, "--results", name + ".results").stderr
        assert "PiggyBank: pass (13 pass)" in summary


@pytest.mark.unsanitized
def test_cucumbers_parser_reads_the_features(weft, awkward):
    generate(weft, "gherkin", "own")
    generate(weft, "gherkin", "bank", PIGGYBANK / "plan.hutn")
    command = ["node", "--input-type=module", "-e", PICKLES, *sorted(weft.folder.glob("*/*.feature"))]
    messages = json.loads(subprocess.check_output(command, cwd=ROOT))
    assert [message for message in messages if "pickle" not in message] == []
    bank, own = ([m["pickle"] for m in messages if f"/{name}/" in m["pickle"]["uri"]] for name in ("bank", "own"))
    assert sorted(p["name"][-15:-1] for p in bank) == sorted(
        t["id"] for t in expand(weft, plan=PIGGYBANK / "plan.hutn")
    )
    assert [json.loads(p["steps"][0]["text"].removeprefix("I open ")).replace("${$}", "$") for p in own] == TEXTS


def test_the_workbook_holds_text_as_it_is(weft, awkward):
    generate(weft, "manual", "tests.xlsx")
    rows = list(openpyxl.load_workbook(weft.folder / "tests.xlsx")["Tests"].iter_rows(values_only=True))
    actions = [openpyxl.utils.escape.unescape(row[3]) for row in rows if row[2] == "action"]
    assert actions == [f"open “{text}”" for text in TEXTS]


@pytest.mark.unsanitized
def test_awkward_names_leave_the_code_whole(weft, awkward):
    generate(weft, "selenium", "py")
    generate(weft, "playwright", "js")
    command = ["/usr/bin/python3", "-B", "-m", "pytest", "--collect-only", "-q", "--strict-markers", "-m", "not skip"]
    collected = subprocess.check_output(command, cwd=weft.folder / "py", text=True)
    assert all(test["id"] in collected for test in expand(weft))
    subprocess.run(["node", "--check", weft.folder / "js/s.spec.js"], check=True)


def test_both_stages_are_valid_models(weft):
    weft("plan", "generate", PIGGYBANK / "plan.hutn", "--engine", "selenium", "--keep", "kept", "-o", "out")
    counts = "#model:all('Scenario') .. ' ' .. #model:all('Test')"
    for name, expected in [("structure.xmi", "10 0"), ("platform.xmi", "10 13")]:
        weft("validate", f"kept/{name}")
        assert weft("query", f"kept/{name}", counts).stdout.strip() == expected


def test_generating_again_removes_stale_tests_and_spares_the_users_files(weft):
    weft("plan", "generate", PIGGYBANK / "plan.hutn", "--engine", "playwright", "-o", "out")
    weft.write("out/package.json", "{}")
    weft("plan", "generate", PIGGYBANK / "plan.hutn", "--engine", "playwright", "-o", "out", "--suite", "Logout")
    assert [path.name for path in weft.folder.glob("out/*.spec.js")] == ["account-logout.spec.js"]
    assert weft.read("out/package.json") == "{}"
    weft.write("mine/conftest.py", "mine")
    assert "Weft did not write this one" in generate(weft, "selenium", "mine", PIGGYBANK / "plan.hutn", 2).stderr
    assert [path.name for path in (weft.folder / "mine").iterdir()] == ["conftest.py"]


def test_an_engine_can_be_copied_or_extended(weft):
    drag = 'Pool "p" { elements: Action "drag" { inputs: "from" } }'
    write_plan(weft, f'cases: Case "c" {{ steps: {visit("x")}, Do "drag" {{ with: "from = a" }} }}', beside=drag)
    weft.write("more/engine.lua", 'return { extends = "selenium", elements = { drag = "web.drag(${from})" } }')
    weft.write("more/web.py", "# mine\n")
    generate(weft, "./more", "out")
    assert '    web.open("x")\n    web.drag("a")\n' in weft.read("out/test_s.py")
    assert weft.read("out/web.py") == "# mine\n"

    weft("builtin", "templates/engines/playwright", "-o", ".")
    script = weft.read("templates/engines/playwright/engine.lua")
    weft.write(
        "templates/engines/playwright/engine.lua",
        script.replace('["reload"] = "page.reload()"', 'drag = "go(${from})"'),
    )
    assert 'await go("a");' in weft("plan", "generate", "plan.hutn", "--engine", "templates/engines/playwright").stdout


def test_an_engine_can_be_added(weft):
    write_plan(weft, f'cases: Case "c" {{ configure: "a = 1, 2"  steps: {visit("x")} }}')
    weft.write("ids/list.csv.tpl", "test,verdict\n<% for _, t in ipairs(tests) do %>\n<%= t.id %>,pass\n<% end %>\n")
    weft.write(
        "ids/engine.lua",
        """
        return {
          generate = function(platform, output)
            output:render("list.csv", "list.csv.tpl", { tests = platform:eResource():all("Test") })
          end,
          run = function(job) return { "cp", "list.csv", job.results } end,
        }""",
    )
    summary = weft("plan", "run", "plan.hutn", "--engine", "ids").stderr
    assert "added 2 executions of ids" in summary and "P: pass (2 pass)" in summary


@pytest.mark.unsanitized
@pytest.mark.parametrize(
    "members, message",
    [
        (
            'generate = function(platform) require("weft").fail(platform.elements[1], "no") end',
            "plan.hutn:6:26: error: no",
        ),
        (
            'extends = "selenium", elements = { open = 5 }',
            "mine/engine.lua: error: the code for 'open' must be a string",
        ),
        ('extends = "selenium", language = {}', "mine/engine.lua: error: a language needs 'spelling'"),
    ],
)
def test_a_message_of_an_engine_points_at_the_users_files(weft, members, message):
    write_plan(weft, f'cases: Case "c" {{ steps: {visit("x")} }}')
    weft.write("mine/engine.lua", f"return {{ {members} }}")
    assert weft("plan", "generate", "plan.hutn", "--engine", "mine", status=2).stderr == message + "\n"
