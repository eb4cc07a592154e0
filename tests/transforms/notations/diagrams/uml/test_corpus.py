"""The files of UML tools in ../shared/corpus/uml, against the counts in its EXPECTED.tsv."""

import json
import re
from collections import Counter

import pytest
from support import shared_table
from support.uml_outline import outline

COUNTS = ["lifelines", "messages", "fragments", "refs", "actions", "edges", "states", "transitions"]
ROWS = [row for row in shared_table("corpus/uml/EXPECTED.tsv") if not row["file"].startswith(("plantuml", "mermaid"))]
FILES = sorted({row["file"] for row in ROWS})
# These tools pour several drawings into one behaviour, or keep elements outside any, so only totals can agree.
BY_TOTALS = ("ea-xmi21", "vp-xmi21")
# EXPECTED.tsv names a diagram after its behaviour, and Weft after its drawing.
DRAWN_NAMES = {"Activity0": "Activity Diagram Example", "Interaction1": "Server-Client Seq Diagram"}


def counts(row):
    return tuple(0 if row.get(name, "-") == "-" else int(row[name]) for name in COUNTS)


@pytest.mark.parametrize("name", FILES)
def test_info_gives_the_counts(weft, shared, name):
    diagrams = json.loads(weft("info", shared / "corpus/uml" / name, "--format", "json").stdout)["diagrams"]
    rows = [row for row in ROWS if row["file"] == name and row["kind"] in ("sequence", "activity", "state")]
    assert len({diagram["id"] for diagram in diagrams}) == len(diagrams)
    if name.startswith(BY_TOTALS):
        assert list(map(sum, zip(*map(counts, diagrams)))) == list(map(sum, zip(*map(counts, rows))))
    else:
        found = Counter((diagram["name"], diagram["kind"], counts(diagram)) for diagram in diagrams)
        assert found == Counter((DRAWN_NAMES.get(r["diagram"], r["diagram"]), r["kind"], counts(r)) for r in rows)


# A transition out of a pseudostate continues another's step, and those into a join share one.
STEPS = """model:all("Element"):select(function(e)
  local joins = e:isKindOf("Transition") and e.target:isKindOf("Pseudostate") and e.target.kind == "join"
  local starts = e:isKindOf("Transition") and e.source:isKindOf("State") and not joins
  return starts or e:isKindOf("Message") or e:isKindOf("Action")
end):collect(function(e) return e.id .. " " .. weft.position(e).line end)"""


@pytest.mark.unsanitized
@pytest.mark.parametrize("name", [name for name in FILES if not name.startswith("smarty")])
def test_every_step_is_in_a_test_or_named_in_a_warning(weft, shared, name):
    path = shared / "corpus/uml" / name
    steps = dict(line.split() for line in weft("query", path, STEPS).stdout.splitlines())
    result = weft("tests", path, "--format", "jsonl")
    tested = {source.split("#")[-1] for line in result.stdout.splitlines() for source in json.loads(line)["sources"]}
    explained = set(re.findall(r":(\d+):\d+: warning: no test has", result.stderr))
    assert steps and [step for step, line in steps.items() if step not in tested and line not in explained] == []


@pytest.mark.parametrize("name", [name for name in FILES if name.startswith("smarty")])
def test_class_models_say_why_they_have_no_tests(weft, shared, name):
    assert "no sequence, activity or state diagram" in weft("tests", shared / "corpus/uml" / name, status=2).stderr


@pytest.mark.parametrize("name", ["agm.smty", "agm.uml"])
def test_stereotypes_of_the_arcade_game_maker(weft, shared, name):
    found = weft("query", shared / "corpus/uml/smarty" / name, 'model:all("Stereotype"):collect("name")').stdout.split()
    assert (found.count("alternative_OR"), found.count("variationPoint")) == (12, 4)


def test_architect_orders_by_sequence_number_and_splits_by_drawing(weft, shared):
    diagrams = outline(weft, shared / "corpus/uml/ea-xmi21/all-diagrams.xmi")
    assert [name for name, _ in diagrams] == ["ActivityModel", "InteractionModel", "InteractionModel", "StateModel"]
    assert diagrams[1][1][5:] == [
        "Lifeline1 ->> Lifeline2: AsynchronousMessage",
        "? -> Lifeline1: fromGate",
        "alt [condition1]",
        "Lifeline2 -> Lifeline3: ",
        "else [condition2]",
        "Lifeline3 -> ?: toGate",
        "end",
    ]


def test_paradigm_has_the_gate_messages_that_its_xmi_leaves_to_an_extension(weft, shared):
    lines = outline(weft, shared / "corpus/uml/vp-xmi21/all-diagrams.xmi")[0][1]
    assert lines[3] == "LifeLine3 --> LifeLine2: ReturnMessage"
    assert lines[5:] == [
        "LifeLine1 ->> LifeLine2: AsynchronousMessage",
        "? -> LifeLine1: fromGate",
        "alt",
        "LifeLine2 -> LifeLine3: MsgInCombinedFragment",
        "else",
        "LifeLine3 -> ?: toGate",
        "end",
        "ref Sequence Diagram1",
    ]
