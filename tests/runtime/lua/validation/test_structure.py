"""What Ecore's own constraints say, and what they admit to leaving unchecked."""

import pytest
from support import ROOT

METAMODEL = """
    @namespace(uri="urn:test:box", prefix="b")
    package box;
    import "http://www.eclipse.org/emf/2003/XMLType";
    enum Size { small; large; }
    @ExtendedMetaData(baseType="http://www.eclipse.org/emf/2003/XMLType#int", maxExclusive="10") datatype Digit : int;
    abstract class Thing {}
    class Box {
      id attr String name; attr short depth; attr Size size; attr Digit digit; attr type.Date made;
      attr String[0..2] notes; val Box[*] boxes; val Thing thing; val Label[*] labels; val Lid lid;
      ref Box#right left; ref Box#left right;
    }
    class Lid { attr String[1] colour; attr int[1] weight; }
    mapentry Label : String -> String;
"""


def validate(weft, body, status=1):
    weft.write("box.emf", METAMODEL)
    weft.write("m.xmi", f'<b:Box xmlns:b="urn:test:box" name="top">\n{body}\n</b:Box>'.encode())
    return weft("validate", "m.xmi", status=status).stdout


@pytest.mark.parametrize(
    "body, message, rule",
    [
        ("<lid/>", "Lid lacks the required 'colour'", "EveryMultiplicityConforms"),
        (
            '<boxes name="b" notes="a b c"/>',
            "has 3 values of 'notes', but may have at most 2",
            "EveryMultiplicityConforms",
        ),
        (
            '<boxes name="b" left="x.xmi#y"/>',
            "has the left 'x.xmi#y', which cannot be found (x.xmi was not found; --map URI=FILE says where it is)",
            "EveryProxyResolves",
        ),
        ('<boxes name="b" left="//@labels.0"/><labels/>', "as 'left', which takes Box", "EveryReferenceConforms"),
        (
            '<boxes name="a" left="top"/><boxes name="b" left="top"/>',
            "Box 'b' has Box 'top' as 'left', but its 'right' does not lead back",
            "EveryBidirectionalReferenceIsPaired",
        ),
        ('<boxes depth="40000"/>', "has the depth '40000', which does not fit 16 bits", "EveryDataValueConforms"),
        ('<boxes size="huge"/>', "has the size 'huge', which is none of small, large", "EveryDataValueConforms"),
        ('<boxes digit="10"/>', "has the digit '10', which is not less than 10", "EveryDataValueConforms"),
        ('<boxes made="2023-02-29"/>', "has the made '2023-02-29', which is no xsd:date", "EveryDataValueConforms"),
        ("<thing/>", "Thing is of an abstract class", "EveryClassIsConcrete"),
        ('<boxes name="top"/>', "has the ID 'top', as another object does", "UniqueID"),
        (
            '<boxes><labels key="k"/><labels key="k"/></boxes>',
            "has 2 of 'labels' with the key 'k'",
            "EveryMapEntryUnique",
        ),
    ],
)
def test_a_fault_is_one_finding_on_its_line(weft, body, message, rule):
    (finding,) = [line for line in validate(weft, body).splitlines() if not line.startswith(" ")]
    assert finding.startswith("m.xmi:2:") and finding.endswith(f"{message} [ecore/{rule}]")


def test_values_at_their_limits_are_valid(weft):
    body = '<boxes depth="-32768" digit="9" made="2024-02-29" notes="a b" left="top"/><lid colour=""/>'
    assert validate(weft, body, status=0) == ""


def test_keys(weft):
    weft("convert", weft.write("source/box.emf", METAMODEL), "-o", "keyed.ecore")
    weft.write("keyed.ecore", weft.read("keyed.ecore").replace('name="boxes"', 'name="boxes" eKeys="#//Box/depth"'))
    weft.write("m.xmi", '<b:Box xmlns:b="urn:test:box"><boxes depth="1"/><boxes/><boxes depth="01"/></b:Box>')
    assert "2 of 'boxes' with the depth '1' [ecore/EveryKeyUnique]" in weft("validate", "m.xmi", status=1).stdout


def test_ocl_and_derived_bounds_are_reported_as_not_checked(weft):
    weft.write(
        "m.emf",
        """package m;
        @Ecore(constraints="Positive") @"http://www.eclipse.org/emf/2002/Ecore/OCL/Pivot"(Positive="n > 0")
        class A { attr int n; derived transient volatile attr String[1] label; }
        class B extends A {}
        @Ecore(constraints="Unused") class C {}""",
    )
    result = weft("validate", weft.write("a.hutn", "m { B { n: -1 } }").name)
    assert result.stdout.splitlines() == [
        "a.hutn: not checked: the bounds of derived features: A.label [ecore/DerivedMultiplicities]",
        "a.hutn: not checked: constraints in OCL or Java, which Weft does not run: A.Positive"
        " [ecore/EmbeddedConstraints]",
    ]
    assert result.stderr == "valid: no errors, 2 not checked in 1 object\n"
    assert "A.Positive, C.Unused" in weft("validate", "m.emf").stdout


def test_a_class_that_inherits_from_itself_is_a_finding(weft):
    weft.write("m.emf", "package m; class A extends B { attr int a; } class B extends A { ref A b; }")
    assert weft("validate", "m.emf", status=1).stdout.count("inherits from itself") == 2


@pytest.mark.unsanitized
def test_the_built_in_metamodels_are_valid(weft):
    paths = [*ROOT.glob("metamodels/*.ecore"), *ROOT.glob("viewpoints/*/*.ecore")]
    paths.remove(ROOT / "metamodels/xmltype.ecore")  # EMF gave it a prefix that XML reserves
    assert len(paths) > 20 and ": error: " not in weft("validate", *paths).stdout


def test_the_loader_does_not_warn_of_what_is_a_finding(weft):
    found = validate(weft, '<boxes depth="deep" left="nobody"/><boxes left="//@thing"/><thing/>')
    assert weft("validate", "m.xmi", status=1).stderr == "invalid: 4 errors in 4 objects\n", found
    assert weft("info", "m.xmi").stderr.count(": warning: ") == 4
