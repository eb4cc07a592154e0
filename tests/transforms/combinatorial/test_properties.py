"""Seeded random models, against the rows that brute force finds valid."""

import math
import operator
import random
import re
from itertools import product

import pytest
from support.arrays import can_cover, combine, covered, is_negative, rows_of, summary_of

RELATIONS = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul}


class Model:
    def __init__(self, seed, most_parameters=6, most_values=4, negatives=True):
        self.random = random.Random(seed)
        self.values = {}
        for name in "ABCDEFGH"[: self.random.randint(3, most_parameters)]:
            self.values[name] = [str(value) for value in range(self.random.randint(1, most_values))]
            self.values[name] += ["~-1"] if negatives and self.random.random() < 0.25 else []
        self.names = list(self.values)
        self.constraints = [self.condition(2) for _ in range(self.random.randint(0, 3))]
        rows = [dict(zip(self.names, values)) for values in product(*self.values.values())]
        self.rows = [row for row in rows if sum(map(is_negative, row.items())) < 2]
        self.valid = self.satisfying(self.constraints)

    def satisfying(self, constraints):
        return [row for row in self.rows if all(holds(row) for _, holds in constraints)]

    def term(self, depth):
        if depth == 0 or self.random.random() < 0.6:
            name = self.random.choice(self.names)
            return f"[{name}]", lambda row: int(row[name].lstrip("~"))
        (left, first), (right, second) = self.term(depth - 1), self.term(depth - 1)
        symbol = self.random.choice([*ARITHMETIC])
        return f"({left} {symbol} {right})", lambda row: ARITHMETIC[symbol](first(row), second(row))

    def comparison(self):
        (text, value), kind, number = self.term(3), self.random.random(), self.random.randint(0, 2)
        symbol, name = self.random.choice([*RELATIONS, "<>", "<>"]), self.random.choice(self.names)
        if kind < 0.1:
            return f"IsNegative({name})", lambda row: row[name][0] == "~"
        if kind < 0.3:
            return f"{text} NOT IN {{{number}, 3}}", lambda row: value(row) not in (number, 3)
        other, bound = self.term(1) if kind < 0.6 else (number, lambda row: number)
        return f"{text} {symbol} {other}", lambda row: RELATIONS[symbol](value(row), bound(row))

    def condition(self, depth):
        if depth == 0:
            return self.comparison()
        (x, first), (y, second), (z, third) = (self.condition(self.random.randrange(depth)) for _ in range(3))
        return self.random.choice(
            [
                (f"({x}) OR ({y}) AND ({z})", lambda row: first(row) or second(row) and third(row)),
                (f"NOT ({x}) OR ({y})", lambda row: not first(row) or second(row)),
                (f"NOT (({x}) AND ({y}))", lambda row: not (first(row) and second(row))),
                (f"IF ({x}) THEN ({y})", lambda row: not first(row) or second(row)),
                (f"IF ({x}) THEN ({y}) ELSE ({z})", lambda row: second(row) if first(row) else third(row)),
            ]
        )

    def text(self, submodels=(), orders={}):
        lines = [f"{name}{orders.get(name, '')}: {', '.join(values)}" for name, values in self.values.items()]
        lines += [f"{{ {', '.join(names)} }} @ {order}" for names, order in submodels]
        return "\n".join(lines + [text + ";" for text, _ in self.constraints])

    def check(self, result, demands):
        rows = rows_of(result)
        assert [row for row in rows if row not in self.valid] == []
        assert covered(self.valid, demands) <= covered(rows, demands)
        assert summary_of(result)[2] <= len(rows)
        return rows


def solvable(seed, **options):
    return next(model for step in range(100) if (model := Model(100 * seed + step, **options)).valid)


@pytest.mark.parametrize("seed", range(24))
def test_every_possible_tuple_is_covered_and_every_impossible_value_named(weft, seed):
    model, strength = solvable(seed), 1 + seed % 6
    result = combine(weft, model.text(), "--strength", strength, "--work=0.002")
    model.check(result, [(model.names, strength)])
    assert summary_of(result)[1] == len(covered(model.valid, [(model.names, strength)]))
    cells = {(name, value) for name, values in model.values.items() for value in values}
    possible = {cell for row in model.valid for cell in row.items()}
    assert set(re.findall(r"(\w) = (\S+) can never occur", result.stderr)) == cells - possible


@pytest.mark.parametrize("seed", range(100, 112))
def test_submodels_keep_their_own_order_and_meet_the_rest(weft, seed):
    model = solvable(seed)
    submodels = [
        (model.random.sample(model.names, size), model.random.randint(1, size))
        for size in model.random.choices([2, 3], k=model.random.randint(1, 2))
    ]
    overall = min(2, *(order for _, order in submodels))
    model.check(combine(weft, model.text(submodels), "--work=0.002"), [(model.names, overall), *submodels])


@pytest.mark.parametrize("seed", range(200, 212))
def test_mixed_strength_seeds_and_required_interactions(weft, seed):
    model = solvable(seed)
    group, raised = model.random.sample(model.names, 3), model.random.sample(model.names, 2)
    chosen = model.random.choices(model.valid, k=3)
    seeds = [{name: row[name] for name in model.random.sample(model.names, 2)} for row in chosen[:2]] + chosen[2:]
    table = [model.names, *([seed.get(name, "") for name in model.names] for seed in seeds)]
    weft.write("seeds.csv", "\n".join(map(",".join, table)))
    text, holds = next(c for c in iter(lambda: model.condition(1), None) if any(map(c[1], model.valid)))
    options = ["--strength=1", f"--group={','.join(group)}@3", "--tests=seeds.csv", "--require", text, "--work=0.002"]
    result = combine(weft, model.text(orders=dict.fromkeys(raised, " @ 2")), *options)
    rows = model.check(result, [(model.names, 1), (raised, 2), (group, 3)])
    assert all(seed.items() <= row.items() for seed, row in zip(seeds, rows))
    assert any(map(holds, rows))


@pytest.mark.parametrize("seed", range(300, 316))
def test_small_arrays_are_minimal_and_no_smaller_than_their_bound(weft, seed):
    model = solvable(seed, most_parameters=4, most_values=3)
    demands = [(model.names, 2)]
    kept = model.random.choices(model.valid, k=seed % 3)
    weft.write("ours.csv", "\n".join(map(",".join, [model.names, *(row.values() for row in kept)])))
    count, _, bound = summary_of(combine(weft, model.text(), "--tests=ours.csv", "--work=0.002"))
    wanted = covered(model.valid, demands) - covered(kept, demands)
    choices = [covered([row], demands) for row in model.valid]
    assert bound <= count and (count == len(kept) or not can_cover(wanted, choices, count - len(kept) - 1))


@pytest.mark.parametrize("seed", range(400, 408))
def test_a_contradiction_names_constraints_of_which_none_can_be_spared(weft, seed):
    model = Model(seed, most_parameters=4)
    while model.satisfying(model.constraints):
        model.constraints.append(model.condition(1))
    lines = re.findall(r"^  model.pict:(\d+):", combine(weft, model.text(), status=2).stderr, re.M)
    named = [model.constraints[int(line) - len(model.names) - 1] for line in lines]
    assert named and not model.satisfying(named)
    assert all(model.satisfying([other for other in named if other is not spared]) for spared in named)


@pytest.mark.parametrize("seed", range(500, 508))
def test_coverage_of_a_users_tests(weft, seed):
    model = solvable(seed)
    tests, demands = model.random.choices(model.rows, k=6), [(model.names, 2)]
    weft.write("ours.tsv", "\n".join(map("\t".join, [model.names, *(test.values() for test in tests)])))
    valid = [test for test in tests if test in model.valid]
    missing = covered(model.valid, demands) - covered(valid, demands)
    result = combine(weft, model.text(), "--tests=ours.tsv", "--check", status=int(bool(missing) or valid != tests))
    listed = [frozenset(re.findall(r"(\w) = ([^,]+)", line)) for line in re.findall("missing: (.*)", result.stdout)]
    assert len(listed) == len(missing) and set(listed) == missing
    invalid = [int(line) for line in re.findall(r"ours.tsv:(\d+): invalid", result.stdout)]
    assert invalid == [line for line, test in enumerate(tests, 2) if test not in model.valid]


def test_long_sums_go_through_hidden_parameters(weft):
    names, values = "ABCDEFG", range(1, 5)
    model = "".join(f"{name}: 1, 2, 3, 4\n" for name in names)
    model += "[A] * [B] + [C] + [D] + [E] + [F] + [G] = 12;\n[A] * [B] * [C] * [D] * [E] * [F] / ([G] - 1) > 5;"
    valid = [
        dict(zip(names, map(str, row)))
        for row in product(values, repeat=7)
        if row[0] * row[1] + sum(row[2:]) == 12 and row[6] != 1 and math.prod(row[:6]) / (row[6] - 1) > 5
    ]
    rows = rows_of(combine(weft, model, "--strength=3", "--work=0.01"))
    assert all(row in valid for row in rows)
    assert covered(rows, [(names, 3)]) == covered(valid, [(names, 3)])
