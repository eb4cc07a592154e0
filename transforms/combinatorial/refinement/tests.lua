-- weft refine tests: the plan of one operation on one level, in any format of test suites.
local open_session = require("transforms.combinatorial.refinement.session")
local own_tests = require("transforms.combinatorial.user_tests")
local report = require("transforms.combinatorial.report")
local weft = require("weft")
local words = require("weft.words")
local writers = require("transforms.combinatorial.writers")

local function reuse(plan)
  local above = plan.above
  local refined = words.number(#above.tests - #plan.lost)
  return ("; they refine %s of %s on %s"):format(refined, words.count(#above.tests, "test"), above.view.level.name)
end

local function protect_tables(session, output)
  for _, view in ipairs(output and session.views:all():select("tests") or {}) do
    if weft.same_file(view.tests, output) then
      local losses = view == session:one() and own_tests.checked(view.space, view.tests).losses
      require("transforms.lib.in_place")(view.tests, output, losses or { "the tests of " .. view.name })
    end
  end
end

---@param paths string[]
---@param options table
return function(paths, options)
  writers.choose(options)
  local session = open_session(paths[1], options)
  local view = session:one()
  report.typos(view.space)
  local plan, rows = session:checked_plan(view), {}
  for index, test in ipairs(plan.tests) do
    rows[index] = test.row
  end
  protect_tables(session, options.output)
  writers.write(view.space, rows, options, plan.tests:collect("id"), true)
  weft.log(
    "%s: %s%s cover%s %s, all that are possible%s",
    view.name,
    words.count(#rows, "test"),
    view.tests and (", %s of them new,"):format(words.number(#plan.tests:reject("where"))) or "",
    #rows == 1 and "s" or "",
    report.tuples(plan.array, plan.array.tuples),
    plan.above and reuse(plan) or ""
  )
end
