"""The solver's binding, and one pass through each stage that is heavy on the store, under the sanitizers too."""

import pytest
from transforms.diagrams.suites import suite
from support import ROOT


def test_the_solver_gives_solutions_and_reasons(weft):
    result = weft.script(
        """
        local solver = require("weft.sat").solver()
        local a, b, c = solver:variable(), solver:variable(), solver:variable()
        print(solver:holds(a), solver:failed(a))
        solver:add({ -a, b })
        print(solver:solve({ a }), solver:holds(b), solver:holds(-b), solver:failed(a))
        print(solver:solve({ c, a, -b }), solver:failed(a), solver:failed(c), solver:holds(a))
        solver:add({})
        print(solver:solve())
        """
    )
    assert result.stdout.split() == "false false true true false false false true false false false".split()


@pytest.mark.parametrize("call", ["add({ 0 })", "add({ 2 })", "solve({ 'a' })", "holds(math.mininteger)"])
def test_the_solver_refuses_what_is_no_literal(weft, call):
    source = f'local solver = require("weft.sat").solver(); solver:variable(); solver:{call}'
    assert "not a literal of this solver" in weft.script(source, status=2).stderr


def test_all_models_can_be_saved_in_one_run(weft):
    saving = ["--keep", "kept", "--repository", "line.xmi", "--activity", "activity.uml"]
    tests = suite(weft, ROOT / "examples/checkout/checkout.puml", "--product", "Card,Wallet", *saving)
    assert len(tests) == 4 and suite(weft, "line.xmi", "--product", "Card,Wallet") == tests
