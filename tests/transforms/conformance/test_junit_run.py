"""--run: the verdicts of the generated tests beside those of the native check, and the tests under Maven."""

import json
import shutil
import subprocess

import pytest
from support import ROOT
from support.java import JUNIT4, QUICK, failures, files_under, findings, verdicts, write_archive, write_classes

pytestmark = pytest.mark.unsanitized

LAYERS = 'Layered { Layer "web" { package: "shop.web"  allowedToUse: Layer "store" } Layer "store" { package: "shop.store" } }'
CODE = {
    "shop.web.Page": "public class Page { public void show() {} }",
    "shop.store.Store": "public class Store { void save() { new shop.web.Page().show(); } }",
}
RUN = ["view.hutn", "--run", "--junit-version", 4]


@pytest.fixture
def upward(weft, java):
    weft.write("view.hutn", LAYERS)
    write_classes(weft, CODE)
    java.build(weft.folder / "src", weft.folder / "classes")


def verdicts_of_run(result):
    found = [each for each in json.loads(result.stdout)["findings"] if "test" in (each.get("properties") or {})]
    return {each["properties"]["test"].split(".")[1]: each["properties"]["verdict"] for each in found}


def test_a_violation_that_both_find_is_one_error(weft, upward):
    result = weft("conform", "view.hutn", "--classes", "classes", "--junit", "t", "--run", status=1)
    assert result.stdout.count("error: ") == 1 and " passed" not in result.stdout
    assert "note: TestLayered.testStoreHasNoUpwardUse failed: Layer 'store' may not use Layer 'web': " in result.stdout
    assert "JUnit 5: 2 passed, 1 failed, 0 skipped\n" in result.stderr


def test_a_baseline_accepts_the_violation_and_not_the_test(weft, java, upward):
    run = ["conform", *RUN, "--classes", "classes", "--baseline", "accepted.txt"]
    weft(*run, "--create-baseline")
    assert "TestLayered" not in weft.read("accepted.txt")
    write_classes(weft, {"shop.store.Cache": "class Cache { shop.web.Page page; }"})
    java.build(weft.folder / "src", weft.folder / "classes")
    (found,) = findings(weft, *run[1:])
    assert found["properties"]["source"] == "shop.store.Cache"


def test_a_baseline_of_format_1_accepts_what_a_test_stood_for(weft, upward):
    weft.write("accepted.txt", "layered/upward-use TestLayered.testStoreHasNoUpwardUse\n")
    weft("conform", *RUN, "--classes", "classes", "--baseline", "accepted.txt")


def test_a_test_that_fails_alone_is_an_error_that_no_new_baseline_accepts(weft, upward):
    shutil.copytree(ROOT / "examples/viewpoints/naming", weft.folder / "naming")
    weft.write("naming/junit.java.tpl", weft.read("naming/junit.java.tpl").replace("!name.endsWith", "name.endsWith"))
    weft.write("view.hutn", 'Naming { Family "pages" { package: "shop.web"  suffix: "Page" } }')
    options = ["--viewpoints", "naming", "--classes", "classes", "--baseline", "accepted.txt", "--create-baseline"]
    (found,) = findings(weft, *RUN, *options)
    assert (found["rule"], found["properties"]["test"]) == ("naming/suffix", "TestNaming.testPagesEndInPage")


def test_what_only_the_native_check_can_judge_fails_nothing(weft, example):
    example("deployment")
    weft.write("lua/a/init.lua", 'require("b")')
    weft.write("lua/b/init.lua", "")
    weft.write("uses.hutn", 'Uses { Module "a" { path: "a"  uses: Module "b" } Module "b" { package: "b" } }')
    result = weft("conform", "uses.hutn", *RUN, "--sources", "lua")
    assert "left to the native check" in result.stderr and "Test" not in result.stdout


def test_a_long_class_path_with_blanks_and_quotes(weft, upward):
    folder = "l i\"b's \\ #é" + "x" * 80
    for number in range(1300):
        write_archive(weft.folder / folder / f"{number}.jar", {"a.txt": ""})
    shutil.move(weft.folder / "classes", weft.folder / folder / "a:b")
    options = ["--classes", f"{folder}/a:b", "--classpath", f"{folder}/*", "--junit-jars", f"{JUNIT4}:{folder}/*"]
    result = weft("conform", *RUN, *options, "--junit", f"{folder}/tests", "--format", "json", status=1)
    assert verdicts_of_run(result) == {
        "testStoreHasNoUpwardUse": "failed",
        "testWebExists": "passed",
        "testStoreExists": "passed",
    }


def prefixed(prefix, entries):
    return {prefix + name: content for name, content in entries.items()}


@pytest.mark.parametrize("archive", ["app.war", "boot.jar", "app.jmod"])
def test_the_tests_open_what_no_class_loader_does(weft, java, upward, archive):
    web, store = (files_under(weft.folder / "classes", f"shop/{name}/*") for name in ("web", "store"))
    if archive == "app.jmod":
        content = write_archive(weft.folder / archive, prefixed("classes/", {**web, **store}))
        (weft.folder / archive).write_bytes(b"JM\1\0" + content)
    else:
        top = "WEB-INF" if archive == "app.war" else "BOOT-INF"
        inner = write_archive(weft.folder / "store.jar", store)
        write_archive(weft.folder / archive, {**prefixed(f"{top}/classes/", web), f"{top}/lib/store.jar": inner})
    assert list(failures(verdicts(weft, java, LAYERS, archive))) == ["testStoreHasNoUpwardUse"]
    view = """SharedData { Repository "r" {} DataAccessor "a" { class: "shop.store.Store"
        attachments: DataWrite "save" { repository: Repository "r" } } }"""
    assert verdicts(weft, java, view, archive)["testAHasSave"] == ("passed", "")


def multi_release(weft, java, manifest):
    """A jar whose class for Java 11 alone has the upward use."""
    later = prefixed("META-INF/versions/11/", files_under(weft.folder / "classes", "shop/store/*"))
    write_classes(weft, {"shop.store.Store": "public class Store {}"})
    java.build(weft.folder / "src", weft.folder / "classes")
    entries = {"META-INF/MANIFEST.MF": manifest, **files_under(weft.folder / "classes"), **later}
    write_archive(weft.folder / "app.jar", {**entries, "data/empty.jar": "", "data/text.jar": "no archive"})


@pytest.mark.parametrize(
    "manifest, expected",
    [("Multi-Release: true\r\n", ["testStoreHasNoUpwardUse"]), ("A: b\r\n\r\nMulti-Release: true\r\n", [])],
)
def test_only_its_manifest_makes_a_jar_multi_release(weft, java, upward, manifest, expected):
    multi_release(weft, java, manifest)
    assert list(failures(verdicts(weft, java, LAYERS, "app.jar"))) == expected
    assert len(findings(weft, "view.hutn", "--classes", "app.jar")) == len(expected)


def test_the_tests_read_the_release_that_is_asked_for(weft, java, upward):
    multi_release(weft, java, "Multi-Release: true\n")
    assert "3 passed, 0 failed" in weft("conform", *RUN, "--classes", "app.jar", "--release", 9).stderr


def test_a_jar_that_is_cut_short_inside_another_fails(weft, java, upward):
    inner = write_archive(weft.folder / "inner.jar", files_under(weft.folder / "classes"))
    write_archive(weft.folder / "app.jar", {**files_under(weft.folder / "classes"), "lib/inner.jar": inner[:-40]})
    assert all("not checked: cannot read" in message for _, message in verdicts(weft, java, LAYERS, "app.jar").values())


JUNIT_DEPENDENCY = (
    "<dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version><scope>test</scope>"
    "</dependency></dependencies>"
)


@pytest.mark.thorough
def test_under_surefire_the_tests_find_the_modules_of_the_build(weft, monkeypatch):
    monkeypatch.setenv("MAVEN_OPTS", " ".join(QUICK))
    shutil.copytree(ROOT / "examples/maven", weft.folder, dirs_exist_ok=True)
    weft.write("web/pom.xml", weft.read("web/pom.xml").replace("</dependencies>", JUNIT_DEPENDENCY))
    weft("conform", "layers.hutn", "--junit", "web/src/test/java", "--junit-version", 4, "--package", "shop")
    weft.write("web/src/test/java/shop/Fixture.java", "package shop; class Fixture {}")

    def package(*options):
        command = ["mvn", "-q", "-B", "-o", "-Dmaven.repo.local=/usr/share/maven-repo", *options, "package"]
        return subprocess.run(command, cwd=weft.folder, capture_output=True, text=True)

    result = package("-DforkCount=0")
    assert result.returncode == 0, result.stdout
    store = "core/src/main/java/shop/store/Store.java"
    weft.write(store, weft.read(store).replace("return key;", "return shop.orders.Orders.latest();"))
    result = package()
    assert result.returncode == 1 and "calls shop.orders.Orders.latest (Store.java:5)" in result.stdout
