"""Saving in a file's own notation changes what was edited, and nothing else."""

import random
import re
from pathlib import Path

import pytest

pytestmark = pytest.mark.unsanitized

RANDOM_EDITS = Path(__file__).with_name("edit.lua")
METAMODEL = """\
@namespace(uri="urn:shop", prefix="shop") package shop;
class Shop { attr String name; val Item[*] items; val Shelf[*] shelves; ref Item[*] offers; }
class Shelf { attr String name; val Item[*] items; val Shelf[*] shelves; }
class Item { attr String name; id attr String code; attr String[*] tags; attr boolean sold; ref Item[*] like; }
"""
PRELUDE = """\
local weft = require("weft")
local model = weft.inputs[1]
local shop = model:root()
local function named(name)
  for object in model:objects() do
    if object.name == name then return object end
  end
end
local function item(name) return model:create("Item", { name = name }) end
"""
XMI = """\
<?xml version='1.0' encoding='UTF-8'?>
<!-- Licence. -->
<shop:Shop xmlns:shop="urn:shop" xmlns:xmi="http://www.omg.org/XMI" xmlns:x="urn:x"
\t\tname='Corner'   x:colour="red" offers="//@items.1">
\t<!-- Fruit -->

\t<items name="fig"><tags>dry</tags></items> <!-- sweet -->
\t<shelves>
\t\t<name>top</name>
\t\t<x:note>Mind the step</x:note>
\t</shelves>
\t<!-- From Spain. -->
\t<items code="L1" name="lime">
\t\t<like xmi:idref="N1"/>
\t</items>
\t<items name="nut" code="N1"></items>
</shop:Shop>
"""
HUTN = """\
// Licence.
@Spec { Metamodel "shop" { nsUri: "urn:shop" } }
shop {
    Shop "s" {
        name = "Corner"; // since 1990
        items: Item "f", Item "l"
        shelves:
            // By the door.
            Shelf { name: "top" }
    }

    // Fruit

    sold Item "f" { name: "fig"  tags: "dry", "soft" }
    Item "l" { name: "lime" ~sold }
    Item "f" like Item "l";
}
"""
JSON = """\
{
    "eClass" : "urn:shop#//Shop",
    "items" : [
        { "name" : "fig", "tags" : "dry" },
        { "name" : "lime", "like" : [ "//@items.0" ] }
    ],
    "name" : "Caf\\u00e9"
}
"""
FILES = {"xmi": XMI, "hutn": HUTN, "json": JSON}

# An edit, and each piece of the file with what takes its place.
EDITS = [
    ("xmi", 'shop.name = "a<b"', {"'Corner'": "'a&lt;b'"}),
    ("xmi", 'shop:eUnset("name")', {"name='Corner'   ": ""}),
    ("xmi", 'named("nut").sold = true', {'code="N1">': 'code="N1" sold="true">'}),
    ("xmi", 'named("fig").tags:add("ripe")', {"</tags>": "</tags><tags>ripe</tags>"}),
    ("xmi", 'named("nut").tags:add("raw")', {'"N1"></items>': '"N1">\n\t\t<tags>raw</tags>\n\t</items>'}),
    ("xmi", 'named("lime").like:clear()', {'>\n\t\t<like xmi:idref="N1"/>\n\t</items>': "/>"}),
    (
        "xmi",
        'weft.delete(named("fig"))',
        {'\n\t<items name="fig"><tags>dry</tags></items> <!-- sweet -->': "", '"//@items.1"': '"L1"'},
    ),
    (
        "xmi",
        'named("top").items:add(named("lime"))',
        {
            '\t<!-- From Spain. -->\n\t<items code="L1" name="lime">\n\t\t<like xmi:idref="N1"/>\n\t</items>\n': "",
            "\t\t<x:note": '\t\t<!-- From Spain. -->\n\t\t<items code="L1" name="lime">\n\t\t\t<like xmi:idref="N1"/>\n'
            "\t\t</items>\n\t\t<x:note",
            '"//@items.1"': '"L1"',
        },
    ),
    ("xmi", 'named("top").name = "low"', {">top<": ">low<"}),
    ("xmi", 'named("lime").like:add(named("lime"))', {'"N1"/>': '"N1"/>\n\t\t<like xmi:idref="L1"/>'}),
    ("hutn", 'shop.name = "Market"', {'"Corner"': '"Market"'}),
    ("hutn", 'shop:eUnset("name")', {'name = "Corner"; // since': "// since"}),
    ("hutn", 'named("fig"):eUnset("sold")', {"sold Item": "Item"}),
    ("hutn", 'named("lime").sold = true', {"~sold": "sold: true"}),
    ("hutn", 'named("fig").tags:remove("dry")', {'"dry", ': ""}),
    ("hutn", 'shop.items:remove(named("lime"))', {', Item "l"\n': "\n"}),
    ("hutn", 'named("fig").like:clear()', {'    Item "f" like Item "l";\n': ""}),
    ("hutn", 'shop.offers:add(named("lime"))', {"1990\n": '1990\n        offers: Item "l"\n'}),
    (
        "hutn",
        'weft.delete(named("fig"))',
        {
            'Item "f", ': "",
            '    sold Item "f" { name: "fig"  tags: "dry", "soft" }\n': "",
            '    Item "f" like Item "l";\n': "",
        },
    ),
    (
        "hutn",
        'shop.shelves:insert(1, model:create("Shelf", { name = "low" }))',
        {"shelves:\n": 'shelves:\n            Shelf { name: "low" },\n'},
    ),
    (
        "hutn",
        'named("top").items:add(item("nut"))',
        {
            '{ name: "top" }': '{\n                name: "top"\n                items: Item { name: "nut" }\n            }'
        },
    ),
    ("json", 'named("fig").name = "date"', {'"fig"': '"date"'}),
    ("json", 'named("fig").tags:add("ripe")', {'"tags" : "dry"': '"tags": ["dry", "ripe"]'}),
    ("json", 'shop:eUnset("name")', {',\n    "name" : "Caf\\u00e9"': ""}),
    (
        "json",
        'shop.items:insert(1, item("nut"))',
        {
            '[\n        { "name" : "fig"': '[\n        {\n            "eClass": "urn:shop#//Item",\n'
            '            "name": "nut"\n        },\n        { "name" : "fig"',
            '"//@items.0"': '{ "$ref": "//@items.1" }',
        },
    ),
]


def edit(weft, name, content, code, *options):
    weft.write("shop.emf", METAMODEL)
    weft.write(name, content)
    weft.write("edit.lua", f"{PRELUDE}{code}\nweft.save(model, model.path)")
    weft("run", "edit.lua", name, "-m", "shop.emf", "--fix", *options)
    return (weft.folder / name).read_bytes()


@pytest.mark.parametrize("notation, code, changes", EDITS)
def test_an_edit_changes_only_its_own_text(weft, notation, code, changes):
    expected = FILES[notation]
    for old, new in changes.items():
        assert expected.count(old) == 1
        expected = expected.replace(old, new)
    assert edit(weft, f"shop.{notation}", FILES[notation], code).decode() == expected


@pytest.mark.parametrize(
    "encode",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r\n", 3).rstrip().encode(),
        lambda text: text.replace("</items>\n</shop", "</items>\r\n</shop").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: ("\ufeff" + text).encode(),
        lambda text: ("\ufeff" + text.replace("UTF-8", "UTF-16")).encode("utf-16-be"),
        lambda text: text.replace("UTF-8", "ISO-8859-1").encode("latin-1", "xmlcharrefreplace"),
        lambda text: re.sub(r">\s+<", "><", text).encode(),
    ],
)
def test_the_encoding_and_each_line_end_stay(weft, encode):
    text = XMI.replace("fig", "fïg")
    saved = edit(weft, "shop.xmi", encode(text), 'named("nut").name = "é€"')
    assert saved.replace(b"&#x20AC;", b"&#8364;") == encode(text.replace('"nut"', '"é€"'))


def test_a_file_on_one_line_stays_on_one_line(weft):
    saved = edit(weft, "shop.json", re.sub(r"\s", "", JSON), 'shop.items:add(item("nut"))')
    assert b"\n" not in saved and b'"nut"' in saved


@pytest.mark.parametrize(
    "code, old, new",
    [('named("T").name = "U"', '"T"', '"U"'), ('named("T").author = named("B")', 'r: Author "A"', 'r: Author "B"')],
)
def test_the_other_end_of_a_link_stays_unsaid(weft, code, old, new):
    weft.write(
        "b.emf",
        "package b; class Author { attr String name; ref Book[*]#author books; }"
        "class Book { attr String name; ref Author#books author; }",
    )
    text = 'b {\n  Author "A" {}\n  Author "B" {}\n  Book "T" { author: Author "A" }\n}\n'
    assert edit(weft, "b.hutn", text, code, "-m", "b.emf").decode() == text.replace(old, new)


def test_each_view_of_a_file_keeps_its_block_and_its_identifiers(weft):
    view = 'Layered "%s" {\n  // Top.\n  Layer "ui" { allowedToUse: Layer "core" }\n  Layer "core" {}\n}\n'
    code = 'model:roots()[2].elements[2].name = "base"'
    saved = edit(weft, "views.hutn", view % "a" + view % "b", code)
    assert saved.decode() == view % "a" + (view % "b").replace("core", "base")
    saved = edit(weft, "views.hutn", view % "a" + view % "b", 'model:create(weft.class_of(shop), { name = "c" })')
    assert saved.decode() == view % "a" + view % "b" + 'Layered "c" {\n}\n'


@pytest.mark.parametrize("notation", FILES)
def test_converting_within_a_notation_keeps_the_file_unless_told_to_reformat(weft, notation):
    weft.write("shop.emf", METAMODEL)
    weft.write(f"a.{notation}", FILES[notation])
    weft("convert", f"a.{notation}", "-o", f"b.{notation}")
    weft("convert", f"a.{notation}", "-o", f"a.{notation}")
    weft("convert", f"a.{notation}", "-o", f"c.{notation}", "--reformat")
    assert weft.read(f"a.{notation}") == weft.read(f"b.{notation}") == FILES[notation] != weft.read(f"c.{notation}")
    weft("diff", f"a.{notation}", f"c.{notation}", "-m", "shop.emf")


def test_graphwalkers_json_stays_graphwalkers(weft):
    text = '{"models": [{"id": "m", "vertices": [{"id": "v"}], "editor": {"zoom": 2}}]}'
    weft.write("a.json", text)
    weft("convert", "a.json", "-o", "b.json")
    weft("convert", "a.json", "-o", "c.json", "--format", "json")
    assert weft.read("b.json") == text and "eClass" in weft.read("c.json")


def test_a_copy_in_another_folder_still_refers_to_the_same_files(weft):
    weft.write("shop.emf", METAMODEL)
    weft.write("other.xmi", XMI)
    text = XMI.replace('xmi:idref="N1"', "href='other.xmi#N1'")
    weft.write("a.xmi", text)
    weft("convert", "a.xmi", "-o", "out/a.xmi")
    assert weft.read("out/a.xmi") == text.replace("'other.xmi#N1'", "'../other.xmi#N1'")


def test_a_notation_that_is_not_edited_in_place_is_copied_whole(weft):
    text = "# Sizes.\r\nSize:   small, large\r\nColour: red, blue\r\n"
    weft.write("a.pict", text.encode())
    weft("convert", "a.pict", "-o", "b.pict")
    assert (weft.folder / "b.pict").read_bytes() == text.encode()


def test_a_fix_keeps_the_comments(weft):
    weft.write("shop.emf", METAMODEL)
    weft.write("shop.hutn", HUTN)
    rules = """
    local checks = require("weft").validation()
    checks:constraint("capital", {
      on = "Item",
      check = function(item) return item.name:find("^%u") ~= nil end,
      fix = function(item) item.name = item.name:upper() end,
    })
    return checks"""
    weft.write("rules.lua", rules)
    weft("validate", "shop.hutn", "-c", "rules.lua", "--fix")
    assert weft.read("shop.hutn") == HUTN.replace("fig", "FIG").replace("lime", "LIME")


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("notation", FILES)
def test_random_edits_mean_what_they_mean_when_written_afresh(weft, notation, seed):
    weft.write("shop.emf", METAMODEL)
    weft.write(f"shop.{notation}", FILES[notation])
    kinds = ",".join(random.Random(seed).choices("set toggle link delete add copy move".split(), k=8))
    words = ["run", RANDOM_EDITS, f"shop.{notation}", "-m", "shop.emf", "--seed", seed, "-D", f"kinds={kinds}"]
    weft(*words, "-o", f"afresh.{notation}")
    weft(*words, "-o", f"revised.{notation}", "--fix")
    weft("diff", f"afresh.{notation}", f"revised.{notation}", "-m", "shop.emf")
    assert "Licence" in weft.read(f"revised.{notation}") or notation == "json"
