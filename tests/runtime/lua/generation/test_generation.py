"""Generation rules: files, protected regions, stale files and --check."""

import os
import random
import re

import pytest
from support import ROOT

ECORE = """<ecore:EPackage xmlns:ecore="http://www.eclipse.org/emf/2002/Ecore"
  xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" name="shop" nsURI="urn:shop">
{}
</ecore:EPackage>"""
TEMPLATE = """
class <%= element.name %> {
<% for _, feature in ipairs(element.eStructuralFeatures) do %>
  int <%= feature.name %>() {
    <%= protected(feature.name, "return 0;") %>
  }
<% end %>
}
"""
RULE = 'from = "EClass", template = "Class.java.tpl", target = "src/{name}.java"'


def write_model(weft, **classes):
    attribute = '<eStructuralFeatures xsi:type="ecore:EAttribute" name="{}"/>'
    lines = [
        f'<eClassifiers xsi:type="ecore:EClass" name="{name}">{"".join(map(attribute.format, names))}</eClassifiers>'
        for name, names in classes.items()
    ]
    weft.write("shop.ecore", ECORE.format("\n".join(lines)).encode())


def write_rules(weft, *rules):
    lines = [f'generation:rule("Rule{number}", {{ {rule} }})' for number, rule in enumerate(rules, 1)]
    weft.write("gen.lua", "\n".join(['local generation = require("weft").generation()', *lines, "return generation"]))


def generate(weft, *options, output="out", **expected):
    return weft("run", "gen.lua", "shop.ecore", *(["-o", output] if output else []), *options, **expected)


def fill(path, region, body):
    pattern = rf"(protected region {region} on begin\r?\n).*?(^[^\n]*protected region {region} end)"
    text, count = re.subn(pattern, lambda m: m[1] + body + m[2], path.read_bytes().decode(), flags=re.S | re.M)
    assert count == 1
    path.write_bytes(text.encode())


def snapshot(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): (path.read_bytes(), path.stat().st_mtime_ns) for path in files}


@pytest.fixture
def source(weft):
    """The folder of Order.java and Item.java, after a first run."""
    write_model(weft, Order=["total", "tax"], Item=["price"])
    weft.write("Class.java.tpl", TEMPLATE)
    write_rules(weft, RULE)
    assert "2 written" in generate(weft).stderr
    return weft.folder / "out/src"


def test_a_file_for_each_element(source):
    assert sorted(os.listdir(source)) == ["Item.java", "Order.java"]
    assert (source / "Item.java").read_text() == (
        "class Item {\n"
        "  int price() {\n"
        "    // protected region price on begin\n"
        "    return 0;\n"
        "    // protected region price end\n"
        "  }\n"
        "}\n"
    )


def test_only_changed_files_are_rewritten(weft, source):
    before = snapshot(weft.folder / "out")
    assert "0 written, 2 unchanged" in generate(weft).stderr
    assert snapshot(weft.folder / "out") == before
    write_model(weft, Order=["total"], Item=["price"])
    generate(weft)
    after = snapshot(weft.folder / "out")
    assert after["src/Item.java"] == before["src/Item.java"]
    assert b"tax" not in after["src/Order.java"][0] and "src/Order.java.lost" not in after


def test_hand_written_text_outlives_its_region_and_returns(weft, source):
    order, lost = source / "Order.java", source / "Order.java.lost"
    fill(order, "tax", "\treturn total() / 5; // «mine»\n")
    edited = order.read_text()
    write_model(weft, Order=["total"], Item=["price"])
    assert "region 'tax' is no longer generated" in generate(weft).stderr
    assert "«mine»" not in order.read_text() and "\treturn total() / 5; // «mine»\n" in lost.read_text()
    write_model(weft, Order=["total", "tax"], Item=["price"])
    generate(weft)
    assert order.read_text() == edited and not lost.exists()


def test_an_untouched_region_follows_its_template(weft, source):
    fill(source / "Order.java", "tax", "return 7;\n")
    weft.write("Class.java.tpl", TEMPLATE.replace("return 0;", "return -1;"))
    generate(weft)
    assert re.findall(r"return (\S+);", (source / "Order.java").read_text()) == ["-1", "7"]


def test_regions_survive_without_the_manifest_and_with_windows_line_ends(weft, source):
    order = source / "Order.java"
    fill(order, "tax", "return 7;\n")
    order.write_bytes(b"\xef\xbb\xbf" + order.read_bytes().replace(b"\n", b"\r\n"))
    generate(weft, "--check")
    (weft.folder / "out/.weft-gen.json").unlink()
    write_model(weft, Order=["tax", "discount"], Item=["price"])
    generate(weft)
    assert b"return 7;\r\n" in order.read_bytes() and b"int discount() {\r\n" in order.read_bytes()


def test_a_file_no_longer_generated_goes_unless_it_holds_hand_written_text(weft, source):
    fill(source / "Order.java", "tax", "return 7;\n")
    (source / "Mine.java").write_text("class Mine {}")
    write_model(weft, Basket=[])
    assert "Order.java: warning: no longer generated, but kept" in generate(weft).stderr
    assert sorted(os.listdir(source)) == ["Basket.java", "Mine.java", "Order.java"]


def test_edits_outside_regions_are_kept_in_a_copy(weft, source):
    item = source / "Item.java"
    item.write_text("import mine;\n" + item.read_text())
    assert "Item.java.edited" in generate(weft).stderr
    assert (source / "Item.java.edited").read_text() == "import mine;\n" + item.read_text()


def test_check_lists_stale_files_and_writes_nothing(weft, source):
    fill(source / "Order.java", "tax", "return 7;\n")
    assert generate(weft, "--check").stdout == ""
    write_model(weft, Order=["total"], Basket=[])
    before = snapshot(weft.folder / "out")
    assert generate(weft, "--check", status=1).stdout.splitlines() == [
        "out/src/Order.java: out of date",
        "out/src/Basket.java: missing",
        "out/src/Item.java: no longer generated",
    ]
    assert snapshot(weft.folder / "out") == before


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("// protected region tax end", "", r"8:1: error: protected region 'tax' begins here but its end"),
        ("// protected region tax on begin", "", r"10:1: error: protected region 'tax' ends here but never begins"),
        ("region tax", "region total", r"8:1: error: protected region 'total' occurs twice"),
    ],
)
def test_damaged_markers_stop_the_run_and_change_nothing(weft, source, old, new, message):
    order = source / "Order.java"
    order.write_text(order.read_text().replace(old, new))
    write_model(weft, Basket=[], Order=["total"])
    before = snapshot(weft.folder / "out")
    assert re.search(r"Order\.java:" + message, generate(weft, status=2).stderr)
    assert snapshot(weft.folder / "out") == before


def test_a_failing_template_names_its_line_and_changes_nothing(weft, source):
    weft.write("Class.java.tpl", 'new\n<%= element.name == "Item" and element.nmae or "" %>\n')
    before = snapshot(weft.folder / "out")
    assert re.search(r"Class\.java\.tpl:2:.*did you mean 'name'", generate(weft, status=2).stderr)
    assert snapshot(weft.folder / "out") == before


@pytest.mark.parametrize(
    "rule, message",
    [
        (RULE + ", traget = 1", "gen.lua:2:.* has no field 'traget'; did you mean 'target'"),
        (RULE.replace("EClass", "EClas"), "gen.lua:2:.*did you mean 'EClass'"),
        (RULE.replace("{name}", "{nmae}"), "gen.lua:2:.*did you mean 'name'"),
        (RULE.replace("Class.java", "Absent.java"), "gen.lua:2:.*Absent.java.tpl"),
        (RULE.replace("{name}", "All"), "gen.lua:2:.*src/All.java is the target of both.*\nshop.ecore:4:"),
        (RULE.replace("src/", "../"), "is no file inside the output folder"),
        (RULE.replace(".java", ".unheard"), "gen.lua:2:.*needs 'comment'"),
    ],
)
def test_a_faulty_rule_is_located(weft, source, rule, message):
    weft.write("Class.unheard.tpl", TEMPLATE)
    write_rules(weft, rule)
    assert re.search(message, generate(weft, status=2).stderr)


def test_a_model_of_another_metamodel_removes_nothing(weft, source):
    before = snapshot(weft.folder / "out")
    result = weft("run", "gen.lua", ROOT / "examples/builds/model/errors.xmi", "-o", "out", status=2)
    assert "errors.xmi:2:1: error: this is a model of errors, but the rules are for ecore" in result.stderr
    assert snapshot(weft.folder / "out") == before


@pytest.mark.parametrize("content", ["<<<<<<< ours", '{"version": 1, "files": {"../shop.ecore": {"frame": ""}}}'])
def test_a_damaged_manifest_is_refused(weft, source, content):
    weft.write("out/.weft-gen.json", content)
    assert "delete it to start afresh" in generate(weft, status=2).stderr


def test_a_rule_that_matches_nothing_warns(weft, source):
    write_rules(weft, RULE, RULE.replace("EClass", "EEnum"), RULE + ", when = function() end, optional = true")
    warnings = re.findall(r"gen.lua:(\d).* warning: (.*)", generate(weft).stderr)
    assert warnings == [("3", "rule 'Rule2' matches nothing: there is no EEnum")]


def test_rules_without_targets_write_one_text(weft):
    write_model(weft, Order=["a&lt;b"], Item=[])
    weft.write("head.xml.tpl", '<%= model:root().name %>\n<%= protected("mine") %>\n')
    weft.write("line.xml.tpl", "<%= prefix .. named.name %>\n")
    line = 'from = "ETypedElement", as = "named", variables = { prefix = "&" }, template = "line.xml.tpl"'
    write_rules(weft, 'template = "head.xml.tpl"', line)
    text = "shop\n<!-- protected region mine on begin -->\n<!-- protected region mine end -->\n&amp;a&lt;b\n"
    assert generate(weft, output=None).stdout == text
    generate(weft, output="all.xml")
    assert weft.read("all.xml") == text
    weft.write("all.xml", text.replace("begin -->\n", "begin -->\n<kept/>\n"))
    write_rules(weft, line)
    generate(weft, "--check", output="all.xml", status=1)
    generate(weft, output="all.xml")
    assert weft.read("all.xml") == "&amp;a&lt;b\n" and "<kept/>" in weft.read("all.xml.lost")


@pytest.mark.unsanitized
def test_a_text_of_several_batches_is_whole(weft):
    names = [f"a{number}" for number in range(40_001)]
    write_model(weft, Order=names)
    weft.write("name.tpl", "<%= element.name %>\n")
    write_rules(weft, 'from = "EAttribute", template = "name.tpl"')
    assert generate(weft, output=None).stdout.splitlines() == names


def test_append_and_overwrite(weft):
    write_model(weft, Order=[], Item=[])
    weft.write("name.tpl", "<%= element.name %>\n")
    rule = 'from = "EClass", template = "name.tpl", '
    write_rules(weft, rule + 'target = "all.txt", append = true', rule + 'target = "{name}.txt", overwrite = false')
    weft.write("out/Item.txt", "mine")
    generate(weft)
    write_model(weft, Item=[], Basket=[])
    generate(weft)
    texts = {path.name: path.read_text() for path in (weft.folder / "out").glob("*.txt")}
    assert texts == {"all.txt": "Item\nBasket\n", "Order.txt": "Order\n", "Item.txt": "mine", "Basket.txt": "Basket\n"}


def test_list_outputs_names_what_a_run_writes(weft, source):
    listed = generate(weft, "--list-outputs", output="new").stdout.splitlines()
    assert not (weft.folder / "new").exists()
    generate(weft, output="new")
    assert sorted(listed) == sorted(f"new/{name}" for name in snapshot(weft.folder / "new"))


@pytest.mark.unsanitized
@pytest.mark.parametrize("seed", range(3))
def test_no_history_of_changes_loses_hand_written_text(weft, source, seed):
    chance, written = random.Random(seed), []
    for _ in range(25):
        for path in sorted(source.glob("*.java")):
            for region in re.findall(r"region (\w+) on begin", path.read_text()):
                if chance.random() < 0.2:
                    written.append(f"mine {len(written)};\n")
                    marker = f"region {region} on begin\n"
                    path.write_text(path.read_text().replace(marker, marker + written[-1]))
        if chance.random() < 0.15:
            (weft.folder / "out/.weft-gen.json").unlink()
        names = chance.sample("ABCD", chance.randint(1, 4))
        write_model(weft, **{name: chance.sample("pqrs", chance.randint(0, 4)) for name in names})
        generate(weft)
        generate(weft, "--check")
        everything = "".join(path.read_text() for path in source.iterdir())
        assert [everything.count(line) for line in written] == [1] * len(written)
    assert len(written) > 10


def test_a_file_of_the_user_is_kept_when_a_new_element_takes_its_name(weft):
    weft.write("Class.java.tpl", TEMPLATE)
    write_rules(weft, RULE)
    write_model(weft, Order=[])
    generate(weft)
    weft.write("out/src/Util.java", "mine")
    write_model(weft, Order=[], Util=[])
    assert "the last run did not write this file" in generate(weft).stderr
    assert weft.read("out/src/Util.java.edited") == "mine"
