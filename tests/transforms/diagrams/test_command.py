"""Choosing diagrams, saving models, and what goes wrong."""

import subprocess

import pytest
from transforms.diagrams.suites import content, draw, suite
from support import ROOT

pytestmark = pytest.mark.unsanitized

CHECKOUT = ROOT / "examples/checkout/checkout.puml"
DOUBLING = "@enduml\n@startuml\n".join(
    f"title {'d' * n}\nA -> B : m\n" + f"ref over A : {'d' * (n + 1)}\n" * 2 for n in range(1, 30)
)
TWO = "title Good\nA -> B : x\n@enduml\n@startuml\ntitle Bad\nA -[hidden]> B : y"


def test_an_unusable_diagram_does_not_stop_the_others(weft):
    result = weft("tests", draw(weft, TWO))
    assert "B receives x from A" in result.stdout
    assert "d.puml:5:1: warning: skipped 'Bad': all its messages are hidden, or must not happen" in result.stderr
    assert "d.puml:5:1: error: cannot test 'Bad'" in weft("tests", "d.puml", "--diagram", "bad", status=2).stderr


def test_a_folder_is_searched_and_its_unreadable_files_are_reported(weft):
    draw(weft, "A -> B : x", "line/deep/one.puml")
    weft.write("line/README.md", "No diagram here.")
    weft.write("line/pom.xml", "<project/>")
    weft.write("line/broken.uml", '<uml:Model xmlns:uml="http://www.eclipse.org/uml2/5.0.0/UML"><packa')
    result = weft("tests", "line", status=1)
    assert "B receives x from A" in result.stdout
    assert [line.split(":")[0] for line in result.stderr.splitlines() if "warning" in line] == ["line/broken.uml"]
    weft("tests", "line/deep/one.puml", "line/broken.uml", status=2)


@pytest.mark.parametrize(
    "options, message",
    [
        (["--diagram", "Chekout"], "no diagram is named 'Chekout'; did you mean 'Checkout'?"),
        (["--method", "his"], "not 'his'; did you mean 'hsi'"),
        (["--product", "Receipt"], "invalid product"),
        (["--features", "none.uvl"], "none.uvl: error:"),
        (["--features", CHECKOUT], "this is no feature model"),
        (["--max-orders", 5], "--max-orders needs --interleave"),
    ],
)
def test_a_failure_leaves_the_output_and_makes_no_other_file(weft, options, message):
    weft.write("out.csv", "old")
    result = weft("tests", CHECKOUT, "-o", "out.csv", "--keep", "kept", "--repository", "r.xmi", *options, status=2)
    assert message in result.stderr
    assert weft.read("out.csv") == "old" and [path.name for path in weft.folder.iterdir()] == ["out.csv"]


def test_a_model_without_diagrams_is_refused(weft):
    assert "no sequence, activity or state" in weft("tests", ROOT / "metamodels/flow.ecore", status=2).stderr


def test_keep_saves_models_that_load_and_draw(weft):
    tests = suite(weft, CHECKOUT, "--product", "Card", "--keep", "kept")
    stems = ["checkout.activity", "checkout.flow", "checkout.mealy", "checkout.product.mealy", "features"]
    kept = weft.folder / "kept"
    assert sorted(path.name for path in kept.iterdir()) == [stem + end for stem in stems for end in (".dot", ".xmi")]
    for stem in stems:
        weft("validate", kept / f"{stem}.xmi")
        subprocess.run(["dot", "-Tsvg", kept / f"{stem}.dot"], check=True, capture_output=True)
    assert content(suite(weft, "kept/checkout.activity.xmi", "--product", "Card")) == content(tests)
    from_machine = suite(weft, "kept/checkout.product.mealy.dot")
    assert {text for test in from_machine for text in test["inputs"]} == {
        text for test in tests for text in test["inputs"]
    }


def test_use_cases_group_the_suites_and_give_their_conditions(weft):
    draw(weft, "title Pay\nA -> B : x\nnote over A\nuse case: Buy\npostcondition: paid\nend note", "a.puml")
    draw(weft, "title Other\nA -> B : y", "b.puml")
    draw(weft, "title Choose\nA -> B : z\nnote over A\nUse case: Buy\nPrecondition: logged in\nend note", "c.puml")
    tests = suite(weft, "a.puml", "b.puml", "c.puml")
    assert [(test["suite"], test.get("group")) for test in tests] == [
        ("Pay", "Buy"),
        ("Choose", "Buy"),
        ("Other", None),
    ]
    table = weft("tests", ".").stdout
    assert "Pay\nUse case: Buy\nPostcondition: paid\n" in table and "Precondition: logged in\n" in table


def test_shards_share_out_the_tests(weft):
    shards = [test["id"] for part in ("1/2", "2/2") for test in suite(weft, CHECKOUT, "--shard", part)]
    assert sorted(shards) == sorted(test["id"] for test in suite(weft, CHECKOUT))


def test_machines_are_tested_directly_and_take_no_diagram_options(weft):
    weft.write("m.dot", 'digraph { a -> b [label="x/1"]; b -> a [label="x/2"]; }')
    ids = [test["id"] for test in suite(weft, "m.dot", "m.dot")]
    assert len(set(ids)) == len(ids) > 0
    assert "--product is for diagrams" in weft("tests", "m.dot", "--product", "A", status=2).stderr


@pytest.mark.parametrize(
    "body, message",
    [
        ("loop 86400 times\nA -> B : tick\nend", "d.puml:2:1: error: cannot test 'd': this loop must run 86400 times"),
        ("loop 1000 times\nloop 1000 times\nA -> B : tick\nend\nend", "more than 300000 states"),
        (DOUBLING, "more than 300000 states"),
    ],
    ids=["rounds", "loops", "refs"],
)
def test_a_diagram_past_a_limit_is_refused(weft, body, message):
    assert message in weft("tests", draw(weft, body), "--diagram", "d", status=2).stderr


@pytest.mark.parametrize("bounds, is_cut", [("0..20", False), ("0..21", True)])
def test_the_summary_says_when_a_loop_is_cut_short(weft, bounds, is_cut):
    weft.write("a.puml", f"@startuml\nA -> B : go\nloop {bounds}\nA -> B : ping\nend\nA -> B : bye\n@enduml\n")
    summary = weft("tests", "a.puml").stderr
    assert ("only for its first rounds" in summary) == is_cut != ("complete" in summary)


@pytest.mark.parametrize(
    "body, command, status, expected",
    [
        ("A -> B : x\ngroup g\nnote over A : expect: y\nA -> B : z\nend", ["tests"], 0, "diagram/stray-expectation"),
        ("class A", ["convert", "--format", "dot"], 2, "diagram/none"),
    ],
)
def test_a_cause_has_one_id_wherever_it_is_found(weft, body, command, status, expected):
    result = weft(*command, draw(weft, body), "--diagnostics", "json", status=status)
    assert f'"id":"{expected}"' in result.stderr
