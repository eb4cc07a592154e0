"""Renaming and moving in the plan editor: references follow and the tests stay the same, or the edit is refused."""

import json
import os
import random
import re
import shutil
import signal
from collections import Counter
from pathlib import Path

import pytest
from selenium.webdriver import Keys
from support.explorer import until
from support.plans import PIGGYBANK, expand

pytestmark = pytest.mark.unsanitized

PLANS = Path(__file__).parent / "plans"
SOURCES = {"moves": (PLANS, "moves.hutn"), "shop": (PLANS / "shop", "plan.hutn"), "piggybank": (PIGGYBANK, "plan.hutn")}
SOURCES["diagram"] = (PIGGYBANK, "diagram.hutn")
SEEDS = range(int(os.environ.get("WEFT_SEEDS", 1)))
LISTS = {"Suite": "suites", "Case": "cases", "Scenario": "scenarios"}
ELEMENTS = ("Group", "Action", "Validation")


def feature_for(node):
    return LISTS.get(node["class"]) or ("elements" if node["class"] in ELEMENTS else "roots")


class Plan:
    """Nodes are named by the ends of their paths. An edit gives the cause of its refusal, or its side effect."""

    def __init__(self, weft, server, main):
        self.weft, self.server, self.main = weft, server, main
        self.opened = server.post("open")["result"]
        self.schema = self.opened["facts"]["schema"]

    def lineages(self):
        found = [[file] for file in self.opened["document"]["files"]]
        for line in found:
            found += [[*line, child] for name in self.schema[line[-1]["class"]] for child in line[-1].get(name, [])]
        return found

    def at(self, path):
        for line in self.lineages():
            names = "/".join(node.get("path") or node.get("name", "") for node in line)
            if f"/{names}".endswith(f"/{path}") and line[-1]["class"] not in ("Do", "Check"):
                return line[-1]

    def edit(self, call, /, anyway=False, **parameters):
        state = {key: self.opened[key] for key in ("view", "document", "versions")}
        answer = self.server.post(call, **state, edited=True, parameters=parameters)
        if "result" in answer:
            side_effect = answer["result"].get("side_effect")
            if anyway or not side_effect:
                self.opened["document"] = answer["result"]["document"]
            return side_effect
        failure = json.loads(answer["log"].splitlines()[-1])
        assert failure["id"] == "explorer/edit-refused", failure
        return failure["message"]

    def rename(self, path, name, **value):
        return self.edit("rename", id=self.at(path)["id"], name=name, **value)

    def move(self, path, holder, anyway=False):
        node, owner = self.at(path), self.at(holder)
        return self.edit("move", anyway, id=node["id"], owner=owner["id"], feature=feature_for(node))

    def paste(self, path, holder, name=None):
        def renewed(node):
            lists = {key: [renewed(each) for each in node.get(key, [])] for key in self.schema[node["class"]]}
            return {**node, **lists, "id": f"{name} {node['id']}"}

        node = self.at(path)
        copied = {**renewed(node), "name": name or node["name"]}
        self.at(holder).setdefault(feature_for(node), []).append(copied)
        return self.edit("paste", id=copied["id"], original=node["id"])

    def save(self):
        self.opened["versions"] = self.server.call("save", self.opened)["versions"]

    def text(self, name=None):
        self.save()
        return self.weft.read(name or self.main)

    def listing(self):
        self.save()
        return expand(self.weft, plan=self.main)

    def tests(self):
        """What each test does, in no order. A tear-down's heading has the name of its part."""
        steps = (repr((test["inputs"], test["outputs"])) for test in self.listing())
        return Counter(re.sub("tear down [^,]*", "", each) for each in steps)


@pytest.fixture
def plan(weft, serve):
    def start(source, *changes):
        folder, main = SOURCES[source]
        shutil.copytree(folder, weft.folder, dirs_exist_ok=True)
        for old, new in changes:
            weft.write(main, weft.read(main).replace(old, new))
        return Plan(weft, serve(main), main)

    return start


def random_rename(plan, chance, number, shown):
    """Names that the steps' sentences show are new ones, which `shown` takes back. Others are often in use."""
    choices = []
    for *_, node in plan.lineages():
        if node["class"] in ("Project", *LISTS, "Pool", *ELEMENTS, "Data", "Requirement", "Parameter"):
            choices.append((node, node["name"], {}))
        pairs = {"inputs": node.get("inputs", []), "records": node.get("records", [{}])[0].get("values", [])}
        pairs["with"] = node.get("with", []) if node["class"] in ("Project", *LISTS) else []
        pairs["into"] = [{"name": node["into"]}] if "into" in node else []
        choices += [(node, p["name"], {"feature": f, "old": p["name"]}) for f, each in pairs.items() for p in each]
    node, old, value = chance.choice(choices)
    alike = [name for other, name, how in choices if other["class"] == node["class"] or how and value]
    is_shown = node["class"] in ("Action", "Validation", "Do")
    name = f"n{number}x" if is_shown or chance.random() < 0.6 else chance.choice(alike)
    name = f"n{number}x" if "password" in name else name
    if is_shown:
        shown[name] = shown.get(old, old)
    return plan.edit("rename", id=node["id"], name=name, **value)


def random_move(plan, chance, number):
    """Parts stay in their project, or its tests would rightly be fewer."""
    lines = plan.lineages()
    movable = [line for line in lines if line[-1]["class"] in (*LISTS, "Pool", "Data", "Requirement")]
    line = chance.choice(movable + [line for line in lines if len(line) == 3 and line[1]["class"] == "Pool"])
    node = line[-1]
    feature = feature_for(node)
    holders = [each for each in lines if feature in plan.schema[each[-1]["class"]] and node not in each]
    holders = [each[-1] for each in holders if node["class"] not in LISTS or each[1] is line[1]]
    # A scenario in another case is another test.
    owner = line[-2] if feature == "scenarios" else chance.choice(holders)
    if feature in ("cases", "suites") and chance.random() < 0.3:
        suite = {"class": "Suite", "id": f"new-{number}", "name": f"s{number}"}
        owner.setdefault("suites", []).append(owner := suite)
    place = chance.choice([{}, *({"successor": other["id"]} for other in owner.get(feature, []) if other is not node)])
    return plan.edit("move", id=node["id"], owner=owner["id"], feature=feature, **place)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("source, edits", [("moves", 24), ("shop", 28), ("piggybank", 8), ("diagram", 8)])
def test_random_renames_and_moves_leave_the_tests_as_they_were(plan, source, edits, seed):
    plan, chance, shown, refusals = plan(source), random.Random(seed), {}, []
    before = plan.tests()
    for number in range(1, edits + 1):
        refusal = random_move(plan, chance, number) if number % 2 else random_rename(plan, chance, number, shown)
        refusals += [refusal] if refusal else []
        if number % 4 == 0:
            tests = plan.tests().elements()
            assert Counter(re.sub(r"n\d+x", lambda name: shown[name[0]], test) for test in tests) == before
    assert len(refusals) < edits / 2, refusals


def test_a_move_keeps_the_references_into_and_out_of_a_part(plan):
    plan = plan("moves", ('Do "reload";', 'Do "reloda";'))
    assert plan.move("P/Admin/edit", "Guest") is None
    assert 'Case "edit" { startsFrom: "Admin/log in"' in plan.text()
    plan.at("P")["suites"].append({"class": "Suite", "id": "new-1", "name": "New"})
    assert plan.move("only here", "New") is None
    assert plan.move("a/home", "b") is None
    assert 'startsFrom: "New/only here"' in plan.text() and 'Do "b/home"' in plan.text()
    assert plan.move("P/Admin/log in", "Guest") == "The name 'log in' is taken."
    assert plan.move("Base", "New") is None and 'reuses: "New/Base"' in plan.text()
    # What moves into a reused suite, and what an override has hidden, does not turn up where it is reused.
    assert plan.move("view", "Base") is None and plan.move("Mine/greet", "New") is None
    assert plan.at("Mine")["omits"] == ["view", "greet"]


def test_a_new_name_takes_overrides_and_uses_along_and_captures_nothing(plan):
    plan = plan("moves")
    before = plan.tests()
    assert plan.rename("Base/greet", " hello ") is None and plan.at("Mine/hello")
    assert plan.rename("cards", "name", feature="records", old="user") is None
    assert plan.rename("cards", "number", feature="records", old="card") is None
    assert 'key: "name"  secrets: "number"' in plan.text() and "text = ${number}" in plan.text()
    assert plan.rename("home", "reload") is None and 'Do "web/reload"' in plan.text()
    assert plan.rename("Guest", "Base") == "The name 'Base' is taken."
    assert plan.rename("Guest", " ") == "A name is needed."
    assert plan.rename("cards", "Name", feature="records", old="number") == "'cards' has a column 'Name' already."
    assert plan.tests() == before


def test_values_are_renamed_as_far_as_they_reach(plan):
    plan = plan("shop", ("${credit} > 0", "${credit} > 0 or not ('phone' != ${screen}) or ${user} = phone"))
    before = plan.tests()
    assert plan.rename("Screen/phone/width", "w") is None and plan.rename("Screen", "Size") is None
    assert plan.rename("Size/phone", "mobile") is None and plan.rename("customers", "people") is None
    assert plan.rename("people", "login", feature="records", old="user") is None
    assert plan.rename("people", "word", feature="records", old="password") is None
    text = plan.text()
    assert 'configure: "Size = {mobile = {w = 320, 390}, desktop}"' in text and '"Size = mobile"' in text
    assert "or not (mobile != ${Size}) or ${login} = phone" in text
    assert "${Size.w}" in text and "${people.card}" in text and '"accounts = people"' in text
    assert '"user = root"' in text and '"login = ann"' in text and plan.at("people")["secrets"] == ["card", "word"]
    assert '"user = ${login}"' in plan.text("lib/login.hutn")
    assert "words.csv" in plan.rename("words", "fruit", feature="records", old="item")
    assert "would change" in plan.rename("Access", "card", feature="with", old="button")
    assert plan.tests() == before


def test_a_part_takes_along_what_it_inherited_or_stays(plan):
    plan = plan("shop")
    before = plan.tests()
    assert plan.move("Later", "Spare") is None
    later = plan.at("Later")
    assert (later["tags"], later["startsFrom"], len(later["setUp"])) == (["smoke"], "Login/Password/right", 1)
    assert plan.move("Later", "Basket") is None and not {"setUp", "tearDown", "startsFrom"} & set(plan.at("Later"))
    assert plan.move("look", "Basket").startswith("'look' would gain the set-up of 'Basket'.")
    assert plan.move("right", "Other") is None and 'startsFrom: "Login/Other/right"' in plan.text()
    assert plan.move("none", "Tokens").startswith("The plan would lose the test 'Login/Other/none'")
    assert plan.move("log in", "local").endswith("login.hutn cannot import plan.hutn, which imports it.")
    assert plan.move("words", "lib/login.hutn") is None and plan.move("accounts", "lib/steps.hutn") is None
    assert plan.tests() == before
    plan.move("look", "Basket", anyway=True)
    assert plan.at("Basket/look") and "setUp" not in plan.at("look")


def test_a_copy_refers_to_what_its_original_does_and_captures_nothing(plan):
    plan = plan("moves")
    assert plan.paste("P/Admin/edit", "Guest") is None and plan.at("Guest/edit")["startsFrom"] == "Admin/log in"
    assert plan.paste("P/Admin", "Base", "Twin") is None and plan.at("Twin/edit")["startsFrom"] == "log in"
    assert plan.paste("a", "moves.hutn", "c") is None and plan.at("Twin/only here")["steps"][0]["name"] == "a/home"
    assert plan.paste("cards", "moves.hutn", "more") is None
    assert plan.server.call("survey", plan.opened)["findings"] == []


def test_a_move_adds_the_import_that_it_needs(weft, serve):
    weft.write("lib/a.hutn", 'Plan { Pool "a" { elements: Group "g" { steps: Do "h"; }, Group "h" {} } }')
    weft.write("b.hutn", 'Plan { Pool "b" {} }')
    weft.write("plan.hutn", 'Plan { imports: "lib/a.hutn", "b.hutn" }')
    plan = Plan(weft, serve("plan.hutn"), "plan.hutn")
    assert plan.move("h", "b") is None and 'imports: "../b.hutn"' in plan.text("lib/a.hutn")
    assert weft("plan", "check", "plan.hutn").stderr == "plan.hutn: no errors\n"


def test_a_move_to_another_folder_keeps_the_file_that_it_names(plan):
    plan = plan("shop", ('Requirement "R1";', 'Requirement "R1"; Data "more" { file: "lib/words.csv" }'))
    assert plan.move("more", "lib/steps.hutn") is None
    assert 'Data "more" { file: "words.csv" }' in plan.text("lib/steps.hutn")


def row(page, name, index=0):
    """The middle of a row of the tree."""
    rows = until(lambda: [each for each in page.all(".plan-row .plan-name") if each.text == name][index:], name)
    box = rows[0].rect
    return [int(box["x"] + box["width"] / 2), int(box["y"] + box["height"] / 2)]


def test_parts_are_moved_and_named_by_mouse_and_keys(weft, explore):
    text = (PLANS / "moves.hutn").read_text()
    weft.write("moves.hutn", text.replace('reuses: "Base"', 'reuses: "Base"  setUp: Do "reload";'))
    page = explore("moves.hutn")
    page.resize(1366, 1000)
    page.wait_for("10 tests", ".summary")

    def select(*where):
        page.wait_for("The check finds nothing wrong", ".plan-findings[aria-busy=false]")
        page.settle()
        page.mouse(row(page, *where), "down", "up")

    page.drag(row(page, "edit"), row(page, "Guest"))
    select("only here")
    page.ctrl("x")
    select("P")
    page.type("s", "Cases set aside", Keys.ENTER)
    page.ctrl("v")
    select("greet")
    page.type(Keys.F2, "say hello", Keys.ENTER)
    select("Guest")
    page.type(Keys.F2, "Base", Keys.ENTER)
    page.wait_for("The name 'Base' is taken.")
    page.fill("Name", "")
    page.type(Keys.ENTER)
    page.wait_for("A name is needed.")
    assert page.control("Name").get_attribute("value") == "Guest"
    page.drag(row(page, "is refused"), row(page, "Mine"))
    page.wait_for("would gain the set-up of 'Mine'", "dialog")
    page.click("Move anyway")
    select("Mine")
    page.server.process.send_signal(signal.SIGSTOP)
    try:
        page.type("c", "scans cards", Keys.ENTER, "n", "second case", Keys.ENTER)
        page.ctrl("d")
        page.type(Keys.F2, "in cash")
    finally:
        page.server.process.send_signal(signal.SIGCONT)
    page.save()

    text = weft.read("moves.hutn")
    assert 'Case "edit" { startsFrom: "Admin/log in"' in text and 'startsFrom: "Cases set aside/only here"' in text
    paths = [test["scenario"] for test in expand(weft, plan="moves.hutn")]
    assert paths[2:6] == ["Guest/log in", *["Guest/pay/all"] * 2, "Guest/edit"]
    mine = ["Mine/say hello", "Mine/is refused", "Mine/scans cards/second case", "Mine/scans cards/in cash"]
    assert paths[6:] == ["Base/say hello", *mine, "Cases set aside/only here"]
