-- An edge a row, in CSV, TSV or a workbook.
local csv = require("weft.csv")
local fields = require("transforms.notations.graphs.fields")
local from_mealy = require("transforms.models.graphs.from_mealy")
local graphs = require("transforms.models.graphs")
local machine_table = require("transforms.notations.machines.csv")
local machines = require("transforms.models.machines")
local sheet = require("weft.sheet")
local strings = require("weft.strings")
local weft = require("weft")

local edge_list = {}

local SOURCES = "source, from, start state, source state, from state, current state, present state, state, src, start"
local TARGETS = "target, to, end state, target state, to state, next state, next, new state, destination, dst, end"
local ENDS = { source = strings.matches(SOURCES, "[^,]+"), target = strings.matches(TARGETS, "[^,]+") }
local OTHERS = {
  action = { "action", "label", "input", "event", "trigger", "name", "edge" },
  id = { "id", "edge id", "key" },
  weight = { "weight" },
  expected = { "expected", "expected result", "output", "response" },
  notes = { "notes", "note", "description" },
  requirements = { "requirements", "requirement", "requirement ids" },
  guard = { "guard" },
  script = { "script" },
  exclude = { "exclude" },
}

-- Beside an event, an action is what the system does in answer.
local function other_columns(titles)
  local columns = csv.columns(titles, OTHERS)
  local reaction, is_reactive = csv.columns(titles, { action = { "event", "trigger" }, expected = { "action" } })
  if is_reactive and not columns.expected then
    columns.action, columns.expected = reaction.action, reaction.expected
  end
  return columns
end

-- A table that `weft tests` reads is the same machine here, unless it has a column that only a graph can use.
local function as_machine(path, sheets, columns)
  for name in pairs(columns) do
    if name ~= "action" and name ~= "expected" then
      return nil
    end
  end
  local is_read, machine = weft.catch(machine_table.from_sheets, path, sheets)
  if is_read then
    return machine and from_mealy(machines.to_model(machine):root())
  elseif not columns.action then
    weft.raise(machine)
  end
  return nil
end

-- Cells are typed by hand, and a name's second spelling cuts the graph in two.
local function warn_of_namesakes(nodes)
  local first = {}
  for _, node in ipairs(nodes) do
    local key = weft.casefold(node.name):gsub("%s+", " ")
    if first[key] then
      local format = "'%s' and '%s' are two states; spell them alike if they are one"
      weft.report("machine/similar-names", node.where, format, node.name, first[key])
    end
    first[key] = first[key] or node.name
  end
end

---A row without a source marks a start: the edge, or if it has no action, its target. The table of a Mealy machine
---starts in its first row.
---@param path string
---@return graphs.Graph[]
function edge_list.parse(path)
  local sheets = sheet.all(path)
  local rows, header, ends = sheet.find(sheets, ENDS)
  local others = header and other_columns(rows[header]) or {}
  local machine = as_machine(path, sheets, others)
  if machine then
    return { machine }
  elseif not header then
    local where = { file = path, line = 1, column = 1 }
    return weft.raise("graph/malformed", where, "an edge list needs the columns 'source' and 'target'")
  end
  csv.check_widths(path, rows, header)
  local part = graphs.new(weft.path.stem(path), { file = path, line = rows[header].line, column = 1 })
  local node, columns, has_start = graphs.namer(part), {}, false
  for name, column in pairs(others) do
    columns[#columns + 1] = { name, column }
  end
  for position = header + 1, #rows do
    local row, values = rows[position], {}
    local where = { file = path, line = row.line, column = 1 }
    for _, column in ipairs(columns) do
      values[column[1]] = strings.filled(row[column[2]])
    end
    local source, target = strings.filled(row[ends.source]), strings.filled(row[ends.target])
    local edge = { where = where, action = values.action, source = source and node(source, where) }
    edge.target = node(target or weft.raise("graph/dangling", where, "this edge dangles: it has no target"), where)
    if not source and has_start then
      weft.raise("graph/dangling", where, "this edge dangles: it has no source, and an earlier row marks the start")
    end
    has_start, edge.start = has_start or not source, not source or nil
    if source or values.action then
      part.edges[#part.edges + 1] = fields.apply(edge, values)
    else
      edge.target.start = true
    end
  end
  warn_of_namesakes(part.nodes)
  local _, is_machine = csv.columns(rows[header], { input = { "input" }, output = { "output" } })
  part.default_start = is_machine and part.nodes[1] or nil
  return { part }
end

return edge_list
