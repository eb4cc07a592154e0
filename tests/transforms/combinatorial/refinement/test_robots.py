"""The example of Spichkova and Zamansky, with the figures and tables of their paper."""

import json
import shutil

import pytest
from support import ROOT

CORRECTION = "[P1] = [P2] -> [X1] <> [X2] AND [Y1] = [Y2];\n"


@pytest.fixture(autouse=True)
def robots(weft):
    shutil.copytree(ROOT / "examples" / "robots", weft.folder, dirs_exist_ok=True)
    weft.write("corrected.levels", weft.read("robots.levels") + CORRECTION)


def plan(weft, *arguments):
    lines = weft("refine", "tests", *arguments, "--format", "jsonl").stdout.splitlines()
    return {test["id"]: " ".join(test["values"].values()) for test in map(json.loads, lines)}


def data(weft, *arguments, status=0):
    return json.loads(weft("refine", *arguments, "--format", "json", status=status).stdout)


def test_level_1_has_36_combinations_and_3_tests(weft):
    assert "Level1: 4 parameters, 36 combinations\n  Give: 3 tests\n" in weft("refine", "robots.levels").stderr
    assert plan(weft, "robots.levels", "--level", "Level1") == {
        f"T{n}": f"pos{n} pos{n} closed open" for n in (1, 2, 3)
    }


def test_9_tests_without_equal_positions(weft):
    assert list(plan(weft, "draft.levels").values()) == [f"pos{a} pos{b} closed open" for a in "123" for b in "123"]


def test_the_picked_tests_give_a_stronger_constraint(weft):
    found = data(weft, "infer", "draft.levels", "--tests", "picked.csv", status=1)
    assert found["constraint"] == '[P1] = [P2] AND [P1] IN {"pos1", "pos2"} AND [GM1] = "closed" AND [GM2] = "open"'
    assert (found["relation"], found["exact"]) == ("stronger", True)


def test_a_third_test_gives_the_missing_conjunct(weft):
    found = data(weft, "infer", "robots.levels", "--level", "Level1", "--tests", "give.csv")
    assert (found["constraint"], found["relation"]) == ('[P1] = [P2] AND [GM1] = "closed" AND [GM2] = "open"', "equal")


def test_the_suggestion_is_table_3(weft):
    (found,) = data(weft, "suggest", "robots.levels")
    assert found["constraint"] == '[X1] = [X2] AND [Y1] = [Y2] AND [GM1] = "closed" AND [GM2] = "open"'
    assert [(row["above"], row["below"], row["status"]) for row in found["conjuncts"]] == [
        ("[P1] = [P2]", "[X1] = [X2] AND [Y1] = [Y2]", "suggested"),
        ('[GM1] = "closed"', '[GM1] = "closed"', "unchanged"),
        ('[GM2] = "open"', '[GM2] = "open"', "unchanged"),
    ]


def test_the_correction_gives_table_5(weft):
    assert plan(weft, "corrected.levels") == {
        f"T{n}.{k}": f"{xs} y{n} y{n} closed open" for n in (1, 2, 3) for k, xs in ((1, "x1 x2"), (2, "x2 x1"))
    }
    (trace,) = data(weft, "trace", "corrected.levels")
    assert trace["links"] == [{"test": f"T{n}", "refinements": [f"T{n}.1", f"T{n}.2"]} for n in (1, 2, 3)]
    assert trace["new"] == []
    assert weft("refine", "check", "corrected.levels").stdout == ""


def test_forbidding_pos2(weft):
    first, second = data(weft, "impact", "corrected.levels", "--forbid", "pos2", status=1)
    assert [test["id"] for test in first["tests"]] == ["T2"]
    assert [test["id"] for test in second["tests"]] == ["T2.1", "T2.2"]
    assert [(row["change"], row["text"]) for row in second["constraints"]] == [
        ("added", '[Y1] <> "y2"'),
        ("added", '[Y2] <> "y2"'),
        ("related", "[Y1] = [Y2]"),
    ]


def test_a_change_stays_in_its_branch_and_operation(weft):
    found = data(weft, "impact", "cell.levels", "--forbid", "Force1=10", "--operation", "give", status=1)
    assert [(view["level"], view["operation"]) for view in found if view["tests"]] == [("Hardware", "Give")]
    assert len(found) == 6


def test_levels_from_pict_files_equal_the_papers_level_2(weft, shared):
    cases = shared / "cases" / "robots"
    below = weft.read("corrected.levels").split("level Level2")[1]
    weft.write("imported.levels", f"level Level1\nmodel {cases / 'level1.pict'}\nlevel Level2{below}")
    weft("refine", "tests", "imported.levels", "-o", "six.csv")
    assert data(weft, "infer", cases / "level2.pict", "--tests", "six.csv")["relation"] == "equal"


def test_the_saved_model_is_one_for_combine(weft):
    weft("refine", "suggest", "corrected.levels", "-o", "level2.pict")
    rows = weft("combine", "level2.pict", "--format", "tsv").stdout.splitlines()[1:]
    assert sorted(row.replace("\t", " ") for row in rows) == sorted(plan(weft, "corrected.levels").values())


@pytest.mark.parametrize("extension", ["xmi", "hutn", "json"])
def test_levels_are_a_model_like_any_other(weft, extension):
    weft("validate", "cell.levels")
    weft("convert", "cell.levels", "-o", f"cell.{extension}")
    assert data(weft, "trace", f"cell.{extension}") == data(weft, "trace", "cell.levels")
