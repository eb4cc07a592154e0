"""What each part of a sequence diagram means."""

import itertools

import pytest
from transforms.diagrams.suites import content, draw, inputs, suite

pytestmark = pytest.mark.unsanitized


def between(fragment):
    return f"A -> B : first\n{fragment.replace('; ', chr(10))}\nA -> B : last"


@pytest.mark.parametrize(
    "fragment, middles",
    [
        (
            "alt ok; A -> B : x; else late; A -> B : y; else; A -> B : z; end",
            ["[ok] x; ", "[late] y; ", "[not ok and not late] z; "],
        ),
        ("opt ok; A -> B : x; end", ["[not ok] ", "[ok] x; "]),
        ("alt ok; A -> B : x; end", ["[not ok] ", "[ok] x; "]),
        ("alt; A -> B : x; else; A -> B : y; end", ["x; ", "y; "]),
        ("loop more; A -> B : x; end", ["[not more] ", "[more] x; [not more] "]),
        ("par; A -> B : x; else; A -> C : y; end", ["x; y; "]),
        ("A ->> B : go; B -> C : x; A -> D : y", ["go; x; y; "]),
        ("critical; A -> B : x; end", ["x; "]),
        ("group strict; A -> B : x; else; A -> B : y; end", ["x; y; "]),
        ("group assert; A -> B : x; end", ["x; "]),
        ("group neg; A -> B : x; end", [""]),
        ("A -[hidden]> B : x", [""]),
        ("ref over A, B : Log in", ["Log in; "]),
    ],
)
def test_operators(weft, fragment, middles):
    assert inputs(weft, between(fragment)) == [f"first; {middle}last" for middle in middles]


@pytest.mark.parametrize(
    "bounds, rounds",
    [
        ("3 times", {3}),
        ("(2, 2)", {2}),
        ("1..*", {1, 2}),
        ("(2,5)", {2, 3, 5}),
        ("max 4 attempts", {0, 1, 2, 4}),
        ("0..20", {0, 1, 2, 20}),
        ("0..21", {0, 1, 2}),
        ("at least once", {1, 2}),
        ("0..1", {0, 1}),
        ("1..count", {1, 2}),
        ("for i = 1 to 3", {3}),
        ("three times", {3}),
        ("one or more", {1, 2}),
        ("forever", {1, 2}),
    ],
)
def test_a_loop_runs_within_its_bounds(weft, bounds, rounds):
    tests = inputs(weft, between(f"loop {bounds}; A -> B : tick; end"))
    assert {test.count("tick") for test in tests} == rounds


def test_a_break_leaves_the_loop_around_it_or_else_the_diagram(weft):
    assert inputs(weft, between("break bad; A -> B : x; end")) == ["first; [not bad] last", "first; [bad] x"]
    tests = inputs(weft, between("loop more; A -> B : x; break bad; A -> B : y; end; end"))
    assert "first; [more] x; [bad] y; last" in tests


def test_neg_is_reported(weft):
    result = weft("tests", draw(weft, between("group neg; A -> B : x; end")))
    assert "d.puml:3:1: warning: no test has this neg fragment" in result.stderr and "complete" not in result.stderr


def test_expected_results_are_stated_or_derived(weft):
    body = "A -> B : ask\nnote right : expect: a form\nB -> B : think\nnote right : a remark\n"
    body += "B --> A : answer\nA ->] : out"
    (test,) = suite(weft, draw(weft, body))
    assert test["outputs"] == ["a form", "B performs think", "A receives answer from B", "A sends out"]
    assert test["sources"] == [f"d.puml:{line}" for line in (2, 4, 6, 7)]


def test_equal_inputs_that_lead_apart_are_numbered(weft):
    tests = inputs(weft, between("alt; A -> B : x; A -> B : y; else; A -> B : x; A -> B : z; end"))
    assert tests == ["first; [case 1] x; y; last", "first; [case 2] x; z; last"]


def test_a_polymorphic_call_has_a_test_for_each_implementation(weft):
    classes = "abstract class Shape {\n{abstract} area()\n}\nclass Circle {\narea()\n}\nclass Square {\narea()\n}"
    draw(weft, classes + "\nShape <|-- Circle\nShape <|-- Square", "classes.puml")
    tests = suite(weft, draw(weft, "Editor -> Shape : area()"), "classes.puml")
    assert content(tests) == [
        ([f"[Shape is a {name}] area()"], [f"{name} receives area() from Editor"]) for name in ("Circle", "Square")
    ]


def test_refs_are_resolved_across_files_and_recursion_is_cut(weft):
    draw(weft, "title Main\nA -> B : first\nref over A, B : log-in\nA -> B : last", "line/main.puml")
    draw(weft, "title Log in\nA -> B : name\nopt wrong\nref over A, B : Log in\nend", "line/parts/other.puml")
    result = weft("tests", "line", "--diagram", "Main")
    assert "leads back to a diagram that is running" in result.stderr
    tests = suite(weft, "line", "--diagram", "Main")
    assert [test["inputs"] for test in tests] == [
        ["first", "name", "[not wrong] last"],
        ["first", "name", "[wrong] Log in", "last"],
    ]
    assert tests[0]["sources"][1] == "line/parts/other.puml:3"


def test_interleaving_gives_every_order_that_keeps_each_branch_in_order(weft):
    body = between("par; A -> B : a1; A -> B : a2; else; C -> D : b1; C -> D : b2; else; E -> F : c; end")
    orders = itertools.permutations(["a1", "a2", "b1", "b2", "c"])
    legal = [order for order in orders if all(order.index(x + "1") < order.index(x + "2") for x in "ab")]
    assert sorted(inputs(weft, body, "--interleave")) == sorted("; ".join(["first", *order, "last"]) for order in legal)
    weft("tests", "d.puml", "--interleave", "--max-orders", 30)
    assert "more than 29 orders" in weft("tests", "d.puml", "--interleave", "--max-orders", 29, status=2).stderr


def test_interleaving_keeps_a_critical_region_whole(weft):
    body = "par\ncritical\nA -> B : a1\nA -> B : a2\nend\nelse\nC -> D : b\nend"
    assert sorted(inputs(weft, body, "--interleave")) == ["a1; a2; b", "b; a1; a2"]


def test_an_asynchronous_message_lets_sender_and_receiver_overlap(weft):
    body = "A ->> B : go\nB -> C : x\nA -> D : y"
    assert sorted(inputs(weft, body, "--interleave")) == ["go; x; y", "go; y; x"]
    assert inputs(weft, body.replace("->>", "->"), "--interleave") == ["go; x; y"]


def test_a_component_takes_the_messages_to_it_and_gives_those_from_it(weft):
    body = """
        User -> Shop : buy
        Shop -> Shop : think
        Shop -> Bank : charge
        Bank -> Ledger : book
        alt funds
          Bank --> Shop : ok
          Shop --> User : thanks
        else
          Bank --> Shop : refused
        end
        """
    assert content(suite(weft, draw(weft, body), "--sut", "shop")) == [
        (["buy", "[funds] ok"], ["sends charge to Bank", "sends thanks to User"]),
        (["buy", "[not funds] refused"], ["sends charge to Bank", "sends nothing"]),
    ]
    assert "did you mean 'Shop'" in weft("tests", "d.puml", "--sut", "Shpo", status=2).stderr


def test_a_component_that_decides_what_it_sends_gets_the_guard_before_its_input(weft):
    body = "U -> S : ask\nalt known\nS --> U : answer\nelse\nS --> U : sorry\nend"
    assert content(suite(weft, draw(weft, body), "--sut", "S")) == [
        (["[known] ask"], ["sends answer to U"]),
        (["[not known] ask"], ["sends sorry to U"]),
    ]


@pytest.mark.parametrize(
    "first, second", [("paid", "not paid"), ("paid", "!paid"), ("n > 5", "n <= 3"), ("mode == 1", "mode == 2")]
)
def test_a_test_does_not_contradict_its_own_guard(weft, first, second):
    body = between(f"opt {first}; A -> B : x; end; A -> B : y; opt {second}; A -> B : z; end")
    tests = inputs(weft, body)
    assert not any(f"[{first}] x" in test and f"[{second}] z" in test for test in tests)
    assert any(f"[{first}] x" in test for test in tests) and any(f"[{second}] z" in test for test in tests)


BASE = [
    "A -> B : a",
    "alt p\nA -> B : b\nelse q\nA -> B : c\nend",
    "A -> B : d",
    "opt r\nA -> B : e\nend",
    "A -> B : f",
]


@pytest.mark.parametrize("place", [0, 5])
@pytest.mark.parametrize(
    "addition",
    [
        "A -> B : new",
        "opt s\nA -> B : new\nend",
        "alt s\nA -> B : new\nA -> B : more\nelse t\nA -> B : other\nend",
        "break s\nA -> B : new\nend",
    ],
)
def test_ids_survive_an_addition_elsewhere(weft, place, addition):
    def purposes(parts):
        tests = suite(weft, draw(weft, "\n".join(parts)))
        return {test["id"]: [text[-1] for text in test["inputs"] if text[-2:].strip() in "bce"] for test in tests}

    before, after = purposes(BASE), purposes(BASE[:place] + [addition] + BASE[place:])
    assert len(before) == 3 and before.items() <= after.items()


def test_ids_do_not_depend_on_the_other_diagrams_of_a_run(weft):
    draw(weft, "title One\n" + "\n".join(BASE), "one.puml")
    draw(weft, "title Two\n" + "\n".join(BASE), "two.puml")
    together = [test["id"] for test in suite(weft, "one.puml", "two.puml")]
    assert len(set(together)) == 6 and together[3:] == [test["id"] for test in suite(weft, "two.puml")]


def test_every_step_behind_an_impossible_guard_is_named(weft):
    body = "A -> B : a\nopt paid\nopt not paid\nA -> B : b\nopt late\nA -> B : c\nend\nend\nend\nA -> B : d"
    warnings = weft("tests", draw(weft, body)).stderr
    assert [text for text in "abcd" if f"no test has '{text}'" in warnings] == ["b", "c"]
