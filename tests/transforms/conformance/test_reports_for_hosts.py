"""What a code host or a CI server makes of a report: SARIF as GitHub reads it, JSON and JUnit XML."""

import json
import shutil
from xml.etree import ElementTree

import pytest
from support.java import write_classes

pytestmark = pytest.mark.unsanitized

CHECK = ("view.hutn", "--classes", "classes")
BAD = """import shop.web.Page;
/** Not this Page, nor class Bad { Page held; } */
public abstract class Bad
    extends Object
    implements shop.web.Face {
  String text = "Page held; }";
  char brace = '}';
  int size() { int held = 0; return held; }

  Page held;
  static class Inner {
    void take(int number) {}
    void take(
        Page page) {}
  }
}"""


@pytest.fixture
def bad(weft, java, example):
    example("layered")
    write_classes(weft, {"shop.store.Bad": BAD, "shop.web.Face": "public interface Face {}"})
    java.build(weft.folder / "src", weft.folder / "classes")


def sarif(weft, *arguments, status=1):
    (run,) = json.loads(weft("conform", *arguments, "--format", "sarif", status=status).stdout)["runs"]
    return run


def place(result):
    physical = result["locations"][0]["physicalLocation"]
    return physical["artifactLocation"]["uri"], physical["region"]["startLine"]


def test_sarif_has_all_that_github_requires(weft, bad):
    run = sarif(weft, *CHECK)
    assert run["columnKind"] == "unicodeCodePoints"
    for rule in run["tool"]["driver"]["rules"]:
        assert all(rule[text]["text"] for text in ("shortDescription", "fullDescription", "help"))
    assert [place(result) for result in run["results"]] == [("src/shop/store/Bad.java", line) for line in (6, 11, 15)]
    region = run["results"][1]["locations"][0]["physicalLocation"]["region"]
    assert region == {"startLine": 11, "startColumn": 1, "endLine": 11, "endColumn": len("  Page held;") + 1}


def test_fingerprints_survive_moved_lines(weft, java, bad):
    def hashes():
        return [result["partialFingerprints"]["primaryLocationLineHash"] for result in sarif(weft, *CHECK)["results"]]

    before = hashes()
    write_classes(weft, {"shop.store.Bad": "\n\n" + BAD.replace("Page held;\n", "Page  renamed;\n")})
    java.build(weft.folder / "src", weft.folder / "classes")
    assert hashes() == before and len(set(before)) == 3


def test_a_class_without_a_source_is_placed_in_the_view(weft, java, bad):
    write_classes(weft, {"stray.Stray": "class Stray {}"})
    java.build(weft.folder / "src", weft.folder / "classes")
    shutil.rmtree(weft.folder / "src")
    results = sarif(weft, *CHECK)["results"]
    assert {(place(result), result["properties"]["file"]) for result in results} == {
        (("view.hutn", 11), "shop/store/Bad.java"),
        (("view.hutn", 1), "stray/Stray.java"),
    }


@pytest.mark.parametrize("options", [[], ["--run"]])
def test_what_is_accepted_waived_or_remarked_opens_no_alert(weft, bad, options):
    weft.write("view.hutn", weft.read("view.hutn").replace("{", '{ waive: "later" Layer "later" {}', 1))
    weft.write("uses.hutn", 'Uses { Module "web" { package: "shop.web" } Person "buyer" {} }')
    check = ("uses.hutn", *CHECK, "--baseline", "accepted.txt")
    weft("conform", *check, "--create-baseline")
    run = sarif(weft, *check, *options, status=0)
    assert run["results"] == [] and run["properties"] == {"accepted": 3, "waived": 1}
    remarks = [each["message"]["text"] for each in run["invocations"][0]["toolExecutionNotifications"]]
    assert "Person 'buyer' has no mapping to code" in remarks


def test_sarif_keeps_to_the_limit_on_results(weft):
    script = """
        local report = require("weft.findings").new("own")
        for number = 1, 25000 do
          report:add({ rule = "minor", severity = "warning", message = "m" .. number })
        end
        report:add({ rule = "major", severity = "error", message = "{0}" })
        report:write({ format = "sarif" })
    """
    result = weft.script(script)
    results = json.loads(result.stdout)["runs"][0]["results"]
    assert len(results) == 25000 and results[0]["message"]["text"] == "{{0}}"
    assert "only the 25000 most severe of 25001" in result.stderr


@pytest.mark.parametrize(
    "view",
    [
        'Layered { Layer "one" { path: "a" } }',
        'Uses { Module "a" { path: "a" } Module "later" {} }',
        'Uses { Module "a" { path: "aa" } }',
        'Uses { Module "a" { path: "a" } Module "script" { path: "b" } }',
        'Uses { waive: "gone" Module "a" { path: "a" } }',
    ],
)
def test_no_report_looks_green_when_the_check_fails(weft, view):
    weft.write("view.hutn", view)
    weft.write("c/a/x.h", "")
    weft.write("c/b/x.py", "")
    check = ("view.hutn", "--sources", "c")
    assert json.loads(weft("conform", *check, "--format", "json", status=1).stdout)["passed"] is False
    assert ElementTree.fromstring(weft("conform", *check, "--format", "junit", status=1).stdout).get("failures") != "0"
    results = sarif(weft, *check)["results"]
    assert "error" in [result["level"] for result in results]
    assert all((weft.folder / place(result)[0]).is_file() for result in results)
