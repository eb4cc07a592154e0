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


def problem(weft, members, **options):
    weft.write("naming/criteria.lua", f"return {{\n{members} }}")
    found = json.loads(weft(*CONFORM, status=2, **options).stderr)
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


def test_constraints_that_are_no_validation(weft):
    weft.write("naming/constraints.lua", "return {}")
    found = json.loads(weft(*CONFORM, status=2).stderr)
    assert found["id"] == "viewpoint/invalid" and found["file"].endswith("naming/constraints.lua")


@pytest.mark.parametrize("call", ["check:report_units(3)", 'check:report({}, "%d", "no")', "check:once()"])
def test_a_wrong_argument_is_placed_at_its_call(weft, call):
    assert problem(weft, criterion(f"check = function(check) {call} end"), may_fault=True)["line"] == 2
