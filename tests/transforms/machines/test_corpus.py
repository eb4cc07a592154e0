"""Real machines: the suites pass an independent checker, and are no longer than those of the peers."""

import subprocess
from statistics import geometric_mean

import pytest
from support import SHARED, mealy, shared_table

BASELINE = [row for row in shared_table("corpus/fsm/BASELINE.tsv") if row["status"] == "ok"]
MODELS = sorted({row["model"] for row in BASELINE if row["model"].startswith("dot/")})


def models(extra):
    return [model for model in MODELS if extra == 0 or "asml" not in model]


def peer_sizes(model, extra):
    rows = (row for row in BASELINE if row["model"] == model and row["extra"] == str(extra))
    return {(row["peer"], row["method"]): int(row["inputs_plus_resets"]) for row in rows}


def checked_size(weft, model, method, extra, mutants):
    path = SHARED / "corpus/fsm" / model
    weft("tests", path, "--method", method, "--extra-states", extra, "-o", "suite.jsonl")
    command = [SHARED / "tools/check-suite", path, "suite.jsonl", f"--extra={extra}", f"--mutants={mutants}"]
    check = subprocess.run(command, cwd=weft.folder, capture_output=True, text=True)
    assert check.returncode == 0, (model, check.stdout, check.stderr)
    return int(check.stdout.split("inputs+resets")[1].split()[0])


@pytest.mark.unsanitized
@pytest.mark.parametrize("extra", [0, 1])
def test_hsi_is_no_longer_than_with_the_peers_splitting_tree(weft, shared, extra):
    ratios = [
        checked_size(weft, model, "hsi", extra, 300) / peer_sizes(model, extra)["FSMlib", "HSI-ST"]
        for model in models(extra)
    ]
    assert geometric_mean(ratios) <= 1


@pytest.mark.unsanitized
@pytest.mark.parametrize("extra", [0, 1])
def test_shortest_is_shorter_than_the_best_peer(weft, shared, extra):
    ratios = [
        checked_size(weft, model, "shortest", extra, 1000) / min(peer_sizes(model, extra).values())
        for model in models(extra)
    ]
    assert geometric_mean(ratios) <= 0.9


@pytest.mark.parametrize("method", ["hsi", "shortest", "w", "wp"])
def test_every_method_on_html_labels(weft, shared, method):
    checked_size(weft, "dot/tls-jsse-1.8.0-server.dot", method, 1, 1000)


@pytest.mark.unsanitized
def test_shortest_on_a_thousand_states(weft, shared):
    weft.write("m.dot", subprocess.check_output([shared / "tools/gen-mealy.py", "1000"]))
    weft("tests", "m.dot", "--method", "shortest", "-o", "suite.jsonl")
    assert mealy.size(mealy.read_tests(weft.read("suite.jsonl"))) <= 87340
    subprocess.run(
        [shared / "tools/check-suite", "m.dot", "suite.jsonl", "--mutants=5000"], cwd=weft.folder, check=True
    )
