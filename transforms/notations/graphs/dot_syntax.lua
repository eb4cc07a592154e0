-- Graphviz's DOT to nodes and edges with all their attributes, which the reader of Mealy machines does not keep.
local lpeg = require("lpeg")
local weft = require("weft")

---@class paths.DotItem
---@field name string? of a node
---@field from paths.DotItem? of an edge
---@field to paths.DotItem?
---@field values table<string, string> by lower-case name; `html` is set if one was written as HTML
---@field where fun(): weft.Position

local MAXIMUM_NESTING, MAXIMUM_EDGES = 100, 5000000

local P, S, R, C, Cc = lpeg.P, lpeg.S, lpeg.R, lpeg.C, lpeg.Cc
local SPACE = (S(" \t\r\n") + "\u{A0}" + (P("//") + "#") * (1 - P("\n")) ^ 0 + "/*" * (1 - P("*/")) ^ 0 * "*/") ^ 0
local INSIDE = (P('\\"') / '"' + P("\\\n") / "" + "\\\\" + (1 - P('"'))) ^ 0
local QUOTED = '"' * lpeg.Cs(INSIDE * (('"' * SPACE * "+" * SPACE * '"') / "" * INSIDE) ^ 0) * '"'
local WORD = P("-") ^ -1 * (R("az", "AZ", "09", "\128\255") + S("_.")) ^ 1
local TOKEN = SPACE
  * lpeg.Cp()
  * (Cc("word") * C(WORD) + Cc("text") * QUOTED + C(P("->") + "--" + 1) * Cc("") + Cc("end") * Cc(""))
  * lpeg.Cp()

local Parser = {}
Parser.__index = Parser

function Parser:place(at)
  return function()
    self.locate = self.locate or weft.locator(self.path, self.text)
    return self.locate(at)
  end
end

---@return any
function Parser:fail(format, ...)
  return weft.fail(self:place(self.at)(), format, ...)
end

function Parser:advance()
  local taken = self.value
  self.at, self.kind, self.value, self.after = TOKEN:match(self.text, self.after)
  if self.kind == "<" then
    local html = self.text:match("^%b<>", self.at) or self:fail("this HTML label is never closed")
    self.kind, self.value, self.after = "html", html:sub(2, -2), self.at + #html
  elseif self.kind == '"' then
    self:fail("this string is never closed")
  end
  return taken
end

function Parser:accept(kind)
  return (self.kind == kind or self.kind == "word" and #kind > 2 and self.value:lower() == kind) and self:advance()
end

function Parser:is_name()
  return self.kind == "word" or self.kind == "text" or self.kind == "html"
end

function Parser:name(what)
  return self:is_name() and self:advance() or self:fail("expected %s", what)
end

function Parser:attributes(values)
  while self:accept("[") do
    while not self:accept("]") do
      local key = self:name("an attribute or ']'"):lower()
      local _ = self:accept("=") or self:fail("expected '='")
      values.html = self.kind == "html" and key or values.html
      values[key] = self:name("a value")
      _ = self:accept(",") or self:accept(";")
    end
  end
  return values
end

local function copy(values)
  local result = {}
  for key, value in next, values do
    result[key] = value
  end
  return result
end

-- The nodes that it mentions; none for `name = value`.
function Parser:operand(defaults, depth, what)
  local nodes = {}
  if self:accept("subgraph") and (not self:is_name() or self:advance()) or self.kind == "{" then
    return self:block(copy(defaults), depth + 1)
  end
  repeat
    local where, name = self:place(self.at), self:name(what)
    if self:accept("=") then
      (depth == 0 and self.values or {})[name:lower()] = self:name("a value")
      return {}
    elseif not self.named[name] then
      self.named[name] = { name = name, values = copy(defaults.node), where = where }
      self.nodes[#self.nodes + 1] = self.named[name]
    end
    nodes[#nodes + 1] = self.named[name]
    while self:accept(":") do
      self:name("a port")
    end
  until not self:accept(",")
  return nodes
end

function Parser:statement(defaults, depth, mentioned)
  local where, operands = self:place(self.at), { self:operand(defaults, depth, "a node or '}'") }
  while self:accept("->") do
    operands[#operands + 1] = self:operand(defaults, depth, "a node, or this edge dangles")
  end
  if self.kind == "--" then
    self:fail("an action needs a directed edge, '->'")
  end
  local values = self:attributes(operands[2] and copy(defaults.edge) or {})
  for position, nodes in ipairs(operands) do
    for _, node in ipairs(nodes) do
      if not mentioned[node] then
        mentioned[#mentioned + 1], mentioned[node] = node, true
      end
      for key, value in next, operands[2] and {} or values do
        node.values[key], node.where = value, where
      end
      for _, target in ipairs(operands[position + 1] or {}) do
        self.edges[#self.edges + 1] = { from = node, to = target, values = values, where = where }
      end
      if #self.edges > MAXIMUM_EDGES then
        self:fail("a graph may have at most 5,000,000 edges")
      end
    end
  end
end

function Parser:block(defaults, depth)
  if depth > MAXIMUM_NESTING then
    self:fail("subgraphs are nested more than %d deep", MAXIMUM_NESTING)
  elseif not self:accept("{") then
    self:fail("expected '{'")
  end
  local mentioned = {}
  while not self:accept("}") do
    local kind = self:accept("node") or self:accept("edge")
    if kind then
      defaults[kind:lower()] = self:attributes(copy(defaults[kind:lower()]))
    elseif self:accept("graph") then
      self:attributes(depth == 0 and self.values or {})
    elseif not self:accept(";") then
      self:statement(defaults, depth, mentioned)
    end
  end
  return mentioned
end

---@param path string
---@return {values: table<string, string>, nodes: paths.DotItem[], edges: paths.DotItem[], where: function}
return function(path)
  local fields =
    { path = path, text = weft.read_text(path), after = 1, values = {}, nodes = {}, edges = {}, named = {} }
  local self = setmetatable(fields, Parser)
  self:advance()
  self:accept("strict")
  local where = self:place(self.at)
  if not self:accept("digraph") then
    self:fail("expected 'digraph'")
  elseif self:is_name() then
    self:advance()
  end
  self:block({ node = {}, edge = {} }, 0)
  self:accept(";")
  if self.kind ~= "end" then
    self:fail("text follows the graph; a file holds one")
  end
  return { values = self.values, nodes = self.nodes, edges = self.edges, where = where }
end
