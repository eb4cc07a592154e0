"""The graph planner, in Chromium, by mouse and keyboard."""

import json
import shlex
import shutil
from xml.etree import ElementTree

import openpyxl
import pytest
from selenium.webdriver import ActionChains, Keys
from support import ROOT
from support.explorer import until

pytestmark = pytest.mark.unsanitized

PARCELS = ROOT / "examples/paths/parcels.hutn"
MARKUP = '<img src=x onerror="document.title=1">'


def run_shown(weft, page, *more):
    """What the command that the page shows prints."""
    return weft(*shlex.split(page.command())[1:], *more).stdout


def plan_shown(weft, page):
    return [json.loads(line) for line in run_shown(weft, page, "--format", "jsonl").splitlines()]


def export(page, label, name):
    page.click("Export")
    page.click(label)
    return page.download(name)


def answer(page, *names):
    """Types each name into the field that the canvas opens for it."""
    for name in names:
        until(lambda: page.all(".renamer:focus"), "the field for a name")
        page.type(name, Keys.ENTER)


def draw_shop(page):
    page.click_at((110, 300), times=2)
    answer(page, "Home")
    page.connect("Home", (370, 300))
    answer(page, "Cart", "add")
    page.connect("Cart", (640, 180))
    answer(page, "Paid", "pay")
    page.click("State")
    for name, point in [("Coupon", (370, 480)), ("Admin", (110, 130)), ("Typo", (640, 480))]:
        page.click_at(point)
        answer(page, name)
    page.click("Action")
    for source, action, target in [("Cart", "redeem", "Coupon"), ("Coupon", "back", "Cart"), ("Home", "sudo", "Admin")]:
        page.mouse(page.point(source))
        page.drag(page.point(source), page.point(target))
        answer(page, action)
    page.type(Keys.ESCAPE)
    page.click_at("Home")
    page.type("a")
    answer(page, "Guest", "skip login")
    page.click("Add an action to")
    page.click("Cart")
    answer(page, "browse")


def test_a_graph_drawn_from_nothing_gives_the_plan_of_the_command_line(weft, explore):
    page = explore("my shop.hutn")
    page.wait_for("add the first state", "[role=status]")
    draw_shop(page)
    page.click_at("Typo")
    page.type(Keys.DELETE)
    assert "Typo" not in page.drawn()
    page.ctrl("z")
    assert "Typo" in page.drawn()
    page.click("Redo")
    page.drag(page.point("Admin"), page.point((140, 90)))
    moved = page.on_canvas("return cy.nodes().map((node) => [label(node), node.position()])")

    page.click_at("Paid")
    page.click("End")
    page.fill("Weight", "5" + Keys.ENTER)
    page.click_at("Admin")
    page.type("x")
    page.click("Add a dependency")
    page.choose("This state", "Coupon")
    page.choose("Other state", "Guest")
    page.click("Generate")
    page.wait_for("2 tests, 7 steps", ".coverage")
    assert page.texts(".meter") == ["Actions\n6 of 7\n85%", "States\n5 of 6\n83%"]

    page.type(Keys.DOWN)
    assert set(page.drawn("edge.lit")) == {"skip login", "browse", "pay"}
    page.click("Next test")
    walked = []
    for _ in range(4):
        page.type(Keys.RIGHT)
        walked += page.drawn("edge.current")
    assert walked == ["add", "redeem", "back", "pay"]
    page.click("Previous step")
    assert set(page.drawn(".current")) == {"back", "Cart"}

    text = export(page, "Plan as text", "my shop-plan.txt").read_text()
    sheet = openpyxl.load_workbook(export(page, "Plan as Excel", "my shop-plan.xlsx")).worksheets[0]
    assert {"redeem", "skip login"} <= {cell.value for row in sheet for cell in row}
    picture = ElementTree.parse(export(page, "Picture as SVG", "my shop.svg"))
    assert {"Coupon", "redeem", "START", "END", "EXCLUDED", "1: NEVER"} <= set(picture.getroot().itertext())
    page.save()
    assert page.command() == "weft paths 'my shop.hutn'"
    assert run_shown(weft, page) == text
    assert [test["inputs"] for test in plan_shown(weft, page)] == [["skip login", "browse", "pay"], walked]

    page.reload()
    assert page.on_canvas("return cy.nodes().map((node) => [label(node), node.position()])") == moved
    page.ctrl(Keys.ENTER)
    page.wait_for("2 tests, 7 steps", ".coverage")
    (page.downloads / "my shop-plan.txt").unlink()
    assert export(page, "Plan as text", "my shop-plan.txt").read_text() == text


def test_a_loop_is_drawn_and_several_states_are_marked_and_moved_at_once(weft, explore):
    weft.write("g.hutn", "")
    page = explore("g.hutn")
    page.type("n")
    answer(page, "A")
    page.type("a")
    answer(page, "B", "go")
    page.click("Action")
    x, y = page.point("B")
    page.mouse((x, y))
    page.mouse("down", (x, y - 90), (x, y), "up")
    answer(page, "again")
    assert page.drawn("edge:loop") == ["again"]

    page.type(Keys.ESCAPE)
    page.click_at("A")
    ActionChains(page.driver).key_down(Keys.SHIFT).perform()
    page.click_at("B")
    assert page.drawn(":selected") == ["A", "B"]
    page.type(Keys.DOWN)
    ActionChains(page.driver).key_up(Keys.SHIFT).perform()
    assert page.point("B") == [x, y + 20]
    page.click("In every test")
    page.save()
    assert weft("query", "g.hutn", 'model:all("Node"):select("include"):collect("name")').stdout.split() == ["A", "B"]


def test_listing_warns_and_picked_tests_are_those_of_the_command(weft, explore):
    shutil.copy(PARCELS, weft.folder)
    page = explore("parcels.hutn")
    page.click("Generation")
    page.click("All paths")
    page.fill("Most states a test", "16" + Keys.ENTER)
    page.wait_for("Too many to list: 237,006 paths")
    page.click("Take a sample")
    page.fill("Paths to draw", "40")
    page.click("Generate")
    page.wait_for("40 tests", ".coverage")

    page.click("Keep all tests")
    for row in (0, 2, 3, 4):
        page.click("Keep this test", row)
    page.wait_for("4 tests", ".coverage h2")
    assert page.command() == "weft paths parcels.hutn --sample 40 --max-nodes 16 --pick 1,3-5"
    picked = plan_shown(weft, page)
    assert page.texts(".meter")[0].startswith(f"Actions\n{len({e for test in picked for e in test['edges']})} of 67")

    page.click("Selection")
    page.choose("Sort", "Heaviest first, then shortest")
    page.fill("Clusters of similar tests", "2")
    page.fill("Testers, who get tests in turn", "front, back" + Keys.ENTER)
    page.wait_for("C2", ".clusters")
    until(lambda: not page.all(".coverage .notice"), "the plan to follow the settings")
    page.settle()
    exported = export(page, "JSON lines", "parcels-plan.jsonl")
    tests = plan_shown(weft, page)
    assert [json.loads(line) for line in exported.read_text().splitlines()] == tests
    assert sorted(test["edges"] for test in tests) == sorted(test["edges"] for test in picked)
    assert {(test["cluster"], test["tester"]) for test in tests} > {(1, "front")}

    page.click("Generation")
    page.click("Reset all settings")
    page.all("input[type=file]")[0].send_keys(str(exported))
    page.wait_for("4 kept, 0 dropped", ".coverage")


def test_a_plan_without_tests_gives_the_reasons_and_suggestions_are_taken(weft, explore):
    weft.write("g.dot", "digraph { a -> b [label=go]; b -> c [label=on]; b [exclude=true]; a [start=true] }")
    page = explore("g.dot", "--view", "graph")
    page.click("Generate")
    page.wait_for("No legal test covers anything", ".coverage")
    page.wait_for("excluded", ".misses")
    page.click("b")
    page.click("Excluded")
    page.wait_for("out of date", ".coverage")
    page.click("Suggest starts, ends, weights")
    page.click("Accept")
    assert page.texts(".marked dd")[:2] == ["a", "c"]
    page.click("Generate again")
    page.wait_for("1 test, 2 steps", ".coverage")


def test_settings_outlast_the_server(weft, explore):
    shutil.copy(PARCELS, weft.folder)
    page = explore("parcels.hutn")
    page.click("Generation")
    page.choose("Cover", "Every state")
    page.click("Show")
    page.click("Names of actions")
    page.click("Hide the left panel")
    page = explore("parcels.hutn")
    assert page.command() == "weft paths parcels.hutn --cover node"
    assert set(page.drawn("edge")) == {""}
    assert page.all(".panel.left[hidden]")


def test_markup_in_a_name_stays_text(weft, explore):
    weft.write(f"{MARKUP}.csv", f"source,action,target\n,,{MARKUP}\n{MARKUP},</text><script>,<b>end</b>\n")
    page = explore(f"{MARKUP}.csv")
    page.click("Generate")
    page.wait_for("1 test", ".coverage")
    page.click("Console")
    page.type(Keys.END, Keys.RIGHT, Keys.END)
    page.wait_for(f"In {MARKUP}: </text><script>. Expect: <b>end</b>", "[role=status]")
    page.ctrl("f")
    page.type("onerror")
    page.wait_for(MARKUP, "[role=menu]")
    page.type(Keys.ENTER)
    assert page.control("Name").get_property("value") == MARKUP
    assert page.drawn(":selected") == [MARKUP]
    assert page.driver.title == f"{MARKUP}.csv – Weft"
    assert not page.all("body :is(img, script)") and "end" not in page.texts("b")
    picture = ElementTree.parse(export(page, "Picture as SVG", "_img src=x onerror=_document.title=1__.svg"))
    assert {element.tag.split("}")[1] for element in picture.iter()} <= {
        "svg",
        "g",
        "rect",
        "path",
        "polygon",
        "ellipse",
        "text",
    }
    assert "</text><script>" in picture.getroot().itertext()


def test_a_file_that_changed_on_disk_is_saved_as_another(weft, explore):
    shutil.copy(PARCELS, weft.folder)
    page = explore("parcels.hutn")
    page.click_at("Desk", times=2)
    answer(page, "Counter")
    page.save()
    assert "Counter" in weft.read("parcels.hutn")

    weft.write("parcels.hutn", "someone else's")
    page.click("Undo")
    page.click("Save")
    page.wait_for("changed on disk", "dialog")
    page.fill("New file", "mine.xmi")
    page.click("Save as new file")
    page.wait_for("mine.xmi", "h1")
    assert weft.read("parcels.hutn") == "someone else's"
    assert run_shown(weft, page) == weft("paths", PARCELS).stdout


def test_long_work_is_cancelled_from_the_status_line(weft, explore):
    shutil.copy(PARCELS, weft.folder)
    page = explore("parcels.hutn")
    page.click("Generation")
    page.click("Limits and seed")
    page.fill("Most paths to list", "9000000")
    page.fill("Most states a test", "19")
    page.click("All paths")
    page.wait_for("The graph has")
    page.click("Generate")
    until(page.server.workers, "the work to start")
    page.click("Cancel")
    until(lambda: not page.server.workers(), "the work to stop")
    page.click("Shortest")
    page.click("Generate")
    page.wait_for("11 tests, 97 steps", ".coverage")


def test_the_superlarge_model_is_panned_and_stepped_through(weft, explore, shared):
    shutil.copy(shared / "corpus/fsm/graphwalker/superlarge.json", weft.folder)
    page = explore("superlarge.json")
    page.wait_for("787 states, 1,550 actions", ".status")
    before = page.on_canvas("return cy.pan().x")
    page.drag(page.point((300, 20)), page.point((420, 20)))
    assert page.on_canvas("return cy.pan().x") > before
    page.click("Generate")
    page.wait_for("1,550 of 1,550", ".meter")
    test = plan_shown(weft, page)[0]
    for keys, step in [(Keys.RIGHT * 3, 2), (Keys.END, -1)]:
        page.type(keys)
        assert set(page.drawn(".current")) == {test["inputs"][step], test["states"][1:][step]}
    assert len(page.all("[role=option]")) < 100
