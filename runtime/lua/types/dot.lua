---@meta weft.dot
-- A directed graph in Graphviz's DOT language, with all its attributes.

local dot = {}

---@class dot.Element
---@field attributes table<string, string> by lower-case name, with the defaults of `node [...]` or `edge [...]`
---@field html? table<string, true> the names of those that are written as `<HTML>`
---@field offset integer of its statement, from 1, as `weft.locator` takes it

---@class dot.Node: dot.Element its offset is that of the last statement to give it attributes, else its first mention
---@field name string

---@class dot.Edge: dot.Element the edges of one statement share their `attributes` and `html`
---@field from dot.Node
---@field to dot.Node

---@class dot.Graph: dot.Element
---@field nodes dot.Node[] in the order of their first mentions
---@field edges dot.Edge[]

---The nodes and edges of subgraphs are the graph's. Ports, and the attributes of subgraphs, are left out.
---@param text string
---@param path? string for messages
---@return dot.Graph
function dot.parse(text, path) end

return dot
