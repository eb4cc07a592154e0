"""Papyrus files that Weft writes: they read back to the same tests, and EMF loads them as UML."""

import random

import pytest
from support import ROOT
from support.uml_outline import outline, suite
from support.uml_tools import Drawing, omg

CORPUS = [
    "ea-xmi21/all-diagrams.xmi",
    "magicdraw/cookbook-system-startup.mdzip",
    "papyrus/dice-posidonia.uml",
    "papyrus/spring-ordershipping.uml",
    "plantuml/gematik-seq-federation-list.puml",
    "plantuml/irs-act-certificates.puml",
    "plantuml/irs-act-supply-chain.puml",
    "plantuml/iceoryx-state-client.puml",
]

CHECKOUT = """
@startuml
title Pay <now> & "later"
loop 2..3
  Ann -> Till : scan(<b>) ]]> =1+1
  note right : expect: a beep
  note right : only a remark
end
alt <<alternative_XOR>> Card
  Ann -> Till : swipe
else <<alternative_XOR>> Cash
  Ann -> Till : count
end
par
  Till ->> Log : write
else
  opt <<optional>> Receipt
    Till --> Ann : receipt
  end
end
ref over Till : Close
note over Till : <<requires>> Receipt, Card
@enduml
"""


@pytest.mark.parametrize("command", [["tests", "--activity"], ["convert", "-o"]], ids=["derived", "drawn"])
def test_variability_bounds_and_results_read_back(weft, command):
    weft.write("pay.puml", CHECKOUT)
    weft(command[0], "pay.puml", command[1], "pay.uml")
    for product in ([], ["--product", "Card,Receipt"], ["--product", "Cash"]):
        assert suite(weft, "pay.uml", *product) == suite(weft, "pay.puml", *product)
    weft("tests", "pay.uml", "--product", "Cash,Receipt", status=2)


@pytest.mark.parametrize("seed", range(6))
def test_random_diagrams_and_their_activities_read_back(weft, seed):
    drawing = Drawing(random.Random(seed))
    weft.write("drawn.xmi", omg(drawing))
    assert "warning: only behaviour diagrams" in weft("convert", "drawn.xmi", "-o", "copy.uml").stderr
    assert outline(weft, "copy.uml") == [("Pay", list(drawing.lines()))]
    assert suite(weft, "drawn.xmi", "--activity", "activity.uml") == suite(weft, "activity.uml")


@pytest.mark.unsanitized
@pytest.mark.parametrize("name", CORPUS)
def test_real_diagrams_read_back(weft, shared, name):
    weft("convert", "--reformat", shared / "corpus/uml" / name, "-o", "copy.uml")
    assert suite(weft, "copy.uml") == suite(weft, shared / "corpus/uml" / name)


def test_variability_records_read_back(weft, shared):
    weft("convert", shared / "corpus/uml/smarty/agm.smty", "-o", "agm.uml")
    assert weft("products", "agm.uml").stdout == weft("products", shared / "corpus/uml/smarty/agm.smty").stdout


@pytest.mark.unsanitized
def test_emf_loads_what_is_written_and_shipped(weft, shared, emf):
    weft.write("pay.puml", CHECKOUT)
    weft("tests", "pay.puml", "--activity", "activity.uml")
    weft("convert", "pay.puml", "-o", "sequence.uml")
    weft("convert", shared / "corpus/uml/ea-xmi21/all-diagrams.xmi", "-o", "all.uml")
    folder = shared / "corpus/ecore/uml"
    types = f"platform:/plugin/org.eclipse.uml2.types/model/Types.ecore={folder}/Types.ecore"
    options = ["-u", types, "-m", folder / "Types.ecore", "-m", folder / "UML.ecore"]
    for path in [*weft.folder.glob("*.uml"), *(ROOT / "examples/smarty").glob("*.uml")]:
        status, text = emf(*options, "count", path)
        assert status == 0, text
    broken = weft.write("broken.xmi", weft.read("activity.uml").replace(" source=", " origin="))
    assert emf(*options, "count", broken)[0] == 2
