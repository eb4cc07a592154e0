"""What the summary, the exit status and the score say, when all is well and when it is not."""

import json
import unicodedata

import pytest
from transforms.diagrams.suites import draw, suite

pytestmark = pytest.mark.unsanitized

UNREAD = "A -> B : one\nA ~~> B ?? two\nA -> B : three"
GATE = "start\n:read;\nif (allowed?) then (no)\nstop\nendif\n:delete;\nstop"
FAMILY = "U -> S : go\nopt wanted\nS -> B : wrap <<optional>> Gift\nend\n"
FAMILY += "alt <<alternative_XOR>> Card\nS -> B : charge\nelse <<alternative_XOR>> Cash\nS -> T : open\nend"


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def write_lines(weft, tests):
    return weft.write("s.jsonl", "".join(json.dumps(test) + "\n" for test in tests).encode()).name


def test_a_line_that_is_not_understood_fails_the_run_unless_it_is_named(weft):
    result = weft("tests", draw(weft, UNREAD), status=1)
    assert "three" in result.stdout and "d.puml:3 was skipped" in result.stderr and "complete" not in result.stderr
    weft("tests", "d.puml", "--skip", "d.puml:4", status=1)
    for place in ("d.puml:3", "d.puml", "."):
        assert "complete" not in weft("tests", "d.puml", "--skip", place).stderr
    weft("paths", "d.puml", status=1)
    weft("tests", "d.puml", "-o", "s.jsonl", status=1)
    weft("score", "d.puml", "s.jsonl", status=1)


@pytest.mark.parametrize("broken", ["A -> B : x\nend", UNREAD])
@pytest.mark.parametrize("output", [["-o", "out/s.csv"], ["--format", "pytest", "-o", "out"]])
def test_earlier_tests_stay_when_a_diagram_breaks(weft, broken, output):
    draw(weft, "title One\nA -> B : x", "in/one.puml")
    draw(weft, "title Two\nA -> B : y", "in/two.puml")
    weft("tests", "in", *output)
    before = files(weft.folder / "out")
    draw(weft, broken, "in/two.puml")
    assert "this is left as it is" in weft("tests", "in", *output, status=2).stderr
    assert files(weft.folder / "out") == before


def test_a_saved_model_does_not_hide_what_was_skipped(weft):
    weft("tests", draw(weft, UNREAD), "--repository", "r.xmi", status=2)
    weft("tests", "d.puml", "--activity", "a.puml", status=2)
    weft("tests", "d.puml", "--repository", "r.xmi", "--skip", "d.puml:3")
    assert "complete" not in weft("tests", "r.xmi").stderr


def test_a_step_that_no_product_has_keeps_all_products_from_being_complete(weft):
    body = (
        "A -> B : a <<optional>> X\nA -> B : b <<optional>> Y\nnote over A\n<<requires>> X, Y\n<<mutex>> X, Y\nend note"
    )
    assert "complete" not in weft("tests", draw(weft, "A -> B : go\n" + body), "--products", "all").stderr


@pytest.mark.parametrize("note, is_observable", [("", True), ("note on link : expect: a click", False)])
def test_states_that_the_steps_name_are_observable(weft, note, is_observable):
    summary = weft("tests", draw(weft, f"[*] --> Off\nOff --> On : up\n{note}\nOn --> Off : down")).stderr
    assert "covers 3 of 3 transitions" in summary
    assert ("they find any wrong result or wrong next state" in summary) == is_observable
    assert ("cannot be told apart" in summary) != is_observable


def test_a_suite_that_misses_a_branch_does_not_score_in_full(weft):
    tests = suite(weft, draw(weft, GATE))
    assert "100.00%  4 of 4" in weft("score", "d.puml", write_lines(weft, tests)).stdout
    report = weft("score", "d.puml", write_lines(weft, tests[:1]), status=1).stdout
    assert "branches         50.00%  1 of 2" in report and "d.puml:4: the branch [allowed? no]" in report
    cut = {"inputs": tests[1]["inputs"][:-1]}
    weft("score", "d.puml", write_lines(weft, [tests[0], cut]), status=1)


def test_an_impossible_test_contradicts_the_diagram_and_an_impossible_branch_is_counted_apart(weft):
    tests = suite(weft, draw(weft, "opt paid\nA -> B : x\nopt not paid\nA -> B : y\nend\nend"))
    assert "3 of 3 taken; no test could take 1 more" in weft("score", "d.puml", write_lines(weft, tests)).stdout
    tests.append({"id": "bad", "inputs": ["[paid] x", "[not paid] y"]})
    assert "bad, step 2: the diagram does not" in weft("score", "d.puml", write_lines(weft, tests), status=1).stdout


def test_guards_may_be_worded_as_an_earlier_release_did(weft):
    draw(weft, "loop n < 3\nA -> B : x\nend\nopt a b\nA -> B : y\nend\nA -> B : z")
    tests = [["[n < 3] x", "[exit loop: n < 3] [not (a b)] z"], ["[exit loop: n < 3] [a b] y", "z"]]
    weft("score", "d.puml", write_lines(weft, [{"inputs": test} for test in tests]))


@pytest.mark.parametrize("name", ["s.jsonl", "s.csv", "s.xlsx", "s.xmi"])
def test_a_familys_suite_scores_in_full_on_the_line_and_on_a_product(weft, name):
    weft("tests", draw(weft, FAMILY), "-o", name)
    weft("score", "d.puml", name)
    weft("score", "d.puml", name, "--product", "Cash,Gift")


def test_a_family_is_scored_on_every_product(weft):
    tests = suite(weft, draw(weft, FAMILY))
    swapped = json.dumps(tests).replace("Card", "?").replace("Cash", "Card").replace("?", "Cash")
    assert "contradict" in weft("score", "d.puml", write_lines(weft, json.loads(swapped)), status=1).stdout
    weft("score", "d.puml", write_lines(weft, [{**test, "needs": "Gift"} for test in tests]), status=1)
    weft("score", "d.puml", write_lines(weft, suite(weft, "d.puml", "--product", "Card,Gift")), status=1)
    weft("score", "d.puml", "s.jsonl", "--product", "Card,Gift")


def test_paths_and_score_take_a_product_and_a_feature_model(weft):
    weft.write("f.uvl", "features\n Shop\n  optional\n   Mail\n")
    options = ["--features", "f.uvl", "--product", ""]
    draw(weft, "A -> B : go\nopt Mail\nB -> A : mail\nend\nB -> A : done")
    weft("paths", "d.puml", *options, "-o", "s.jsonl")
    assert json.loads(weft.read("s.jsonl"))["inputs"] == ["go", "done"]
    weft("score", "d.puml", "s.jsonl", *options)
    weft("score", "d.puml", "s.jsonl", "--features", "f.uvl", "--product", "Mail", status=1)


def test_results_stay_in_their_column_beside_wide_and_long_actions(weft):
    actions = ["注文する", "é😀", "確" * 50, "plain"]
    lines = weft("tests", draw(weft, "\n".join(f"A -> B : {text}" for text in actions))).stdout.splitlines()
    before = [line[: line.index("B receives")] for line in lines if "B receives" in line]
    widths = {sum(1 + (unicodedata.east_asian_width(letter) == "W") for letter in text) for text in before}
    assert len(before) == 4 and widths == {lines[2].index("Expected")}


def test_score_offers_diagrams_of_one_name_by_ids_that_choose_them(weft):
    weft.write("d.puml", "".join(f"@startuml\ntitle Heat\nA -> B : {name}\n@enduml\n" for name in ("on", "off")))
    weft.write("suite.txt", "off\n")
    refusal = weft("score", "d.puml", "suite.txt", "--diagram", "Heat", status=2).stderr
    first, second = refusal.strip().rsplit("among ", 1)[1].split(", ")
    assert "does not allow 'off'" in weft("score", "d.puml", "suite.txt", "--diagram", first, status=1).stdout
    assert "100" in weft("score", "d.puml", "suite.txt", "--diagram", second).stdout
