"""A baseline accepts what existed when it was made, and nothing more."""

import shutil
import subprocess
from pathlib import Path

import pytest
from support.java import findings, write_archive, write_classes

pytestmark = pytest.mark.unsanitized

LAYERS = """Layered {
  Layer "web" { package: "shop.web"  allowedToUse: Layer "store" }
  Layer "store" { package: "shop.store" }
}"""
PAGE = """public class Page {
  public static final int SIZE = 3;
  public static int count;
  public static void a() {}
  public static void b() {}
  public static Page make() { return null; }
  public void show() {}
}"""
BASELINE = ("--baseline", "accepted.txt")
CLASSES = ("view.hutn", "--classes", "classes", *BASELINE)
SOURCES = ("--sources", "c", *BASELINE)
CREATE, PRUNE = "--create-baseline", "--prune-baseline"
USES = 'Uses { Module "a" { path: "a" } Module "b" { path: "b" } }'
LATER_JAVAC = next(Path("/usr/lib/jvm").glob("*-2[1-9]-*/bin/javac"), None)


@pytest.fixture
def build(weft, java):
    """Compiles these classes and no others."""

    def compile_only(classes, *options):
        for folder in ("src", "classes"):
            shutil.rmtree(weft.folder / folder, ignore_errors=True)
        write_classes(weft, classes)
        java.build(weft.folder / "src", weft.folder / "classes", *options)

    return compile_only


@pytest.fixture
def store(weft, build):
    """Compiles a class of the lower layer with this body."""
    weft.write("view.hutn", LAYERS)

    def compile_store(body, *options, header=""):
        text = f"import shop.web.Page;\npublic class Store {header} {{\n{body}\n}}"
        build({"shop.web.Page": PAGE, "shop.store.Store": text}, *options)

    return compile_store


def includes(weft, **files):
    """Writes c/FOLDER/NAME.h for each FOLDER_NAME, which includes the others that it lists."""
    shutil.rmtree(weft.folder / "c", ignore_errors=True)
    for name, targets in files.items():
        text = "".join(f'#include "{target.replace("_", "/")}.h"\n' for target in targets.split())
        weft.write(f"c/{name.replace('_', '/')}.h", text)


def entries(weft):
    return [line for line in weft.read("accepted.txt").splitlines() if line and not line.startswith("#")]


def messages(weft, *arguments):
    return [each["message"] for each in findings(weft, *arguments)]


def test_an_entry_counts_each_use_by_its_kind_and_member(weft, store):
    store("Page held = new Page();\nvoid m() { Page.a(); Page.a(); Page.count++; Runnable r = Page::b; }")
    weft("conform", *CLASSES, CREATE)
    assert weft.read("accepted.txt").startswith("# weft baseline, format 2.")
    uses = ["field-type", "method-reference b", "new", "static-call a | 2 times", "static-read count"]
    start = "layered/upward-use shop.store.Store -> shop.web.Page | [store -> web] | "
    assert entries(weft) == [start + use for use in [*uses, "static-write count"]]
    assert weft("conform", *CLASSES).stderr == "1 view, 2 classes: no errors, 1 accepted\n"


@pytest.mark.parametrize(
    "header, addition, line, told",
    [
        ("", "void n() { Page.b(); }", 5, "Store.n calls shop.web.Page.b; new since the baseline: static-call b"),
        ("", "void n() { Page.a(); }", 5, "static-call a more than once (lines 4, 5)"),
        ("", "Object n(Object o) { return (Page) o; }", 5, "Store.n casts to shop.web.Page; new since"),
        ("", "Runnable r = () -> Page.b();", 5, "new since the baseline: static-call b"),
        ("", "Object o = new Object() { void n() { Page.b(); } };", 5, "new since the baseline: static-call b"),
        ("", "Page held;", 5, "Store.held is of type shop.web.Page; new since the baseline: field-type"),
        ("", "java.util.List<Page> all;", 5, "new since the baseline: generic"),
        ("extends Page", "", 3, "Store extends shop.web.Page; new since the baseline: extends"),
    ],
)
def test_a_new_use_within_an_accepted_pair_is_shown_at_its_line(weft, store, header, addition, line, told):
    store("void m() { Page.a(); }")
    weft("conform", *CLASSES, CREATE)
    store("void m() { Page.a(); }\n" + addition, header=header)
    (found,) = findings(weft, *CLASSES)
    assert found["line"] == line and told in found["message"]
    before = weft.read("accepted.txt")
    weft("conform", *CLASSES, PRUNE, status=1)
    assert weft.read("accepted.txt") == before


def test_one_more_call_on_the_same_line_fails(weft, store):
    store("void m() { Page.a(); }")
    weft("conform", *CLASSES, CREATE)
    store("void m() { Page.a(); Page.a(); }")
    weft("conform", *CLASSES, status=1)


@pytest.mark.parametrize(
    "body",
    [
        "\n\nvoid m() {\nPage.a();\nPage.a();\nPage.make()\n.show();\n}",
        "void other() { Page.a(); } static { Page.a(); } void m() { Page page = Page.make(); page.show(); }",
        "Runnable first = () -> {}, r = () -> Page.a(), s = () -> Page.a(); void m() { Page.make().show(); }",
        "void m() { Page.a(); Page.a(); Page page = Page.make(); Runnable r = () -> page.show(); }",
        "void m() { Page p = Page.make(); new Object() {}; new Thread() { { Page.a(); Page.a(); p.show(); } }; }",
    ],
)
@pytest.mark.parametrize("debug", ["-g", "-g:none"])
def test_moved_code_is_still_accepted_and_has_not_shrunk(weft, store, body, debug):
    store("void m() { Page.a(); Page.a(); Page.make().show(); }")
    weft("conform", *CLASSES, CREATE)
    store(body, debug)
    assert weft("conform", *CLASSES).stderr.count("\n") == 1


def test_another_compiler_or_release_gives_the_same_baseline(weft, build):
    weft.write("view.hutn", LAYERS)
    user = """import shop.web.*;
      public class Store {
        static class Inner { private Inner(Face face) {} }
        String m(Face face, Kind kind) {
          new Inner(face);
          face.run();
          switch (kind) { case ONE: return face.toString() + face.hashCode(); default: return "" + face; }
        }
      }"""
    face, kind = "public interface Face { void run(); }", "public enum Kind { ONE }"
    classes = {"shop.web.Face": face, "shop.web.Kind": kind, "shop.store.Store": user}

    def created():
        (weft.folder / "accepted.txt").unlink(missing_ok=True)
        weft("conform", *CLASSES, CREATE)
        return weft.read("accepted.txt")

    build(classes, "-g")
    first = created()
    build(classes, "--release", "8")
    assert created() == first
    if LATER_JAVAC:
        shutil.rmtree(weft.folder / "classes")
        subprocess.run([LATER_JAVAC, "-d", "classes", *weft.folder.glob("src/**/*.java")], cwd=weft.folder, check=True)
        assert created() == first


def test_a_class_that_is_given_twice_counts_once(weft, store):
    store("void m() { Page.a(); }")
    weft("conform", *CLASSES, CREATE)
    copy = (weft.folder / "classes/shop/store/Store.class").read_bytes()
    write_archive(weft.folder / "more.jar", {"shop/store/Store.class": copy})
    weft("conform", *CLASSES, "--classes", "more.jar")


def test_pruning_cuts_counts_down_and_a_pair_may_shrink_to_a_trace(weft, store):
    store("void m() { Page.a(); Page.a(); Page.a(); Page.b(); }")
    weft("conform", *CLASSES, CREATE)
    store("void m() { Page.a(); Page.a(); }")
    assert "have shrunk: 1; --prune-baseline" in weft("conform", *CLASSES).stderr
    weft("conform", *CLASSES, PRUNE)
    assert [line.split("] | ")[1] for line in entries(weft)] == ["static-call a | 2 times"]
    store("int size = Page.SIZE;")
    weft("conform", *CLASSES, PRUNE)
    assert entries(weft) == ["layered/upward-use shop.store.Store -> shop.web.Page | [store -> web]"]
    store("void m() { Page.a(); }")
    weft("conform", *CLASSES, status=1)


@pytest.mark.parametrize(
    "member, use", [("java.net.URL.equals", "url.equals(null);"), ("java.net.URL.<init>", 'new java.net.URL("");')]
)
def test_one_more_use_of_a_forbidden_member_fails(weft, store, member, use):
    check = (*CLASSES, "--forbid", member)
    store("void m(java.net.URL url) throws Exception { %s }" % use)
    weft("conform", *check, CREATE)
    store("void m(java.net.URL url) throws Exception { %s }" % (2 * use))
    assert "more than once" in messages(weft, *check)[0]


def test_one_more_require_fails(weft):
    weft.write("view.hutn", USES)
    weft.write("c/b/y.lua", "")
    weft.write("c/a/x.lua", 'require("b.y")\n')
    weft("conform", "view.hutn", *SOURCES, CREATE)
    weft.write("c/a/x.lua", '-- moved\nrequire("b.y")\n')
    weft("conform", "view.hutn", *SOURCES)
    weft.write("c/a/x.lua", 'require("b.y")\nrequire("b.y").run()\n')
    assert [each["line"] for each in findings(weft, "view.hutn", *SOURCES)] == [2]


TANGLES = [
    'Decomposition { acyclicPackages: true  Module "all" { path: "**" } }',
    "Decomposition { acyclic: true %s }" % " ".join(f'Module "{name}" {{ path: "{name}" }}' for name in "abcd"),
]


@pytest.mark.parametrize("view", TANGLES)
def test_a_tangle_may_shrink_or_split_but_gains_no_edge_or_pair(weft, view):
    weft.write("view.hutn", view)
    check = ("view.hutn", *SOURCES)
    tangle = dict(a_x="b_x", b_x="a_x c_x", c_x="d_x", d_x="c_x a_x", a_y="")
    includes(weft, **tangle)
    weft("conform", *check, CREATE)
    includes(weft, **{**tangle, "a_y": "a_x c_x"})
    (found,) = findings(weft, *check)
    assert (found["file"], found["line"]) == ("c/a/y.h", 2)
    assert found["message"].startswith("cycle a -> c -> d -> a, in a tangle of 4: a/y.h includes c/x.h; ")
    includes(weft, **{**tangle, "a_y": "b_x"})
    assert messages(weft, *check)[0].endswith("new since the baseline: a -> b (a/y.h -> b/x.h)")
    includes(weft, **{**tangle, "d_x": "c_x"})
    assert "no errors, 2 accepted" in weft("conform", *check, PRUNE).stderr
    assert [line.split(" ", 1)[1] for line in entries(weft)] == [
        f"{one} -> {other} | {one}/x.h -> {other}/x.h" for one, other in ("ab", "ba", "cd", "dc")
    ]
    includes(weft, **tangle)
    weft("conform", *check, status=1)


def test_each_misplaced_class_is_a_finding(weft, build):
    view = 'Decomposition { Module "dao" { package: "shop.dao" submodules: Module "daos" { class: "..*Dao" } } }'
    weft.write("view.hutn", view)
    classes = {"shop.dao.OkDao": "class OkDao {}", "shop.web.OldDao": "class OldDao {}"}
    build(classes)
    weft("conform", *CLASSES, CREATE)
    new = {"shop.web.ZNewDao": "class ZNewDao { class Row {} Object o = new Object() {}; }"}
    build({**classes, **new, "shop.store.ZOtherDao": "class ZOtherDao {}"})
    assert sorted(each["key"] for each in findings(weft, *CLASSES)) == [
        "decomposition/placement shop.store.ZOtherDao",
        "decomposition/placement shop.web.ZNewDao",
    ]
    weft.write("accepted.txt", "decomposition/placement dao/daos dao\n")
    assert "no errors, 3 accepted" in weft("conform", *CLASSES, PRUNE).stderr
    assert len(entries(weft)) == 3


def test_a_class_that_only_lies_in_another_makes_no_use_or_cycle(weft, build):
    build({"p.Outer": "class Outer { static class Inner {} Inner inner; }"})
    modules = 'Module "outer" { class: "p.Outer" uses: Module "inner" } Module "inner" { class: "p.Outer$Inner" %s }'
    weft.write("view.hutn", "Uses { acyclic: true %s }" % (modules % ""))
    assert messages(weft, "view.hutn", "--classes", "classes") == []
    weft.write("view.hutn", "Uses { %s }" % (modules % 'uses: Module "outer"'))
    assert [each["rule"] for each in findings(weft, "view.hutn", "--classes", "classes")] == ["uses/unused"]


@pytest.mark.parametrize(
    "view, line, why",
    [
        (USES.replace('path: "b"', 'path: "bb"'), "uses/exists b bb", "matches nothing"),
        (USES.replace('path: "b"', ""), "uses/exists b", "can only be waived"),
        ('Layered { Layer "a" { path: "a" } }', "layered/two-layers a layered view needs two or more layers", "formed"),
    ],
)
def test_what_leaves_code_unchecked_is_never_accepted(weft, view, line, why):
    includes(weft, a_x="b_x", b_x="")
    weft.write("view.hutn", view)
    assert line.split()[0] in weft("conform", "view.hutn", *SOURCES, CREATE, status=1).stdout
    assert entries(weft) == []
    weft.write("accepted.txt", line + "\n")
    warning = weft("conform", "view.hutn", *SOURCES, status=1).stderr.split("accepted.txt:1:1: ")[1].splitlines()[0]
    assert warning.startswith("warning: this entry no longer counts: ") and why in warning
    weft.write("accepted.txt", f"# weft baseline, format 2\n{line}\n")
    weft("conform", "view.hutn", *SOURCES, status=1)


def test_a_waived_element_is_not_written(weft):
    includes(weft, a_x="", b_x="")
    weft.write("view.hutn", USES.replace("{", '{ waive: "later" Module "later" {}', 1))
    weft("conform", "view.hutn", *SOURCES, CREATE)
    assert entries(weft) == []


TWIN = USES.replace('path: "a"', 'path: "p"').replace('path: "b"', 'path: "q"')


@pytest.mark.parametrize("format_1", [False, True])
@pytest.mark.parametrize(
    "view, options",
    [
        (TWIN, []),
        ('Uses { Module "other" { path: "p" } Module "rest" { path: "q" } }', []),
        ('Layered { Layer "a" { path: "a" allowedToUse: Layer "b" } Layer "b" { path: "b" } }', []),
        (USES, ["--off", "undeclared-use"]),
        (USES, ["--exclude", "a/x.h"]),
        (USES.replace('path: "a"', 'path: "aa"'), []),
        (USES.replace('path: "a"', "").replace("{", '{ waive: "a"', 1), []),
        (USES.replace('Module "b"', 'Module "a"'), []),
    ],
)
def test_what_was_not_checked_is_not_pruned(weft, view, options, format_1):
    includes(weft, a_x="b_x", a_y="", b_x="", p_x="", q_x="")
    weft.write("view.hutn", USES)
    weft.write("other.hutn", view)
    weft("conform", "view.hutn", *SOURCES, CREATE)
    if format_1:
        weft.write("accepted.txt", "uses/undeclared-use a/x.h -> b/x.h\n")
    assert "are fixed" not in weft("conform", "other.hutn", *SOURCES, PRUNE, *options, status=None).stderr
    weft("conform", "view.hutn", *SOURCES)
    weft("conform", "view.hutn", *SOURCES, PRUNE)
    assert entries(weft) == ["uses/undeclared-use a/x.h -> b/x.h | [a -> b] | include"]


def test_a_layer_in_a_library_keeps_its_entries(weft, store):
    store("Page held;")
    weft("conform", *CLASSES, CREATE)
    before = weft.read("accepted.txt")
    (weft.folder / "lib/shop").mkdir(parents=True)
    (weft.folder / "classes/shop/store").rename(weft.folder / "lib/shop/store")
    result = weft("conform", *CLASSES, "--classpath", "lib", "--waive", "store", PRUNE)
    assert "did not check: 1" in result.stderr and weft.read("accepted.txt") == before


def test_a_forbid_that_was_not_given_keeps_its_entries(weft):
    weft.write("c/a/x.h", "#include <stdio.h>\n#include <time.h>\n")
    weft.write("view.hutn", 'Uses { forbid: "time.h" Module "a" { path: "a" } }')
    weft("conform", "view.hutn", *SOURCES, CREATE, "--forbid", "stdio.h")
    weft("conform", "view.hutn", *SOURCES, PRUNE)
    weft("conform", "view.hutn", *SOURCES, "--forbid", "stdio.h")


def complete(name, *paths):
    quoted = ", ".join(f'"{path}"' for path in paths)
    return f'Uses {name} {{ complete: true Module "m" {{ path: {quoted} }} }}\n'


@pytest.mark.parametrize("names", [("", ""), ('"one"', '"two"')])
def test_views_of_one_viewpoint_are_told_apart_wherever_they_stand(weft, names):
    includes(weft, a_x="", b_x="", c_x="")
    first, second = complete(names[0], "a", "c"), complete(names[1], "b", "c")
    weft.write("both.hutn", first + second)
    weft("conform", "both.hutn", *SOURCES, CREATE)
    before = weft.read("accepted.txt")
    weft.write("moved/first.hutn", first)
    weft.write("second.hutn", second)
    weft("conform", "second.hutn", "moved/first.hutn", *SOURCES, PRUNE)
    for alone in ("second.hutn", "moved/first.hutn"):
        weft("conform", alone, *SOURCES, PRUNE)
    assert weft.read("accepted.txt") == before
    weft.write("both.hutn", first + complete(names[1], "c"))
    assert messages(weft, "both.hutn", *SOURCES) == ["no element claims b/x.h"]


def test_a_finding_that_another_view_or_pair_of_elements_newly_gives_fails(weft):
    includes(weft, a_x="b_x", a_y="", b_x="")
    weft.write("view.hutn", USES)
    weft("conform", "view.hutn", *SOURCES, CREATE)
    weft.write("copy.hutn", USES)
    assert len(findings(weft, "view.hutn", "copy.hutn", *SOURCES)) == 1
    weft.write("view.hutn", USES.replace("{", '{ Module "inner" { path: "a/x.h" }', 1))
    assert len(findings(weft, "view.hutn", *SOURCES)) == 1


def test_a_view_may_be_edited_and_an_element_renamed(weft):
    includes(weft, a_x="b_x", b_x="", d_x="")
    weft.write("view.hutn", USES)
    weft("conform", "view.hutn", *SOURCES, CREATE)
    weft.write("view.hutn", USES.replace('Module "a"', 'Module "d" { path: "d" } Module "front"'))
    weft("conform", "view.hutn", *SOURCES, PRUNE)
    assert entries(weft) == ["uses/undeclared-use a/x.h -> b/x.h | [front -> b] | include"]


@pytest.mark.parametrize("header", ["", "# weft baseline, format 1. Ours.\r\n"])
def test_format_1_accepts_whole_findings_until_pruning_pins_them(weft, header):
    weft.write("view.hutn", USES.replace("{", '{ acyclicPackages: true Module "d" { path: "d" }', 1))
    includes(weft, a_x="b_x b_x", b_x="a_x", d_x="")
    pairs = ["uses/undeclared-use a/x.h -> b/x.h", "uses/undeclared-use b/x.h -> a/x.h"]
    lines = ["# until release 5", pairs[0], "", "uses/package-cycle a, b, d", pairs[1], pairs[0], "uses/unused a d"]
    weft.write("accepted.txt", ("\ufeff" + header + "\r\n".join(lines)).encode())
    assert weft("conform", "view.hutn", *SOURCES).stderr.count("accept more than they need") == 1
    weft("conform", "view.hutn", *SOURCES, PRUNE)
    first, record, *rest = (weft.folder / "accepted.txt").read_bytes().decode().split("\r\n")
    assert first.startswith("\ufeff# weft baseline, format 2. " + ("Ours." if header else "--prune"))
    assert record.startswith("# view uses | a, b, d | ")
    assert rest == [
        "# until release 5",
        pairs[0] + " | [a -> b] | include | 2 times",
        "",
        "uses/package-cycle a -> b | a/x.h -> b/x.h",
        "uses/package-cycle b -> a | b/x.h -> a/x.h",
        pairs[1] + " | [b -> a] | include",
        "",
    ]
    assert weft("conform", "view.hutn", *SOURCES).stderr == "1 view, 3 files: no errors, 3 accepted\n"


def test_a_failed_test_is_not_written_but_format_1_may_name_it(weft, store):
    store("Page held;")
    (test,) = [each for each in findings(weft, *CLASSES[:3], "--run", severity="note") if "failed" in each["message"]]
    weft.write("accepted.txt", test["key"] + "\n")
    weft("conform", *CLASSES, "--run", PRUNE)
    assert entries(weft) == ["layered/upward-use shop.store.Store -> shop.web.Page | [store -> web] | field-type"]


def test_an_entry_about_files_is_pruned_once_it_is_fixed(weft):
    weft.write("view.hutn", 'Deployment { complete: true  Component "web" {} }')
    weft.write("compose.yaml", "services:\n  web: {}\n  debug: {}\n")
    weft("conform", "view.hutn", *BASELINE, CREATE)
    assert entries(weft) == ["deployment/undeclared-service debug"]
    weft.write("compose.yaml", "services:\n  web: {}\n")
    weft("conform", "view.hutn", *BASELINE, PRUNE)
    assert len(weft.read("accepted.txt").splitlines()) == 1


def test_a_module_must_be_allowed_by_the_layers_in_all_its_patterns(weft):
    includes(weft, a_x="b_x", b_x="", d_x="")
    modules = 'Module "m" { path: "a/x.h", "d/x.h" uses: Module "n" } Module "n" { path: "b/x.h" }'
    weft.write("view.hutn", 'Uses { off: "unused" %s }' % modules)
    layers = 'Layer "a" { path: "a" allowedToUse: Layer "b" } Layer "b" { path: "b" allowedToUse: Layer "d" }'
    weft.write("layers.hutn", 'Layered { %s Layer "d" { path: "d" } }' % layers)
    assert [each["rule"] for each in findings(weft, "view.hutn", "layers.hutn", "--sources", "c")] == [
        "uses/allowed-by-layers"
    ]


def test_repeated_lines_do_not_add_up(weft):
    weft.write("view.hutn", USES)
    includes(weft, a_x="b_x b_x", b_x="")
    weft("conform", "view.hutn", *SOURCES, CREATE)
    text, (entry,) = weft.read("accepted.txt"), entries(weft)
    weft.write("accepted.txt", f"{text}{entry}\n{entry.replace('2 times', '3 times')}\n")
    weft("conform", "view.hutn", *SOURCES)
    includes(weft, a_x="b_x b_x b_x", b_x="")
    weft("conform", "view.hutn", *SOURCES, PRUNE, status=1)
    assert weft.read("accepted.txt") == text


@pytest.mark.parametrize(
    "lines, cause",
    [
        ("# weft baseline, format 2\n<<<<<<< HEAD", "this is the mark of a merge conflict"),
        ("\n>>>>>>> origin/main", "this is the mark of a merge conflict"),
        ("\nsomething else", "expected a criterion"),
        ("\nuses/unused a b | 2 times", "this entry needs the first line '# weft baseline, format 2'"),
        ("# weft baseline, format 2\nuses/unused a b | include | twice", "expected a count such as '2 times'"),
    ],
)
def test_a_broken_line_is_an_error_at_its_place(weft, lines, cause):
    weft.write("view.hutn", USES)
    includes(weft, a_x="", b_x="")
    weft.write("accepted.txt", lines.encode())
    assert weft("conform", "view.hutn", *SOURCES, status=2).stderr.startswith(f"accepted.txt:2:1: error: {cause}")


def test_names_may_hold_what_separates_fields(weft):
    weft.write("view.hutn", 'Uses "x | y" { Module "a | [b]" { path: "a" } Module "2 times" { path: "b" } }')
    weft.write("c/a/x | 2 times.h", '#include "b/x.h"\n')
    weft.write("c/b/x.h", "")
    weft("conform", "view.hutn", *SOURCES, CREATE)
    assert weft("conform", "view.hutn", *SOURCES, PRUNE).stderr == "1 view, 2 files: no errors, 1 accepted\n"


def test_thousands_of_entries_take_linear_time(weft):
    count = 1500
    weft.write("view.hutn", TANGLES[0])
    for number in range(count):
        weft.write(f"c/a{number}/x.h", f'#include "../b{number}/x.h"\n')
        weft.write(f"c/b{number}/x.h", f'#include "../a{number}/x.h"\n')
    lines = (f"decomposition/package-cycle a{number}, b{number}, gone\n" for number in range(10 * count))
    weft.write("accepted.txt", "".join(lines))
    for _ in range(2):
        weft("conform", "view.hutn", *SOURCES, PRUNE, preexec_fn=weft.within(5))
    assert len(entries(weft)) == 2 * count
