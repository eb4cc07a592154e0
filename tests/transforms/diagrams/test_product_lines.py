"""Domain sequences, products, feature models and the repository."""

import json

import pytest
from transforms.diagrams.suites import content, draw, inputs, suite

pytestmark = pytest.mark.unsanitized

SHOP = """
    title Shop
    A -> B : order
    alt <<alternative_XOR>> Card
      B -> C : charge
      C --> B : approved
    else <<alternative_XOR>> Cash
      B -> B : count
    end
    opt <<optional>> Receipt
      B -> A : print
    end
    opt <<optional>> Points
      B -> A : award
    end
    B --> A : done
    note over A
      <<requires>> Points, Card
      <<mutex>> Points, Receipt
    end note
    """
SHOP_PRODUCTS = ["Card", "Cash", "Card,Receipt", "Card,Points", "Cash,Receipt"]
SHOP_UVL = """
    features
        Shop {abstract}
            mandatory
                Payment {abstract} // how it is paid
                    alternative
                        Card
                        Cash
            optional
                Receipt
                Points
    constraints
        Points => Card
        !(Points & Receipt)
    """
SHOP_XML = """
    <?xml version="1.0" encoding="UTF-8"?>
    <featureModel>
      <struct>
        <and abstract="true" mandatory="true" name="Shop">
          <alt abstract="true" mandatory="true" name="Payment"><feature name="Card"/><feature name="Cash"/></alt>
          <feature name="Receipt"/>
          <feature name="Points"><description>Loyalty</description></feature>
        </and>
      </struct>
      <constraints>
        <rule><imp><var>Points</var><var>Card</var></imp></rule>
        <rule><not><conj><var>Points</var><var>Receipt</var></conj></not></rule>
      </constraints>
    </featureModel>
    """


def products(weft, *arguments, **options):
    return weft("products", *arguments, **options).stdout.splitlines()


@pytest.mark.parametrize(
    "name, lengths", [("play-selected-game", [6]), ("save-game", [12]), ("save-game-activity", [3, 3])]
)
def test_the_papers_examples_have_its_shapes(weft, shared, name, lengths):
    assert [len(test["inputs"]) for test in suite(weft, shared / f"cases/agm/{name}.puml")] == lengths


def test_the_papers_product(weft, shared):
    tests = suite(weft, shared / "cases/agm/play-selected-game.puml", "--product", "Bowling,Pong")
    assert [len(test["inputs"]) for test in tests] == [6, 6]
    assert "startBowling()" in tests[0]["inputs"][3] and "startPong()" in tests[1]["inputs"][3]
    assert "brickles" not in json.dumps(tests).lower()


def test_variants_stand_side_by_side_and_the_shorter_is_padded(weft):
    (test,) = suite(weft, draw(weft, SHOP))
    assert [[(cell["feature"], cell["input"]) for cell in step] for step in test["variants"]] == [
        [],
        [("Card", "charge"), ("Cash", "count")],
        [("Card", "approved"), ("Cash", "")],
        [("Receipt", "print")],
        [("Points", "award")],
        [],
    ]


def test_a_product_reuses_the_domain_sequences(weft):
    assert inputs(weft, SHOP, "--product", "cash, receipt") == ["order; [Cash] count; [Receipt] print; done"]
    assert "reused 1 of 1 domain sequence\n" in weft("tests", "d.puml", "--product", "Card").stderr


@pytest.mark.parametrize(
    "product, cause",
    [
        ("Card,Cash", "needs exactly one of Card, Cash (alternative_XOR), but it has Card and Cash"),
        ("Receipt", "needs exactly one of Card, Cash (alternative_XOR), but it has none"),
        ("Cash,Points", "breaks the constraint Points requires Card"),
        ("Card,Points,Receipt", "Points and Receipt exclude each other"),
        ("Crad", "no feature 'Crad'; did you mean 'Card'?"),
    ],
)
def test_an_invalid_product_is_refused_with_its_reason(weft, product, cause):
    result = weft("tests", draw(weft, SHOP), "--product", product, status=2)
    assert cause in result.stderr and result.stdout == ""


@pytest.mark.parametrize(
    "name, text",
    [
        ("p.config", b"\xef\xbb\xbfCash\r\n\r\nReceipt\r\n"),
        ("p.csv", "Feature;Selected\nCard;false\nCash;TRUE\nReceipt;true\n"),
        ("p.tsv", "Selected\tFeature\tNote\nno\tCard\tlater\nyes\tCash\t\n1\tReceipt\tby law\n"),
        ("p.txt", "# for kiosks\nCash, Receipt\n"),
        (
            "p.xml",
            '<configuration><feature automatic="selected" name="Cash"/><feature name="Card"/>'
            '<feature manual="selected" name="Receipt"/></configuration>',
        ),
    ],
)
def test_a_product_may_come_from_a_configuration_file(weft, name, text):
    weft.write(name, text)
    assert inputs(weft, SHOP, "--product", name) == inputs(weft, SHOP, "--product", "Cash,Receipt")


def test_products_are_listed_counted_and_limited(weft):
    assert products(weft, draw(weft, SHOP)) == SHOP_PRODUCTS
    assert products(weft, "d.puml", "--count") == ["5"]
    assert products(weft, "d.puml", "--format", "csv")[:2] == ["Card,Cash,Receipt,Points", "1,0,0,0"]
    assert products(weft, "d.puml", "--count", "--limit", 4) == ["more than 4"]
    assert len(products(weft, "d.puml", "--limit", 2)) == 2


@pytest.mark.parametrize("name, text", [("shop.uvl", SHOP_UVL), ("model.xml", SHOP_XML)])
def test_a_feature_model_may_be_supplied(weft, name, text):
    weft.write(name, text)
    assert products(weft, name) == SHOP_PRODUCTS
    body = "A -> B : order\nopt Receipt and not Card\nB -> A : print\nend\nB --> A : done"
    assert inputs(weft, body, "--features", name, "--product", "Card,Receipt") == ["order; done"]
    assert "print" in inputs(weft, body, name, "--product", "Cash,Receipt")[0]
    assert "Points => Card" in weft("tests", "d.puml", name, "--product", "Cash,Points", status=2).stderr


def test_the_derived_feature_model_can_be_saved_as_uvl(weft):
    weft("products", draw(weft, SHOP), "-o", "shop.uvl")
    assert products(weft, "shop.uvl") == SHOP_PRODUCTS


@pytest.mark.parametrize(
    "text, message",
    [
        ("features\n\tA\n\t\tsome\n\t\t\tB\n", "f.uvl:3:3: error: expected mandatory, optional"),
        ("features\n\tA\nconstraints\n\tA => Bee\n", "f.uvl:4:2: error: the constraint names 'Bee'"),
        ("features\n\tA\nconstraints\n\tA =>\n", "f.uvl:4:2: error: cannot read the constraint"),
        ("features\n\tA\nconstraints\n\t!A\n", "f.uvl:4:2: error: the product line has no valid product"),
        ("features\n\tA\n\t\toptional\n\t\t\tA\n", "f.uvl:4:4: error: there are two features named 'A'"),
        ("imports\n\tf\nfeatures\n\tA\n\t\toptional\n\t\t\tf.A\n", "nested more than 200 deep"),
        ("imports\n\tgone\nfeatures\n\tgone.A\n", "f.uvl:4:2: error: cannot import gone.uvl"),
        ("constraints\n", "no 'features' section"),
    ],
)
def test_a_bad_feature_model_gets_a_located_error(weft, text, message):
    assert message in weft("products", weft.write("f.uvl", text.encode()).name, status=2).stderr


def test_a_variability_bounds_the_number_of_variants(weft):
    alt = "alt " + "else ".join(f"<<alternative_OR>> {name}\nA -> B : play\n" for name in "XYZ") + "end"
    assert products(weft, draw(weft, alt + "\nnote over A : <<variability>> Games 2..2: X, Y, Z")) == [
        "X,Y",
        "X,Z",
        "Y,Z",
    ]
    assert "'Games' needs exactly 2 of X, Y, Z" in weft("tests", "d.puml", "--product", "X", status=2).stderr


def test_dead_features_and_steps_are_reported_and_left_out(weft):
    extra = "opt <<optional>> Odd\nA -> B : never\nend\nnote over A : <<requires>> Odd, Card, Cash"
    result = weft("products", draw(weft, SHOP + extra), status=1)
    assert "warning: the feature Odd is dead" in result.stderr
    assert "warning: no valid product reaches 'never' in 'Shop'" in result.stderr
    assert "never" not in json.dumps(suite(weft, "d.puml"))


def test_a_lifeline_passes_its_class_variability_to_its_messages(weft):
    draw(weft, "class Printer <<optional>>", "classes.puml")
    body = 'participant "p : Printer" as P\nA -> B : order\n'
    body += "B -> P : print\nP -> Log : note\nP --> B : printed\nB --> A : done"
    assert inputs(weft, body, "classes.puml", "--product", "") == ["order; done"]
    assert inputs(weft, body, "classes.puml", "--product", "Printer") == ["order; print; note; printed; done"]


def test_alternative_messages_in_a_row_are_one_variation_point(weft):
    body = "A -> B : order\nB -> C : mail() <<alternative_OR>>\nB -> C : text() <<alternative_OR>>\nB --> A : done"
    assert inputs(weft, body) == ["order; {mail: mail() | text: text()}; done"]
    assert inputs(weft, body, "--product", "mail,text") == ["order; mail(); text(); done"]
    assert "reused 1 of 1" in weft("tests", "d.puml", "--product", "mail,text").stderr


def test_actions_and_transitions_can_be_variants(weft):
    activity = "start\n:open;\n:sign <<optional>> Signing;\n:close;\nstop"
    assert inputs(weft, activity) == ["open; {Signing: sign}; close"]
    assert inputs(weft, activity, "--product", "") == ["open; close"]
    states = (
        "[*] --> Off\nOff --> On : press\nOn --> Dim : hold <<optional>> Dimmer\nDim --> On : tap\nOn --> [*] : pull"
    )
    assert inputs(weft, states, "--product", "") == ["start; press; pull"]
    assert "name" not in suite(weft, "d.puml", "--product", "")[0]
    assert "start; press; hold; tap; pull" in inputs(weft, states, "--product", "Dimmer")


def test_a_repository_gives_the_same_tests_without_the_diagram(weft):
    draw(weft, SHOP)
    expected = [suite(weft, "d.puml", *options) for options in ([], ["--product", "Card,Points"])]
    weft("tests", "d.puml", "--repository", "shop.xmi")
    (weft.folder / "d.puml").unlink()
    assert [suite(weft, "shop.xmi", *options) for options in ([], ["--product", "Card,Points"])] == expected
    assert products(weft, "shop.xmi") == SHOP_PRODUCTS


@pytest.mark.parametrize("saved", ["activity.puml", "activity.uml"])
def test_the_derived_activity_reads_back_to_the_same_tests(weft, saved):
    body = (
        SHOP
        + "loop 2 times\nA -> B : knock\nbreak opened\nB -> A : come in\nend\nend\n"
        + "alt late\nA -> B : wait\nelse\nA -> B : go\nend\nA -> B : bye"
    )
    weft("tests", draw(weft, body), "--activity", saved)
    assert products(weft, saved) == SHOP_PRODUCTS
    for options in ([], ["--product", "Cash,Receipt"]):
        again, original = suite(weft, saved, *options), suite(weft, "d.puml", *options)
        assert content(again) == content(original)
        assert [test["id"] for test in again] == [test["id"] for test in original]


def test_uvl_imports_bring_their_features_and_constraints(weft):
    paying = "features\n Pay\n  optional\n   Card\n   Pin\nconstraints\n Pin => Card\n"
    weft.write("parts/paying.uvl", paying)
    shop = "imports\n parts.paying as p\nfeatures\n Shop\n  mandatory\n   p.Pay\nconstraints\n p.Card => p.Pin\n"
    assert products(weft, weft.write("shop.uvl", shop)) == ['""', "p.Card,p.Pin"]
    body = "A -> B : order\nB -> C : ask <<optional>> Pin"
    assert inputs(weft, body, "shop.uvl", "--product", "Card,Pin") == ["order; ask"]


@pytest.mark.parametrize(
    "body, products",
    [
        (
            "alt <<alternative_XOR>> Card (Visa)\nA -> B : v\nelse <<alternative XOR>> Card (Amex)\nA -> B : a\nend",
            ["Card (Visa)", "Card (Amex)"],
        ),
        ("A -> B : pay(card) <<alternative_XOR>>\nA -> B : pay(cash) <<alternative_XOR>>", ["pay(card)", "pay(cash)"]),
        (
            "A -> B : print(x) <<optional>>\nA -> B : mail() <<optional>>\nnote over A : print(x) <<requires>> mail",
            ['""', "mail", "print,mail"],
        ),
    ],
)
def test_names_with_brackets_and_constraints_between_names(weft, body, products):
    assert weft("products", draw(weft, body)).stdout.splitlines() == products


def test_a_product_is_taken_as_it_is_listed(weft):
    body = "A -> B : a <<optional>> Größe\nA -> B : b <<optional>> Card, Debit\nA -> B : c <<optional>> Mail"
    assert inputs(weft, body, "--product", "GRÖßE,Card, Debit") == ["a; b"]
    assert inputs(weft, body, "--product", "Größe", "--product", "Mail") == ["a; c"]


def test_a_misspelt_stereotype_is_a_warning(weft):
    body = "opt <<optinal>> Receipt\nA -> B : send <<token>>\nend\nnote over A : <<excludes>> A, B"
    warnings = sorted(line for line in weft("tests", draw(weft, body)).stderr.splitlines() if "warning" in line)
    assert warnings == [
        "d.puml:2:1: warning: <<optinal>> says nothing about products; did you mean <<optional>>?",
        "d.puml:5:1: warning: <<excludes>> says nothing about products; did you mean <<mutex>>?",
    ]
