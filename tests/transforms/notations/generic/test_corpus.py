"""Files by others: HUTN and Emfatic against the output of Epsilon and Emfatic, and all through HUTN and JSON."""

import itertools

import pytest
from support import shared_table
from support.ecore_corpus import CORPUS, options_of

ROWS = shared_table("corpus/ecore/EXPECTED.tsv")


def rows(*extensions):
    return [pytest.param(row, id=row["file"]) for row in ROWS if row["file"].endswith(extensions)]


@pytest.mark.parametrize("row", rows(".emf"))
def test_emfatic_equals_its_reference(weft, emf, row):
    weft("convert", "--reformat", CORPUS / row["file"], "-o", "out.ecore")
    emf.assert_equal(weft.folder / "out.ecore", CORPUS / (row["file"] + ".reference.ecore"))


@pytest.mark.parametrize("row", rows(".hutn"))
def test_hutn_equals_its_reference_up_to_the_order_of_roots(weft, emf, row):
    script = """
      local model, roots = weft.inputs[1], {}
      for index in weft.params.order:gmatch("%d") do roots[#roots + 1] = model:roots()[tonumber(index)] end
      model:set_roots(roots)
      return model"""
    reference, options = CORPUS / (row["file"] + ".reference.xmi"), options_of(row)

    def is_equal(order):
        weft.script(script, CORPUS / row["file"], *options, "-D", f"order={order}", "-o", "out.xmi")
        return emf(*options, "compare", weft.folder / "out.xmi", reference) == (0, "equal\n")

    assert any(map(is_equal, itertools.permutations(range(1, int(row["roots"]) + 1))))


@pytest.mark.unsanitized
@pytest.mark.parametrize("row", rows(".ecore", ".xmi", "model", ".uml"))
def test_every_model_survives_hutn_and_json(weft, emf, row):
    source, options = CORPUS / row["file"], options_of(row)
    previous, last = source, weft.folder / ("again" + source.suffix)
    for target in ("copy.hutn", "copy.json", last):
        weft(
            "convert", "--reformat", previous, "-o", target, *options, *(["--format", "xmi"] if target == last else [])
        )
        previous = target
    weft("diff", source, "copy.json", *options)
    if row["unresolved"] == "0":
        emf.assert_equal(source, last, *options_of(row, map_option="-u"))
