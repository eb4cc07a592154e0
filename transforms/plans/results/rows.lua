-- Results in rows: a filled-in workbook, which has a row a step, or the SQL platform's, a row an execution.
local csv = require("weft.csv")
local json = require("weft.json")
local outcomes = require("transforms.plans.results.outcomes")
local sheet = require("weft.sheet")
local stored = require("weft.stored")
local strings = require("weft.strings")
local tables = require("weft.tables")
local texts = require("transforms.plans.texts")
local weft = require("weft")

local NEEDED = { id = { "test case", "test_id", "test", "id" }, verdict = { "verdict", "result", "status", "outcome" } }
local OPTIONAL = {
  kind = { "kind" },
  step = { "step" },
  message = { "actual result", "message", "comment", "notes" },
  time = { "started", "date", "time" },
  seconds = { "seconds", "duration" },
}
local QUERY = "SELECT test_id, verdict, message, started, seconds FROM weft_result ORDER BY rowid"

local SPELLINGS = tables.by_word({
  pass = "pass passed ok okay p yes y success ✓ ✔ ✅",
  warning = "warning warn",
  fail = "fail failed failure f no n ko nok notok ✗ ✘ ❌",
  error = "error",
  blocked = "blocked block skip skipped",
  none = "notrun untested todo pending n/a na",
})

local rows = {}

local function verdict_of(text, where)
  local key = texts.key(text):gsub("[.!]+$", ""):gsub("\u{FE0F}", "")
  local verdict = key == "" and "none" or SPELLINGS[key]
  if not verdict then
    local format = "'%s' is no verdict; write pass, fail, blocked or warning, or leave it empty"
    weft.raise("results/malformed", where, format, texts.label(text))
  end
  return verdict ~= "none" and verdict or nil
end

local function from_json(path, text)
  local decoded, titles = json.decode(text, path), weft.list()
  for _, record in ipairs(decoded) do
    if type(record) ~= "table" then
      weft.raise("results/malformed", path, "result rows in JSON are an array of objects")
    end
    for title in pairs(record) do
      titles[#titles + 1] = not titles:includes(title) and type(title) == "string" and title or nil
    end
  end
  local all = { table.move(titles, 1, #titles, 1, { line = 1 }) }
  for index, record in ipairs(decoded) do
    all[index + 1] = { line = index }
    for column, title in ipairs(titles) do
      local value = record[title]
      all[index + 1][column] = (type(value) == "string" or type(value) == "number") and tostring(value) or ""
    end
  end
  return { { rows = all } }
end

local function ask(path, query)
  local command = { "sqlite3", "-init", "/dev/null", "-readonly", "-json", weft.path.absolute(path), query }
  local status, output, errors = weft.spawn(command)
  return status == 0 and output or weft.raise("program/failed", path, "%s", strings.trim(errors))
end

local function sheets_of(path)
  local head = weft.source(path).head
  if head:find("^SQLite format 3") then
    stored.admit("test database", json.decode(ask(path, "SELECT max(version) AS v FROM weft_schema"), path)[1].v, path)
    local text = ask(path, QUERY):match(".*%S")
    return from_json(path, text or weft.raise("results/empty", path, "the table weft_result has no rows"))
  end
  return head:find("^%s*%[") and from_json(path, weft.read_text(path)) or sheet.all(path)
end

-- The rows under each header, by the keys of NEEDED and OPTIONAL. A blank id repeats the one above.
local function entries_of(path)
  local entries, found, id = {}, false, nil
  for _, each in ipairs(sheets_of(path)) do
    stored.admit_text("test workbook", (each.rows[#each.rows] or {})[1] or "", path)
    local header, columns = csv.find_header(each.rows, NEEDED)
    for key, column in pairs(header and csv.columns(each.rows[header], OPTIONAL) or {}) do
      columns[key] = column
    end
    found = found or header ~= nil
    for index = (header or math.huge) + 1, #each.rows do
      local row = each.rows[index]
      ---@type table<string, any>
      local entry = { where = { file = path, line = row.line, column = 1 } }
      for key, column in pairs(columns) do
        entry[key] = row[column] or ""
      end
      local continues = entry.id == "" and entry.kind
      if not continues then
        id = outcomes.id_in(entry.id)
      end
      entry.id = id
      entries[#entries + 1] = (id or SPELLINGS[texts.key(entry.verdict)]) and entry or nil
    end
  end
  if not found then
    local advice = "give JUnit XML, or rows with the columns 'Test case' or test_id, and 'Verdict'"
    weft.raise("file/wrong-kind", path, "these are no results: %s", advice)
  end
  return entries
end

local function add_step(test, entry, verdict)
  local kind = entry.kind:lower()
  if kind == "test" then
    test.overall = verdict
  elseif kind == "check" then
    test.checks, test.unmarked = true, test.unmarked or not verdict
  elseif kind == "action" then
    test.last_action = verdict ~= nil
  end
  if verdict then
    verdict = kind:find("weak") and verdict ~= "pass" and "warning" or verdict
    test.verdict = outcomes.combine(test.verdict, verdict)
  end
  local note = (entry.message or ""):match(".+") or verdict ~= "pass" and verdict
  if note then
    table.insert(test.messages, ((entry.step or "") ~= "" and ("step %s: "):format(entry.step) or "") .. note)
    test.noted = test.noted or entry.where
  end
  test.time = test.time or (entry.time or ""):match(".+")
end

-- A test has passed if its own row says so, or all its validations do.
local function conclude(test)
  local steps_are_marked = test.last_action
  if test.checks then
    steps_are_marked = not test.unmarked
  end
  local is_whole = test.overall or steps_are_marked
  if not is_whole and (test.verdict == "pass" or test.verdict == "warning") then
    test.verdict, test.messages[#test.messages + 1] = "blocked", "some of its validations have no verdict"
  end
  test.verdict = test.verdict == "incomplete" and "blocked" or test.verdict
  if test.noted and not test.verdict then
    weft.report("results/no-verdict", test.noted, "%s has an actual result but no verdict, and is left out", test.id)
  end
  return test.verdict ~= nil
end

---@param path string
---@return plans.Outcome[]
function rows.read(path)
  local found, by_hand = weft.list(), {}
  for _, entry in ipairs(entries_of(path)) do
    local verdict = verdict_of(entry.verdict, entry.where)
    if entry.kind and entry.id then
      if not by_hand[entry.id] then
        by_hand[entry.id] = { id = entry.id, messages = {}, where = entry.where, engine = "manual" }
        found:add(by_hand[entry.id])
      end
      add_step(by_hand[entry.id], entry, verdict)
    elseif verdict then
      local outcome = { id = entry.id, verdict = verdict, messages = { (entry.message or ""):match(".+") } }
      outcome.time, outcome.seconds = (entry.time or ""):match(".+"), tonumber(((entry.seconds or ""):gsub(",", ".")))
      outcome.where, outcome.engine = entry.where, entry.kind and "manual" or "sql"
      found:add(outcome)
    end
  end
  return found:select(function(outcome)
    return by_hand[outcome.id] ~= outcome or conclude(outcome)
  end)
end

return rows
