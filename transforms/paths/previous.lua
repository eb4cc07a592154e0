-- An earlier path plan, as its team has edited it: the text, JSON lines or the workbook.
local csv = require("weft.csv")
local json = require("weft.json")
local stored = require("weft.stored")
local strings = require("weft.strings")
local suite = require("transforms.paths.suite")
local weft = require("weft")

local previous = {}

local TEAM = { tester = { "tester" }, category = { "category" }, phase = { "phase" }, automated = { "automated" } }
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
  return line:find("^%s*$") or line:find("^# weft ") or line:find("^Not covered") or line:find("^  %- ")
end

-- Each reader adds to `extras` what the team has written, and a new plan would not hold.
local function from_text(path, text, extras)
  stored.admit_text("path plan", text, path)
  local tests, number, test = {}, 0, nil
  for line in text:gmatch("([^\n]*)\n?") do
    number = number + 1
    local id, step = line:match("^[Tt]est%s+(.*%S)"), line:match("^%s+%d+%.%s+(.*%S)")
    local field, value = line:match("^%s+(%a+):(.*)$")
    if id then
      test = { id = id, edges = {}, where = { file = path, line = number, column = 1 } }
      tests[#tests + 1] = test
    elseif test and step then
      test.edges[#test.edges + 1] = step
    elseif test and field == "Edge" and test.edges[1] then
      test.edges[#test.edges] = strings.filled(value) or ""
    elseif test and field and TEAM[field:lower()] then
      test[field:lower()] = strings.filled(value)
    elseif test and not is_own_line(line, field) then
      extras:add(("line %d"):format(number))
    end
  end
  return tests
end

local function from_json_lines(path, text)
  local tests, number = {}, 0
  for line in text:gmatch("([^\n]*)\n?") do
    number = number + 1
    if line:find("%S") then
      local where, is_json, object = { file = path, line = number, column = 1 }, weft.catch(json.decode, line, path)
      if not (is_json and type(object) == "table" and object.id and getmetatable(object.edges) == json.array) then
        weft.raise("paths/previous-plan", where, 'each line must be a JSON object with "id" and "edges"')
      end
      stored.admit("test suite", object.version, where)
      local test =
        { id = tostring(object.id), edges = weft.list():union(object.edges):collect(tostring), where = where }
      for name in pairs(TEAM) do
        test[name] = object[name] ~= nil and object[name] ~= json.null and tostring(object[name]) or nil
      end
      tests[#tests + 1] = test
    end
  end
  return tests
end

-- The team may have sorted the rows.
local function order_steps(test)
  local steps = test.steps:forAll("number") and test.steps:sortBy("number") or test.steps
  test.edges, test.noted, test.steps = steps:collect("edge"), steps:select("has_notes"):indexBy("edge"), nil
end

local function read_sheet(path, rows, tests, extras)
  local header, columns = csv.find_header(rows, { id = { "test" }, edge = { "edge" } })
  if not header then
    return false
  end
  local titles, by_id, test = rows[header], tests:indexBy("id"), nil
  local team, more = csv.columns(titles, TEAM), csv.columns(titles, { step = { "step" }, notes = { "notes" } })
  for position = header + 1, #rows do
    local row = rows[position]
    local id, edge = strings.filled(row[columns.id]) or test and test.id or "", strings.filled(row[columns.edge])
    if not by_id[id] then
      by_id[id] = { id = id, steps = weft.list(), where = { file = path, line = row.line, column = 1 } }
      tests:add(by_id[id])
    end
    test = by_id[id]
    local number, has_notes = tonumber(row[more.step] or ""), strings.filled(row[more.notes]) ~= nil
    test.steps:add(edge and { edge = edge, number = number, has_notes = has_notes })
    for name, column in pairs(team) do
      test[name] = test[name] or strings.filled(row[column])
    end
    for column, cell in ipairs(row) do
      local title = titles[column] or ""
      if cell ~= "" and not is_own(title) then
        extras:add(("the column '%s'"):format(title))
      end
    end
  end
  return true
end

local function from_workbook(path, extras)
  local tests = weft.list()
  for _, sheet in ipairs(require("weft.sheet").all(path)) do
    stored.admit_text("path plan", (sheet.rows[#sheet.rows] or {})[1] or "", path)
    if not read_sheet(path, sheet.rows, tests, extras) and sheet.rows[1] and not OWN_SHEETS[sheet.name] then
      extras:add(("the sheet '%s'"):format(sheet.name))
    end
  end
  for _, test in ipairs(tests) do
    order_steps(test)
  end
  return tests
end

---@return table[]
local function read(path, extras)
  local tests
  if weft.read_bytes(path, 2) == "PK" then
    tests = from_workbook(path, extras)
  else
    local text = weft.read_text(path)
    tests = text:find("^%s*{") and from_json_lines(path, text) or from_text(path, text, extras)
  end
  return tests[1] and tests
    or weft.raise("paths/previous-plan", path, "this holds no test of `weft paths`, as a plan, jsonl or xlsx")
end

-- Blanks do not count, since the text and the workbook do not keep them all.
local function bare(id)
  return (id:gsub("[%s%c]+", ""))
end

---@param path string
---@param rules paths.Rules
---@param output? string where the new plan goes
---@return paths.Test[] kept
---@return {id: string, cause: string}[] dropped
function previous.review(path, rules, output)
  local extras = weft.list()
  local edges, first_edges, kept, dropped, taken = {}, {}, {}, {}, {}
  for _, edge in ipairs(rules.graph.edges) do
    (edge.repeats and first_edges or edges)[bare(edge.id)] = edge
  end
  for _, test in ipairs(read(path, extras)) do
    local steps, cause = {}, nil
    if taken[test.id] then
      weft.raise("paths/previous-plan", test.where, "a second test has the id %s", test.id)
    end
    for position, id in ipairs(test.edges) do
      steps[position] = position == 1 and first_edges[bare(id)] or edges[bare(id)]
      if not steps[position] then
        cause = cause or ("step %d: the graph has no edge %s"):format(position, id)
      elseif test.noted and test.noted[id] and (suite.notes(steps[position]) or "") == "" then
        extras:add("notes that are not the graph's")
      end
    end
    cause, taken[test.id] = cause or rules:fault(steps), true
    test.path, test.automated = steps, csv.truth(tostring(test.automated)) == true
    if cause then
      dropped[#dropped + 1] = { id = test.id, cause = cause }
    else
      kept[#kept + 1] = test
    end
  end
  require("transforms.lib.in_place")(path, output, extras)
  return kept, dropped
end

return previous
