"""Every diagram of the corpus: each message, action and transition is in a test, or a warning says why not."""

import json
import re

import pytest
from transforms.diagrams.suites import assert_prefix_free
from support import shared_table

pytestmark = pytest.mark.unsanitized

KINDS = ("sequence", "activity", "state")
FILES = sorted({row["file"] for row in shared_table("corpus/uml/EXPECTED.tsv") if row["kind"] in KINDS})

DRAWN = """
    model:all("behaviour.Message"):reject("hidden"):union(model:all("behaviour.Action")):collect(function(element)
      return weft.position(element).line .. "\\t" .. (element.id or "")
    end)
    """
TRIGGERS = """
    model:all("behaviour.Transition"):collect(function(transition)
      return transition.triggers:collect(function(trigger)
        return weft.position(transition).line .. "\\t" .. trigger:gsub("%s+", " ")
      end)
    end)
    """


@pytest.mark.parametrize("name", FILES)
def test_all_that_is_drawn_is_tested(weft, shared, name):
    path = shared / "corpus/uml" / name
    result = weft("tests", path, "--format", "jsonl")
    tests = [json.loads(line) for line in result.stdout.splitlines()]
    assert len({test["id"] for test in tests}) == len(tests) > 0
    for test in tests:
        assert len(test["inputs"]) == len(test["outputs"]) and all(map(str.strip, test["inputs"] + test["outputs"]))
    sources = {source for test in tests for source in test["sources"]}
    lines = {source.split("#")[0].rsplit(":", 1)[1] for source in sources}
    for row in weft("query", path, DRAWN).stdout.splitlines():
        line, element = row.split("\t")
        assert line in lines and (not element or any(source.endswith("#" + element) for source in sources)), row
    inputs = {text for test in tests for text in test["inputs"]}
    for row in weft("query", path, TRIGGERS).stdout.splitlines():
        line, trigger = row.split("\t")
        assert any(trigger in text for text in inputs) or re.search(
            rf":{line}:\d+: warning: no test", result.stderr
        ), row


@pytest.mark.parametrize(
    "name, count",
    [
        ("papyrus/seqd-codereview.uml", 2),
        ("plantuml/ab3-seq-delete.puml", 1),
        ("plantuml/irs-seq-discovery-par.puml", 1),
        ("plantuml/irs-seq-get-aas.puml", 3),
        ("plantuml/plantestic-seq-xcall.puml", 3),
    ],
)
def test_a_sequence_diagram_has_one_test_and_another_for_each_branch(weft, shared, name, count):
    lines = weft("tests", shared / "corpus/uml" / name, "--format", "jsonl").stdout.splitlines()
    assert len(lines) == count
    assert_prefix_free([json.loads(line) for line in lines])
