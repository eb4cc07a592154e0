"""Nothing checked is not a pass: what fails for want of a check, what is waived, and what is only said."""

import pytest
from support.java import findings, write_classes

pytestmark = pytest.mark.unsanitized

LAYERS = 'Layer "web" {package:"shop.web" allowedToUse: Layer "store"} Layer "store" {package:"shop.store"}'
FOLDERS = 'Layer "web" {path:"web" allowedToUse: Layer "store"} Layer "store" {path:"store"}'
UPWARD = {"shop.store.Store": "public class Store { Object page() { return new shop.web.Page(); } }"}


@pytest.fixture
def shop(weft, java):
    def build(classes=()):
        plain = {"shop.web.Page": "public class Page {}", "shop.store.Store": "public class Store {}"}
        write_classes(weft, {**plain, **dict(classes)})
        java.build(weft.folder / "src", weft.folder / "classes")

    return build


def conform(weft, view, *options, status):
    weft.write("v.hutn", view)
    result = weft("conform", "v.hutn", *(options or ["--classes", "classes"]), status=status)
    return result.stdout + result.stderr


def test_an_element_without_a_mapping_fails_until_it_is_waived(weft, shop):
    shop()
    cloud = 'Layered { %s Layer "cloud" {} Layer "edge" {} ' + LAYERS + "}"
    assert conform(weft, cloud % 'waive: "edge"', status=1) == (
        "v.hutn:1:25: error: Layer 'cloud' has no mapping to code; "
        'waive: "cloud" leaves it unchecked [layered/exists]\n'
        "1 view, 2 classes: 1 error, 1 waived\n"
    )
    assert conform(weft, cloud % 'waive: "edge", "cloud"', status=0) == "1 view, 2 classes: no errors, 2 waived\n"
    conform(weft, cloud % "", "--classes", "classes", "--waive", "edge", "--waive", "cloud", status=0)


def test_a_waiver_covers_no_other_element_and_no_violation(weft, shop):
    shop(UPWARD)
    assert "[layered/upward-use]" in conform(weft, 'Layered { waive: "store", "upward-use" ' + LAYERS + "}", status=1)
    nested = 'Decomposition { waive: "a" Module "s" {package:"shop"} Module "a" { submodules: Module "b" {} } }'
    assert 'waive: "a/b" leaves it unchecked' in conform(weft, nested, status=1)
    conform(weft, nested.replace('waive: "a"', 'waive: "a", "a/b"'), status=0)


def test_a_waiver_must_name_something(weft, shop):
    shop()
    output = conform(weft, 'Layered { waive: "stroe" ' + LAYERS + "}", status=1)
    assert "waive 'stroe' names no element, pattern, language or code; did you mean 'store'? [layered/waiver]" in output
    weft.write("w.hutn", 'Uses { Module "all" {package:"shop"} Module "idea" {} }')
    conform(weft, "Layered {" + LAYERS + "}", "w.hutn", "--classes", "classes", "--waive", "idea", status=0)


def test_a_layer_that_is_only_in_libraries_fails(weft, shop):
    shop(UPWARD)
    for name in ("web", "store"):
        (weft.folder / name / "shop").mkdir(parents=True)
        (weft.folder / "classes/shop" / name).rename(weft.folder / name / "shop" / name)
    output = conform(weft, "Layered {" + LAYERS + "}", "--classes", "web", "--classpath", "store", status=1)
    assert "error: Layer 'store' is only in libraries" in output


@pytest.mark.parametrize(
    "view",
    ['SharedData { Repository "database" {} }', "Uses { acyclic: true }", 'Uses { Person "buyer" {} }'],
)
def test_a_view_that_maps_nothing_fails(weft, shop, view):
    shop()
    assert "error: no element of the view has code to judge" in conform(weft, view, status=1)


@pytest.mark.parametrize("setting", ['forbid: "java.sql"', "acyclicPackages: true", "complete: true"])
def test_a_view_with_no_code_left_to_judge_fails(weft, shop, setting):
    shop()
    output = conform(weft, f'Uses {{ {setting} exclude: "shop" }}', status=1)
    assert "error: all the code is excluded" in output and output.endswith("2 classes (2 excluded): 1 error\n")


def test_a_database_and_a_person_are_said_once_and_fail_nothing(weft, shop):
    shop()
    view = (
        'Uses { Person "buyer" {uses: Module "all"} Module "all" {package:"shop" uses: Database "d"} Database "d" {}}'
    )
    assert conform(weft, view, status=0) == (
        "v.hutn:1:8: not checked: Person 'buyer', Database 'd' have no mapping to code [uses/exists]\n"
        "1 view, 2 classes: no errors, 1 not checked\n"
    )


def test_views_of_code_without_code_fail(weft):
    weft.write("w.hutn", 'Decomposition { Module "web" {package:"shop.web"} Module "store" {package:"shop.store"} }')
    assert conform(weft, "Layered {" + LAYERS + "}", "w.hutn", status=1).count("was not compared with code") == 2
    conform(weft, "Layered {" + LAYERS + "}", "w.hutn", "--waive", "code", status=0)


def test_the_summary_counts_what_no_element_claims(weft, shop):
    shop({"shop.util.Helper": "public class Helper {}", "shop.gen.Made": "public class Made {}"})
    view = 'Layered { exclude: "shop.gen" ' + LAYERS + "}"
    assert conform(weft, view, status=0) == "1 view, 4 classes (1 unclaimed, 1 excluded): no errors\n"
    both = view + ' Uses { Module "all" {package:"shop"} }'
    assert conform(weft, both, status=0) == "2 views, 4 classes: no errors\n"


@pytest.fixture
def mixed(weft):
    for name in ("web/fast.c", "store/fast.c", "web/page.py", "store/s.py", "tools/gen.go", "web/notes.md"):
        weft.write("code/" + name, "\n")

    def check(settings, *options, status):
        return conform(weft, f"Layered {{ {settings} {FOLDERS} }}", "--sources", "code", *options, status=status)

    return check


def test_files_in_another_language_fail_under_a_mapped_path(mixed):
    assert mixed("", status=1).splitlines()[:-1] == [
        "code/store/s.py: error: this and 1 more file are in Python, which Weft cannot read; "
        'waive: "Python" leaves it unchecked [layered/unread]'
    ]
    assert "code/store/s.py: error: this file is in Python" in mixed('waive: "web/*.py"', status=1)
    assert "this file is in Go" in mixed('complete: true  waive: "Python"', status=1)


@pytest.mark.parametrize("settings", ['waive: "python"', 'waive: "web/page.py", "store"', 'exclude: "**/*.py"'])
def test_files_in_another_language_can_be_waived_or_excluded(mixed, settings):
    mixed(settings, status=0)


def test_a_computed_require_is_said_once(weft, mixed):
    for name in ("web/a.lua", "web/b.lua"):
        weft.write("code/" + name, "require(...)")
    output = mixed('waive: "Python"', status=0)
    assert output.count("not checked: ") == 1 and "(here and in 1 more place)" in output


def test_an_ambiguous_header_fails_only_where_it_could_break_the_view(weft, mixed):
    for name in ("web/config.h", "store/win/config.h"):
        weft.write("code/" + name, "\n")
    weft.write("code/web/deep/page.c", '#include "config.h"\n')
    mixed('waive: "Python"', status=0)
    weft.write("code/store/db.c", '#include "config.h"\n')
    assert "code/store/db.c:1" in mixed('waive: "Python"', status=1)


SEVERAL = [
    'Uses { Module "a" {package:"shop"} }\nLayered {' + LAYERS + "}",
    "Layered {" + LAYERS + '}\nUses { Module "a" {package:"shop"} }',
    'Layered { off: "upward-use" ' + LAYERS + '}\nLayered "strict" {' + LAYERS + "}",
    'Layered { Layer "store" {package:"shop.store" allowedToUse: Layer "web"} Layer "web" {package:"shop.web"} }\n'
    + ("Layered {" + LAYERS + "}"),
]


@pytest.mark.parametrize("text", SEVERAL)
def test_each_view_of_a_file_is_checked(weft, shop, text):
    shop(UPWARD)
    weft.write("v.hutn", text)
    weft("convert", "v.hutn", "-o", "v.xmi")
    weft("convert", "v.xmi", "-o", "again.hutn")
    for name in ("v.hutn", "v.xmi", "again.hutn"):
        assert [each["rule"] for each in findings(weft, name, "--classes", "classes")] == ["layered/upward-use"]
        weft("validate", name)
    assert weft("conform", "v.hutn", "--classes", "classes", status=1).stderr.startswith("2 views, ")


def test_loose_elements_of_two_viewpoints_in_xmi_are_two_views(weft, shop):
    shop(UPWARD)
    weft.write(
        "v.xmi",
        """<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:u="urn:weft:uses:1" xmlns:l="urn:weft:layered:1">
        <u:Module name="a"><package>shop</package></u:Module>
        <l:Layer name="web" allowedToUse="/2"><package>shop.web</package></l:Layer>
        <l:Layer name="store"><package>shop.store</package></l:Layer></xmi:XMI>""",
    )
    assert [each["rule"] for each in findings(weft, "v.xmi", "--classes", "classes")] == ["layered/upward-use"]


def test_an_empty_or_ill_formed_view_among_others_fails(weft, shop):
    shop()
    assert "v.hutn:2:1: error: no element" in conform(weft, "Layered {" + LAYERS + "}\nUses {}", status=1)
    assert "v.hutn:2:1: error: a layered" in conform(weft, "Layered {" + LAYERS + "}\nLayered {}", status=1)
    assert "needs two or more layers" in weft("validate", "v.hutn", status=1).stdout


def test_each_diagram_of_a_file_is_a_view_with_its_includes(weft, shop):
    shop(UPWARD)
    weft.write("parts.iuml", "[Web] <<..web..>>\n[Store] <<..store..>>\n")
    allowing = "@startuml\n!include parts.iuml\n[Store] --> [Web]\n@enduml\n"
    weft.write("v.puml", allowing)
    assert findings(weft, "v.puml", "--classes", "classes") == []
    weft.write("v.puml", allowing + "@startuml\n!include parts.iuml\n@enduml\n")
    assert [each["rule"] for each in findings(weft, "v.puml", "--classes", "classes")] == ["uses/undeclared-use"]


def test_what_a_diagram_draws_as_no_code_needs_no_mapping(weft, shop):
    shop()
    diagram = (
        "@startuml\nactor Buyer\ndatabase DB\n[Shop] <<shop..>>\n[Cloud] %s\nBuyer --> [Shop]\n[Shop] --> DB\n@enduml"
    )
    weft.write("v.puml", diagram % "")
    assert [each["line"] for each in findings(weft, "v.puml", "--classes", "classes")] == [5]
    weft.write("v.puml", diagram % "<<conceptual>>")
    assert findings(weft, "v.puml", "--classes", "classes") == []


def test_an_install_view_of_plain_files_needs_no_code(weft):
    weft.write("dist/run.sh", "\n")
    assert (
        conform(weft, 'Install { location: "dist" File "run.sh" {} }', "--root", ".", status=0) == "1 view: no errors\n"
    )
