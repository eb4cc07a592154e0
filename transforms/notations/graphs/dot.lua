-- State graphs in DOT.
local graphs = require("transforms.models.graphs")
local fields = require("transforms.notations.graphs.fields")
local parse = require("transforms.notations.graphs.dot_syntax")
local strings = require("weft.strings")
local weft = require("weft")

local dot = {}

local function label_of(item)
  local key = (item.values.label or "") == "" and item.from and "xlabel" or "label"
  local label = item.values[key]
  if label and item.values.html == key then
    label = label:gsub("%b<>", " "):gsub("&(#?%w+);", strings.entity)
  end
  return label and label ~= "\\N" and strings.filled((label:gsub("\\[nlr]", " "))) or nil
end

local function is_invisible(item)
  return (item.values.style or ""):find("invis") ~= nil
end

local function is_marker(item, entered)
  local values = item.values
  return not entered[item]
    and (item.name:find("^__start") or values.shape == "point" or is_invisible(item) or values.label == "")
end

-- The edges as they are seen: an invisible one only guides the layout, and `dir` moves or adds an arrowhead.
local function arrows_of(graph)
  local arrows = {}
  for _, item in ipairs(graph.edges) do
    if not is_invisible(item) or item.from.name:find("^__start") then
      local direction = item.values.dir
      local back = (direction == "back" or direction == "both" and item.from ~= item.to)
        and { from = item.to, to = item.from, values = item.values, where = item.where, is_second = direction == "both" }
      arrows[#arrows + 1] = direction ~= "back" and item or nil
      arrows[#arrows + 1] = back or nil
    end
  end
  return arrows
end

-- HTML, or a transition a line, which only the reader of Mealy machines takes apart.
local function has_several_steps(item)
  return item.values.html ~= nil or (item.values.label or ""):gsub("\\[nlr]", "\n"):find("/.*\n.*/") ~= nil
end

-- At the first slash, unless that begins a path, as in "GET /a/b / 200".
local function split(label)
  local input, output = label:match("^([^/]* /%S.-) / (.*)$")
  return input or label:match("^[^/]*"), output or label:match("/(.*)")
end

local function read_node(item)
  local values = item.values
  local node = fields.apply({ name = label_of(item) or item.name, where = item.where }, values)
  local x, y = (values.pos or ""):match("^%s*(%-?[%d.]+)%s*,%s*(%-?[%d.]+)")
  node.key = node.key or node.name ~= item.name and item.name or nil
  node.start = fields.flag(node, values, "start", "initial")
  node.final = fields.flag(node, values, "final", "end") or values.shape == "doublecircle" or nil
  node.include, node.shared = fields.flag(node, values, "include"), values.shared
  node.x, node.y = tonumber(x), tonumber(y) and -tonumber(y)
  return node
end

local function is_machine(edges)
  return edges:forAll(function(edge)
    return edge.action and edge.action:find("/") and not edge.expected
  end)
end

---If every label is `input / output`, the graph is a Mealy machine.
---@param path string
---@return graphs.Graph[]
function dot.parse(path)
  local graph, nodes, entered = parse(path), {}, {}
  local part, arrows = graphs.new(weft.path.stem(path), graph.where), weft.list(arrows_of(graph))
  part.script = graph.values.script
  for _, item in ipairs(arrows) do
    entered[item.to] = true
  end
  if arrows:exists(has_several_steps) then
    local is_read, machine = weft.try(weft.load, path)
    if is_read then
      return { require("transforms.paths.from_machines").from_mealy(machine:root()) }
    end
  end
  for _, item in ipairs(graph.nodes) do
    nodes[item] = not is_marker(item, entered) and read_node(item) or nil
    part.nodes[#part.nodes + 1] = nodes[item]
  end
  for _, item in ipairs(arrows) do
    local edge = { where = item.where, action = label_of(item), source = nodes[item.from], target = nodes[item.to] }
    if edge.source or edge.action and edge.action:lower() ~= "start" and not item.from.name:find("^__start") then
      part.edges[#part.edges + 1], edge.start = fields.apply(edge, item.values), not edge.source or nil
      edge.key = edge.key and item.is_second and edge.key .. " back" or edge.key
    else
      edge.target.start = true
    end
  end
  for _, edge in ipairs(is_machine(weft.list():union(part.edges)) and part.edges or {}) do
    local input, output = split(edge.action)
    edge.action, edge.expected = strings.filled(input), strings.filled(output) or ""
    part.default_start = part.edges[1].source
  end
  return { part }
end

return dot
