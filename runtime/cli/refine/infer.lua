-- weft refine infer: the constraint that picked tests imply, and how it compares with the model's.
local constraints = require("transforms.combinatorial.refinement.constraints")
local describe = require("transforms.combinatorial.refinement.describe")
local expression = require("transforms.models.parameters.expression")
local open_session = require("runtime.cli.refine.session")
local report = require("transforms.combinatorial.report")
local test_sets = require("transforms.combinatorial.refinement.test_sets")
local weft = require("weft")
local wording = require("transforms.combinatorial.wording")

-- A constraint is short if it shows this many names and values, and three more for each parameter.
local SHORT = 30

local PHRASES =
  { equal = "equal to", stronger = "stronger than", weaker = "weaker than", incomparable = "incomparable with" }

local function read_picked(space, path)
  local tests, parameters = test_sets.read(space, path)
  local rows = {}
  if #tests == 0 then
    weft.raise("own-tests/incomplete", path, "there is no test below the header")
  end
  for index, test in ipairs(tests) do
    if test.unknown[1] then
      weft.raise("parameters/unknown-value", test.where, "%s", test.fault)
    end
    for _, parameter in ipairs(parameters) do
      if not test.row[parameter.index] then
        local format = "the test has no value for %s; fill it in, or remove the column"
        weft.raise("own-tests/incomplete", test.where, format, parameter.name)
      end
    end
    rows[index] = test.row
  end
  return tests, parameters, rows
end

local function constraint_of(space, parameters, rows, options)
  local most_size = options.exact and math.huge or SHORT + 3 * #parameters
  local exact = describe.briefly(parameters, rows, most_size)
  if exact and constraints.size(exact) <= most_size then
    return exact, true
  end
  local common = describe.in_common(parameters, rows, most_size)
  return common, not constraints.witness(space, common, describe.listing(parameters, rows))
end

-- One of the user's own tests is the best witness.
local function beyond_model(view, tests, inferred, model)
  local own = tests:any(function(test)
    return test.fault and #view.space:values(test.row) == #view.space.parameters
  end)
  return own and own.row or constraints.witness(view.level.space, inferred, model)
end

---@param paths string[]
---@param options table
---@return integer status
return function(paths, options)
  local session = open_session(paths[1], options)
  local view = session:one()
  local path = options.tests
    or view.tests
    or weft.raise("option/missing", nil, "give --tests: %s has no 'tests' line", view.name)
  local space, tests, parameters, rows = view.space, read_picked(view.space, path)
  local inferred, is_exact = constraint_of(space, parameters, rows, options)
  local model = view.constraint
  local unpicked, invalid = constraints.witness(space, model, inferred), beyond_model(view, tests, inferred, model)
  local data = { constraint = expression.text(inferred), exact = is_exact }
  if unpicked then
    data.relation = invalid and "incomparable" or "stronger"
  else
    data.relation = invalid and "weaker" or "equal"
  end
  local opening = is_exact and "Exactly these tests satisfy"
    or "These tests have in common (--exact tells them from all others)"
  local lines = weft.list({ opening .. ":", data.constraint == "1 = 1" and "nothing" or data.constraint .. ";", "" })
  lines:add(("That is %s the constraint of %s."):format(PHRASES[data.relation], view.name))
  if unpicked then
    data.only_model = space:names(unpicked)
    lines:add("Only the model allows " .. wording.values(space:values(unpicked)))
  end
  if invalid then
    data.only_tests = space:names(invalid)
    lines:add(("The model forbids %s: %s"):format(wording.values(space:values(invalid)), space:fault(invalid)))
  end
  session:write(lines, data)
  if space:solver():find({}) then
    local valid = tests:reject("fault")
    weft.log("%s", report.coverage(test_sets.coverage(view, valid, 0), #valid)[1])
  end
  return data.relation == "equal" and 0 or 1
end
