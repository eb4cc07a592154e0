"""PICT's language, options, formats and exit codes, and the faults that its users meet."""

import json
import subprocess
from collections import Counter
from itertools import product

import pytest
from support.arrays import covered, rows_of
from support.command import ENVIRONMENT


def pict(weft, model, *options, **keywords):
    weft.write("model.txt", model)
    return weft("pict", "model.txt", *options, **keywords)


def table(result):
    return sorted(tuple(row.values()) for row in rows_of(result))


def test_many_constraints_on_one_chain(weft):
    """PICT derives every implied exclusion first, and for such a chain their number explodes."""
    model = "".join(f"P{i}: 0, 1, 2, 3\n" for i in range(30))
    model += "".join(f"[P{i}] <= [P{i + 1}] OR [P{i + 2}] <> [P{i}];\n" for i in range(28))
    rows = rows_of(pict(weft, model))
    assert all(r[f"P{i}"] <= r[f"P{i + 1}"] or r[f"P{i + 2}"] != r[f"P{i}"] for r in rows for i in range(28))
    assert len(covered(rows, [(list(rows[0]), 2)])) == 30 * 29 // 2 * 16


def test_strength_one_obeys_a_compound_constraint(weft):
    rows = table(pict(weft, "A: 1, 2, 3\nB: 1, 2, 3\nC: 1, 2, 3\n[A] = [B] AND [B] = [C] OR [A] > 3;", "/o:1"))
    assert rows == [("1",) * 3, ("2",) * 3, ("3",) * 3]


@pytest.mark.unsanitized
def test_two_parameters_of_a_thousand_values(weft):
    values = ", ".join(map(str, range(1000)))
    lines = pict(weft, f"A: {values}\nB: {values}\n").stdout.splitlines()[1:]
    assert len(lines) == len(set(lines)) == 1000000


def test_text_in_any_script_and_its_letter_case(weft):
    result = pict(weft, '語: 日本, Ελλάς\nЦвет: красный, 😀\nIF [цвет] = "КРАСНЫЙ" THEN [語] LIKE "??";')
    assert result.stdout.startswith("語\tЦвет\n")
    assert table(result) == [("Ελλάς", "😀"), ("日本", "красный"), ("日本", "😀")]


def test_a_latin1_byte_in_a_comment_loses_nothing(weft):
    result = pict(weft, b"A: 1, 2\r\n# caf\xe9\r\nB: 1, 2\r\n[A] <> [B];\r\n")
    assert table(result) == [("1", "2"), ("2", "1")]


def test_a_latin1_byte_in_a_value_is_refused_with_its_place(weft):
    assert "model.txt:2:" in pict(weft, b"A: 1, 2\nB: caf\xe9, tea\n", status=4).stderr
    assert "café" in weft("pict", "model.txt", "--encoding", "windows-1252").stdout


def test_a_first_constraint_with_not_and_a_comma(weft):
    assert table(pict(weft, "A: 1, 2, 3\nB: x\nNOT [A] IN {1, 2};")) == [("3", "x")]


def test_arithmetic(weft):
    model = "A: 1, 2, 3, 4\nB: 0.1, 0.2, 2\n2 * [A] % 3 + [B] = 2.1 OR [B] + 0.1 = 0.3 AND [A] DIV 2 = -(-2);"
    assert table(pict(weft, model)) == [("1", "0.1"), ("4", "0.1"), ("4", "0.2")]


@pytest.mark.parametrize(
    "constraint, allowed",
    [
        ('[V] LIKE "a*"', "ab abc a.c"),
        ('[V] not like "*.?"', "ab abc B"),
        ('[V] LIKE "*b*c"', "abc"),
        ('[V] > "abc"', "B"),
        ('[v] IN {"b", "AB"}', "ab B"),
        ('NOT [V] = "ab" AND [V] <> "b"', "abc a.c"),
        ('if[V]="ab"then[N]>1else[N]=1', "abc a.c B"),
        ("IsPositive() AND\n# a comment\n[V] = [W]", "B"),
    ],
)
def test_constraints(weft, constraint, allowed):
    rows = rows_of(pict(weft, f"V: ab, abc, a.c, B\nN, 1\nW: b, ~ab\n{constraint};"))
    assert {row["V"] for row in rows} == set(allowed.split())


def test_reuse_aliases_and_other_punctuation(weft):
    rows = rows_of(pict(weft, "A: x;y/z;!w\nB: <a>;v", "/d:;", "-A:/", "/n:!"))
    assert Counter(row["A"] for row in rows if "!" not in row["A"] + row["B"] and row["A"] != "x").keys() == {"y", "z"}
    assert {row["B"] for row in rows} == {"x", "y", "z", "!w", "v"}
    assert {"A": "!w", "B": "!w"} not in rows


def test_weights_take_the_cells_that_coverage_leaves(weft):
    rows = rows_of(pict(weft, "A: 1, 2, 3, 4, 5, 6, 7, 8\nB: <A>\nC: rare, usual (1000)"))
    assert len(rows) == 64 and Counter(row["C"] for row in rows)["usual"] >= 48


def test_a_result_is_stated_only_where_the_inputs_decide_it(weft):
    model = 'A: 1, 2, 3\n$R: ok, bad\nIF [A] = 1 THEN [$R] = "ok";\nIF [A] = 2 THEN [$R] = "bad";'
    assert table(pict(weft, model)) == [("1", "ok"), ("2", "bad"), ("3", "?")]


def test_a_submodel_is_varied_as_little_as_its_order_needs(weft):
    rows = rows_of(pict(weft, "A: 1, 2, 3\nB: <A>\nC: <A>\nD: x, y\n{ A, B, C } @ 2"))
    assert len(rows) == 18 and len({(row["A"], row["B"], row["C"]) for row in rows}) == 9


def test_maximum_order_and_case(weft):
    assert table(pict(weft, "a: 1, 2\nA: 1, 2\nb: 1, 2", "/O:max", "/c")) == list(product("12", repeat=3))


def test_seeds_come_first_and_bad_ones_are_skipped(weft):
    weft.write("seeds.txt", "B\tZ\tA\n2\tz\t\n1\tz\t1\n9\tz\t2\n")
    result = pict(weft, "A: 1, 2, 3\nB: 1, 2, 3\n[A] <> [B];", "/e:seeds.txt")
    rows = rows_of(result)
    assert len(rows) == 6 and rows[0]["B"] == "2" and rows[1]["A"] == "2"
    assert all(text in result.stderr for text in ("no parameter 'Z'", "skipped the row", "B has no '9'"))


def test_json_statistics_and_seed(weft):
    model = 'A: a"b, ~c\nB: 1'
    assert json.loads(pict(weft, model, "/f:json").stdout) == [
        [{"key": "A", "value": value}, {"key": "B", "value": "1"}] for value in ('a"b', "c")
    ]
    assert pict(weft, model, "/s").stdout.startswith("Combinations:   2\nGenerated tests:2\nGeneration time:0:00:")
    model = "A: 1, 2, 3\nB: <A>\nC: <A>"
    first = pict(weft, model, "/r")
    assert pict(weft, model, "/r:" + first.stderr.removeprefix("Used seed: ").strip()).stdout == first.stdout
    assert pict(weft, model, "/r:1").stdout != pict(weft, model, "/r:2").stdout


def test_a_constraint_on_an_unknown_parameter_is_skipped(weft):
    result = pict(weft, "A: 1, 2\n[Z] = 1 AND [A] = 1;")
    assert len(rows_of(result)) == 2 and "model.txt:2:1: warning: skipped the constraint" in result.stderr


@pytest.mark.parametrize(
    "model, options, status",
    [
        ("".join(f"P{i}: 1, 2, 3, 4\n" for i in range(40)), ["/o:max"], 2),
        ("A: 1, 2", ["/q"], 3),
        ("A: 1, 2", ["/o:0"], 3),
        ("A: 1, 2", ["/c", "-C"], 3),
        ("A: 1, 2", ["/o:2"], 4),
        ("A: 1\na: 2", [], 4),
        ("A: ~1", [], 4),
        ("A: 1\nB: 1\n{ A, B } @ 3", [], 4),
        ("just words", [], 4),
        ("A: 1, 2\n[A] = 1", [], 5),
        ('A: 1, 2\n[A] = "x";', [], 5),
        ("A: 1, 2\n[A] > 2;", [], 5),
        ("A: 1, 2", ["/e:absent.txt"], 6),
    ],
    ids=range(13),
)
def test_exit_codes(weft, model, options, status):
    result = pict(weft, model, *options, status=status)
    assert result.stdout == "" and "error: " in result.stderr


def test_a_link_named_pict(weft):
    (weft.folder / "pict").symlink_to(weft.program)
    weft.write("model.txt", "A: 1\nB: 2")
    run = dict(cwd=weft.folder, env=ENVIRONMENT, capture_output=True, text=True)
    assert subprocess.run(["./pict", "model.txt"], **run).stdout == "A\tB\n1\t2\n"
    usage = subprocess.run(["./pict"], **run)
    assert usage.returncode == 3 and usage.stdout.startswith("Usage: pict model")
