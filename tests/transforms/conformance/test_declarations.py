"""What criteria are told of classes: annotations, signatures, the JDK's classes and the application's packages."""

import json
import shutil
from pathlib import Path

import pytest
from support.command import ENVIRONMENT
from support.java import write_classes

JDK = Path(shutil.which("javac")).resolve().parents[1]


@pytest.fixture
def ask(weft, java):
    """Compiles classes, and gives the value of a Lua expression about their `code`."""

    def evaluate(classes, expression, options="{}", **process):
        write_classes(weft, classes)
        java.build(weft.folder / "src", weft.folder / "classes")
        script = f"""
            local hierarchy = require("transforms.conformance.code.hierarchy")
            local code = require("transforms.conformance.code").read({{ "classes" }}, {options})
            return {{ execute = function() print(require("weft.json").encode({expression})) return 0 end }}
            """
        return json.loads(weft.script(script, "--unconfined", **process).stdout)

    return evaluate


ANNOTATED = {
    "a.On": """@java.lang.annotation.Repeatable(Ons.class) public @interface On {
        Class<?>[] value() default {}; String path() default ""; Thread.State state() default Thread.State.NEW;
        int order() default 0; boolean late() default false; double share() default 0; }""",
    "a.Ons": "public @interface Ons { On[] value(); }",
    "a.B": """@On(path = "/a/é") public class B<T extends Number> {
        @On(state = Thread.State.BLOCKED, order = -2, late = true, share = 0.5) int field;
        @On({String.class, int[].class}) @On(Thread.State.class) void run(int first, @On(Long.class) int second) {} }""",
}


def test_annotations_have_their_values(ask):
    found = ask(ANNOTATED, 'code:class("a.B")')
    assert found["signature"] == "<T:Ljava.lang.Number;>Ljava.lang.Object;"
    assert found["annotation_values"] == [{"type": "a.On", "values": {"path": ["/a/é"]}}]
    assert found["fields"][0]["annotation_values"][0]["values"] == {
        "state": ["BLOCKED"],
        "order": [-2],
        "late": [True],
        "share": [0.5],
    }
    run = found["methods"][1]
    repeated = [
        {"type": "a.On", "values": {"value": ["java.lang.String", "[I"]}},
        {"type": "a.On", "values": {"value": ["java.lang.Thread$State"]}},
    ]
    assert run["annotations"] == ["a.Ons", "a.On", "a.On"]
    assert run["annotation_values"] == [{"type": "a.Ons", "values": {"value": repeated}}, *repeated]
    assert run["parameter_annotations"] == [{"type": "a.On", "parameter": 2, "values": {"value": ["java.lang.Long"]}}]


HEIRS = {
    "a.Failure": "public class Failure extends java.io.IOException implements Named, Titled {}",
    "a.Named": "public interface Named { int LIMIT = 1; default String name() { return null; } }",
    "a.Titled": "public interface Titled extends Named { default String name() { return null; } }",
}


@pytest.mark.parametrize(
    "reference, owner",
    [
        ('"a.Failure", "printStackTrace", "()V"', "java.lang.Throwable"),
        ('"a.Failure", "name", "()Ljava.lang.String;"', "a.Titled"),
        ('"a.Failure", "LIMIT", "I"', "a.Named"),
        ('"a.Failure", "LIMIT"', "a.Named"),
        ('"a.Named", "hashCode", "()I"', "java.lang.Object"),
        ('"java.util.ArrayList", "stream", "()Ljava.util.stream.Stream;"', "java.util.Collection"),
        ('"java.sql.Timestamp", "getYear", "()I"', "java.util.Date"),
        ('"java.lang.invoke.MethodHandle", "invoke", "(I)V"', "java.lang.invoke.MethodHandle"),
        ('"a.Named", "clone", "()Ljava.lang.Object;"', False),
        ('"a.Failure", "<init>", "(Ljava.lang.String;)V"', False),
    ],
)
def test_a_member_is_resolved_as_the_jvm_does(ask, reference, owner):
    assert ask(HEIRS, f"hierarchy.declaring(code, {reference}) or false") == owner


def test_without_a_jdk_its_classes_are_unread(ask):
    nowhere = {**ENVIRONMENT, "PATH": "/nowhere", "JAVA_HOME": "/nowhere"}
    unread = ask(HEIRS, 'select(2, hierarchy.declaring(code, "a.Failure", "printStackTrace", "()V"))', env=nowhere)
    assert unread == ["java.io.IOException", "java.lang.Object"]


@pytest.mark.parametrize("part", ["lib", "jmods"])
def test_a_jdk_is_read_from_its_image_or_its_jmods(weft, ask, part):
    (weft.folder / "jdk").mkdir()
    (weft.folder / "jdk" / part).symlink_to(JDK / part)
    question = '{ code:header("java.util.Observer").annotations, code:header("java.sql.Date").super }'
    assert ask(HEIRS, question, '{ jdk = "jdk" }') == [["java.lang.Deprecated"], "java.util.Date"]


def test_a_runtime_image_that_is_cut_short_is_refused(weft):
    with open(JDK / "lib/modules", "rb") as image:
        start = image.read(4 << 20)
    for size in [100, len(start)]:
        weft.write("modules", start[:size])
        assert weft("deps", "modules", status=2).stderr == "modules: error: corrupt runtime image: it is cut short\n"


def test_a_folder_that_is_no_jdk_is_refused(weft, example):
    example("uses")
    result = weft("conform", "view.hutn", "--classes", "classes", "--jdk", "src", status=2)
    assert result.stderr.startswith("src: error: --jdk needs the folder of a JDK")


@pytest.mark.parametrize(
    "packages, roots",
    [
        ("shop.web shop.store", "shop"),
        ("com.acme.shop.web com.acme.shop.store org.example", "com.acme.shop org.example"),
        ("com.acme com.other.tool", "com.acme com.other.tool"),
        ("uk.co.acme.a uk.co.other.a de.acme.a de.acme.ab", "de.acme uk.co.acme.a uk.co.other.a"),
        ("org.apache.ant.a org.apache.ant.b org.apache.ivy", "org.apache.ant org.apache.ivy"),
    ],
)
def test_the_packages_of_the_application(ask, packages, roots):
    classes = {f"{package}.A": "class A {}" for package in packages.split()}
    assert ask(classes, "code:application_packages()") == roots.split()
