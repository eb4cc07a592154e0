"""format_1/ holds views that INCLUDES breaks in many ways, and the baseline that release 0.1.0 wrote for that."""

import shutil

from support import ROOT

CHECK = "conform decomposition.hutn layered.hutn uses.hutn --sources src --baseline baseline.txt".split()
INCLUDES = {
    "web/page.h": ["store/rows.h", "batch/job.h", "web/util/dao.h"],
    "web/util/dao.h": [],
    "store/rows.h": ["web/page.h"],
    "store/dao.h": ["stdio.h"],
    "store/cache/keys.h": ["store/rows.h"],
    "batch/job.h": ["store/cache/keys.h", "web/page.h"],
    "batch/dao.h": [],
    "stray/note.h": [],
}


def test_format_1_accepts_all_that_it_did_and_can_be_pinned(weft):
    shutil.copytree(ROOT / "tests/release/format_1", weft.folder, dirs_exist_ok=True)
    for name, targets in INCLUDES.items():
        weft.write(f"src/{name}", "".join(f"#include <{target}>\n" for target in targets))
    warning, summary = weft(*CHECK).stderr.splitlines()
    assert "accept more than they need" in warning and "no errors" in summary
    assert weft(*CHECK, "--prune-baseline").stderr == weft(*CHECK).stderr == summary + "\n"
    pinned = weft.read("baseline.txt")
    (weft.folder / "baseline.txt").unlink()
    weft(*CHECK, "--create-baseline")
    assert sorted(pinned.splitlines()) == sorted(weft.read("baseline.txt").splitlines())
