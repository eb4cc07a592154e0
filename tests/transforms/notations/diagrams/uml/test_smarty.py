"""SMarty's stereotypes, from the Papyrus profile and from SMartyModeling."""

import xml.etree.ElementTree as ElementTree

import pytest
from support import ROOT
from support.uml_outline import suite
from support.uml_tools import tag

EXAMPLES = ROOT / "examples/smarty"
STEREOTYPES = "variability variationPoint mandatory optional alternative_OR alternative_XOR requires mutex".split()


@pytest.mark.parametrize(
    "name, options, shape",
    [
        ("play-selected-game", [], [6]),
        ("play-selected-game", ["--product", "Bowling,Pong"], [6, 6]),
        ("save-game", [], [12]),
        ("save-game-activity", [], [3, 3]),
    ],
)
def test_papyrus_files_give_the_suites_of_the_plantuml_ones(weft, shared, name, options, shape):
    tests = suite(weft, EXAMPLES / f"{name}.uml", *options)
    assert [len(inputs) for inputs, _ in tests] == shape
    assert tests == suite(weft, shared / f"cases/agm/{name}.puml", *options)


def test_the_profile_defines_all_eight_stereotypes():
    profile = ElementTree.parse(EXAMPLES / "SMarty.profile.uml")
    for element, metaclass in (("packagedElement", "uml:Stereotype"), ("eClassifiers", "ecore:EClass")):
        found = [e for e in profile.iter(element) if metaclass in e.attrib.values() and "true" not in e.attrib.values()]
        assert sorted(e.get("name") for e in found) == sorted(STEREOTYPES)


def with_profile(weft, elements, applications):
    text = (EXAMPLES / "play-selected-game.uml").read_text()
    text = text.replace("<profileApplication", elements + "<profileApplication")
    return weft.write("game.uml", text.replace("</xmi:XMI>", applications + "</xmi:XMI>"))


DEPENDENCY = '<packagedElement xmi:type="uml:Dependency" xmi:id="d" client="Bowling-operand" supplier="Pong-operand"/>'
COMMENT = '<ownedComment xmi:id="c" annotatedElement="games"/>'


@pytest.mark.parametrize(
    "elements, applications, valid, invalid",
    [
        (DEPENDENCY, '<SMarty:requires base_NamedElement="d"/>', "Bowling,Pong", "Bowling"),
        (DEPENDENCY, '<SMarty:mutex base_NamedElement="d"/>', "Bowling", "Bowling,Pong"),
        ("", '<SMarty:requires base_NamedElement="Pong-operand" variants="Brickles"/>', "Pong,Brickles", "Pong"),
        (COMMENT, '<SMarty:variability base_Comment="c" minSelection="2"/>', "Bowling,Pong", "Pong"),
        (COMMENT, '<SMarty:variability base_Comment="c" maxSelection="1"/>', "Pong", "Bowling,Pong"),
    ],
    ids=["requires", "mutex", "requires-on-variant", "minimum", "maximum"],
)
def test_constraints_of_the_profile(weft, elements, applications, valid, invalid):
    path = with_profile(weft, elements, applications)
    assert len(suite(weft, path, "--product", valid)) == len(valid.split(","))
    assert "error" in weft("tests", path, "--product", invalid, status=2).stderr


def test_a_lifeline_has_the_variability_of_its_class(weft):
    path = with_profile(weft, "", '<SMarty:optional base_NamedElement="RecordStore" feature="Scores"/>')
    assert "getNumRecords()" in suite(weft, path, "--product", "Pong,Scores")[0][0]
    assert "getNumRecords()" not in suite(weft, path, "--product", "Pong")[0][0]


def test_smarty_modeling_project(weft):
    classes = [tag("class", id=name, name=name, mandatory="true") for name in ("Till", "Card", "Cash")]
    classes.append(tag("class", id="Printer", name="Printer", mandatory="false"))
    variants = [tag("variant", id=name) for name in ("Card", "Cash")]
    classes.append(
        tag("variability", variants, name="pay", variationPoint="Till", constraint="Exclusive", min=1, max=1)
    )
    lines = [tag("instance", id=name.lower(), **{"class": name}) for name in ("Till", "Card", "Cash", "Printer")]
    for number, target, name in (
        (10, "printer", "print"),
        (2, "card", "charge"),
        (3, "cash", "count"),
        (1, "till", "add"),
    ):
        lines.append(tag("message", id=name, source="till", target=target, name=name, sequence=number))
    diagrams = tag("diagram", classes, id="1", type="Class") + tag(
        "diagram", lines, id="2", name="Sell", type="Sequence"
    )
    weft.write("shop.smty", tag("project", "<types></types>", diagrams, id="p"))
    assert [inputs for inputs, _ in suite(weft, "shop.smty", "--product", "Card,Printer")] == [
        ["add", "charge", "print"]
    ]
    assert [inputs for inputs, _ in suite(weft, "shop.smty", "--product", "Cash")] == [["add", "count"]]
    weft("tests", "shop.smty", "--product", "Card,Cash", status=2)
