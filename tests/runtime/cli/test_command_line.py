"""Help, options, and the small commands."""

import json

import pytest


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ("covert", "there is no command 'covert'; did you mean 'convert'?"),
        ("transform", "there is no command 'transform'; see weft --help"),
        ("valid", "there is no command 'valid'; did you mean 'validate'?"),
        ("convert a --verbose", "convert has no option --verbose; see weft convert --help"),
        ("run a.xmi b.lua", "the script comes first: weft run b.lua a.xmi"),
        ("convert a --ouput b", "convert has no option --ouput; did you mean '--output'?"),
        ("convert a -o", "-o needs a value"),
        ("convert", "an argument is missing"),
        ("convert a b", "'b' is one argument too many"),
        ("convert a --seed x", "--seed takes a whole number, not 'x'"),
        ("convert a --map x", "--map takes URI=FILE, not 'x'"),
    ],
)
def test_a_wrong_command_line_is_explained(weft, arguments, cause):
    assert weft(*arguments.split(), status=2).stderr.splitlines()[0] == f"weft: error: {cause}"


def test_standard_input_and_names_in_any_script(shop):
    shop("convert", "-", "-o", "café 日本.xmi", input=shop.read("shop.xmi"))
    facts = json.loads(shop("info", "café 日本.xmi", "--format", "json").stdout)
    assert (facts["objects"], facts["diagrams"], facts["classes"]["shop.Item"]) == (4, [], 2)


def test_a_full_device_is_an_error(shop):
    assert "No space left" in shop("convert", "shop.xmi", "-o", "/dev/full", status=2).stderr


def test_query_prints_objects_with_their_places(shop):
    assert shop("query", "shop.xmi", 'all("Book")').stdout == "shop.xmi:4: Book 'atlas'\n"
    record = {"class": "Book", "label": "Book 'atlas'", "fragment": "1-23", "file": "shop.xmi", "line": 4}
    assert json.loads(shop("query", "shop.xmi", 'all("Book")', "--format", "json").stdout) == [record]
    assert shop("query", "shop.xmi", "root.nam", status=2).stderr.startswith("expression:1:1: error: class Shop has no")


def test_a_changed_copy_of_a_built_in_takes_its_place(shop):
    name = "runtime/cli/commands/info.lua"
    assert name in shop("builtin").stdout.split()
    shop("builtin", "runtime/cli/commands", "-o", "mine")
    shop.write(f"mine/{name}", shop.read(f"mine/{name}").replace('facts.objects, "object"', 'facts.objects, "thing"'))
    assert "4 things" in shop("info", "shop.xmi", "--builtins", "mine").stdout
    assert "has been changed" in shop("builtin", name, "-o", "mine", status=2).stderr


def test_a_notation_is_one_module_and_one_row(shop):
    shop("builtin", "transforms/formats.lua", "-o", "mine")
    row = '{ name = "count", module = "transforms.count", extensions = { "cnt" }, aliases = { "n" }, '
    row += 'writes = true, kind = "graph" }'
    shop.write("mine/transforms/formats.lua", shop.read("mine/transforms/formats.lua").rstrip("}\n") + row + "}")
    shop.write("mine/transforms/count.lua", "return { write = function(model, out) out:write(model:count()) end }")
    shop("convert", "shop.xmi", "-o", "shop.cnt", "--builtins", "mine")
    assert shop.read("shop.cnt") == shop("convert", "shop.xmi", "--format=n", "--builtins", "mine").stdout == "4"
    assert "try: weft paths shop.cnt" in shop("types", "shop.cnt", "--builtins", "mine", status=2).stderr


def test_types_describe_a_metamodel_and_the_api(shop):
    shop("types", "shop.ecore", "-o", "types")
    definitions = shop.read("types/types/shop.ecore.lua")
    assert "---@class shop.Book: shop.Item\n---@field isbn string\n" in definitions
    assert '---@alias shop.Size "small"|"large"' in definitions and "---@field items shop.Item[]" in definitions
    assert "---@class weft.Object" in shop.read("types/types/weft.lua")


@pytest.mark.parametrize("command", ["convert", "validate", "info"])
def test_a_format_has_any_letter_case(shop, command):
    assert json.loads(shop(command, "shop.xmi", "--format", "JSON").stdout)


def test_no_xmi_is_written_under_the_name_of_a_picture(shop):
    assert "written as .svg or .dot" in shop("convert", "shop.xmi", "-o", "shop.PNG", status=2).stderr
