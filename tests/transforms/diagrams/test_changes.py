"""--previous, and one suite for several products."""

import json

import pytest
from transforms.diagrams.families import record_runs
from transforms.diagrams.suites import draw, suite

pytestmark = pytest.mark.unsanitized

SHOP = """
    title Shop
    U -> S : order
    break sold out
      S --> U : sorry
    end
    alt <<alternative_XOR>> Card
      S -> B : charge
    else <<alternative_XOR>> Cash
      S -> T : open
    end
    S -> M : mail <<optional>> Receipt
    """


def changes(weft, body, earlier, *options):
    tests = suite(weft, draw(weft, body), "--previous", earlier, "--changes", "r.json", *options)
    report = json.loads(weft.read("r.json"))
    assert [test["id"] for test in tests] == [test["id"] for kind in ("changed", "new") for test in report[kind]]
    names = {kind: [test["name"] for test in report[kind]] for kind in ("new", "changed", "obsolete", "untouched")}
    return {kind: found for kind, found in names.items() if found}, sorted(map(",".join, report["retest"]))


@pytest.mark.parametrize("earlier", ["s.jsonl", "s.csv", "s.xlsx", "s.xmi"])
def test_a_change_to_one_variant_concerns_its_products_alone(weft, earlier):
    weft("tests", draw(weft, SHOP), "-o", earlier)
    assert changes(weft, SHOP, earlier) == ({"untouched": ["basic flow", "sold out"]}, [])
    assert changes(weft, SHOP.replace("open", "count"), earlier) == (
        {"changed": ["basic flow"], "untouched": ["sold out"]},
        ["Cash", "Cash,Receipt"],
    )


def test_tests_are_new_obsolete_or_changed_under_another_id(weft):
    weft("tests", draw(weft, SHOP), "-o", "s.jsonl")
    assert changes(weft, SHOP.replace("sold out", "closed"), "s.jsonl")[0] == {
        "new": ["closed"],
        "changed": ["basic flow"],
        "obsolete": ["sold out"],
    }
    assert changes(weft, SHOP.replace("sorry", "regrets"), "s.jsonl")[0]["changed"] == ["sold out"]


def test_a_new_option_leaves_the_products_without_it_alone(weft):
    weft("tests", draw(weft, SHOP), "-o", "s.jsonl")
    _, products = changes(weft, SHOP + "S -> L : log <<optional>> Audit", "s.jsonl")
    assert len(products) == 4 and all("Audit" in product for product in products)


def test_a_shared_test_is_listed_once_with_its_products(weft):
    tests = suite(weft, draw(weft, SHOP), "--products", "all")
    assert sorted(len(test["products"]) for test in tests) == [1, 1, 1, 1, 4]
    weft("tests", "d.puml", "--products", "all", "-o", "s.jsonl")
    assert changes(weft, SHOP.replace("mail", "post"), "s.jsonl", "--products", "all")[1] == [
        "Card,Receipt",
        "Cash,Receipt",
    ]


def test_one_adapter_serves_the_family_a_sample_and_a_product(weft):
    draw(weft, SHOP)
    runs = [record_runs(weft, "d.puml", *how)({"Cash"}) for how in ([], ["--products=all"], ["--product=Cash"])]
    expected = [["order", "[not sold out]", "open"], ["order", "[sold out]", "sorry"]]
    assert [sorted(found) for found in runs] == [expected] * 3


def test_generated_tests_are_not_replaced_by_the_changed_ones(weft):
    weft("tests", draw(weft, SHOP), "-o", "s.jsonl")
    weft("tests", "d.puml", "--format", "pytest", "-o", "out")
    weft("tests", "d.puml", "--format", "pytest", "-o", "out", "--previous", "s.jsonl", status=2)
    weft("tests", "d.puml", "-o", "s.jsonl", "--previous", "s.jsonl", status=2)
    assert "sorry" in weft.read("out/test_shop.py") and "sorry" in weft.read("s.jsonl")
