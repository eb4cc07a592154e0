-- CSV as Azure Test Plans imports it: a row for each test case, then a row for each of its steps.
local escape = require("weft.escape")
local steps = require("transforms.suites.steps")

local HEADER = "ID,Work Item Type,Title,Test Step,Step Action,Step Expected,Area Path,Assigned To,State\r\n"
local LONGEST_TITLE = 128

local azure = {}

---The importer counts UTF-16 units. The id comes first, so a shortened title is still unique.
---@param title string
---@return string
local function shorten(title)
  local units, kept = 0, 0
  for offset, character in title:gmatch("()(" .. utf8.charpattern .. ")") do
    units = units + (#character == 4 and 2 or 1)
    if units > LONGEST_TITLE then
      return title:sub(1, kept) .. "…"
    elseif units < LONGEST_TITLE then
      kept = offset + #character - 1
    end
  end
  return title
end

---@param action string
---@param expected string
local function step_cells(action, expected)
  return (",%s,%s,,,\r\n"):format(escape.csv(action), escape.csv(expected))
end

---The layout has no place for conditions, so they become a first and a last step.
---@param action string
---@param conditions? string[]
---@return string?
local function condition_cells(action, conditions)
  return conditions and #conditions > 0 and step_cells(action, table.concat(conditions, "\n")) or nil
end

---@param suites suites.Suite[]
---@param stream weft.Stream
---@param options table
function azure.write(suites, stream, options)
  local area, assignee = escape.csv(options.area_path or ""), escape.csv(options.assigned_to or "")
  local case_tail = (",,,,%s,%s,Design\r\n"):format(area, assignee)
  local cells = steps.cache(function(step)
    return step_cells(steps.texts(step))
  end)
  stream:write(HEADER)
  for _, suite in ipairs(suites) do
    local opening = condition_cells("Establish the preconditions", suite.preconditions)
    local closing = condition_cells("Check the postconditions", suite.postconditions)
    local skipped = opening and 1 or 0
    for test in suite.tests() do
      stream:write(",Test Case,", escape.csv(shorten(steps.title(test))), case_tail)
      stream:write(opening and ",,,1" .. opening or "")
      for number, step in ipairs(test.steps) do
        stream:write(",,,", skipped + number, cells[step])
      end
      stream:write(closing and ",,," .. skipped + #test.steps + 1 .. closing or "")
    end
  end
end

return azure
