"""A file whose tokens are shuffled at random is read, or refused at a line of its own: never by an internal error."""

import os
import random
import re

import pytest
from support.catalogue import copy_catalogue

CASES = int(os.environ.get("WEFT_DAMAGE_CASES", 60))
TOKEN = re.compile(r'"[^"]*"|[\w@]+|\S')
STRANGERS = 'null true ~ # . ; = [ ] { } < > ? -1 1e999 "" "a#b" "$ref" "_id" "eClass" Named extends op val'.split()
SCRIPT = """
  for _, name in ipairs(weft.list_folder("damaged")) do
    local done, complaint = weft.try(function()
      local model = weft.load("damaged/" .. name)
      weft.validation():check(model, { structure = true })
      for _, format in ipairs({ "hutn", "json", "dot" }) do weft.serialize(model, format) end
    end)
    print(done and "read" or complaint)
  end"""


def damaged(text, chance):
    """One token is dropped, doubled or replaced; half the time by one that starts the same way, which may parse."""
    tokens = TOKEN.findall(text)
    index = chance.randrange(len(tokens))
    alike = [token for token in tokens + STRANGERS if token[0].isalpha() == tokens[index][0].isalpha()]
    alike = [token for token in alike if (token[0] == '"') == (tokens[index][0] == '"')]
    choices = ["", tokens[index] + " " + tokens[index], chance.choice(STRANGERS)] + chance.choices(alike, k=3)
    tokens[index] = chance.choice(choices)
    return "\n".join(tokens).encode()


@pytest.mark.parametrize("name", ["town.hutn", "town.json", "catalogue.emf"])
def test_damaged_files(weft, name):
    copy_catalogue(weft)
    weft("convert", "town.hutn", "-o", "town.json")
    for seed in range(CASES):
        weft.write(f"damaged/{seed}-{name}", damaged(weft.read(name), random.Random(seed)))
    lines = weft.script(SCRIPT, "-m", "catalogue.emf", "--allow-read", "damaged").stdout.splitlines()
    refusals = [line for line in lines if line != "read"]
    assert 0 < len(refusals) < CASES
    assert [line for line in refusals if not re.match(r"damaged/[\w.-]+:\d+:\d+: error: ", line)] == []


def test_an_input_that_holds_more_than_its_model_is_never_saved_over(weft):
    weft.write("m.emf", "package m; class A { attr int n; }")
    source = """local rules = weft.transformation({ from = "m", in_place = true })
      rules:rule("R", { from = "A", map = function(a) a.n = a.n + 1 end }) return rules"""
    before = weft.write("a.hutn", "m { A { n: 1 } } // keep me").read_text()
    assert "would lose its comments" in weft("convert", "a.hutn", "--reformat", "-o", "a.hutn", status=2).stderr
    weft.script(source, "a.hutn", "--in-place")
    assert weft.read("a.hutn") == before.replace("1", "2")
    before = weft.write("d.puml", "@startuml\nA -> B : go\n@enduml\n").read_text()
    assert "would lose its layout" in weft("tests", "d.puml", "--activity", "./d.puml", status=2).stderr
    assert weft.read("d.puml") == before
    weft("convert", "d.puml", "-o", "d.uml")
    assert "would lose its layout" in weft("convert", "--reformat", "d.uml", "-o", "d.uml", status=2).stderr
