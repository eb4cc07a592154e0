"""What the planner reads and saves, through the calls that its page makes."""

import base64
import json
import shutil

import pytest
from support import ROOT, SHARED

PARCELS = ROOT / "examples/paths/parcels.hutn"
REAL = [SHARED / "corpus/fsm/graphwalker" / name for name in ("petclinic.json", "login.graphml", "uc01.json")]
EXAMPLES = [PARCELS, ROOT / "examples/door/door.dot", ROOT / "examples/suites/withdrawal.puml"]
PLAIN = 'graph { Graph "G" { nodes: start Node "A" { notes: "http://a" } edges: Edge { source: Node "A" target: Node "A" } } }'


def open_graph(serve, name):
    server = serve(name, "--view", "graph")
    return server, server.post("open")["result"]


def steps(text):
    return [(test["inputs"], test["edges"]) for test in map(json.loads, text.splitlines())]


@pytest.mark.unsanitized
@pytest.mark.parametrize("source", EXAMPLES + [path for path in REAL if path.exists()], ids=lambda path: path.name)
def test_the_page_and_a_saved_copy_plan_as_the_file_does(weft, serve, source):
    shutil.copy(source, weft.folder)
    expected = steps(weft("paths", source.name, "--format", "jsonl").stdout)
    server, opened = open_graph(serve, source.name)
    assert steps(base64.b64decode(server.call("export", opened, name="a.jsonl")["base64"])) == expected
    plan, edges = server.call("plan", opened), {edge["id"]: edge for edge in opened["document"]["edges"]}
    assert all(edges[move["edge"]].get("action", "") == move["action"] for move in plan["moves"])
    assert server.call("save", opened, name="copy.hutn")["file"] == "copy.hutn"
    assert steps(weft("paths", "copy.hutn", "--format", "jsonl").stdout) == expected


@pytest.mark.unsanitized
def test_options_and_formats_are_those_of_the_command(weft, serve):
    shutil.copy(PARCELS, weft.folder)
    server, opened = open_graph(serve, "parcels.hutn")
    for name, options in [
        ("p.txt", {"sample": 30, "seed": 7, "pick": "random", "size": 3, "sort": "weight", "phase": "beta"}),
        ("p.md", {"cover": "edge-pair", "minimise": "steps", "automated": True}),
        ("p.jsonl", {"format": "offline", "cover": "requirement", "weighted": True}),
        ("p.csv", {"format": "azure", "area-path": "Shop", "all": True, "min-nodes": 4, "max-nodes": 5}),
        ("p.dot", {"mark": "P2", "size": 3}),
    ]:
        words = [f"--{option}" if value is True else f"--{option}={value}" for option, value in options.items()]
        weft("paths", "parcels.hutn", *words, "-o", name)
        exported = server.post("export", **opened, parameters={"name": name, "options": options})["result"]
        assert base64.b64decode(exported["base64"]) == (weft.folder / name).read_bytes(), name
    refused = server.post("plan", **opened, parameters={"options": {"clusters": 5000}})
    assert refused == {"log": weft("paths", "parcels.hutn", "--clusters", 5000, "--diagnostics=json", status=2).stderr}


def test_a_save_keeps_links_and_modes_and_never_replaces_a_change(weft, serve):
    real = weft.write("real/g.hutn", PLAIN)
    real.chmod(0o640)
    (weft.folder / "g.hutn").symlink_to(real)
    server, opened = open_graph(serve, "g.hutn")
    opened["document"]["nodes"][0]["name"] = "B"
    saved = server.call("save", opened)
    assert 'Node "B"' in real.read_text() and real.stat().st_mode & 0o777 == 0o640
    assert server.call("save", opened) == {"conflict": "g.hutn", "name": "g-2.hutn"}
    opened["versions"] = saved["versions"]
    assert server.call("save", opened)["file"] == "g.hutn"
    real.unlink()
    assert "conflict" in server.call("save", opened)


@pytest.mark.unsanitized
def test_a_graph_too_large_to_draw_is_refused(weft):
    weft.write("g.csv", "source,target\n" + "".join(f"n{i},n{i + 1}\n" for i in range(10000)))
    assert "too many to draw" in weft("explore", "g.csv", "--view", "graph", "--no-open", status=2).stderr


@pytest.mark.unsanitized
def test_what_is_no_sound_graph_goes_to_the_tree(weft, serve):
    weft.write("g.hutn", 'graph { Graph "G" { edges: Edge { action: "go" } } }')
    assert "dangles: it has no target; --view model" in weft("explore", "g.hutn", "--no-open", status=2).stderr
    weft.write("n.hutn", 'graph { Node "A" {} }')
    assert serve("n.hutn").post("open")["result"]["view"] == "model"


def test_a_new_file_that_appears_meanwhile_is_not_replaced(weft, serve):
    server, opened = open_graph(serve, "new.hutn")
    weft.write("new.hutn", PLAIN)
    assert "conflict" in server.call("save", opened) and weft.read("new.hutn") == PLAIN


@pytest.mark.unsanitized
def test_a_file_that_the_graph_is_derived_from_is_never_replaced(weft, serve):
    weft.write("g.dot", "digraph { a -> b }")
    weft("convert", ROOT / "examples/door/door.dot", "-o", "door.hutn")
    for name, offered in [("g.dot", "g.hutn"), ("door.hutn", "door-2.hutn")]:
        before = weft.read(name)
        server, opened = open_graph(serve, name)
        assert server.call("save", opened)["name"] == offered and weft.read(name) == before


def test_one_diagram_of_several(weft, serve):
    weft.write(
        "two.puml", "".join(f"@startuml {name}\nstart\n:{name} it;\nstop\n@enduml\n" for name in ("buy", "sell"))
    )
    server = serve("two.puml", "--diagram", "sell")
    assert server.post("open")["result"]["document"]["diagram"] == "sell"
    opened = server.post("open", view="graph")["result"]
    assert [edge["action"] for edge in opened["document"]["edges"]] == ["sell it"]
    assert opened["facts"]["diagram"] == "sell" and server.call("plan", opened)["total"] == 1
    server.call("save", opened, name="copy.hutn")
    assert server.post("open", file="copy.hutn")["result"]["facts"] == {"diagram": False}
