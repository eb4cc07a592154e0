"""The tree: any model, edited by its metamodel and validated as one types."""

import json
import random
import shutil
from xml.etree import ElementTree

import pytest
from selenium.webdriver import ActionChains, Keys
from support import ROOT
from support.explorer import until

MARKUP = "<img src=x onerror=alert(1)> & co"
SHOP = """
    @namespace(uri="urn:shop", prefix="shop") package shop;
    class Shop { attr String name; val Shelf[*] shelves; val Maker[*] makers; }
    class Shelf { attr String name; val Item[*] items; }
    class Item { attr String[1] name; attr int stock; attr Size size; attr boolean sold; attr String[*] tags;
                 ref Maker#items maker; }
    class Maker { attr String name; ref Item[*]#maker items; }
    enum Size { small; large; }
"""
CORNER = """<?xml version="1.0" encoding="UTF-8"?>
<shop:Shop xmi:version="2.0" xmlns:xmi="http://www.omg.org/XMI" xmlns:shop="urn:shop" xmi:id="s" name="Corner">
  <!-- counted in May -->
  <shelves xmi:id="t" name="Top">
    <items xmi:id="tea" name="Tea" maker="a"/>
    <items xmi:id="jam" name="Jam"/>
  </shelves>
  <shelves xmi:id="l" name="Low"/>
  <makers xmi:id="a" name="Acme" items="tea"/>
  <makers xmi:id="b" name="Brio"/>
</shop:Shop>
"""


@pytest.fixture
def corner(weft):
    weft.write("shop.emf", SHOP)
    return weft.write("corner.shop", CORNER)


def idle(page):
    page.settle()
    until(lambda: page.all(".model[data-pending=false]"), "the model's answers")


def row(page, label):
    idle(page)
    return page.all(".node")[page.texts(".node .name > :first-child").index(label)]


def select(page, label):
    row(page, label).click()
    idle(page)


def press(page, *keys):
    page.type(*keys)
    idle(page)


class Editor:
    """The page's side of the calls."""

    def __init__(self, server):
        self.server, self.opened = server, server.post("open", view="model")["result"]
        self.outline = self.call("outline")

    def call(self, call, /, **parameters):
        return self.server.call(call, self.opened, **parameters)

    def id(self, label):
        return next(row[0] for row in self.outline["rows"] if row[3] == label)

    def edit(self, kind, **edit):
        self.opened["document"]["edits"].append({"kind": kind, **edit})
        self.outline = self.call("outline")
        return self.outline.get("refused")

    def save(self, **request):
        outcome = self.call("save", **request)
        self.opened["versions"] = outcome.get("versions", self.opened["versions"])
        return outcome


@pytest.mark.unsanitized
def test_a_model_is_edited_by_mouse_and_keyboard(weft, explore, corner):
    page = explore(corner.name)
    page.wait_for("The model is valid")
    select(page, "Low")
    press(page, "a")
    press(page, "item", Keys.ENTER)
    page.wait_for("lacks the required 'name'", ".problem")
    until(lambda: page.driver.switch_to.active_element.get_attribute("aria-label") == "name")
    press(page, MARKUP, Keys.TAB, "many")
    page.wait_for("has the stock 'many'", ".problem")
    assert MARKUP in page.texts(".problem")[0] and page.texts(".details h2") == [MARKUP] and not page.all("img")
    page.fill("stock", "12")
    page.choose("size", "large")
    page.click("sold")
    page.click("Add to tags")
    page.fill("tags 1", "new")
    page.click("Choose maker")
    press(page, "bri", Keys.ENTER)
    page.wait_for("Brio", ".form .target")
    page.wait_for("The model is valid")

    ActionChains(page.driver, duration=0).drag_and_drop(row(page, "Jam"), row(page, "Low")).perform()
    idle(page)
    ActionChains(page.driver).key_down(Keys.ALT).send_keys(Keys.UP).key_up(Keys.ALT).perform()
    select(page, "Acme")
    press(page, Keys.DELETE)
    select(page, "Top")
    press(page, Keys.DELETE)
    assert "Tea" not in page.texts(".node .name")
    page.ctrl("z")
    page.wait_for("Tea", ".node")
    page.save()

    shop = ElementTree.parse(corner).getroot()
    assert [[item.get("name") for item in shelf] for shelf in shop.iter("shelves")] == [["Tea"], ["Jam", MARKUP]]
    tea, _, new = shop.iter("items")
    assert [new.get(name) for name in ("stock", "size", "sold", "maker")] == ["12", "large", "true", "b"]
    assert new.find("tags").text == "new" and "maker" not in tea.attrib
    assert shop.find("makers").get("items") == new.get("{http://www.omg.org/XMI}id")
    assert "counted in May" in corner.read_text()
    assert page.command() == "weft validate corner.shop"
    weft("validate", corner.name)


def test_edits_go_on_after_a_save_and_survive_a_change_on_disk(weft, serve, corner):
    editor = Editor(serve(corner.name))
    editor.edit("delete", object=editor.id("Tea"))
    assert editor.save()["file"] == corner.name
    editor.edit("set", object=editor.id("Jam"), feature="name", values=["Honey"])
    assert editor.save()["file"] == corner.name and "Honey" in corner.read_text()
    corner.write_text("changed by another")
    assert editor.save()["conflict"] == corner.name
    assert editor.save(name="mine.hutn")["losses"] == ["its comments and other tools' extensions"]
    assert editor.save(name="mine.hutn", despite_losses=True)["file"] == "mine.hutn"
    editor.edit("copy", object=editor.id("Honey"), target=editor.id("Low"), place="into")
    assert editor.save(despite_losses=True)["file"] == "mine.hutn"
    assert weft("query", "mine.hutn", 'all("Item"):collect("name")').stdout.split() == ["Honey", "Honey"]
    assert corner.read_text() == "changed by another"


def test_an_edit_that_does_not_fit_is_refused(serve, corner):
    editor = Editor(serve(corner.name))
    before, top, tea = editor.outline["rows"], editor.id("Top"), editor.id("Tea")
    assert editor.edit("move", object=top, target=tea, place="into") == "it cannot go into itself"
    assert "has no place for Item 'Tea'" in editor.edit("move", object=tea, target=editor.id("Acme"), place="after")
    assert "no place for a new Maker" in editor.edit("add", parent=top, feature="items", **{"class": "Maker"})
    assert "Maker" in editor.edit("link", object=tea, feature="maker", target=top)
    assert editor.outline["rows"] == before


def test_no_file_is_saved_that_could_not_be_opened_again(serve, corner):
    editor = Editor(serve(corner.name))
    editor.edit("set", object=editor.id("Tea"), feature="stock", values=["many"])
    answer = editor.server.post("save", **editor.opened, parameters={"name": "a.hutn", "despite_losses": True})
    assert "Item 'Tea': 'stock' takes a whole number, not 'many'" in answer["log"] and "result" not in answer


def test_problems_are_those_of_the_command(weft, serve):
    shutil.copytree(ROOT / "examples/catalogue", weft.folder, dirs_exist_ok=True)
    problems = Editor(serve("draft.hutn", "-c", "constraints.lua")).outline["problems"]["listed"]
    report = json.loads(weft("validate", "draft.hutn", "-c", "constraints.lua", "--format", "json", status=1).stdout)
    assert [problem["message"] for problem in problems] == [finding["message"] for finding in report["findings"]]
    assert all(problem["object"] for problem in problems)


def test_a_metamodel_is_made_from_nothing(weft, serve):
    editor = Editor(serve("new.ecore"))
    parent = {}
    for kind, feature in [("EPackage", None), ("EClass", "eClassifiers"), ("EAttribute", "eStructuralFeatures")]:
        offered = editor.call("properties", **({"object": parent["parent"]} if parent else {}))["additions"]
        (addition,) = [a for a in offered if (a["class"], a.get("feature")) == (kind, feature)]
        editor.edit("add", **parent, **addition)
        parent = {"parent": editor.outline["result"]}
        editor.edit("set", object=parent["parent"], feature="name", values=[f"my{kind}"])
    found = editor.call("candidates", object=parent["parent"], feature="eType", search="eint")["listed"]
    editor.edit("link", object=parent["parent"], feature="eType", target=found[0]["id"])
    editor.save()
    fields = editor.call("properties", object=editor.id("myEPackage"))["fields"]
    assert [field["name"] for field in fields] == ["name", "nsURI", "nsPrefix"]
    assert weft("query", "new.ecore", 'all("EAttribute"):first().eType.name').stdout == "EInt\n"


def test_a_notation_without_a_writer_is_saved_as_a_new_file(weft, serve, corner):
    editor = Editor(serve("shop.emf"))
    editor.edit("set", object=editor.id("Shelf"), feature="abstract", values=["true"])
    assert editor.save()["name"] == "shop.ecore"
    editor.save(name="shop.ecore")
    assert weft("query", "shop.ecore", 'all("EClass"):select("abstract"):collect("name")').stdout == "Shelf\n"


@pytest.mark.unsanitized
def test_random_moves_and_deletions_agree_with_a_plain_list(serve, corner):
    editor, chance = Editor(serve(corner.name)), random.Random(1)
    shelves = {editor.id("Top"): [editor.id("Tea"), editor.id("Jam")], editor.id("Low"): []}
    for _ in range(40):
        items = [item for shelf in shelves.values() for item in shelf]
        item, kind = chance.choice(items), chance.choice(["copy", "move", "move", "delete"][: len(items)])
        target = chance.choice([other for other in [*items, *shelves] if other != item])
        place = "into" if target in shelves else chance.choice(["before", "after"])
        assert not editor.edit(kind, object=item, target=target, place=place)
        for shelf in shelves.values():
            if kind != "copy" and item in shelf:
                shelf.remove(item)
        for name, shelf in shelves.items():
            if kind != "delete" and target in [name, *shelf]:
                at = len(shelf) if place == "into" else shelf.index(target) + (place == "after")
                shelf.insert(at, editor.outline["result"])
        shown = [row[0] for row in editor.outline["rows"] if row[2] in ("Shelf", "Item")]
        assert shown == [one for name, shelf in shelves.items() for one in [name, *shelf]]


@pytest.mark.unsanitized
def test_one_edit_of_uml_changes_one_thing(weft, serve, shared):
    original = shared / "corpus/ecore/uml/UML.ecore"
    shutil.copyfile(original, weft.folder / "UML.ecore")
    editor = Editor(serve("UML.ecore"))
    generic = next(row for row in editor.outline["rows"] if row[2:5] == ["EParameter", "context", "EMap"])
    assert "follows from the eGenericType" in editor.edit("unlink", object=generic[0], feature="eType")
    addition = {"class": "EGenericType", "package": "http://www.eclipse.org/emf/2002/Ecore"}
    assert "remove that first" in editor.edit(
        "add", parent=editor.id("Actor"), feature="eGenericSuperTypes", **addition
    )
    editor.edit("set", object=editor.id("Actor"), feature="abstract", values=["true"])
    editor.save()
    (difference,) = weft("diff", original, "UML.ecore", status=1).stdout.splitlines()
    assert "Actor" in difference and "abstract" in difference


@pytest.mark.unsanitized
def test_a_model_past_the_limit_is_refused(weft, corner):
    corner.write_text(CORNER.replace("<!-- counted in May -->", "<makers/>" * 100000))
    assert "at most 16 MiB and 100,000 objects" in weft("explore", corner.name, "--no-open", status=2).stderr


def test_a_target_in_another_file_stays_the_same_when_that_changes(weft, serve):
    def write_base(*names):
        weft.write(
            "base.emf", '@namespace(uri="urn:b", prefix="b") package b;' + "".join(f"class {n} {{}}" for n in names)
        )
        weft("convert", "base.emf", "-o", "base.ecore")

    write_base("One", "Two")
    weft.write(
        "own.emf", '@namespace(uri="urn:o", prefix="o") package o; import "base.ecore"; class C extends b.One {}'
    )
    weft("convert", "own.emf", "-o", "own.ecore")
    editor = Editor(serve("own.ecore"))
    (two,) = editor.call("candidates", object=editor.id("C"), feature="eSuperTypes", search="two")["listed"]
    editor.edit("link", object=editor.id("C"), feature="eSuperTypes", target=two["id"])
    write_base("Zero", "One", "Two")
    editor.save()
    assert 'eSuperTypes="base.ecore#//One base.ecore#//Two"' in weft.read("own.ecore")
    write_base("One")
    assert "no longer exists" in editor.server.post("save", **editor.opened)["log"]


@pytest.mark.unsanitized
def test_a_model_whose_metamodel_has_no_namespace_opens_in_the_tree(serve, shared):
    server = serve(shared / "corpus/ecore/families2persons/input.xmi")
    assert server.post("open")["result"]["view"] == "model" and Editor(server).id("March")
