"""Generated JUnit classes: the paper's two examples, --run, and names that try to be code."""

import re

import pytest
from support.java import findings, write_classes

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
    assert "@Disabled(\"Repository 'database' has no mapping to code\")" in weft.read("out/TestSharedData.java")
    assert "warning: 3 of the 6 tests in TestSharedData cannot pass and are skipped" in result.stderr


@pytest.mark.unsanitized
@pytest.mark.parametrize(
    "version, code", [(5, PAPER_CODE), (5, BROKEN_CODE), (4, BROKEN_CODE)], ids=["5", "5-broken", "4-broken"]
)
def test_run_reports_the_verdicts(weft, java, paper_views, version, code):
    build(weft, java, code)
    broken = [] if code is PAPER_CODE else ["testCriteriaDecomposedOfTransformer", "testPersistenceManagerHasPersist"]
    options = ["--classes", "classes", "--run", "--junit-version", version, "--package", "arch"]
    output = weft("conform", *paper_views, *options, status=1 if broken else 0).stdout
    assert re.findall(r"\.(\w+) failed", output) == broken
    assert sorted(re.findall(r"\.(\w+) passed", output) + broken) == sorted(DECOMPOSITION_TESTS + SHARED_DATA_TESTS)
    assert output.count(" skipped: ") == 3
    assert (
        not broken
        or "failed: DataAccessor 'persistenceManager' has no method 'persist' [shared-data/attachment]" in output
    )
    assert len(findings(weft, *paper_views, "--classes", "classes")) == len(broken)


def test_a_call_in_a_method_body_is_skipped_and_never_passed(weft, java, example):
    example("layered")
    build(weft, java, {"shop.store.Cache": "class Cache { void fill() { new shop.web.Page().show(); } }"})
    weft("conform", "view.hutn", "--junit", "junit", "--junit-version", 4)
    verdict, reason = java.junit(weft.folder / "junit/TestLayered.java", [weft.folder / "classes"], ".")[
        "testStoreHasNoUpwardUse"
    ]
    assert verdict == "skipped" and "cannot see method bodies" in reason
    assert (
        "Cache.fill creates"
        in weft("conform", "view.hutn", "--classes", "classes", "--junit", "junit", status=1).stdout
    )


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
    verdicts = java.junit(weft.folder / "junit/TestSharedData.java", [weft.folder / "classes"], ".").values()
    failures = [message for verdict, message in verdicts if verdict == "failed"]
    assert len(failures) == len(accessors)
    assert any(f"has no method '{NAMES[0]}'" in message for message in failures)
    assert any(f"has no method '{NAMES[2]}'" in message for message in failures)
    page = weft("conform", view, "--classes", "classes", "--format", "html", status=1).stdout
    assert "<script" not in page and "<b>" not in page
    assert page.count("&lt;script&gt;alert(1)&lt;/script&gt;") >= 3


def test_a_package_must_be_a_name(weft, paper_views):
    result = weft("conform", *paper_views, "--junit", "out", "--package", "a; class B", status=2)
    assert "is not the name of a Java package" in result.stderr
