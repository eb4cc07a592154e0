-- weft refine trace: from each abstract test to its concrete ones.
local open_session = require("runtime.cli.refine.session")
local test_sets = require("transforms.combinatorial.refinement.test_sets")
local weft = require("weft")
local wording = require("transforms.combinatorial.wording")

local function why_new(test_set, test)
  local above = test_set.above.view
  local row, new = test_set.view.level.mapping:abstract(test.row)
  if #new > 0 then
    return ("nothing above corresponds to %s"):format(wording.values(new))
  end
  local verdict = above.space:fault(row) and "is invalid above" or "is not in the plan above"
  return ("%s %s"):format(wording.values(above.space:values(row)), verdict)
end

local function trace_of(test_set, lines)
  local view, refinements = test_set.view, test_sets.refinements(test_set)
  local entry = { level = view.level.name, operation = view.operation, above = view.level.parent.name }
  entry.links = test_set.above.tests:collect(function(test)
    return { test = test.id, refinements = refinements(test):collect("id") }
  end)
  entry.new = test_set.tests:reject("refines"):collect(function(test)
    return { test = test.id, reason = why_new(test_set, test) }
  end)
  lines:add(("%s -> %s"):format(test_set.above.view.name, view.level.name))
  for _, link in ipairs(entry.links) do
    lines:add(("  %s -> %s"):format(link.test, #link.refinements > 0 and link.refinements:join(", ") or "none"))
  end
  for _, new in ipairs(entry.new) do
    lines:add(("  new: %s, since %s"):format(new.test, new.reason))
  end
  return entry
end

---@param paths string[]
---@param options table
return function(paths, options)
  local session, lines = open_session(paths[1], options), weft.list()
  local data = session:selected():reject("is_new"):collect(function(view)
    return trace_of(session:checked_test_set(view), lines)
  end)
  if #data == 0 then
    local message = "there is nothing to trace: no plan is carried down from a level above"
    weft.raise("refinement/single-level", paths[1], message)
  end
  session:write(lines, data)
end
