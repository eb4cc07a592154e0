"""Activities and state diagrams."""

import pytest
from transforms.diagrams.suites import draw, inputs, suite

pytestmark = pytest.mark.unsanitized


def test_a_decision_asks_its_question(weft):
    body = "start\n:a;\nif (In stock?) then (yes)\n:b;\nelse (no)\n:c;\nendif\n:d;\nstop"
    assert inputs(weft, body) == ["a; [In stock? yes] b; d", "a; [In stock? no] c; d"]


def test_a_repeat_runs_at_least_once_and_a_while_may_be_skipped(weft):
    repeat = inputs(weft, "start\nrepeat\n:try;\nrepeat while (again?) is (yes) not (no)\n:done;\nstop")
    assert repeat == ["try; [again? no] done", "try; [again? yes] try; [again? no] done"]
    loop = inputs(weft, "start\n:a;\nwhile (more?) is (yes)\n:read;\nendwhile (no)\n:done;\nstop")
    assert loop == ["a; [more? no] done", "a; [more? yes] read; [more? no] done"]


def test_a_join_waits_for_all_branches(weft):
    body = "start\nfork\n:a;\n:b;\nfork again\n:c;\nend fork\n:d;\nstop"
    assert inputs(weft, body) == ["a; b; c; d"]
    assert sorted(inputs(weft, body, "--interleave")) == ["a; b; c; d", "a; c; b; d", "c; a; b; d"]


def test_a_partition_gives_the_expected_result(weft):
    (test,) = suite(weft, draw(weft, "|Clerk|\nstart\n:file;\n|Boss|\n:sign;\nstop"))
    assert test["outputs"] == ["Clerk completes: file", "Boss completes: sign"]


def test_the_same_question_gets_the_same_answer(weft):
    ask = "if (paid?) then (yes)\n:{};\nelse (no)\n:{};\nendif\n"
    tests = inputs(weft, "start\n" + ask.format("a", "b") + ":c;\n" + ask.format("d", "e") + "stop")
    assert tests == ["[paid? yes] a; c; [paid? yes] d", "[paid? no] b; c; [paid? no] e"]


def test_an_unreachable_action_is_named(weft):
    result = weft("tests", draw(weft, "start\n:a;\nstop\n:lost;\nstop"))
    assert "d.puml:5:1: warning: no test has 'lost': no flow leads to it from the start" in result.stderr


def test_a_state_diagram_has_each_transition_tested_and_runs_on_to_its_end(weft):
    body = "[*] --> Shut\nShut --> Open : push [unlocked] / swing\nOpen --> Shut : pull\nShut --> [*] : wall up"
    tests = suite(weft, draw(weft, body))
    assert ["start", "[unlocked] push", "pull", "wall up"] in [test["inputs"] for test in tests]
    assert all(test["inputs"][-1] == "wall up" for test in tests)
