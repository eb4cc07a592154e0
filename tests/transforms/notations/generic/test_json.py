"""Models as JSON, beside what Python's json module reads and writes."""

import json

import pytest

METAMODEL = """
    @namespace(uri="urn:test:shop", prefix="s")
    package shop;
    class Item {
      attr String name; attr int stock; attr EBigDecimal price; attr String[*] notes; attr String unit = "kg";
      val Item[*] parts; val Label[*] labels; ref Item next;
    }
    mapentry Label : String -> String;
"""
ITEM = "urn:test:shop#//Item"


@pytest.fixture(autouse=True)
def metamodel(weft):
    weft.write("shop.emf", METAMODEL)


def rewritten(weft, text):
    weft.write("m.json", text.encode())
    return json.loads(weft("convert", "--reformat", "m.json", "--format", "json").stdout)


@pytest.mark.parametrize("layout", [{}, {"indent": "\t"}, {"sort_keys": True, "ensure_ascii": False}])
def test_what_is_read_is_written_again(weft, layout):
    part = {"eClass": ITEM, "_id": "p", "name": '{"1": é\n😀}', "unit": None, "next": {"$ref": "/"}}
    document = {"eClass": ITEM, "stock": -3, "notes": ["", "2"], "next": {"$ref": "p"}, "parts": [part]}
    assert rewritten(weft, json.dumps(document, **layout)) == document


def test_shorthands(weft):
    document = {"eClass": "Item", "notes": "one", "stock": 2.0, "parts": [{"next": "/"}], "labels": {"k": "v"}}
    weft.write("m.json", json.dumps(document).encode())
    assert json.loads(weft("convert", "--reformat", "m.json", "-m", "shop.emf", "--format", "json").stdout) == {
        "eClass": ITEM,
        "stock": 2,
        "notes": ["one"],
        "parts": [{"eClass": ITEM, "next": {"$ref": "/"}}],
        "labels": [{"eClass": "urn:test:shop#//Label", "key": "k", "value": "v"}],
    }


def test_a_number_keeps_every_digit(weft):
    text = f'{{"eClass": "{ITEM}", "name": "7", "stock": 1, "price": 0.12345678901234567890}}'
    assert rewritten(weft, text)["price"] == "0.12345678901234567890"


@pytest.mark.parametrize(
    "part, message",
    [
        ('{"nme": 1}', "2:1: error: Item has no feature 'nme'; did you mean 'name'?"),
        ('{"stock": 1.5}', "2:1: error: 'stock' takes a whole number, not '1.5'"),
        ('{"name": "a\\u0000"}', "2:1: error: 'name' takes text without NUL characters, not 'a '"),
        ('{"stock": 1, "stock": 2}', "2:20: error: this is not JSON: duplicate object key near '\"stock\"'"),
        ('{"name": ["a"]}', "2:1: error: 'name' takes one value, not an array"),
        ('{"next": {"$ref": "x"}}', "2:10: error: 'next' refers to 'x', which is not in the file"),
        ('{"eClass": "urn:test:shop#//Itm"}', "2:1: error: shop has no class 'Itm'; did you mean 'Item'?"),
        (
            '{"eClass": "urn:none#//A"}',
            "2:1: error: no metamodel has the namespace 'urn:none'; those given are 'urn:test:shop'. "
            "Give the right one with -m or --map",
        ),
        ('{"eClass": "urn:test:shop#//Label"}', "2:1: error: 'parts' takes Item, not Label"),
        ('{"name": "a",}', "2:14: error: this is not JSON: string or '}' expected near '}'"),
    ],
)
def test_mistakes(weft, part, message):
    weft.write("m.json", f'{{"eClass": "{ITEM}", "name": "{{", "parts": [\n{part}]}}'.encode())
    assert weft("convert", "m.json", status=2).stderr == f"m.json:{message}\n"


@pytest.mark.parametrize("name", ["deep.json", "deep.hutn"])
def test_nesting_up_to_the_limit_works_and_beyond_it_is_refused(weft, name):
    for depth, status in ((1001, 2), (1000, 0)):
        parts = "<parts>" * (depth - 1) + "</parts>" * (depth - 1)
        weft.write("deep.xmi", f'<s:Item xmlns:s="urn:test:shop">{parts}</s:Item>')
        assert ("nest more than 1000" in weft("convert", "deep.xmi", "-o", name, status=status).stderr) == bool(status)
    weft("diff", "deep.xmi", name)
