-- An earlier path plan, as its team has edited it: the text, JSON lines or the workbook.
local csv = require("weft.csv")
local json = require("weft.json")
local stored = require("weft.stored")
local strings = require("weft.strings")
local weft = require("weft")

---@class paths.Earlier: paths.Recorded
---@field tests table[] as paths.Test, with `steps` in place of a path
---@field extras weft.List what the team has written, and a new plan would not hold
---@field package known? table<string, paths.Step> while reading, the steps by id and names
---@field package summary? string

local TEAM = { tester = { "tester" }, category = { "category" }, phase = { "phase" }, automated = { "automated" } }
local OF_STEP = {
  step = { "step" },
  source = { "start state" },
  action = { "action" },
  target = { "end state" },
  notes = { "notes" },
}
local OWN_SHEETS = { Plan = true, Coverage = true, Summary = true }
local OWN_TITLES = weft.list({ "test", "step", "start state", "action", "end state", "edge", "weight", "cluster" })
OWN_TITLES:addAll({ "expected", "expect", "expected result", "notes", "requirements" })

local function is_own(title)
  return OWN_TITLES:includes(title:lower()) or TEAM[title:lower()] ~= nil
end

local function is_own_line(line, field)
  if field then
    return is_own(field)
  end
  return line:find("^%s*$") or line:find("^# weft ") or line:find("^Not covered")
end

-- An edge's names, from `Source -[action]-> Target`.
local function split(text)
  local opening, closing = text:find("-[", 1, true), text:match("^.*()%]%->")
  if opening and closing then
    local source, target = strings.trim(text:sub(1, opening - 1)), strings.trim(text:sub(closing + 3))
    return source, text:sub(opening + 2, closing - 1), target
  end
end

local function step_of(earlier, id, source, action, target)
  local names = source and action and target and { source = source, action = action, target = target }
  local key = names and table.concat({ id, source, action, target }, "\0") or id
  if not earlier.known[key] then
    earlier.known[key] = { id = id, names = names }
    earlier.steps:add(earlier.known[key])
  end
  return earlier.known[key]
end

-- With the goals that it misses, a plan names all edges or all states, unless the team has deleted some of it.
local function read_summary(earlier)
  local summary = (earlier.summary or ""):gsub(",(%d)", "%1")
  local tests, covered, total, noun = summary:match(".*: (%d+) tests?, %d+ steps?, (%d+) of (%d+) (%l[%l -]-)s?; ")
  if not tests or #earlier.tests < tonumber(tests) or #earlier.missed < total - covered then
    return
  elseif noun == "node" then
    earlier.names_all = "states"
  elseif noun == "edge" then
    earlier.names_all = "edges"
    for _, goal in ipairs(earlier.missed) do
      step_of(earlier, goal, split(goal))
    end
  elseif noun ~= "requirement" and covered == total then
    earlier.names_all = "edges"
  end
end

local function from_text(path, text, earlier)
  stored.admit_text("path plan", text, path)
  earlier.summary = text:match("^#[^\n]*")
  local number, test = 0, nil
  for line in text:gmatch("([^\n]*)\n?") do
    number = number + 1
    local id, step = line:match("^[Tt]est%s+(.*%S)"), line:match("^%s+%d+%.%s+(.*%S)")
    local field, value = line:match("^%s+(%a+):(.*)$")
    if id then
      test = { id = id, lines = {}, ids = {}, where = { file = path, line = number, column = 1 } }
      earlier.tests:add(test)
    elseif test and step then
      test.lines[#test.lines + 1] = step
    elseif test and field == "Edge" then
      test.ids[#test.lines] = strings.filled(value) or ""
    elseif test and field and TEAM[field:lower()] then
      test[field:lower()] = strings.filled(value)
    elseif line:find("^  %- ") then -- The goal may hold a colon, and so may a guard in the reason.
      earlier.missed:add(line:match("^  %- (.-): the guard '") or line:match("^  %- (.*): "))
    elseif test and not is_own_line(line, field) then
      earlier.extras:add(("line %d"):format(number))
    end
  end
  for _, each in ipairs(earlier.tests) do
    each.steps = {}
    for position, line in ipairs(each.lines) do
      each.steps[position] = step_of(earlier, each.ids[position] or line, split(line))
    end
  end
end

local function text_at(values, position)
  return type(values) == "table" and type(values[position]) == "string" and values[position] or nil
end

local function json_steps(object, earlier)
  local steps = {}
  for position, value in ipairs(object.edges) do
    local id, action = tostring(value), text_at(object.inputs, position)
    local source, target = text_at(object.states, position), text_at(object.states, position + 1)
    local is_unnamed = action and target and action == "go to " .. target and not id:find(action, 1, true)
    steps[position] = step_of(earlier, id, source, is_unnamed and "" or action, target)
  end
  return steps
end

local function from_json_lines(path, text, earlier)
  local number = 0
  for line in text:gmatch("([^\n]*)\n?") do
    number = number + 1
    if line:find("%S") then
      local where, is_json, object = { file = path, line = number, column = 1 }, weft.catch(json.decode, line, path)
      if not (is_json and type(object) == "table" and object.id and getmetatable(object.edges) == json.array) then
        weft.raise("paths/previous-plan", where, 'each line must be a JSON object with "id" and "edges"')
      end
      stored.admit("test suite", object.version, where)
      local test = { id = tostring(object.id), steps = json_steps(object, earlier), where = where }
      for name in pairs(TEAM) do
        test[name] = object[name] ~= nil and object[name] ~= json.null and tostring(object[name]) or nil
      end
      earlier.tests:add(test)
    end
  end
end

-- The team may have sorted the rows.
local function order_steps(test)
  local rows = test.rows:forAll("number") and test.rows:sortBy("number") or test.rows
  test.steps, test.noted = rows:collect("step"), rows:select("has_notes"):indexBy("step")
end

local function read_sheet(path, rows, earlier)
  local header, columns = csv.find_header(rows, { id = { "test" }, edge = { "edge" } })
  if not header then
    return false
  end
  local titles, by_id, test = rows[header], earlier.tests:indexBy("id"), nil
  local team, more = csv.columns(titles, TEAM), csv.columns(titles, OF_STEP)
  for position = header + 1, #rows do
    local row = rows[position]
    local id, edge = strings.filled(row[columns.id]) or test and test.id or "", strings.filled(row[columns.edge])
    if not by_id[id] then
      by_id[id] = { id = id, rows = weft.list(), where = { file = path, line = row.line, column = 1 } }
      earlier.tests:add(by_id[id])
    end
    test = by_id[id]
    local number, has_notes = tonumber(row[more.step] or ""), strings.filled(row[more.notes]) ~= nil
    local step = edge and step_of(earlier, edge, row[more.source], row[more.action], row[more.target])
    test.rows:add(step and { step = step, number = number, has_notes = has_notes })
    for name, column in pairs(team) do
      test[name] = test[name] or strings.filled(row[column])
    end
    for column, cell in ipairs(row) do
      local title = titles[column] or ""
      if cell ~= "" and not is_own(title) then
        earlier.extras:add(("the column '%s'"):format(title))
      end
    end
  end
  return true
end

local function from_workbook(path, earlier)
  for _, sheet in ipairs(require("weft.sheet").all(path)) do
    local rows = sheet.rows
    stored.admit_text("path plan", (rows[#rows] or {})[1] or "", path)
    if not read_sheet(path, rows, earlier) and rows[1] and not OWN_SHEETS[sheet.name] then
      earlier.extras:add(("the sheet '%s'"):format(sheet.name))
    elseif sheet.name == "Summary" then
      earlier.summary = (rows[2] or {})[1]
    end
    for _, row in ipairs(sheet.name == "Coverage" and rows or {}) do
      if row[2] == "no" then
        earlier.missed:add(row[1])
      end
    end
  end
  for _, test in ipairs(earlier.tests) do
    order_steps(test)
  end
end

---@param path string
---@return paths.Earlier
return function(path)
  local earlier = { tests = weft.list(), steps = weft.list(), extras = weft.list(), missed = weft.list(), known = {} }
  if weft.read_bytes(path, 2) == "PK" then
    from_workbook(path, earlier)
  else
    local text = weft.read_text(path)
    local read = text:find("^%s*{") and from_json_lines or from_text
    read(path, text, earlier)
  end
  read_summary(earlier)
  return earlier.tests[1] and earlier
    or weft.raise("paths/previous-plan", path, "this holds no test of `weft paths`, as a plan, jsonl or xlsx")
end
