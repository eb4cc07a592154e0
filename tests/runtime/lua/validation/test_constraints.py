"""Users' constraints: guards, messages, dependencies and fixes."""

import pytest
from support.catalogue import copy_catalogue, edited


@pytest.fixture(autouse=True)
def catalogue(weft):
    copy_catalogue(weft)


def check(weft, body, *arguments, model="town.hutn", **options):
    source = f'local v = weft.validation({{ from = "catalogue" }}); {body.strip()}\nreturn v\n'
    return weft.script(source, model, *arguments, **options)


def test_findings_have_positions_and_come_in_file_order(weft):
    result = weft("validate", "draft.hutn", "-c", "constraints.lua", status=1)
    assert result.stdout.splitlines() == [
        "draft.hutn:3:40: warning: Charles Darwin has no book in the catalogue [AuthorHasBooks]",
        "draft.hutn:5:16: error: the ISBN of 'Frankenstein' holds more than digits: 978-0141439471 [IsbnIsDigits]",
        "draft.hutn:10:7: error: Book 'Beowulf' has 0 values of 'authors', but needs at least 1"
        " [ecore/EveryMultiplicityConforms]",
    ]
    assert result.stderr == "invalid: 2 errors, 1 warning in 5 objects\n"


def test_run_applies_only_the_scripts_constraints(weft):
    report = weft("run", "constraints.lua", "draft.hutn", status=1).stdout
    assert "IsbnIsDigits" in report and "ecore/" not in report


def test_constraints_for_another_metamodel_do_not_pass_in_silence(weft):
    assert "not checked: none of the constraints" in weft("run", "constraints.lua", "catalogue.emf").stdout


def test_warnings_alone_pass(weft):
    result = check(weft, 'v:warning("Short", { on = "Book", check = function(b) return b.pages < 400 end })')
    assert (
        result.stdout == "town.hutn:10:7: warning: Book 'On the Origin of Species' does not satisfy 'Short' [Short]\n"
    )


def test_guard_and_subclasses(weft):
    body = """v:constraint("C", { on = "Named", message = "{name}", check = function() return false end,
      when = function(o) return not o:isKindOf("Book") end })"""
    names = [line.split("error: ")[1] for line in check(weft, body, status=1).stdout.splitlines()]
    assert names == ["Town library [C]", "Mary Shelley [C]", "Charles Darwin [C]"]


@pytest.mark.parametrize(
    "fields, message",
    [
        ('message = "{authors.name} 100%"', "Mary Shelley 100%"),
        ('message = "{pages}/{lendable}/{authors}"', "352/true/Author 'Mary Shelley'"),
        ("message = function(b) return b.isbn end", "9780141439471"),
        ('about = "books stay in"', "Book 'Frankenstein' does not satisfy 'books stay in'"),
    ],
)
def test_messages(weft, fields, message):
    body = f'v:constraint("C", {{ on = "Book", {fields}, check = function(b) return not b.lendable end }})'
    assert check(weft, body, status=1).stdout == f"town.hutn:5:16: error: {message} [C]\n"


def test_check_may_give_the_message_and_the_place(weft):
    body = 'v:constraint("C", { on = "Book", check = function(b) return not b.lendable, "no", b.authors[1] end })'
    assert check(weft, body, status=1).stdout == "town.hutn:3:14: error: no [C]\n"


def test_a_requirement_is_applied_first_wherever_it_is_declared(weft):
    body = """
      v:constraint("Second", { on = "Book", requires = "First", message = "{pages}", check = function() end })
      v:constraint("First", { on = "Book", message = "{pages}", check = function(b) return b.lendable end })"""
    assert (
        check(weft, body, status=1).stdout
        == "town.hutn:5:16: error: 352 [Second]\ntown.hutn:10:7: error: 576 [First]\n"
    )


def test_satisfies_asks_about_another_object(weft):
    body = """
      v:warning("Readable", { on = "Author", message = "{name}", check = function(a, run)
        return a.books:exists(function(b) return run:satisfies(b, "Lendable") end) end })
      v:warning("Lendable", { on = "Book", message = "{pages}", check = function(b) return b.lendable end })"""
    assert [line.split(": ")[2] for line in check(weft, body).stdout.splitlines()] == [
        "Charles Darwin [Readable]",
        "576 [Lendable]",
    ]


def test_a_model_constraint_reports_any_number_of_findings(weft):
    body = """
      local limit
      v:pre(function(run) limit = #run.model:all("Book") * 100 end)
      v:constraint("Thin", { check = function(model, run)
        for _, b in ipairs(model:all("Book")) do run:report(b, "%d > %d", b.pages, limit) end
      end })
      v:constraint("Silent", { check = function() end })
      v:constraint("Empty", { check = function(model) return model:count() == 0 end })"""
    assert check(weft, body, status=1).stdout.splitlines() == [
        "town.hutn: error: the model does not satisfy 'Empty' [Empty]",
        "town.hutn:5:16: error: 352 > 200 [Thin]",
        "town.hutn:10:7: error: 576 > 200 [Thin]",
    ]


@pytest.mark.parametrize(
    "body, message",
    [
        ('v:constraint("C", { on = "Book", chek = print })', "no field 'chek'; did you mean 'check'?"),
        ('v:constraint("C", { on = "Book" })', "needs a 'check' function"),
        ('v:constraint("C", { on = "Bok", check = print })', "did you mean 'Book'?"),
        ('v:constraint("C", { check = print }) v:warning("C", { check = print })', "'C' is declared twice"),
        ('v:constraint("Cee", { requires = "Ce", check = print })', "did you mean 'Cee'?"),
        ('v:constraint("C", { requires = "C", check = print })', "'C' depends on itself"),
        ('v:constraint("C", { on = "Book", check = function(b) return b.page end })', "did you mean 'pages'?"),
        ('v:constraint("C", { on = "Book", check = print, message = "{nam}" })', "did you mean 'name'?"),
    ],
)
def test_mistakes_name_the_scripts_line(weft, body, message):
    error = check(weft, body, status=2).stderr
    assert error.startswith("script.lua:1:") and message in error


def test_fix_to_another_file(weft):
    before = weft.read("draft.hutn")
    result = weft("validate", "draft.hutn", "-c", "constraints.lua", "--fix", "-o", "fixed.xmi", status=1)
    assert result.stderr.startswith("1 fix applied; invalid: 1 error, 1 warning")
    assert 'isbn="9780141439471"' in weft.read("fixed.xmi") and weft.read("draft.hutn") == before


@pytest.mark.parametrize("name", ["a.xmi", "a.hutn", "a.json"])
def test_fix_in_place_keeps_the_notation(weft, name):
    weft("convert", edited(weft, "town.hutn", "dashed.hutn", ("978", "978-")), "-o", name)
    weft("validate", name, "-c", "constraints.lua", status=1)
    weft("validate", name, "-c", "constraints.lua", "--fix")
    weft("diff", name, "town.hutn")


def test_fix_leaves_a_valid_file_alone_and_never_drops_comments(weft):
    before = weft.read("town.hutn")
    weft("validate", "town.hutn", "-c", "constraints.lua", "--fix")
    assert weft.read("town.hutn") == before
    before = weft.read(edited(weft, "draft.hutn", "draft.hutn", ("books:", "books: // keep me")))
    weft("validate", "draft.hutn", "-c", "constraints.lua", "--fix", status=1)
    assert weft.read("draft.hutn") == before.replace("978-", "978")


def test_a_diagram_is_not_fixed_in_place(weft):
    before = weft.write("d.puml", "@startuml\nskinparam monochrome true\nA -> B : go\n@enduml\n").read_text()
    source = """local v = weft.validation()
      v:constraint("C", { on = "Lifeline", check = function() end, fix = function(l) l.name = "x" end }) return v"""
    assert "would lose its layout" in weft.script(source, "d.puml", "--fix", status=2).stderr
    assert weft.read("d.puml") == before


def test_profile_has_a_line_for_each_constraint(weft):
    lines = weft("validate", "town.hutn", "-c", "constraints.lua", "--profile").stderr.splitlines()
    assert [line.split(" s  ")[1] for line in lines[:-1]] == ["IsbnIsDigits", "IsbnLength", "AuthorHasBooks"]


def test_fixes_follow_on_from_each_other(weft):
    body = """
      v:constraint("Used", { on = "Author", check = function(a) return #a.books > 0 end, fix = weft.delete })
      v:constraint("Out", { on = "Book", check = function(b) return b.lendable end, fix = weft.delete })"""
    assert check(weft, body, "--fix", "-o", "fixed.xmi").stderr == "2 fixes applied; valid: no errors in 3 objects\n"
    assert "Darwin" not in weft.read("fixed.xmi")


def test_a_fix_that_does_not_help_is_tried_once(weft):
    body = 'v:constraint("C", { on = "Book", check = function() end, fix = function(b) b.pages = b.pages + 1 end })'
    check(weft, body, "--fix", "-o", "fixed.xmi", status=1)
    assert 'pages="353"' in weft.read("fixed.xmi")


def test_a_script_can_check_a_model_and_read_the_findings(weft):
    source = """
      local report = require("constraints"):check(weft.load("draft.hutn"), { structure = true })
      print(report:summary(), report:findings():collect("element"):collect("name"):join("|"))"""
    assert weft.script(source, "draft.hutn").stdout == "2 errors, 1 warning\tBeowulf|Frankenstein|Charles Darwin\n"


def test_constraints_are_confined(weft):
    weft.write("bad.lua", 'require("weft").write("stray.txt", "x")')
    weft("validate", "town.hutn", "-c", "bad.lua", status=2)
    assert not (weft.folder / "stray.txt").exists()


@pytest.mark.parametrize("result, cause", [("b.authors:reject('name')", "a list"), ("#b.authors * 0", "0")])
def test_a_check_that_could_never_fail_is_refused(weft, result, cause):
    source = f"""local v = weft.validation()
      v:constraint("C", {{ on = "Book", check = function(b) return {result} end }}) return v"""
    assert f"error: the check of 'C' returned {cause}," in weft.script(source, "town.hutn", status=2).stderr
