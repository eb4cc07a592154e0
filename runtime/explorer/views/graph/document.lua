-- State graphs to and from the page's document, which runtime/explorer/page/views/graph/document.js describes.
local graphs = require("transforms.models.graphs")
local model = require("transforms.models.graphs.model")
local weft = require("weft")

local document = {}

local MOST_ELEMENTS = 20000

---@param parts graphs.Graph[]
---@return table
function document.from_graphs(parts)
  local size = weft.list(parts):sum(function(part)
    return #part.nodes + #part.edges
  end)
  if size > MOST_ELEMENTS then
    local cause = "over 20,000 nodes and edges are too many to draw; weft paths takes the graph"
    weft.raise("limit/graph", graphs.place(parts[1]), cause)
  end
  local result, ids = { parts = {}, nodes = {}, edges = {}, dependencies = {} }, {}
  local function add(kind, element, values)
    ids[element] = kind:sub(1, 1) .. #result[kind] + 1
    values.id, result[kind][#result[kind] + 1] = ids[element], values
    return values
  end
  for _, part in ipairs(parts) do
    add("parts", part, { name = part.name, script = part.script })
    for _, node in ipairs(part.nodes) do
      add("nodes", node, model.values(node)).part = ids[part]
    end
  end
  for _, part in ipairs(parts) do
    for _, edge in ipairs(part.edges) do
      if not ids[edge.target or false] then
        local name = edge.action or edge.key or ""
        weft.raise("graph/dangling", graphs.place(edge), "the edge '%s' dangles: it has no target", name)
      end
      local values = add("edges", edge, model.values(edge))
      values.part, values.calls = ids[part], ids[edge.calls or false]
      values.source, values.target = ids[edge.source or false], ids[edge.target]
    end
    for _, rule in ipairs(part.dependencies) do
      add("dependencies", rule, { part = ids[part], node = ids[rule.node], rule = rule.rule, other = ids[rule.other] })
    end
  end
  return result
end

---@param edited table
---@param path string
---@return weft.Model
function document.to_model(edited, path)
  local parts, made = {}, {}
  for position, part in ipairs(edited.parts) do
    parts[position] = graphs.new(part.name, path)
    parts[position].script, made[part.id] = part.script, parts[position]
  end
  for _, node in ipairs(edited.nodes) do
    made[node.id] = model.values(node)
    made[node.id].where = path
    table.insert(made[node.part].nodes, made[node.id])
  end
  for _, edge in ipairs(edited.edges) do
    local drawn = model.values(edge)
    drawn.source, drawn.target, drawn.calls = made[edge.source or false], made[edge.target], made[edge.calls or false]
    drawn.where = path
    table.insert(made[edge.part].edges, drawn)
  end
  for _, rule in ipairs(edited.dependencies) do
    table.insert(made[rule.part].dependencies, { node = made[rule.node], rule = rule.rule, other = made[rule.other] })
  end
  return model.create(parts)
end

---The page's id of each drawn node and edge. Both sides have them in the same order.
---@param edited table
---@param parts graphs.Graph[]
---@return table<table, string>
function document.ids(edited, parts)
  local ids = {}
  for _, kind in ipairs({ "nodes", "edges" }) do
    local by_part = weft.list(edited[kind]):groupBy("part")
    for number, part in ipairs(edited.parts) do
      for position, element in ipairs(by_part[part.id] or {}) do
        ids[parts[number][kind][position]] = element.id
      end
    end
  end
  return ids
end

return document
