"""weft execute, against the example's controller and against programs that misbehave."""

import json
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import ROOT
from support.waiting import until

DOOR = ROOT / "examples/door"
CONTROLLER = [sys.executable, "-S", DOOR / "door.py"]


def write_suite(weft, *tests, **members):
    lines = (json.dumps({"inputs": inputs, "outputs": outputs, **members}) + "\n" for inputs, outputs in tests)
    weft.write("s.jsonl", "".join(lines))


def test_the_planted_fault_is_caught_and_the_sound_controller_passes(weft):
    weft("tests", DOOR / "door.dot", "-o", "s.jsonl")
    count = len(weft.read("s.jsonl").splitlines())
    assert weft("execute", "s.jsonl", "--reset", "reset", "--", *CONTROLLER).stderr == f"{count} passed, 0 failed\n"
    result = weft(
        "execute", "s.jsonl", "--reset=reset", "--junit-xml", "r.xml", "--", *CONTROLLER, "--faulty", status=1
    )
    message = "step 6: 'wrong' should give 'siren', but gave 'beep'"
    assert message + "\n     1  code / locks\n     2  wrong / beep\n     3  pull / nothing\n" in result.stdout
    suite = ElementTree.parse(weft.folder / "r.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures"), len(suite)) == (str(count), "3", count)
    assert suite.find("testcase/failure").get("message") == message


def test_each_test_starts_the_program_anew_unless_it_can_be_reset(weft):
    write_suite(weft, (["a", "a"], ["1", "2"]), (["a"], ["1"]))
    counter = ["sh", "-c", 'echo >> starts; while read x; do n=$((n+1)); [ $x = R ] && n=0; printf " $n \\r\\n"; done']
    weft("execute", "s.jsonl", "--", *counter)
    assert weft.read("starts") == "\n" * 2
    weft("execute", "s.jsonl", "--reset", "R", "--", *counter)
    assert weft.read("starts") == "\n" * 3


@pytest.mark.parametrize(
    "script, trouble",
    [
        ("read x; read x", "no answer came within 0.2 s"),
        ("exit 3", "the program exited with status 3"),
        ("kill -9 $$", "the program was ended by signal 9"),
        ("head -c 1100000 /dev/zero", "the answer is longer than 1 MiB"),
        (r"printf '<\377\001&>'", "gave '<\ufffd &>'"),
    ],
    ids=["silent", "exits", "killed", "endless", "binary"],
)
def test_a_misbehaving_program_fails_the_test(weft, script, trouble):
    write_suite(weft, (["a"], ["b"]))
    timeout = 0.2 if "within" in trouble else 60
    result = weft("execute", "s.jsonl", "--timeout", timeout, "--format", "junit", "--", "sh", "-c", script, status=1)
    assert ElementTree.fromstring(result.stdout).find(".//failure").get("message").endswith("but " + trouble)


def has_ended(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().split()[2] in "ZX"
    except (FileNotFoundError, ProcessLookupError):
        return True


def test_a_program_that_hangs_is_ended_with_its_children(weft):
    write_suite(weft, (["a"], ["started"]))
    weft("execute", "s.jsonl", "--", "sh", "-c", "sleep 600 & echo $! > child; echo started; wait")
    child = weft.read("child").strip()
    # A killed process ends only when it next gets a core.
    until(lambda: has_ended(child), "the end of the child")


def test_silence_can_be_an_output(weft):
    write_suite(weft, (["hush", "speak"], ["TIMEOUT", "speak"]))
    weft("execute", "s.jsonl", "--timeout", 1, "--silence", "TIMEOUT", "--", "sh", "-c", "read x; cat")


def test_unspecified_bits_match_either_value(weft):
    weft.write("m.kiss2", "1 a a 1-\n0 a a -0\n")
    weft("tests", "m.kiss2", "-o", "s.jsonl")
    weft("execute", "s.jsonl", "--", "sh", "-c", "while read x; do echo 10; done")
    weft("execute", "s.jsonl", "--", "sh", "-c", "while read x; do echo 11; done", status=1)
    write_suite(weft, (["a"], ["-"]))
    weft("execute", "s.jsonl", "--", "echo", "1", status=1)
    weft("execute", "s.jsonl", "--bits", "--", "echo", "1")


def test_shards_and_a_limit_on_failures(weft):
    write_suite(weft, *[(["a"], ["b"])] * 6)
    assert weft("execute", "s.jsonl", "--shard", "2/3", "--", "cat", status=1).stderr == "0 passed, 2 failed\n"
    result = weft("execute", "s.jsonl", "--max-failures", 1, "--", "cat", status=1)
    assert result.stderr == "0 passed, 1 failed, 5 not run\n"


def test_what_cannot_be_run_is_an_error(weft):
    write_suite(weft, (["a"], ["a"]))
    assert "./absent" in weft("execute", "s.jsonl", "--", "./absent", status=2).stderr
    weft.write("s.jsonl", weft.read("s.jsonl") + '{"inputs": ["a"]}')
    assert "s.jsonl:2:1: error: this test has no expected" in weft("execute", "s.jsonl", "--", "cat", status=2).stderr
    weft.write("s.jsonl", "")
    assert "the suite has no tests" in weft("execute", "s.jsonl", "--", "cat", status=2).stderr


def test_a_confined_script_cannot_start_a_dialogue(weft):
    error = weft.script('require("weft.dialogue").start({ "true" })', status=2).stderr
    assert "a confined script cannot start programs" in error
