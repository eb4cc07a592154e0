"""weft.combinatorial, the public face of spaces and their designs."""

import json
from itertools import product

import pytest
from support.arrays import combine, rows_of

MODEL = 'A: 1, 2, 3\nB: x, y\nC: p, q\nIF [A] > 2 THEN [B] = "y";\n'
SCRIPT = """local combinatorial = require("weft.combinatorial")
return { execute = function()
  local space = combinatorial.space({
    parameters = { { name = "A", values = { 1, 2, 3 } }, { name = "B", values = { "x", "y" } } },
    constraints = { 'IF [A] > 2 THEN [B] = "y"' },
  })
  print(require("weft.json").encode({ %s }))
end }"""


def results(weft, expression):
    return json.loads(weft.script(SCRIPT % expression, "--allow-read=.").stdout)


def test_a_design_holds_each_possible_pair(weft):
    design, parameters = results(weft, "space:design(), space.parameters")
    assert sorted((test["A"], test["B"]) for test in design["tests"]) == sorted(
        set(product("123", "xy")) - {("3", "x")}
    )
    assert (design["tuples"], design["lower_bound"]) == (5, 5)
    assert parameters == [{"name": "A", "values": ["1", "2", "3"]}, {"name": "B", "values": ["x", "y"]}]


@pytest.mark.parametrize("model", ['"model.pict"', 'require("weft").load("model.pict"):root()'])
def test_a_file_gives_the_tests_of_the_command(weft, model):
    rows = rows_of(combine(weft, MODEL, "--seed=7"))
    assert results(weft, f"combinatorial.space({model}):design({{ seed = 7 }}).tests") == [rows]


def test_given_tests_come_first_and_are_completed(weft):
    [tests] = results(weft, "space:design({ strength = 1, tests = { { A = 3 } } }).tests")
    assert tests[0] == {"A": "3", "B": "y"} and len(tests) == 3


def test_faults_and_obstacles_name_the_constraint(weft):
    constraint = 'IF [A] > 2 THEN [B] = "y"'
    assert results(weft, 'space:fault({ A = 3, B = "x" }), space:fault({ A = 3 }) == nil') == [
        f"it breaks {constraint}",
        True,
    ]
    assert results(weft, 'space:find("[A] = 3")') == [{"A": "3", "B": "y"}]
    assert results(weft, """select(2, space:find('[A] = 3 AND [B] = "x"'))""") == [[constraint]]


@pytest.mark.parametrize(
    "expression, cause",
    [
        ("combinatorial.space({})", "a table with 'parameters'"),
        ('combinatorial.space({ parameters = { "A" } })', "a table with a 'name' and 'values'"),
        ("space:design({ strength = 7 })", "from 1 to 6"),
        ('space:design({ effort = "great" })', "low, default or high"),
        ('space:design({ tests = { { A = 3, B = "x" } } })', "this test is invalid"),
        ("space:fault({ A = 4 })", "A has no value '4'"),
        ('space:find("[Z] = 1")', "there is no parameter [Z]"),
    ],
)
def test_a_misuse_is_blamed_on_the_line_of_the_script(weft, expression, cause):
    place, message = weft.script(SCRIPT % expression, status=2).stderr.split(": error: ")
    assert place.endswith(".lua:7:1") and cause in message
