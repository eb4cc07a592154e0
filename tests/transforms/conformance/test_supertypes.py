"""Generalization and data-model views, where a class has several supertypes or one that was not given."""

import shutil

import pytest
from support.java import findings, write_classes

CLASSES = {
    "api.Plugin": "public interface Plugin {}",
    "lib.Base": "public class Base implements api.Plugin { String secret; }",
    "shop.Order": "public class Order extends lib.Base { int total; api.Plugin plugin() { return null; } }",
}
PLUGIN = 'Module "plugin" { class: "api.Plugin" external: true %s }'
VIEWS = {
    "undeclared-subtype": 'Generalization { %s Module "other" { class: "shop.Other" } }' % (PLUGIN % "complete: true"),
    "undeclared-supertype": 'Generalization { %s Module "order" { class: "shop.Order" } }' % (PLUGIN % ""),
    "undeclared-field": 'DataModel { Entity "order" { class: "shop.Order" attributes: Attribute "total" {} } }',
}


def build(weft, java, classes):
    write_classes(weft, classes)
    java.build(weft.folder / "src", weft.folder / "libraries")
    shutil.move(weft.folder / "libraries/shop", weft.folder / "classes/shop")


def failures(weft, java, libraries=()):
    weft("conform", "view.hutn", "--junit", "junit", "--junit-version", 4)
    (source,) = (weft.folder / "junit").iterdir()
    verdicts = java.junit(source, [weft.folder / "classes"], weft.folder, libraries).values()
    return [message for verdict, message in verdicts if verdict != "passed"]


@pytest.mark.unsanitized
@pytest.mark.parametrize("criterion", VIEWS)
def test_a_supertype_that_was_not_given_is_no_pass(weft, java, criterion):
    build(weft, java, {**CLASSES, "shop.Other": "class Other {}"})
    weft.write("view.hutn", VIEWS[criterion])
    (found,) = findings(weft, "view.hutn", "--classes", "classes")
    assert found["rule"].endswith(criterion) and found["category"] == "not-checked" and "lib.Base" in found["message"]
    (failure,) = failures(weft, java)
    assert "not checked" in failure and "lib.Base" in failure
    (found,) = findings(weft, "view.hutn", "--classes", "classes", "--classpath", "libraries")
    assert found["rule"].endswith(criterion) and found["category"] == "divergence"
    (failure,) = failures(weft, java, [weft.folder / "libraries"])
    assert f"/{criterion}]" in failure


def test_a_library_hides_no_subtype_of_the_code(weft, java):
    build(weft, java, {**CLASSES, "shop.Other": "class Other {}"})
    weft.write("view.hutn", 'Generalization { Module "other" { class: "shop.Other" complete: true } }')
    assert findings(weft, "view.hutn", "--classes", "classes") == []


@pytest.mark.unsanitized
@pytest.mark.parametrize(
    "view",
    [
        """Generalization { off: "undeclared-supertype"  Module "order" { class: "shop.Order" }
          Module "plugin" { class: "api.Plugin" external: true extends: Module "order" } }""",
        """DataModel { Entity "order" { class: "shop.Order" }
          Entity "plugin" { class: "api.Plugin" external: true attributes: Attribute "id" {} } }""",
    ],
)
def test_what_is_said_of_an_external_element_needs_its_classes(weft, java, view):
    build(weft, java, CLASSES)
    weft.write("view.hutn", view)
    (found,) = findings(weft, "view.hutn", "--classes", "classes")
    assert found["category"] == "not-checked" and "'plugin' were not read" in found["message"]
    assert ["were not read" in failure for failure in failures(weft, java)] == [True]


def test_source_files_show_no_supertypes(weft):
    weft.write("src/a/a.c", "")
    weft.write("src/b/b.c", "")
    weft.write("view.hutn", 'Generalization { Module "a" { path: "a" } Module "b" { path: "b" extends: Module "a" } }')
    assert [each["category"] for each in findings(weft, "view.hutn", "--sources", "src")] == ["not-checked"] * 2


def test_a_baseline_accepts_only_the_supertypes_and_subtypes_that_there_were(weft, java):
    def compile_with(body):
        write_classes(weft, {"shop.A": "interface A {}", "shop.B": "interface B {}", "shop.C": body})
        java.build(weft.folder / "src", weft.folder / "classes")

    modules = (f'Module "{name}" {{ class: "shop.{name}" complete: true }}' for name in "ABC")
    weft.write("view.hutn", "Generalization { %s }" % " ".join(modules))
    arguments = ["view.hutn", "--classes", "classes", "--baseline", "accepted.txt"]
    compile_with("class C implements A { A one = new A() {}; }")
    weft("conform", *arguments, "--create-baseline")
    compile_with("class C implements A, B { A one = new A() {}, two = new A() {}; }")
    assert {each["key"] for each in findings(weft, *arguments)} == {
        "generalization/undeclared-subtype shop.C A",
        "generalization/undeclared-supertype shop.C B",
    }
