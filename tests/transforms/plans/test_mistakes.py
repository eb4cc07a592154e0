"""A mistake in a user's engine or script is blamed on that file."""

import json

import pytest
from support.plans import visit, write_plan

pytestmark = pytest.mark.unsanitized

LANGUAGE = 'spelling = string.lower, reserved = "", text = function() return "t" end, patterns = { call = "${call}" }'


def generating(statements):
    return f"generate = function(p, o) {statements} end"


def writing(members="", code="go(${url})"):
    writer = f'require("weft.plans.code").writer(p, o.engine, {{ {LANGUAGE}, {members} }})'
    return f'elements = {{ open = "{code}" }}, ' + generating(writer + ':script(p:eResource():all("Script")[1])')


def problem(weft, *arguments):
    write_plan(weft, f'cases: Case "c" {{ steps: {visit("x")} }}')
    return json.loads(weft(*arguments, "--diagnostics", "json", status=2).stderr)


@pytest.mark.parametrize(
    "members, words",
    [
        ("extends = 3", "'extends' of the engine must be a string, not a number"),
        ('extends = "playwright", elements = 3', "'elements'"),
        ('extends = "selenium", name = {}', "'name'"),
        ('extends = "sql", run = true', "'run'"),
        ('extends = "sql", run = print, results = {}', "'results'"),
        ('extends = "sql", run = function() return "ls" end', "the result of 'run'"),
        ('extends = "sql", run = function() return {} end', "the first word"),
        ("run = print, " + generating('o:put("a", "b").guard = true'), "'guard'"),
        ("run = print, " + writing("patterns = {}"), "the pattern 'call'"),
        ("run = print, " + writing("reserved = {}"), "'reserved'"),
        ("run = print, " + writing("text = function() end"), "the result of 'text'"),
        ("run = print, " + writing(code="${url|f}"), "no filter 'f'"),
        ("run = print, " + writing("filters = { f = 1 }", "${url|f}"), "a filter"),
    ],
)
def test_a_faulty_engine(weft, members, words):
    weft.write("mine/engine.lua", f"return {{ {members} }}")
    found = problem(weft, "plan", "run", "plan.hutn", "--engine", "mine")
    assert (found["id"], found["file"]) == ("plan/faulty-engine", "mine/engine.lua") and words in found["message"]


@pytest.mark.parametrize(
    "call",
    [
        'o:put("a")',
        'o.put("a", "b")',
        "o:copy()",
        'o:render("a", "b")',
        'require("weft.plans.lines").of(p)',
        'require("weft.plans.lines").words(3)',
        'require("weft.plans.lines").values(p)',
        'require("weft.plans.code").writer(p, {})',
        'require("weft.plans.code").browser()',
        'require("weft.plans.results").read_rows()',
    ],
)
def test_a_wrong_argument_in_an_engine(weft, call):
    weft.write("mine/engine.lua", f"return {{\n{generating(call)} }}")
    found = problem(weft, "plan", "generate", "plan.hutn", "--engine", "mine")
    assert (found["id"], found["file"], found["line"]) == ("script/error", "mine/engine.lua", 2)


@pytest.mark.parametrize(
    "call",
    [
        "plans.open()",
        'plans.open("plan.hutn", { "a" })',
        'plans.check("plan.hutn")',
        "plans.check(plan, { 3 })",
        "plans.expand(3)",
        "plans.expand(plan, { strength = -1 })",
        "plans.expand(plan, { shard = 1 })",
        'plans.generate(plan, "sql")',
        "plans.verdicts(plans.expand(plan), 3)",
        'plans.expand(plan).scenarios[1]:value("site")',
    ],
)
def test_a_wrong_argument_in_a_script(weft, call):
    weft.write("a.lua", f'local plans = require("weft.plans"); local plan = plans.open("plan.hutn")\n{call}')
    found = problem(weft, "run", "a.lua", "--allow-read", ".")
    assert (found["id"], found["file"], found["line"]) == ("script/error", "a.lua", 2)


def test_false_is_as_good_as_absent_and_other_members_are_free(weft):
    write_plan(weft, f'cases: Case "c" {{ steps: {visit("x")} }}')
    members = "extends = false, elements = false, name = 3, lenient = 1, run = true, own = {}, "
    weft.write("mine/engine.lua", "return { " + members + generating('o:put("a", 1).main = true') + " }")
    assert weft("plan", "generate", "plan.hutn", "--engine", "mine").stdout == "1"
