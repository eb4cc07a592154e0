"""An earlier plan follows renames, and takes nothing else for one."""

import json

import pytest
from support import ROOT

pytestmark = pytest.mark.unsanitized

PARCELS = (ROOT / "examples/paths/parcels.hutn").read_text()
HEAD = "from,action,to,id\n,,a\n"
CALLS = """graph { Graph "shop" {
  nodes: start Node "Home" {}, Node "Account" {}, final Node "Admin" {}
  edges: Edge { source: Node "Home" action: "enter" target: Node "Account" calls: Graph "login" },
         Edge { source: Node "Account" action: "raise" target: Node "Admin" calls: Graph "login" }
  parts: Graph "login" {
    nodes: start Node "Form" {}, final Node "Known" {}
    edges: Edge { source: Node "Form" action: "wrong" target: Node "Form" },
           Edge { source: Node "Form" action: "wrong" target: Node "Form" },
           Edge { source: Node "Form" action: "right" target: Node "Known" }
  }
} }"""


def changes(weft, name, before, after, *options, plan="plan.txt"):
    weft.write(name, before)
    weft("paths", name, *options, "-o", plan)
    weft.write(name, after)
    return weft("paths", name, "--previous", plan).stderr


@pytest.mark.parametrize("plan", ["plan.txt", "plan.xlsx"])
def test_states_and_actions_without_ids_are_followed(weft, plan):
    after = PARCELS
    for name in ("Desk", "Rates", "Express", "Shipped", "zoom", "cancel", "new parcel"):
        after = after.replace(f'"{name}"', f'"{name}: 2"')
    log = changes(weft, "g.hutn", PARCELS, after, plan=plan)
    assert "11 kept, 0 dropped, 0 added" in log
    assert "the state 'Desk' is now 'Desk: 2'" in log and "the action 'zoom' is now 'zoom: 2'" in log


def test_a_plan_that_may_lack_edges_follows_only_a_state_with_all_its_links(weft):
    after = PARCELS.replace('"Desk"', '"Counter"')
    assert "11 kept, 0 dropped" in changes(weft, "g.hutn", PARCELS, after, plan="plan.jsonl")
    for before, after in [("a,x,b\na,y,b\n", "a,y,b\n"), ("a,x,b\na,x,c\nb,y,z\nc,y,z\n", "a,x,c\nc,y,z\n")]:
        assert "0 kept, 1 dropped" in changes(weft, "g.csv", HEAD + before, HEAD + after, "--pick=1", plan="plan.jsonl")


def test_what_a_deleted_test_took_is_not_new(weft):
    weft.write("g.csv", HEAD + "a,x,b\na,y,b\n")
    weft.write("plan.txt", weft("paths", "g.csv").stdout.split("Test P2")[0])
    weft.write("g.csv", HEAD + "a,y,b\n")
    assert "0 kept, 1 dropped" in weft("paths", "g.csv", "--previous", "plan.txt").stderr


def test_calls_and_twins_are_told_apart(weft):
    after = CALLS.replace('"Form"', '"Login"').replace('"Home"', '"Door"')
    assert "of 8 edges; what the kept tests miss takes 0 tests" in changes(weft, "g.hutn", CALLS, after)


@pytest.mark.parametrize("extension", ["txt", "xlsx"])
def test_a_plan_of_the_first_release_follows_a_rename(weft, extension):
    stored = ROOT / "tests/release/stored/0.1.0"
    weft.write("door.hutn", (stored / "door.hutn").read_text().replace('"open"', '"ajar"').replace('"pull"', '"tug"'))
    result = weft("paths", "door.hutn", "--previous", stored / f"door-paths.{extension}", "--format", "jsonl")
    assert "1 kept, 0 dropped, 0 added" in result.stderr and json.loads(result.stdout)["tester"] == "front"


@pytest.mark.parametrize(
    "before, after, options, outcome",
    [
        # A neighbour that the plan never took is not new.
        ("a,x,b\na,y,b\n", "a,y,b\n", ["--pick", "1"], "P1: step 1: the graph has no edge a -[x]-> b"),
        ("a,,b\nb,,z\na,,c\nc,,z\n", "a,,c\nc,,z\n", ["--pick", "1"], "0 kept, 1 dropped"),
        ("a,x,b\na,y,b\n", "a,y,b\n", ["--cover", "node"], "0 kept, 1 dropped"),
        ("a,x,b\na,y,b\nb,go,z\n", "a,y,b\nb,go,z\n", ["--cover=edge-pair", "--pick=1"], "0 kept, 1 dropped"),
        ("a,go,b\nb,x,c\nb,y,c\n", "a,go,B\nB,y,c\n", ["--pick", "1"], "0 kept, 1 dropped"),
        # A replacement, and what could be either of two.
        ("a,x,b\nb,pay,z\n", "a,y,c\nc,pay,z\n", [], "0 kept, 1 dropped"),
        ("a,x,b\na,y,b\n", "a,v,b\na,w,b\n", [], "0 kept, 2 dropped"),
        ("a,x,b\n", "a,x,c\na,x,d\n", [], "0 kept, 1 dropped"),
        ("a,x,b,e1\n", "a,y,b,e2\n", [], "0 kept, 1 dropped"),
        # A rename beside a deletion; ids that are given, or renumbered.
        ("a,x,b\nb,y,c\nb,z,d\n", "a,x,B\nB,y,c\n", [], "1 kept, 1 dropped, 0 added"),
        ("a,x,b\nb,y,c\n", "a,x,B,e1\nB,y,c,e2\n", [], "1 kept, 0 dropped, 0 added"),
        ("a,x,b,e1\na,y,c,e2\n", "a,y,c,e1\n", [], "dropped P1: step 1: the graph has no edge a -[x]-> b"),
    ],
)
def test_only_what_is_unambiguous_is_a_rename(weft, before, after, options, outcome):
    assert outcome in changes(weft, "g.csv", HEAD + before, HEAD + after, *options)


def test_a_test_that_may_not_end_is_told_why(weft):
    weft.write("g.csv", HEAD + "a,x,b\nb,y,c\n")
    weft("paths", "g.csv", "--all", "--pick", "1", "-o", "plan.txt")
    for option, value, cause in [
        ("--end", "c", "it stops at b, which is no end"),
        ("--min-nodes", 3, "it is too short"),
        ("--include", "c", "it misses a node that every test must pass"),
        ("--depend", "c if b", "it misses a node that a dependency demands"),
    ]:
        assert f"dropped P1: {cause}" in weft("paths", "g.csv", "--previous", "plan.txt", option, value).stderr
