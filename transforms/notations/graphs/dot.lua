-- State graphs in DOT.
local fields = require("transforms.notations.graphs.fields")
local graphs = require("transforms.models.graphs")
local strings = require("weft.strings")
local syntax = require("weft.dot")
local weft = require("weft")

local dot = {}

---@param item dot.Node|dot.Edge
local function label_of(item)
  local key = "label"
  if item.from and (item.attributes.label or "") == "" then
    key = "xlabel"
  end
  local label = item.attributes[key]
  if not label then
    return nil
  elseif item.html and item.html[key] then
    label = label:gsub("%b<>", " "):gsub("&(#?%w+);", strings.entity)
  end
  return label ~= "\\N" and strings.filled((label:gsub("\\[nlr]", " "))) or nil
end

local function is_invisible(item)
  return (item.attributes.style or ""):find("invis") ~= nil
end

local function is_named_as_marker(node)
  return node.name:find("^__start") ~= nil
end

-- A marker is no state: it is only there for an arrow to point at the start.
local function looks_like_marker(node)
  return is_named_as_marker(node)
    or node.attributes.shape == "point"
    or is_invisible(node)
    or node.attributes.label == ""
end

local function reversed(edge, is_second)
  local attributes, html, offset = edge.attributes, edge.html, edge.offset
  return { from = edge.to, to = edge.from, attributes = attributes, html = html, offset = offset, is_second = is_second }
end

-- The edges as they are seen: an invisible one only guides the layout, and `dir` moves or adds an arrowhead.
local function arrows_of(graph)
  local arrows = weft.list()
  for _, edge in ipairs(graph.edges) do
    if not is_invisible(edge) or is_named_as_marker(edge.from) then
      local direction = edge.attributes.dir
      arrows[#arrows + 1] = direction == "back" and reversed(edge) or edge
      if direction == "both" and edge.from ~= edge.to then
        arrows[#arrows + 1] = reversed(edge, true)
      end
    end
  end
  return arrows
end

-- HTML, or a transition a line, which only the reader of Mealy machines takes apart.
local function has_several_steps(arrow)
  return arrow.html ~= nil or (arrow.attributes.label or ""):gsub("\\[nlr]", "\n"):find("/.*\n.*/") ~= nil
end

local function read_node(item, where)
  local values = item.attributes
  local node = fields.apply({ name = label_of(item) or item.name, where = where }, values)
  local x, y = (values.pos or ""):match("^%s*(%-?[%d.]+)%s*,%s*(%-?[%d.]+)")
  node.key = node.key or node.name ~= item.name and item.name or nil
  node.start = fields.flag(node, values, "start", "initial")
  node.final = fields.flag(node, values, "final", "end") or values.shape == "doublecircle" or nil
  node.include, node.shared = fields.flag(node, values, "include"), values.shared
  node.x, node.y = tonumber(x), tonumber(y) and -tonumber(y)
  return node
end

-- An arrow from a marker is each test's first step if it names an action. Otherwise it only marks the start.
local function add_edge(part, arrow, nodes, where)
  local edge = { where = where, action = label_of(arrow), source = nodes[arrow.from], target = nodes[arrow.to] }
  if not edge.source then
    if not edge.action or edge.action:lower() == "start" or is_named_as_marker(arrow.from) then
      edge.target.start = true
      return
    end
    edge.start = true
  end
  part.edges[#part.edges + 1] = fields.apply(edge, arrow.attributes)
  if edge.key and arrow.is_second then
    edge.key = edge.key .. " back"
  end
end

-- At the first slash, unless that begins a path, as in "GET /a/b / 200".
local function split(label)
  local input, output = label:match("^([^/]* /%S.-) / (.*)$")
  return input or label:match("^[^/]*"), output or label:match("/(.*)")
end

-- If every label is `input / output`, the graph is a Mealy machine.
local function split_labels(part)
  for _, edge in ipairs(part.edges) do
    if edge.expected or not (edge.action or ""):find("/") then
      return
    end
  end
  for _, edge in ipairs(part.edges) do
    local input, output = split(edge.action)
    edge.action, edge.expected = strings.filled(input), strings.filled(output) or ""
    part.default_start = part.edges[1].source
  end
end

---@param path string
---@return graphs.Graph[]
function dot.parse(path)
  local text = weft.read_text(path)
  local graph, locate = syntax.parse(text, path), weft.locator(path, text)
  local function place(offset)
    return function()
      return locate(offset)
    end
  end
  local arrows = arrows_of(graph)
  if arrows:exists(has_several_steps) then
    local is_read, machine = weft.catch(weft.load, path)
    if is_read then
      return { require("transforms.models.graphs.from_mealy")(machine:root()) }
    end
  end
  local part, nodes, entered = graphs.new(weft.path.stem(path), place(graph.offset)), {}, arrows:indexBy("to")
  part.script = graph.attributes.script
  for _, item in ipairs(graph.nodes) do
    if entered[item] or not looks_like_marker(item) then
      nodes[item] = read_node(item, place(item.offset))
      part.nodes[#part.nodes + 1] = nodes[item]
    end
  end
  for _, arrow in ipairs(arrows) do
    add_edge(part, arrow, nodes, place(arrow.offset))
  end
  split_labels(part)
  return { part }
end

return dot
