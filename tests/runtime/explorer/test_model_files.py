"""What the tree does to files: its own, those that refer to it, and those whose metamodel has moved on."""

import shutil

import pytest
from support import IS_THOROUGH
from support.tree import CORNER, SHOP, Editor, changed_lines

pytestmark = pytest.mark.unsanitized

BY_PLACE = """<?xml version="1.0" encoding="UTF-8"?>
<shop:Shop xmi:version="2.0" xmlns:xmi="http://www.omg.org/XMI" xmlns:shop="urn:shop" name="Corner">
  <shelves name="Top">
    <items name="Tea" stock="2"/>
    <!-- home-made -->
    <items name="Jam" maker="//@makers.0"/>
  </shelves>
  <makers name="Acme" items="//@shelves.0/@items.1"/>
</shop:Shop>
"""
OLDER_UML = "http://www.eclipse.org/uml2/4.0.0/UML"
HUGE = () if IS_THOROUGH else ("UML.ecore", "emf_cdo-example.xmi")  # These two would take as long as all the rest.
GENERATOR = '<gen:Model xmlns:gen="urn:unknown">\r\n  <class of="library.ecore#//Book"/>\r\n</gen:Model>\r\n'


@pytest.fixture
def library(weft, shared):
    for name in ("hr.ecore", "library.ecore"):
        shutil.copyfile(shared / "corpus/ecore/emf-crossfile" / name, weft.folder / name)


def contents(weft):
    return {path.name: path.read_bytes().decode() for path in weft.folder.iterdir() if path.is_file()}


def test_other_files_follow_a_rename_and_its_undoing(weft, serve, library):
    (weft.folder / "library.genmodel").write_bytes(GENERATOR.encode())
    before, editor = contents(weft), Editor(serve("library.ecore"))
    editor.set("Library", "name", "Archive")
    editor.save()
    editor.set("Book", "name", "Novel")
    editor.save()
    after = contents(weft)
    assert after["hr.ecore"] == before["hr.ecore"].replace("#//Library", "#//Archive")
    assert after["library.genmodel"] == GENERATOR.replace("Book", "Novel")
    weft("validate", "hr.ecore")
    editor.undo_all()
    editor.save()
    assert contents(weft) == before

    assert "hr.ecore refers to EClass 'Library'" in editor.attempt("delete", object=editor.id("Library"))
    assert "library.genmodel refers to EClass 'Book'" in editor.attempt("delete", object=editor.id("Book"))
    assert (
        editor.attempt("set", object=editor.id("Book"), feature="name", value="Writer") == "the name 'Writer' is taken"
    )
    editor.set("Library", "name", "Store")
    editor.save(name="mine.ecore")
    editor.save()
    assert contents(weft).items() > before.items()


def test_a_file_that_cannot_follow_stops_the_edit(weft, serve, library):
    weft.write(
        "a.emf", '@namespace(uri="a", prefix="a") package a; import "library.ecore"; class C extends library.Book {}'
    )
    editor = Editor(serve("library.ecore"))
    assert "a.emf refers to '//Book'" in editor.attempt("set", object=editor.id("Book"), feature="name", value="Novel")
    editor.set("Writer", "name", "Author")
    weft.write("late.xmi", '<a href="library.ecore#//Writer"/>')
    assert "late.xmi refers to '//Writer'" in editor.server.post("save", **editor.opened)["log"]


def test_a_reference_by_place_follows_moves_and_deletions(weft, serve):
    weft.write("shop.emf", SHOP + "class Order { ref Item item; }")
    weft.write("a.xmi", BY_PLACE)
    weft.write("b.hutn", 'shop { Order { item: Item "a.xmi#//@shelves.0/@items.1" } } // jam\n')
    editor = Editor(serve("a.xmi"))
    editor.edit("copy", object=editor.id("Top"), target=editor.id("Top"), place="before")
    editor.edit("delete", object="3")
    editor.save()
    assert weft.read("b.hutn") == 'shop { Order { item: Item "a.xmi#//@shelves.1/@items.0" } } // jam\n'


def test_an_opposite_is_set_changed_and_unset_on_both_sides(weft, serve, library):
    def pairs():
        editor.save()
        query = (
            'all("EReference"):select("eOpposite"):collect(function(r) return r.name .. ">" .. r.eOpposite.name end)'
        )
        return [pair for name in ("library.ecore", "hr.ecore") for pair in weft("query", name, query).stdout.split()]

    editor = Editor(serve("library.ecore"))
    editor.link("employees", "eOpposite", "author")
    assert pairs() == ["author>employees", "employees>author"]
    editor.edit("unlink", object=editor.id("author"), feature="eOpposite")
    editor.link("employees", "eOpposite", "library hr.ecore")
    assert pairs() == ["employees>Library", "Library>employees"]


def test_a_copy_has_an_id_of_its_own(weft, serve):
    weft.write("shop.emf", SHOP.replace("attr String[1] name", "id attr String[1] name"))
    weft.write("a.xmi", BY_PLACE)
    editor = Editor(serve("a.xmi"))
    editor.edit("copy", object=editor.id("Tea"), target=editor.id("Tea"), place="before")
    assert [row[3] for row in editor.outline["rows"] if row[2] == "Item"] == ["Tea-2", "Tea", "Jam"]


@pytest.mark.parametrize("name", ["a.xmi", "a.hutn", "a.json"])
def test_a_model_is_mended_after_its_metamodel_was_renamed(weft, serve, name):
    weft.write("shop.emf", SHOP)
    weft.write("old.xmi", BY_PLACE)
    weft("convert", "old.xmi", "-o", name)
    renamed = SHOP.replace("shelves", "racks").replace("stock", "count").replace("Maker", "Brand")
    weft.write("shop.emf", renamed.replace("maker;", "brand;").replace("#maker", "#brand"))
    weft.write("order.xmi", f'<order item="{name}#//@shelves.0/@items.1"/>')
    before, editor = weft.read(name), Editor(serve(name))
    messages = [problem["message"] for problem in editor.outline["problems"]["listed"]]
    assert "Item 'Tea' has 'stock', which the metamodel does not know" in messages
    editor.set("Corner", "name", "Kiosk")
    editor.save()
    assert weft.read(name) == before.replace("Corner", "Kiosk")
    editor.edit("assign", feature="shelves", home="racks")
    editor.edit("assign", feature="maker", home="brand")
    editor.edit("assign", feature="stock")
    if name != "a.xmi":
        (brand,) = editor.call("properties", object=editor.id("Acme"))["replacements"]
        editor.edit("reclass", object=editor.id("Acme"), **brand)
    assert editor.outline["problems"]["total"] == 0
    editor.save()
    assert weft("query", name, 'all("Shelf")[1].items[2].brand.name').stdout == "Acme\n"
    assert "#//@racks.0/@items.1" in weft.read("order.xmi")


def test_the_names_in_a_plan_follow(weft, serve):
    text = """Plan { Project "P" {
  suites: Suite "Admin" {
    cases: Case "log in" { steps: Do "reload"; }
    cases: Case "edit" { startsFrom: "log in"  steps: Do "reload"; }
  }
  suites: Suite "Guest" { cases: Case "enter" { steps: Do "leave"; } }
}
Pool "Ours" { elements: Group "leave" { steps: Do "back"; } }
}
"""
    weft.write("plan.hutn", text)
    editor = Editor(serve("plan.hutn"))
    editor.set("log in", "name", "enter")
    editor.save()
    assert weft.read("plan.hutn") == text.replace("log in", "enter")
    editor.edit("move", object=editor.id("edit"), target=editor.id("Guest"), place="into")
    editor.save()
    assert 'startsFrom: "Admin/enter"' in weft.read("plan.hutn")

    editor.edit("copy", object=editor.id("enter"), target=editor.id("enter"), place="before")
    editor.edit("copy", object=editor.id("leave"), target=editor.id("leave"), place="after")
    editor.edit("copy", object=editor.id("Ours"), target=editor.id("Ours"), place="before")
    editor.save()
    assert 'Case "enter 2"' in weft.read("plan.hutn") and weft.read("plan.hutn").count('Do "Ours/leave"') == 2
    editor.edit("move", object=editor.id("Ours"), target=editor.id("P"), place="before")
    assert [row[3] for row in editor.outline["rows"] if row[1] == 0][-3:] == ["Ours", "P", "Ours 2"]
    assert "Case 'edit' still needs that" in editor.attempt("delete", object=editor.id("Admin"))
    assert "there is no element 'Ours/leave'" in editor.attempt("delete", object=editor.id("Ours"))
    for name in ("Guest", "Admin", "Ours"):
        editor.edit("delete", object=editor.id(name))


def test_a_move_that_changes_a_plans_tests_is_refused(weft, serve):
    weft.write(
        "plan.hutn",
        """Plan { Project "P" {
          suites: Suite "Base" { cases: Case "greet" { steps: Do "reload"; } }
          suites: Suite "Mine" { reuses: "Base" }
          suites: Suite "Other" {}
        } }""",
    )
    editor = Editor(serve("plan.hutn"))
    refusal = editor.attempt("move", object=editor.id("greet"), target=editor.id("Other"), place="into")
    assert "would lose the test 'Mine/greet'" in refusal


def test_comments_stay(weft, serve):
    weft.write("shop.emf", SHOP)
    text = '// May\nshop {\n  Shop { name: "Corner" // ours\n    makers: Maker { name: "Acme" } /* old */\n  }\n}\n'
    weft.write("a.hutn", text)
    editor = Editor(serve("a.hutn"))
    editor.set("Corner", "name", "Kiosk")
    editor.save()
    assert weft.read("a.hutn") == text.replace("Corner", "Kiosk")


def test_ids_stay_from_one_save_to_the_next(weft, serve):
    weft.write("shop.emf", SHOP)
    weft.write("a.xmi", CORNER)
    editor = Editor(serve("a.xmi"))
    editor.edit("copy", object=editor.id("Jam"), target=editor.id("Jam"), place="after")
    editor.save()
    ((), (copy,)) = changed_lines(CORNER, weft.read("a.xmi"))
    editor.edit("delete", object=editor.id("Jam"))
    editor.save()
    assert changed_lines(CORNER, weft.read("a.xmi")) == [['<items xmi:id="jam" name="Jam"/>'], [copy]]


def test_two_edits_of_a_metamodel_change_two_lines(weft, serve, shared):
    shutil.copyfile(shared / "corpus/ecore/modisco-java/java.ecore", weft.folder / "java.ecore")
    before, editor = weft.read("java.ecore"), Editor(serve("java.ecore"))
    editor.set("Block", "abstract", "true")
    editor.set("proxy", "name", "isProxy")
    editor.save()
    assert list(map(len, changed_lines(before, weft.read("java.ecore")))) == [2, 2]


def options_for(path):
    """The metamodels that a file of the corpus does not name by their namespace."""
    given = {"families2persons": ("Families", "Persons"), "class2relational": ("Class", "Relational")}
    names = given.get(path.parent.name, ()) if path.suffix == ".xmi" else ()
    words = [word for name in names for word in ("-m", path.with_name(f"{name}.ecore"))]
    if path.suffix == ".uml":
        metamodel = path.with_name("UML.ecore")
        words = ["-m", path.with_name("Types.ecore"), "-m", metamodel, "--map", f"{OLDER_UML}={metamodel}"]
    return [*words, "--view", "model"]


def a_text_of(editor):
    """An object, with the name and value of a text that it has."""
    for number in map(str, range(1, 10)):
        for field in editor.call("properties", object=number)["fields"]:
            if field["kind"] == "string" and field["values"] and not field["many"]:
                return number, field["name"], field["values"][0]


def test_each_file_of_the_corpus_keeps_all_but_the_edited_line(weft, serve, shared):
    originals = [path for path in sorted(shared.glob("corpus/ecore/*/*")) if not path.name.endswith((".emf", *HUGE))]
    copy = {"copy_function": shutil.copyfile, "ignore": shutil.ignore_patterns(*HUGE)}
    for original in originals:
        shutil.copytree(original.parent, weft.folder / "copy", **copy)
        path = weft.folder / "copy" / original.name
        before, server = path.read_bytes(), serve(path, *options_for(original))
        editor = Editor(server)
        assert editor.save()["written"] == [str(path)] and path.read_bytes() == before, path
        object, feature, old = a_text_of(editor)
        edit = {"kind": "set", "object": object, "feature": feature, "value": f"{old}Edited"}
        editor.opened["document"]["edits"].append(edit)
        editor.save()
        server.stop()
        assert path.read_bytes().replace(b"Edited", b"") == before != path.read_bytes(), path
        shutil.rmtree(path.parent)
    assert len(originals) > 45


@pytest.mark.parametrize(
    "name",
    [
        "uml/staruml/ufsm-dhcp-client.xmi",
        "uml/papyrus/seqd-codereview.uml",
        "combinatorial/fm/berkeleydb.xml",
        "fsm/graphwalker/uc01.json",
    ],
)
def test_another_notation_under_an_extension_of_the_trees_is_never_replaced(weft, serve, shared, name):
    original = shared / "corpus" / name
    shutil.copyfile(original, weft.folder / original.name)
    editor = Editor(serve(original.name, "--view", "model"))
    offer = editor.save()
    assert "cannot write the file's notation" in offer["fault"]
    assert editor.save(name=offer["name"])["written"] == [offer["name"]]
    assert (weft.folder / original.name).read_bytes() == original.read_bytes()
