"""What Emfatic's constructs mean in Ecore, and what its mistakes are told."""

import re

import pytest

ECORE = "ecore:EDataType http://www.eclipse.org/emf/2002/Ecore#//"


def as_ecore(weft, body):
    weft.write("m.emf", f"package p;\n{body}".encode())
    text = weft("convert", "m.emf").stdout.replace(ECORE, "").replace('xsi:type="ecore:', '"')
    return re.sub(r"\s+", " ", text)


@pytest.mark.parametrize(
    "member, expected",
    [
        ("attr int a;", '"EAttribute" name="a" eType="EInt"/>'),
        ("attr Integer[] a;", 'name="a" upperBound="-1" eType="EIntegerObject"/>'),
        ("attr Date[+] a;", 'name="a" lowerBound="1" upperBound="-1" eType="EDate"/>'),
        ("attr char[2] a;", 'name="a" lowerBound="2" upperBound="2" eType="EChar"/>'),
        ("attr EBigDecimal[2..?] a;", 'name="a" lowerBound="2" upperBound="-2" eType="EBigDecimal"/>'),
        ("attr double a = -1.5;", 'eType="EDouble" defaultValueLiteral="-1.5"/>'),
        (
            'readonly id attr String ~id = "x";',
            'name="id" eType="EString" changeable="false" defaultValueLiteral="x" iD=',
        ),
        ("!unique !ordered attr long[*] a;", 'name="a" ordered="false" unique="false" upperBound="-1"'),
        ("val A[*]#b a; !resolve ref A#a b;", 'eType="#//A" resolveProxies="false" eOpposite="#//A/a"/>'),
        ("op void f(A a) throws A;", '<eOperations name="f" eExceptions="#//A"> <eParameters name="a" eType="#//A"/>'),
        ("op <T extends A> T f();", '<eBounds eClassifier="#//A"/>'),
        ("attr EEList<? super A> a;", '<eTypeArguments> <eLowerBound eClassifier="#//A"/> </eTypeArguments>'),
        ('@GenModel(documentation="d") attr int a;', '/2002/GenModel"> <details key="documentation" value="d"/>'),
    ],
)
def test_members(weft, member, expected):
    assert expected in as_ecore(weft, f"class A {{ {member} }}")


@pytest.mark.parametrize(
    "declarations, expected",
    [
        ("", 'name="p" nsURI="p" nsPrefix=""'),
        ("abstract interface I {}", 'name="I" abstract="true" interface="true"/>'),
        ("class A extends B, q.C {} class B {} package q { class C {} }", 'eSuperTypes="#//B #//q/C"'),
        ("enum E { a = 5; b; }", '<eLiterals name="a" value="5"/> <eLiterals name="b" value="6"/>'),
        ('transient datatype D : "int[]";', 'name="D" instanceClassName="int[]" serializable="false"/>'),
        ("mapentry M : String -> M;", '"EReference" name="value" eType="#//M"/>'),
        (
            "class A<T> {} class B extends A<B> {}",
            '<eGenericSuperTypes eClassifier="#//A"> <eTypeArguments eClassifier="#//B"/>',
        ),
    ],
)
def test_declarations(weft, declarations, expected):
    assert expected in as_ecore(weft, declarations)


@pytest.mark.parametrize("imported", ["base.emf", "urn:test:base"])
def test_import_by_file_or_namespace(weft, imported):
    weft.write("base.emf", '@namespace(uri="urn:test:base", prefix="b") package base; class Root {}')
    assert 'eSuperTypes="base.emf#//Root"' in as_ecore(weft, f'import "{imported}"; class A extends base.Root {{}}')


@pytest.mark.parametrize(
    "body, message",
    [
        ("class A { attr Strng a; }", "2:16: error: unknown type 'Strng'; did you mean 'String'?"),
        ("class A { attr A a; }", "2:16: error: 'A' is a class; write 'ref' or 'val' in place of 'attr'"),
        ("class A { ref int a; }", "2:15: error: 'int' is a data type; write 'attr' in place of 'ref' or 'val'"),
        ("class A { attr int a }", "2:22: error: expected ';', found '}'"),
        ("class A {}\nclass A {}", "3:7: error: 'A' is declared twice; the first is on line 2"),
        ("class A {", "2:9: error: this block has no closing '}'"),
        ("/* class", "2:1: error: this comment is never closed"),
        ("class A { attr int[99999999999] a; }", "2:20: error: 99999999999 is not a 32-bit whole number"),
        (
            'import "none.ecore";',
            "2:8: error: the metamodel 'none.ecore' was not found; --map URI=FILE says where it is",
        ),
        ("package q { " * 101, "error: this nests more than 100 deep"),
    ],
    ids=lambda value: value[:20],
)
def test_mistakes(weft, body, message):
    weft.write("m.emf", f"package p;\n{body}".encode())
    error = weft("convert", "m.emf", status=2).stderr
    assert "m.emf:" in error and error.endswith(message + "\n")


def test_files_that_import_each_other_are_refused(weft):
    weft.write("a.emf", 'package a; import "b.emf";')
    weft.write("b.emf", 'package b; import "a.emf";')
    assert "needed to read itself" in weft("convert", "a.emf", status=2).stderr


def test_generic_types_have_their_erasure(weft):
    weft.write(
        "m.emf", "package m; class Box<T> { attr String name; } class Crate extends Box<String> { ref Box<?> b; }"
    )
    expression = 'all("EClass"):last().eAllStructuralFeatures:collect("eType"):collect("name")'
    assert weft("query", "m.emf", expression).stdout.split() == ["EString", "Box"]
