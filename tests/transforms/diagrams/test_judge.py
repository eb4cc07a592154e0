"""The judge accepts a right suite, and rejects it once it is tampered with."""

import pytest
from transforms.diagrams.judge import printed, verdicts
from transforms.diagrams.judge.drawings import Diagram, Fragment, Operand, Step, plantuml, walk
from transforms.diagrams.judge.runs import Runs


def opt(guard, *items):
    return Fragment("opt", [Operand(list(items), guard)])


def runs_of(*items, product=frozenset()):
    diagram = Diagram("sequence", "shop", list(items))
    plantuml([diagram])
    return Runs(diagram, product)


# B reads `paid` twice with no message between, so `remind` is impossible. C has one before it reads `paid`.
SHOP = runs_of(
    Step("order", "A", "B"),
    opt("paid", Step("ship", "B", "C"), opt("not paid", Step("remind", "B", "A"))),
    Fragment("loop", [Operand([Step("poll", "A", "C")])], "up to 3 times", (0, 3)),
    opt("paid", Step("thank", "C", "A")),
)
LINES = {step.text: step.line for step in walk(SHOP.diagram.items) if isinstance(step, Step)}
UNPAID = "order; [not paid] [exit loop] end"
PAID = "order; [paid] ship; [paid] poll; poll; poll; [exit loop] [paid] thank"
SUMMARY = """\
d.puml:9:1: warning: no test takes the branch 'not paid': it cannot hold
d.puml:10:1: warning: no test has 'remind': its guard cannot hold
shop: 2 tests, 8 steps
  covers 7 of 8 branches and 4 of 5 steps
"""


def suite_of(*texts):
    return [
        {
            "id": text,
            "inputs": text.split("; "),
            "outputs": ["Nothing further happens"] * len(text.split("; ")),
            "sources": [f"d.puml:{LINES.get(step.split()[-1])}" for step in text.split("; ")],
        }
        for text in texts
    ]


def judge(tests, errors=SUMMARY):
    verdicts.check_suite(SHOP, tests, frugal=True)
    verdicts.check_summary(SHOP.diagram, SHOP.drawn, SHOP.feasible, tests, errors)
    verdicts.check_complete(SHOP.drawn == SHOP.feasible, errors)


def test_a_right_suite_is_accepted():
    judge(suite_of(UNPAID, PAID))


@pytest.mark.parametrize(
    "old, new, verdict",
    [
        ("order; ", "", "no legal run"),
        ("order; ", "order; order; ", "no legal run"),
        ("poll; poll; poll", "poll; poll; poll; poll", "no legal run"),
        ("poll; poll; poll", "poll; poll", "not run to its bound"),
        ("[paid] ship", "ship", "no legal run"),
        ("[paid] ship", "[not paid] ship", "no legal run"),
        ("[paid] poll", "[not paid] remind; poll", "no legal run"),
        ("; [not paid] [exit loop] end", "", "no legal run"),
        ("thank", "thank; end", "no legal run"),
        ("[exit loop] end", "[exit loop] [paid] thank", "contradict"),
        ("[exit loop] end", "[exit loop] [!paid] end", "repeat themselves"),
        ("[paid] ship", "[not (not paid)] ship", "double negation"),
        ("[exit loop] end", "poll; [exit loop] [paid] thank", "needless change"),
    ],
)
def test_a_tampered_test_is_rejected(old, new, verdict):
    with pytest.raises(AssertionError, match=verdict):
        judge(suite_of(UNPAID.replace(old, new), PAID.replace(old, new)))


@pytest.mark.parametrize("texts, verdict", [([PAID], "not taken"), ([UNPAID, PAID, PAID], "id is repeated")])
def test_a_test_dropped_or_doubled_is_noticed(texts, verdict):
    with pytest.raises(AssertionError, match=verdict):
        judge(suite_of(*texts))


@pytest.mark.parametrize(
    "old, new, verdict",
    [
        ("2 tests", "3 tests", "wrong size"),
        ("7 of 8", "8 of 8", "wrong count"),
        ("4 of 5", "4 of 4", "wrong count"),
        ("d.puml:10", "d.puml:8", "wrong steps named"),
        ("d.puml:9", "d.puml:13", "wrong branches named"),
        ("5 steps\n", "5 steps\ncomplete\n", "'complete'"),
    ],
)
def test_a_tampered_summary_is_rejected(old, new, verdict):
    with pytest.raises(AssertionError, match=verdict):
        judge(suite_of(UNPAID, PAID), SUMMARY.replace(old, new))


FAMILY = """
from driver import Driver

class TestShop:
    def test_with(self):
        with Driver() as driver:
            driver.needs("F1")
            driver.step("order", "", "d.puml:6")
            driver.step("scan", "", "d.puml:7")

    def test_without(self):
        with Driver() as driver:
            driver.skip_unless(not driver.has("F1"), "!F1")
            driver.step("order", "", "d.puml:6")
"""


@pytest.mark.parametrize(
    "old, new, product, verdict",
    [
        ('driver.needs("F1")', "pass", set(), "no legal run"),
        ('not driver.has("F1")', "True", {"F1"}, "no legal run"),
        ('not driver.has("F1")', "False", set(), "not taken"),
    ],
)
def test_a_familys_suite_must_run_the_right_tests_on_each_product(old, new, product, verdict):
    runs = runs_of(Step("order", "A", "B"), Step("scan", "A", "A", feature="F1"), product=product)
    verdicts.check_runs(runs, printed.tests_run_on(FAMILY, product))
    with pytest.raises(AssertionError, match=verdict):
        verdicts.check_runs(runs, printed.tests_run_on(FAMILY.replace(old, new), product))
