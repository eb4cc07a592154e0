"""`weft validate` beside EMF's verdicts on files by others."""

import json

import pytest
from support import shared_table
from support.ecore_corpus import CORPUS, options_of

ROWS = shared_table("corpus/ecore/EXPECTED.tsv")

# Dynamic EMF cannot compute UML's derived features, takes them to be empty, and so finds required ones missing.
# Weft says that it did not check their bounds.
VALID_BUT_FOR_DERIVED_FEATURES = {"uml/ExtendedPO2.uml"}


@pytest.mark.parametrize("row", ROWS, ids=[row["file"] for row in ROWS])
@pytest.mark.unsanitized
def test_verdict(weft, row):
    differs = row["file"] in VALID_BUT_FOR_DERIVED_FEATURES
    status = 0 if row["verdict"] == "valid" or differs else 1
    report = weft("validate", CORPUS / row["file"], *options_of(row), "--format", "json", status=status).stdout
    if differs:
        assert row["verdict"] == "invalid"
        assert "ecore/DerivedMultiplicities" in [finding["rule"] for finding in json.loads(report)["findings"]]


@pytest.mark.parametrize("name", sorted(VALID_BUT_FOR_DERIVED_FEATURES))
@pytest.mark.unsanitized
def test_emf_faults_only_derived_features_where_the_verdicts_differ(weft, emf, name):
    (row,) = [row for row in ROWS if row["file"] == name]
    report = json.loads(weft("validate", CORPUS / name, *options_of(row), "--format", "json").stdout)
    (unchecked,) = [each for each in report["findings"] if each["rule"] == "ecore/DerivedMultiplicities"]
    derived = {qualified.split(".")[1] for qualified in unchecked["properties"]["names"].split()}
    errors = emf(*options_of(row, map_option="-u"), "validate", CORPUS / name)[1].splitlines()[:-1]
    assert errors and {error.split("'")[1] for error in errors} <= derived
