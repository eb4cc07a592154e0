"""Random diagrams and product lines before the judge."""

import contextlib
import itertools
import json
import re

import pytest
from transforms.diagrams.judge import chance, printed, verdicts
from transforms.diagrams.judge.conditions import leaves, subjects
from transforms.diagrams.judge.drawings import plantuml
from transforms.diagrams.judge.flows import alts, drawn_goals, logic_of
from transforms.diagrams.judge.runs import Runs, TooLarge
from transforms.diagrams.suites import content

KINDS = ["sequence", "activity", "state"]
MOST_SITUATIONS = 1500


def is_settled(diagram):
    """The rules leave open alts that between them rule out an operand, and operands that only partly share a subject."""
    logic = logic_of(diagram)
    pairs = [("and", *pair) for alt in alts(diagram) for pair in itertools.combinations(alt, 2)]
    if any(subjects(pair[1]) & subjects(pair[2]) and len(leaves(pair)) > 2 for pair in pairs):
        return False
    return all(logic.worlds(guard) & logic.possible for alt in alts(diagram) for guard in alt)


def cases(kind, first_seed, varied=False):
    """Diagrams with the runs of each valid product."""
    for seed in itertools.count(first_seed):
        diagram = chance.draw(kind, seed, varied)
        if is_settled(diagram) and bool(diagram.parents) == varied:
            with contextlib.suppress(TooLarge):
                yield diagram, [Runs(diagram, product, MOST_SITUATIONS) for product in diagram.products()]


@contextlib.contextmanager
def naming(*context):
    try:
        yield
    except AssertionError as error:
        raise AssertionError(f"{context}: {error}") from error


def derive(weft, *arguments):
    result = weft("tests", *arguments, "--format", "jsonl")
    return [json.loads(line) for line in result.stdout.splitlines()], result.stderr


def check_together(weft, batch, *options):
    weft.write("d.puml", plantuml([runs.diagram for runs in batch]))
    tests, errors = derive(weft, "d.puml", *options, *(f"--diagram={runs.diagram.name}" for runs in batch))
    for runs in batch:
        own = [test for test in tests if test["suite"] == runs.diagram.name]
        with naming(weft.folder / "d.puml", runs.diagram.name):
            verdicts.check_suite(runs, own, frugal=not options)
            verdicts.check_summary(runs.diagram, runs.drawn, runs.feasible, own, errors)
    verdicts.check_complete(all(runs.feasible == runs.drawn for runs in batch), errors)


def check_plain(weft, kind, first_seed, count, *options):
    batch = [runs for _, (runs,) in itertools.islice(cases(kind, first_seed), count)]
    covered = [runs for runs in batch if runs.feasible == runs.drawn]
    others = [runs for runs in batch if runs not in covered]
    # A single gap must be enough to take the word "complete" away, so some go alone.
    for group in filter(None, [covered, others[:1], others[1:2], others[2:] + covered[:1]]):
        check_together(weft, group, *options)


def check_listing(weft, diagram, products):
    listing = weft("products", "d.puml", "--format", "jsonl", status=None)
    assert sorted(sorted(json.loads(line)) for line in listing.stdout.splitlines()) == sorted(map(sorted, products))
    dead = set(diagram.parents) - set().union(*products)
    assert set(re.findall(r"the feature (\w+) is dead", listing.stderr)) == dead
    present = set().union(*(drawn_goals(diagram, product) for product in products))
    absent = {goal[1].line for goal in drawn_goals(diagram, None) - present if goal[0] == "step"}
    unreached = set(printed.warned_lines(listing.stderr, f"no valid product reaches .* '{diagram.name}'"))
    assert diagram.kind == "state" or unreached == absent
    assert listing.returncode == bool(dead or unreached)


def check_family(weft, diagram, family):
    weft.write("d.puml", plantuml([diagram]))
    if not family:
        assert "no valid product" in weft("products", "d.puml", status=2).stderr
        return
    check_listing(weft, diagram, [runs.product for runs in family])
    source = ["d.puml", "--diagram", diagram.name]
    tests, errors = derive(weft, *source, "--repository", "line.xmi")
    drawn, feasible = drawn_goals(diagram, None), set().union(*(runs.feasible for runs in family))
    verdicts.check_summary(diagram, drawn, feasible, tests, errors)
    verdicts.check_complete(drawn == feasible, errors)
    assert len({test["id"] for test in tests}) == len(tests)
    program = weft("tests", *source, "--format", "pytest").stdout
    for runs in family:
        product = ",".join(sorted(runs.product))
        with naming("the family's suite on", product):
            verdicts.check_runs(runs, printed.tests_run_on(program, runs.product))
        with naming("--product", product):
            tests, errors = derive(weft, *source, "--product", product)
            verdicts.check_suite(runs, tests)
            drawn = verdicts.counted(runs, errors)
            verdicts.check_summary(diagram, drawn, runs.feasible, tests, errors)
            verdicts.check_complete(drawn == runs.feasible, errors)
            assert set(re.findall(r"\bF\d+", json.dumps(tests))) <= runs.product, "another product's feature"
            if runs in (family[0], family[-1]):
                assert content(derive(weft, "line.xmi", "--product", product)[0]) == content(tests), "the repository"


@pytest.mark.unsanitized
@pytest.mark.parametrize("first_seed", range(0, 400, 100))
@pytest.mark.parametrize("kind", KINDS)
def test_tests_are_legal_runs_that_take_all_that_is_feasible_and_the_summary_is_true(weft, kind, first_seed):
    check_plain(weft, kind, first_seed, 50)


@pytest.mark.unsanitized
@pytest.mark.parametrize("method", ["w", "wp", "tour", "shortest"])
@pytest.mark.parametrize("kind", KINDS)
def test_so_it_is_by_every_method(weft, kind, method):
    check_plain(weft, kind, 1000, 12, "--method", method)


@pytest.mark.unsanitized
@pytest.mark.parametrize("kind, seed", [(kind, 10 * n) for kind, count in zip(KINDS, (16, 4, 4)) for n in range(count)])
def test_every_valid_product_is_served_by_its_own_suite_and_by_the_familys(weft, kind, seed):
    check_family(weft, *next(cases(kind, seed, varied=True)))


def test_some_of_each_under_every_build(weft):
    for kind in KINDS:
        check_plain(weft, kind, 2000, 2)
    check_family(weft, *next(cases("sequence", 2000, varied=True)))
