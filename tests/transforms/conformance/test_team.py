"""What a team needs around the check: baselines, reports, mappings, recovered views, and builds."""

import json
import shutil
import subprocess
import xml.etree.ElementTree as ElementTree

import pytest
from support import ROOT
from support.java import QUICK, files_under, findings, write_archive, write_classes

CHECK = ("view.hutn", "--classes", "classes")
CACHE = """public class Cache {
  Runnable fill() {
    return new Runnable() {
      public void run() { new shop.web.Page(); }
    };
  }
}"""


@pytest.fixture
def build(weft, java, example):
    """Adds classes to the layered example."""
    example("layered")

    def add(classes):
        write_classes(weft, classes)
        shutil.rmtree(weft.folder / "classes")
        java.build(weft.folder / "src", weft.folder / "classes")

    return add


def rules(weft, *arguments, **options):
    return [each["rule"] for each in findings(weft, *arguments, **options)]


def test_a_finding_names_the_source_class_member_and_line(weft, build):
    build({"shop.store.Cache": CACHE})
    assert weft("conform", *CHECK, status=1).stdout.splitlines() == [
        "src/shop/store/Cache.java:5: error: Layer 'store' may not use Layer 'web', which is above it "
        "(cycle store -> web -> domain/orders -> store): "
        "shop.store.Cache.fill creates shop.web.Page [layered/upward-use]",
        "  view.hutn:11:3: Layer 'store' is declared here",
    ]


def test_a_baseline_accepts_and_only_shrinks(weft, build):
    check = (*CHECK, "--baseline", "accepted.txt")
    build({"shop.store.Cache": CACHE, "shop.store.Old": "class Old { shop.web.Page page; }"})
    assert "--create-baseline writes one" in weft("conform", *check, status=2).stderr
    weft("conform", *check, "--create-baseline")
    created = weft.read("accepted.txt")
    assert created.splitlines()[2:] == [
        "layered/upward-use shop.store.Cache -> shop.web.Page | [store -> web] | new",
        "layered/upward-use shop.store.Old -> shop.web.Page | [store -> web] | field-type",
    ]
    build({"shop.store.Cache": "\n\n" + CACHE, "shop.store.Old": "class Old {}"})
    assert "accepted findings that are fixed: 1" in weft("conform", *check).stderr
    build({"shop.store.New": "class New { shop.web.Page page; }"})
    assert "only shrinks" in weft("conform", *check, "--create-baseline", status=2).stderr
    weft("conform", *check, "--prune-baseline", "--off", "upward-use")
    assert weft.read("accepted.txt") == created
    assert [each["properties"]["source"] for each in findings(weft, *check, "--prune-baseline")] == ["shop.store.New"]
    assert weft.read("accepted.txt").splitlines() == created.splitlines()[:3]


def test_reports(weft, build):
    build({"shop.store.Cache": CACHE})
    (weft.folder / ".git").mkdir()
    result = weft(
        "conform", "../view.hutn", "--classes", ".", "--format", "sarif", status=1, cwd=weft.folder / "classes"
    )
    (found,) = json.loads(result.stdout)["runs"][0]["results"]
    region = {"startLine": 5, "startColumn": 1, "endLine": 5, "endColumn": 49}
    location = {"artifactLocation": {"uri": "src/shop/store/Cache.java"}, "region": region}
    assert found["locations"] == [{"physicalLocation": location}]
    weft("conform", *CHECK, "-o", "report.xml", status=1)
    failed = ElementTree.parse(weft.folder / "report.xml").findall(".//testcase[failure]")
    assert [case.get("name") for case in failed] == ["layered/upward-use"]
    weft("conform", *CHECK, "-o", "report.html", status=1)
    assert weft.read("report.html").count('class="edge violation"') == 1


def test_excluding_forbidding_and_switching_off(weft, build):
    build({"shop.store.Made": "public @interface Made {}", "shop.store.Cache": "@Made " + CACHE})
    for pattern in ["@..Made", "shop.store.Cache", "..Cach*"]:
        assert rules(weft, *CHECK, "--exclude", pattern) == []
    assert rules(weft, *CHECK, "--exclude", "shop.gone", "--off", "layered/upward-use") == ["layered/exists"]
    assert rules(weft, *CHECK, "--forbid", "java.io", "--off", "upward-use") == ["layered/forbidden"]
    assert "did you mean 'upward-use'?" in weft("conform", *CHECK, "--off", "upwards-use", status=2).stderr


def test_the_longest_match_wins_and_a_slip_is_pointed_out(weft, build):
    layers = 'Layer "rest" { package: "shop"  allowedToUse: Layer "store" } Layer "store" { package: "%s" }'
    weft.write("view.hutn", 'Layered { waive: "later" %s Layer "later" {} }' % (layers % "shop.store"))
    assert rules(weft, *CHECK) == []
    weft.write("view.hutn", "Layered { %s }" % (layers % "shop.stor"))
    assert "has no code for package 'shop.stor'; did you mean 'shop.store'?" in weft("conform", *CHECK, status=1).stdout
    weft.write("view.hutn", "Layered { %s }" % (layers % "store"))
    assert "did you mean 'shop.store', or '..store'?" in weft("conform", *CHECK, status=1).stdout
    weft.write("view.hutn", "Layers { %s }" % (layers % "shop.store"))
    assert weft("conform", *CHECK, status=2).stderr.startswith("view.hutn:1:1: error: 'Layers' is no viewpoint; did")


@pytest.mark.parametrize("options", [[], ["--run"]])
def test_a_package_may_be_written_as_in_an_import(weft, build, options):
    build({"shop.store.Cache": "class Cache { shop.web.Page page; }", "shop.store.sql.Rows": "class Rows {}"})
    weft.write("view.hutn", weft.read("view.hutn").replace('"shop.store"', '"shop.store.*"'))
    assert set(rules(weft, *CHECK, *options)) == {"layered/upward-use"}


def test_a_library_is_linked_but_not_judged(weft, java):
    write_classes(weft, {"lib.Base": "public class Base { java.sql.Date day; public void find() {} }"})
    write_classes(weft, {"app.Finder": "public class Finder extends lib.Base {}"})
    java.build(weft.folder / "src", weft.folder / "all")
    shutil.copytree(weft.folder / "all/app", weft.folder / "classes/app")
    write_archive(weft.folder / "lib.jar", files_under(weft.folder / "all", "lib/*"))
    weft.write(
        "view.hutn",
        """SharedData { complete: true  forbid: "java.sql"  Repository "r" {}
          DataAccessor "a" { class: "app.Finder"  attachments: DataRead "find" { repository: Repository "r" } } }""",
    )
    assert "if it comes from lib.Base, give that with --classpath" in weft("conform", *CHECK, status=1).stdout
    assert rules(weft, *CHECK, "--classpath", "lib.jar") == []


@pytest.mark.parametrize("viewpoint", ["decomposition", "layered", "uses"])
def test_a_recovered_view_fits_its_code(weft, build, viewpoint):
    weft("conform", "--recover", viewpoint, "--classes", "classes", "-o", "view.hutn")
    assert weft.read("view.hutn").count('"shop.') == 6
    assert rules(weft, *CHECK) == []
    build({"shop.store.Cache": CACHE})
    expected = {"decomposition": [], "layered": ["layered/upward-use"], "uses": ["uses/undeclared-use"]}
    assert rules(weft, *CHECK) == expected[viewpoint]


def test_recovery_counts_references_to_classes_that_were_not_given(weft, build):
    build({"shop.store.Cache": CACHE, "shop.web.Other": "class Other {}"})
    (weft.folder / "classes/shop/web/Page.class").unlink()
    weft("conform", "--recover", "uses", "--classes", "classes", "-o", "view.hutn")
    assert 'Module "store" {\n    package: "shop.store"\n    uses: Module "web"\n' in weft.read("view.hutn")


def test_includes_are_read_as_a_compiler_would(weft):
    weft.write("c/include/api/a.h", "\n")
    weft.write("c/src/near.h", "\n")
    weft.write(
        "c/src/main.cpp",
        b'\xef\xbb\xbf#include <api/a.h>\r\n/* \r\n#include "no1.h"\r\n*/ // \\\r\n#include "no2.h"\r\n'
        b'#if 0\r\n#include "no3.h"\r\n#else\r\n  #  include "near.h"\r\n#endif\r\n'
        b'auto s = R"x(\r\n#include "no4.h"\r\n)x";\r\n#include <vector>\r\n',
    )
    rows = [line.split("\t") for line in weft("deps", "--sources", "c", "--uses").stdout.splitlines()]
    assert [(row[1], row[4]) for row in rows] == [("include/api/a.h", "1"), ("src/near.h", "9"), ("vector", "14")]


@pytest.mark.unsanitized
def test_maven_verify_fails_on_an_upward_call_in_a_method_body(weft, monkeypatch):
    monkeypatch.setenv("MAVEN_OPTS", " ".join(QUICK))
    shutil.copytree(ROOT / "examples/maven", weft.folder, dirs_exist_ok=True)
    command = ["mvn", "-q", "-B", "-o", "-Dmaven.repo.local=/usr/share/maven-repo", f"-Dweft={weft.program}", "verify"]

    def verify():
        return subprocess.run(command, cwd=weft.folder, capture_output=True, text=True)

    result = verify()
    assert result.returncode == 0 and "3 classes: no errors" in result.stdout + result.stderr
    store = "core/src/main/java/shop/store/Store.java"
    weft.write(store, weft.read(store).replace("return key;", "return shop.orders.Orders.latest();"))
    result = verify()
    assert result.returncode == 1 and f"{store}:5: error: Layer 'store' may not use Layer 'orders'" in result.stdout


def test_one_package_makes_no_layers(weft):
    weft.write("src/only/a.c", '#include "b.h"\n')
    weft.write("src/only/b.h", "")
    assert "there is one package" in weft("conform", "--recover", "layered", "--sources", "src", status=2).stderr


def test_a_finding_is_placed_in_the_main_source_not_in_a_namesake_among_tests(weft, java):
    write_classes(weft, {"shop.Store": "class Store { java.sql.Date day; }"}, "store/src/main/java")
    weft.write("a/src/test/java/shop/Store.java", "\n")
    java.build(weft.folder / "store/src", weft.folder / "dist")
    weft.write("view.hutn", 'Uses { forbid: "java.sql" }')
    assert [each["file"] for each in findings(weft, "view.hutn", "--classes", "dist")] == [
        "store/src/main/java/shop/Store.java"
    ]
