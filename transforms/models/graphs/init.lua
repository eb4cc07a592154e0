-- State graphs as their files give them: metamodels/graph.ecore in plain tables, which a large graph is quicker in.
local strings = require("weft.strings")
local weft = require("weft")

---@class graphs.Element
---@field key string?
---@field weight number?
---@field start boolean?
---@field exclude boolean?
---@field expected string?
---@field notes string?
---@field requirements string[]?
---@field script string?
---@field where any a place, or a function that finds it
---@field graph graphs.Graph? set when graphs are composed
---@field json table? the object of GraphWalker's that it was read from

---@class graphs.Node: graphs.Element
---@field name string
---@field final boolean?
---@field include boolean?
---@field shared string?
---@field x number?
---@field y number?

---@class graphs.Edge: graphs.Element
---@field action string?
---@field source graphs.Node?
---@field target graphs.Node
---@field guard string?
---@field calls graphs.Graph?
---@field step suites.Step? of the diagram that it was made from

---@class graphs.Dependency
---@field node graphs.Node
---@field rule "notIf"|"alsoIf"|"onlyAfter"
---@field other graphs.Node
---@field where any

---One graph. Several that share states or call one another are the "parts" of what tests walk.
---@class graphs.Graph
---@field name string
---@field script string?
---@field nodes graphs.Node[]
---@field edges graphs.Edge[]
---@field dependencies graphs.Dependency[]
---@field diagram weft.Object?
---@field is_derived boolean? it is made from a diagram
---@field omitted string? what that diagram's file holds and no graph does
---@field ends_anywhere boolean? whatever the diagram calls final
---@field default_start graphs.Node? if none is marked
---@field json table? the model of GraphWalker's that it was read from
---@field entry graphs.Element? what that names as its start element
---@field where any

local graphs = {}

---@param name string
---@param where any
---@return graphs.Graph
function graphs.new(name, where)
  return { name = name, where = where, nodes = {}, edges = {}, dependencies = {} }
end

---@param element {where: any}
---@return weft.Where
function graphs.place(element)
  return type(element.where) == "function" and element.where() or element.where
end

---@param graph graphs.Graph
---@return weft.List elements its nodes, then its edges
function graphs.elements(graph)
  return weft.list():union(graph.nodes):union(graph.edges)
end

---@param parts graphs.Graph[]
---@return table<graphs.Graph, graphs.Edge> called an edge that calls it, for each graph that has one
function graphs.called(parts)
  return weft.list(parts):collect("edges"):indexBy("calls")
end

---A function that gives the node of a name, which it adds at first.
---@param graph graphs.Graph
---@return fun(name: string, where: any): graphs.Node
function graphs.namer(graph)
  local named = {}
  return function(name, where)
    if not named[name] then
      named[name] = { name = name, where = where }
      graph.nodes[#graph.nodes + 1] = named[name]
    end
    return named[name]
  end
end

---@param text string? separated by commas or semicolons
---@return string[]?
function graphs.list(text)
  local items = text and strings.matches(text, "[^,;]+"):collect(strings.filled)
  return items and items[1] and items or nil
end

---@param text string?
---@param element {where: any}
---@return number?
function graphs.weight(text, element)
  if not text then
    return nil
  elseif text:find("^[1-9]%d?%d?,%d%d%d$") then
    weft.raise("graph/weight", graphs.place(element), "the weight '%s' is ambiguous; write it without a comma", text)
  end
  return tonumber((text:gsub(",", ".")))
    or weft.raise("graph/weight", graphs.place(element), "the weight '%s' is no number", text)
end

---Gives nodes and edges without a key one that no other in the graph has.
---@param graph graphs.Graph
---@return table<graphs.Element, string>
function graphs.keys(graph)
  local keys, taken, count = {}, {}, 0
  local elements = graphs.elements(graph)
  for _, element in ipairs(elements) do
    keys[element], taken[element.key or ""] = element.key, true
  end
  for _, element in ipairs(elements) do
    while not keys[element] do
      count = count + 1
      local key = (element.target and "e" or "n") .. count
      keys[element] = not taken[key] and key or nil
    end
  end
  return keys
end

return graphs
