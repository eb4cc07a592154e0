"""weft combine: notations, messages, limits, effort, and products."""

import json
import math
import os
import signal
import subprocess
from itertools import product

import pytest
from support import ROOT
from support.arrays import combine, covered, rows_of, summary_of
from support.command import ENVIRONMENT

CHECKOUT = ROOT / "examples/checkout/checkout.puml"
TEN_BY_TEN = "".join(f"P{i}: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9\n" for i in range(10))


def test_too_many_tuples_are_refused_with_their_number(weft):
    result = combine(weft, TEN_BY_TEN + TEN_BY_TEN.replace("P", "Q"), "--strength=6", status=2)
    assert f"has {math.comb(20, 6) * 10**6:,} tuples, and the limit is 500,000,000" in result.stderr
    assert result.stdout == ""


def test_the_limit_can_be_set(weft):
    assert "has 4,500 tuples, and the limit is 4,499" in combine(weft, TEN_BY_TEN, "--max-tuples=4499", status=2).stderr
    assert summary_of(combine(weft, TEN_BY_TEN, "--max-tuples=4500", "--effort=low"))[1] == 4500


def test_too_many_rows_are_refused(weft):
    model = "A: " + ", ".join(map(str, range(3000))) + "\nB: <A>"
    assert "may need 9,000,000 rows" in combine(weft, model, status=2).stderr


@pytest.mark.parametrize(
    "model, message",
    [
        (
            "Size: 1, 2\nB: x\nIF [Size] = 1\n  THEN [Sise] = 2;",
            "4:8: error: there is no parameter [Sise]; did you mean",
        ),
        (
            "A: x, y\n[A] = x;",
            "2:7: error: expected a parameter or a value, not 'x'; write a [parameter] or a \"value\"",
        ),
        ("A: x, y\n[A] > 1;", "2:7: error: cannot compare [A], which is text, with 1, which is a number"),
        ("A: 1, 2\n[A] = 1\n[A] = 2;", "3:1: error: expected AND, OR or a semicolon, not '[A]'"),
        ("A: 1, 2\n[A] = 1", "2:8: error: the constraint needs a semicolon at its end"),
        ("A: 1, 2\n[A] + 1;", "2:1: error: [A] + 1 is a number, where a condition is needed"),
        ("A: 1, 2\n" + "(" * 5000 + "[A] = 1" + ")" * 5000 + ";", "2:1: error: the constraint is nested more than"),
        ('A: x, y\nIF A = "x" THEN A IN {"x", "y"};', "2:4: error: expected a parameter or a value, not 'A'"),
        ("# nothing\n", "1:1: error: the model has no parameter"),
    ],
    ids=range(9),
)
def test_messages(weft, model, message):
    assert combine(weft, model, status=2).stderr.startswith("model.pict:" + message)


def test_empty_and_repeated_values_get_a_warning(weft):
    assert combine(weft, "A: 1, 2, 2, ~1\nB: x, y,\n").stderr.splitlines()[:-1] == [
        "model.pict:1:1: warning: A has the value '2' twice, and each is covered",
        "model.pict:2:1: warning: B has an empty value, which is tested like the others",
    ]


@pytest.mark.parametrize(
    "line, message",
    [
        ("  c, d", "this declares a parameter 'c'; write 'Name: a, b', on one line"),
        ("B = c, d", "this declares a parameter 'B = c'"),
        ("// by: Kim", "a comment starts with #"),
        ("B: c, d # not e", "the comment is part of the values of B"),
        ("B: c; d", "the semicolon is part of the value 'c; d'"),
        ("B: c, d;", "the semicolon is part of the value 'd;'"),
        ("B: Windows (10), Windows (11)", "(11) is a weight"),
    ],
)
def test_a_line_that_is_a_parameter_by_accident_gets_a_warning(weft, line, message):
    warning, _ = combine(weft, f"A: C#, Item #1, http://x\n{line}\n").stderr.splitlines()
    assert warning.startswith("model.pict:2:") and message in warning


def test_an_impossible_value_and_a_misspelt_one(weft):
    model = 'OS: Linux, Mac\nCPU: x86, arm\n[CPU] <> "arn";\nIF [OS] = "Mac" THEN [CPU] = "arm";\n[CPU] = "x86";'
    assert combine(weft, model).stderr.splitlines()[:4] == [
        "model.pict:3:1: warning: CPU has no value 'arn'; did you mean 'arm'?",
        "model.pict:1:1: warning: OS = Mac can never occur, because of",
        '  model.pict:4: IF [OS] = "Mac" THEN [CPU] = "arm"',
        '  model.pict:5: [CPU] = "x86"',
    ]


def test_an_impossible_requirement_names_its_obstacle(weft):
    result = combine(weft, "A: 1, 2\nB: 1, 2\n[A] <> [B];", "--require=[A] + [B] = 2", status=2)
    assert "no valid test has [A] + [B] = 2\n  model.pict:3: [A] <> [B]" in result.stderr


ACTS = """
    [System]
    Name: Demo
    [Parameter]
    -- a comment
    n (int) : 1, 2, 5; -1
    mode (enum) : Fast, slow, 3
    on (boolean) : TRUE, FALSE
    r (int) : 0..1
    [Relation]
    R1 : (n, mode, on, 3)
    [Constraint]
    n / 2 = 2 => mode = "Fast" && !on
    C2: on || (mode != 3)
    (r = 1) = (n > 1)
    [Test Set]
    mode,n,on
    slow,*,true
"""


def test_acts(weft):
    rows = rows_of(combine(weft, ACTS, name="demo.txt"))
    everything = product(["1", "2", "5", "~-1"], ["Fast", "slow", "3"], ["TRUE", "FALSE"], "01")
    valid = [
        dict(n=n, mode=mode, on=on, r=r)
        for n, mode, on, r in everything
        if (n != "5" or (mode, on) == ("Fast", "FALSE")) and (on == "TRUE" or mode != "3") and (r == "1") == (n in "25")
    ]
    demands = [(["n", "mode", "on"], 3), (["n", "mode", "on", "r"], 2)]
    assert all(row in valid for row in rows) and covered(rows, demands) == covered(valid, demands)
    assert (rows[0]["mode"], rows[0]["on"]) == ("slow", "TRUE")


@pytest.mark.parametrize("notation", ["pict", "xmi", "hutn", "json"])
def test_a_model_gives_the_same_array_in_each_notation(weft, notation):
    model = ROOT / "examples/combine/volume.pict"
    weft("convert", "--reformat", model, "-o", f"copy.{notation}")
    assert weft("combine", f"copy.{notation}").stdout == weft("combine", model).stdout


def test_cardinalities_of_a_feature_model(weft):
    model = "features\n\tR\n\t\t[2..3]\n" + "".join(f"\t\t\t{name}\n" for name in "ABCDE") + "constraints\n\tA <=> !B\n"
    rows = rows_of(combine(weft, model, "--strength=6", name="line.uvl"))
    valid = [bits for bits in product("01", repeat=5) if bits.count("1") in (2, 3) and bits[0] != bits[1]]
    assert sorted(tuple(row[name] for name in "ABCDE") for row in rows) == valid


def test_the_feature_model_of_a_diagram(weft):
    rows = rows_of(weft("combine", CHECKOUT, "--strength=3", "--format=tsv"))
    listed = {frozenset(line.split(",")) for line in weft("products", CHECKOUT).stdout.split()}
    assert {frozenset(name for name in ("Card", "Wallet", "Receipt") if row[name] == "1") for row in rows} == listed


def test_each_sampled_product_gets_the_suite_that_it_gets_alone(weft):
    def suites(*options):
        tests = [json.loads(line) for line in weft("tests", CHECKOUT, "--format=jsonl", *options).stdout.splitlines()]
        assert len({test["id"] for test in tests}) == len(tests)
        served = [(tuple(each), test["inputs"]) for test in tests for each in test.get("products") or [test["product"]]]
        return {product: sorted(inputs for other, inputs in served if other == product) for product, _ in served}

    def pairs(products):
        rows = [{name: str(name in chosen) for name in ("Card", "Wallet", "Receipt")} for chosen in products]
        return covered(rows, [(list(rows[0]), 2)])

    every, sample = suites("--products=all"), suites("--products=pairwise")
    assert len(every) == 6 > len(sample) and pairs(sample) == pairs(every)
    assert sample.items() <= every.items()
    assert suites("--product=Wallet,Receipt").items() <= every.items()


def test_a_mandatory_feature_of_an_optional_abstract_one_tells_products_apart(weft):
    weft.write(
        "line.uvl", "features\n\tR\n\t\toptional\n\t\t\tPaper {abstract}\n\t\t\t\tmandatory\n\t\t\t\t\tReceipt\n"
    )
    weft.write("till.puml", "@startuml\nA -> B : pay\nopt <<optional>> Receipt\nB -> A : print\nend\n@enduml\n")
    for sample in ("all", "pairwise"):
        result = weft("tests", "till.puml", "--features=line.uvl", "--products", sample, "--format=jsonl")
        assert [json.loads(line)["products"] for line in result.stdout.splitlines()] == [[[]], [["Receipt"]]]


def test_the_result_does_not_depend_on_the_cores(weft):
    options = [TEN_BY_TEN, "--effort=high", "--work=0.02"]
    one_core = combine(weft, *options, preexec_fn=lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]))
    assert combine(weft, *options).stdout == one_core.stdout != combine(weft, *options, "--seed=2").stdout


@pytest.mark.unsanitized
def test_an_interrupt_gives_the_best_complete_array_so_far(weft):
    weft.write("model.pict", TEN_BY_TEN)
    command = [weft.program, "combine", "model.pict", "--effort=high", "--work=2", "--format=tsv"]
    pipes = dict(stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    with subprocess.Popen(command, cwd=weft.folder, env=ENVIRONMENT, **pipes) as process:
        assert "% of the work" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        result = subprocess.CompletedProcess(command, 0, *process.communicate())
    rows = rows_of(result)
    assert process.returncode == 0 and "interrupted" in result.stderr
    assert len(covered(rows, [(list(rows[0]), 2)])) == 4500
