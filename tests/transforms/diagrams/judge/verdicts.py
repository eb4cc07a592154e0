"""The checks. Each fails with an assertion that names the rule broken."""

import re

from transforms.diagrams.judge.conditions import conjuncts, leaves
from transforms.diagrams.judge.drawings import Fragment, walk
from transforms.diagrams.judge.flows import guards
from transforms.diagrams.judge.printed import steps_of, summary_of, warned_lines
from transforms.diagrams.judge.runs import Runs
from transforms.diagrams.suites import assert_prefix_free


def describe(goals):
    return sorted(f"{kind} {which} at line {element.line}" for kind, element, *which in goals)


def check_wording(runs, step):
    assert not step.closes or "othing further happens" in step.expected, f"wrong closing step: {step.expected}"
    assert not any("not (not" in text for text in step.texts), f"double negation: {step}"
    assert runs.logic.worlds(("and", *step.guards)) & runs.logic.possible, f"guards contradict each other: {step}"


def check_no_repeats(runs, step):
    assert len(set(step.texts)) == len(step.texts), f"guards repeat themselves: {step}"
    said = set()
    # Each question gets its answer, even one that follows from another's.
    for guard in [] if runs.diagram.kind == "activity" else step.guards:
        parts = set(map(runs.logic.worlds, conjuncts(guard)))
        assert not parts <= said, f"guards repeat themselves: {step}"
        said |= parts


def excess(runs, found):
    goals, changes = found
    return changes - max(runs.needs[goal] for goal in goals)


def check_runs(runs, tests, frugal=False):
    """Every test is a legal run, and together they take all that is feasible. A test is a list of steps."""
    taken = set()
    for steps in tests:
        for step in steps:
            check_wording(runs, step)
        found = runs.follow(steps)
        if not found or frugal and excess(runs, found) > 0:
            recount = Runs(runs.diagram, runs.product, by_value=True)
            found = recount.follow(steps)
            assert found, f"no legal run: {steps}"
            # When `a and b` turns false, the rules do not say which of the two changed, and the count depends on it.
            doubt = any(len(leaves(guard)) > 1 for guard in guards(walk(runs.diagram.items)))
            # A composite's transition is tested from each of its substates, which the count by drawn ones does not know.
            is_nested = any(getattr(item, "owner", None) for item in runs.diagram.items)
            assert not frugal or is_nested or excess(recount, found) <= doubt, f"needless change: {steps}"
        taken |= found[0]
    assert runs.feasible <= taken, f"feasible but not taken: {describe(runs.feasible - taken)}"
    assert runs.bounds <= taken, f"not run to its bound: {describe(runs.bounds - taken)}"


def check_suite(runs, tests, frugal=False):
    """The same for JSON lines, which also have ids and keep their guards apart."""
    stepped = [steps_of(test) for test in tests]
    for step in (step for steps in stepped for step in steps):
        check_no_repeats(runs, step)
    check_runs(runs, stepped, frugal)
    assert len({test["id"] for test in tests}) == len(tests), "an id is repeated"
    assert len({tuple(test["inputs"]) for test in tests}) == len(tests), "a test is repeated"
    assert_prefix_free(tests)


def counted(runs, errors):
    """What a product's summary counts. It may leave out a transition that is cut off, but else must name it."""
    named = warned_lines(errors, "no test has the transition")
    return runs.drawn - {goal for goal in runs.cut_off if goal[1].line not in named}


def check_summary(diagram, drawn, covered, tests, errors):
    sizes, counts = summary_of(errors, diagram.name)
    assert sizes == (len(tests), sum(len(test["inputs"]) for test in tests)), f"wrong size in the summary: {sizes}"
    nouns = {"transition": "step"} if diagram.kind == "state" else {"branch": "branch", "step": "step"}
    for noun, kind in nouns.items():
        true = tuple(sum(goal[0] == kind for goal in goals) for goals in (covered, drawn))
        assert counts.get(noun, (0, 0)) == true, f"wrong count: {counts}, but {noun} is {true}"
    check_warnings(drawn, covered, errors)


def check_warnings(drawn, covered, errors):
    """Looks only at this diagram's lines, since a file holds many."""
    lines = {goal[1].line for goal in drawn if goal[0] == "step"}
    named = [line for line in warned_lines(errors, "no (?:test has|valid product reaches) ") if line in lines]
    missed = sorted(goal[1].line for goal in drawn - covered if goal[0] == "step")
    assert sorted(named) == missed, f"wrong steps named: lines {named} for {missed}"

    def spans(goals):
        return [range(goal[1].line, goal[1].last_line + 1) for goal in goals if isinstance(goal[1], Fragment)]

    named = [at for at in warned_lines(errors, "no test takes the branch") if any(at in span for span in spans(drawn))]
    # Inner fragments choose first, since an outer one spans their lines too.
    for span in sorted(spans(drawn - covered), key=len):
        line = next((line for line in named if line in span), None)
        assert line, f"wrong branches named: none at line {span[0]}"
        named.remove(line)
    assert not named, f"wrong branches named: lines {named}"


def check_complete(is_covered, errors):
    assert len(re.findall(r"\bcomplete\b", errors, re.IGNORECASE)) == is_covered, "wrong use of the word 'complete'"
