"""Small random graphs under random constraints, against brute force."""

import itertools
import json
import random
import re
from dataclasses import dataclass

import pytest

GUARDS = {"n > 0": lambda n: n > 0, "n != 1": lambda n: n != 1, "n == 2": lambda n: n == 2}
SCRIPTS = {"n = (n + 1) % 3": lambda n: (n + 1) % 3, "n = 0": lambda n: 0}
SUMMARY = re.compile(r"; (?:optimal|lower bound (\d+) tests?, (\d+) steps?)")


@dataclass
class Edge:
    source: int
    target: int
    guard: str
    script: str
    requirement: str


class Case:
    def __init__(self, seed, edge_counts=(3, 8), bounded=True):
        chance = random.Random(seed)

        def sometimes(share, choices):
            return chance.choice(list(choices)) if chance.random() < share else None

        nodes = self.nodes = range(chance.randint(2, 5))
        guarded = 0.3 if bounded and chance.random() < 0.4 else 0
        self.edges = [
            Edge(
                chance.choice(nodes) if index else 0,
                chance.choice(nodes),
                sometimes(guarded, GUARDS),
                sometimes(2 * guarded, SCRIPTS),
                sometimes(0.5 if index else 1, ["R1", "R2", "R3"]),
            )
            for index in range(chance.randint(*edge_counts))
        ]
        self.starts = {0, sometimes(0.3, nodes)} - {None}
        self.ends = {sometimes(0.4, nodes), sometimes(0.4, nodes)} - {None}
        self.exclude = sometimes(0.1, nodes[1:])
        self.include = sometimes(0.15 * bounded, nodes)
        rule = sometimes(0.5 * bounded, ["notIf", "alsoIf", "onlyAfter"])
        self.dependency = rule and (rule, *chance.sample(nodes, 2))
        self.least = sometimes(0.25 * bounded, [3, 4]) or 2
        self.most = chance.randint(self.least, 7) if bounded else None
        self.minimise = chance.choice(["tests", "steps"])
        self.cover = chance.choice(["edge", "edge", "node", "requirement", "edge-pair", "prime-path"])

    def hutn(self):
        def node(n):
            flags = {"start": n in self.starts, "final": n in self.ends}
            flags.update(include=n == self.include, exclude=n == self.exclude)
            return " ".join(flag for flag, is_set in flags.items() if is_set) + f' Node "n{n}" {{}}'

        def edge(index, e):
            texts = {"key": index, "guard": e.guard, "script": e.script, "requirements": e.requirement}
            members = " ".join(f'{name}: "{text}"' for name, text in texts.items() if text is not None)
            return f'Edge {{ source: Node "n{e.source}" target: Node "n{e.target}" {members} }}'

        rule = 'dependencies: Dependency {{ rule: {} node: Node "n{}" other: Node "n{}" }}'
        return "\n".join(
            [
                'graph { Graph "g" { script: "n = 0"',
                "nodes: " + ",\n".join(map(node, self.nodes)),
                "edges: " + ",\n".join(edge(*pair) for pair in enumerate(self.edges)),
                rule.format(*self.dependency) if self.dependency else "",
                "} }",
            ]
        )

    def run(self, weft, *options):
        weft.write("g.hutn", self.hutn())
        limits = ["--min-nodes", self.least] + (["--max-nodes", self.most] if self.most else [])
        result = weft("paths", "g.hutn", "--format", "jsonl", *limits, *options, status=None)
        assert result.returncode == 0 or re.search("no legal test|has no prime", result.stderr), result.stderr
        return [tuple(map(int, json.loads(line)["edges"])) for line in result.stdout.splitlines()], result.stderr

    def visits(self, path):
        return [self.edges[path[0]].source] + [self.edges[index].target for index in path]

    def walks(self, most_steps):
        layer = [(index,) for index in range(len(self.edges))]
        for _ in range(most_steps):
            yield from layer
            layer = [
                (*path, index)
                for path in layer
                for index, edge in enumerate(self.edges)
                if edge.source == self.edges[path[-1]].target
            ]

    def is_legal(self, path):
        visits, n = self.visits(path), 0
        for position, edge in enumerate(self.edges[index] for index in path):
            if edge.source != visits[position] or edge.guard and not GUARDS[edge.guard](n):
                return False
            n = SCRIPTS[edge.script](n) if edge.script else n
        rule, node, other = self.dependency or (None, None, None)
        return (
            visits[0] in self.starts
            and (not self.ends or visits[-1] in self.ends)
            and self.least <= len(visits) <= (self.most or len(visits))
            and self.exclude not in visits
            and self.include in (None, *visits)
            and not (rule == "notIf" and node in visits and other in visits)
            and not (rule == "alsoIf" and other in visits and node not in visits)
            and not (rule == "onlyAfter" and node in visits and other not in visits[: visits.index(node)])
        )

    def legal_paths(self):
        return [path for path in self.walks(self.most - 1) if self.is_legal(path)]

    def sequences(self):
        if self.cover == "edge-pair":
            pairs = {path for path in self.walks(2) if len(path) == 2}
            return pairs | {(index,) for index in range(len(self.edges)) if not any(index in pair for pair in pairs)}
        simple = {
            path
            for path in self.walks(len(self.nodes))
            if len(set(self.visits(path)[1:])) == len(set(self.visits(path)[:-1])) == len(path)
        }
        return simple - {part for path in simple for part in parts(path) if part != path}

    def goals(self, path, sequences):
        if self.cover == "edge":
            return frozenset(path)
        if self.cover == "node":
            return frozenset(self.visits(path))
        if self.cover == "requirement":
            return frozenset(self.edges[index].requirement for index in path) - {None}
        return frozenset(parts(path) & sequences)

    def cost(self, tests, steps):
        return (tests, steps) if self.minimise == "tests" else (steps, tests)

    def best_cost(self, lengths):
        """`lengths` has the steps of the shortest test for each set of goals."""
        known = {frozenset(): (0, 0)}

        def cover(missing):
            if missing not in known:
                goal = min(missing)
                options = [(cover(missing - goals), self.cost(1, n)) for goals, n in lengths.items() if goal in goals]
                known[missing] = min((rest[0] + own[0], rest[1] + own[1]) for rest, own in options)
            return known[missing]

        return cover(frozenset().union(*lengths))


def parts(path):
    return {path[first:last] for first, last in itertools.combinations(range(len(path) + 1), 2)}


def check(case, weft, lengths, sequences=frozenset()):
    plan, log = case.run(weft, "--cover", case.cover, "--minimise", case.minimise)
    assert all(case.is_legal(path) for path in plan), case.hutn()
    covered = frozenset().union(*(case.goals(path, sequences) for path in plan))
    assert covered == frozenset().union(*lengths), case.hutn()
    if plan and len(covered) <= 16:
        cost, best = case.cost(len(plan), sum(map(len, plan))), case.best_cost(lengths)
        tests, steps = SUMMARY.search(log).groups()
        assert case.cost(int(tests), int(steps)) <= best if tests else cost == best, case.hutn()
    return log


@pytest.mark.unsanitized
@pytest.mark.parametrize("batch", range(4))
def test_plans_are_legal_complete_and_as_good_as_they_say(weft, batch):
    for seed in range(60 * batch, 60 * batch + 60):
        case, lengths = Case(seed), {}
        sequences = case.sequences()
        for path in case.legal_paths():
            lengths.setdefault(case.goals(path, sequences), len(path))
        check(case, weft, lengths, sequences)


def test_without_side_constraints_edge_coverage_is_always_optimal(weft):
    for seed in range(40):
        case, lengths = Case(seed, (4, 9), bounded=False), {}
        case.cover = "edge"
        queue = [(start, frozenset(), 0) for start in case.starts - {case.exclude}]
        seen = set()
        for node, taken, steps in queue:
            if taken and (not case.ends or node in case.ends):
                lengths.setdefault(taken, steps)
            for index, edge in enumerate(case.edges):
                if edge.source == node and edge.target != case.exclude and (edge.target, taken | {index}) not in seen:
                    seen.add((edge.target, taken | {index}))
                    queue.append((edge.target, taken | {index}, steps + 1))
        assert "lower bound" not in check(case, weft, lengths)


@pytest.mark.unsanitized
def test_the_search_is_legal_complete_and_above_its_bound(weft):
    """Over 32 goals are too many for the exact method."""
    searched = 0
    for seed in range(7):
        case = Case(seed, (38, 42))
        case.cover, case.least, case.most = "edge", 2, 4
        plan, log = case.run(weft, "--minimise", case.minimise)
        assert all(case.is_legal(path) for path in plan)
        feasible = {index for path in case.legal_paths() for index in path}
        assert {index for path in plan for index in path} == feasible
        if len(feasible) > 32:
            tests, steps = SUMMARY.search(log).groups()
            assert not tests or case.cost(int(tests), int(steps)) < case.cost(len(plan), sum(map(len, plan)))
            searched += 1
    assert searched >= 2


@pytest.mark.unsanitized
def test_exhaustive_search_lists_each_legal_path_and_samples_are_distinct(weft):
    for seed in range(1000, 1030):
        case = Case(seed)
        legal = case.legal_paths()
        assert sorted(case.run(weft, "--all")[0]) == sorted(legal)
        sample = case.run(weft, "--sample", 7, "--seed", seed)[0]
        assert len(sample) == len(set(sample) & set(legal)) == min(7, len(legal))
