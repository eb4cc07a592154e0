"""Diagnostics as records: their ids, their styles and their places."""

import json

import pytest


def records(weft, *arguments, **options):
    messages = weft(*arguments, "--diagnostics=json", status=2, **options).stderr
    return [json.loads(line) for line in messages.splitlines()]


@pytest.mark.parametrize(
    "words, id",
    [
        ("inof shop.xmi", "argument/unknown"),
        ("info", "argument/count"),
        ("info shop.xmi --fromat json", "option/unknown"),
        ("info shop.xmi --seed x", "option/value"),
        ("info shop.xmi --builtins nowhere", "option/value"),
        ("convert shop.xmi -o shop.png", "format/unknown"),
        ("convert shop.xmi -o shop.pict", "format/unsuitable"),
        ("query shop.xmi all'Itme'", "model/unknown-class"),
    ],
)
def test_every_style_shows_the_same_error(shop, words, id):
    text = shop(*words.split(), status=2).stderr
    assert shop(*words.split(), "--diagnostics", "IDS", status=2).stderr == text.replace("\n", f" [{id}]\n", 1)
    (record,) = records(shop, *words.split())
    assert record["id"] == id and text.endswith(f": error: {record['message']}\n")


def test_an_unknown_style_is_refused(weft):
    assert "--diagnostics takes text, ids or json" in weft("help", "--diagnostics", "xml", status=2).stderr


def test_an_error_keeps_its_id_and_place_when_a_rule_adds_a_note(shop):
    rule = 'rules:rule("R", { from = "Book", map = function(book) weft.raise("own/cause", book, "no") end })'
    shop.write("r.lua", f'local weft = require("weft")\nlocal rules = weft.transformation()\n{rule}\nreturn rules')
    (record,) = records(shop, "run", "r.lua", "shop.xmi")
    assert (record["id"], record["file"]) == ("own/cause", "shop.xmi") and "note: in rule 'R'" in record["message"]


def test_a_fault_of_weft_points_at_the_first_input(shop):
    command = 'return { usage = "", run = load("local none; return none.field", "=transforms/faulty.lua") }'
    shop.write("mine/runtime/cli/commands/plan.lua", command)
    (record,) = records(shop, "plan", "check", "shop.xmi", "shop.ecore", "--builtins", "mine", may_fault=True)
    assert (record["id"], record["file"]) == ("internal/fault", "shop.xmi")


@pytest.mark.parametrize(
    "code",
    [
        'require("weft.generation.regions").format("", "", { "#" })',
        'local v = weft.validation(); v:constraint("C", { on = "None", check = print }); v:apply(weft.inputs[1])',
    ],
)
def test_no_built_in_file_is_the_place_of_an_error(shop, code):
    shop.write("user.lua", f"load([[local weft = require('weft'); {code}]], '=transforms/built_in.lua')()")
    assert records(shop, "run", "user.lua", "shop.xmi")[0]["file"] == "user.lua"


def test_help_explains_an_id(weft):
    assert weft("help", "file/empty").stdout == "file/empty: An input holds nothing.\n"
    assert "did you mean 'file/empty'?" in weft("help", "file/emtpy", status=2).stderr
