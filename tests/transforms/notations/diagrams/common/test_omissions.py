"""What a reader leaves out is listed if it may be a step, and only then."""

import pytest
from support.text_diagrams import diagrams_of, omissions, outline, puml


@pytest.mark.parametrize(
    "body, listed",
    [
        ("A -> B : a\nA => B : b", "3 d: the line 'A => B : b' is not understood"),
        ("participant A\nA -> B : a\n(b)", "4 d: the line '(b)' is not understood"),
        (":a;\nShow the error;", "3 d: the line 'Show the error;' is not understood"),
        (":a\n:b;", "2 d: the lines up to ':b;' are read as one action"),
        (":a;\nnote left\n:b;\nnote right\nend note", "3 d: the lines up to 'note right' are read as one note"),
        ("[*] --> A\nA --> [*", "3 d: the line 'A --> [*' is not understood"),
        ("[*] --> A\nA -- B", "3 d: the line between A and B has no arrowhead"),
        ("A ->>> B : a", "1 -: a diagram is not understood"),
        ("A -> B : a\n!include https://example.org/pay.puml", "3 d: https://example.org/pay.puml is not read"),
        ("!include <C4/C4_Sequence>\nPerson(a)\nRel(a, b)", "1 -: a diagram is not understood"),
        ("!include <lib/x>\nA -> B : a\nCall(B, A)", "4 d: the line 'Call(B, A)' is not understood"),
        ("!include https://example.org/themes/dark.puml\nA -> B : a", None),
        ('!include <awslib/Lambda>\nLambdaParticipant(B, "b")\nA -> B : a\nSHOW_LEGEND()', None),
        ("!include <C4/C4_Container>\nPerson(a)\nRel(a, b)", None),
        ("class A\nA <|-- B\nwhat is this", None),
        (":User:\n:Admin:/", None),
        ("a o-left-> b", None),
        ("skinparam shadowing false", None),
        ("autonumber\n:a;\n:b;", None),
    ],
)
def test_plantuml(weft, body, listed):
    assert omissions(weft, puml(weft, body)) == ([listed] if listed else [])


@pytest.mark.parametrize(
    "body, listed",
    [
        ("stateDiagram\nA->B: go", "2 d: the line 'A->B: go' is not understood"),
        ("stateDiagram\nA → B", "2 d: the line 'A → B' is not understood"),
        ("graph TD\nA > B[b]", "2 d: the line 'A > B[b]' is not understood"),
        ("sequenceDiagam\nA->>B: a", "1 -: the diagram 'sequenceDiagam' is not understood"),
        ("classDiagram\nA <|-- B", None),
        ('graph TD\nA --> B\nclick A "a\nb"', None),
        ("sequenceDiagram\nopt a\nA->>B: a\nend %% of a", None),
    ],
)
def test_mermaid(weft, body, listed):
    assert omissions(weft, weft.write("d.mmd", body)) == ([listed] if listed else [])


def test_a_broken_diagram_among_several(weft):
    path = puml(weft, "A => B\nA -> B\nend\n@enduml\n@startuml\nA -> B")
    assert omissions(weft, path) == ["1 -: a diagram cannot be read"]


def test_a_keyword_before_an_arrow_is_a_name(weft):
    [machine] = diagrams_of(weft, puml(weft, "[*] --> Show\nShow -up-> Page\nPage.Top -left-> Show"))
    assert len(machine["transitions"]) == 3
    [sequence] = diagrams_of(weft, weft.write("d.mmd", "sequenceDiagram\nActor ->> B: a\nLink Service->>B: b"))
    assert outline(sequence) == ["Actor>B:a", "Link Service>B:b"]


def test_a_style_ends_before_the_next_arrow(weft):
    [activity] = diagrams_of(weft, weft.write("d.mmd", "graph TD; style A fill:#f9f;stroke:#333; A-->B"))
    assert [node["name"] for node in activity["nodes"] if "name" in node] == ["A", "B"]
