"""Saving a graph changes only what was edited, and the page, the file and the commands agree."""

import base64
import difflib
import json
import shutil

import pytest
from support import ROOT, SHARED

pytestmark = pytest.mark.unsanitized

PARCELS = ROOT / "examples/paths/parcels.hutn"
REAL = sorted((SHARED / "corpus/fsm/graphwalker").glob("*.json"))

NESTED = """// The shop.
graph {
  Graph "Shop" {
    nodes: start Node "Home" {}, // where all begins
           final Node "Done" {}
    edges: Edge { source: Node "Home"  action: "buy"  target: Node "Done"  calls: Graph "Pay" }
    parts: Graph "Outer" {
      parts: Graph "Pay" {
        nodes: start Node "Card" {}, final Node "Paid" {}
        edges: Edge { source: Node "Card"  action: "pay"  target: Node "Paid" } // by card
      }
    }
  }
  Graph "Unused" { nodes: Node "Spare" {} }
}
"""
XMI = """<?xml version="1.0" encoding="UTF-8"?>
<graph:Graph xmi:version="2.0" xmlns:xmi="http://www.omg.org/XMI" xmlns:graph="urn:weft:graph:1" name="{name}">
  <!-- {name} -->
  <nodes xmi:id="a" name="{name} in" start="true"/>
  <nodes xmi:id="b" name="{name} out" final="true" exclude="false"/>
  <edges xmi:id="e" action="{name} it" source="a" target="b"{more}/>
</graph:Graph>
"""


class Planner:
    """A file that is open in the planner, whose document a test edits as the page would."""

    def __init__(self, weft, serve, name):
        self.weft, self.server = weft, serve(name, "--view", "graph")
        self.opened = self.server.post("open")["result"]
        self.parts, self.nodes, self.edges, self.dependencies = (
            self.opened["document"][kind] for kind in ("parts", "nodes", "edges", "dependencies")
        )

    def find(self, label):
        return next(each for each in self.parts + self.nodes + self.edges if label in map(each.get, ("name", "action")))

    def delete(self, label):
        gone = {self.find(label)["id"]}
        for entries in (self.parts, self.nodes, self.edges):
            gone |= {each["id"] for each in entries if gone & set(map(each.get, ("part", "source", "target")))}
            entries[:] = [each for each in entries if each["id"] not in gone]

    def save(self, **parameters):
        """The text of the file, which gives the plan that the page has."""
        saved = self.server.call("save", self.opened, **parameters)
        self.opened.update(file=saved["file"], versions=saved["versions"])
        return self.weft.read(saved["file"])

    def plan(self):
        """That of the page, which must be that of the saved file."""
        text = base64.b64decode(self.server.call("export", self.opened, name="a.jsonl")["base64"]).decode()
        assert text == self.weft("paths", self.opened["file"], "--format", "jsonl").stdout
        return [json.loads(line) for line in text.splitlines()]


@pytest.fixture
def planner(weft, serve):
    def start(name, text):
        weft.write(name, text if isinstance(text, str) else json.dumps(text, indent=2))
        return Planner(weft, serve, name)

    return start


def changes(before, after):
    lines = difflib.unified_diff(before.splitlines(), after.splitlines(), n=0)
    return [line[0] + line[1:].strip() for line in list(lines)[2:] if line[0] != "@"]


def model(name, *edges, **members):
    """GraphWalker's, from edges such as "a go b"."""
    edges = [dict(zip(("sourceVertexId", "name", "targetVertexId"), edge.split())) for edge in edges]
    ids = sorted({edge[side] for edge in edges for side in ("sourceVertexId", "targetVertexId")})
    vertices, edges = [{"id": id, "name": id.upper()} for id in ids], [{"id": edge["name"], **edge} for edge in edges]
    return {"name": name, "id": f"{name}-1", "vertices": vertices, "edges": edges, **members}


@pytest.mark.parametrize("source", [PARCELS, *REAL], ids=lambda path: path.name)
def test_a_save_leaves_the_bytes_and_a_rename_changes_only_the_name(weft, serve, source):
    shutil.copyfile(source, weft.folder / source.name)
    page, before = Planner(weft, serve, source.name), source.read_bytes()
    page.save()
    assert (weft.folder / source.name).read_bytes() == before
    old, page.edges[1]["action"] = page.edges[1]["action"], "Renamed"
    page.save(name=f"copy{source.suffix}")
    assert (weft.folder / f"copy{source.suffix}").read_bytes().replace(b"Renamed", old.encode()) == before
    assert "Renamed" in weft.read(f"copy{source.suffix}") and (weft.folder / source.name).read_bytes() == before


def test_nested_graphs_further_roots_and_comments_stay(planner):
    page = planner("g.hutn", NESTED)
    page.find("Card")["name"] = "Visa"
    assert page.save() == NESTED.replace("Card", "Visa")
    page.delete("Outer")
    saved = page.save()
    assert "Outer" not in saved and all(text in saved for text in ("// The shop.", "// where all", 'Node "Spare"'))
    assert page.plan()[0]["inputs"] == ["buy", "pay"]


def test_the_graph_of_a_linked_file_is_saved_there(weft, planner):
    main, linked = XMI.format(name="buy", more=' calls="lib/pay.xmi#/"'), XMI.format(name="pay", more="")
    weft.write("lib/pay.xmi", linked)
    page = planner("g.xmi", main)
    page.find("pay it")["action"] = "charge"
    page.server.call("save", page.opened, name="c.xmi")
    assert '"c-pay.xmi#/"' in weft.read("c.xmi") and weft.read("lib/pay.xmi") == linked
    assert weft.read("c-pay.xmi") == linked.replace("pay it", "charge")
    assert page.save() == main and weft.read("lib/pay.xmi") == linked.replace("pay it", "charge")
    assert page.plan()[0]["inputs"] == ["buy it", "charge"]
    page.find("charge")["action"], page.find("buy out")["name"] = "pay it", "sold"
    assert page.save() == main.replace("buy out", "sold") and weft.read("lib/pay.xmi") == linked


def test_generic_json_stays_generic(weft, serve):
    weft("convert", PARCELS, "-o", "g.json")
    page, before = Planner(weft, serve, "g.json"), weft.read("g.json")
    page.find("Desk")["name"] = "Counter"
    assert "eClass" in before and page.save() == before.replace('"Desk"', '"Counter"')


def test_only_the_edited_one_of_the_actions_changes(planner):
    actions = [" a = 0;", "b = 1", "if (a) {\n  b = 2;\n}", "c = 3; \nd = 4;"]
    page = planner("g.json", {"models": [model("M", "a go a", startElementId="a", actions=actions)]})
    script = page.parts[0]["script"]
    for old, new in [("b = 1", "b = 5"), ("b = 2", "b = 5"), ("d = 4", "d = 5")]:
        page.parts[0]["script"] = script.replace(old, new)
        assert json.loads(page.save())["models"][0]["actions"] == [action.replace(old, new) for action in actions]
    page.parts[0]["script"] = script.replace("b = 1", "if (a) {\nb = 1\n}")
    assert json.loads(page.save())["models"][0]["actions"] == [actions[0], "if (a) {\nb = 1\n}", *actions[2:]]


def test_what_graphwalker_has_no_place_for_is_kept_in_its_properties(weft, serve, planner):
    shutil.copy(PARCELS, weft.folder)
    page = Planner(weft, serve, "parcels.hutn")
    page.find("Rates")["start"] = True
    page.save()
    expected = [test["inputs"] for test in page.plan()]
    assert "dependencies" in json.loads(page.save(name="p.json"))["models"][0]["properties"]
    assert [test["inputs"] for test in page.plan()] == expected
    weft("convert", "p.json", "-o", "back.hutn")
    assert [weft.read("back.hutn").count(word) for word in ("Dependency", "start")] == [len(page.dependencies), 2]

    page = planner("g.hutn", NESTED)
    page.save(name="g.json")
    assert page.plan()[0]["inputs"] == ["buy", "pay"]


def test_graphwalker_keeps_its_start_and_tests_begin_where_the_page_says(planner):
    models = [model("K", "a go b"), model("L", "c on d", startElementId="d"), model("M", "e up f", startElementId="e")]
    page = planner("g.json", {"models": models})
    page.find("C")["start"] = True
    models[1]["vertices"][0]["properties"] = {"start": True}
    assert json.loads(page.save()) == {"models": models}
    del page.find("C")["start"], page.find("D")["start"]
    page.save()
    assert "no start" in page.weft("paths", "g.json", status=2).stderr
    page.find("A")["start"] = True
    assert json.loads(page.save())["models"][0]["startElementId"] == "a"
    assert [test["inputs"] for test in page.plan()] == [["go"]]


def test_a_deleted_graph_takes_nothing_of_the_others(planner):
    models = [model("K", "a go b"), model("L", "a on b", startElementId="a", generator="x"), model("M", "a up b")]
    page = planner("g.json", {"name": "All", "models": models})
    page.dependencies.append({"id": "d1", "node": page.nodes[2]["id"], "rule": "notIf", "other": page.nodes[5]["id"]})
    page.save()
    page = Planner(page.weft, lambda *_: page.server, "g.json")
    page.delete("K")
    models[1]["properties"] = {"dependencies": [{"node": "a", "rule": "notIf", "other": "b", "otherModel": "M"}]}
    assert json.loads(page.save()) == {"name": "All", "models": models[1:]}
    page.plan()


def test_ids_given_for_graphwalker_stay(planner):
    page = planner("g.dot", "digraph { a [start=true]; a -> b [label=go]; a -> c [label=on]; a -> d [label=up] }")
    before = json.loads(page.save(name="g.json"))["models"][0]
    page.delete("b")
    after = json.loads(page.save())["models"][0]
    assert after["edges"] == before["edges"][1:] and after["vertices"][1:] == before["vertices"][2:]
    assert [test["edges"] for test in page.plan()] == [[edge["id"]] for edge in after["edges"]]


def test_a_deleted_edge_leaves_the_predefined_path(planner):
    graph = model("M", "a go b", "b spin b", "b on a", startElementId="a", predefinedPathEdgeIds=["go", "spin", "on"])
    page = planner("g.json", {"models": [graph]})
    page.delete("spin")
    page.find("on")["key"] = "back"
    assert json.loads(page.save())["models"][0]["predefinedPathEdgeIds"] == ["go", "back"]


def test_a_weight_or_a_place_changes_only_its_own_member(planner):
    graph = model("M", "a go b", "b on a", "a up a", startElementId="a")
    graph["vertices"][0]["properties"] = {"x": 445.46301643640084, "y": 0.1, "colour": "red"}
    graph["edges"][0].update(weight=0.3, dependency=50)
    del graph["edges"][1]["id"], graph["edges"][2]["id"]
    page = planner("g.json", {"models": [graph]})
    before = page.save()
    page.find("go")["weight"], page.find("A")["y"] = 0.1, 20
    assert changes(before, page.save()) == ['-"y": 0.1,', '+"y": 20,', '-"weight": 0.3,', '+"weight": 0.1,']
    page.delete("on")
    assert json.loads(page.save())["models"][0]["edges"][1:] == graph["edges"][2:]
