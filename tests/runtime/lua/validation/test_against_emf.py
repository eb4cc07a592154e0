"""Seeded damage to a metamodel and to a model gets the same verdict from Weft and from EMF's Diagnostician."""

import copy
import os
import random
from xml.dom import minidom

import pytest

CASES = int(os.environ.get("WEFT_DAMAGE_CASES", 60))
ECORE = "ecore:EDataType http://www.eclipse.org/emf/2002/Ecore#//"

METAMODEL = """
    @namespace(uri="urn:test:shop", prefix="shop")
    package shop;
    enum Size { small; large; }
    datatype Blob : java.lang.Object;
    @ExtendedMetaData(name="Code", baseType="http://www.eclipse.org/emf/2003/XMLType#string",
                      pattern="[A-Z]+", maxLength="3")
    datatype Code : java.lang.String;
    abstract class Named { attr String[1] name; }
    class Shop extends Named { val Item[1..3]#shop items; val Tag[*] tags; val Price[*] prices; ref Item best; }
    class Item extends Named {
      id attr String number; attr int stock = 1; attr byte shelf; attr Size size; attr Code code;
      attr String[0..2] notes; unsettable attr boolean[1] sold;
      ref Shop#items shop; ref Item#partner partnerOf; ref Item#partnerOf partner; ref Tag[+] tags;
      op int total(int count, String unit); op void clear();
    }
    class Tag extends Named {}
    mapentry Price : String -> int;
    class Box<T extends Item> { ref T content; ref Box<Item> inner; op <U> U first(Box<?> other); }
    @namespace(uri="urn:test:shop:inner", prefix="inner")
    package inner { class Extra extends Item {} }
"""
MODEL = b"""<s:Shop xmlns:s="urn:test:shop" name="corner" best="i1">
  <items name="a" number="i1" stock="2" shelf="1" size="large" code="AB" sold="true" tags="//@tags.0" partner="i2">
    <notes>x</notes><notes>y</notes>
  </items>
  <items name="b" number="i2" sold="false" tags="//@tags.0 //@tags.1" partnerOf="i1"/>
  <tags name="t"/><tags name="u"/>
  <prices key="a" value="1"/><prices key="b" value="2"/>
</s:Shop>"""

# EMF loads these faults without a word, by keeping a wrong target or by dropping one of two statements.
STRICTER = ["EveryReferenceConforms", "EveryBidirectionalReferenceIsPaired", "holds one value, but is given several"]

FLAG, BOUNDS = ["true", "false"], ["-2", "-1", "0", "1", "2", "-3"]
NAMES = ["name", "Name", "items", "Item", "total", "getStock", "small", "a b", "1a", "a$", "é", "key", "count", "T", ""]
CLASSES = ["#//Item", "#//Shop", "#//Named", "#//Price", "#//Box", "#//inner/Extra", "#//Missing"]
TYPES = CLASSES + ["#//Size", "#//Blob", "#//Code", ECORE + "EInt", ECORE + "EString", ECORE + "EEList"]
TYPED = {"lowerBound": BOUNDS, "upperBound": BOUNDS, "eType": TYPES, "name": NAMES, "unique": FLAG}
FEATURE = {**TYPED, "transient": FLAG, "defaultValueLiteral": ["1", "x", "true", "small", "300", "AB", ""]}
OPPOSITES = ["#//Item/shop", "#//Shop/items", "#//Item/partner", "#//Shop/best", "#//Item/tags"]
JAVA = ["int", "java.util.Map$Entry", "a b", "a.B[]", "a..B"]
GENERIC = {"eClassifier": TYPES, "eTypeParameter": ["#//Box/T", "#//Box/first/U"]}
METAMODEL_DAMAGE = {
    "ecore:EPackage": {
        "name": NAMES,
        "nsURI": ["a b", "", "urn:test:shop:inner"],
        "nsPrefix": ["a:b", "xmlx", "1", ""],
    },
    "eSubpackages": {"name": NAMES, "nsURI": ["urn:test:shop", "x"]},
    "ecore:EClass": {"name": NAMES, "interface": FLAG, "eSuperTypes": CLASSES, "instanceClassName": JAVA},
    "ecore:EDataType": {"name": NAMES, "serializable": FLAG, "instanceClassName": JAVA[2:]},
    "ecore:EAttribute": {**FEATURE, "iD": FLAG},
    "ecore:EReference": {
        **FEATURE,
        "containment": FLAG,
        "eOpposite": OPPOSITES,
        "eKeys": ["#//Named/name", "#//Item/code"],
    },
    "eOperations": TYPED,
    "eParameters": TYPED,
    "eLiterals": {"name": NAMES, "literal": NAMES},
    "eAnnotations": {"source": ["a b", "x"]},
    "eTypeParameters": {"name": NAMES},
    **dict.fromkeys(["eGenericType", "eTypeArguments", "eBounds"], GENERIC),
}
TARGETS = ["i1", "i2", "i9", "//@tags.0", "//@tags.7", "missing.xmi#i1"]
MODEL_DAMAGE = {
    "s:Shop": {"best": TARGETS},
    "items": {
        **{"number": ["i1", "i2"], "stock": ["x", "1.5", "2147483648", "-5"], "shelf": ["127", "128", "-129"]},
        **{"size": ["small", "huge"], "code": ["ABC", "ABCD", "ab", ""], "sold": ["TRUE", "1", "no"], "tags": TARGETS},
    },
    "notes": {},
    "tags": {"name": ["", "t"]},
    "prices": {"key": ["a", "b", "c"]},
}


def damaged(document, table, chance):
    """A copy in which one element is doubled or removed, or has an attribute removed or set from the table."""
    document = copy.deepcopy(document)
    kinds = {each: each.getAttribute("xsi:type") or each.tagName for each in document.getElementsByTagName("*")}
    element = chance.choice([each for each, kind in kinds.items() if kind in table])
    settings, roll = dict(table[kinds[element]]), chance.random()
    if element.getElementsByTagName("eGenericType"):
        settings.pop("eType", None)
    attributes = [name for name in element.attributes.keys() if ":" not in name]
    is_root = element is document.documentElement
    if roll < 0.7 and settings:
        name = chance.choice(sorted(settings))
        element.setAttribute(name, chance.choice(settings[name]))
    elif roll < 0.85 and attributes or is_root:
        element.removeAttribute(chance.choice(attributes))
    elif roll < 0.95:
        element.parentNode.appendChild(element.cloneNode(True))
    else:
        element.parentNode.removeChild(element)
    return document.toxml(encoding="UTF-8")


def compare(weft, emf, source, table, name, *options):
    document, valid, disagreements = minidom.parseString(source), [], []
    for seed in range(CASES):
        path = weft.write(f"{seed}/{name}", damaged(document, table, random.Random(seed)))
        theirs, ours = emf(*options, "validate", path), weft("validate", path, *options, status=None)
        valid.append(theirs[0] == 0)
        is_stricter = valid[-1] and any(reason in ours.stdout + ours.stderr for reason in STRICTER)
        if (ours.returncode == 0) != valid[-1] and not is_stricter:
            disagreements.append(f"{path}: EMF: {theirs[1]} Weft: {ours.stdout}{ours.stderr}")
    assert not disagreements, "\n".join(disagreements)
    assert CASES / 10 < sum(valid) < CASES * 9 / 10


@pytest.fixture
def metamodel(weft):
    weft("convert", weft.write("source/shop.emf", METAMODEL), "-o", "source/shop.ecore")
    return weft.folder / "source/shop.ecore"


@pytest.mark.unsanitized
def test_metamodels(weft, emf, metamodel):
    compare(weft, emf, metamodel.read_bytes(), METAMODEL_DAMAGE, "shop.ecore")


@pytest.mark.unsanitized
def test_models(weft, emf, metamodel):
    compare(weft, emf, MODEL, MODEL_DAMAGE, "shop.xmi", "-m", metamodel)
