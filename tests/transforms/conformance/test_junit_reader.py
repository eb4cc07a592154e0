"""The generated tests read class files as Weft does, and so name the same offenders."""

import re
import shutil
from pathlib import Path

import pytest
from support import ROOT
from support.java import JARS, failures, findings, verdicts, write_classes

pytestmark = pytest.mark.unsanitized

SPRING = sorted(JARS.glob("spring3-*-3.x.jar"))

WRITES_A_FILE = """
@Test
public void <%= method("rows") %>() throws Exception {
  <%= holds("suffix", "true", "") %>
  Files.write(root().resolve("rows.tsv"), rows(), StandardCharsets.UTF_8);
}

private static List<String> rows() {
  return BODY;
}
"""
USES = """names(judged().stream().flatMap(name -> judgedUnits(name).stream()).flatMap(unit -> unit.uses().stream())
    .filter(use -> !use.target.equals(use.source)).map(use -> String.join("\\t", use.source, use.target, use.kind,
        Objects.toString(use.member, ""), use.line > 0 ? "" + use.line : "", Objects.toString(use.targetMember, ""))))"""


def rows(weft, java, expression, *classes):
    """The value of a Java list, as a viewpoint of one's own computes it."""
    shutil.copytree(ROOT / "examples/viewpoints/naming", weft.folder / "naming")
    weft.write("naming/junit.java.tpl", WRITES_A_FILE.replace("BODY", expression))
    view = 'Naming { Family "all" { package: "*"  suffix: "" } }'
    assert verdicts(weft, java, view, *classes, options=["--viewpoints", "naming"])["testRows"] == ("passed", "")
    return weft.read("rows.tsv").splitlines()


def listed_uses(weft, *classes):
    return {row for row in weft("deps", *classes, "--uses").stdout.splitlines() if not row.startswith("module-info")}


@pytest.mark.parametrize("debug", ["-g", "-g:none"])
def test_every_kind_of_use_is_read(weft, java, shared, debug):
    java.build(shared / "cases/dependency-kinds/src", weft.folder / "classes", debug)
    assert set(rows(weft, java, USES, "classes")) == listed_uses(weft, "classes")


@pytest.mark.parametrize("language", ["kotlin", "java21"])
def test_the_uses_of_other_compilers_are_read(weft, java, language):
    classes = Path(__file__).with_name("compiled") / language / "classes"
    assert set(rows(weft, java, USES, classes)) == listed_uses(weft, classes)


def test_the_uses_of_a_real_jar_are_read(weft, java):
    expected = listed_uses(weft, JARS / "guava.jar")
    assert len(expected) > 50000
    assert set(rows(weft, java, USES, JARS / "guava.jar")) == expected


def test_a_lambda_is_a_use_of_the_interface_that_it_implements(weft, java):
    code = 'record K(Thread captured) { Runnable make(Thread it) { return () -> it.setName("n" + it.getId()); } }'
    write_classes(weft, {"p.K": code})
    java.build(weft.folder / "src", weft.folder / "classes")
    uses = listed_uses(weft, "classes")
    assert {row.split("\t")[1] for row in uses if "\tlambda\t" in row} == {"java.lang.Runnable"}
    assert set(rows(weft, java, USES, "classes")) == uses


def test_annotations_of_class_retention_are_read_with_their_values(weft, java):
    code = {
        "p.On": "@interface On { Class<?>[] value(); String path(); Thread.State state(); int n(); boolean b(); }",
        "p.K": 'class K { @On(value = {K.class, On.class}, path = "/a", state = Thread.State.NEW, n = 7, b = true)'
        " java.util.List<K> run() { return null; } }",
    }
    write_classes(weft, code)
    java.build(weft.folder / "src", weft.folder / "classes")
    method = 'declared("p.K", "methods").get(0)'
    expression = f'Arrays.asList({method}.signature, "" + annotationsOf({method}, "p.On").get(0).values)'
    assert rows(weft, java, expression, "classes") == [
        "()Ljava.util.List<Lp.K;>;",
        "{value=[p.K, p.On], path=/a, state=NEW, n=7, b=true}",
    ]


def test_a_goal_is_reached_through_the_only_implementation(weft, java):
    code = {"p.K": "class K { void run(I i) { i.step(); } }", "p.I": "interface I { void step(); }"}
    write_classes(weft, {**code, "p.Only": "class Only implements I { public void step() { System.gc(); } }"})
    java.build(weft.folder / "src", weft.folder / "classes")
    expression = 'reportUses(reached(declared("p.K", "methods").subList(0, 1), "java.lang.System"::equals))'
    assert rows(weft, java, expression, "classes") == ["p.Only.step calls java.lang.System.gc (Only.java:2)"]


def test_a_class_file_of_a_later_java_is_read(weft, java, example):
    example("layered")
    write_classes(weft, {"shop.store.Cache": "class Cache { Object fill() { return new shop.web.Page(); } }"})
    java.build(weft.folder / "src", weft.folder / "classes")
    for path in (weft.folder / "classes").rglob("*.class"):
        path.write_bytes(path.read_bytes()[:7] + b"\x63" + path.read_bytes()[8:])
    assert list(failures(verdicts(weft, java, weft.read("view.hutn"), "classes"))) == ["testStoreHasNoUpwardUse"]


UPSIDE_DOWN = """Layered {
  Layer "util" { package: "org.springframework.util"  allowedToUse: Layer "beans" }
  Layer "beans" { package: "org.springframework.beans"  allowedToUse: Layer "context" }
  Layer "context" { package: "org.springframework.context"  allowedToUse: Layer "web" }
  Layer "web" { package: "org.springframework.web" }
}"""


def test_the_same_offenders_are_named_in_spring(weft, java):
    failed = failures(verdicts(weft, java, UPSIDE_DOWN, *SPRING))
    offenders = [each for message in failed.values() for each in message.split("but was:<[")[1][:-2].split(", ")]
    native = findings(weft, "view.hutn", *(f"--classes={jar}" for jar in SPRING))
    assert len(native) > 1000
    assert sorted(re.sub(r" \(.*?(?::(\d+))?\)$", r" \1", each) for each in offenders) == sorted(
        f"{each['message'].split(': ')[1].split(' (cycle')[0]} {each.get('line', '')}" for each in native
    )
