"""Sections that exclude each other, and branches that hold no step."""

import json

import pytest
from support.text_diagrams import diagrams_of, outline, puml

YES, NO = ["A>B:yes"], ["A>B:no"]


@pytest.mark.parametrize(
    "opener, items",
    [
        ("group Outcome [accepted]", [("alt", ("accepted", YES), ("refused", NO))]),
        ("group accepted", [("alt", ("accepted", YES), ("refused", NO))]),
        ("critical up", [("alt", ("up", YES), ("refused", NO))]),
        ("loop more", [("alt", ("more", [("loop", ("more", YES))]), ("refused", NO))]),
        ("break done", [("break", ("done", YES)), ("group", ("refused", NO))]),
        ("par one", [("par", ("one", YES), ("refused", NO))]),
    ],
)
def test_else_in_a_box(weft, opener, items):
    path = puml(weft, f"{opener}\nA -> B : yes\nelse refused\nA -> B : no\nend")
    assert outline(diagrams_of(weft, path)[0]) == items
    [counts] = json.loads(weft("info", path, "--format", "json").stdout)["diagrams"]
    assert counts["fragments"] == (0 if opener.startswith("group") else 1)


def expectations(weft, path):
    """The class and guard of what holds each note."""
    assert weft("info", path).stderr == ""
    found, elements = [], diagrams_of(weft, path)
    for element in elements:
        found += [(element["class"], element.get("guard")) for _ in element.get("notes", [])]
        for feature in ("items", "operands", "nodes", "edges"):
            elements += element.get(feature, [])
    return found


@pytest.mark.parametrize("note", ["note right: expect: x", "note over A: expect: x"])
def test_a_note_alone_in_an_operand(weft, note):
    path = puml(weft, f"A -> B : a\nalt yes\nB -> A : b\nelse no\n{note}\nend")
    assert expectations(weft, path) == [("Operand", "no")]


@pytest.mark.parametrize(
    "body",
    [
        "if (q) then (no)\nNOTE\nelse\n:b;\nendif",
        "if (q) then\n:b;\nelse\nNOTE\nendif",
        "if (q) then (no)\nstop\nNOTE\nendif\n:b;",
        "if (q) then (no)\nNOTE\ndetach\nendif\n:b;",
        "if (q) then (no)\nkill\nNOTE\nendif\n:b;",
        "if (q) then (no)\n-> back;\nNOTE\nendif\n:b;",
        "if (q) then (yes)\n:b;\nelseif (r) then (no)\nNOTE\nelse (other)\n:c;\nendif",
        "switch (q)\ncase (no)\nNOTE\ncase (yes)\n:b;\nendswitch",
        "while (q) is (no)\nNOTE\nendwhile (yes)",
        "while (q)\n:b;\nendwhile\nNOTE",
        "repeat\n:b;\nrepeat while (q)\nstop\nNOTE",
        "repeat\nif (q) then (no)\nbreak\nNOTE\nendif\n:b;\nrepeat while (r) is (again) not (done)",
        "label top\n:b;\nif (q) then (no)\ngoto top\nNOTE\nendif",
    ],
)
def test_a_note_alone_in_a_branch(weft, body):
    path = puml(weft, "start\n:a;\n" + body.replace("NOTE", "note right: expect: x"))
    assert expectations(weft, path) == [("Edge", "no")]


@pytest.mark.parametrize("branch", ["-->[no] (*)\nNOTE", "NOTE\n-->[no] (*)"])
def test_a_note_alone_in_a_branch_of_the_older_syntax(weft, branch):
    body = f'(*) --> "a"\nif "q" then\n-->[yes] "b"\n--> (*)\nelse\n{branch}\nendif'
    assert expectations(weft, puml(weft, body.replace("NOTE", "note right: expect: x"))) == [("Edge", "no")]


@pytest.mark.parametrize(
    "branch",
    [
        'N@{ shape: comment, label: "expect: x" }',
        "N[expect: x] --> B",
        'E([End])\nE -.- N@{ shape: comment, label: "expect: x" }',
    ],
)
def test_a_note_alone_in_a_branch_of_a_flowchart(weft, branch):
    path = weft.write("d.mmd", f"flowchart TD\nA --> Q{{q}}\nQ -->|yes| B\nQ -->|no| {branch}\n")
    assert expectations(weft, path) == [("Edge", "no")]
    assert [node["name"] for node in diagrams_of(weft, path)[0]["nodes"] if node["class"] == "Action"] == ["A", "B"]
