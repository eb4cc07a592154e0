-- The plan as a workbook: its steps, which `--previous` reads back, its coverage, and its summary.
local choose = require("transforms.paths.choose")
local goals = require("transforms.paths.goals")
local report = require("transforms.paths.report")
local stored = require("weft.stored")
local suite = require("transforms.paths.suite")
local weft = require("weft")
local words = require("weft.words")
local xlsx = require("weft.xlsx")

local LISTED_TESTS = 200
local STEP_COLUMNS = {
  { title = "Test", width = 8 },
  { title = "Step", width = 7 },
  { title = "Start state", width = 26 },
  { title = "Action", width = 30 },
  { title = "End state", width = 26 },
  { title = "Expected result", width = 36 },
  { title = "Notes", width = 36 },
  { title = "Requirements", width = 16 },
  { title = "Verdict", width = 11, choices = { "pass", "fail", "blocked" } },
  { title = "Tester", width = 14 },
  { title = "Category", width = 14 },
  { title = "Phase", width = 12 },
  { title = "Automated", width = 13, choices = { "yes", "no" } },
  { title = "Weight", width = 10 },
  { title = "Cluster", width = 10 },
  { title = "Edge", width = 60 },
}

local function write_test(workbook, test)
  local team = { test.tester or "", test.category or "", test.phase or "" }
  team[4], team[5], team[6] = test.automated and "yes" or "no", choose.weight(test.path), test.cluster or ""
  for position, edge in ipairs(test.path) do
    local row = { test.id, position, edge.source.name, edge.action, edge.target.name, suite.expected(edge) }
    row[7], row[8], row[9] = suite.notes(edge) or "", suite.requirements(test.path, position):join(", "), ""
    for _, value in ipairs(team) do
      row[#row + 1] = position == 1 and value or ""
    end
    row[#row + 1] = edge.id
    workbook:row(row, position == 1)
  end
end

---@param plan paths.Plan
---@param stream weft.Stream
---@param options table
return function(plan, stream, options)
  if not options.output and weft.columns() then
    weft.raise("option/missing", nil, "a workbook cannot be shown on a terminal; give -o FILE.xlsx")
  end
  local workbook <close> = xlsx.workbook()
  workbook:sheet("Plan", STEP_COLUMNS)
  for _, test in ipairs(plan.tests) do
    write_test(workbook, test)
  end
  workbook:sheet("Coverage", {
    { title = plan.criterion.noun:gsub("^.", string.upper), width = 70 },
    { title = "Covered", width = 11 },
    { title = "Tests", width = 30 },
    { title = "Why not", width = 50 },
  })
  for number, entry in ipairs(plan.coverage) do
    local name, tests = goals.name(plan.criterion.goals[number]), words.some(entry.tests, ", ", nil, LISTED_TESTS)
    local is_covered = entry.times > 0
    local reason = is_covered and "" or report.reason(entry)
    workbook:row({ name, is_covered and "yes" or "no", tests, reason })
  end
  workbook:sheet("Summary", { { title = "Summary", width = 120 } })
  for _, line in ipairs(report.summary(plan)) do
    workbook:row({ line })
  end
  workbook:row({ stored.label("path plan") })
  workbook:write(stream)
end
