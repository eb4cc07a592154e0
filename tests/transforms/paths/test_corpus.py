"""GraphWalker's own models, against the known minima and a replay of their guards."""

import csv
import json

import pytest


def plan(weft, path, *options):
    result = weft("paths", path, "--format", "jsonl", *options)
    return [json.loads(line) for line in result.stdout.splitlines()], result.stderr


@pytest.mark.parametrize("name", ["graph178.graphml", "parabank.json", "superlarge.json"])
def test_edge_coverage_reaches_the_minimum(weft, shared, name):
    lines = (shared / "corpus/fsm/GRAPHS.tsv").read_text().splitlines()
    rows = csv.DictReader((line for line in lines if not line.startswith("#")), delimiter="\t")
    row = next(row for row in rows if row["file"].endswith(name))
    for minimise, columns in [("tests", ("min_tests", "min_steps")), ("steps", ("free_tests", "free_steps"))]:
        tests, log = plan(weft, shared / "corpus/fsm" / row["file"], "--cover", "edge", "--minimise", minimise)
        edges = [edge for test in tests for edge in test["edges"]]
        assert (len(tests), len(edges)) == tuple(int(row[column]) for column in columns)
        assert len(set(edges)) == int(row["edges"]) and "optimal" in log


@pytest.mark.parametrize("name", ["parabank.json", "superlarge.json", "petclinic.json", "uc01.json"])
def test_json_plans_are_connected_and_keep_their_guards(weft, shared, name):
    path = shared / "corpus/fsm/graphwalker" / name
    edges, starts = {}, []
    for number, model in enumerate(json.loads(path.read_text())["models"]):
        states = {vertex["id"]: vertex.get("sharedState") or (number, vertex["id"]) for vertex in model["vertices"]}
        starts += [states.get(model["startElementId"])] if model.get("startElementId") else []
        for edge in model["edges"]:
            entry = states.get(edge.get("sourceVertexId")), states[edge["targetVertexId"]], edge
            edges[edge["id"]] = edges[f"{model.get('name')}:{edge['id']}"] = entry
    taken = set()
    for test in plan(weft, path)[0]:
        state, count = starts[0], 0
        for source, target, edge in map(edges.get, test["edges"]):
            assert source == state
            assert {None: True, "numOfPets>0": count > 0, "num_of_books<=MAX_BOOKS": count <= 5}[edge.get("guard")]
            state, count = target, count + ("++" in "".join(edge.get("actions", [])))
            taken.add(id(edge))
    assert taken == {id(edge) for _, _, edge in edges.values()}


def test_login_starts_the_client_as_its_guards_demand(weft, shared):
    tests, _ = plan(weft, shared / "corpus/fsm/graphwalker/login.graphml")
    assert len({edge for test in tests for edge in test["edges"]}) == 9
    for test in tests:
        remembers = is_valid = False
        for action, state in zip(test["inputs"], test["outputs"]):
            remembers ^= action == "e_ToggleRememberMe"
            is_valid = {"e_ValidPremiumCredentials": True, "e_InvalidCredentials": False}.get(action, is_valid)
            assert action != "e_StartClient" or (state == "v_Browse") == (remembers and is_valid)


@pytest.mark.parametrize("extension", ["json", "hutn", "xmi"])
@pytest.mark.parametrize("name", ["login.graphml", "petclinic.json", "parabank.json"])
def test_an_export_gives_the_same_plan(weft, shared, name, extension):
    path = shared / "corpus/fsm/graphwalker" / name
    weft("paths", path, "--export", f"copy.{extension}")
    assert plan(weft, f"copy.{extension}")[0] == plan(weft, path)[0]
