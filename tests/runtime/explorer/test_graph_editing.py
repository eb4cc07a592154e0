"""Editing a graph in Chromium, key by key."""

import json
import re

import pytest
from selenium.webdriver import Keys
from support.explorer import until

pytestmark = pytest.mark.unsanitized

GRAPH = """graph {
  Graph "G" {
    nodes:
      start Node "Home" {%s},
      Node "Cart" {%s},
      Node "Help" {}
    edges:
      Edge { source: Node "Home" action: "add" target: Node "Cart" },
      Edge { source: Node "Home" action: "ask" target: Node "Help" }
  }
}
"""


def places(page):
    return dict(page.on_canvas("return cy.nodes().map((node) => [label(node), node.position()])"))


def answer(page, *names):
    for name in names:
        until(lambda: page.all(".renamer:focus, .renamer :focus"), "the field for a name")
        page.type(name, Keys.ENTER)


def test_refused_typing_changes_nothing_and_stored_places_stay(weft, explore):
    text = GRAPH % (" x: 10.25 y: 20 weight: 3 ", " x: 300 y: 20 ")
    weft.write("g.hutn", text)
    page = explore("g.hutn")
    drawn = places(page)
    assert [drawn["Home"], drawn["Cart"]] == [{"x": 10.25, "y": 20}, {"x": 300, "y": 20}] and drawn["Help"]["y"] > 80
    page.click_at("Home")
    for field, typed, kept in [("Weight", "2,5", "3"), ("Weight", "1,000", "3"), ("Name", "Cart", "Home")]:
        page.fill(field, typed + Keys.ENTER)
        assert page.control(field).get_property("value") == kept
    page.wait_for("The name “Cart” is taken.", ".panel.left")
    page.type(Keys.BACKSPACE, Keys.ENTER)
    page.wait_for("It needs its name.", ".panel.left")
    page.control("Add an action to").send_keys(Keys.DOWN, Keys.ESCAPE)
    page.click_at("Help", times=2)
    answer(page, "Cart")
    page.wait_for("is taken", ".status")
    assert places(page) == drawn and not page.all(".unsaved")

    page.click_at("Home")
    page.fill("Weight", "4" + Keys.ENTER)
    page.save()
    assert weft.read("g.hutn") == text.replace("weight: 3", "weight: 4") and places(page) == drawn


def test_only_moving_writes_places_and_no_id_is_used_twice(weft, explore):
    text = GRAPH.replace('action: "ask"', 'key: "e7" action: "ask"') % ("", "")
    weft.write("g.hutn", text)
    page = explore("g.hutn")
    drawn, keys = until(lambda: places(page), "the layout"), []
    for _ in range(2):
        page.click_at("Cart")
        page.type("a")
        answer(page, "Paid", "pay")
        page.save()
        assert " x:" not in weft.read("g.hutn") and drawn.items() < places(page).items()
        keys += re.findall('key: "(.*?)"', weft.read("g.hutn"))
        page.type(Keys.DELETE)
        page.save()
        assert weft.read("g.hutn") == text
        page.reload()
        drawn = until(lambda: places(page), "the layout")
    assert keys == ["e7", "e9", "e7", "e11"]
    page.click_at("Cart")
    page.drag(page.point("Cart"), [value + 30 for value in page.point("Cart")])
    page.save()
    assert weft.read("g.hutn").count(" x:") == 3


def test_a_dependency_outlives_the_deletion_of_another_graph(weft, explore):
    models = [{"name": name, "vertices": [{"id": name + id} for id in "ab"], "edges": []} for name in "KL"]
    weft.write("g.json", json.dumps({"models": models}))
    page = explore("g.json")
    page.click("Add a dependency")
    page.click("Delete this graph")
    page.save()
    models[1]["properties"] = {"dependencies": [{"node": "Lb", "rule": "notIf", "other": "La"}]}
    assert json.loads(weft.read("g.json")) == {"models": models[1:]}
