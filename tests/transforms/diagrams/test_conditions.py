"""What guards mean to each other, and how they are worded."""

import pytest
from transforms.diagrams.suites import draw, inputs, suite

pytestmark = pytest.mark.unsanitized


@pytest.mark.parametrize(
    "guard, opposite",
    [
        ("premium customer", "not premium customer"),
        ("not paid", "paid"),
        ("!paid", "paid"),
        ("no errors", "errors"),
        ("user is known", "user is not known"),
        ("user isn't known", "user is known"),
        ("has no items", "has items"),
        ("n < 3", "n >= 3"),
        ("amount > 1,000", "amount <= 1,000"),
        ("n is no more than 3", "n > 3"),
        ("paid and late", "not (paid and late)"),
        ("not paid or late", "paid and not late"),
        ("404 Not Found", "not (404 Not Found)"),
        ("user clicks No button", "not user clicks No button"),
        ("no errors or warnings", "not (no errors or warnings)"),
        ("a -> b", "not a -> b"),
    ],
)
def test_an_opposite_reads_as_a_person_would_say_it(weft, guard, opposite):
    assert inputs(weft, f"opt {guard}\nA -> B : x\nend") == [f"[{opposite}] end", f"[{guard}] x"]


@pytest.mark.parametrize(
    "outer, inner, is_possible",
    [
        ("Paid?", "not  paid", False),
        ("user is known", "user is not known", False),
        ("n > 5", "3 >= n", False),
        ("n > 2", "n < 3", True),
        ("0 < n <= 5", "n == 7", False),
        ("amount > 1,000", "amount < 500", False),
        ("delay > 5 s", "delay < 2 s", False),
        ("delay > 5 s", "delay < 2 min", True),
        ("a < b", "b <= a", False),
        ("mode == fast", "mode == slow", False),
        ("code == 200", "code == OK", True),
        ("status is 200", "status is 404", False),
        ("open == true", "not open", False),
        ("a && b", "!b", False),
        ("a or b", "not a", True),
        ("premium customer", "not notify customer", True),
    ],
)
def test_two_guards_with_nothing_between(weft, outer, inner, is_possible):
    tests = inputs(weft, f"A -> B : go\nopt {outer}\nopt {inner}\nA -> B : deep\nend\nend")
    assert any("deep" in test for test in tests) == is_possible


@pytest.mark.parametrize(
    "between, is_possible",
    [
        ("A -> B : undo paid", False),
        ("B -> C : anything", False),
        ("B -> A : anything", True),
        ("A -> A : think", True),
        ("ref over A, B : Refund", True),
        ("ref over B, C : Refund", False),
    ],
)
def test_a_guard_changes_only_once_its_reader_has_received_a_message(weft, between, is_possible):
    body = f"opt paid\n{between}\nopt not paid\nA -> B : remind\nend\nend"
    assert ("remind" in str(inputs(weft, body))) == is_possible
    assert "remind" in str(inputs(weft, body, "--ignore-guards"))


def test_only_the_way_with_a_message_to_the_reader_leads_to_the_opposite_guard(weft):
    body = "opt paid\nA -> B : x\nopt asked\nB -> A : refund\nend\nA -> B : y\nopt not paid\nA -> B : remind\nend\nend"
    assert [test for test in inputs(weft, body) if "remind" in test] == [
        "[paid] x; [asked] refund; y; [not paid] remind"
    ]


def test_a_later_operand_says_that_an_overlapping_earlier_one_fails(weft):
    assert inputs(weft, "alt n > 5\nA -> B : a\nelse n > 3\nA -> B : b\nend") == ["[n > 5] a", "[n > 3 and n <= 5] b"]


def test_an_alt_is_skipped_only_where_no_operand_can_be_taken(weft):
    body = "alt card\nA -> B : c\nelse cash\nA -> B : d\nelse gift\nA -> B : g\nend\n"
    body += "alt card\nA -> B : slip\nelse cash\nA -> B : coins\nend\nA -> B : bye"
    assert inputs(weft, body) == [
        "[card] c; [card] slip; bye",
        "[cash] d; [cash] coins; bye",
        "[gift] g; [not card and not cash] bye",
    ]


def test_a_step_says_each_thing_once(weft):
    body = "opt a\nopt a and b\nA -> B : x\nend\nend"
    assert "[a] [b] x" in inputs(weft, body)


def test_a_loop_may_say_until_when_it_runs(weft):
    assert inputs(weft, "loop poll until code == 200\nA -> B : poll\nend") == [
        "[code == 200] end",
        "[poll until code == 200] poll; [code == 200] end",
    ]


def test_loops_over_the_same_things_do_not_exclude_each_other(weft):
    body = "loop for each item\nA -> B : price\nend\nloop for each item\nA -> B : pack\nend"
    assert "complete" in weft("tests", draw(weft, body)).stderr


def test_a_round_with_no_step_ends_its_test(weft):
    body = "start\nwhile (more?)\nif (match?) then (yes)\n:add;\nendif\nendwhile\n:report;\nstop"
    results = {test["inputs"][-1]: test["outputs"][-1] for test in suite(weft, draw(weft, body))}
    assert results["[more? yes] [match? no] end"] == "Nothing further happens in this round: 'add' must not follow"


@pytest.mark.parametrize(
    "loop, rounds",
    [("while (up to 4 times)\n:try;\nendwhile", {0, 1, 2, 4}), ("repeat\n:try;\nrepeat while (3 times)", {3})],
)
def test_the_question_of_an_activitys_loop_may_bound_it(weft, loop, rounds):
    assert {test.count("try") for test in inputs(weft, f"start\n{loop}\n:done;\nstop")} == rounds


def test_a_note_in_an_empty_branch_gives_its_result(weft):
    body = "A -> B : ask\nalt known\nB --> A : answer\nelse\nnote over B : expect: the log has it\nend"
    closing = [test["outputs"][-1] for test in suite(weft, draw(weft, body)) if test["inputs"][-1].endswith("end")]
    assert closing == ["the log has it; Nothing further happens: 'answer' must not follow"]


def test_many_guards_that_recur_do_not_multiply(weft):
    def opts(word):
        return "".join(f"opt {word}g{n}\nA -> B : {word}m{n}\nend\n" for n in range(40))

    assert "covers 160 of 160 branches" in weft("tests", draw(weft, opts("") + opts("not "))).stderr
