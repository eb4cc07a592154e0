-- A workbook to test by hand from: a row a step, with columns for the tester's findings, and a sheet of the suites.
local steps = require("transforms.suites.steps")
local weft = require("weft")
local xlsx = require("weft.xlsx")

local STEP_COLUMNS = {
  { title = "Test case", width = 26 },
  { title = "Step", width = 7 },
  { title = "Action", width = 48 },
  { title = "Expected result", width = 48 },
  { title = "Verdict", width = 11, choices = { "pass", "fail", "blocked" } },
  { title = "Actual result", width = 32 },
  { title = "Source", width = 30 },
  { title = "Suite", width = 24 },
  { title = "Title", width = 40 },
}
local SUITE_COLUMNS = {
  { title = "Suite", width = 32 },
  { title = "Tests", width = 9 },
  { title = "Steps", width = 9 },
  { title = "About", width = 80 },
}

local workbook_writer = {}

---@param suite suites.Suite
local function about(suite)
  local lines = {}
  for index, fact in ipairs(steps.facts(suite)) do
    lines[index] = fact.label .. ": " .. fact.text
  end
  return table.concat(lines, "\n")
end

---@param suites suites.Suite[]
---@param stream weft.Stream
---@param options table
function workbook_writer.write(suites, stream, options)
  if not options.output and weft.columns() then
    weft.raise("option/missing", nil, "a workbook cannot be shown on a terminal; give -o FILE.xlsx")
  end
  local workbook <close> = xlsx.workbook()
  local rows = steps.cache(function(step)
    local action, expected = steps.texts(step)
    return { "", 0, action, expected, "", "", steps.source(step), "", "" }
  end)
  local totals = {}
  workbook:sheet("Tests", STEP_COLUMNS)
  for index, suite in ipairs(suites) do
    local test_count, step_count = 0, 0
    for test in suite.tests() do
      for number, step in ipairs(test.steps) do
        local row = rows[step]
        row[1], row[2], row[8], row[9] = test.id, number, suite.name, number == 1 and steps.name(test) or ""
        workbook:row(row, number == 1)
      end
      test_count, step_count = test_count + 1, step_count + #test.steps
    end
    totals[index] = { suite.name, test_count, step_count, about(suite) }
  end
  workbook:sheet("Suites", SUITE_COLUMNS)
  for _, row in ipairs(totals) do
    workbook:row(row)
  end
  workbook:write(stream)
end

return workbook_writer
