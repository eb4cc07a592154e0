-- yEd's GraphML, with GraphWalker's keywords in its labels.
local graphs = require("transforms.models.graphs")
local model = require("transforms.models.graphs.model")
local strings = require("weft.strings")
local weft = require("weft")
local xml = require("weft.xml")

local graphml = {}

---@param source weft.Source
---@return boolean
function graphml.recognise(source)
  return source.head:find("^%s*<") ~= nil and source.head:find("<graphml[%s>]") ~= nil
end

local function collect(parent, name, found)
  for _, child in ipairs(parent) do
    found[#found + 1] = child.name == name and child or nil
    if name == "node" or name == "edge" or child.name ~= "graph" then
      collect(child, name, found)
    end
  end
  return found
end

local function datum(element, titles, ...)
  for _, title in ipairs({ ... }) do
    for _, child in ipairs(element) do
      if child.name == "data" and titles[child.attributes.key] == title and strings.filled(child.text) then
        return strings.filled(child.text)
      end
    end
  end
  return nil
end

local function label_of(element, titles, name)
  local text = collect(element, name, weft.list()):collect("text"):join("\n")
  return strings.filled(text) or datum(element, titles, "label", "name") or ""
end

local function take(label, pattern)
  local before, value, after = label:match("^(.-)" .. pattern .. "(.*)$")
  return value and before .. " " .. after or label, strings.filled(value)
end

-- Takes the keywords out of a label, and gives the rest.
local function read_element(element, titles, label)
  local drawn = { key = element.attributes.id, where = element, notes = datum(element, titles, "description") }
  local blocked, requirements, weight
  label, blocked = take(label, "%f[%w_](BLOCKED)%f[^%w_]")
  repeat
    label, requirements = take(label, "%f[%w_]REQTAG%s*[:=]([^\n]*)")
    if requirements then
      drawn.requirements = weft.list(drawn.requirements):union(graphs.list(requirements) or {})
    end
  until not requirements
  label, weight = take(label, "%f[%w_][wW]eight%s*=%s*(%-?[%d.]+)%f[%s\0]")
  drawn.exclude, drawn.weight = blocked and true, graphs.weight(weight or datum(element, titles, "weight"), drawn)
  return drawn, (take(label, "%f[%w_][dD]ependency%s*=%s*(%d+)%f[%s\0]"))
end

local function read_node(element, titles, part)
  local node, label = read_element(element, titles, label_of(element, titles, "NodeLabel"))
  local geometry = collect(element, "Geometry", {})[1]
  local setup
  label, node.shared = take(label, "%f[%w_]SHARED%s*:%s*(%S+)")
  label, setup = take(label, "%f[%w_]INIT%s*:(.*)")
  label, node.script = take(label, "/(.*;)")
  if setup then
    part.script = part.script and part.script .. "\n" .. setup or setup
  end
  node.name = strings.squeeze(label) or node.key
  node.x, node.y = geometry and tonumber(geometry.attributes.x), geometry and tonumber(geometry.attributes.y)
  return node
end

-- name [guard] / actions
local function read_edge(element, titles)
  local edge, label = read_element(element, titles, label_of(element, titles, "EdgeLabel"))
  local name, rest = label:match("^([^[/]*)(.*)$")
  local guard, after = rest:match("^(%b[])%s*(.*)$")
  rest = after or rest
  if rest:find("^[^/]") then
    local format = "the guard in '%s' does not parse: expected name [guard] / actions"
    weft.raise("graph/malformed", element, format, strings.squeeze(label))
  end
  edge.action, edge.guard, edge.script =
    strings.squeeze(name), guard and strings.filled(guard:sub(2, -2)), strings.filled(rest:sub(2))
  return edge
end

---The edge that leaves the node named Start is each test's first step.
---@param path string
---@return graphs.Graph[]
function graphml.parse(path)
  local root, titles, nodes = xml.parse(weft.read_bytes(path), path), {}, {}
  local part, edges = graphs.new(weft.path.stem(path), root), collect(root, "edge", weft.list())
  local entered = edges:indexBy(function(element)
    return element.attributes.target or ""
  end)
  for _, key in ipairs(collect(root, "key", {})) do
    titles[key.attributes.id or ""] = (key.attributes["attr.name"] or ""):lower()
  end
  for _, element in ipairs(collect(root, "node", {})) do
    local id = element.attributes.id or weft.raise("graph/malformed", element, "this node has no id")
    if not element.attributes["yfiles.foldertype"] and not collect(element, "UMLNoteNode", {})[1] then
      local node = read_node(element, titles, part)
      node.start = node.name:lower() == "start" or nil
      nodes[id] = (entered[id] or not node.start) and node
      part.nodes[#part.nodes + 1] = nodes[id] or nil
    end
  end
  for position, element in ipairs(edges) do
    local edge = read_edge(element, titles)
    for _, side in ipairs({ "source", "target" }) do
      local id = element.attributes[side] or ""
      if nodes[id] == nil then
        weft.raise("graph/dangling", element, "this edge dangles: no node has the id '%s'", id)
      end
      edge[side] = nodes[id] or nil
    end
    part.edges[position], edge.start = edge, not edge.source or nil
  end
  return { part }
end

---@param path string
---@return weft.Model
function graphml.read(path)
  return (model.create(graphml.parse(path)))
end

return graphml
