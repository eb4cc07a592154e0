"""Random metamodels and models come back the same from every notation, in EMF's judgement."""

import json

import pytest
from support.random_models import RandomCase


def through_notations(weft, source, last, *options):
    """Converts along XMI, HUTN, JSON and XMI again."""
    for target in ("copy.xmi", "copy.hutn", "copy.json", last):
        assert weft("convert", "--reformat", source, "-o", target, *options).stderr == ""
        source = target
    json.loads(weft.read("copy.json"))
    return weft.folder / last


def check_case(weft, emf, seed):
    case = RandomCase(seed)
    metamodel, model = weft.write("random.ecore", case.metamodel()), weft.write("model.xmi", case.model())
    emf.assert_equal(metamodel, through_notations(weft, metamodel, "again/random.ecore"))
    emf.assert_equal(model, through_notations(weft, model, "again.xmi", "-m", metamodel), "-m", metamodel)
    weft("convert", model, "-o", "picture.dot", "-m", metamodel)
    assert weft("validate", model, "-m", metamodel).stdout == ""
    weft("diff", model, "copy.hutn", "-m", metamodel)
    weft("convert", "again.xmi", "-o", "again.hutn", "-m", metamodel)
    assert weft.read("again.hutn") == weft.read("copy.hutn")


@pytest.mark.parametrize("seed", range(4))
def test_a_few_cases_on_every_build(weft, emf, seed):
    check_case(weft, emf, seed)


@pytest.mark.unsanitized
@pytest.mark.parametrize("seed", range(4, 24))
def test_more_cases(weft, emf, seed):
    check_case(weft, emf, seed)


@pytest.mark.parametrize("name", ["out/m.hutn", "out/m.json"])
def test_a_child_in_another_file_stays_there(weft, name):
    weft.write("t.emf", "package t; class N { val N[*] k; ref N r; }")
    weft.write("far.xmi", '<t:N xmlns:t="t"/>')
    weft.write("m.xmi", '<t:N xmlns:t="t" r="//@k.1/@k.0"><k href="far.xmi#/"/><k><k/></k></t:N>')
    weft("convert", "m.xmi", "-o", name)
    weft("convert", name, "-m", "t.emf", "-o", "again.xmi")
    assert '<k href="far.xmi#/"/>' in weft.read("again.xmi") and 'r="//@k.1/@k.0"' in weft.read("again.xmi")
    weft("diff", "m.xmi", name)
