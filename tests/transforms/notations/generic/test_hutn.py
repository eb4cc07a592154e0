"""What HUTN's constructs mean, and what its mistakes are told."""

import re

import pytest

METAMODEL = """
    @namespace(uri="urn:test:zoo", prefix="z")
    package zoo;
    enum Diet { meat; plants; }
    class Pen { attr String name; val Animal[*] animals; val Pen[*] pens; val Gate gate; attr String[*] signs; }
    class Gate { attr int width; }
    class Cage { val Gate[1] gate; }
    abstract class Thing {}
    class Animal {
      attr String name; attr String tag; attr boolean tame; attr int legs = 4; attr double weight; attr Diet diet;
      ref Animal[*]#eatenBy eats; ref Animal[*]#eats eatenBy; ref Animal mate;
    }
"""
SPEC = '@Spec { Metamodel "Zoo" { nsUri: "urn:test:zoo" %s } }\n'


@pytest.fixture(autouse=True)
def metamodel(weft):
    weft.write("zoo.emf", METAMODEL)


def as_xmi(weft, body, head=""):
    weft.write("m.hutn", f"{head}zoo {{ {body} }}".encode())
    weft("convert", "m.hutn", "-o", "m.xmi")
    lines = [line.strip() for line in weft.read("m.xmi").splitlines()]
    return " ".join(lines).split('"urn:test:zoo">', 1)[-1].replace("z:", "").removesuffix("</xmi:XMI>").strip()


@pytest.mark.parametrize(
    "body, expected",
    [
        ('Animal "a"; Animal {}', '<Animal name="a"/> <Animal/>'),
        ('Animal "a" { name: "b" } Animal "c" { name = null }', '<Animal name="b"/> <Animal/>'),
        (
            "tame Animal; Animal { #tame } ~tame Animal;",
            '<Animal tame="true"/> <Animal tame="true"/> <Animal tame="false"/>',
        ),
        (
            'Animal { legs: -2 diet: plants } Animal { diet: "plants" }',
            '<Animal legs="-2" diet="plants"/> <Animal diet="plants"/>',
        ),
        ('Gate; /* a */ Animal { tag: "\\"//\\\\" } // b\n', '<Gate/> <Animal tag="&quot;//\\"/>'),
        (
            'Gate; Pen { signs: "a", "b" signs: "c" }',
            "<Gate/> <Pen> <signs>a</signs> <signs>b</signs> <signs>c</signs> </Pen>",
        ),
        ('Animal { mate: Animal "b" } Animal "b";', '<Animal mate="/1"/> <Animal name="b"/>'),
        ('Gate; Pen { animals: Animal "a" } Animal "a" {}', '<Gate/> <Pen> <animals name="a"/> </Pen>'),
        ('Animal "a"; Animal "a";', '<Animal name="a"/> <Animal name="a"/>'),
        ('Animal "a" eats Animal "b";', '<Animal name="a" eats="/1"/> <Animal name="b" eatenBy="/0"/>'),
        ('Animal "a"; Animal "b"; mate { Animal "b" Animal "a" }', '<Animal name="a"/> <Animal name="b" mate="/0"/>'),
        ("Animal; Animal.legs: 6; Animal { legs: 4 }", '<Animal legs="6"/> <Animal legs="4"/>'),
        ("Gate; Cage;", "<Gate/> <Cage> <gate/> </Cage>"),
    ],
)
def test_meaning(weft, body, expected):
    assert as_xmi(weft, body) == expected


def test_with_a_spec_an_identifier_is_no_name_as_in_epsilon(weft):
    assert as_xmi(weft, 'Animal "a" { mate: Animal "b" } Animal "b";', SPEC % "") == '<Animal mate="/1"/> <Animal/>'


def test_a_configuration_file_gives_identifiers_and_defaults(weft):
    weft.write(
        "zoo.model",
        """<c:Configuration xmlns:c="http://www.eclipse.org/gmt/epsilon/hutnConfig">
        <rules classifier="Animal" attribute="tag"/><rules classifier="Animal" attribute="legs" defaultValue="2"/>
        </c:Configuration>""",
    )
    text = as_xmi(weft, 'Animal "a" { mate: Animal "b" } Animal { tag: "b" }', SPEC % 'configFile: "zoo.model"')
    assert text == '<Animal tag="a" legs="2" mate="/1"/> <Animal tag="b" legs="2"/>'


def test_references_to_other_files_stay_relative(weft):
    weft.write("other.hutn", 'zoo { Animal "far"; }')
    weft.write("m.hutn", 'zoo { Animal { mate: Animal "other.hutn#/" } }')
    weft("convert", "--reformat", "m.hutn", "-o", "out/m.hutn")
    assert 'mate: Animal "../other.hutn#/"' in weft.read("out/m.hutn")
    assert weft("query", "out/m.hutn", "-m", "zoo.emf", "model:root().mate.name").stdout == "far\n"


@pytest.mark.parametrize(
    "body, message",
    [
        ("Animl {}", "2:1: error: zoo has no class 'Animl'; did you mean 'Animal'?"),
        ("Animal { leg: 1 }", "2:10: error: Animal has no feature 'leg'; did you mean 'legs'?"),
        ('Animal { legs: "x" }', "2:16: error: 'legs' takes a whole number, not 'x'"),
        ("Animal { diet: fish }", "2:16: error: 'diet' takes one of meat, plants, not 'fish'"),
        ("Animal { legs: 1, 2 }", "2:19: error: 'legs' takes one value, and has one already"),
        ('Animal "bob" { mate: Animal "bib" }', "2:22: error: no Animal \"bib\" is declared; did you mean 'bob'?"),
        (
            'Animal "a" { mate: Animal "a" }\nAnimal "a";',
            '2:20: error: Animal "a" is ambiguous: lines 2 and 3 both declare it',
        ),
        ("Pen { animals: Gate {} }", "2:16: error: 'animals' takes Animal, not Gate"),
        ('Pen "p" { pens: Pen "p" }', "2:17: error: Pen 'p' would contain itself"),
        ("Thing;", "2:1: error: Thing is abstract, so it can have no objects of its own"),
        ('Animal { tag: "é }', "2:15: error: this string is never closed"),
        ("Animal { tag: “a” }", "2:15: error: expected a value for 'tag', found '“'"),
        ('Animal { tag: "c:\\x" }', "2:18: error: unknown escape; a backslash is written \\\\"),
        ("Animal {", "1:5: error: this block has no closing '}'"),
        ("Pen { pens: " * 1001, "error: objects nest more than 1000 deep"),
    ],
    ids=lambda value: value[:20],
)
def test_mistakes(weft, body, message):
    weft.write("m.hutn", f"zoo {{\n{body}\n}}".encode())
    error = weft("convert", "m.hutn", "-o", "m.xmi", status=2).stderr
    assert error.startswith("m.hutn:") and error.endswith(message + "\n")
    assert not (weft.folder / "m.xmi").exists()


def test_an_unknown_metamodel_says_how_to_give_it(weft):
    weft.write("m.hutn", '@Spec { Metamodel "x" { nsUri: "urn:none" } } x {}')
    assert "-m" in weft("validate", "m.hutn", status=2).stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252"])
def test_files_from_windows(weft, encoding):
    weft.write("m.hutn", 'zoo {\r\n\tAnimal "Bär" { tag: "a\r\nb" }\r\n}'.encode(encoding))
    told = ["--encoding", encoding] if encoding != "utf-8-sig" else []
    assert 'name="Bär" tag="a&#xA;b"' in weft("convert", "m.hutn", *told, "--format", "xmi").stdout


def test_both_ends_of_a_pair_of_opposites_keep_their_order(weft):
    body = """Animal "a" { eats: Animal "d", Animal "c" } Animal "b" { eats: Animal "c", Animal "d" }
              Animal "c" { eatenBy: Animal "b", Animal "a" } Animal "d" { eatenBy: Animal "b", Animal "a" }"""
    assert re.findall(r'eat\w+="(.*?)"', as_xmi(weft, body)) == ["/3 /2", "/2 /3", "/1 /0", "/1 /0"]


def test_a_view_is_written_with_its_names_as_identifiers(weft):
    weft.write("v.hutn", 'Layered { Layer "a" { allowedToUse: Layer "b" } Layer "b" { name: null } Layer "a" {} }')
    weft("convert", "--reformat", "v.hutn", "-o", "again.hutn")
    assert 'Layer "a" {\n    allowedToUse:' in weft.read("again.hutn")
    weft("diff", "v.hutn", "again.hutn")


def test_a_reference_to_a_missing_file_is_kept_with_a_warning(weft):
    weft.write("m.hutn", 'zoo { Animal { mate: Animal "gone.xmi#a" } }')
    result = weft("convert", "m.hutn", "--format", "json")
    assert '"$ref": "gone.xmi#a"' in result.stdout
    assert result.stderr.startswith("m.hutn:1:22: warning: references stay unresolved: gone.xmi was not found")


def test_standard_input(weft):
    assert 'name="a"' in weft("convert", "-", "-m", "zoo.emf", input='zoo { Animal "a"; }').stdout


def test_an_empty_child_is_written_with_an_identifier_as_epsilon_needs(weft):
    weft.write("m.hutn", "zoo { Pen { gate: Gate; } }")
    assert 'gate: Gate "Gate" {' in weft("convert", "--reformat", "m.hutn", "--format", "hutn").stdout


def test_a_clash_with_a_built_in_class_points_at_the_model(weft):
    weft.write("mine.emf", '@namespace(uri="urn:mine") package plan; class Requirement {}')
    namespaces = 'xmlns:xmi="http://www.omg.org/XMI" xmlns:mine="urn:mine" xmlns:plan="urn:weft:plan:1"'
    weft.write("a.xmi", f"<xmi:XMI {namespaces}><plan:Requirement/><mine:Requirement/></xmi:XMI>")
    refusal = weft("convert", "a.xmi", "-m", "mine.emf", "-o", "a.hutn", status=2).stderr
    assert refusal == "a.xmi: error: HUTN has no way to name the class 'plan.Requirement'\n"
