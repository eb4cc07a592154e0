-- State graphs as the page's document, which runtime/explorer/page/views/graph/document.js describes.
local graphs = require("transforms.models.graphs")
local model = require("transforms.models.graphs.model")
local strings = require("weft.strings")
local weft = require("weft")

local document = {}

local MOST_ELEMENTS = 20000

---@param parts graphs.Graph[]
function document.check_size(parts)
  local size = weft.list(parts):sum(function(part)
    return #part.nodes + #part.edges
  end)
  if size > MOST_ELEMENTS then
    local cause = "over 20,000 nodes and edges are too many to draw; weft paths takes the graph"
    weft.raise("limit/graph", graphs.place(parts[1]), cause)
  end
end

---The same graphs always get the same ids.
---@param parts graphs.Graph[]
---@return table document
---@return table<table, string> ids of each graph, node, edge and dependency
function document.from_graphs(parts)
  local result, ids = { parts = {}, nodes = {}, edges = {}, dependencies = {} }, {}
  local function add(kind, element, values)
    ids[element] = kind:sub(1, 1) .. #result[kind] + 1
    values.id, result[kind][#result[kind] + 1] = ids[element], values
    return values
  end
  for _, part in ipairs(parts) do
    add("parts", part, { name = part.name, script = strings.filled(part.script) and part.script })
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
      add("dependencies", rule, { node = ids[rule.node], rule = rule.rule, other = ids[rule.other] })
    end
  end
  return result, ids
end

return document
