"""Components and tangled activities, against oracles that try every run."""

import itertools
import random
import re

import pytest
from transforms.diagrams.suites import assert_prefix_free, suite

pytestmark = pytest.mark.unsanitized


def nested(rng, numbers, depth, guards, senders="ABS", receivers="ABS"):
    """A list of messages (sender, receiver, text) and of alts, each a list of (guard, items)."""
    items = []
    for _ in range(rng.randint(1, 3)):
        if depth and rng.random() < 0.5:
            items.append([(guard, nested(rng, numbers, depth - 1, guards, senders, receivers)) for guard in guards()])
        else:
            items.append((rng.choice(senders), rng.choice(receivers), f"m{next(numbers)}"))
    return items


def lines(items):
    for item in items:
        if isinstance(item, tuple):
            yield "{} -> {} : {}".format(*item)
        else:
            for index, (guard, inner) in enumerate(item):
                yield f"{'else' if index else 'alt'} {guard}"
                yield from lines(inner)
            yield "end"


def runs(items, holds):
    found = [[]]
    for item in items:
        ways = (
            [[item]]
            if isinstance(item, tuple)
            else [run for g, inner in item if holds(g) for run in runs(inner, holds)]
        )
        found = [before + way for before in found for way in ways]
    return found


def suites_of(weft, diagrams, *options):
    blocks = ("\n".join(["@startuml", f"title D{n}", *lines(items), "@enduml\n"]) for n, items in enumerate(diagrams))
    tests = suite(weft, weft.write("d.puml", "".join(blocks)), *options)
    return [[test for test in tests if test["suite"] == f"D{n}"] for n in range(len(diagrams))]


def actions(test):
    return [text.split()[-1] for text in test["inputs"]]


def seen_by_component(run):
    steps = [("start", [])]
    for sender, receiver, text in run:
        if receiver == "S" != sender:
            steps.append((text, []))
        elif sender == "S" != receiver:
            steps[-1][1].append(text)
    return steps[1:] if not steps[0][1] else steps


def test_a_components_tests_are_what_it_sees_of_some_run(weft):
    rng, numbers = random.Random(2), itertools.count()
    diagrams = [
        [("A", "S", "go")] * rng.randint(0, 1) + nested(rng, numbers, 2, lambda: [f"g{next(numbers)}" for _ in "ab"])
        for _ in range(60)
    ]
    for items, tests in zip(diagrams, suites_of(weft, diagrams, "--sut", "S")):
        seen = [seen_by_component(run) for run in runs(items, bool)]
        tested = [list(zip(actions(test), (re.findall(r"m\d+", text) for text in test["outputs"]))) for test in tests]
        assert all([step for step in steps if step != ("start", [])] in seen for steps in tested)
        assert set(re.findall(r"m\d+", str(tested))) == set(re.findall(r"m\d+", str(seen)))


def test_a_components_reactions_fit_one_valuation_of_the_guards_and_miss_no_message(weft):
    rng, names = random.Random(3), ("paid", "known")

    def guards():
        name = rng.choice(names)
        return rng.sample([name, f"not {name}"], 2)

    # Nobody who sends receives, so no guard can change.
    diagrams = [[("A", "S", "go")] + nested(rng, itertools.count(), 3, guards, "S", "AB") for _ in range(40)]
    valuations = list(itertools.product(*((name, f"not {name}") for name in names)))
    for items, tests in zip(diagrams, suites_of(weft, diagrams, "--sut", "S")):
        seen = [seen_by_component(runs(items, true.__contains__)[0]) for true in valuations]
        tested = [list(zip(actions(test), (re.findall(r"m\d+", text) for text in test["outputs"]))) for test in tests]
        assert all(steps in seen for steps in tested)
        assert set(re.findall(r"m\d+", str(tested))) == set(re.findall(r"m\d+", str(seen)))


def test_each_product_has_its_own_reaction_also_from_a_repository(weft):
    options = "".join(f"opt <<optional>> {name}\nS -> M : {name}\nend\n" for name in "XYZ")
    weft.write("d.puml", f"@startuml\nU -> S : order\n{options}S --> U : ok\n@enduml\n")
    weft("tests", "d.puml", "--sut", "S", "--repository", "r.xmi")
    for source in (["d.puml", "--sut", "S"], ["r.xmi"]):
        sent = [
            "".join(re.findall("[XYZ]", str(test["outputs"]))) for test in suite(weft, *source, "--products", "all")
        ]
        assert sorted(sent) == ["", "X", "XY", "XYZ", "XZ", "Y", "YZ", "Z"]
        assert "reused 1 of 1" in weft("tests", *source, "--product", "X,Y,Z").stderr


def tangle(rng, name):
    """An activity of nodes joined at random, as behaviour XMI."""
    kinds = ["initial"] + rng.choices(["action"] * 5 + ["decision", "merge", "fork", "join", "final", "flowFinal"], k=9)
    text = f'<diagrams xsi:type="b:Activity" name="{name}" id="{name}">'
    for index, kind in enumerate(kinds):
        form = f'Action" name="{name}n{index}' if kind == "action" else f'ControlNode" kind="{kind}'
        text += f'<nodes xmi:id="{name}n{index}" xsi:type="b:{form}"/>'
    for index, kind in enumerate(kinds):
        count = 0 if "inal" in kind else 2 if kind in ("decision", "fork") else rng.choice([1, 1, 1, 1, 2, 0])
        for target in rng.sample(range(1, 10), count):
            guard = f'guard="g{index}{target}"' * (kind == "decision" and rng.random() < 0.8)
            text += f'<edges source="{name}n{index}" target="{name}n{target}" {guard}/>'
    return text + "</diagrams>\n"


def test_every_action_of_a_tangled_activity_is_tested_or_accounted_for(weft):
    rng = random.Random(3)
    text = "".join(tangle(rng, f"a{index}") for index in range(100))
    namespaces = 'xmlns:xmi="http://www.omg.org/XMI" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"'
    weft.write("m.xmi", f'<b:Model xmlns:b="urn:weft:behaviour:1" {namespaces}>{text}</b:Model>')
    warnings, tests = weft("tests", "m.xmi", status=1).stderr, suite(weft, "m.xmi", "--skip", "m.xmi")
    tested = {action for test in tests for action in actions(test)}
    skipped = re.findall(r"skipped '(a\d+)'", warnings)
    drawn = {action for action, name in re.findall(r'name="((a\d+)n\d)"', text) if name not in skipped}
    assert tested - {"end"} | set(re.findall(r"no test has '(\w+)'", warnings)) == drawn
    assert all("can be reached" in line or "no actions" in line for line in re.findall("warning: skipped .*", warnings))
    for _, group in itertools.groupby(tests, lambda test: test["suite"]):
        assert_prefix_free(list(group))
