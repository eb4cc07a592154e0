"""XMI's forms, files that refer to each other, and bad files."""

import re

import pytest

NAMESPACES = (
    'xmlns:xmi="http://www.omg.org/XMI" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xmlns:s="urn:test:shop"'
)


def document(body, attributes=""):
    return f"<s:Shop {NAMESPACES} {attributes}>\n{body}\n</s:Shop>".encode()


def query(weft, file, expression, *options):
    return weft("query", file, expression, *options).stdout.splitlines()


def test_every_form_of_reference_and_type(shop, emf):
    roots = """
        <s:Shop name="a" favourite="/1/@items.0"><items name="self" likes="i2 b-1" next="#//@items.0"/></s:Shop>
        <s:Shop name="b">
          <items xmi:id="i2" name="plain" likedBy="/0/@items.0 b-1"><rank xsi:nil="true"/><tags>x y</tags><tags></tags></items>
          <items xmi:type="s:Book" isbn="b-1" likedBy="/0/@items.0"><name>book</name><likes href="#/1/@items[name='plain']"/></items>
        </s:Shop>
    """
    model = shop.write("forms.xmi", f'<xmi:XMI xmi:version="2.0" {NAMESPACES}>{roots}</xmi:XMI>')
    assert query(shop, model, 'all("Item"):collect("likes"):collect("name")') == ["plain", "book", "plain"]
    assert query(shop, model, "root.favourite.tags") == ["x y", ""]
    shop("convert", "--reformat", model, "-o", "saved.xmi")
    assert 'xmi:id="i2"' in shop.read("saved.xmi") and 'xsi:nil="true"' in shop.read("saved.xmi")
    emf.assert_equal(model, shop.folder / "saved.xmi", "-m", shop.folder / "shop.ecore")


def test_files_that_refer_to_each_other_are_rebased_on_saving(shop):
    shop.write("one dir/a.xmi", document('<items name="a"><next href="../b.xmi#//@items.0"/></items>'))
    shop.write("b.xmi", document('<items name="b"><next href="one%20dir/a.xmi#//@items.0"/></items>'))
    assert query(shop, "b.xmi", "{ root.items[1].next.name, root.items[1].next.next.name }") == ["a", "b"]
    shop("convert", "b.xmi", "-o", "deep/er/b.xmi", "--depfile", "b.d")
    assert '"../../one%20dir/a.xmi#//@items.0"' in shop.read("deep/er/b.xmi")
    rule = shop.read("b.d").split("\n\n")[0].replace(" \\\n ", "")
    assert rule == "deep/er/b.xmi: b.xmi shop.ecore one\\ dir/a.xmi"


def test_platform_uris_are_found_in_the_workspace_or_by_map(shop):
    shop.write("lib/model/b.xmi", document('<items name="b"/>'))
    shop.write("app/a.xmi", document('<favourite href="platform:/resource/lib/model/b.xmi#//@items.0"/>'))
    shop.write("app/c.xmi", document('<favourite href="pathmap://LIB/b.xmi#//@items.0"/>'))
    assert query(shop, "app/a.xmi", "root.favourite.name", "-m", ".") == ["b"]
    assert query(shop, "app/c.xmi", "root.favourite.name", "-m", ".", "--map", "pathmap://LIB/=lib/model") == ["b"]
    assert (
        "platform:/resource/lib/model/b.xmi#//@items.0" in shop("convert", "--reformat", "app/a.xmi", "-m", ".").stdout
    )


def test_a_metamodel_is_found_by_schema_location(shop):
    shop.write("far/a.xmi", document("", 'name="a" xsi:schemaLocation="urn:test:shop ../shop.ecore"'))
    assert query(shop, "far/a.xmi", "root.name") == ["a"]
    shop("convert", "--reformat", "far/a.xmi", "-o", "far/ther/a.xmi")
    assert query(shop, "far/ther/a.xmi", "root.name") == ["a"]


def test_what_is_unresolved_or_invalid_is_reported_and_kept(shop):
    body = '<items count="many" next="//@items.7"/>\n<!-- note -->\n<favourite href="gone.xmi#x"/>'
    shop.write("a.xmi", document(body + '<xmi:Extension extender="tool"><box x="1"/></xmi:Extension>'))
    result = shop("convert", "--reformat", "a.xmi")
    assert result.stderr.splitlines() == [
        "a.xmi:2:1: warning: 'many' is not a valid EInt for 'count'",
        "a.xmi:2:1: warning: 'next' refers to '//@items.7', which is not in this file",
        "a.xmi:4:1: warning: references stay unresolved: gone.xmi was not found; --map URI=FILE says where it is",
    ]
    for kept in ['count="many"', "//@items.7", "gone.xmi#x", "<!-- note -->", '<box x="1"']:
        assert kept in result.stdout


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "iso-8859-1", "windows-1252"])
def test_a_declared_encoding_is_honoured(shop, encoding):
    text = (
        f'<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>\r\n' + document("", 'name="café"').decode()
    )
    shop.write("a.xmi", text.encode(encoding))
    assert query(shop, "a.xmi", "root.name") == ["café"]


@pytest.mark.parametrize(
    "content, message",
    [
        (document("<items/>")[:-12], r"2:\d+: error: "),
        (b"", r"1:1: error: the file is empty"),
        (b'<x:Shop xmlns:x="urn:other"/>', r"1:1: error: no metamodel has the namespace 'urn:other'; those given are"),
        (document("  <itemz/>"), r"2:3: error: class Shop has no feature 'itemz'; did you mean 'items'\?"),
        (document('<items xsi:type="s:Bok"/>'), r"2:1: error: .*'Bok'; did you mean 'Book'\?"),
        (b'<!DOCTYPE a [<!ENTITY e SYSTEM "shop.xmi">]>\n' + document("", 'name="&e;"'), r"1:\d+: error: .*entit"),
        (document("<branches>" * 10_001), r"2:\d+: error: .*10000"),
    ],
    ids=["truncated", "empty", "wrong metamodel", "feature", "class", "entity", "deep"],
)
def test_a_bad_file_gives_a_located_error_and_leaves_the_output(shop, content, message):
    shop.write("bad.xmi", content)
    shop.write("out.xmi", "before")
    assert re.match(
        "bad.xmi:" + message, shop("convert", "bad.xmi", "-m", "shop.ecore", "-o", "out.xmi", status=2).stderr
    )
    assert shop.read("out.xmi") == "before"


def test_a_missing_file_is_named(shop):
    for arguments in (["gone.xmi"], ["shop.xmi", "-m", "gone.xmi"]):
        result = shop("convert", *arguments, "-o", "out.xmi", status=2)
        assert result.stderr == "gone.xmi: error: cannot read it: No such file or directory\n"
    assert not (shop.folder / "out.xmi").exists()


def test_nesting_just_below_the_limit_works(shop):
    depth = 9_990
    shop.write("deep.xmi", document("<branches>" * depth + "</branches>" * depth))
    shop("convert", "--reformat", "deep.xmi", "-o", "out.xmi")
    assert query(shop, "out.xmi", "#root:eAllContents()") == [str(depth)]


def package(name, body):
    namespaces = NAMESPACES + ' xmlns:ecore="http://www.eclipse.org/emf/2002/Ecore"'
    return f'<ecore:EPackage {namespaces} name="{name}" nsURI="urn:{name}" nsPrefix="{name}">{body}</ecore:EPackage>'


def test_metamodels_may_refer_to_each_other_by_namespace(weft):
    for name, other in ("ab", "ba"):
        feature = f'<eStructuralFeatures xsi:type="ecore:EReference" name="to" eType="ecore:EClass urn:{other}#//C"/>'
        weft.write(
            f"{name}/m.ecore", package(name, f'<eClassifiers xsi:type="ecore:EClass" name="C">{feature}</eClassifiers>')
        )
    weft.write("m.xmi", '<a:C xmlns:a="urn:a"/>')
    expression = "root:eClass().eReferences[1].eType.ePackage.name"
    result = weft("query", "m.xmi", expression, "-m", "a/m.ecore", "-m", "b/m.ecore")
    assert (result.stdout, result.stderr) == ("b\n", "")


def test_each_reference_keeps_its_own_spelling_of_a_file(weft):
    spellings = [
        "../org.eclipse.emf.ecore/model/Ecore.ecore#//EObject",
        "http://www.eclipse.org/emf/2002/Ecore#//EObject",
    ]
    classes = [f'<eClassifiers xsi:type="ecore:EClass" eSuperTypes="{uri}"/>' for uri in spellings]
    weft.write("a.ecore", package("a", "".join(classes)))
    assert re.findall('eSuperTypes="(.*?)"', weft("convert", "--reformat", "a.ecore").stdout) == spellings


def test_a_large_save_keeps_its_order_and_reports_the_first_fault(shop):
    source = """
        local model = weft.model("shop")
        local items = model:create("Shop").items
        for index = 1, 60000 do items:add(model:create("Item", { name = "n" .. index, next = items[index - 1] })) end
        for _, index in ipairs({ FAULTS }) do items[index].name = "bad" .. index .. "\\1" end
        return model
    """
    shop.script(source.replace("FAULTS", ""), "-o", "out.xmi")
    found = re.findall(r'name="n(\d+)" next="//@items.(\d+)"', shop.read("out.xmi"))
    assert found == [(str(index), str(index - 2)) for index in range(2, 60001)]
    assert "'bad9000" in shop.script(source.replace("FAULTS", "9000, 20000"), "-o", "out.xmi", status=2).stderr
