"""The inputs on which release 0.1.0 gave a wrong verdict, as they stand. The Kotlin one is in test_languages.py."""

import json
import shutil

import pytest
from support.java import JARS, files_under, findings, write_archive

pytestmark = pytest.mark.unsanitized

SPRING = ":".join(f"{JARS}/spring3-{name}.jar" for name in ("web", "context", "core", "beans", "transaction"))
GUAVA, JPA = f"{JARS}/guava.jar", f"{JARS}/geronimo-jpa_2.0_spec.jar"
CLASSES, SOURCES = "v.hutn --classes classes", "v.hutn --sources code"

# The folder, the arguments, and the criteria that fail.
CASES = [
    ("archunit-package-alternatives", "plain.puml --classes classes --forbid java.[sql|net]..", "forbidden"),
    ("archunit-package-alternatives", "alt.puml --classes classes", ""),
    ("aspects-one-marked", CLASSES, "marker"),
    ("c-ambiguous", SOURCES, "unread"),
    ("c-ambiguous", SOURCES + " -Icode/web", "upward-use"),
    ("c-angle", SOURCES, "upward-use"),
    ("c-def", SOURCES, "upward-use"),
    ("c-ext-cppm", SOURCES, "upward-use"),
    ("comma-string", CLASSES, "patterns"),
    ("cs-http", CLASSES, ""),
    ("external-own", CLASSES, "exists"),
    ("forbid-annotated-lib", f"{CLASSES} --classpath {GUAVA}", "forbidden"),
    ("forbid-member", CLASSES, "forbidden"),
    ("forbid-self-match", CLASSES, "forbidden"),
    ("forbid-subtype", f"{CLASSES} --classpath {JPA}", "forbidden"),
    ("forbid-typo", CLASSES, "forbidden"),
    ("java21-enum-case-label", "view.hutn --classes classes", "upward-use"),
    ("junit-skips", CLASSES + " --junit tests --run", "upward-use"),
    ("kubernetes-millibytes", "view.hutn", "limits"),
    ("meta-annotation", f"{CLASSES} --classpath {SPRING}", "undeclared-use"),
    ("mixed-lang", SOURCES, "unread"),
    ("pipe-generics", CLASSES, "data-type"),
    ("pubsub-listener-value", CLASSES, "undeclared-handler"),
    ("two-blocks", CLASSES, "upward-use"),
    ("unmapped", CLASSES, "exists"),
    ("writes-typo", CLASSES, "write-operation"),
]


@pytest.fixture
def copy(weft, java, shared):
    def copy_and_compile(name):
        shutil.copytree(shared / "cases/faults/conformance" / name, weft.folder, dirs_exist_ok=True)
        for sources, classes in (("src", "classes"), ("src2", "classes2")):
            if (weft.folder / sources).exists() and not (weft.folder / classes).exists():
                java.build(weft.folder / sources, weft.folder / classes, "-g", "-cp", f"{SPRING}:{GUAVA}:{JPA}")

    return copy_and_compile


def failing(weft, arguments):
    return " ".join(sorted({each["rule"].split("/")[1] for each in findings(weft, *arguments.split())}))


@pytest.mark.parametrize("name, arguments, criteria", CASES, ids=[case[0] for case in CASES])
def test_the_verdict_is_right(weft, copy, name, arguments, criteria):
    copy(name)
    assert failing(weft, arguments) == criteria


@pytest.mark.parametrize(
    "name, at_first, later",
    [
        ("exists", "exists", "exists"),
        ("placement", "", "placement"),
        ("same-pair", "", "upward-use"),
        ("tangle", "", "package-cycle"),
    ],
)
def test_a_baseline_accepts_only_what_existed(weft, copy, name, at_first, later):
    copy("baseline-" + name)
    assert failing(weft, CLASSES + " --baseline b.txt --create-baseline") == at_first
    assert failing(weft, "v.hutn --classes classes2 --baseline b.txt") == later


def test_a_layer_on_the_class_path(weft, copy):
    copy("layer-in-classpath")
    for name in ("web", "store"):
        write_archive(weft.folder / f"{name}.jar", files_under(weft.folder / "classes", f"shop/{name}/*"))
    assert failing(weft, "v.hutn --classes web.jar --classpath store.jar") == "exists"


def test_a_nested_jar_of_the_application(weft, copy):
    copy("nested-complete")
    classes = weft.folder / "classes"
    outer = {"BOOT-INF/classes/" + name: data for name, data in files_under(classes, "shop/[ws]*/*").items()}
    inner = write_archive(weft.folder / "report.jar", files_under(classes, "shop/report/*"))
    write_archive(weft.folder / "app.jar", {**outer, "BOOT-INF/lib/shop-report.jar": inner})
    assert failing(weft, "v.hutn --classes app.jar") == "forbidden unclaimed"


def test_an_unclaimed_class_is_counted(weft, copy):
    copy("unclaimed-origin")
    assert weft("conform", *CLASSES.split()).stderr == "1 view, 3 classes (1 unclaimed): no errors\n"


def test_jars_are_read_as_java_reads_them(weft, copy):
    copy("jars")
    assert weft("deps", "nomr.jar", "--release", 17, "--to", "b").stdout == "a.M\tb.Color\n"
    assert "a.U\tb.Color\n" in weft("deps", "res.jar").stdout


def test_an_accepted_finding_is_no_result_in_sarif(weft, copy):
    copy("sarif-github")
    weft("conform", "view.hutn", "--classes", "classes", "--baseline", "b.txt", "-o", "b.sarif")
    (run,) = json.loads(weft.read("b.sarif"))["runs"]
    assert (run["results"], run["properties"]["accepted"]) == ([], 1)
