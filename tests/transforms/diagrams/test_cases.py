"""Small diagrams, in cases/, each of which stands for a kind of wrong suite."""

from pathlib import Path

import pytest
from transforms.diagrams.families import record_runs
from transforms.diagrams.suites import suite

CASES = Path(__file__).parent / "cases"
TRIES = "[up to 3 times] try code; answer; "

SUITES = {
    "branch-to-end-flowchart.mmd": ["Scan card; [Valid? No] end", "Scan card; [Valid? Yes] Open gate"],
    "branch-to-end-untested.puml": ["read request; [allowed? yes] delete record", "read request; [allowed? no] end"],
    "drawio-refused.drawio": ["hello"],
    "group-else-in-sequence.puml": ["ask; [accepted] yes", "ask; [refused] no"],
    "guard-heuristic-drops.puml": [
        "open account page; [authenticated] footer",
        "open account page; [not authenticated] sign-in form; submit password; [not authenticated] refusal; footer",
        "open account page; [not authenticated] sign-in form; submit password; [authenticated] dashboard; footer",
    ],
    "guard-heuristic-invents.puml": [
        "order; [not premium customer] done",
        "order; [premium customer] notify customer; [premium customer] done",
    ],
    "loop-exit-contradiction.puml": ["begin; [n >= 3] bye", "begin; [n < 3] add; [n >= 3] bye"],
    "loop-limit-not-reached.puml": [f"begin; {TRIES * n}[exit loop: up to 3 times] locked out" for n in range(4)],
    "mdx-refused.mdx": ["ping; pong"],
    "plantuml-dotted-states.puml": ["start; on; off", "start; on; up; off"],
    "repeated-alt-mixed.puml": [
        "order; [pay by card] charge; pack; [pay by card] card slip",
        "order; [pay by cash] open till; pack; [pay by cash] coins back",
    ],
    "staruml-percent-encoding.xmi": ["start; [volts > 3] press button"],
    "trailing-guard-missing.puml": [
        "send frame; [acknowledged? yes] end",
        "send frame; [acknowledged? no] send frame; [acknowledged? yes] end",
    ],
    "two-label-parsers.puml": ["start; [ok] GET /items; back"],
    "two-label-parsers.uml": ["start; [ok] GET /items; back"],
    "unclosed-fence.md": ["ping; pong"],
}
WITH_AN_IMPOSSIBLE_BRANCH = {"guard-heuristic-invents.puml", "loop-exit-contradiction.puml"}


@pytest.mark.parametrize("name", SUITES)
def test_the_suite_and_its_summary(weft, name):
    assert sorted("; ".join(test["inputs"]) for test in suite(weft, CASES / name)) == sorted(SUITES[name])
    summary = weft("tests", CASES / name).stderr
    is_whole = name not in WITH_AN_IMPOSSIBLE_BRANCH
    assert ("complete" in summary, "warning" not in summary) == (is_whole, is_whole)


@pytest.mark.parametrize(
    "name, output",
    [
        ("branch-to-end-untested.puml", "Nothing further happens: 'delete record' must not follow"),
        ("entry-action-cut.puml", "{ lamp_on(); fan_on(); }; the state is On"),
        ("staruml-percent-encoding.xmi", "The state is Lit up"),
        ("two-label-parsers.puml", "reply; the state is B"),
        ("two-label-parsers.uml", "reply; the state is B"),
    ],
)
def test_an_expected_result(weft, name, output):
    assert output in [text for test in suite(weft, CASES / name) for text in test["outputs"]]


def test_a_test_runs_on_the_product_without_the_option(weft):
    run_on = record_runs(weft, CASES / "family-tests-need-all-options.puml")
    assert run_on(set()) == [["choose"]]
    assert run_on({"Loyalty"}) == [["choose", "scan card", "ticket"]]


def test_no_test_has_the_guard_of_another_variant(weft):
    run_on = record_runs(weft, CASES / "foreign-variant-guard.puml")
    assert run_on({"Cash"}) == [["choose", "coins", "ticket"]]
    assert run_on({"Card"}) == [
        ["choose", "authorise", "[not declined]", "ticket"],
        ["choose", "authorise", "[declined]", "sorry"],
    ]
