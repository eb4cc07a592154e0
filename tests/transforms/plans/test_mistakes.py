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
        ("run = print, " + generating('o:put("a")'), "'text'"),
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


def test_a_wrong_argument_is_placed_at_its_call(weft):
    weft.write("a.lua", 'local plans = require("weft.plans")\nplans.expand(3)')
    found = json.loads(weft("run", "a.lua", "--diagnostics", "json", status=2, may_fault=True).stderr)
    assert (found["file"], found["line"]) == ("a.lua", 2)


def test_false_is_as_good_as_absent_and_other_members_are_free(weft):
    write_plan(weft, f'cases: Case "c" {{ steps: {visit("x")} }}')
    members = "extends = false, elements = false, name = 3, lenient = 1, run = true, own = {}, "
    weft.write("mine/engine.lua", "return { " + members + generating('o:put("a", 1).main = true') + " }")
    assert weft("plan", "generate", "plan.hutn", "--engine", "mine").stdout == "1"
