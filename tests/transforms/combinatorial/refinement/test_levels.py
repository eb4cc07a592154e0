"""The notation, well-formedness, suggestions, alerts and impact on small cases."""

import json

import pytest
from support import ROOT

TOP = "level Up\nOS: windows, linux\nSize: 1, 2, 3\n"
DOWN = "level Down refines Up\nOS: win10, win11, debian, haiku\nrefine OS\nwindows -> win10, win11\nlinux -> debian\n"


def refine(weft, text, action, *options, status=0):
    weft.write("m.levels", text)
    return weft("refine", action, "m.levels", *options, status=status)


def data(weft, text, action, *options, status=0):
    return json.loads(refine(weft, text, action, *options, "--format", "json", status=status).stdout)


def constraints(weft, text):
    return {(view["level"], view.get("operation")): view["constraint"] for view in data(weft, text, "suggest")}


@pytest.mark.parametrize(
    "below, message",
    [
        ("OS: linux", "5:1: error: nothing on Down refines OS = windows"),
        ("X: a\nrefine Os2 -> X", "6:1: error: Up has no parameter 'Os2'"),
        ("refine OS -> X", "Down has no parameter 'X'"),
        ("refine OS -> OS, Size", "Size refines both OS and Size"),
        ("refine OS -> OS, os", "OS is named twice"),
        ("refine OS; OS", "OS is refined twice"),
        ("X: a, b\nrefine OS -> X\nwindows -> *\nlinux -> b", "8:1: error: X = b refines both windows and linux of OS"),
        ("X: a, b\nrefine OS -> X\nwindow -> a\nlinux -> b", "OS has no value 'window' on Up; did you mean 'windows'?"),
        ("X: a, b\nrefine OS -> X\nwindows -> a\nlinux -> c", "X has no value 'c' on Down"),
        ("X, Y: a, b\nrefine OS -> X, Y\nwindows -> (a)\nlinux -> b, b", "has 1 value, and needs one for each of X, Y"),
        ("X: a, A", "X has the value 'A' twice"),
        ("operation A\noperation a", "there are two operations named 'a'"),
        ("level down refines Up", "there are two levels named 'down'"),
        ("tests t.csv\noperation A", "its 'tests' line belongs below one of them"),
        ("level Other\nA: 1\n[A] = 1 -> drop;", "there is no level above"),
    ],
)
def test_ill_formed(weft, below, message):
    text = f"{TOP}level Down refines Up\n{below}\n"
    assert message in refine(weft, text, "check", status=1).stdout
    assert "error: " in refine(weft, text, "trace", status=2).stderr


@pytest.mark.parametrize(
    "text, message",
    [
        ("# to do", "there is no level"),
        ("A: 1, 2\n", "1:1: error: expected 'level NAME' first"),
        (TOP + "level Down refines Op\n", "4:1: error: there is no level 'Op'"),
        ("level A refines B\nX: 1\nlevel B refines A\n", "A refines itself"),
        (TOP + "[Size] = 1\nlevel Down refines Up\n[Size] = 1;", "4:1: error: the constraint needs a semicolon"),
        (TOP + "[Size] = 1\noperation A\n[Size] = 1;", "4:1: error: the constraint needs a semicolon"),
        (TOP + "  [Size] = 1 AND [Sise] = 2;", "4:18: error: there is no parameter [Sise]; did you mean 'Size'?"),
        (TOP + "[Size] = 1;" + DOWN + "[Size] = 1 -> [Sise] = 2;", "9:15: error: there is no parameter [Sise]"),
        (TOP + DOWN + "[Size] = 1 AND [Size] = 2 -> drop;", "decide on one conjunct at a time"),
        (TOP + "[Size] = 1;\n" + DOWN + "[Size] = 1 -> drop;\n[Size] = 1 -> accept;", "there is a decision on"),
        (TOP + "opertion A", "did you mean 'operation'?"),
        (TOP + "operation A\nX: 1", "operations share their level's parameters"),
        (TOP + "windows -> a", "values are refined below a line"),
        (TOP + "strength 7", "the strength is from 1 to 6"),
        (TOP + "X: a,, b", "a name is missing"),
        (TOP + "tests absent.csv", "absent.csv"),
        (
            f"{TOP}level Down refines Up\nA, B, C, D, E, F: {', '.join('abcdefghijklm')}\n"
            "refine OS -> A, B, C, D, E, F\nlinux -> (a, *, *, *, *, *)",
            "refine to more than 100,000 tuples",
        ),
    ],
)
def test_refused(weft, text, message):
    assert message in refine(weft, text, "check", status=2).stderr


def test_as_people_type_it(weft):
    clean = TOP + 'operation Run\nIF [OS] = "linux" THEN [Size] > 1;\n' + DOWN
    typed = (
        "\ufeff# title\r\nLEVEL Up:\r\n\tOS : windows ,linux  # two\r\n\r\nSize: 1, 2, 3,\r\n Operation Run:\r\n"
        'IF\r\n [OS] = "linux"\r\n # why\r\n THEN [Size] > 1; # because\r\n'
        "Level Down Refines up\r\nOS: win10, win11, debian, haiku\r\nRefine os -> OS\r\n"
        "Windows->win10|WIN11;\r\nlinux -> (debian)"
    )
    assert refine(weft, typed.encode(), "tests").stdout == refine(weft, clean, "tests").stdout


def test_names_may_look_like_keywords(weft):
    text = "level A\nlevel of detail: low, high\nmodel name: 16:9, 4:3\nlevel B refines A\nW: 16, 4\n"
    output = refine(weft, text + "refine model name -> W\n16:9 -> 16\n4:3 -> 4\n", "tests", "--format", "tsv").stdout
    assert output.splitlines()[0] == "level of detail\tW" and len(output.splitlines()) == 5


@pytest.mark.parametrize(
    "above, below",
    [
        ('[OS] = "windows"', '[OS] IN {"win10", "win11"}'),
        ('[OS] <> "linux"', '[OS] <> "debian"'),
        ('[OS] LIKE "l*"', '[OS] = "debian"'),
        (
            'IF [OS] = "linux" THEN [Size] * 2 > 3 ELSE [Size] = 1',
            'IF [OS] = "debian" THEN [Size] * 2 > 3 ELSE [Size] = 1',
        ),
    ],
)
def test_suggestions(weft, above, below):
    assert constraints(weft, f"{TOP}{above};\n{DOWN}") == {("Down", None): below}


def test_a_large_sum_is_split_on_what_changed(weft):
    names = "ABCDEFG"
    total = " + ".join(f"[{name}]" for name in names)
    text = f"level Up\n{', '.join(names)}: 1, 2, 3, 4\n{total} < 12;\n"
    text += "level Down refines Up\nX: p, q, r, s\nrefine A -> X\n1 -> p\n2 -> q\n3 -> r\n4 -> s\n"
    cases = [f'([X] = "{x}" AND {total.replace("[A]", str(n))} < 12)' for n, x in enumerate("pqrs", 1)]
    assert constraints(weft, text) == {("Down", None): " OR ".join(cases)}


def test_negative_values_are_carried(weft):
    text = "level Up\nA: ok, ~bad\nB: 1, 2\nIF IsNegative() THEN [B] = 1;\n"
    text += "level Down refines Up\nA: ok, ~empty, ~huge\nrefine A\n~bad -> ~empty, huge\n"
    rows = refine(weft, text, "tests", "--format", "tsv").stdout.splitlines()
    assert sorted(rows[1:]) == ["1\tok", "1\t~empty", "1\t~huge", "2\tok"]


def test_decisions_pass_down_and_an_operations_own_wins(weft):
    text = TOP + "[Size] > 1;\noperation A\noperation B\n" + DOWN
    text += "1 < [Size] -> [Size] = 3;\noperation B\n[Size] > 1 -> drop;\noperation C\n"
    text += "level Lowest refines Down\nMB: 10, 20, 30, 40\nrefine Size -> MB\n1 -> 10\n2 -> 20\n3 -> 30, 40\n"
    assert constraints(weft, text) == {
        ("Down", "A"): "[Size] = 3",
        ("Down", "B"): "1 = 1",
        ("Down", "C"): "[Size] = 3",
        ("Lowest", "A"): "[MB] >= 30",
        ("Lowest", "B"): "1 = 1",
        ("Lowest", "C"): "[MB] >= 30",
    }
    assert "\nT2.1.1 " in refine(weft, text, "tests", "--operation", "a").stdout
    assert "give --operation: A, B, C" in refine(weft, text, "tests", status=2).stderr


@pytest.mark.parametrize(
    "above, below, status, message",
    [
        ("[Size] > 1;", "[Size] > 2 -> drop;", 1, "[Size] > 2 is no conjunct of Up"),
        ("[Size] > 1;", "[Size] = 1;", 1, "no test of Down is valid, because of [Size] > 1; [Size] = 1"),
        ("[Size] > 1;", "[Size] > 1 -> [Size] > 0;", 0, "which refines a test that breaks [Size] > 1 [weakened]"),
        ("", "[Size] <> 2;", 0, "no valid test of Down refines T2 (OS = windows, Size = 2), because of [Size] <> 2"),
        ('[OS] = "linux";', "", 0, 'note: Down takes [OS] = "linux" to mean [OS] = "debian"'),
    ],
)
def test_alerts(weft, above, below, status, message):
    assert message in refine(weft, f"{TOP}{above}\n{DOWN}{below}", "check", status=status).stdout


def test_a_users_plan_is_checked_kept_and_completed(weft):
    weft.write("t.csv", "Our plan\n\nID;size;os\nsmoke;1;WIN10\nbad;3;debian\nodd;1;beos\n")
    text = f'{TOP}{DOWN}IF [OS] = "debian" THEN [Size] < 3;\ntests t.csv\n'
    output = refine(weft, text, "check", status=1).stdout
    assert "t.csv:5:1: error: bad of Down is invalid: it breaks IF" in output
    assert "t.csv:6:1: error: odd of Down is invalid: OS has no value 'beos'" in output
    assert "1 valid test covers 1 of 11 pairs" in output and "missing: Size = 2, OS = win10" in output
    assert "no test refines T2 of Up" in output and "no test refines T1 of Up" not in output
    assert data(weft, text, "trace")[0]["links"][0] == {"test": "T1", "refinements": ["smoke", "T1.1"]}
    assert "would lose the other lines, the invalid test" in refine(weft, text, "tests", "-o", "t.csv", status=2).stderr
    refine(weft, text, "tests", "-o", "new.csv")
    weft.write("t.csv", weft.read("new.csv"))
    assert weft.read("t.csv").startswith("Test,Size,OS\nsmoke,1,win10\nT1.1,1,win11\n")
    assert "error:" not in refine(weft, text, "check").stdout


def test_a_feature_model_is_a_level(weft):
    weft.write("shop.uvl", "features\n\tShop\n\t\toptional\n\t\t\tPay\n\t\t\tpay\nconstraints\n\tPay => pay\n")
    text = "level Up\nmodel shop.uvl\nlevel Down refines Up\nBy: none, card, cash\nrefine Pay -> By\n0 -> none\n1 -> card, cash"
    rows = refine(weft, text, "tests", "--format", "tsv").stdout.splitlines()
    assert rows[0] == "Shop\tpay\tBy"
    assert sorted(rows[1:]) == ["1\t0\tnone", "1\t1\tcard", "1\t1\tcash", "1\t1\tnone"]
    refine(weft, text, "suggest", "-o", "down.xmi")
    assert sorted(weft("combine", "down.xmi", "--format", "tsv").stdout.splitlines()) == sorted(rows)


def test_strength_is_inherited(weft):
    text = "level Up\nA, B, C: 0, 1\nstrength 3\nlevel Down refines Up\nC: 0, 1, 2\n"
    assert "12 tests cover 12 triples" in refine(weft, text, "tests").stderr
    assert "3 tests cover 7 values" in refine(weft, text, "tests", "--strength", "1").stderr


def test_a_pairwise_plan_gives_back_its_constraints(weft):
    text = 'level L\nA, B, C, D, E, F: p, q, r, s\nIF [A] = "p" THEN [B] <> "q";\n'
    refine(weft, text, "tests", "-o", "t.csv")
    found = data(weft, text, "infer", "--tests", "t.csv")
    assert found == {"constraint": 'IF [A] = "p" THEN [B] <> "q"', "exact": False, "relation": "equal"}


def test_impact_of_changed_values(weft):
    weft.write("new.levels", TOP + DOWN.replace(", haiku", "").replace(", win11\nlinux -> ", "\nlinux -> win11, "))
    up, down = data(weft, TOP + DOWN, "impact", "new.levels", status=1)
    assert up["tests"] == up["values"] == []
    assert [(value["change"], value["value"]) for value in down["values"]] == [
        ("removed", "haiku"),
        ("remapped", "windows"),
        ("remapped", "linux"),
    ]
    assert [test["change"] for test in down["tests"]] == ["retraced"] * 3 + ["invalid"] * 3
    assert refine(weft, TOP + DOWN, "impact", "m.levels").stdout == "Up: not affected\nDown: not affected\n"


def test_impact_on_a_corrected_conjunct(weft):
    text = f"{TOP}[Size] > 1;\n{DOWN}[Size] > 1 -> [Size] = 3;"
    result = refine(weft, text, "impact", "--drop", "[Size] > 1", status=1)
    assert "removed   [Size] = 3, from [Size] > 1\n  the tests that stay valid lack 8 pairs" in result.stdout
    assert "this decision has no effect" in result.stderr
    assert "no test is valid any more" in refine(weft, text, "impact", "--add", "[Size] = 1", status=1).stdout
    assert "is no conjunct of Up" in refine(weft, text, "impact", "--drop", "[Size] = 1", status=2).stderr


def test_a_test_is_orphaned_when_a_decision_hides_the_change(weft):
    text = f"{TOP}[Size] > 0;\n{DOWN}[Size] > 0 -> drop;"
    weft.write("new.levels", text.replace("> 0", "> 1"))
    down = data(weft, text, "impact", "new.levels", status=1)[1]
    assert [(test["id"], test["change"]) for test in down["tests"]] == [
        (n, "orphaned") for n in ("T1.1", "T1.2", "T4.1")
    ]


def test_a_correction_gets_round_the_limit_on_cases(weft):
    names = "ABCDEFG"
    total = " + ".join(f"[{name}]" for name in names) + " < 12"
    text = f"level Up\n{', '.join(names)}: 1, 2, 3, 4\n{total};\nlevel Down refines Up\n{', '.join(names)}: 1, 2, 3, 4, 5\n"
    text += f"refine {'; '.join(names)}\n4 -> 4, 5\n"
    assert "has 16,384 cases on Down, and the limit is 10,000" in refine(weft, text, "suggest", status=2).stderr
    assert "not checked: " in refine(weft, f"{text}{total} -> {total};", "check").stdout


def test_the_limit_on_depth(weft):
    text = "level L0\nA: 1, 2\n" + "".join(f"level L{n + 1} refines L{n}\n" for n in range(100))
    assert "\nT2" + ".1" * 100 in refine(weft, text, "tests").stdout
    assert "more than 100 levels" in refine(weft, text + "level Last refines L100", "tests", status=2).stderr


def test_a_change_applies_to_the_first_level_that_has_its_parameters(weft):
    text = "level Up\nP: a, b\nlevel Down refines Up\nN: 1, 2\nrefine P -> N\na -> 1\nb -> 2\n"
    result = refine(weft, text, "impact", "--add", "[N] < 2", status=1)
    assert result.stdout.startswith("Up: not affected\nDown: 1 of 2 tests affected\n")


def test_suggestions_are_written_into_the_users_text(weft):
    text = f'# mine\n{TOP}[OS] = "windows" OR [Size] = 1;\n{DOWN}'
    refine(weft, text, "suggest", "-o", "new.levels")
    decision = '  [OS] = "windows" OR [Size] = 1 -> [OS] IN {"win10", "win11"} OR [Size] = 1;\n'
    assert weft.read("new.levels") == text + decision
    assert weft("refine", "tests", "new.levels").stdout == refine(weft, text, "tests").stdout


def test_levels_survive_a_round_trip_through_xmi(weft):
    cell = (ROOT / "examples/robots/cell.levels").read_text()
    weft.write("m.levels", cell + "level More refines Concept\nstrength 3\nN: ~0, a | b (4)\n[P1] = [P2] -> drop;\n")
    weft("convert", "m.levels", "-o", "m.xmi")
    weft("convert", "m.xmi", "-o", "again.levels")
    weft("diff", "m.levels", "again.levels")
    weft.write("m.xmi", weft.read("m.xmi").replace('"light"', '"a, b"'))
    assert "cannot hold the name 'a, b'" in weft("convert", "m.xmi", "-o", "again.levels", status=2).stderr


def test_what_pict_cannot_hold_is_located_in_the_users_file(weft):
    weft.write("up.txt", "[Parameter]\nA : 1, 2\nB : 1, 2\n[Relation]\nR : (A, B, 2)\n")
    warning = refine(weft, "level Up\nmodel up.txt\n", "suggest", "-o", "x.pict").stderr
    assert warning.startswith("up.txt:5:1: warning: PICT's syntax has no place for this group")
    weft.write("up.txt", "[Parameter]\nA : 1, 2\nB : x|y, z\n")
    error = refine(weft, "level Up\nmodel up.txt\n", "suggest", "-o", "x.pict", status=2).stderr
    assert error.startswith("up.txt:3:1: error: PICT's syntax cannot hold the name 'x|y'")
