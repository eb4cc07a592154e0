"""KISS2 suites are concrete bit vectors, replayed here on a simulator that knows only the rows."""

import random

import pytest
from support import mealy


def read_rows(text):
    lines = [line.split() for line in text.splitlines() if line.strip() and not line.startswith("#")]
    rows = [tuple(line) for line in lines if not line[0].startswith(".")]
    return rows, next((line[1] for line in lines if line[0] == ".r"), rows[0][1])


def matches(cube, vector):
    return all(wanted in ("-", bit) for wanted, bit in zip(cube, vector, strict=True))


def check_suite(weft, path, *options):
    rows, reset = read_rows((weft.folder / path).read_text())
    by_state = {}
    for row in rows:
        by_state.setdefault(row[1], []).append(row)
    result = weft("tests", path, "--format", "jsonl", *options)
    covered, known = set(), {}
    for test in mealy.read_tests(result.stdout):
        state = reset
        for vector, output in zip(test["inputs"], test["outputs"], strict=True):
            if (state, vector, output) not in known:
                fired = [row for row in by_state[state] if matches(row[0], vector)]
                assert set(vector) <= set("01") and len({row[2] for row in fired}) == 1
                assert output == "".join(max(bits) for bits in zip(*(row[3] for row in fired)))
                covered.update(fired)
                known[state, vector, output] = fired[0][2]
            state = known[state, vector, output]
    reached = [reset]
    for state in reached:
        reached.extend({row[2] for row in by_state.get(state, [])} - set(reached))
    assert covered == {row for row in rows if row[1] in reached}
    return result.stderr


@pytest.mark.unsanitized
@pytest.mark.parametrize("method", ["hsi", "shortest", "tour"])
@pytest.mark.parametrize("name", ["dk16", "ex1", "lion9", "s298"])
def test_the_benchmark_circuits(weft, shared, name, method):
    check_suite(weft, shared / f"corpus/fsm/kiss2/{name}.kiss2", "--method", method)


OVERLAPPING = ".i 3\n.o 2\n.r b\n1-- a b 1-\n-1- a b -0\n00- a a 01\n--1 b a 0-\n--0 b b 11\n111 c a 00\n.e\n"


def test_overlapping_rows_add_up(weft):
    weft.write("m.kiss2", OVERLAPPING)
    summary = check_suite(weft, "m.kiss2")
    assert "unreachable: c" in summary and "complete: finds any fault in an implementation of at most 2" in summary


def test_outputs_that_may_agree_do_not_tell_states_apart(weft):
    weft.write("m.kiss2", "0 a b 1-\n1 a a 00\n0 b a -1\n1 b a 0-\n")
    assert "cannot be told apart (1 pair): 'a' and 'b'" in check_suite(weft, "m.kiss2")


def wide_machine(rng, width=40):
    rows = []
    for state in range(30):
        first, second = rng.sample(range(width), 2)
        for bits in ["00", "01", "1-"]:
            cube = "".join(bits[0] if at == first else bits[1] if at == second else "-" for at in range(width))
            rows.append(
                f"{cube} s{state} s{(state + 1) % 30 if bits == '00' else rng.randrange(30)} {rng.randrange(8):03b}"
            )
    return "\n".join(rows) + "\n"


def test_wide_inputs_get_a_sample_that_reaches_every_row(weft):
    weft.write("m.kiss2", wide_machine(random.Random(1)))
    assert "a sample that reaches every row" in check_suite(weft, "m.kiss2")


@pytest.mark.parametrize("wide", [False, True])
def test_contradicting_rows_are_refused(weft, wide):
    padding = "-" * 38 if wide else ""
    weft.write(
        "m.kiss2", f"1-{padding} x s0 000\n-1{padding} x s1 000\n" + (wide_machine(random.Random(1)) if wide else "")
    )
    error = weft("tests", "m.kiss2", status=2).stderr
    assert "m.kiss2:2:1: error: the machine is nondeterministic: in state 'x', input '11" in error


def test_a_star_is_every_state_or_an_open_end(weft):
    weft.write("m.kiss2", "# reset\n1- * a 0\n00 a b 1\n00 b * 0\n")
    tests = mealy.read_tests(weft("tests", "m.kiss2", "--format", "jsonl", "--method", "tour").stdout)
    machine = [{"10": ("0", 0), "00": ("1", 1)}, {"10": ("0", 0), "00": ("0", 2)}, {}]
    assert mealy.replay(machine, tests) == mealy.transitions(machine)


@pytest.mark.parametrize("extension", ["kiss2", "dot", "csv", "xmi"])
def test_cubes_survive_a_conversion(weft, extension):
    weft.write("m.kiss2", OVERLAPPING)
    weft("convert", "--reformat", "m.kiss2", "-o", f"between.{extension}")
    weft("convert", "--reformat", f"between.{extension}", "-o", "back.kiss2")
    assert read_rows(weft.read("back.kiss2")) == read_rows(OVERLAPPING)


def test_names_are_written_as_codes(weft):
    weft.write("m.csv", "state,input,output,next\nat rest,go,ok,at rest\nat rest,stop,ok,b\nb,wait,no,b\n")
    text = weft("convert", "m.csv", "--format", "kiss2").stdout
    assert "# input 10 is wait\n" in text
    assert read_rows(text) == (
        [("00", "at_rest", "at_rest", "0"), ("01", "at_rest", "b", "0"), ("10", "b", "b", "1")],
        "at_rest",
    )


def test_machines_are_compared_by_vectors_not_cubes(weft):
    weft.write("a.kiss2", "1- s s 1\n0- s s 0\n")
    weft.write("b.kiss2", "10 s t 1\n11 s s 1\n0- s s 0\n-1 t t 1\n")
    weft.write("c.kiss2", "10 s t 1\n11 s s 1\n0- s s 0\n1- t t 1\n00 t s 0\n01 t t 0\n")
    assert "differ after 2 inputs" in weft("diff", "a.kiss2", "b.kiss2", status=1).stdout
    weft("diff", "a.kiss2", "c.kiss2")
    assert read_rows(weft("minimise", "c.kiss2").stdout)[0] == [
        ("10", "s", "s", "1"),
        ("11", "s", "s", "1"),
        ("0-", "s", "s", "0"),
    ]


@pytest.mark.parametrize(
    "text, message",
    [
        (".i 2\n.o 1\n1 a b 0\n", "m.kiss2:3:1: error: the input '1' is not 2 bits"),
        ("1 a b 2\n", "m.kiss2:1:1: error: the output '2' is not 1 bits"),
        ("1 a b\n", "m.kiss2:1:1: error: a row has 4 fields"),
        (".r idel\n1 idle b 0\n", "error: the reset state 'idel' is in no row"),
        (".i 2\n", "error: the table has no rows"),
    ],
)
def test_bad_tables(weft, text, message):
    weft.write("m.kiss2", text)
    assert message in weft("tests", "m.kiss2", status=2).stderr
