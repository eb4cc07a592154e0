-- Mealy machines in Graphviz's DOT, as LearnLib, AALpy and the Automata Wiki write them.
local fsm = require("weft.fsm")
local machines = require("transforms.models.machines")
local weft = require("weft")

local ENTITIES = {
  ["&"] = "&amp;",
  ["<"] = "&lt;",
  [">"] = "&gt;",
  ['"'] = "&quot;",
  ["\\"] = "&#92;",
  ["\n"] = "&#10;",
  ["\t"] = "&#9;",
}

local dot = {}

---@param file {path: string, extension: string, head: string}
---@return boolean
function dot.recognise(file)
  local start = (file.head .. " */"):gsub("/%*.-%*/", ""):gsub("//[^\n]*", ""):lower()
  return file.extension == "dot" or file.extension == "gv" or start:find("^%s*digraph%f[%W][^\n]*%s*{") ~= nil
end

---@param path string
---@return machines.Source
function dot.parse(path)
  local text, locator = weft.read_text(path), nil
  local function place(offset)
    locator = locator or weft.locator(path, text)
    return locator(offset + 1)
  end
  local rows, cause_or_start_marked, offset, id = fsm.read_dot(text)
  if not rows then
    return weft.raise(id, place(offset), "%s", cause_or_start_marked)
  elseif not cause_or_start_marked then
    local format = "no start is marked, so the machine starts at '%s', the source of its first edge"
    weft.report("machine/guessed-start", path, format, rows:state(rows:facts().initial))
  end
  return { name = weft.path.stem(path), table = rows, origin = path, place = place }
end

---@param text string
local function quote(text)
  return '"' .. text:gsub('"', '\\"') .. '"'
end

---@param text string
local function cell(text)
  return "<td>" .. text:gsub('[&<>"\\\n\t]', ENTITIES):gsub("%c", " ") .. "</td>"
end

---A table keeps apart what `input/output` would not.
---@param input string
---@param output string
local function label(input, output)
  if input:find("[/\\%c]") or output:find("[\\%c]") or (input .. output):find("&#?%w+;") then
    return '<<table border="0"><tr>' .. cell(input) .. "<td>/</td>" .. cell(output) .. "</tr></table>>"
  end
  return quote(input .. " / " .. output)
end

---@param name string
local function node_name(name)
  return (name:gsub("^__start", "start"):gsub("\\", "/"):gsub("%c+", " "))
end

---@param machine machines.Source
---@param stream weft.Stream
function dot.print(machine, stream)
  local facts, nodes = machine.table:facts(), machines.unique_names(machine, node_name)
  stream:write("digraph ", quote(node_name(machine.name)), " {\n", facts.bit_vectors and "  bitvectors=true;\n" or "")
  stream:write('  __start0 [label="", shape=none];\n')
  for number, name in ipairs(nodes) do
    nodes[number] = quote(name)
    stream:write("  ", nodes[number], facts.final[number] and " [shape=doublecircle];\n" or ";\n")
  end
  stream:write("  __start0 -> ", nodes[facts.initial], ";\n")
  for row = 1, facts.rows do
    local from, input, output, to = machine.table:row(row)
    stream:write("  ", nodes[from], " -> ", nodes[to], " [label=", label(input, output), "];\n")
  end
  stream:write("}\n")
end

return machines.as_format(dot)
