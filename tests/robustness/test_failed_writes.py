"""A full disk, a read-only folder or a kill during a write leaves earlier outputs whole."""

import os
import resource
import signal
import subprocess

import pytest
from support.inputs import ring

pytestmark = pytest.mark.unsanitized

WRITERS = [
    *[f"tests sequence.puml -o out/t.{extension}" for extension in ("txt", "csv", "jsonl", "xlsx", "html", "xmi")],
    *[f"tests sequence.puml --format {name} -o out/" for name in ("junit", "pytest", "gherkin")],
    *[f"tests machine.dot -o out/t.{extension}" for extension in ("csv", "jsonl")],
    *[f"convert activity.puml -o out/m.{extension}" for extension in ("xmi", "hutn", "json", "uml", "puml")],
    "tests sequence.puml --keep out -o out/t.txt",
    "tests sequence.puml -o out/t.txt --activity out/a.puml",
    "minimise machine.dot -o out/m.dot",
    "score machine.dot suite.jsonl -o out/s.txt",
    "paths graph.dot -o out/p.xlsx",
    "combine parameters.pict -o out/c.csv",
    "refine tests shop.levels -o out/r.csv",
    "validate bad.emf -o out/v.sarif",
    "conform view.puml --junit out",
    "run write.lua -o out",
    "xslt style.xsl features.xml -o out/x.txt",
]
# Root may write anywhere, unless it gives up that right.
AS_A_USER = ["setpriv", "--bounding-set", "-dac_override"] if os.geteuid() == 0 else []


@pytest.fixture(autouse=True)
def more_samples(weft):
    weft.write("write.lua", 'local w = require("weft") w.write("out/a", "Café") w.write("out/b", ("Café"):rep(9))')
    weft.write("bad.emf", '@namespace(uri="urn:a", prefix="a") package a; class Café { id attr int a; id attr int b; }')


def room_for(size):
    """A write past this size of file fails, as on a full disk."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def rename(samples, old, new):
    for path in samples.folder.glob("*.*"):
        path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize("command", WRITERS)
def test_earlier_outputs_survive_a_full_disk_and_a_read_only_folder(samples, snapshot, command):
    assert samples(*command.split(), status=None).returncode < 2
    first = snapshot()
    rename(samples, "Café", "Cafeteria")
    samples(*command.split(), status=None)
    changed = [
        first[path]
        for path, content in snapshot().items()
        if path.startswith("out/") and first.get(path, content) != content
    ]
    rename(samples, "Cafeteria", "Café")
    before, largest = snapshot(), max(map(len, changed))
    for room in (0, largest // 2, largest - 1):
        full = samples(*command.split(), status=2, preexec_fn=room_for(room))
        assert "error: cannot write" in full.stderr and "File too large" in full.stderr
        assert snapshot() == before
    for folder, _, _ in os.walk(samples.folder / "out"):
        os.chmod(folder, 0o555)
    refused = subprocess.run([*AS_A_USER, samples.program, *command.split()], cwd=samples.folder, capture_output=True)
    assert refused.returncode == 2 and b"error: cannot write it: Permission denied" in refused.stderr
    assert snapshot() == before


@pytest.mark.parametrize(
    "command", sorted({c.partition(" -o ")[0] for c in WRITERS if " -o out/" in c and "--" not in c})
)
def test_a_full_standard_output_is_an_error(samples, command):
    with open("/dev/full", "w") as full:
        result = subprocess.run(
            [samples.program, *command.split()], cwd=samples.folder, stdout=full, stderr=subprocess.PIPE
        )
    assert result.returncode == 2 and b"cannot write to standard output" in result.stderr


def test_a_workbook_is_not_packed_from_parts_that_were_cut_short(weft):
    weft.write("m.dot", ring(60))
    weft("tests", "m.dot", "-o", "t.xlsx")
    earlier = (weft.folder / "t.xlsx").read_bytes()
    result = weft("tests", "m.dot", "-o", "t.xlsx", status=2, preexec_fn=room_for(len(earlier)))
    assert "cannot write the workbook's parts" in result.stderr and (weft.folder / "t.xlsx").read_bytes() == earlier


WRITE_AND_WAIT = """local weft = require("weft")
local stream = weft.output("t.jsonl"):write(("x"):rep(1 << 20))
weft.log("written"); weft.read_bytes("-"); stream:close()"""


def heed_signals():
    """Under nohup, or in a shell's background, these would be ignored."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_a_kill_leaves_the_earlier_output(weft, snapshot, number):
    weft.write("wait.lua", WRITE_AND_WAIT)
    weft.write("t.jsonl", "earlier")
    before = snapshot()
    command = [weft.program, "run", "wait.lua", "-o", "t.jsonl"]
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=weft.folder, preexec_fn=heed_signals, **pipes) as run:
        assert run.stderr.readline() == b"written\n"
        assert any(path.stat().st_size for path in weft.folder.glob(".weft-*"))
        run.send_signal(number)
        run.wait()
    assert run.returncode == -number and weft.read("t.jsonl") == "earlier"
    assert number == signal.SIGKILL or snapshot() == before
