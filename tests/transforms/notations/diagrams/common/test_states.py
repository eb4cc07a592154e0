"""Which state a name means, and what is written in its box."""

import pytest
from support.text_diagrams import diagrams_of, puml


def states(holder, path=""):
    for region in holder.get("regions", []):
        for vertex in region["vertices"]:
            if vertex["class"] == "State":
                vertex["path"] = path + vertex["name"]
                yield vertex
                yield from states(vertex, vertex["path"] + "/")


@pytest.mark.parametrize(
    "body, paths, arrow",
    [
        ("state Pump.Low\nstate Pump.High\nLow --> High", "Pump Pump/Low Pump/High", "Pump/Low Pump/High"),
        ("Off --> Low\nstate Pump.Low", "Off Pump Pump/Low", "Off Pump/Low"),
        ("state Off\nOff --> A.B.C", "Off A A/B A/B/C", "Off A/B/C"),
        ("state A.X\nstate B.X\nA.X --> B.X", "A A/X B B/X", "A/X B/X"),
        ("state A.X\nstate B.X\nstate B {\nX --> A.X\n}", "A A/X B B/X", "B/X A/X"),
        ("state A {\nX --> B.Y\n}", "A A/X A/B A/B/Y", "A/X A/B/Y"),
        ("set separator none\nstate v1.0\nv1.0 --> v1.1", "v1.0 v1.1", "v1.0 v1.1"),
        ("set separator ::\nstate A::B\nB --> A::c.d : go", "A A/B A/c.d", "A/B A/c.d"),
    ],
)
def test_dotted_names(weft, body, paths, arrow):
    [machine] = diagrams_of(weft, puml(weft, body))
    assert [state["path"] for state in states(machine)] == paths.split()
    [transition] = machine["transitions"]
    assert [transition[end]["path"] for end in ("source", "target")] == arrow.split()


@pytest.mark.parametrize("notation", ["plantuml", "mermaid"])
@pytest.mark.parametrize(
    "lines, entry, notes",
    [
        ([r"entry / {\n a();\n b();\n}"], "{ a(); b(); }", []),
        (["entry / {", "a();", "x = y / 2;", "}", "lit"], "{ a(); x = y / 2; }", ["lit"]),
        (["entry /", "a()", "b()", "exit / c()"], "a(); b()", []),
        (["entry / a();", "entry / b()"], "a(); b()", []),
        ([r"entry / switch the\nlamp on\nexpect: light"], "switch the lamp on", ["expect: light"]),
        (["entry / a()", "lit"], "a()", ["lit"]),
        (["entry [dark] / a()"], "[dark] a()", []),
    ],
)
def test_actions_over_several_lines(weft, notation, lines, entry, notes):
    body = 'state "On" as On\n[*] --> On\n' + "".join(f"On : {line}\n" for line in lines)
    path = puml(weft, body) if notation == "plantuml" else weft.write("d.mmd", "stateDiagram-v2\n" + body)
    [state] = states(diagrams_of(weft, path)[0])
    assert (state["entry"], [note["text"] for note in state.get("notes", [])]) == (entry, notes)


def test_an_internal_transition_over_several_lines(weft):
    [machine] = diagrams_of(weft, puml(weft, "state On\nOn : tick [late] / {\nOn : a();\nOn : }\nOn : stop / defer"))
    [transition] = machine["transitions"]
    assert [transition[part] for part in ("triggers", "guard", "effect")] == [["tick"], "late", "{ a(); }"]
    assert transition["source"]["deferred"] == ["stop"]
