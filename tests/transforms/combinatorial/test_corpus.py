"""The corpus at default effort: the independent checker's verdict, and never more rows than PICT."""

import re
import subprocess
import sys

import pytest
from support import SHARED, shared_table

CORPUS = SHARED / "corpus/combinatorial"
OTHERS = sorted(path for path in CORPUS.glob("*/*.*") if path.suffix != ".pict")
BASELINE = shared_table("corpus/combinatorial/BASELINE.tsv")
# The benchmark checks the rest: strength 3 where it takes more than a moment, and the largest feature models.
QUICK_TRIPLES = (
    "3e4",
    "3e13",
    "spins",
    "banking1",
    "telecom",
    "ms-optical-media",
    "ms-volume-weights",
    "ms-services-negative",
)
CASES = [
    row
    for row in BASELINE
    if (row["t"] == "2" or (CORPUS / row["model"]).stem in QUICK_TRIPLES)
    and not re.match("fm/[^b]|fm/bu", row["model"])
]


def verdict(model, rows, strength):
    command = [sys.executable, SHARED / "tools/check-array", model, rows, f"--strength={strength}"]
    result = subprocess.run(command, capture_output=True, text=True)
    return result.stdout + result.stderr


@pytest.mark.unsanitized
@pytest.mark.parametrize("case", CASES, ids=[f"{case['model']}-{case['t']}" for case in CASES])
def test_pict_models(weft, case):
    weft("combine", CORPUS / case["model"], "--strength", case["t"], "-o", "rows.tsv")
    count = weft.read("rows.tsv").count("\n") - 1
    expected = "NOT CHECKED: sub-models" if "sub-models" in case["pict_check"] else f"OK: {count} rows"
    assert verdict(CORPUS / case["model"], weft.folder / "rows.tsv", case["t"]).startswith(expected)
    assert not case["pict_rows"].isdigit() or count <= int(case["pict_rows"])


@pytest.mark.unsanitized
@pytest.mark.parametrize("model", OTHERS, ids=[path.name for path in OTHERS])
def test_other_notations_against_their_conversions(weft, model):
    conversion = model.with_suffix(".pict")
    header, body = weft("combine", model, "--format=tsv", "--work=0.05").stdout.split("\n", 1)
    renamed = dict(re.findall(r'^# Renamed .*: "(.*)" is "(.*)"$', conversion.read_text(), re.M))
    weft.write("rows.tsv", ("\t".join(renamed.get(name, name) for name in header.split("\t")) + "\n" + body).encode())
    assert verdict(conversion, weft.folder / "rows.tsv", 2).startswith("OK")
