-- weft refine tests: the test set of one operation on one level, in any format of test suites.
local open_session = require("runtime.cli.refine.session")
local report = require("transforms.combinatorial.report")
local user_tests = require("transforms.combinatorial.user_tests")
local weft = require("weft")
local words = require("weft.words")
local writers = require("transforms.combinatorial.writers")

local function reuse(test_set)
  local above = test_set.above
  local refined = words.number(#above.tests - #test_set.lost)
  return ("; they refine %s of %s on %s"):format(refined, words.count(#above.tests, "test"), above.view.level.name)
end

local function protect_tables(session, output)
  for _, view in ipairs(output and session.views:all():select("tests") or {}) do
    if weft.same_file(view.tests, output) then
      local losses = view == session:one() and user_tests.checked(view.space, view.tests).losses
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
  local test_set, rows = session:checked_test_set(view), {}
  for index, test in ipairs(test_set.tests) do
    rows[index] = test.row
  end
  protect_tables(session, options.output)
  writers.write(view.space, rows, options, test_set.tests:collect("id"), true)
  weft.log(
    "%s: %s%s cover%s %s, all that are possible%s",
    view.name,
    words.count(#rows, "test"),
    view.tests and (", %s of them new,"):format(words.number(#test_set.tests:reject("where"))) or "",
    #rows == 1 and "s" or "",
    report.tuples(test_set.array, test_set.array.tuples),
    test_set.above and reuse(test_set) or ""
  )
end
