"""Tests of the system, or of some lifelines, from outside."""

import pytest
from transforms.diagrams.families import record_runs
from transforms.diagrams.suites import content, draw, inputs, suite

pytestmark = pytest.mark.unsanitized

SHOP = """
    participant Shop
    actor User
    User -> Shop : buy
    Shop -> Bank : charge
    alt funds
      Bank --> Shop : ok
      Shop --> User : thanks
      Shop --> User : receipt
      User -> Shop : rate
    else
      Bank --> Shop : refused
      Shop --> User : sorry
    end
    """


def test_a_step_is_what_a_person_does_and_its_result_what_comes_back(weft):
    assert content(suite(weft, draw(weft, SHOP), "--black-box")) == [
        (["[funds] buy", "rate"], ["User receives thanks, then receipt", "nothing comes back"]),
        (["[not funds] buy"], ["User receives sorry"]),
    ]
    assert "the system is Shop, Bank" in weft("tests", "d.puml", "--black-box").stderr


def test_without_an_actor_the_first_to_address_another_is_the_person(weft):
    body = "S -> S : wake\nU -> S : ask\nS -> D : find\nS --> U : answer"
    assert content(suite(weft, draw(weft, body), "--black-box")) == [(["ask"], ["U receives answer"])]


@pytest.mark.parametrize("names", [["--sut", "Shop,Bank"], ["--sut", "shop", "--sut", "bank"]])
def test_several_lifelines_are_one_component(weft, names):
    assert content(suite(weft, draw(weft, SHOP), *names))[1] == (["[not funds] buy"], ["sends sorry to User"])
    assert "not both" in weft("tests", "d.puml", *names, "--black-box", status=2).stderr


def test_the_rounds_within_one_step_are_counted(weft):
    tests = suite(weft, draw(weft, "U -> S : go\nloop 1..3\nS --> U : item\nend\nS --> U : done"), "--black-box")
    assert [(test["inputs"], test["outputs"][0].count("item")) for test in tests] == [
        (["[1..3: 1 round] go"], 1),
        (["[1..3: 2 rounds] go"], 2),
        (["[1..3: 3 rounds] go"], 3),
    ]


def test_a_branch_inside_the_system_is_arranged_before_the_step(weft):
    body = "U -> S : go\nS -> D : get\nbreak missing\nend\nS -> D : put"
    assert sorted(inputs(weft, body, "--black-box")) == ["[missing] go; end", "[not missing] go"]


def test_no_input_has_two_results(weft):
    body = "U -> S : go\npar\nS --> U : a\nelse\nS --> U : b\nend"
    assert inputs(weft, body, "--black-box", "--interleave") == ["go", "[case 2] go"]


def test_each_product_gets_the_steps_of_its_own_features(weft):
    body = "U -> S : go\nopt <<optional>> Tip\nU -> S : tip\nend\nS -> L : log <<optional>> Log\nU -> S : leave"
    run_on = record_runs(weft, draw(weft, body), "--black-box")
    assert run_on({"Log"}) == [["go", "leave"]] and run_on({"Tip"}) == [["go", "tip", "leave"]]
