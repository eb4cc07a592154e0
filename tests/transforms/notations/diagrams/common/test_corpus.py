"""Real PlantUML and Mermaid files: their counts, and that the tests made from them cover everything drawn."""

import json

import pytest
from support import shared_table
from support.text_diagrams import suite

ROWS = [row for row in shared_table("corpus/uml/EXPECTED.tsv") if row["file"].split("/")[0] in ("plantuml", "mermaid")]
FILES = sorted({row["file"] for row in ROWS if row["kind"] != "include"})
COUNTS = ("lifelines", "messages", "fragments", "refs", "actions", "edges", "states", "transitions")


@pytest.mark.parametrize("name", FILES)
def test_counts_are_those_of_the_corpus(weft, shared, name):
    rows = [row for row in ROWS if row["file"] == name]
    result = weft("info", shared / "corpus/uml" / name, "--format", "json")
    found = json.loads(result.stdout)["diagrams"]
    assert "skipped" not in result.stderr
    assert len(found) == len(rows)
    for row, diagram in zip(rows, found):
        expected = {count: int(row[count]) for count in COUNTS if row[count] != "-"}
        assert (diagram["kind"], {count: diagram[count] for count in expected}) == (row["kind"], expected)


STEP_LINES = """
local model = weft.load(weft.params.path)
for _, class in ipairs({ "Message", "Action", "Transition" }) do
  for _, element in ipairs(model:all("behaviour." .. class)) do
    if class ~= "Message" or not element.hidden then
      print(weft.position(element).line)
    end
  end
end
"""


@pytest.mark.unsanitized
@pytest.mark.parametrize("name", FILES)
def test_every_message_action_and_transition_is_in_a_test(weft, shared, name):
    path = shared / "corpus/uml" / name
    drawn = set(weft.script(STEP_LINES, path, "-D", f"path={path}").stdout.split())
    tests = suite(weft, path)
    assert drawn and drawn <= {place.rsplit(":", 1)[1] for test in tests for place in test["sources"]}
    assert all(output.strip() for test in tests for output in test["outputs"])
