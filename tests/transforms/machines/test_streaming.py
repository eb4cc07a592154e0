"""Shards, large suites and large machines."""

import csv
import random
import resource
import subprocess

import pytest
from support import ROOT, mealy
from support.terminal import on_terminal

DOOR = ROOT / "examples/door/door.dot"


@pytest.mark.parametrize("method", ["hsi", "shortest"])
def test_shards_split_the_suite_evenly(weft, method):
    command = ["tests", DOOR, "--method", method, "--extra-states", 2, "--format", "jsonl"]
    whole = weft(*command).stdout
    shards = [weft(*command, "--shard", f"{k}/3").stdout for k in (1, 2, 3)]
    assert sorted("".join(shards).splitlines()) == sorted(whole.splitlines())
    sizes = [mealy.size(mealy.read_tests(shard)) for shard in shards]
    assert max(sizes) - min(sizes) <= max(mealy.size([test]) for test in mealy.read_tests(whole))


def test_every_format_has_the_same_tests_and_shards(weft):
    command = ["tests", DOOR, DOOR, "--shard", "2/3", "--format"]
    tests = mealy.read_tests(weft(*command, "jsonl").stdout)
    rows = list(csv.DictReader(weft(*command, "csv").stdout.splitlines()))
    steps = [(test["id"], *step) for test in tests for step in zip(test["inputs"], test["outputs"])]
    assert [(row["test case"], row["action"], row["expected result"]) for row in rows] == steps
    line = DOOR.read_text().splitlines()[int(rows[0]["source"].rsplit(":")[-1]) - 1]
    assert f'{rows[0]["action"]} / {rows[0]["expected result"]}' in line


@pytest.mark.parametrize(
    "option, value, message",
    [
        ("--shard", "0/3", "--shard takes K/N"),
        ("--shard", "4/3", "--shard takes K/N"),
        ("--extra-states", "21", "--extra-states takes a whole number from 0 to 20"),
        ("--method", "shortes", "did you mean 'shortest'?"),
    ],
)
def test_bad_options(weft, option, value, message):
    assert message in weft("tests", DOOR, option, value, status=2).stderr


@pytest.mark.unsanitized
def test_an_enormous_suite_is_announced_and_streams_in_little_memory(weft):
    def limit_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (64 << 20, 64 << 20))

    command = [weft.program, "tests", DOOR, "--extra-states", "15", "--format", "jsonl"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, preexec_fn=limit_memory) as process:
        assert b"this suite will have about" in process.stderr.readline()
        for _ in range(200):
            assert len(process.stdout.read(1 << 20)) == 1 << 20
        process.kill()


@pytest.mark.unsanitized
def test_shortest_gives_way_to_hsi_past_its_limit(weft, shared):
    weft.write("m.dot", subprocess.check_output([shared / "tools/gen-mealy.py", "10001", "--inputs=2"]))
    result = weft("tests", "m.dot", "--method=shortest", "--format=jsonl")
    assert "shortest takes at most 10,000 states and 50,000,000 steps, so hsi was used" in result.stderr
    assert result.stdout == weft("tests", "m.dot", "--format=jsonl").stdout


@pytest.mark.unsanitized
def test_shortest_is_never_longer_than_hsi(weft):
    rng = random.Random(4)
    fallbacks = 0
    for _ in range(12):
        machine = [
            {f"i{name}": (rng.randrange(2), rng.randrange(60)) if rng.random() < 0.3 else (0, 0) for name in range(8)}
            for _ in range(60)
        ]
        weft.write("m.dot", mealy.as_dot(machine))
        hsi, shortest = (weft("tests", "m.dot", "--format=jsonl", "--method", name) for name in ("hsi", "shortest"))
        assert mealy.size(mealy.read_tests(shortest.stdout)) <= mealy.size(mealy.read_tests(hsi.stdout))
        fallbacks += "found nothing shorter" in shortest.stderr
    assert fallbacks > 0


@pytest.mark.unsanitized
@pytest.mark.parametrize("method", ["hsi", "shortest", "w", "tour"])
def test_a_large_sparse_machine_is_covered(weft, method):
    rng = random.Random(1)
    machine = [{} for _ in range(20000)]
    for state in range(1, len(machine)):
        machine[rng.randrange(state)][f"step {state}"] = ("done", state)
    machine[-1]["again"] = ("done", 0)
    weft.write("m.dot", mealy.as_dot(machine))
    result = weft("tests", "m.dot", "--method", method, "--format", "jsonl")
    assert len(mealy.replay(machine, mealy.read_tests(result.stdout))) == len(machine)
    assert "covers every transition, but is not guaranteed complete" in result.stderr


def test_the_same_input_gives_the_same_bytes(weft):
    command = ["tests", DOOR, "--method", "shortest", "--extra-states", 1]
    assert weft(*command).stdout == weft(*command).stdout


@pytest.mark.unsanitized
def test_identifiers_past_the_limit_are_refused(weft):
    counter = [{"tick": (str(int(state == 0)), (state + 1) % 50000)} for state in range(50000)]
    weft.write("m.dot", mealy.as_dot(counter))
    assert "takes more than 100,000,000 inputs in all; --method tour" in weft("tests", "m.dot", status=2).stderr


@pytest.mark.unsanitized
def test_progress_shows_on_a_terminal_only(weft):
    arguments = ["tests", str(DOOR), "--extra-states", "5", "-o", "suite.jsonl"]
    assert "written" not in weft(*arguments).stderr
    assert "tests written, " in on_terminal(weft, *arguments)
