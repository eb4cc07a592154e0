"""`--pick`: the paths that differ most, one of each cluster, and ids that stay put."""

import json
import random
from itertools import combinations
from statistics import mean

import pytest
from support import ROOT

pytestmark = pytest.mark.unsanitized

SAMPLE = [ROOT / "examples/paths/parcels.hutn", "--max-nodes", 14, "--sample", 200]


def plan(weft, *arguments):
    lines = weft("paths", *arguments, "--format", "jsonl").stdout.splitlines()
    return {test["id"]: test for test in map(json.loads, lines)}


def distance(a, b):
    a, b = set(a["edges"]), set(b["edges"])
    return 1 - len(a & b) / len(a | b)


def distances(tests):
    return [distance(a, b) for a, b in combinations(tests, 2)]


def test_diverse_paths_differ_more_than_any_random_ones(weft):
    listed, picked = plan(weft, *SAMPLE), plan(weft, *SAMPLE, "--pick", "diverse", "--size", 8)
    assert len(picked) == 8 and picked.items() <= listed.items()
    spread = distances(picked.values())
    draws = [distances(random.Random(seed).sample(list(listed.values()), 8)) for seed in range(100)]
    assert min(spread) > max(map(min, draws)) and mean(spread) > max(map(mean, draws))
    assert all(min(distance(test, other) for other in picked.values()) <= min(spread) for test in listed.values())


def test_paths_with_the_same_edges_are_still_picked_and_kept_tests_count(weft):
    weft.write("g.csv", "from,action,to\n,,a\na,x,a\na,y,b\n")
    listed = ["g.csv", "--all", "--max-nodes", 5]
    assert [len(plan(weft, *listed, "--pick", "diverse", "--size", size)) for size in (1, 7, 99)] == [1, 7, 8]
    weft("paths", *listed, "--pick", "1", "-o", "plan.txt")
    tests = plan(weft, *listed, "--previous", "plan.txt", "--pick", "diverse", "--size", 2)
    assert [test["inputs"] for test in tests.values()] == [["x"], ["y"]]


def test_ids_and_clusters_are_those_of_the_whole_list(weft):
    listed = plan(weft, *SAMPLE, "--clusters", 5)
    five = [test["id"] for test in listed.values() if test["cluster"] == 1][:10:2]
    for pick in (",".join(five), ",".join(five).replace("P", "")):
        assert plan(weft, *SAMPLE, "--clusters", 5, "--pick", pick) == {id: listed[id] for id in five}

    typical = plan(weft, *SAMPLE, "--clusters", 5, "--pick", "clusters")
    assert typical.items() <= listed.items() and [test["cluster"] for test in typical.values()] == [1, 2, 3, 4, 5]
    for test in typical.values():
        members = [other for other in listed.values() if other["cluster"] == test["cluster"]]
        assert mean(distance(test, other) for other in members) <= mean(distances(members))


def test_ids_pick_among_the_kept_tests_too(weft):
    weft.write("g.csv", "from,action,to\n,,a\na,x,b\na,y,b\n")
    weft("paths", "g.csv", "-o", "plan.txt")
    weft.write("g.csv", weft.read("g.csv") + "a,z,b\na,w,b\n")
    assert list(plan(weft, "g.csv", "--previous", "plan.txt", "--pick", "2")) == ["P1", "P2", "P4"]
    result = weft("paths", "g.csv", "--previous", "plan.txt", "--pick", "P2-P3")
    assert "1 kept, 1 dropped, 1 added\n  dropped P1: it is not picked" in result.stderr
    for pick in ("P9", "3-1", "0", "best"):
        assert f"from 1 to 4, not '{pick}'" in weft("paths", "g.csv", "--pick", pick, status=2).stderr


def test_an_id_may_hold_commas(weft):
    weft.write("g.csv", "from,action,to\n,,a\na,x,b\na,y,c\na,z,d\n")
    weft.write("plan.txt", weft("paths", "g.csv").stdout.replace("Test P1", "Test Smoke, 1").replace("P2", "Smoke"))
    lines = weft("paths", "g.csv", "--previous", "plan.txt", "--pick", "P3,Smoke, 1", "--format", "jsonl").stdout
    assert [json.loads(line)["id"] for line in lines.splitlines()] == ["Smoke, 1", "P3"]
