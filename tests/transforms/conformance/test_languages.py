"""Uses that Kotlin and Java 21 leave outside the constant pool's classes, natively and in the generated tests."""

import re
from pathlib import Path

import pytest
from support.java import findings

COMPILED = Path(__file__).with_name("compiled")
KOTLIN, JAVA_21 = COMPILED / "kotlin/classes", COMPILED / "java21/classes"
LAYERS = """Layered {
  Layer "web" { package: "shop.web"  allowedToUse: Layer "store" }
  Layer "store" { package: "shop.store" }
}"""


def uses(weft, classes, *options):
    rows = weft("deps", classes, "--uses", *options).stdout.splitlines()
    return [" ".join(row.split()) for row in rows if "\tnesting\t" not in row]


@pytest.mark.parametrize(
    "name, expected",
    [
        ("Calls", ["shop.web.WebKt static-call double 9 twice"]),
        ("Reads", ["shop.web.WebKt static-call size 13 getWidth"]),
        ("Nests", ["shop.web.WebKt static-call sum 50 twice"]),
        ("Takes", ["shop.web.Id declared-type find-Kz9eQRg 17"]),
        ("Holds", ["shop.web.Page$Number declared-type <init>", "shop.web.Page$Number declared-type number"]),
        ("Aliases", ["shop.web.Title declared-type name 23"]),
        ("NamesKt", ["shop.web.Page declared-type"]),
        ("Reifies", ["shop.web.Page instanceof test 27"]),
        ("Innocent", []),
    ],
)
def test_what_kotlin_erases_is_a_use(weft, name, expected):
    found = uses(weft, KOTLIN, "--from", f"shop.store.{name}", "--to", "shop.web")
    assert found == [f"shop.store.{name} {use}" for use in expected]


def test_a_sealed_class_does_not_use_its_subclasses(weft):
    assert "shop.store.Rack" not in weft("deps", KOTLIN, "--from", "shop.store.Shelf").stdout


def test_inlined_code_has_the_line_of_its_call(weft):
    assert "shop.store.Dates java.sql.Date new all 40" in uses(weft, KOTLIN, "--to", "java.sql")
    rows = [row.split("\t") for row in weft("deps", KOTLIN, "--uses", "--from", "shop.store").stdout.splitlines()]
    length = len((COMPILED / "kotlin/src/Store.kt").read_text().splitlines())
    assert max(int(row[4] or 0) for row in rows) <= length
    assert {row[4] for row in rows if "$inlined$" in row[0]} == {"", "31"}


def test_kotlin_breaks_the_layers_in_its_own_file(weft):
    weft.write("view.hutn", LAYERS)
    result = weft("conform", "view.hutn", "--classes", KOTLIN, "--exclude", "shop.tools", status=1)
    places = set(re.findall(r"(\w+\.kt(?::\d+)?):", result.stdout))
    assert places == {"Names.kt", "Store.kt", *(f"Store.kt:{line}" for line in [9, 13, 17, 23, 27, 31, 50])}


def test_an_inline_function_can_be_forbidden(weft):
    view = 'Uses { complete: false  forbid: "shop.web.WebKt.twice(int)"  Module "store" { package: "shop.store" } }'
    weft.write("view.hutn", view)
    assert [each["line"] for each in findings(weft, "view.hutn", "--classes", KOTLIN, status=1)] == [9, 50]


def test_the_generated_tests_word_kotlins_uses_alike(weft, java):
    weft.write("view.hutn", LAYERS.replace("Layered {", 'Layered { exclude: "shop.tools"'))
    weft("conform", "view.hutn", "--junit", "junit", "--junit-version", 4)
    verdicts = java.junit(weft.folder / "junit/TestLayered.java", [KOTLIN], weft.folder)
    (failure,) = [message for verdict, message in verdicts.values() if verdict == "failed"]
    assert "shop.store.Calls.double calls shop.web.WebKt.twice (Store.kt:9)" in failure
    assert "shop.store.Takes.find has a declaration with shop.web.Id (Store.kt:17)" in failure
    assert "Web.kt" not in failure


def test_an_enum_label_in_a_pattern_switch_is_a_use(weft):
    assert uses(weft, JAVA_21, "--from", "shop.store.Store", "--to", "shop", "--to", "java.lang.Thread") == [
        "shop.store.Store shop.web.Mode static-read shade 6 DARK",
        "shop.store.Store java.lang.Thread$State static-read shade 6 NEW",
    ]
    assert "shop.store.Shelf shop.web.Mode static-read shade 5 LIGHT" in uses(weft, JAVA_21)
    weft.write("view.hutn", LAYERS)
    messages = [each["message"] for each in findings(weft, "view.hutn", "--classes", JAVA_21, status=1)]
    assert any("shop.store.Store.shade reads shop.web.Mode.DARK" in message for message in messages)
