-- The readable table. Column widths come from the first steps of each suite, so that it streams.
-- Cells wrap on a terminal; elsewhere a long action stays whole, so that a search finds it, and its result goes
-- on the next line.
local steps = require("transforms.suites.steps")
local strings = require("weft.strings")
local wrap = require("transforms.suites.wrap")
local weft = require("weft")

local HEADER = { "Test case", "Step", "Action", "Expected result" }
local GAP = "  "
local SAMPLED_STEPS = 5000
local WIDEST_UNWRAPPED_COLUMN = 160
local NARROWEST_COLUMN = 12

local readable = {}

---@param cell string
---@param width integer
local function pad(cell, width)
  return cell .. (" "):rep(width - weft.width(cell))
end

---Takes the first tests from the iterator, and returns them with the widths that their columns need.
---@param next_test fun(): suites.Test?
---@return suites.Test[], integer[]
local function sample(next_test)
  local tests, seen, count = {}, {}, 0
  local widths = { #HEADER[1], #HEADER[2], #HEADER[3], #HEADER[4] }
  for test in next_test do
    tests[#tests + 1] = test
    widths[1] = math.max(widths[1], weft.width(test.id))
    widths[2] = math.max(widths[2], #tostring(#test.steps))
    for _, step in ipairs(test.steps) do
      if not seen[step] then
        seen[step] = true
        local action, expected = steps.texts(step)
        widths[3] = math.max(widths[3], wrap.widest(wrap.lines(action)))
        widths[4] = math.max(widths[4], wrap.widest(wrap.lines(expected)))
      end
    end
    count = count + #test.steps
    if count >= SAMPLED_STEPS then
      break
    end
  end
  return tests, widths
end

---Narrows the action and result columns to the terminal; one that needs less than half leaves the rest to the other.
---@param widths integer[]
---@param columns? integer
local function fit(widths, columns)
  if not columns then
    widths[3], widths[4] = math.min(widths[3], WIDEST_UNWRAPPED_COLUMN), math.min(widths[4], WIDEST_UNWRAPPED_COLUMN)
    return
  end
  local room = math.max(columns - widths[1] - widths[2] - 3 * #GAP, 2 * NARROWEST_COLUMN)
  widths[3] = math.min(widths[3], math.max(room // 2, room - widths[4]))
  widths[4] = math.min(widths[4], room - widths[3])
end

---A step's lines from the action column on. Each variant starts on one line in both columns.
---@param step suites.Step
---@param widths integer[]
---@param wraps boolean
local function row_tail(step, widths, wraps)
  local lines = {}
  for _, row in ipairs(steps.rows(step)) do
    local label = row.feature and ("{%s} "):format(row.feature) or ""
    local actions = wrap.lines(label .. row.action, wraps and widths[3] or nil)
    local results = wrap.lines(label .. row.expected, wraps and widths[4] or nil)
    for index = 1, math.max(#actions, #results) do
      local left, right = actions[index] or "", results[index] or ""
      if right ~= "" and weft.width(left) > widths[3] then
        lines[#lines + 1], left = left, ""
      end
      lines[#lines + 1] = right == "" and left or pad(left, widths[3]) .. GAP .. right
    end
  end
  return GAP .. table.concat(lines, "\n" .. (" "):rep(widths[1] + widths[2] + 2 * #GAP)) .. "\n"
end

---@param suite suites.Suite
---@param stream weft.Stream
---@param columns? integer
local function write_suite(suite, stream, columns)
  local function write_paragraph(paragraph)
    stream:write(table.concat(wrap.lines(paragraph, columns), "\n"), "\n")
  end
  write_paragraph(suite.name)
  for _, fact in ipairs(steps.facts(suite)) do
    write_paragraph(fact.label .. ": " .. fact.text)
  end

  local next_test = suite.tests()
  local first_tests, widths = sample(next_test)
  fit(widths, columns)
  local rules = {}
  for index, width in ipairs(widths) do
    rules[index] = ("-"):rep(width)
  end
  stream:write("\n", pad(HEADER[1], widths[1]), GAP, pad(HEADER[2], widths[2]))
  stream:write(row_tail({ input = HEADER[3], output = HEADER[4] }, widths, columns ~= nil))
  stream:write(table.concat(rules, GAP), "\n")

  local tails = steps.cache(function(step)
    return row_tail(step, widths, columns ~= nil)
  end)
  local numbered, blank, separator = "%s" .. GAP .. "%" .. widths[2] .. "d", (" "):rep(widths[1]), ""
  local function write_test(test)
    local id = pad(strings.one_line(test.id), widths[1])
    local scope = steps.scope(test)
    stream:write(separator, scope and ("(%s)\n"):format(scope) or "")
    if #test.steps == 0 then
      stream:write(id, "\n")
    end
    for number, step in ipairs(test.steps) do
      stream:write(numbered:format(number == 1 and id or blank, number), tails[step])
    end
    separator = "\n"
  end
  local sampled = 0
  for _, test in ipairs(first_tests) do
    write_test(test)
    sampled = sampled + #test.steps
  end
  if sampled >= SAMPLED_STEPS then
    for test in next_test do
      write_test(test)
    end
  end
end

---@param suites suites.Suite[]
---@param stream weft.Stream
---@param options table
function readable.write(suites, stream, options)
  local columns = not options.output and weft.columns() or nil
  for index, suite in ipairs(suites) do
    stream:write(index > 1 and "\n" or "")
    write_suite(suite, stream, columns)
  end
end

return readable
