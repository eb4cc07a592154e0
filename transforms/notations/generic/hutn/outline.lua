-- The outline of HUTN that is known to be well formed; reader.lua has the grammar. An object or top block has two
-- lists: the words of its head, and its body. A slot's values are items of the body, and its label is in the gap.
local Outline = require("weft.revision.outline")
local scanner = require("transforms.notations.generic.scanner")
local spec = require("transforms.notations.generic.hutn.spec")
local syntax = require("transforms.notations.generic.hutn.syntax")

---@class hutn.Outline: revision.Outline
---@field spec hutn.Spec
---@field objects revision.Node[] with the top blocks, in the order of the text; each has a `class`, and perhaps an `identifier` and the `block` that declares it
---@field mentioned table<string, boolean> the identifiers in references
---@field defaults {class: string, attribute: string}[]
---@field associations revision.Node[] each has its `feature`, and `links` with a `source` and a `target`

local Outliner = {}
Outliner.__index = Outliner

local STARTS_WORD = { name = true, ["~"] = true, ["#"] = true }

function Outliner:take()
  self.stop = self.tokens.stop
  return self.tokens:take()
end

function Outliner:accept(kind)
  return self.tokens.kind == kind and self:take() or nil
end

function Outliner:string()
  self.stop = self.tokens.stop
  return (syntax.string(self.tokens))
end

-- An adjective or a class.
function Outliner:word()
  local start = self.tokens.start
  local _ = self:accept("~") or self:accept("#")
  local name = self:take()
  while self:accept(".") do
    name = name .. "." .. self:take()
  end
  return { start = start, stop = self.stop, name = name }
end

-- The kinds of the two tokens after the words that start here, and how many words those are.
function Outliner:after_words()
  local tokens, count = self.tokens, 0
  local start, stop, second = tokens.start, self.stop, tokens.kind == "name" and tokens:peek()
  if not STARTS_WORD[tokens.kind] then
    return 0, tokens.kind
  elseif second == "string" or second == "{" then
    return 1, second, tokens:peek(true)
  end
  while STARTS_WORD[tokens.kind] do
    self:word()
    count = count + 1
  end
  local kind, next_kind = tokens.kind, tokens:peek()
  tokens:seek(start)
  self.stop = stop
  return count, kind, next_kind
end

function Outliner:reference()
  local node = self:word()
  node.class, node.identifier = node.name, self:string()
  node.stop, node.block, self.outline.at[node.start] = self.stop, self.block, node
  self.outline.mentioned[node.identifier] = true
  return node
end

function Outliner:head(node)
  local list = self.outline:open(node, node.start, " ")
  while STARTS_WORD[self.tokens.kind] do
    Outline.add(list, self:word())
  end
  local word = list[#list]
  node.class, word.name, self.outline.at[word.start] = word.name, "#class", node
  if self.tokens.kind == "string" then
    local start = self.tokens.start
    node.identifier = self:string()
    Outline.add(list, { start = start, stop = self.stop, name = "#identifier" })
  end
  list.stop = self.stop
end

function Outliner:object(list, name, read_member)
  local node = Outline.add(list, { start = self.tokens.start, name = name })
  table.insert(self.outline.objects, node)
  self:head(node)
  local is_shut = self:take() == ";"
  local body = self.outline:open(node, self.stop, "  ")
  while not is_shut and self.tokens.kind ~= "}" do
    read_member(self, body)
  end
  body.is_shut, body.stop = is_shut, is_shut and self.stop or select(2, self:take())
  node.stop = self.stop
  return node
end

function Outliner:value(list, name)
  local start, count, kind, next_kind = self.tokens.start, self:after_words()
  local is_identified = count > 0 and kind == "string" and next_kind ~= ":"
  local opener = is_identified and next_kind or kind
  if opener == "{" or opener == ";" and is_identified then
    return self:object(list, name, self.member)
  elseif is_identified then
    self:reference()
    self.outline.at[start] = nil
  else
    self:take()
  end
  return Outline.add(list, { start = start, stop = self.stop, name = name })
end

function Outliner:member(list)
  local tokens = self.tokens
  if tokens:peek() == ":" then
    local name = tokens.kind == "string" and self:string() or self:take()
    repeat
      self:take()
      self:value(list, name)
    until tokens.kind ~= ","
  else
    local adjective = Outline.add(list, self:word())
    adjective.key, adjective.is_bare = "adjective", true
  end
  self:accept(";")
end

function Outliner:association(is_infix)
  local node = { links = {} }
  local source = is_infix and self:reference()
  node.feature = self:take()
  self:accept("{")
  repeat
    table.insert(node.links, { source = source or self:reference(), target = self:reference() })
  until self:accept(is_infix and ";" or "}")
  table.insert(self.outline.associations, node)
  return node
end

function Outliner:default()
  local class, attribute = self:word().name:match("^(.*)%.(.*)$")
  table.insert(self.outline.defaults, { class = class, attribute = attribute })
  repeat
    self:take()
  until self:accept(";")
  return {}
end

function Outliner:statement(list)
  local tokens = self.tokens
  self.block = list.node
  local start, count, kind, next_kind = tokens.start, self:after_words()
  local is_block = count == 1 and kind == "{" and next_kind == "name" and self:is_association_block()
  local node
  if tokens:peek() == ":" then
    return self:member(list)
  elseif kind == ":" then
    node = self:default()
  elseif is_block or kind == "string" and next_kind == "name" then
    node = self:association(not is_block)
  else
    node = self:object(list, "", self.member)
    node.key, node.may_be_implied, node.block = node.identifier, node.identifier ~= nil, self.block
    return
  end
  node.start, node.stop, node.name = start, self.stop, "#statement"
  Outline.add(list, node)
end

function Outliner:is_association_block()
  local tokens = self.tokens
  local start = tokens.start
  tokens:take()
  tokens:take()
  local is_reference = tokens:peek() == "string" and tokens:peek(true) == "name"
  tokens:seek(start)
  return is_reference
end

---@param text string
---@param path string
---@return hutn.Outline
return function(text, path)
  local tokens = scanner.open("hutn/syntax", syntax.tokens, path, text)
  local outline = Outline.new(text, scanner.comment) --[[@as hutn.Outline]]
  outline.spec, outline.is_typed = spec.read(tokens, path), true
  outline.objects, outline.defaults, outline.associations, outline.mentioned = {}, {}, {}, {}
  local self = setmetatable({ tokens = tokens, outline = outline }, Outliner)
  local blocks = outline:open(outline.root, tokens.start, " ")
  while tokens.kind ~= "end" do
    self:object(blocks, "", self.statement).is_block = true
  end
  blocks.stop = #text + 1
  return outline
end
