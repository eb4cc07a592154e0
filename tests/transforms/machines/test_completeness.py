"""What the summary guarantees is true: checked against every implementation within the bound."""

import random
import re

import pytest
from support import mealy

COMPLETE_METHODS = ["hsi", "shortest", "w", "wp"]


def generate(weft, machine, *options):
    weft.write("m.dot", mealy.as_dot(machine))
    result = weft("tests", "m.dot", "--format", "jsonl", *options)
    tests = mealy.read_tests(result.stdout)
    assert mealy.replay(machine, tests) == mealy.transitions(machine)
    assert mealy.is_prefix_free(tests)
    return tests, result.stderr


def check_complete(weft, machine, method, extra):
    tests, summary = generate(weft, machine, "--method", method, "--extra-states", extra, "--counting-limit", 1000)
    inseparable, bound = mealy.inseparable_pairs(machine), len(mealy.minimal_states(machine)) + extra
    context = (machine, method, extra, summary)
    named = re.search(r"cannot be told apart \((\d+) pair", summary)
    assert (int(named[1]) if named else 0) == len(inseparable), context
    if "not guaranteed complete" in summary:
        assert inseparable and "more than 1,000 steps" in summary, context
        return "too large"
    assert f"at most {bound} state" in summary or "take every path" in summary, context
    assert ("state counting" in summary) <= bool(inseparable), context
    assert mealy.undetected_fault(machine, tests, bound) is None, context
    return "counting" if inseparable else "separable"


@pytest.mark.unsanitized
@pytest.mark.parametrize("method", COMPLETE_METHODS)
@pytest.mark.parametrize("density", [1.0, 0.75])
def test_no_implementation_within_the_bound_hides_a_fault(weft, method, density):
    rng = random.Random(f"{method} {density}")
    outcomes = []
    largest = [(3, 3, 1), (5, 3, 0)] if density == 1 else [(3, 3, 0)]
    for states, inputs, extra in [(2, 2, 2), (3, 2, 0), (3, 2, 1), (4, 2, 0), (4, 2, 1), *largest] * 6:
        machine = mealy.draw(rng, states, inputs, rng.choice([2, 2, 3]), density)
        outcomes.append(check_complete(weft, machine, method, extra))
    assert outcomes.count("separable") >= 5
    assert density == 1 or outcomes.count("counting") >= 5


@pytest.mark.parametrize("method", COMPLETE_METHODS)
def test_a_few_machines_under_every_build(weft, method):
    rng = random.Random(method)
    for density, extra in [(1.0, 1), (0.8, 0), (0.6, 1)]:
        check_complete(weft, mealy.draw(rng, 4, 2, 2, density), method, extra)


@pytest.mark.unsanitized
def test_without_state_counting_hsi_is_complete_or_covers_every_transition_and_says_so(weft):
    rng = random.Random(2)
    separable = 0
    for _ in range(60):
        machine, extra = mealy.draw(rng, rng.randint(2, 4), 2, 4, rng.choice([1, 0.8, 0.5])), rng.randint(0, 1)
        tests, summary = generate(weft, machine, "--extra-states", extra, "--counting-limit", 0)
        if mealy.inseparable_pairs(machine):
            assert "covers every transition, but is not guaranteed complete" in summary or "every path" in summary
        else:
            separable += 1
            assert "complete: finds any fault" in summary
            assert mealy.undetected_fault(machine, tests, len(mealy.minimal_states(machine)) + extra) is None
    assert 15 <= separable <= 50


@pytest.mark.unsanitized
def test_the_oracle_finds_the_faults_that_weaker_suites_miss(weft):
    rng = random.Random(3)
    machines = [mealy.draw(rng, 4) for _ in range(8)]
    machines = [machine for machine in machines if len(mealy.minimal_states(machine)) == 4]
    tours = [generate(weft, machine, "--method", "tour") for machine in machines]
    assert all("not guaranteed complete" in summary for _, summary in tours)
    assert sum(bool(mealy.undetected_fault(m, tests, 4)) for m, (tests, _) in zip(machines, tours)) >= 4
    assert all(mealy.undetected_fault(machine, generate(weft, machine)[0], 5) for machine in machines)


def test_every_path_is_claimed_only_if_the_tests_run_to_their_ends(weft):
    diamond = [{"a": ("0", 1), "b": ("0", 1)}, {"c": ("0", 2)}, {}]
    tests, summary = generate(weft, diamond, "--counting-limit", 0)
    assert [test["inputs"] for test in tests] == [["a", "c"], ["b"]]
    assert "not guaranteed complete" in summary
    tests, summary = generate(weft, diamond, "--counting-limit", 0, "--extra-states", 1)
    assert [test["inputs"] for test in tests] == [["a", "c"], ["b", "c"]]
    assert "complete: the tests take every path" in summary
