"""The evaluator and the circuit of the condition tree, against truth tables."""

import random
from itertools import product

NAMES = "abc"
SCRIPT = """local create_circuit = require("transforms.models.conditions.circuit")
local formulas = require("transforms.models.conditions.formulas")
return { execute = function()
  for _, node in ipairs({ %s }) do
    local circuit, test = create_circuit(), formulas.compile(node)
    local variables = { a = circuit.solver:variable(), b = circuit.solver:variable(), c = circuit.solver:variable() }
    local literal = circuit:encode(node, function(name) return variables[name.value] end)
    for bits = 0, 7 do
      local chosen, assumed = { a = bits & 4 > 0, b = bits & 2 > 0, c = bits & 1 > 0 }, {}
      for name, variable in pairs(variables) do assumed[#assumed + 1] = chosen[name] and variable or -variable end
      print(test(chosen), circuit.solver:solve(assumed) and circuit.solver:holds(literal))
    end
  end
end }"""


def condition(rng, depth):
    """A tree in Lua, and what it means."""
    if depth == 0:
        name = rng.choice(NAMES)
        return f'{{ kind = "name", value = "{name}" }}', lambda chosen: chosen[name]
    least, most = rng.randint(0, 3), rng.randint(-1, 3)
    kind, count, combine = rng.choice(
        [
            ("and", rng.randint(0, 3), all),
            ("or", rng.randint(0, 3), any),
            ("not", 1, lambda values: not values[0]),
            ("if", 2, lambda values: not values[0] or values[1]),
            ("if", 3, lambda values: values[1] if values[0] else values[2]),
            ("iff", 2, lambda values: values[0] == values[1]),
            ("count", rng.randint(0, 4), lambda values: least <= sum(values) and (most < 0 or sum(values) <= most)),
        ]
    )
    operands = [condition(rng, rng.randrange(depth)) for _ in range(count)]
    text = f'{{ kind = "{kind}", least = {least}, most = {most}, {", ".join(text for text, _ in operands)} }}'
    return text, lambda chosen: combine([meaning(chosen) for _, meaning in operands])


def test_every_connective_means_the_same_to_both(weft):
    rng = random.Random(1)
    conditions = [condition(rng, 3) for _ in range(200)]
    worlds = [dict(zip(NAMES, values)) for values in product([False, True], repeat=3)]
    expected = [[str(meaning(world)).lower()] * 2 for _, meaning in conditions for world in worlds]
    printed = weft.script(SCRIPT % ",\n".join(text for text, _ in conditions)).stdout
    assert [line.split("\t") for line in printed.splitlines()] == expected
