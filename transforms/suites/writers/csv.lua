-- A row a step, for spreadsheets and scripts: CSV, or TSV.
local escape = require("weft.escape")
local steps = require("transforms.suites.steps")

local HEADER = { "test case", "step", "action", "expected result", "source", "suite", "title" }

local csv = {}

---@param suites suites.Suite[]
---@param stream weft.Stream
---@param format string
function csv.write(suites, stream, _, format)
  local separator = format == "tsv" and "\t" or ","
  stream:write(table.concat(HEADER, separator), "\n")
  local cells = steps.cache(function(step)
    local texts = { "", escape.csv(step.input), escape.csv(step.output), escape.csv(steps.source(step)), "" }
    return table.concat(texts, separator)
  end)
  for _, suite in ipairs(suites) do
    local name = escape.csv(suite.name) .. separator
    for test in suite.tests() do
      local head, tail = escape.csv(test.id) .. separator, name .. escape.csv(steps.name(test)) .. "\n"
      for number, step in ipairs(test.steps) do
        stream:write(head, number, cells[step], tail)
      end
    end
  end
end

return csv
