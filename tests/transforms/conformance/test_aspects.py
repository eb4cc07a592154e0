"""Where an aspect's marker must be."""

import pytest
from support.both_checks import compile_classes, errors, failed_tests, named

pytestmark = pytest.mark.unsanitized

TRANSACTIONAL = "@org.springframework.transaction.annotation.Transactional"
OWN = {
    "a.Tx": "public class Tx { void around() {} }",
    "a.Mark": "public @interface Mark {}",
    "a.Kept": "@java.lang.annotation.Inherited public @interface Kept {}",
    "a.Composed": "@Mark @Kept public @interface Composed {}",
}


def view(marker, features=""):
    return f"""Aspects {{ Module "svc" {{ package: "a.svc" }}
      Aspect "tx" {{ class: "a.Tx" marker: "{marker}" {features} crosscuts: Module "svc" }} }}"""


def build(weft, java, classes):
    compile_classes(weft, java, {**OWN, **{f"a.svc.{name}": text for name, text in classes.items()}})


def unmarked(weft, java, text):
    found = errors(weft, text)
    assert set(found) <= {"marker"}
    places = sorted(message.split("but a.svc.")[1].split(" has no")[0] for message in found.get("marker", []))
    failures = [message.replace("$", ".") for message in failed_tests(weft, java).values()]
    assert named(failures, r"a\.svc\.(\w[\w.]*)") == named(places, r"^((?:\.?[A-Z]\w*)+)")
    return places


def test_every_class_needs_the_marker(weft, java):
    build(weft, java, {"S": f"{TRANSACTIONAL} public class S {{}}", "T": "public class T {}", "U": "class U {}"})
    assert unmarked(weft, java, view("..Transactional")) == ["T", "U"]
    assert unmarked(weft, java, view("..Transactional", "markerOn: somePlace")) == []


def test_what_cannot_be_advised_needs_none(weft, java):
    classes = {
        "Port": "interface Port { void run(); }",
        "Color": "enum Color { RED { public void paint() {} } }",
        "Row": "record Row(int n) {}",
        "Failure": "class Failure extends IllegalStateException {}",
        "Remote": "class Remote extends org.springframework.transaction.NoTransactionException { Remote() { super(null); } }",
        "Tools": "class Tools { private Tools() {} public static void help() {} }",
        "Abstract": "abstract class Abstract {}",
        "Field": "class Field { @a.Mark int n; }",
        "Meta": "@a.Composed class Meta {}",
        "Outer": """class Outer { @a.Mark void run() { new Port() { public void run() {} }; }
          private static class Helper { public void help() {} }
          public static class Service { public void serve() {} } }""",
    }
    build(weft, java, classes)
    assert unmarked(weft, java, view("a.Mark")) == ["Field", "Outer.Service"]


@pytest.mark.parametrize(
    "marker, lacking",
    [
        ("@a.Mark", ["Child", "Implementer", "Overrider"]),
        ("@a.Kept", ["Implementer", "Overrider"]),
        (TRANSACTIONAL, []),
    ],
    ids=["plain", "inherited", "spring"],
)
def test_markers_are_inherited_as_they_are_at_run_time(weft, java, marker, lacking):
    classes = {
        "Parent": f"{marker} class Parent {{}} class Child extends Parent {{}}",
        "Port": f"{marker} interface Port {{}} class Implementer implements Port {{}}",
        "Base": f"""class Base {{ {marker} public void run() {{}} }}
          class Heir extends Base {{}} class Overrider extends Base {{ public void run() {{}} }}""",
    }
    build(weft, java, classes)
    assert unmarked(weft, java, view(marker[1:])) == lacking


def test_every_public_method_can_be_asked_for(weft, java):
    classes = {
        "Whole": "@a.Mark class Whole { public void run() {} }",
        "Part": """class Part implements Comparable<Part> {
          @a.Mark public void save(int n) {} public void save(String s) {} public void load() {}
          @a.Mark public int compareTo(Part other) { return 0; }
          void local() {} public static void make() {} public String toString() { return ""; } }""",
    }
    build(weft, java, classes)
    assert unmarked(weft, java, view("a.Mark")) == []
    lacking = ["Part.load()", "Part.save(java.lang.String)"]
    assert unmarked(weft, java, view("a.Mark", "markerOn: everyPublicMethod")) == lacking


def test_a_class_answers_for_the_methods_that_it_inherits(weft, java):
    classes = {
        "a.Base": "public abstract class Base { public void drop() {} @Mark public void save() {} }",
        "a.svc.Heir": "class Heir extends a.Base {}",
        "a.svc.Port": "interface Port { default void ping() {} } class Adapter implements Port {}",
        "a.svc.Parent": "class Parent { public void run() {} } class Child extends Parent {}",
        "a.svc.Whole": "@a.Mark class Whole extends a.Base {} class Rows extends java.util.ArrayList<String> {}",
    }
    compile_classes(weft, java, {**OWN, **classes})
    lacking = ["Adapter.ping()", "Heir.drop()", "Parent.run()"]
    assert unmarked(weft, java, view("a.Mark", "markerOn: everyPublicMethod")) == lacking


def test_only_a_weaver_sees_a_marker_on_a_private_method(weft, java):
    build(weft, java, {"S": "class S { public void run() {} @a.Mark private void help() { new a.Tx().toString(); } }"})
    assert unmarked(weft, java, view("a.Mark")) == ["S"]
    assert unmarked(weft, java, view("a.Mark", "woven: true").replace("{", '{ off: "woven-call"', 1)) == []


def test_a_module_without_such_classes_needs_the_marker_somewhere(weft, java):
    build(weft, java, {"Port": "interface Port {}"})
    assert errors(weft, view("a.Mark")) == {"marker": ["Aspect 'tx' crosscuts Module 'svc', which has no @a.Mark"]}
    assert list(failed_tests(weft, java)) == ["testTxCrosscutsSvc"]


def test_names_that_match_nothing_get_suggestions(weft, java):
    build(weft, java, {"S": f"{TRANSACTIONAL} public class S {{}}"})
    text = view("..Transactionl", 'advice: "arond"').replace("{", '{ aspectAnnotation: "a.Mrak"', 1)
    assert errors(weft, text) == {
        "advice": ["Aspect 'tx' has no method 'arond'; did you mean 'around'?"],
        "marker": ["marker '..Transactionl' matches no annotation; did you mean '..Transactional'?"],
        "undeclared-aspect": ["aspectAnnotation 'a.Mrak' matches no annotation; did you mean 'a.Mark'?"],
    }
    assert len(failed_tests(weft, java)) == 3


def test_two_aspects_may_share_a_marker(weft, java):
    compile_classes(weft, java, {**OWN, "b.B": "@a.Mark class B {}", "c.C": "@a.Mark class C {}", "d.D": "class D {}"})
    text = """Aspects { Module "b" { package: "b" } Module "c" { package: "c" }
      Aspect "one" { package: "a" marker: "a.Mark" crosscuts: Module "b" }
      Aspect "two" { package: "d" marker: "a.Mark" crosscuts: Module "c" } }"""
    assert errors(weft, text) == {} and failed_tests(weft, java) == {}


@pytest.mark.parametrize(
    "text, constraint",
    [
        (view("a.Mark,a.Kept"), "marker-pattern"),
        (view("a.Mark").replace("{", '{ aspectAnnotation: "a...B"', 1), "aspect-pattern"),
        (view("a.Mark").replace('marker: "a.Mark"', "markerOn: everyPublicMethod"), "marker-on"),
    ],
)
def test_a_malformed_aspect_is_ill_formed(weft, java, text, constraint):
    build(weft, java, {})
    assert list(errors(weft, text)) == [constraint]
