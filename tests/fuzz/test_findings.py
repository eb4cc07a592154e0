"""The smallest input for each fault that fuzzing found, and what the command now says to it."""

import json
import re

import pytest
from support.inputs import archive, package
from support import ROOT


BOUNDS = package(
    '<eClassifiers xsi:type="ecore:EClass" name="A">'
    '<eStructuralFeatures xsi:type="ecore:EReference" name="a" eType="#//A" lowerBound="" upperBound="-"/></eClassifiers>'
)
ODD_ENUM = package(
    '<eClassifiers xsi:type="ecore:EEnum" name="E"><eLiterals xsi:type="ecore:KIND"/><eLiterals name="a"/></eClassifiers>'
)
NIL_IMPORT = (
    '<p:Plan xmlns:p="urn:weft:plan:1" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">'
    '<imports xsi:nil="true"/></p:Plan>'
)
RENDER = "run render.lua"
BAD_BOUND = """<uml:Model xmlns:xmi="http://www.omg.org/spec/XMI/20131001" xmlns:uml="http://www.eclipse.org/uml2/5.0.0/UML">
<packagedElement xmi:type="uml:Activity" xmi:id="a" name="A"><node xmi:type="uml:InitialNode" xmi:id="i"/>
<node xmi:type="uml:OpaqueAction" xmi:id="x" name="x"/><edge xmi:type="uml:ControlFlow" xmi:id="e" source="i" target="x">
<eAnnotations source="urn:weft:behaviour:1"><details key="maximum"/></eAnnotations></edge></packagedElement></uml:Model>"""

# fmt: off
FINDINGS = [
    ("convert a.xmi", "a.xmi", "<a/>", 2, "a.xmi:1:1: error: <a> has no namespace"),
    ("deps a.jar", "a.jar", archive({"A\n.class": "x"}), 2, "a.jar!/A?.class: error: "),
    ("deps --sources .", "a.c", '#include "\0"', 0, "a.c:1:1: warning: an include through the macro"),
    (RENDER, "a.tpl", "<%# c %>\v", 0, ""),
    (RENDER, "a.tpl", "<%= " + "~" * 300 + "1 %>", 2, "a.tpl: error: its blocks or expressions are nested deeper"),
    ("validate a.ecore", "a.ecore", BOUNDS, 1, "a.ecore:1:"),
    ("convert a.ecore --format dot", "a.ecore", BOUNDS, 0, "a.ecore:1:"),
    ("convert a.ecore --format dot", "a.ecore", BOUNDS.replace("EReference", "EClass").replace(' eType="#//A" lowerBound="" upperBound="-"', ""), 2, "'eStructuralFeatures' cannot hold EClass 'a'"),
    ("plan check a.hutn", "a.hutn", 'Plan { Data "d" { records: Record "r" { values: "a = b" } } }', 0, "no errors"),
    ("plan check a.hutn", "a.hutn", "Plan {}", 0, "no errors"),
    ("combine a.xmi", "a.xmi", '<FeatureModel xmlns="urn:weft:features:1"/>', 2, "a.xmi:1:1: error: FeatureModel"),
    ("products a.hutn", "a.hutn", "features { FeatureModel { root: Feature {} } }", 2, "a.hutn:1:33: error: Feature"),
    ("combine a.hutn", "a.hutn", "parameters { ParameterModel { parameters: Parameter {} } }", 2, "a.hutn:1:43: error: "),
    ("paths a.csv", "a.csv", "source,target\n,a\nb,c", 2, "a.csv:1:1: error: no legal test covers anything"),
    ("tests a.puml", "a.puml", "@startuml\nstart\nwhile () is (x {9999999999..2})\n:a;\nendwhile\n@enduml", 2, "this loop must run 2147483647 times"),
    ("plan check a.hutn", "a.hutn", 'Plan { Data "d" { records: Record { values: null, "a = b" } } }', 2, "a.hutn:1:28: error: 'values' cannot hold null"),
    ("plan expand a.hutn", "a.hutn", 'Plan { Project "P" { configure: null, "a = b" } }', 2, "a.hutn:1:8: error: 'configure' cannot hold null"),
    ("plan check a.xmi", "a.xmi", NIL_IMPORT, 2, "a.xmi:1:1: error: 'imports' cannot hold null"),
    ("validate a.ecore", "a.ecore", ODD_ENUM.replace("KIND", "EClass"), 1, "as 'eLiterals', which takes EEnumLiteral"),
    ("validate a.ecore", "a.ecore", ODD_ENUM.replace("KIND", "EAnnotation"), 1, "not checked: the rules for metamodels"),
    ("validate a.ecore", "a.ecore", package('<eAnnotations xsi:type="ecore:EAttribute"/>'), 1, "as 'eAnnotations', which takes EAnnotation"),
    ("convert a.uml --format plantuml", "a.uml", BAD_BOUND, 0, "annotation 'maximum'"),
]
# fmt: on


@pytest.mark.parametrize("command, name, content, status, message", FINDINGS, ids=range(len(FINDINGS)))
def test_a_finding_stays_mended(weft, command, name, content, status, message):
    weft.write("render.lua", 'print(require("weft").render("a.tpl", {}))')
    weft.write(name, content if isinstance(content, bytes) else content.encode())
    result = weft(*command.split(), status=status, preexec_fn=weft.within(20))
    assert message in result.stderr + result.stdout and ".lua:" not in result.stderr


@pytest.mark.parametrize("command", ["validate", "convert --format hutn"])
@pytest.mark.parametrize("kind", ["EClass", "EAnnotation"])
def test_an_enum_that_holds_no_literal_is_refused_where_it_is_used(weft, command, kind):
    user = (
        '<eClassifiers xsi:type="ecore:EClass" name="A">'
        '<eStructuralFeatures xsi:type="ecore:EAttribute" name="e" eType="#//E"/></eClassifiers>'
    )
    weft.write("m.ecore", ODD_ENUM.replace("KIND", kind).replace("</eClassifiers>", "</eClassifiers>" + user))
    weft.write("a.hutn", "p { A { e: a } }")
    result = weft(*command.split(), "a.hutn", "-m", "m.ecore", status=2)
    assert re.search(r"m.ecore:\d+:\d+: error: this is no EEnumLiteral", result.stderr)


def test_each_target_names_sources_that_exist(weft):
    targets = json.loads(weft("run", ROOT / "tests/fuzz/list.lua").stdout)
    sources = [source for target in targets for source in target["source"].split()]
    assert sources and [source for source in sources if not (ROOT / source).exists()] == []
