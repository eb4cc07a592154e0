"""The plan editor's calls: what a save does to the files, and that its answers are those of `weft plan`."""

import base64
import copy
import io
import json
import random
import re
import shutil
import zipfile
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[3] / "examples/piggybank"
SHOP = """\
// The shop's plan.
Plan {
  imports: "steps.hutn" // shared

  Project "Shop" { // on staging
    configure: "Browser = {IE = {version = 21, 22}, Firefox}"
    with:
      "site=http://shop", // no slash
      "user = ann"

    // Before anything is bought.
    suites: Suite "Basket" {
      /* The happy path. */
      cases: Case "add" {
        steps:
          Do "open" { with: "url = ${site}" }, // the home page
          // This is slow.
          Do "buy";,
          weak Check "title is" { with: "title = Two
 lines" }
      }
      cases: Case "empty" { pairwise steps: Do "reload"; }
    }

    suites: Suite "Pay" {
      cases: Case { name: "card"  startsFrom: "Basket/add"  steps: Do "buy" {} }
      // More to come.
    }
  }
}
"""
STEPS = """\
Plan {
  // Owned by the platform team.
  Pool "shop" { elements: Group "buy" { steps: Do "click" { with: "target = #buy" } } }
}
"""


class Editor:
    """The page's side of the calls."""

    def __init__(self, server):
        self.server = server
        self.opened = server.post("open", view="plan")["result"]
        self.schema = self.opened["facts"]["schema"]

    def children(self, node):
        return [child for feature in self.schema[node["class"]] for child in node.get(feature, [])]

    def nodes(self):
        found = list(self.opened["document"]["files"])
        for node in found:
            found += self.children(node)
        return found

    def __getitem__(self, name):
        return next(node for node in self.nodes() if node.get("name") == name)

    def call(self, call, /, **parameters):
        return self.server.call(call, self.opened, **parameters)

    def save(self, **request):
        outcome = self.call("save", **request)
        self.opened["versions"] = outcome.get("versions", self.opened["versions"])
        return outcome

    def meaning(self, value=None):
        """The document without what tells where it was read."""
        value = self.opened["document"]["files"] if value is None else value
        if isinstance(value, dict):
            noise = "id origin short path format source signature".split()
            noise += [] if "class" in value else ["text"]
            return {key: self.meaning(each) for key, each in value.items() if key not in noise and each != []}
        return [self.meaning(each) for each in value] if isinstance(value, list) else value


@pytest.fixture
def shop(weft, serve):
    def start(text=SHOP, *options):
        weft.write("shop.hutn", text)
        weft.write("steps.hutn", STEPS)
        return Editor(serve("shop.hutn", *options))

    return start


def content(download):
    return base64.b64decode(download["base64"])


@pytest.mark.unsanitized
def test_a_save_changes_only_what_was_edited(weft, shop):
    editor = shop()
    editor["Basket"]["name"] = "Cart"
    editor["card"]["name"] = "by card"
    editor["open"]["with"][0]["value"] = '${site}/"home"'
    del editor["title is"]["weak"]
    (weft.folder / "steps.hutn").write_text("// changed meanwhile\n" + STEPS)
    assert editor.save()["file"] == "shop.hutn"
    expected = SHOP.replace('Suite "Basket"', 'Suite "Cart"').replace('"card"', '"by card"').replace("weak ", "")
    assert weft.read("shop.hutn") == expected.replace('${site}"', '${site}/\\"home\\""')
    assert weft.read("steps.hutn").startswith("// changed meanwhile")


@pytest.mark.unsanitized
def test_comments_move_with_their_objects_even_to_another_file(weft, shop):
    editor = shop()
    steps = editor["add"]["steps"]
    editor["shop"]["elements"][0]["steps"].append(steps.pop(0))
    steps.reverse()
    editor["Pay"]["cases"].insert(0, editor["Basket"]["cases"].pop(0))
    editor["Shop"]["with"].append({"name": "note", "value": "a\nb"})
    assert "file" in editor.save()
    assert """
    with:
      "site=http://shop", // no slash
      "user = ann",
      "note = a
b"

    // Before anything is bought.
    suites: Suite "Basket" {
      cases: Case "empty" { pairwise steps: Do "reload"; }
    }

    suites: Suite "Pay" {
      /* The happy path. */
      cases: Case "add" {
        steps:
          weak Check "title is" { with: "title = Two
 lines" },
          // This is slow.
          Do "buy";
      }
      cases: Case { name: "card"  startsFrom: "Basket/add"  steps: Do "buy" {} }
      // More to come.
    }
""" in weft.read(
        "shop.hutn"
    )
    assert '    steps: Do "open" { with: "url = ${site}" } // the home page\n' in weft.read("steps.hutn")


@pytest.mark.unsanitized
def test_a_deleted_step_takes_its_comment_along_and_undo_brings_it_back(weft, shop):
    editor = shop()
    before = copy.deepcopy(editor.opened["document"])
    del editor["add"]["steps"][1]
    editor.save()
    assert weft.read("shop.hutn") == SHOP.replace('          // This is slow.\n          Do "buy";,\n', "")
    editor.opened["document"] = before
    editor.save()
    assert weft.read("shop.hutn") == SHOP


@pytest.mark.unsanitized
def test_a_line_whose_object_is_replaced_stays_one_line_and_findings_cite_no_stale_one(weft, shop):
    text = 'Plan {\n  Data "d" { key: "a"  records: Record { values: "a = 1" }, Record { values: "a = 2" } }\n}'
    editor = shop(text)
    records = editor["d"]["records"]
    records[:] = [records[1], {"class": "Record", "id": "new", "values": [{"name": "a", "value": "3"}]}]
    editor.save()
    assert weft.read("shop.hutn") == text.replace("2", "3").replace("1", "2")
    editor.nodes()[0]["roots"][:0] = [{"class": "Pool", "id": name, "name": ""} for name in "xy"]
    found = [(each["id"], each.get("line", 0)) for each in editor.call("survey")["findings"]]
    assert found == [("x", 0), ("y", 0)]


@pytest.mark.unsanitized
def test_a_default_stays_and_does_not_reach_what_is_new(weft, shop):
    text = 'Plan { // mine\n Check.weak: true;\n Pool "p" { elements: Group "g" { steps: Check "visible"; } } }'
    editor = shop(text)
    editor["g"]["name"] = "h"
    editor.save()
    assert weft.read("shop.hutn") == text.replace('"g"', '"h"')
    editor["h"]["steps"].append({"class": "Check", "id": "new", "name": "hidden"})
    editor.save()
    assert Editor(editor.server).meaning() == editor.meaning()


@pytest.mark.unsanitized
def test_save_as_copies_the_imports_that_were_edited(weft, shop, serve):
    weft.write("shop.hutn", SHOP.replace('"steps.hutn"', '"lib/all.hutn", "other.hutn"'))
    weft.write("lib/all.hutn", 'Plan { imports: "steps.hutn"  Data "users" { file: "users.csv" } }')
    weft.write("lib/steps.hutn", STEPS)
    weft.write("lib/users.csv", "user\nann\n")
    weft.write("other.hutn", 'Plan { Requirement "R1" {} }')
    editor = Editor(serve("shop.hutn"))
    editor["click"]["name"], editor["add"]["name"] = "hover", "put"
    weft.write("lib/steps.hutn", STEPS + "// theirs\n")
    before = {path: path.read_bytes() for path in weft.folder.glob("**/*.*")}
    assert editor.save()["conflict"] == "lib/steps.hutn"
    editor.save(name="mine.hutn")
    assert {path: path.read_bytes() for path in before} == before
    assert weft.read("mine.hutn") == SHOP.replace('"steps.hutn"', '"mine-all.hutn", "other.hutn"').replace(
        '"add"', '"put"'
    )
    assert weft.read("mine-all.hutn") == 'Plan { imports: "mine-steps.hutn"  Data "users" { file: "lib/users.csv" } }'
    assert weft.read("mine-steps.hutn") == STEPS.replace("click", "hover")


@pytest.mark.unsanitized
def test_line_ends_and_encodings_are_kept(weft, shop):
    windows = ("\ufeff" + SHOP.replace("\n", "\r\n")).encode()
    editor = shop(windows)
    editor["Pay"]["name"] = "Zahlen für"
    editor.save()
    assert (weft.folder / "shop.hutn").read_bytes() == windows.replace(b'"Pay"', '"Zahlen für"'.encode())
    editor = shop(SHOP.replace("Pay", "Café").encode("cp1252"), "--encoding", "windows-1252")
    editor["card"]["name"] = "€"
    editor.save()
    assert (weft.folder / "shop.hutn").read_bytes() == SHOP.replace("Pay", "Café").replace("card", "€").encode("cp1252")
    editor["€"]["name"] = "карта"
    editor.save()
    assert "Café/карта" in weft("plan", "expand", "shop.hutn", "--encoding", "windows-1252").stdout


@pytest.mark.unsanitized
@pytest.mark.parametrize("name", ["other.hutn", "other.xmi", "other.json"])
def test_a_converted_plan_is_saved_in_its_own_notation(weft, shop, serve, name):
    shop()
    weft("convert", "shop.hutn", "--reformat", "-o", name)
    editor = Editor(serve(name))
    editor["Pay"]["cases"].append({"class": "Case", "id": "new", "name": "cash"})
    assert [(each["id"], each["message"]) for each in editor.call("survey")["findings"]] == [
        ("new", "'cash' has no steps")
    ]
    editor.save()
    assert weft.read(name).startswith({"xmi": "<?xml", "hutn": "@Spec", "json": "["}[name.split(".")[1]])
    assert "Pay/cash" in weft("plan", "expand", name).stdout


@pytest.mark.unsanitized
def test_parameters_in_short_can_be_edited(weft, shop):
    editor = shop()
    editor["version"]["options"].append({"class": "Option", "id": "new", "name": "a, b"})
    editor.save()
    listed = weft("plan", "expand", "shop.hutn", "--suite", "card").stdout
    assert re.findall(r"\[(.*)\]", listed) == [
        *(f"Browser=IE, version={v}" for v in (21, 22, "a, b")),
        "Browser=Firefox",
    ]


def edit_at_random(editor, chance, kinds):
    nodes = [node for node in editor.nodes() if node["class"] not in ("Parameter", "Option")]
    lists = [
        (node, name) for node in nodes for name in editor.schema[node["class"]] if name not in ("holds", "parameters")
    ]
    owner, feature = chance.choice([(node, name) for node, name in lists if node.get(name)])
    node, kind = chance.choice(owner[feature]), chance.choice(kinds)
    text = "".join(chance.choices(['"', "\\", "\n", "//", "/*", "%1", "é", " ", "}", "x"], k=4))
    if kind == "set" and node["class"] in ("Suite", "Case", "Scenario"):
        changes = {"name": text, "description": text, "tags": [text, "b"], "pairwise": True}
        key = chance.choice(list(changes))
        node.pop(key) if key in node and key != "name" else node.update({key: changes[key]})
    elif kind == "set" and node["class"] in ("Do", "Check"):
        node["with"] = [*node.get("with", [])[1:], {"name": "text", "value": text}]
    elif kind != "set" and node["class"] != "Project":
        if kind in ("move", "delete"):
            owner[feature] = [other for other in owner[feature] if other is not node]
        present = {id(each) for each in editor.nodes()}
        homes = [(o, f) for o, f in lists if id(o) in present and node["class"] in editor.schema[o["class"]][f]]
        home, feature = chance.choice(homes)
        placed = {"class": "Repeat", "times": "2"} if kind == "add" and feature == "steps" else copy.deepcopy(node)
        if kind != "delete":
            home.setdefault(feature, []).insert(chance.randint(0, len(home.get(feature, []))), placed)


@pytest.mark.unsanitized
@pytest.mark.parametrize("seed", range(4))
def test_random_edits_are_read_back_and_only_deleting_loses_a_comment(weft, serve, seed):
    chance = random.Random(seed)
    lines = enumerate(SHOP.replace("Two\n", "Two\\n").split("\n"))
    original = "\n".join(line + chance.choice(["", f" // c{n}.", f"\n/* c{n}. */", "\n"]) for n, line in lines)
    weft.write("shop.hutn", original)
    weft.write("steps.hutn", STEPS)
    server = serve("shop.hutn")
    editor = Editor(server)
    for deletes in (False, False, False, True):
        for _ in range(3):
            edit_at_random(editor, chance, ["move", "move", "copy", "add", "set", "set"] + ["delete"] * 4 * deletes)
        assert "file" in editor.save()
        after = weft.read("shop.hutn") + weft.read("steps.hutn")
        assert Editor(server).meaning() == editor.meaning()
        assert deletes or [mark for mark in re.findall(r"c\d+\.", original) if mark not in after] == []
        assert after.startswith("// The shop's plan.")


@pytest.mark.unsanitized
def test_the_page_cannot_name_a_file_outside_the_plans_folder(weft, serve):
    weft.write("private.csv", "word\nhidden\n")
    weft.write("shared.csv", "word\nopen\n")
    weft.write("plans/plan.hutn", 'Plan { Data "words" { file: "../shared.csv" } }')
    editor = Editor(serve("plans/plan.hutn"))
    assert editor.call("survey")["data"][0]["rows"] == [["open"]]
    for name in ("../private.csv", "a/../../private.csv", "..\\private.csv", str(weft.folder / "private.csv")):
        editor["words"]["file"] = name
        answer = editor.server.post("survey", view="plan", document=editor.opened["document"])
        assert "result" not in answer and "is outside the plan's folder" in answer["log"]


@pytest.mark.unsanitized
def test_the_view_takes_plans_and_nothing_else(weft, serve):
    weft.write("empty.hutn", "Plan {}")
    editor = Editor(serve("empty.hutn"))
    editor.nodes()[0]["roots"].append({"class": "Requirement", "id": "new", "name": "R1"})
    editor.save()
    assert (editor.opened["views"][0]["name"], weft.read("empty.hutn")) == ("plan", 'Plan {\n  Requirement "R1" {}\n}')
    weft.write("bare.emf", "package bare; class Thing {}")
    weft.write("thing.hutn", 'bare { Thing "a" {} }')
    assert [view["name"] for view in serve("thing.hutn", "-m", "bare.emf").post("open")["result"]["views"]] == ["model"]


def test_tests_and_generated_files_are_those_of_the_command_line(weft, serve):
    shutil.copytree(EXAMPLE, weft.folder, dirs_exist_ok=True)
    editor = Editor(serve("plan.hutn"))
    editor["Balance"]["tags"] = ["smoke"]
    selection, words = {"tag": ["smoke"], "suite": ["Account"]}, ["--tag", "smoke", "--suite", "Account"]
    listed = editor.call("tests", selection=selection)["tests"]
    archive = zipfile.ZipFile(
        io.BytesIO(content(editor.call("generate", selection=selection, engine="playwright", name="out.zip")))
    )
    editor.save()
    expanded = weft("plan", "expand", "plan.hutn", "--format", "jsonl", *words).stdout.splitlines()
    assert [test["id"] for test in listed] == [json.loads(line)["id"] for line in expanded] and len(listed) == 4
    weft("plan", "generate", "plan.hutn", "--engine", "playwright", "-o", "out", *words)
    written = {
        str(path.relative_to(weft.folder)): path.read_bytes() for path in weft.folder.glob("out/**/*") if path.is_file()
    }
    assert {name: archive.read(name) for name in archive.namelist()} == written
