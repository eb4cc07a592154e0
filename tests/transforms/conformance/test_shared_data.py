"""The names in `writes`, and the ways in which a reader may come to write."""

import pytest
from support.both_checks import compile_classes, errors, failed_tests, named

pytestmark = pytest.mark.unsanitized

STORE = {
    "d.Crud": "interface Crud { void delete(); void saveAll(); }",
    "d.R": """abstract class R implements Crud { int size; final java.util.List<String> rows = null;
      abstract void save(); abstract void find(); void findOrCreate() { save(); } void findAll() { find(); } }""",
    "d.Sql": "class Sql extends R { void save() {} void find() {} public void delete() {} public void saveAll() {} }",
}


def view(writes, readers, repository='class: "d.R"'):
    accessors = "\n".join(
        f'DataAccessor "{name}" {{ class: "d.{name}" attachments: DataRead "show" {{ repository: Repository "r" }} }}'
        for name in readers
    )
    return f'SharedData {{ Repository "r" {{ {repository} writes: {writes} }} {accessors} }}'


def test_a_misspelt_write_is_an_error(weft, java):
    compile_classes(weft, java, {**STORE, "d.A": "class A { R r; void show() { r.find(); r.save(); } }"})
    assert errors(weft, view('"svae", "delte*", "saveAll"', "A")) == {
        "write-operation": [
            "Repository 'r' has no method 'svae'; did you mean 'save'?",
            "Repository 'r' has no method 'delte*'; did you mean 'delete'?",
        ]
    }
    assert list(failed_tests(weft, java)) == ["testRHasItsWrites"]
    assert list(errors(weft, view('"save()"', "A"))) == ["write-names"]


WRITERS = {
    "Direct": "{ void show(R r) { r.save(); } }",
    "Pattern": "{ void show(R r) { r.saveAll(); } }",
    "Subtype": "{ void show(Sql r) { r.save(); } }",
    "Supertype": "{ void show(Crud r) { r.delete(); } }",
    "Reference": "{ Runnable show(R r) { return r::save; } }",
    "Field": "{ void show(R r) { r.size = 0; } }",
    "Refill": "{ void show(R r) { r.rows.clear(); } }",
    "Compound": "{ void show(R r) { r.findOrCreate(); } }",
    "Heir": "extends Sql { void show() { find(); } void fix() { save(); } }",
}


def test_every_way_to_write_counts(weft, java):
    readers = {**WRITERS, "Honest": "{ int show(Sql r) { r.findAll(); return r.size + r.rows.size(); } }"}
    compile_classes(weft, java, {**STORE, **{f"d.{name}": f"class {name} {text}" for name, text in readers.items()}})
    found = errors(weft, view('"save*", "delete"', readers))
    assert list(found) == ["read-only"] and len(found["read-only"]) == len(WRITERS)
    assert named(found["read-only"], r"DataAccessor '(\w+)'") == sorted(WRITERS)
    assert named(failed_tests(weft, java).values(), r"^\[shared-data/read-only\].*?DataAccessor '(\w+)'") == sorted(
        WRITERS
    )


def test_each_write_through_other_code_is_a_finding(weft, java):
    classes = {
        "d.Service": "interface Service { void work(); }",
        "d.Work": "class Work implements Service { R r; public void work() { r.save(); r.delete(); } }",
        "d.A": "class A { void show(Service service) { service.work(); } }",
    }
    compile_classes(weft, java, {**STORE, **classes})
    found = errors(weft, view('"save", "delete"', "A").replace("{", '{ off: "non-accessor"', 1))
    assert named(found.pop("read-only"), r"calls (\S+)") == ["d.R.delete", "d.R.save"] and found == {}
    assert list(failed_tests(weft, java)) == ["testAShowOnlyReadsR"]


def test_a_subtype_is_no_way_around_the_accessors(weft, java):
    classes = {"d.A": "class A { void show(R r) { r.find(); } }", "d.X": "class X { void go(Sql s) { s.find(); } }"}
    compile_classes(weft, java, {**STORE, **classes})
    message = "only its accessors may touch Repository 'r': d.X.go calls d.Sql.find"
    assert errors(weft, view('"save"', "A")) == {"non-accessor": [message]}
    assert list(failed_tests(weft, java)) == ["testRIsTouchedOnlyByItsAccessors"]


def test_a_class_that_makes_the_parts_may_pass_the_repository_on(weft, java):
    classes = {
        "d.A": "class A { A(R r) {} void show(R r) { r.find(); } }",
        "d.Beans": "class Beans { R r; A a(R r) { return new A(r); } } class Stores { R r() { return new Sql(); } }",
        "d.Caller": "class Caller { A a(R r) { r.find(); return new A(r); } }",
        "d.Taker": "class Taker { void take(R r) {} }",
    }
    compile_classes(weft, java, {**STORE, **classes})
    found = errors(weft, view('"save"', "A"))
    assert named(found.pop("non-accessor"), r": d\.(\w+)") == ["Caller", "Taker"] and found == {}
    assert named(failed_tests(weft, java).values(), r"d\.(\w+)\.\w+ (?:calls|takes)") == ["Caller", "Taker"]


MANAGER = "org.springframework.transaction.PlatformTransactionManager"


@pytest.mark.parametrize(
    "repository, writes, criteria",
    [
        ("", '"commit"', ["write-operation"]),
        (f'class: "{MANAGER}" external: true', '"comit"', ["write-operation"]),
        (f'class: "{MANAGER}" external: true', '"commit"', ["read-only"]),
        ('class: "java.sql.Connection" external: true', '"setReadOnly"', []),
    ],
    ids=["unmapped", "not-given", "called", "jdk"],
)
def test_writes_need_the_classes_or_a_call(weft, java, repository, writes, criteria):
    reader = f"class A {{ void show({MANAGER} m, java.sql.Connection c) throws Exception {{ m.commit(null); c.isClosed(); }} }}"
    compile_classes(weft, java, {"d.A": reader})
    found = errors(weft, view(writes, "A", repository))
    assert list(found) == criteria
    assert all('waive: "r"' in message for message in found.get("write-operation", []))
    failures = failed_tests(weft, java).values()
    assert {each.startswith("not checked") for each in failures} == {each == "write-operation" for each in criteria}


def test_a_repository_without_writes_is_said_once(weft, java):
    readers = {f"d.{name}": f"class {name} {{ R r; void show() {{ r.save(); }} }}" for name in "AB"}
    compile_classes(weft, java, {**STORE, **readers})
    weft.write("view.hutn", view("null", "AB"))
    (said,) = weft("conform", "view.hutn", "--classes", "classes").stdout.splitlines()
    assert "not checked: nothing tells which methods of Repository 'r' write" in said
