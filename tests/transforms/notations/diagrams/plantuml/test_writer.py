"""Activities written as PlantUML: PlantUML accepts them, and Weft reads them back to the same tests."""

import itertools
import random

import pytest
from support.text_diagrams import suite

pytestmark = pytest.mark.unsanitized

AWKWARD = [
    "a; b;",
    "x) is (y",
    "**not bold** __x__",
    "<b>1</b> <2",
    "C:\\new",
    "/' no comment '/",
    "[[x]] ~y",
    "%date()",
]


def content(tests):
    return [(test["id"], test["inputs"], test["outputs"], test.get("variants")) for test in tests]


def assert_reads_back(weft, path, *options):
    derived = suite(weft, path, "--activity", "saved.puml", *options)
    assert derived and content(suite(weft, "saved.puml", *options)) == content(derived)


def random_sequence(seed):
    rng, numbers = random.Random(seed), itertools.count()

    def items(depth):
        return [line for _ in range(rng.randint(1, 3)) for line in item(depth)]

    def item(depth):
        number = next(numbers)
        kind = rng.choice(["alt", "opt", "loop", "break", "par", "variants"] + ["message"] * (3 + depth * depth * 3))
        if kind == "message" or depth == 4:
            return [f"{rng.choice('ABC')} {rng.choice(['->', '-->', '->>'])} {rng.choice('ABC')} : m{number}"]
        headers = {
            "alt": [f"alt g{number}", f"else h{number}", "else"][: rng.randint(2, 3)],
            "loop": [rng.choice([f"loop g{number}", "loop 2 times", "loop"])],
            "par": ["par", "else"],
            "opt": [rng.choice([f"opt g{number}", f"opt <<optional>> F{number}"])],
            "variants": [f"alt <<alternative_XOR>> F{number}", f"else <<alternative_XOR>> G{number}"],
        }.get(kind, [f"{kind} g{number}"])
        return [line for header in headers for line in [header, *items(depth + 1)]] + ["end"]

    return "\n".join(["@startuml", "title T", "A -> B : first", *items(0), *items(0), "@enduml", ""])


def random_graph(seed):
    """A flowchart whose arrows need not nest."""
    rng, lines = random.Random(seed), ["flowchart TD"]
    for node in range(8):
        lines.append(f"n{node} -->|a{node}| n{node + 1}")
        lines += [f"n{node} -->|b{node}{n}| n{rng.randrange(9)}" for n in range(rng.choice([0, 0, 1, 1, 2]))]
    return "\n".join(lines + ["s([Start]) --> n0", ""])


def test_a_derived_activity_is_written_in_nested_blocks(weft):
    weft.write(
        "pay.puml",
        """
        @startuml
        title Pay
        loop items left
          User -> Shop : scan
          break unknown
            Shop --> User : call staff
          end
        end
        Shop -> Printer : print <<optional>> Receipt
        note right : expect: paper comes out
        @enduml
        """,
    )
    assert_reads_back(weft, "pay.puml")
    lines = [line for line in weft.read("saved.puml").splitlines() if "receives" not in line]
    assert lines[4 : lines.index("stop")] == [
        "while () is (items left {0..*} {reader = User})",
        "  :scan;",
        "  if () then (unknown {leaves = loop} {reader = Shop})",
        "    |User|",
        "    :call staff;",
        "    break",
        "  else (else {reader = Shop})",
        "  endif",
        "endwhile (else {reader = User})",
        "if () then ([] <<optional>> Receipt)",
        "  |Printer|",
        "  :print;",
        "  note right: expect: paper comes out",
        "else (else)",
        "endif",
    ]


@pytest.mark.parametrize("seed", range(20))
def test_random_sequence_diagrams_read_back(weft, seed):
    assert_reads_back(weft, weft.write("s.puml", random_sequence(seed)))


@pytest.mark.parametrize("seed", range(12))
def test_any_graph_reads_back_to_the_same_successions_of_steps(weft, seed):
    def successions(path):
        return {pair for test in suite(weft, path) for pair in zip(["start"] + test["inputs"], test["inputs"])}

    def transitions(path):
        return {(before.split("] ")[-1], after) for before, after in successions(path)}

    weft("convert", weft.write("g.mmd", random_graph(seed)), "-o", "g.puml")
    assert transitions("g.puml") == transitions("g.mmd")


def awkward_diagram():
    def encoded(text):
        return "".join(f"#{ord(character)};" for character in text)

    blocks = [f"loop {encoded(text)}\nA->>B: {encoded(text)}\nend" for text in AWKWARD]
    return "\n".join(["sequenceDiagram", "participant B as a#124;b", *blocks, ""])


def test_text_that_looks_like_markup_stays_text(weft):
    assert_reads_back(weft, weft.write("s.mmd", awkward_diagram()))
    inputs = {step for test in suite(weft, "saved.puml") for step in test["inputs"]}
    assert all(any(step.endswith(f"[{text}] {text}") for step in inputs) for text in AWKWARD)


def test_constraints_critical_regions_and_refs_read_back(weft):
    weft.write(
        "s.puml",
        """
        @startuml
        title Main
        note over A : <<requires>> Receipt, Card
        ref over A : Log in
        par
          critical
            A -> B : one
            A -> B : two
          end
        else
          A -> C : three
        end
        A -> B : card <<optional>> Card
        A -> B : print <<optional>> Receipt
        @enduml
        @startuml
        title Log in
        A -> B : password
        @enduml
        """,
    )
    assert_reads_back(weft, "s.puml", "--interleave", "--product", "Card")
    assert "Receipt" in weft("tests", "saved.puml", "--product", "Receipt", status=2).stderr


@pytest.mark.parametrize(
    "name",
    ["cases/agm/save-game.puml", "corpus/uml/plantuml/gematik-seq-federation-list.puml"]
    + ["corpus/uml/mermaid/libocpp-smart-charging.md", "corpus/uml/papyrus/seqd-codereview.uml"],
)
def test_real_diagrams_read_back(weft, shared, name):
    assert_reads_back(weft, shared / name)


def test_plantuml_accepts_what_is_written(weft, plantuml):
    for seed in range(4):
        weft("tests", weft.write("s.puml", random_sequence(seed)), "--activity", f"out-s{seed}.puml")
        weft("convert", weft.write("g.mmd", random_graph(seed)), "-o", f"out-g{seed}.puml")
    weft("tests", weft.write("a.mmd", awkward_diagram()), "--activity", "out-a.puml")
    assert plantuml(sorted(weft.folder.glob("out-*"))) == [["ActivityDiagram3"]] * 9


def test_a_model_without_an_activity_is_refused(weft):
    result = weft("convert", weft.write("s.mmd", "sequenceDiagram\nA->>B: hi\n"), "-o", "s.puml", status=2)
    assert "weft tests --activity" in result.stderr and not (weft.folder / "s.puml").exists()
