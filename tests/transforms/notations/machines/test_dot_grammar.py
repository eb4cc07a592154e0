"""The one parser of DOT: `weft.dot`, and what the readers of machines and of graphs share."""

import json
import subprocess

import pytest

SCRIPT = """
local weft = require("weft")
local text = weft.read_text("g.dot")
local graph, locate = require("weft.dot").parse(text, "g.dot"), weft.locator("g.dot", text)
local function facts(element)
  return { name = element.name, attributes = element.attributes, html = element.html, line = locate(element.offset).line }
end
local result = facts(graph)
result.nodes, result.edges = weft.list(graph.nodes):collect(facts), weft.list(graph.edges):collect(facts)
for index, edge in ipairs(graph.edges) do
  result.edges[index].name = edge.from.name .. ">" .. edge.to.name
end
print(require("weft.json").encode(result))
"""
GRAPH = r"""strict digraph g { Size="4,4"; graph [label=top]
  node [shape=box, color=red]; edge [color=blue]
  a [label=<<b>A</b>>]
  subgraph s { label=inner; node [shape=oval]; edge [style=bold]; b:p:n -> c -> b }
  a -> { d e d } [label="say \"h" + "i\""]
  e [color=<x>] [color=green]
  d -> a }"""


def parse(weft, text, **options):
    weft.write("g.dot", text)
    weft.write("s.lua", SCRIPT)
    return weft("run", "s.lua", "--allow-read", ".", **options)


def test_attributes_and_defaults_are_those_that_graphviz_finds(weft):
    graph = json.loads(parse(weft, GRAPH).stdout)
    reference = json.loads(subprocess.check_output(["dot", "-Tdot_json", "g.dot"], cwd=weft.folder))
    nodes = {node["_gvid"]: node for node in reference["objects"] if "nodes" not in node}

    def chosen(values):
        return {key: values[key] for key in ("shape", "color", "style") if key in values}

    assert {node["name"]: chosen(node["attributes"]) for node in graph["nodes"]} == {
        node["name"]: chosen(node) for node in nodes.values()
    }
    assert len(graph["edges"]) == len(reference["edges"])
    assert {edge["name"]: chosen(edge["attributes"]) for edge in graph["edges"]} == {
        nodes[edge["tail"]]["name"] + ">" + nodes[edge["head"]]["name"]: chosen(edge) for edge in reference["edges"]
    }


def test_elements_keep_their_order_places_and_html(weft):
    graph = json.loads(parse(weft, GRAPH).stdout)
    assert graph["attributes"] == {"size": "4,4", "label": "top"}
    assert [(node["name"], node["line"]) for node in graph["nodes"]] == list(zip("abcde", [3, 4, 4, 5, 6]))
    assert [edge["name"] for edge in graph["edges"]] == ["b>c", "c>b", "a>d", "a>e", "d>a"]
    assert graph["edges"][2]["attributes"]["label"] == 'say "hi"'
    assert [node["name"] for node in graph["nodes"] if node.get("html")] == ["a"]


@pytest.mark.parametrize(
    "text, message",
    [
        ("digraph {\né /* x }", "g.dot:2:3: error: this comment is never closed"),
        ('digraph {\n"a" + b }', "g.dot:2:7: error: expected a string after '+'"),
        ("digraph {\na [label=<x] }", "g.dot:2:10: error: this HTML label is never closed"),
        ("digraph {\na [b] }", "g.dot:2:5: error: expected '='"),
        ("graph {}", "g.dot:1:1: error: expected 'digraph'"),
        ("digraph {\na -> b = c }", "g.dot:2:8: error: a node cannot be given a value with '='"),
    ],
    ids=range(6),
)
def test_every_reader_gives_the_same_error(weft, text, message):
    assert message in parse(weft, text, status=2).stderr
    for command in ("tests", "paths"):
        assert message in weft(command, "g.dot", status=2).stderr


def test_a_subgraph_is_a_set_of_states(weft):
    weft.write("m.dot", 'digraph { __start0 -> a; { a b a } -> b [label="x/y"] }')
    assert weft("convert", "m.dot", "--format", "csv").stdout == "state,input,output,next state\na,x,y,b\nb,x,y,b\n"


@pytest.mark.parametrize(
    "setting, is_set", [("bitvectors=true", True), ("graph [bitvectors=true]", True), ("{ bitvectors=true }", False)]
)
def test_only_the_graph_itself_declares_bit_vectors(weft, setting, is_set):
    weft.write("m.dot", 'digraph { %s; __start0 -> a; a -> a [label="0/1"] }' % setting)
    assert ("input bits" in weft("convert", "m.dot", "--format", "csv").stdout) == is_set
