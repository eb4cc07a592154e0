"""weft diff on edits whose effect is known."""

import json
import random

import pytest
from support.catalogue import copy_catalogue, edited
from support.random_models import RandomCase

SHELLEY, DARWIN = 'Author "Mary Shelley" {}', 'Author "Charles Darwin" {}'


@pytest.fixture(autouse=True)
def catalogue(weft):
    copy_catalogue(weft)


def changes(weft, old, *replacements):
    new = edited(weft, old, "new-" + old, *replacements)
    return [line.split(": ", 1)[1] for line in weft("diff", old, new, status=1).stdout.splitlines()]


def test_the_same_model_in_two_notations_is_equal(weft):
    weft("convert", "town.hutn", "-o", "town.xmi")
    result = weft("diff", "town.hutn", "town.xmi")
    assert (result.stdout, result.stderr) == ("", "equal\n")


def test_spelling_and_stated_defaults_are_no_difference(weft):
    new = edited(
        weft,
        "town.hutn",
        "new.hutn",
        ("pages: 352", "pages: +0352 genre: fiction"),
        ("pages: 576", "pages: 576 ~lendable"),
    )
    weft("diff", "town.hutn", new)


@pytest.mark.parametrize(
    "replacements, expected",
    [
        ([("352", "280")], ["changed Book 'Frankenstein' pages: 352 -> 280"]),
        ([("lendable ", "")], ["changed Book 'Frankenstein' lendable: true -> false"]),
        ([('"Frankenstein"', '"Prometheus"')], ['changed Book \'Prometheus\' name: "Frankenstein" -> "Prometheus"']),
        ([('isbn: "9780141439471"', "")], ["changed Book 'Frankenstein' isbn: \"9780141439471\" -> unset"]),
        ([(SHELLEY, 'Author "Homer" {}, ' + SHELLEY)], ["added Author 'Homer'"]),
        ([(f"{SHELLEY}, {DARWIN}", f"{DARWIN}, {SHELLEY}")], ["reordered Author 'Charles Darwin' from place 2 to 1"]),
        (
            [('authors: Author "Mary Shelley"\n', 'authors: Author "Mary Shelley", Author "Charles Darwin"\n')],
            [
                "changed Author 'Charles Darwin' books: gained Book 'Frankenstein'",
                "changed Book 'Frankenstein' authors: gained Author 'Charles Darwin'",
            ],
        ),
    ],
)
def test_one_edit_to_a_model(weft, replacements, expected):
    assert changes(weft, "town.hutn", *replacements) == expected


@pytest.mark.parametrize(
    "replacements, expected",
    [
        (
            [("enum Genre {", "enum Kind {"), ("Genre genre", "Kind genre")],
            ['changed EEnum \'Kind\' name: "Genre" -> "Kind"'],
        ),
        ([("  attr int pages;\n", "")], ["removed EAttribute 'Book/pages'"]),
        (
            [("int pages", "long pages")],
            ["changed EAttribute 'Book/pages' eType: EDataType 'EInt' -> EDataType 'ELong'"],
        ),
        (
            [("  attr int pages;\n", ""), ("attr String[1] name;", "attr String[1] name; attr int pages;")],
            [
                "moved EAttribute 'pages' from eStructuralFeatures of EClass 'Book'"
                " to eStructuralFeatures of EClass 'Named'"
            ],
        ),
        ([("class Author", "class Shelf { attr int a; } class Author")], ["added EClass 'Shelf' and 1 object in it"]),
    ],
)
def test_one_edit_to_a_metamodel(weft, replacements, expected):
    assert changes(weft, "catalogue.emf", *replacements) == expected


def test_an_edited_class_that_moves_into_a_new_package(weft):
    weft.write("m.emf", "package m; class A { attr int a; }")
    assert changes(weft, "m.emf", ("class A { attr int a; }", "package sub { class A { attr int[2] a; } }"))[:2] == [
        "added EPackage 'sub' and 2 objects in it",
        "moved EClass 'A' from eClassifiers of EPackage 'm' to eClassifiers of EPackage 'sub'",
    ]


def test_order_can_be_ignored(weft):
    new = edited(weft, "town.hutn", "new.hutn", (f"{SHELLEY}, {DARWIN}", f"{DARWIN}, {SHELLEY}"))
    weft("diff", "town.hutn", new, "--ignore-order")


def test_json(weft):
    new = edited(weft, "town.hutn", "new.hutn", ("352", "280"))
    document = json.loads(weft("diff", "town.hutn", new, "--format", "json", status=1).stdout)
    (change,) = document["changes"]
    assert (change["kind"], change["feature"], document["equal"]) == ("changed", "pages", False)
    assert (change["old"]["values"], change["new"]["values"], change["new"]["line"]) == (["352"], ["280"], 5)
    assert json.loads(weft("diff", new, new, "--format", "json").stdout) == {"equal": True, "changes": []}


def test_models_of_different_metamodels_differ(weft):
    assert weft("diff", "town.hutn", "catalogue.emf", status=1).stderr == "different: 1 added, 1 removed\n"


@pytest.mark.parametrize("seed", range(12))
def test_a_changed_value_in_a_random_model_is_found(weft, seed):
    case = RandomCase(seed)
    weft.write("random.ecore", case.metamodel())
    weft.write("old.xmi", case.model())
    named = [(each, feature) for each in case.objects for feature in each.slots if feature.type == "EString"]
    if named:
        instance, feature = random.Random(seed).choice(named)
        instance.slots[feature] = ["changed"]
    weft.write("new.xmi", case.model())
    report = weft("diff", "old.xmi", "new.xmi", status=1 if named else 0).stdout
    assert ("changed" in report) == bool(named)
