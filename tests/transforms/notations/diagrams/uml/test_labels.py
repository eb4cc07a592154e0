"""Labels typed into UML tools, their encoding, and what the readers must leave out."""

from xml.sax.saxutils import quoteattr

import pytest
from support.text_diagrams import diagrams_of, omissions, puml


def xmi(weft, content, exporter="Any"):
    return weft.write(
        "d.xmi",
        f"""<xmi:XMI xmi:version="2.1" xmlns:uml="http://schema.omg.org/spec/UML/2.0"
 xmlns:xmi="http://schema.omg.org/spec/XMI/2.1"><xmi:Documentation exporter="{exporter}" exporterVersion="2.0"/>
<uml:Model xmi:id="m" xmi:type="uml:Model" name="m">{content}</uml:Model></xmi:XMI>""",
    )


def machine(label, name="m"):
    return f"""<packagedElement xmi:id="s" name="{name}" xmi:type="uml:StateMachine"><region xmi:id="r">
<subvertex xmi:id="a" name="A" xmi:type="uml:State"/>
<transition xmi:id="t" name={quoteattr(label)} source="a" target="a"/></region></packagedElement>"""


def parts(diagram):
    [transition] = diagram["transitions"]
    return [transition.get(part) for part in ("triggers", "guard", "effect")]


@pytest.mark.parametrize(
    "label, expected",
    [
        ("GET /items [ok] / reply", [["GET /items"], "ok", "reply"]),
        ("push(a[0]) [n / 2 > 1]", [["push(a[0])"], "n / 2 > 1", None]),
        ("[ok] go / a", [["go"], "ok", "a"]),
        ("on, off / beep", [["on", "off"], None, "beep"]),
        ("send <<token>> again", [["send <<token>> again"], None, None]),
        ("print <<optional>> Receipt", [["print"], None, None]),
    ],
)
def test_a_label_means_the_same_as_in_text(weft, label, expected):
    assert parts(diagrams_of(weft, xmi(weft, machine(label)))[0]) == expected
    assert parts(diagrams_of(weft, puml(weft, f"state A\nA --> A : {label}"))[0]) == expected


def activity(content):
    return f"""<packagedElement xmi:id="y" name="y" xmi:type="uml:Activity">
<node xmi:id="a" name="a" xmi:type="uml:OpaqueAction"/>{content}</packagedElement>"""


def test_an_edge_has_the_bounds_typed_into_its_guard(weft):
    edge = '<edge xmi:id="e" xmi:type="uml:ControlFlow" name="[more {1..3}]" source="a" target="a"/>'
    [edge] = diagrams_of(weft, xmi(weft, activity(edge)))[0]["edges"]
    assert [edge.get(part) for part in ("name", "guard", "minimum", "maximum")] == [None, "more", 1, 3]


@pytest.mark.parametrize(
    "exporter, name, label, expected",
    [
        ("StarUML", "Desk%20lamp", "dr%C3%BCck%20%5Bv%20%3E%2050%25%5D", ["Desk lamp", ["drück"], "v > 50%", None]),
        ("StarUML", "a%2520b", "go", ["a%20b", ["go"], None, None]),
        ("StarUML", "Desk lamp", "a%20b", ["Desk lamp", ["a%20b"], None, None]),
        ("StarUML", "100%", "n%20", ["100%", ["n%20"], None, None]),
        ("StarUML", "lamp", "n%42", ["lamp", ["n%42"], None, None]),
        ("Other", "Desk%20lamp", "go", ["Desk%20lamp", ["go"], None, None]),
    ],
)
def test_percent_encoding(weft, exporter, name, label, expected):
    [diagram] = diagrams_of(weft, xmi(weft, machine(label, name), exporter))
    assert [diagram["name"], *parts(diagram)] == expected


@pytest.mark.parametrize(
    "content, listed",
    [
        ('<node xmi:id="l" name="l" xmi:type="uml:LoopNode"/>', ["4 y: the tests of LoopNode 'l' cannot be used"]),
        (
            '<node xmi:id="c" name="c" xmi:type="uml:CallBehaviorAction"><behavior href="gone.uml#b"/></node>',
            ["4 y: the contents of 'c' cannot be used"],
        ),
        ('<ownedAttribute xmi:id="p"><type href="gone.uml#t"/></ownedAttribute>', []),
    ],
)
def test_omissions(weft, content, listed):
    assert omissions(weft, xmi(weft, activity(content))) == listed
