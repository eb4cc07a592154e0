"""Where things are. WEFT_BUILDS lists the build folders under test, the optimised one first."""

import csv
import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SHARED = (ROOT.parent / "shared").resolve()
IS_THOROUGH = bool(os.environ.get("WEFT_THOROUGH"))
BUILDS = [ROOT / name for name in os.environ.get("WEFT_BUILDS", "build").split()]


def shared_table(name):
    """The rows of a TSV file in ../shared; none if it is absent, which pytest reports as a skip."""
    path = SHARED / name
    if not path.is_file():
        return []
    lines = [line for line in path.read_text().splitlines() if not line.startswith("#")]
    return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
