-- Where each object, slot, value and comment of a HUTN file stands, for an editor that changes no more than it must.
-- It is the reader, with a note taken around each thing that it reads. A body is cut into slots without a gap: each
-- begins where the last one ended, and so holds the comments above it and the one at the end of its line.
local Reader = require("transforms.notations.generic.hutn.reader")
local scanner = require("transforms.notations.generic.scanner")

---@class hutn.Span a literal or an object; offsets are of its first byte, and of the byte after it
---@field start integer
---@field stop integer
---@field indent string of the line on which it starts
---@field above string[] comments
---@field beside? string the comment after it
---@field spaced boolean whether an empty line comes before it
---@field hangs boolean whether it starts a line
---@field opens_body? boolean whether it comes first between its braces
---@field literal? string|boolean

---@class hutn.ObjectSpan: hutn.Span
---@field object? weft.Object none for the top block, whose objects are in slots called `roots`
---@field source string the file's text, with STRING_BREAK for each line feed inside a string
---@field head table<string, string|boolean> what its adjectives set, and its identifier as `name`
---@field head_stop integer
---@field body? integer where its slots begin
---@field slots {feature: string, start: integer, stop: integer, values: hutn.Span[]}[]

local outline = { STRING_BREAK = "\xFF" }

---@class hutn.Outliner: hutn.Reader
---@field spans hutn.ObjectSpan[]
---@field current any the span of the object being read
---@field last integer the offset after the last token taken
---@field cursor integer the offset up to which the text has been given to a span
---@field line integer the start of the last span's line
local Outliner = setmetatable({}, Reader)
Outliner.__index = Outliner

-- Moves the cursor past a token and the comment that ends its line, which it returns.
function Outliner:end_of_line(token_stop)
  local comment, stop = self.tokens.source:match("^[ \t]*[,;]?[ \t]*(//[^\n]*)()", token_stop)
  self.cursor = stop or token_stop
  return comment
end

function Outliner:span()
  local text, start = self.tokens.source, self.tokens.start
  while (text:find("\n", self.line, true) or start) < start do
    self.line = text:find("\n", self.line, true) + 1
  end
  local indent, gap = text:match("^[ \t]*", self.line), text:sub(self.cursor, start - 1)
  local span = { start = start, indent = indent, above = scanner.comments(gap), hangs = self.line + #indent == start }
  span.spaced = gap:find("\n[ \t]*\n") ~= nil
  return span
end

function Outliner:open_slot(feature)
  local slot = { feature = feature, start = self.cursor, values = {} }
  table.insert(self.current.slots, slot)
  return slot
end

function Outliner:add_value(span, literal)
  local slots = self.current.slots
  span.literal, span.stop, span.beside = literal, self.last, self:end_of_line(self.last)
  span.opens_body = #slots == 1 and not slots[1].values[1]
  table.insert(slots[#slots].values, span)
end

function Outliner:close_slot(slot)
  if self.tokens.kind == ";" then
    self.cursor = math.max(self.cursor, self.tokens.stop)
  end
  slot.stop = self.cursor
end

function Outliner:identifier()
  local span, identifier = self.current, Reader.identifier(self)
  span.head.name, span.head_stop = identifier, self.last
  if self.tokens.kind == "{" then
    self:end_of_line(self.tokens.stop)
    span.body = self.cursor
  end
  return identifier
end

function Outliner:adjective(class, slots, name, offset, truth)
  Reader.adjective(self, class, slots, name, offset, truth)
  if offset < self.current.head_stop then
    self.current.head[name] = truth
  else
    local slot = self:open_slot(name)
    self:add_value({}, truth)
    self:close_slot(slot)
  end
end

function Outliner:literal(feature)
  local span = self:span()
  local literal = Reader.literal(self, feature)
  self:add_value(span, literal or "null")
  return literal
end

function Outliner:slot(class, slots, name, offset, depth)
  local slot, null = self:open_slot(name), self.tokens.text == "null" and self:span()
  Reader.slot(self, class, slots, name, offset, depth)
  if null and not slot.values[1] then
    self:add_value(null, "null")
  end
  self:close_slot(slot)
end

function Outliner:enter(span)
  span.head, span.slots = {}, {}
  self.current, self.spans[#self.spans + 1] = span, span
end

function Outliner:object(depth, feature)
  local owner, span = self.current, self:span()
  local slot = not feature and self:open_slot("roots")
  self:enter(span)
  span.object = Reader.object(self, depth, feature)
  self.current = owner
  self:add_value(span)
  if slot then
    self:close_slot(slot)
  end
  return span.object
end

function Outliner:block()
  self:enter({ start = 1, stop = #self.tokens.source + 1, indent = "" })
  Reader.block(self)
end

---The spans of the top block and then of every object. There are none if the text uses more of HUTN than objects
---nested in one block: defaults, say, or references.
---@param path string
---@param text string
---@return hutn.ObjectSpan[]
function outline.of(path, text)
  local reader = setmetatable(Reader.open(path, text) --[[@as table]], Outliner)
  reader.spans, reader.cursor, reader.line = {}, 1, 1
  local take = reader.tokens.take
  function reader.tokens.take(tokens)
    reader.last = tokens.stop
    return take(tokens)
  end
  reader:block()
  if reader.tokens.kind ~= "end" or reader.builder:has_pending() then
    return {}
  end
  local source = scanner.replace_in_strings(text, "\n", outline.STRING_BREAK)
  for _, span in ipairs(reader.spans) do
    span.source = source
  end
  return reader.spans
end

return outline
