-- What differs between two versions of a view, and which of the old tests that touches. Things are matched by name.
local constraints = require("transforms.combinatorial.refinement.constraints")
local report = require("transforms.combinatorial.report")
local tables = require("weft.tables")
local test_sets = require("transforms.combinatorial.refinement.test_sets")
local weft = require("weft")
local wording = require("transforms.combinatorial.wording")

---@class refinement.Impact
---@field level string
---@field operation? string
---@field values weft.List of {change: "added"|"removed"|"remapped", parameter: string, value: string}
---@field constraints weft.List of {change: "added"|"removed"|"related", text: string, from: string?}
---@field tests weft.List of {id: string, change: "invalid"|"retraced"|"orphaned", reason: string}
---@field count integer of the old tests
---@field missing? integer the tuples that those which stay valid lack; nothing if no test is valid

local function counterpart(space, value)
  local parameter = space:parameter(value.parameter.name)
  return parameter and space:value(parameter, value.name)
end

local function tuple_texts(level, value)
  local texts, mapping = weft.list(), level.mapping
  for _, tuple in ipairs(mapping.refinements[value.parameter.index].tuples[value.index]) do
    local cells = mapping.space:values(tuple):collect(function(cell)
      return mapping.space:fold(wording.values({ cell }))
    end)
    texts:add(cells:sortBy():join("\n"))
  end
  return texts:sortBy():join("\0")
end

local function value_changes(old, new)
  local found = weft.list()
  local function add(change, value)
    found:add({ change = change, parameter = value.parameter.name, value = value.name })
  end
  for _, side in ipairs({ { old, new, "removed" }, { new, old, "added" } }) do
    for _, value in ipairs(side[1].space.parameters:collect("values")) do
      if not counterpart(side[2].space, value) then
        add(side[3], value)
      end
    end
  end
  for _, value in ipairs(old.parent and new.parent and old.parent.space.parameters:collect("values") or {}) do
    local other = counterpart(new.parent.space, value)
    if other and tuple_texts(old, value) ~= tuple_texts(new, other) then
      add("remapped", value)
    end
  end
  return found
end

-- Related conjuncts stay as they are, but name a parameter that the change is about.
local function constraint_changes(old, new, values)
  local function fold(text)
    return new.space:fold(text)
  end
  local function names_in(view, conjunct)
    return constraints.support(view.space, conjunct.expression):collect("name"):collect(fold)
  end
  local found, touched = weft.list(), values:collect("parameter"):collect(fold)
  local function folded_text(conjunct)
    return fold(conjunct.text)
  end
  local function add(change, conjunct)
    found:add({ change = change, text = conjunct.text, from = conjunct.origin and conjunct.origin.text })
  end
  for _, side in ipairs({ { old, new, "removed" }, { new, old, "added" } }) do
    local others = side[2].conjuncts:indexBy(folded_text)
    for _, conjunct in ipairs(side[1].conjuncts) do
      if not others[folded_text(conjunct)] then
        add(side[3], conjunct)
        touched:addAll(names_in(side[1], conjunct))
      end
    end
  end
  local earlier, is_touched = old.conjuncts:indexBy(folded_text), tables.set(touched)
  for _, conjunct in ipairs(new.conjuncts) do
    local shares_a_name = names_in(new, conjunct):exists(function(name)
      return is_touched[name]
    end)
    if earlier[folded_text(conjunct)] and shares_a_name then
      add("related", conjunct)
    end
  end
  return found
end

-- The row in the new space, where a parameter may have come or gone, and why it is invalid there.
local function moved(row, from, to)
  local made = {}
  for _, value in ipairs(from:values(row)) do
    local other = counterpart(to, value)
    if other then
      made[other.parameter.index] = other.index
    elseif to:parameter(value.parameter.name) then
      return made, ("%s is gone"):format(wording.values({ value }))
    end
  end
  return made, next(made) == nil and "its parameters are gone" or to:fault(made)
end

-- A test may stay valid, and yet lose the abstract test that it stood for.
local function trace_change(test, row, old, new)
  if not test.refines or not new.above then
    return nil
  end
  local abstract, fault = moved(test.refines.row, old.above.space, new.above.space)
  if fault then
    return { id = test.id, change = "orphaned", reason = ("%s above is invalid"):format(test.refines.id) }
  end
  local refines = new.space:condition(new.level.mapping:refines(abstract))
  local stays = new.space:solver():find({ row = row, conditions = { refines } })
  return not stays and { id = test.id, change = "retraced", reason = "it no longer refines " .. test.refines.id } or nil
end

---@param test_set refinement.TestSet of the old version
---@param new refinement.View
---@return refinement.Impact
---@return string? lack the missing tuples, in words
return function(test_set, new)
  local old, valid = test_set.view, weft.list()
  local impact = { level = new.level.name, operation = new.operation, count = #test_set.tests, tests = weft.list() }
  impact.values = value_changes(old.level, new.level)
  impact.constraints = constraint_changes(old, new, impact.values)
  for _, test in ipairs(test_set.tests) do
    local row, fault = moved(test.row, old.space, new.space)
    valid:add(not fault and { typed = row } or nil)
    local invalid = fault and { id = test.id, change = "invalid", reason = fault }
    impact.tests:add(invalid or trace_change(test, row, old, new))
  end
  local array = new.space:solver():find({}) and test_sets.coverage(new, valid, 0)
  impact.missing = array and array.tuples - array.seeded_tuples
  return impact, array and report.tuples(array, impact.missing)
end
