"""A mistake in a user's viewpoint is blamed on its file."""

import json
import shutil

import pytest
from support import ROOT

pytestmark = pytest.mark.unsanitized

CONFORM = ("conform", "view.hutn", "--viewpoints", "naming", "--sources", "src", "--diagnostics", "json")


@pytest.fixture(autouse=True)
def naming(weft):
    shutil.copytree(ROOT / "examples/viewpoints/naming", weft.folder / "naming")
    weft.write("view.hutn", 'Naming { Family "a" { path: "a"  suffix: "x" } Family "b" { path: "b"  suffix: "x" } }')
    weft.write("src/a/init.lua", 'require("b")')
    weft.write("src/b/init.lua", "return {}")


def criterion(fields):
    return f'parts = {{ "Family" }}, criteria = {{ {{ id = "c", about = "C", {fields} }} }}'


def problem(weft, members, *options):
    weft.write("naming/criteria.lua", f"return {{\n{members} }}")
    found = json.loads(weft(*(options or CONFORM), status=2).stderr)
    assert found["file"].endswith("naming/criteria.lua")
    return found


@pytest.mark.parametrize(
    "members, words",
    [
        ("criteria = { 3 }", "'criteria' of the viewpoint must be a list of tables, not one that holds a number"),
        ('parts = "Family", criteria = {}', "'parts'"),
        ('parts = { "Nope" }, criteria = {}', "Nope"),
        ("parts = { 3 }, criteria = {}", "'parts'"),
        ("limits = {}, criteria = {}", "'limits'"),
        ("facts = 3, criteria = {}", "'facts'"),
        ("facts = function() return {} end, criteria = {}", "the result of 'facts'"),
        (criterion("check = 3"), "'check' of criterion 1"),
        (criterion("forbids = true"), "'forbids'"),
        (criterion("forbids = function() return {} end"), "the result of 'forbids'"),
        (criterion("check = print, applies = true"), "'applies'"),
        (criterion("check = print, category = {}"), "'category'"),
    ],
)
def test_a_faulty_definition(weft, members, words):
    found = problem(weft, members)
    assert found["id"] == "viewpoint/invalid" and words in found["message"]


def test_a_criterion_of_views_that_asks_about_code(weft):
    members = criterion('evidence = "views", check = function(check) check:each("Family") end')
    weft.write("other.hutn", 'Decomposition { Module "a" { path: "a" } }')
    assert "'evidence'" in problem(weft, members, *CONFORM[:4], *CONFORM[6:], "other.hutn")["message"]


def test_constraints_that_are_no_validation(weft):
    weft.write("naming/constraints.lua", "return {}")
    found = json.loads(weft(*CONFORM, status=2).stderr)
    assert found["id"] == "viewpoint/invalid" and found["file"].endswith("naming/constraints.lua")


@pytest.mark.parametrize(
    "call",
    [
        "check:report_units(3)",
        "check.report_units(print)",
        'check:report_units(function() return "no", "a" end)',
        'check:report("no")',
        'check:report({ element = "a" }, "no")',
        'check:report({}, "%d", "no")',
        'check:report_references({ 3 }, "no")',
        "check:references(check.mapping.units)",
        "check:once()",
        "check.view:all()",
        "check.mapping:owners(check.mapping.units[1])",
        'check.code:targets("a")',
        'require("weft.viewpoints.classes").supertypes("a")',
        'require("weft.viewpoints.constraints").contained()',
        'require("weft.viewpoints.criteria").operation()',
        'require("weft.viewpoints.elements").parent("a")',
        'require("weft.viewpoints.files").matches("*")',
    ],
)
def test_a_wrong_argument(weft, call):
    found = problem(weft, criterion(f"check = function(check) {call} end"))
    assert (found["id"], found["line"]) == ("script/error", 2)
