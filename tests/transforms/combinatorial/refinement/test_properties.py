"""Random levels, against enumeration of all rows."""

import itertools
import json
import random
import re

import pytest

SYMBOLS = {"AND": "and", "OR": "or", "NOT": "not", "IN": "in", "=": "==", "<>": "!=", "IF": "(not (", "THEN": ") or"}


def meaning(text):
    """An IF is the last thing within its brackets, so it ends where they do."""
    words, pending = [], [0]
    for word in re.findall(r'\[\w+\]|"\w+"|\w+|<>|<=|>=|\S', f"({text})"):
        if word == "(":
            pending.append(0)
        pending[-1] += word == "IF"
        words.append(")" * (pending.pop() + 1) if word == ")" else SYMBOLS.get(word, re.sub(r"\[(\w+)\]", r"\1", word)))
    code = compile(" ".join(words), "constraint", "eval")
    return lambda row: eval(code, {}, row)


def all_rows(domains):
    return [dict(zip(domains, values)) for values in itertools.product(*domains.values())]


def pairs(rows):
    return {pair for row in rows for pair in itertools.combinations(sorted(row.items()), 2)}


def typed(values):
    return {name: int(value) if value.isdigit() else value for name, value in values.items()}


def declare(domains):
    return [f"{name}: {', '.join(map(str, values))}" for name, values in domains.items()]


def random_constraint(rng, domains, depth=2):
    if depth and rng.random() < 0.6:
        form = rng.choice(["({} OR {})", "({} OR {})", "({} AND {})", "(IF {} THEN {})", "NOT ({} AND {})"])
        return form.format(*(random_constraint(rng, domains, depth - 1) for _ in "ab"))
    name, value, number = rng.choice("AB"), rng.choice("abc"), rng.randint(1, 3)
    forms = [f'[{name}] = "{value}"', f'[{name}] <> "{value}"', f'[{name}] IN {{"a", "{value}"}}', "[A] = [B]"]
    return rng.choice([*forms, "[A] <> [B]", "[M] < [N]", "[M] = [N]", f"[M] + [N] > {number}", f"[N] <= {number}"])


class Levels:
    def __init__(self, rng):
        self.above = {"A": list("abc"), "B": list("abc"), "M": [1, 2, 3], "N": [1, 2]}
        self.constraints = [random_constraint(rng, self.above) for _ in range(rng.randint(1, 2))]
        self.below, self.maps, lines, table = {}, {}, [], None
        for name, values in self.above.items():
            if rng.random() < 0.3:
                self.below[name] = values + rng.choice([[], ["new" if name in "AB" else 9]])
                self.maps[name] = [name], {(value,): value for value in values}
                continue
            if not (name == "B" and table and rng.random() < 0.7):
                domains = rng.choice([[list("pqrs")], [[5, 6, 7]], [list("pq"), [5, 6]]])
                tuples = list(itertools.product(*domains))
                rng.shuffle(tuples)
                table = {t: v for t, v in zip(tuples, values + [rng.choice([None, *values]) for _ in tuples]) if v}
            targets = [f"{name}{index}" for index in range(len(domains))]
            self.below.update(zip(targets, domains))
            self.maps[name] = targets, table
            lines.append(f"refine {name} -> {', '.join(targets)}")
            lines += [f"{value} -> ({', '.join(map(str, cells))})" for cells, value in table.items()]
        constraints = [f"{constraint};" for constraint in self.constraints]
        self.text = "\n".join(
            ["level Up", *declare(self.above), *constraints, "level Down refines Up", *declare(self.below), *lines, ""]
        )

    def abstract(self, row):
        found = {name: table.get(tuple(row[t] for t in targets)) for name, (targets, table) in self.maps.items()}
        return None if None in found.values() else found


def run(weft, *arguments):
    return json.loads(weft("refine", *arguments, "--format", "json", status=None).stdout)


def plan(weft, level):
    lines = weft("refine", "tests", "m.levels", "--level", level, "--format", "jsonl").stdout.splitlines()
    return {test["id"]: typed(test["values"]) for test in map(json.loads, lines)}


@pytest.mark.unsanitized
@pytest.mark.parametrize("seed", range(40))
def test_suggestions_plans_traces_and_impact(weft, seed):
    rng = random.Random(seed)
    levels = Levels(rng)
    weft.write("m.levels", levels.text)
    holds = meaning(" AND ".join(levels.constraints))
    valid_above = list(filter(holds, all_rows(levels.above)))
    if not valid_above:
        assert "[contradiction]" in weft("refine", "check", "m.levels", status=1).stdout
        return
    (suggestion,) = run(weft, "suggest", "m.levels")
    rows = all_rows(levels.below)
    valid = list(filter(meaning(suggestion["constraint"]), rows))
    images = {str(levels.abstract(row)) for row in valid} - {"None"}
    assert images == set(map(str, valid_above))
    for entry in suggestion["conjuncts"]:
        abstract, concrete = meaning(entry["above"]), meaning(entry.get("weakest", entry["below"]))
        assert all(concrete(row) == abstract(levels.abstract(row)) for row in rows if levels.abstract(row))

    above, below = plan(weft, "Up"), plan(weft, "Down")
    assert pairs(above.values()) == pairs(valid_above) and pairs(below.values()) == pairs(valid)
    assert all(row in valid for row in below.values())
    (trace,) = run(weft, "trace", "m.levels")
    expected = {name: [key for key, row in below.items() if levels.abstract(row) == above[name]] for name in above}
    assert {link["test"]: link["refinements"] for link in trace["links"]} == expected
    assert all(expected.values())

    name = rng.choice(list(levels.above))
    value = rng.choice(levels.above[name])
    targets, table = levels.maps[name]
    up, down = run(weft, "impact", "m.levels", "--forbid", f"{name}={value}")
    assert [test["id"] for test in up["tests"]] == [key for key, row in above.items() if row[name] == value]
    kept = [row for row in valid if table.get(tuple(row[target] for target in targets)) != value]
    assert [test["id"] for test in down["tests"]] == [key for key, row in below.items() if row not in kept]
    assert down.get("missing") == (len(pairs(kept) - pairs(r for r in below.values() if r in kept)) if kept else None)


@pytest.mark.unsanitized
@pytest.mark.parametrize("seed", range(60))
def test_inference(weft, seed):
    rng = random.Random(seed)
    domains = {"A": list("abc"), "B": list("abc"), "M": [1, 2, 3, 4], "N": [1, 2]}
    rows, constraint = all_rows(domains), random_constraint(rng, domains)
    valid = list(filter(meaning(constraint), rows))
    other = list(filter(meaning(random_constraint(rng, domains)), rows))
    picked = [valid, valid + other, other, rng.sample(rows, rng.randint(1, 40)), valid[::3]][seed % 5] or rows
    weft.write("m.levels", "\n".join(["level L", *declare(domains), constraint + ";"]))
    weft.write("t.csv", "\n".join(",".join(map(str, cells)) for cells in [domains, *(row.values() for row in picked)]))
    for options in (["--exact"], []):
        found = run(weft, "infer", "m.levels", "--tests", "t.csv", *options)
        allowed = list(filter(meaning(found["constraint"]), rows))
        assert all(row in allowed for row in picked)
        assert found["exact"] == all(row in picked for row in allowed) and (found["exact"] or not options)
        only_model, only_tests = [r for r in valid if r not in allowed], [r for r in allowed if r not in valid]
        relations = [["equal", "weaker"], ["stronger", "incomparable"]]
        assert found["relation"] == relations[bool(only_model)][bool(only_tests)]
        assert not only_model or typed(found["only_model"]) in only_model
        assert not only_tests or typed(found["only_tests"]) in only_tests
