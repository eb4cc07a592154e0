"""A generated test that cannot judge fails, unless the view waives what it cannot judge."""

import shutil

import pytest
from support import ROOT
from support.java import failures, verdicts, write_classes

pytestmark = pytest.mark.unsanitized

CODE = {
    "shop.web.Page": "public class Page { Object make() { return new lib.Tool(); } }",
    "shop.store.Store": "public class Store {}",
    "lib.Tool": "public class Tool {}",
}
WEB = 'Module "web" { package: "shop.web" }'


@pytest.fixture(autouse=True)
def code(weft, java):
    write_classes(weft, CODE)
    java.build(weft.folder / "src", weft.folder / "classes")
    shutil.move(weft.folder / "classes/lib", weft.folder / "libraries/lib")


def not_passed(found):
    return {name: result for name, result in found.items() if result[0] != "passed"}


def test_an_element_without_a_mapping_fails(weft, java):
    failed = failures(verdicts(weft, java, f'Uses {{ {WEB} Module "idea" {{}} }}', "classes"))
    assert failed == {
        "testIdeaExists": "[uses/exists] not checked: Module 'idea' has no mapping to code; "
        'give a mapping, or add waive: "idea" to the view'
    }
    warning = weft("conform", "view.hutn", "--junit", "junit").stderr
    assert "1 of the 2 tests in TestUses cannot judge, and will fail unless the view waives them (idea)" in warning


def test_a_waived_element_is_disabled_by_name(weft, java):
    found = verdicts(weft, java, f'Uses {{ waive: "idea" {WEB} Module "idea" {{}} }}', "classes")
    assert not_passed(found) == {
        "testIdeaExists": ("skipped", "waived by waive: \"idea\": Module 'idea' has no mapping to code")
    }
    assert "warning" not in weft("conform", "view.hutn", "--junit", "junit").stderr


def test_a_waived_element_hides_no_assertion_about_another(weft, java):
    view = """Decomposition { waive: "idea"  Module "shop" { package: "shop.gone"  submodules: Module "idea" {} } }"""
    assert "Module 'shop' has no code" in failures(verdicts(weft, java, view, "classes"))["testShopDecomposedOfIdea"]


def test_a_database_and_the_limits_of_a_viewpoint_are_only_comments(weft, java):
    found = verdicts(weft, java, f'Uses {{ {WEB} Database "db" {{}} }}', "classes")
    assert found == {"testWebExists": ("passed", "")}
    source = weft.read("junit/TestUses.java")
    assert source.count("// No static check can settle ") == 2 and "what Database 'db' does" in source


def test_a_criterion_that_is_switched_off_has_no_test(weft, java):
    view = f'Uses {{ off: "undeclared-use", "exists" {WEB} Module "idea" {{}} forbid: "java.sql" }}'
    assert verdicts(weft, java, view, "classes") == {"testNothingUsesForbiddenCode": ("passed", "")}


@pytest.mark.parametrize("waiver, verdict", [("", "failed"), ('waive: "exists"', "skipped")])
def test_elements_that_are_mapped_to_source_files_are_one_test(weft, java, waiver, verdict):
    view = f'Uses {{ {waiver} {WEB} Module "a" {{ path: "a" }} Module "b" {{ path: "b"  uses: Module "a" }} }}'
    ((name, result),) = not_passed(verdicts(weft, java, view, "classes")).items()
    assert (name, result[0]) == ("testSourceFilesConform", verdict)
    assert "JUnit does not read the source files of Module 'a', Module 'b'" in result[1]


@pytest.mark.parametrize("template", [None, 'void <%= method("suffix") %>() {\n  <%= unsettled("suffix") %>\n}'])
@pytest.mark.parametrize("waiver, verdict", [("", "failed"), ('waive: "suffix"', "skipped")])
def test_a_criterion_that_no_template_settles_is_one_test(weft, java, template, waiver, verdict):
    shutil.copytree(ROOT / "examples/viewpoints/naming", weft.folder / "naming")
    (weft.folder / "naming/junit.java.tpl").unlink()
    if template:
        weft.write("naming/junit.java.tpl", "@Test\npublic " + template)
    view = f'Naming {{ {waiver} Family "pages" {{ package: "shop.web"  suffix: "Page" }} }}'
    ((name, result),) = not_passed(verdicts(weft, java, view, "classes", options=["--viewpoints", "naming"])).items()
    assert (name, result[0]) == ("testSuffix", verdict)
    assert waiver or result[1].endswith('check it with weft conform, and add waive: "suffix" to the view')


def test_a_criterion_is_not_taken_for_a_shared_one_by_its_id(weft, java):
    shutil.copytree(ROOT / "examples/viewpoints/naming", weft.folder / "naming")
    weft.write("naming/criteria.lua", weft.read("naming/criteria.lua").replace('id = "suffix"', 'id = "cycle"'))
    (weft.folder / "naming/junit.java.tpl").unlink()
    view = 'Naming { Family "pages" { package: "shop.web"  suffix: "Page" } }'
    assert list(failures(verdicts(weft, java, view, "classes", options=["--viewpoints", "naming"]))) == ["testCycle"]


@pytest.mark.parametrize("view", [f"Uses {{ {WEB} }}", 'Uses { forbid: "java.sql" }', "Uses { acyclicPackages: true }"])
def test_finding_no_code_fails(weft, java, view):
    (weft.folder / "empty").mkdir()
    found = verdicts(weft, java, view, "empty")
    assert found and all("not checked: no classes were found" in message for _, message in found.values())
    assert verdicts(weft, java, view, "classes", "empty") == found
    assert all("cannot read" in message for _, message in verdicts(weft, java, view, "missing").values())


def test_a_view_with_nothing_to_judge_fails(weft, java):
    failed = failures(verdicts(weft, java, 'Uses { Module "lib" { package: "lib"  external: true } }', "classes"))
    assert "no element of the view has code to judge" in failed["testViewHasCodeToJudge"]


def test_a_corrupt_class_fails(weft, java):
    weft.write("classes/shop/web/Broken.class", "not a class")
    (message,) = failures(verdicts(weft, java, f"Uses {{ {WEB} }}", "classes")).values()
    assert message.endswith("shop/web/Broken.class is a corrupt class file")


@pytest.mark.parametrize(
    "settings, tool, message",
    [
        ("", 'package: "lib"', "Module 'tool' is only in libraries"),
        ('waive: "tool"', 'package: "lib"', None),
        ("", 'package: "lib"  external: true', None),
        ("", 'package: "lib", "lip"  external: true', "Module 'tool' has no code"),
    ],
)
def test_an_element_in_a_library(weft, java, settings, tool, message):
    view = (
        f'Uses {{ {settings} Module "web" {{ package: "shop.web"  uses: Module "tool" }} Module "tool" {{ {tool} }} }}'
    )
    found = not_passed(verdicts(weft, java, view, "classes", libraries=["libraries"]))
    assert list(found) == (["testToolExists"] if message else [])
    assert not message or message in found["testToolExists"][1]


def test_an_external_element_exists_by_a_reference_to_it(weft, java):
    tool = 'Module "tool" { package: "lib"  external: true }'
    assert list(failures(verdicts(weft, java, f"Uses {{ {WEB} {tool} }}", "classes"))) == ["testWebHasNoUndeclaredUse"]
