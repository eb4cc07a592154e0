-- A transition table in CSV or XLSX: a row for each transition, or a row for each state and a column for each input.
local escape = require("weft.escape")
local machines = require("transforms.models.machines")
local reader = require("weft.csv")
local sheet = require("weft.sheet")
local strings = require("weft.strings")
local tables = require("weft.tables")
local weft = require("weft")

local STATE = { "state", "current state", "present state", "source", "source state", "from", "from state" }
local REQUIRED = {
  from = STATE,
  input = { "input", "inputs", "input bits", "event", "trigger", "stimulus" },
  output = { "output", "outputs", "output bits", "expected result", "expected", "response", "action" },
  to = { "next state", "next", "target", "target state", "to", "to state", "destination", "new state" },
}
local OPTIONAL = {
  initial = { "initial", "start" },
  final = { "final" },
  guard = { "guard", "condition", "guard condition" },
  bits = { "input bits" },
}
local EXTENSIONS = strings.set("csv tsv xlsx")
local HEADER_ROWS = 50
local EVERY = "*"
local NONE = { [""] = true, ["-"] = true }

local csv = {}

---@param file {path: string, extension: string, head: string}
---@return boolean
function csv.recognise(file)
  local first = file.extension == "" and file.head:lower():match('^"?([%a ]+)"?[,;\t]')
  return EXTENSIONS[file.extension] or weft.list(STATE):includes(first)
end

---@param path string
---@param row csv.Row
local function at(path, row)
  return { file = path, line = row.line, column = 1 }
end

---In a typed table, `Idle` beside `idle` is more often a slip than a second state.
---@param machine machines.Source
---@return machines.Source
local function warn_of_near_names(machine)
  local spellings = { state = {}, input = {} }
  local function check(kind, name, place)
    local key = name:lower():gsub("%s", ""):gsub("%.$", "")
    local known = spellings[kind][key] or { first = name, seen = { [name] = true } }
    if not known.seen[name] then
      local format = "'%s' and '%s' are taken as different %ss"
      weft.report("machine/similar-names", machine.place(place), format, name, known.first, kind)
    end
    spellings[kind][key], known.seen[name] = known, true
  end
  for row = 1, machine.table:facts().rows do
    local from, input, _, to, place = machine.table:row(row)
    check("state", machine.table:state(from), place)
    check("state", machine.table:state(to), place)
    check("input", input, place)
  end
  return machine
end

---A row for every state gives way to a state's own row for that input.
---@param builder machines.Builder
---@param shared table[] the input, output, target and line of each such row
local function add_to_every_state(builder, shared)
  local own = {}
  for _, row in ipairs(shared[1] and builder.rows or {}) do
    own[row[1] .. "\n" .. row[2]] = true
  end
  for _, row in ipairs(shared) do
    builder:state(row[3])
  end
  for state, name in ipairs(builder.names) do
    for _, row in ipairs(shared) do
      if not own[state .. "\n" .. row[1]] then
        builder:add(name, table.unpack(row))
      end
    end
  end
end

---The input with its guard, the output and the next state; nothing if the row has no transition.
---@param path string
---@param row csv.Row
---@param columns table<string, integer>
---@return string?, string?, string?
local function transition_of(path, row, columns)
  local input, output, to = row[columns.input] or "", row[columns.output] or "", row[columns.to] or ""
  local guard = NONE[row[columns.guard] or ""] and "" or row[columns.guard]
  if input .. output .. to == "" or to == "-" and NONE[output] then
    return nil
  elseif input == "" or NONE[to] or to == EVERY then
    weft.raise("machine/table", at(path, row), "this row has no %s", input == "" and "input" or "next state")
  end
  return guard == "" and input or ("[%s] %s"):format(guard:match("^%[(.*)%]$") or guard, input), output, to
end

---A blank state repeats the one above, as merged cells do. A row with only a state declares it. The header may recur.
---@param path string
---@param rows csv.Row[]
---@param header integer
---@return machines.Source
local function read_list(path, rows, header)
  local columns = tables.merge(reader.columns(rows[header], REQUIRED), (reader.columns(rows[header], OPTIONAL)))
  local builder, shared = machines.builder(), {}
  local heading, from, initial = table.concat(rows[header], "\n"), nil, nil
  for index = header + 1, #rows do
    local row = rows[index]
    if table.concat(row, "\n") ~= heading then
      from = (row[columns.from] or "") ~= "" and row[columns.from] or from
      local input, output, to = transition_of(path, row, columns)
      if from == EVERY then
        shared[#shared + 1] = input and { input, output, to, row.line }
      else
        local state = builder:state(from or weft.raise("machine/table", at(path, row), "this row has no state"))
        if input and output and to then
          builder:add(from, input, output, to, row.line)
        end
        builder.final[state] = reader.flag(row[columns.final], "final", at(path, row)) or builder.final[state] or false
        if reader.flag(row[columns.initial], "initial", at(path, row)) then
          if initial and initial ~= from then
            local format = "'%s' is marked as initial, and so is '%s'"
            weft.raise("machine/initial-state", at(path, row), format, from, initial)
          end
          initial = from
        end
      end
    end
  end
  add_to_every_state(builder, shared)
  if #builder.rows == 0 then
    weft.raise("machine/empty", at(path, rows[header]), "no transitions follow this header")
  end
  return builder:finish(path, initial or builder.names[builder.rows[1][1]], columns.bits ~= nil)
end

---Cells are `next state/output`, unless only the reverse leads to the states that have rows.
---@param rows csv.Row[]
---@param header integer
---@param first integer
---@return fun(cell: string): string?, string?
local function cell_splitter(rows, header, first)
  local function forwards(cell)
    return cell:match("^([^/]*[^/%s])%s*/%s*(.*)$")
  end
  local function backwards(cell)
    local output, to = cell:match("^(.*)/%s*([^/]+)$")
    return to, output and strings.trim(output)
  end
  local is_state, lead = {}, 0
  for index = header + 1, #rows do
    is_state[rows[index][first] or ""] = true
  end
  for index = header + 1, #rows do
    for column = first + 1, #rows[index] do
      local cell = rows[index][column]
      if is_state[forwards(cell)] then
        lead = lead + 1
      end
      if is_state[backwards(cell)] then
        lead = lead - 1
      end
    end
  end
  return lead < 0 and backwards or forwards
end

---@param path string
---@param rows csv.Row[]
---@param header integer
---@param first integer the column of the states
---@return machines.Source
local function read_grid(path, rows, header, first)
  local builder, split = machines.builder(), cell_splitter(rows, header, first)
  for index = header + 1, #rows do
    local row = rows[index]
    if (row[first] or "") == "" then
      weft.raise("machine/table", at(path, row), "this row has no state")
    end
    builder:state(row[first])
    for column = first + 1, #row do
      local input, to, output = rows[header][column], split(row[column])
      local is_undefined = NONE[row[column]] or NONE[to] and NONE[output]
      if to and output and input ~= "" and not NONE[to] then
        builder:add(row[first], input, output, to, row.line)
      elseif not is_undefined then
        local format = "under the input '%s', expected 'next state/output', not '%s'"
        weft.raise("machine/table", at(path, row), format, input, row[column])
      end
    end
  end
  return builder:finish(path, builder.names[1], false)
end

---The header of a grid stands above the first row with a slash. Its corner is blank, or speaks of states.
---@param rows csv.Row[]
---@return integer? header
---@return integer? first the column of the states
local function find_grid(rows)
  for index = 1, math.min(#rows - 1, HEADER_ROWS) do
    local below, first = rows[index + 1], reader.columns(rows[index], { from = STATE }).from
    if not first then
      local column = 1
      while below[column] == "" do
        column = column + 1
      end
      local corner = rows[index][column] or ""
      if (corner == "" or corner:lower():find("state")) and (rows[index][column + 1] or "") ~= "" then
        first = column
      end
    end
    if first and table.concat(below, "", math.min(first, #below) + 1):find("/") then
      return index, first
    end
  end
  return nil
end

---The machine of the first sheet that has a table of either form.
---@param path string
---@param sheets weft.Sheet[]
---@return machines.Source?
function csv.from_sheets(path, sheets)
  local rows, header = sheet.find(sheets, REQUIRED)
  if header then
    reader.check_widths(path, rows, header)
    return warn_of_near_names(read_list(path, rows, header))
  end
  for _, candidate in ipairs(sheets) do
    local top, first = find_grid(candidate.rows)
    if top and first then
      reader.check_widths(path, candidate.rows, top)
      return warn_of_near_names(read_grid(path, candidate.rows, top, first))
    end
  end
  return nil
end

---@param path string
---@return machines.Source
function csv.parse(path)
  local sheets = sheet.all(path)
  local machine = csv.from_sheets(path, sheets)
  if machine then
    return machine
  end
  local rows, header = sheet.find(sheets, { from = STATE, to = REQUIRED.to })
  return weft.raise(
    "machine/table",
    header and at(path, rows[header]) or path,
    "a transition table needs the columns state, input, output and next state, "
      .. "or the column state and one for each input, with cells of the form 'next state/output'%s",
    header and "; `weft paths` needs no outputs" or ""
  )
end

---@param name string
local function state_name(name)
  return (name == EVERY or NONE[name]) and "state " .. name or name
end

---@param machine machines.Source
---@param stream weft.Stream
---@param options {path: string?}
function csv.print(machine, stream, options)
  local facts, states, written = machine.table:facts(), machines.unique_names(machine, state_name), {}
  local marked = next(facts.final) ~= nil or facts.rows == 0 or machine.table:row(1) ~= facts.initial
  local separator = weft.path.extension(options.path or "") == "tsv" and "\t" or ","
  local function write_cells(...)
    stream:write(table.concat(weft.list({ ... }):collect(escape.csv), separator, 1, marked and 6 or 4), "\n")
  end
  local function write_row(state, input, output, target)
    local initial = state == facts.initial and "yes" or ""
    write_cells(states[state], input, output, target, initial, facts.final[state] and "yes" or "")
    written[state] = true
  end
  local bits = facts.bit_vectors and " bits" or ""
  write_cells("state", "input" .. bits, "output" .. bits, "next state", "initial", "final")
  for row = 1, facts.rows do
    local from, input, output, to = machine.table:row(row)
    write_row(from, input, output, states[to])
  end
  for state = 1, facts.states do
    if not written[state] then
      write_row(state, "", "", "")
    end
  end
end

return machines.as_format(csv)
