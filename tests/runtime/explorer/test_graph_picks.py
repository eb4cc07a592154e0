"""Picking in the graph planner, and comparing with the plan on screen."""

import base64
import json
import re
import shlex
import shutil

import pytest
from selenium.webdriver import Keys
from support import ROOT
from support.explorer import until

pytestmark = pytest.mark.unsanitized

PARCELS = ROOT / "examples/paths/parcels.hutn"
ROWS = """
return [...document.querySelectorAll(".tests [role=option]")].map((row) =>
  [row.querySelector(".id").innerText, row.querySelector(".pill")?.innerText, row.querySelector("input").checked]);
"""


def rows(page):
    """The id, cluster and tick of the first rows."""
    return page.driver.execute_script(ROWS)[:12]


def ticked(page):
    return [row[:2] for row in rows(page) if row[2]]


def of_command(weft, page):
    lines = weft(*shlex.split(page.command())[1:], "--format", "jsonl").stdout.splitlines()
    return [json.loads(line) for line in lines]


def labels(tests):
    return [[test["id"], f"C{test['cluster']}"] for test in tests]


def rename(page, old, new):
    page.ctrl("f")
    page.type(old, Keys.ENTER)
    page.fill("Name", new + Keys.ENTER)


def test_picks_stay_on_their_paths(weft, explore):
    # With places, nothing waits for a layout.
    weft.write(
        "parcels.hutn", re.sub(r'Node ".*" \{', lambda at: f"{at[0]} x: {at.start()} y: 0 ", PARCELS.read_text())
    )
    page = explore("parcels.hutn")
    page.click("Generation")
    page.click("Sample")
    page.fill("Paths to draw", "200" + Keys.ENTER)
    page.click("Selection")
    page.fill("Clusters of similar tests", "5")
    page.click("Automated")
    page.click("Generate")
    page.wait_for("200 tests", ".coverage h2")
    listed = [row[:2] for row in rows(page)]
    page.click("Keep all tests")
    for row in (0, 1, 2, 4, 6):
        page.click("Keep this test", row)
    page.wait_for("5 tests", ".coverage h2")
    picks, tests = ticked(page), of_command(weft, page)
    assert [row[:2] for row in rows(page)] == listed
    assert labels(tests) == picks == [listed[row] for row in (0, 1, 2, 4, 6)]

    rename(page, "Desk", "Counter")
    page.wait_for("out of date", ".coverage")
    assert "--pick" not in page.command()
    page.click("Generate")
    until(lambda: not page.all(".dated"), "the new plan")
    assert ticked(page) == picks
    page.save()
    page.driver.get("about:blank")
    page.server.stop()
    page = explore("parcels.hutn")
    page.wait_for("5 tests", ".coverage h2")
    assert ticked(page) == picks

    page.click("Generation")
    page.click("Shortest")
    page.wait_for("lacks 5 tests that you picked")
    page.click("Keep picks")
    page.wait_for("5 kept, 0 dropped, 0 new", ".coverage")
    page.click("Download it for the command")
    shutil.copy(page.download("parcels-earlier.jsonl"), weft.folder)
    kept = of_command(weft, page)
    assert {test["id"]: test["inputs"] for test in kept} == {test["id"]: test["inputs"] for test in tests}


def test_the_plan_on_screen_is_compared_after_an_edit(weft, explore):
    weft.write("g.csv", "from,action,to\n,,a\na,left,b\na,right,c\na,down,d\nd,on,e\n")
    weft("paths", "g.csv", "--export", "g.hutn")
    page = explore("g.hutn")
    page.click("Generate")
    page.wait_for("3 tests", ".coverage h2")
    figures = page.texts(".meter")
    page.click_at("e")
    page.type(Keys.DELETE)
    rename(page, "b", "B")
    page.click_at("left")
    page.fill("Name", "west" + Keys.ENTER)
    page.wait_for("out of date", ".coverage")
    assert page.texts(".meter") == figures
    page.click("Update and compare")
    page.wait_for("2 kept, 1 dropped, 1 new", ".coverage")
    assert page.texts(".tests :is(.id, .badge)") == ["P1", "kept", "P2", "kept", "P4", "new"]
    assert page.texts(".changes > div") == ["P3 dropped step 2: the graph has no edge d -[on]-> e"]

    rename(page, "B", "Bay")
    page.click_at("west")
    page.fill("Name", "sail" + Keys.ENTER)
    page.save()
    page.settle()
    page.reload()
    page.wait_for("2 kept, 1 dropped, 1 new", ".coverage")


def test_a_long_list_is_sent_whole_and_picked_from(weft, serve):
    weft.write("g.csv", "from,action,to\n,,a\n" + "".join(f"a,x{number},a\n" for number in range(101)))
    server = serve("g.csv")
    opened, options = server.post("open")["result"], {"all": True, "max-nodes": 3}
    listed = server.call("plan", opened, options=options)
    assert len(listed["tests"]) == listed["total"] == 10302
    picks = {"edges": listed["edges"], "tests": listed["tests"][1:]}
    found = server.call("plan", opened, options=options, picks=picks)["picks"]
    assert (found["found"], len(found["lost"])) == ([test["id"] for test in picks["tests"]], 0)


def test_picks_follow_an_edit_in_another_program_or_are_reported_lost(weft, serve):
    weft.write("g.csv", "from,action,to\n,,a\na,left,b\na,right,c\na,down,d\n")
    server = serve("g.csv")
    listed = server.call("plan", server.post("open")["result"])
    picks = {"edges": listed["edges"], "tests": listed["tests"][:2]}
    weft.write("g.csv", "from,action,to\n,,a\na,down,d\na,up,e\na,right,C\n")
    assert server.call("plan", server.post("open")["result"], picks=picks)["picks"] == {"found": ["P3"], "lost": ["P1"]}


def test_an_exported_plan_follows_a_rename_in_the_page(weft, serve):
    server = serve(shutil.copy(PARCELS, weft.folder))
    opened = server.post("open")["result"]
    earlier = {"name": "plan.txt", "base64": base64.b64encode(weft("paths", PARCELS).stdout.encode()).decode()}
    opened["document"]["nodes"][0]["name"] = "Counter"
    listed = server.call("plan", opened, earlier=earlier)
    assert listed["changes"] == {"kept": 11, "dropped": 0, "added": 0}
    assert listed["renamed"] == ["the state 'Desk' is now 'Counter'"] and "earlier" not in listed


def test_the_page_knows_what_became_of_an_exported_plan(weft, serve):
    weft.write("g.csv", "from,action,to\n,,a\na,left,b\na,right,c\n")
    weft("paths", "g.csv", "--tester", "Ann", "-o", "plan.txt")
    earlier = {"name": "plan.txt", "base64": base64.b64encode(weft.read("plan.txt").encode()).decode()}
    server = serve("g.csv")
    opened = server.post("open")["result"]
    nodes, edges = opened["document"]["nodes"], opened["document"]["edges"]
    nodes[1]["name"], edges[0]["action"] = "B", "west"
    edges[1].update(id="e9", action="jump")
    listed = server.call("plan", opened, earlier=earlier)
    assert [(test["id"], test["change"]) for test in listed["tests"]] == [("P1", "kept"), ("P3", "new")]
    assert listed["testers"] == {"P1": "Ann"} and listed["earlier"]["edges"][0]["id"] == "a -[west]-> B"
