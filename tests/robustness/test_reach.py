"""No input makes Weft read an external entity, reach the network, or write outside its output path."""

import os
import select
import socket

import pytest
from robustness.readers import XML_READERS
from support.inputs import archive, stylesheet

pytestmark = pytest.mark.unsanitized

# A declaration, and whether it is ordinary XML that reads as if it were not there.
DOCTYPES = [
    ('<!DOCTYPE a SYSTEM "{}">', True),
    ('<!DOCTYPE a PUBLIC "a" "{}">', True),
    ('<?xml-stylesheet href="{}"?>', True),
    ('<!DOCTYPE a [<!ENTITY e SYSTEM "{}">]>', False),
    ('<!DOCTYPE a [<!ENTITY % e SYSTEM "{}"> %e;]>', False),
]
CATALOGUE = '<c:Catalogue xmlns:c="urn:example:catalogue" name="c"'
XSI = 'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"'
# fmt: off
LINKS = [
    ("convert a.xmi -m catalogue.emf", CATALOGUE + '><books><authors href="URL#/"/></books></c:Catalogue>'),
    ("convert a.xmi", f'<a:A xmlns:a="URL" {XSI} xsi:schemaLocation="URL URL"/>'),
    ("convert a.json", '{"eClass": "URL#//A"}'),
    ("convert a.hutn", '@Spec { metamodel "a" { nsUri: "URL" configFile: "URL" } } a {}'),
    ("convert a.emf", 'package a; import "URL"; class A extends b.B {}'),
    ("tests a.puml", '@startuml\n!include URL\n!includeurl URL\n!$a = %load_json("URL")\nA -> B : m\n@enduml'),
    ("convert a.puml -o out.svg", "@startuml\nstart\n:<img:URL> [[URL]];\nstop\n@enduml"),
    ("paths a.dot -o out.svg", 'digraph { a [start=true image="URL" shapefile="URL"]; a -> a }'),
    ("xslt a.xsl features.xml", stylesheet("<xsl:copy-of select=\"document('URL')\"/>")),
    ("xslt a.xsl features.xml", stylesheet("").replace("<xsl:template", '<xsl:import href="URL"/><xsl:template')),
    ("xslt style.xsl a.xml", '<include xmlns="http://www.w3.org/2001/XInclude" href="URL" parse="text"/>'),
]
# fmt: on


@pytest.fixture
def url():
    """Of a server of the test's own, to which nothing may connect."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield "http://127.0.0.1:%d/a" % server.getsockname()[1]
        assert select.select([server], [], [], 0)[0] == []


@pytest.mark.parametrize("sample", XML_READERS)
def test_no_entity_or_dtd_is_read(samples, sample, url):
    os.mkfifo(samples.folder / "trap")  # whoever opens it waits for ever
    command, text = XML_READERS[sample].split(), samples.read(sample)
    for doctype, is_ordinary in DOCTYPES:
        for address in (url, "trap"):
            samples.write(sample, text.replace("?>", "?>" + doctype.format(address), 1))
            result = samples(*command, status=None if is_ordinary else 2)
            assert "Café" in result.stdout if is_ordinary else "not allowed" in result.stderr


def test_no_entity_is_read_from_an_archive(weft, url):
    part = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{url}">]><a>&e;</a>'
    weft.write("a.mdzip", archive({"a.mdxml": part}))
    weft.write("a.xlsx", archive({"xl/workbook.xml": part}))
    for command in (["tests", "a.mdzip"], ["paths", "a.xlsx"]):
        assert "entity declarations are not allowed" in weft(*command, status=2).stderr


@pytest.mark.parametrize("command, content", LINKS, ids=[command for command, _ in LINKS])
def test_no_link_is_followed(samples, command, content, url):
    samples.write(next(word for word in command.split() if word.startswith("a.")), content.replace("URL", url))
    assert ".lua:" not in samples(*command.split(), status=None).stderr


# fmt: off
NAMED_OUTPUTS = [
    *[f"tests d.puml --format {name} -o in/out/" for name in ("junit", "pytest", "gherkin")],
    "tests d.puml --keep in/out",
    "tests d.puml --format junit --package NAME -o in/out/",
    "convert d.puml -o in/out/d.svg",
    "convert d.puml -o in/out/d.uml",
    "combine p.pict --format junit -o in/out/",
    "conform v.hutn --junit in/out",
    "conform v.hutn --junit in/out --package NAME",
    "run g.lua m.hutn -m catalogue.emf -o in/out",
    "xslt s.xsl features.xml -o in/out/",
]
# fmt: on


@pytest.mark.parametrize("command", NAMED_OUTPUTS)
def test_a_name_cannot_lead_out_of_the_output_folder(samples, snapshot, command):
    for name in ("plain", "../../escaped", str(samples.folder / "escaped")):
        samples.write("d.puml", f"@startuml {name}\ntitle {name}\nA -> B : {name}\n@enduml\n" * 2)
        samples.write("p.pict", f"{name}: {name}, b\nB: 1, 2")
        samples.write("v.hutn", f'Uses {{ name: "{name}" Module "{name}" {{ package: "a" }} }}')
        samples.write("m.hutn", f'catalogue {{ Catalogue "{name}" {{}} }}')
        rule = 'g:rule("R", { from = "Catalogue", target = "{name}", template = "t.tpl" })'
        samples.write("g.lua", f'local g = require("weft").generation() {rule} return g')
        samples.write("t.tpl", "text")
        samples.write("s.xsl", stylesheet(f'<xsl:document href="{name}"><a/></xsl:document>'))
        before = snapshot()
        samples(*command.replace("NAME", name).split(), status=0 if name == "plain" else None)
        changed = [path for path, content in snapshot().items() if before.get(path) != content]
        assert [path for path in changed if not path.startswith("in/out/")] == []
        assert changed or name != "plain"


def test_a_script_cannot_have_xslt_make_a_folder(samples):
    samples.script(
        'require("weft.xslt").transform("style.xsl", "features.xml", { output = "made/a" })', "--allow-read", "."
    )
    assert not (samples.folder / "made").exists()
