"""Generated JUnit classes: the paper's two examples, the words of a failure, and names that try to be code."""

import re

import pytest
from support.java import JUNIT4, failures, findings, verdicts, write_classes

pytestmark = pytest.mark.unsanitized

PAPER_CODE = {
    "x.criteria.criteriamodifier.Modifier": "public class Modifier {}",
    "x.criteria.transformer.Transformer": "public class Transformer {}",
    "x.data.PersistenceManager": "public class PersistenceManager { void find() {} void persist() {} }",
    "x.data.QueryingEntityManager": "public class QueryingEntityManager { void getResultList() {} }",
}
BROKEN_CODE = {
    **{name: text for name, text in PAPER_CODE.items() if "transformer" not in name},
    "x.transformer.Transformer": "public class Transformer {}",
    "x.data.PersistenceManager": "public class PersistenceManager { void find() {} }",
}
DECOMPOSITION_TESTS = [
    "testXDecomposedOfCriteria",
    "testCriteriaDecomposedOfCriteriamodifier",
    "testCriteriaDecomposedOfTransformer",
]
SHARED_DATA_TESTS = [
    "testPersistenceManagerHasFind",
    "testPersistenceManagerHasPersist",
    "testQueryingEntityManagerHasGetResultList",
]


@pytest.fixture
def paper_views(shared):
    return [shared / "cases/archt/decomposition.hutn", shared / "cases/archt/shared-data.hutn"]


def build(weft, java, classes):
    write_classes(weft, classes)
    java.build(weft.folder / "src", weft.folder / "classes")


def enabled_tests(source):
    return dict(re.findall(r"@Test\n  public void (\w+)\(\) {\n(.*?)\n  }", source, re.S))


def test_the_papers_views_give_the_papers_methods(weft, paper_views):
    result = weft("conform", *paper_views, "--junit", "out")
    tests = enabled_tests(weft.read("out/TestDecomposition.java"))
    assert {name: body.count("assert") for name, body in tests.items()} == dict.fromkeys(DECOMPOSITION_TESTS, 3)
    assert weft.read("out/TestDecomposition.java").count("@Test") == 3
    assert list(enabled_tests(weft.read("out/TestSharedData.java"))) == SHARED_DATA_TESTS
    assert weft.read("out/TestSharedData.java").count("@Test") == 3
    assert "// No static check can settle what Repository 'database' does" in weft.read("out/TestSharedData.java")
    assert "warning" not in result.stderr


@pytest.mark.parametrize("name", ["Decomposition", "SharedData"])
def test_the_papers_tests_come_first_and_bring_no_reader_of_method_bodies(weft, paper_views, name):
    weft("conform", *paper_views, "--junit", "out")
    tests, helpers = weft.read(f"out/Test{name}.java").split("// The tests end here.")
    assert "private" not in tests and "@Test" not in helpers
    assert "BodyReader" not in helpers and "Kotlin" not in helpers


@pytest.mark.parametrize(
    "version, code", [(5, PAPER_CODE), (5, BROKEN_CODE), (4, BROKEN_CODE)], ids=["5", "5-broken", "4-broken"]
)
def test_run_reports_the_verdicts(weft, java, paper_views, version, code):
    build(weft, java, code)
    broken = [] if code is PAPER_CODE else ["testCriteriaDecomposedOfTransformer", "testPersistenceManagerHasPersist"]
    options = ["--classes", "classes", "--run", "--junit-version", version, "--package", "arch"]
    notes = findings(weft, *paper_views, *options, severity="note", status=1 if broken else 0)
    by_test = {note["properties"]["test"].rpartition(".")[2]: note for note in notes}
    assert {name: note["properties"]["verdict"] for name, note in by_test.items()} == {
        name: "failed" if name in broken else "passed" for name in DECOMPOSITION_TESTS + SHARED_DATA_TESTS
    }
    if broken:
        assert by_test[broken[1]]["message"].endswith("DataAccessor 'persistenceManager' has no method 'persist'")
    assert len(findings(weft, *paper_views, "--classes", "classes")) == len(broken)


def test_a_call_in_a_method_body_fails_in_the_words_of_the_native_check(weft, java, example):
    example("layered")
    build(weft, java, {"shop.store.Cache": "class Cache {\n void fill() { new shop.web.Page().show(); } }"})
    failed = failures(verdicts(weft, java, weft.read("view.hutn"), "classes"))
    assert list(failed) == ["testStoreHasNoUpwardUse"]
    assert "[shop.store.Cache.fill creates shop.web.Page (Cache.java:3)]" in failed["testStoreHasNoUpwardUse"]


def test_a_method_of_object_is_no_attachment(weft, java):
    build(weft, java, PAPER_CODE)
    view = """SharedData { Repository "r" {} DataAccessor "a" { class: "x.data.PersistenceManager"
        attachments: DataWrite "notify" { repository: Repository "r" } } }"""
    assert list(failures(verdicts(weft, java, view, "classes"))) == ["testAHasNotify"]


@pytest.mark.parametrize("rights, expected", [('Module "c"', []), ("", ["testAHasNoUndeclaredUse"])])
def test_a_class_of_two_parts_may_do_what_either_may(weft, java, rights, expected):
    build(weft, java, {"p.ab.A": "class A { Object make() { return new p.c.C(); } }", "p.c.C": "public class C {}"})
    view = f"""Uses {{ off: "overlap"  Module "a" {{ package: "p.a*" }}
        Module "b" {{ package: "p.*b"  {rights and "uses: " + rights} }}  Module "c" {{ package: "p.c" }} }}"""
    assert list(failures(verdicts(weft, java, view, "classes"))) == expected
    assert len(findings(weft, "view.hutn", "--classes", "classes")) == len(expected)


def test_a_cycle_is_shown_with_a_use_for_each_step(weft, java):
    code = {f"p.{a}.K": f"public class K {{ Object f() {{ return new p.{b}.K(); }} }}" for a, b in ("ab", "bc", "ca")}
    build(weft, java, code)
    view = """Decomposition { acyclic: true  acyclicPackages: true  Module "a" { package: "p.a" }
        Module "rest" { submodules: Module "b" { package: "p.b" }, Module "c" { package: "p.c" } } }"""
    failed = failures(verdicts(weft, java, view, "classes"))
    assert set(failed) == {"testElementsFormNoCycle", "testPackagesFormNoCycle"}
    steps = "p.a.K.f creates p.b.K (K.java:2); p.c.K.f creates p.a.K (K.java:2)"
    assert f"[a -> rest -> a: {steps}]" in failed["testElementsFormNoCycle"]
    assert "[p.a -> p.b -> p.c -> p.a: " in failed["testPackagesFormNoCycle"]


def test_that_one_class_lies_in_another_is_no_use(weft, java):
    build(weft, java, {"p.Outer": "class Outer { static class Inner { Outer outer; } }"})
    view = """Uses { Module "outer" { class: "p.Outer"  uses: Module "inner" }
        Module "inner" { class: "p.Outer.Inner"  uses: Module "outer" } }"""
    assert list(failures(verdicts(weft, java, view, "classes"))) == ["testOuterMakesEveryDeclaredUse"]
    assert [each["rule"] for each in findings(weft, "view.hutn", "--classes", "classes")] == ["uses/unused"]
    view = """Decomposition { acyclic: true  Module "a" { class: "p.Outer" } Module "b" { class: "p.Outer.Inner" } }"""
    assert failures(verdicts(weft, java, view, "classes")) == {}


def test_a_view_of_hundreds_of_layers_compiles(weft, java):
    count = 300
    code = {f"p{number}.K": "public class K {}" for number in range(count)}
    build(weft, java, {**code, "p200.K": "public class K { Object f() { return new p7.K(); } }"})
    layers = [f'Layer "l{n}" {{ package: "p{n}"  allowedToUse: Layer "l{n + 1}" }}' for n in range(count - 1)]
    view = "Layered { strict: true " + "\n".join(layers) + f' Layer "l{count - 1}" {{ package: "p{count - 1}" }} }}'
    assert list(failures(verdicts(weft, java, view, "classes"))) == ["testL200HasNoUpwardUse"]


def test_the_shared_helpers_are_java_8(weft, java, example):
    example("uses")
    weft("conform", "view.hutn", "--junit", "junit", "--junit-version", 4, "--forbid", "java.sql")
    java.compiled([weft.folder / "junit/TestUses.java"], "--release", "8", "-Xlint:all,-path", "-Werror", "-cp", JUNIT4)


NAMES = [
    '"); System.exit(7); //',
    "*/ class X {} /*",
    "\\u0022 + 1 \\",
    "a\n\nb\r",
    "<script>alert(1)</script>",
    "{1} %s 𝒳",
    "class",
    "NONE",
]


def hutn_string(text):
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n").replace("\r", "\\r") + '"'


def test_names_stay_text_in_java_and_html(weft, java):
    build(weft, java, PAPER_CODE)
    accessor = """DataAccessor NAME { class: "x.data.PersistenceManager"
        attachments: DataRead NAME { repository: Repository "r" } }"""
    accessors = [accessor.replace("NAME", hutn_string(name)) for name in NAMES]
    view = weft.write('a"<b>\\u000a.hutn', 'SharedData { Repository "r" {} ' + "\n".join(accessors) + "}")
    weft("conform", view, "--junit", "junit", "--junit-version", 4)
    failed = failures(java.junit(weft.folder / "junit/TestSharedData.java", [weft.folder / "classes"], ".")).values()
    assert len(failed) == len(accessors)
    assert any(f"has no method '{NAMES[0]}'" in message for message in failed)
    assert any(f"has no method '{NAMES[2]}'" in message for message in failed)
    page = weft("conform", view, "--classes", "classes", "--format", "html", status=1).stdout
    assert "<script" not in page and "<b>" not in page
    assert page.count("&lt;script&gt;alert(1)&lt;/script&gt;") >= 3


def test_a_package_must_be_a_name(weft, paper_views):
    result = weft("conform", *paper_views, "--junit", "out", "--package", "a; class B", status=2)
    assert "is not the name of a Java package" in result.stderr
