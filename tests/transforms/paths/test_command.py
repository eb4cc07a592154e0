"""Formats, composition, selection, the team's plan and errors."""

import json
import re
import xml.etree.ElementTree as tree

import openpyxl
import pytest
from support import ROOT

PARCELS = ROOT / "examples/paths/parcels.hutn"
SHOP = """
    source,action,target,weight,expected,notes,requirements
    ,,Home
    Home,search,Results,,some are found,any word,R1
    Results,open,Item,9
    Item,back,Results
    Results,home,Home
    Item,buy,Done,,,,R2
"""


def plan(weft, *arguments):
    return [json.loads(line) for line in weft("paths", *arguments, "--format", "jsonl").stdout.splitlines()]


def inputs(weft, *arguments):
    return [" ".join(test["inputs"]) for test in plan(weft, *arguments)]


def graphwalker(edge, start="a"):
    edge = {"id": "e", "name": "go", "sourceVertexId": "a", "targetVertexId": "a", **edge}
    model = f'"startElementId": "{start}",\n"vertices": [{{"id": "a"}}],\n"edges": [\n{json.dumps(edge)}]'
    return '{"models": [{\n' + model + "}]}"


def graphml(label, target="n1"):
    node = '<node id="{}"><data key="d"><y:NodeLabel>{}</y:NodeLabel></data></node>\n'
    edge = f'<edge id="e" source="n0" target="{target}"><data key="d"><y:EdgeLabel>{label}</y:EdgeLabel></data></edge>'
    nodes = node.format("n0", "Start") + node.format("n1", "v_A\tREQTAG:R1, R2")
    return f'<graphml xmlns:y="urn:y"><graph>\n{nodes}{edge}</graph></graphml>'


HUTN = 'graph { Graph "g" { nodes: start Node "a" {}\nedges: Edge { source: Node "a" %s } } }'
FAULTS = {
    "dangling.json": (graphwalker({"targetVertexId": "b"}), 5, "dangles"),
    "sourceless.json": (graphwalker({"sourceVertexId": None}), 5, "dangles"),
    "start.json": (graphwalker({}, start="z"), 2, "start is missing"),
    "startless.json": (graphwalker({}, start=""), 1, "no start"),
    "weight.json": (graphwalker({"weight": -1}), 5, "negative"),
    "guard.json": (graphwalker({"guard": "x >"}), 5, "does not parse"),
    "unknown.json": (graphwalker({"guard": "x > 0"}), 5, "'x' is not defined"),
    "chance.json": (graphwalker({"guard": "Math.random() > 0.5"}), 5, "chance"),
    "files.json": (graphwalker({"guard": "read('x')"}), 5, "'read' is not defined"),
    "memory.json": (graphwalker({"guard": "for (s = 'x'; ; ) s += s"}), 5, "fails"),
    "type.json": (graphwalker({"actions": 3}), 5, "must be an array"),
    "dangling.graphml": (graphml("go", "n9"), 4, "dangles"),
    "guard.graphml": (graphml("go [a ==]"), 4, "does not parse"),
    "bracket.graphml": (graphml("go [a"), 4, "does not parse"),
    "weight.graphml": (graphml("go weight=-0.5"), 4, "negative"),
    "dangling.csv": ("from,to\na,b\nb,\n", 3, "dangles"),
    "start.csv": ("from,to\na,b\n", 1, "no start; mark one, or give --start, perhaps 'a'"),
    "cycle.csv": ("from,to\na,b\nb,b\nb,c\nc,a\nc,b\n", 1, "perhaps 'a'"),
    "grid.csv": ("state,x,y\na,a/1,b\n", 2, "expected 'next state/output'"),
    "weight.csv": ("from,to,weight\n,a\na,b,-2\n", 3, "negative"),
    "word.csv": ("from,to,weight\n,a\na,b,high\n", 3, "no number"),
    "dangling.dot": ("digraph {\na -> ;\n}", 2, "dangles"),
    "start.dot": ("digraph {\na -> b\n}", 1, "no start"),
    "weight.dot": ("digraph {\na [start=true]\na -> b [weight=-1]\n}", 3, "negative"),
    "guard.dot": ('digraph {\na [start=true]\na -> b [guard="(("]\n}', 3, "does not parse"),
    "dangling.hutn": (HUTN % "", 2, "dangles"),
    "weight.hutn": (HUTN % 'target: Node "a" weight: -3', 2, "negative"),
    "recursion.hutn": (HUTN % 'target: Node "a" calls: Graph "g"', 2, "to be called"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_located(weft, name):
    text, line, cause = FAULTS[name]
    weft.write(name, text)
    error = weft("paths", name, status=2).stderr
    assert re.match(rf"{name}:{line}:\d+: error: ", error) and cause in error, error


@pytest.mark.unsanitized
def test_a_guard_that_never_ends_is_stopped(weft):
    weft.write("g.json", graphwalker({"guard": "while (true) {}"}))
    assert "g.json:5:1: error: this script has run for 2 seconds" in weft("paths", "g.json", status=2).stderr


def test_a_list_that_grows_without_end_costs_only_what_cannot_be_covered(weft):
    edges = 'a -> a [script="cart.push(1)"]; a -> b [guard="cart.length == 30"]; a -> c [guard="cart.length < 0"]'
    weft.write("g.dot", f'digraph {{ script="var cart = []"; a [start=true]; {edges} }}')
    assert "1 test, 31 steps, 2 of 3 edges" in weft("paths", "g.dot").stderr


def test_an_edge_list_warns_of_one_name_in_two_spellings(weft):
    weft.write("g.csv", "from,to\n,Home\nHome,My cart\nmy  cart,Pay\n")
    assert "g.csv:4:1: warning: 'my  cart' and 'My cart' are two states" in weft("paths", "g.csv").stderr


def test_endless_variables_end_at_the_limit(weft):
    weft.write(
        "g.dot", 'digraph { script="var n = 0"; a [start=true]; a -> a [script="n++"]; a -> b [guard="n == 40"] }'
    )
    assert len(plan(weft, "g.dot")[0]["edges"]) == 41
    assert "in the first 13 states; raise --max-states" in weft("paths", "g.dot", "--max-states", 10).stderr


def test_each_graph_has_its_own_variables_and_all_have_global(weft):
    weft.write(
        "a.dot", 'digraph { script="n = 1"; a [start=true shared=S]; a -> a [label=pay script="global.paid = n"] }'
    )
    guard = "global.paid == 1 && two() == n"
    weft.write(
        "b.dot",
        f'digraph {{ script="n = 2; function two() {{ return 2 }}"; b [shared=S]; b -> c [label=go guard="{guard}"] }}',
    )
    assert inputs(weft, "a.dot", "b.dot") == ["pay go"]


def test_a_call_runs_through_its_graph_and_returns(weft):
    weft.write(
        "g.hutn",
        """
        graph { Graph "shop" {
          nodes: start Node "Home" {}, Node "Account" {}
          edges: Edge { source: Node "Home" action: "enter" target: Node "Account" calls: Graph "login" }
          parts: Graph "login" {
            nodes: start Node "Form" {}, final Node "Known" { requirements: "R" }
            edges: Edge { source: Node "Form" action: "wrong" target: Node "Form" },
                   Edge { source: Node "Form" action: "right" target: Node "Known" }
          }
        } }
        """,
    )
    [test] = plan(weft, "g.hutn")
    assert (test["states"], test["requirements"]) == (["Home", "Form", "Form", "Account"], ["R"])


def test_what_cannot_be_covered_has_its_reason(weft):
    edges = "a -> z; a -> trap; lost -> z; a -> x -> z; a -> z [label=g guard=false]; a -> b -> c -> z"
    weft.write("g.dot", f"digraph {{ a [start=true]; z [end=true]; {edges} }}")
    text = weft("paths", "g.dot", "--exclude", "x", "--max-nodes", 3).stdout
    for reason in [
        "a -[]-> trap: no end can be reached from it",
        "lost -[]-> z: it cannot be reached from a start",
        "a -[]-> x: it is excluded, or leads to an excluded node",
        "a -[g]-> z: the guard 'false' never holds",
        "b -[]-> c: a test through it needs 4 nodes or more",
    ]:
        assert reason in text


def test_machines_and_diagrams_are_graphs(weft):
    [door] = plan(weft, ROOT / "examples/door/door.dot")
    assert len(set(door["edges"])) == 25
    weft.write("door.jsonl", json.dumps(door))
    weft("execute", "door.jsonl", "--", "python3", ROOT / "examples/door/door.py")
    weft.write(
        "a.puml", "@startuml\nstart\n:ask;\nif (ok?) then (yes)\n:pay;\nelse (no)\n:leave;\nendif\nstop\n@enduml"
    )
    assert [test["inputs"][1].split()[-1] for test in plan(weft, "a.puml")] in (["pay", "leave"], ["leave", "pay"])


@pytest.mark.parametrize(
    "name, text",
    [
        ("m.csv", "state,input,output,next state\nA,x,1,A\nB,x,1,A\n"),
        ("m.kiss2", ".r A\n0 A A 1\n0 B A 1\n"),
        ("m.dot", 'digraph { __start0 -> A\nA -> A [label="x/1\\ny/2"]\nB -> A [label="x/1"] }'),
    ],
)
def test_messages_about_a_machine_name_its_file(weft, name, text):
    weft.write(name, text)
    assert re.match(rf"{name}:3:\d+: warning: cannot cover the node B", weft("paths", name, "--cover", "node").stderr)
    refusal = weft("paths", name, "--cover", "requirement", status=2).stderr
    assert refusal == f"{name}: error: the graph has no requirements\n"


def test_selection_and_order(weft):
    weft.write("shop.csv", SHOP)
    listed = ["shop.csv", "--all", "--max-nodes", 4, "--min-nodes", 3]
    every = ["search open", "search home", "search open back", "search open buy", "search home search"]
    assert inputs(weft, *listed) == every
    assert inputs(weft, *listed, "--sort", "weight") == [every[i] for i in (2, 3, 0, 4, 1)]
    assert inputs(weft, *listed, "--pick", "uniform", "--size", 3) == every[::2]
    assert inputs(weft, *listed, "--pick", "2,4-5") == [every[i] for i in (1, 3, 4)]
    assert len(set(inputs(weft, *listed, "--pick", "random", "--size", 4)) & set(every)) == 4
    assert [test["cluster"] for test in plan(weft, *listed, "--clusters", 2)] == [1, 1, 1, 2, 2]
    assert inputs(weft, "shop.csv", "--cover", "node", "--weighted") == ["search open", "search open buy"]
    assert len(set(inputs(weft, "shop.csv", "--size", 8))) == 8
    assert inputs(weft, "shop.csv", "--cover", "node", "--depend", "not Done if Item") == ["search open"]
    assert "would explode: there are 5 paths" in weft("paths", *listed, "--max-paths", 4, status=2).stderr


def test_a_sample_from_more_paths_than_a_number_holds(weft):
    tests = plan(weft, PARCELS, "--sample", 20, "--max-nodes", 90)
    assert len({tuple(test["edges"]) for test in tests}) == 20
    assert {test["states"][-1] for test in tests} <= {"Shipped", "Saved", "Cancelled"}


@pytest.mark.parametrize("name", ["plan.txt", "plan.jsonl", "plan.xlsx"])
def test_a_new_plan_keeps_the_legal_tests_of_the_previous(weft, name):
    edges = "from,action,to,id\n,,a\na,left,b\na,right,c,r\n"
    weft.write("g.csv", edges + "a,old,d\n")
    weft("paths", "g.csv", "--tester", "one", "--tester", "two", "--phase", "beta", "--automated", "-o", name)
    weft.write("g.csv", edges + "a,new,e\n")
    log = weft("paths", "g.csv", "--previous", name, "--category", "fresh", "-o", name).stderr
    assert "2 kept, 1 dropped, 1 added" in log and "dropped P3: step 1: the graph has no edge a -[old]-> d" in log
    fields = ["id", "inputs", "tester", "phase", "category", "automated"]
    assert [[test.get(field) for field in fields] for test in plan(weft, "g.csv", "--previous", name)] == [
        ["P1", ["left"], "one", "beta", None, True],
        ["P2", ["right"], "two", "beta", None, True],
        ["P4", ["new"], None, None, "fresh", False],
    ]


def test_a_workbook_may_be_sorted_but_is_not_replaced_with_the_teams_work_in_it(weft):
    weft.write("g.csv", "from,action,to\n,,a\na,one,b\nb,two,c\n")
    weft("paths", "g.csv", "-o", "plan.xlsx")
    book = openpyxl.load_workbook(weft.folder / "plan.xlsx")
    sheet = book["Plan"]
    sheet.move_range("A2:P2", rows=2)
    sheet["G3"], sheet["I3"] = "slow", "fail"
    book.create_sheet("Bugs").append(["B-7"])
    book.save(weft.folder / "plan.xlsx")
    assert "1 kept, 0 dropped" in weft("paths", "g.csv", "--previous", "plan.xlsx").stderr
    error = weft("paths", "g.csv", "--previous", "plan.xlsx", "-o", "plan.xlsx", status=2).stderr
    assert "would lose the column 'Verdict', the sheet 'Bugs', notes that are not the graph's" in error


def test_a_text_plan_is_not_replaced_with_the_teams_remarks_in_it(weft):
    weft("paths", PARCELS, "--exclude", "Pickup", "-o", "plan.txt")
    weft("paths", PARCELS, "--previous", "plan.txt", "-o", "plan.txt")
    weft.write("plan.txt", weft.read("plan.txt").replace("Test P1\n", "Test P1\n  Result: failed\n"))
    assert "would lose line" in weft("paths", PARCELS, "--previous", "plan.txt", "-o", "plan.txt", status=2).stderr


def test_dot_is_read_as_it_is_drawn(weft):
    edges = "a -> b [xlabel=go]; b -> c [dir=both label=flip]; d -> b [dir=back label=quit]; a -> d [style=invis]"
    weft.write("g.dot", "digraph { a [start=true]; %s }" % edges)
    assert inputs(weft, "g.dot") == ["go flip flip quit"]


def test_beside_an_event_an_action_is_the_expected_result(weft):
    weft.write("g.csv", "State,Event,Action,Next state,Notes\na,coin,unlock,b,any\n")
    [test] = plan(weft, "g.csv", "--start", "a")
    assert (test["inputs"], test["outputs"]) == (["coin"], ["unlock"])


def test_the_workbook_has_steps_and_coverage(weft):
    weft.write("shop.csv", SHOP)
    weft("paths", "shop.csv", "--exclude", "Done", "-o", "plan.xlsx")
    book = openpyxl.load_workbook(weft.folder / "plan.xlsx")
    assert list(book["Plan"].values)[1][:8] == (
        "P1",
        1,
        "Home",
        "search",
        "Results",
        "some are found",
        "any word",
        "R1",
    )
    assert [row[1] for row in book["Coverage"].values] == ["Covered", "yes", "yes", "yes", "yes", "no"]


def test_the_picture_marks_a_test_and_what_is_missed(weft):
    weft.write("shop.csv", SHOP.replace("buy", '"<b>""buy\\"'))
    svg = tree.fromstring(weft("paths", "shop.csv", "--exclude", "Done", "--mark", "P1", "--format", "svg").stdout)
    colours = {text.text: text.get("fill") for text in svg.iterfind(".//{*}text")}
    assert (colours["1: search"], colours['<b>"buy\\']) == ("#2166ac", "#d73027")


def test_offline_output_and_the_shared_writers(weft):
    weft.write("g.graphml", graphml("e_Go"))
    lines = weft("paths", "g.graphml", "--format", "offline").stdout.splitlines()
    assert list(map(json.loads, lines)) == [{"currentElementName": "e_Go"}, {"currentElementName": "v_A"}]
    assert plan(weft, "g.graphml", "--cover", "requirement")[0]["requirements"] == ["R1", "R2"]
    for name in "table csv markdown html azure gherkin junit pytest xmi".split():
        assert "_Go" in weft("paths", "g.graphml", "--format", name).stdout


def test_suggestions_are_only_printed(weft):
    weft.write("g.csv", "from,to\nb,c\na,b\nb,b\n")
    assert weft("paths", "g.csv", "--suggest").stdout.splitlines() == [
        "start     a (nothing leads to it)",
        "end       c (nothing leaves it)",
        "weight 5  b (edges: 2 in, 2 out)",
    ]
