"""The tree: any model, edited by its metamodel and validated after each edit."""

import json
import random
import shutil
import signal
from xml.etree import ElementTree

import pytest
from selenium.webdriver import ActionChains, Keys
from support import ROOT
from support.explorer import until
from support.tree import CORNER, SHOP, Editor

MARKUP = "<img src=x onerror=alert(1)> & co"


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


@pytest.mark.unsanitized
def test_a_model_is_edited_by_mouse_and_keyboard(weft, explore, corner):
    page = explore(corner.name)
    page.wait_for("The model is valid")
    select(page, "Low")
    press(page, "a", "item", Keys.ENTER, MARKUP, Keys.TAB, "12", Keys.ENTER)
    assert page.texts(".details h2") == [MARKUP] and not page.all("img")
    for text in ("2,5", "1,000"):
        page.fill("stock", text + Keys.ENTER)
        page.wait_for(f"'stock' takes a whole number, not '{text}'", ".form")
        until(lambda: page.control("stock").get_attribute("value") == "12")
    page.choose("size", "small")
    page.control("size").send_keys(Keys.CONTROL, "z")
    idle(page)
    assert page.control("size").get_attribute("value") == ""
    page.choose("size", "large")
    page.click("sold")
    page.type(Keys.DELETE)
    page.click("Add to tags")
    page.type("new")
    page.click("Add to tags")
    page.type("rare")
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
    assert [tag.text for tag in new.iter("tags")] == ["new", "rare"] and "maker" not in tea.attrib
    assert shop.find("makers").get("items") == new.get("{http://www.omg.org/XMI}id")
    assert "counted in May" in corner.read_text()
    assert page.command() == "weft validate corner.shop"
    weft("validate", corner.name)


@pytest.mark.unsanitized
def test_keys_and_clicks_wait_for_the_edits_before_them(weft, explore, corner):
    page = explore(corner.name)
    low, brio = row(page, "Low"), row(page, "Brio")
    select(page, "Jam")
    page.server.process.send_signal(signal.SIGSTOP)
    try:
        page.ctrl("d")
        page.ctrl("d")
        brio.click()
        page.type(Keys.DELETE)
        low.click()
        page.type("a", "item", Keys.ENTER, "Salad", Keys.ENTER)
    finally:
        page.server.process.send_signal(signal.SIGCONT)
    names = ["Corner", "Top", "Tea", "Jam", "Jam", "Jam", "Low", "Salad", "Acme"]
    until(lambda: page.texts(".node .name") == names, "all the edits")
    page.type(Keys.UP, Keys.F2, "Lower")
    page.save()
    assert 'name="Lower"' in corner.read_text()
    ids = [item.get("{http://www.omg.org/XMI}id") for item in ElementTree.parse(corner).iter("items")]
    assert ids[:2] == ["tea", "jam"] and len(set(ids)) == 5

    select(page, "Tea")
    page.fill("stock", "3" + Keys.ENTER)
    until(lambda: page.all(".unsaved"), "the edit")
    weft.write("shop.emf", SHOP.replace("attr String[1] name", "attr String[1] title").replace("stock", "count"))
    page.reload()
    page.wait_for("Item has no feature 'stock'", ".problems")
    page.click("Drop 1 edit")
    idle(page)
    press(page, Keys.F8)
    page.wait_for("Tea", ".stray")
    page.click("Assign name to")
    page.click("title")
    page.wait_for("The model is valid")
    page.save()
    assert 'title="Salad"' in corner.read_text() and "stock" not in corner.read_text()


def test_edits_go_on_after_a_save_and_survive_a_change_on_disk(weft, serve, corner):
    editor = Editor(serve(corner.name))
    editor.edit("delete", object=editor.id("Tea"))
    assert editor.save()["file"] == corner.name
    editor.edit("set", object=editor.id("Jam"), feature="name", value="Honey")
    assert editor.save()["file"] == corner.name and "Honey" in corner.read_text()
    corner.write_text("changed by another")
    assert editor.save()["conflict"] == corner.name
    assert editor.save(name="mine.hutn")["file"] == "mine.hutn"
    editor.edit("copy", object=editor.id("Honey"), target=editor.id("Low"), place="into")
    assert editor.save()["file"] == "mine.hutn"
    assert weft("query", "mine.hutn", 'all("Item"):collect("name")').stdout.split() == ["Honey", "Honey"]
    assert corner.read_text() == "changed by another"


def test_an_edit_that_does_not_fit_is_refused(serve, corner):
    editor = Editor(serve(corner.name))
    top, tea = editor.id("Top"), editor.id("Tea")
    assert editor.attempt("move", object=top, target=tea, place="into") == "it cannot go into itself"
    assert "has no place for Item 'Tea'" in editor.attempt("move", object=tea, target=editor.id("Acme"), place="after")
    assert "no place for a new Maker" in editor.attempt("add", parent=top, feature="items", **{"class": "Maker"})
    assert "Maker" in editor.attempt("link", object=tea, feature="maker", target=top)
    assert editor.attempt("set", object=tea, feature="name", value="") == "Item 'Tea' needs a name"
    assert editor.attempt("set", object=tea, feature="stock", value="3000000000")


def test_no_file_is_saved_that_could_not_be_opened_again(serve, corner):
    corner.write_text(CORNER.replace('name="Tea"', 'name="Tea" stock="many"'))
    editor = Editor(serve(corner.name))
    answer = editor.server.post("save", **editor.opened, parameters={"name": "a.hutn"})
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
        editor.edit("set", object=parent["parent"], feature="name", value=f"my{kind}")
    attribute = parent["parent"]
    for search, wanted in {"int": "EInt", "bool": "EBoolean", "Date": "EDate", "eint": "EInt"}.items():
        assert editor.candidates(attribute, "eType", search)[0]["label"] == wanted
    assert {target["class"] for target in editor.candidates(attribute, "eType")} == {"EDataType"}
    editor.link("myEAttribute", "eType", "string")
    editor.set("myEAttribute", "upperBound", "*")
    fields = editor.call("properties", object=attribute)["fields"]
    assert [field["values"] for field in fields if field["name"] == "upperBound"] == [["*"]]
    editor.save()
    fields = editor.call("properties", object=editor.id("myEPackage"))["fields"]
    assert [field["name"] for field in fields] == ["name", "nsURI", "nsPrefix"]
    assert weft("query", "new.ecore", 'all("EAttribute"):first().eType.name').stdout == "EString\n"
    assert 'upperBound="-1"' in weft.read("new.ecore")


def test_a_notation_without_a_writer_is_saved_as_a_new_file(weft, serve, corner):
    editor = Editor(serve("shop.emf"))
    editor.edit("set", object=editor.id("Shelf"), feature="abstract", value="true")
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
        editor.edit(kind, object=item, target=target, place=place)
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
def test_a_generic_type_is_kept_from_its_plain_form(weft, serve, shared):
    original = shared / "corpus/ecore/emf/Ecore.ecore"
    shutil.copyfile(original, weft.folder / "Ecore.ecore")
    editor = Editor(serve("Ecore.ecore"))
    generic = next(row for row in editor.outline["rows"] if row[2:5] == ["EAttribute", "instanceClass", "EJavaClass"])
    assert "follows from the eGenericType" in editor.attempt("unlink", object=generic[0], feature="eType")
    addition = {"class": "EGenericType", "package": "http://www.eclipse.org/emf/2002/Ecore"}
    assert "remove that first" in editor.attempt(
        "add", parent=editor.id("EEnum"), feature="eGenericSuperTypes", **addition
    )
    editor.edit("set", object=editor.id("EEnum"), feature="abstract", value="true")
    editor.save()
    (difference,) = weft("diff", original, "Ecore.ecore", status=1).stdout.splitlines()
    assert "EEnum" in difference and "abstract" in difference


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
    editor.link("C", "eSuperTypes", "two")
    write_base("Zero", "One", "Two")
    editor.save()
    assert 'eSuperTypes="base.ecore#//One base.ecore#//Two"' in weft.read("own.ecore")
    write_base("One")
    assert "no longer exists" in editor.server.post("save", **editor.opened)["log"]


@pytest.mark.unsanitized
def test_a_model_whose_metamodel_has_no_namespace_opens_in_the_tree(serve, shared):
    server = serve(shared / "corpus/ecore/families2persons/input.xmi")
    assert server.post("open")["result"]["view"] == "model" and Editor(server).id("March")
