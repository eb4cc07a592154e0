-- Where each object, slot, value and comment of a plan stands in its text. A body is cut into slots without a gap: each
-- begins where the last one ended, and so holds the comments above it and the one at the end of its line.
local nodes = require("runtime.explorer.views.plan.nodes")
local scanner = require("transforms.notations.generic.scanner")
local syntax = require("transforms.notations.generic.hutn.syntax")
local weft = require("weft")

---@class explore.Span a literal or an object; offsets are of its first byte, and of the byte after it
---@field start integer
---@field stop integer
---@field indent string of the line on which it starts
---@field above string[] comments
---@field beside? string the comment after it
---@field spaced boolean whether an empty line comes before it
---@field hangs boolean whether it starts a line
---@field opens_body? boolean whether it comes first between its braces
---@field literal? string|boolean
---@field origin? string

---@class explore.ObjectSpan: explore.Span
---@field class string
---@field source string the file's text, with STRING_BREAK for each line feed inside a string
---@field head table<string, string|boolean> the features that its adjectives and its identifier set
---@field head_stop integer
---@field body? integer where its slots begin
---@field slots {feature: string, start: integer, stop: integer, values: explore.Span[]}[]

local outline = { STRING_BREAK = "\xFF" }

local Reader = {}
Reader.__index = Reader

function Reader:accept(kind)
  local text, stop = nil, self.tokens.stop
  if self.tokens.kind == kind then
    text, self.last = self.tokens:take(), stop
  end
  return text
end

function Reader:expect(kind)
  return self:accept(kind) or self.tokens:unexpected(kind)
end

function Reader:string()
  local start, stop = self.tokens.start, self.tokens.stop
  self.pieces[#self.pieces + 1] = self.text:sub(self.copied, start - 1)
  self.pieces[#self.pieces + 1] = self.text:sub(start, stop - 1):gsub("\n", outline.STRING_BREAK)
  self.last, self.copied = stop, stop
  return (syntax.string(self.tokens))
end

-- Moves the cursor past the last token and the comment that ends its line, which it returns.
function Reader:end_of_line()
  local comment, stop = self.text:match("^[ \t]*[,;]?[ \t]*(//[^\n]*)()", self.last)
  self.cursor = stop or self.last
  return comment
end

function Reader:span()
  local start = self.tokens.start
  while (self.text:find("\n", self.line, true) or start) < start do
    self.line = self.text:find("\n", self.line, true) + 1
  end
  local indent, gap = self.text:match("^[ \t]*", self.line), self.text:sub(self.cursor, start - 1)
  local span = { start = start, indent = indent, above = scanner.comments(gap), hangs = self.line + #indent == start }
  span.spaced = gap:find("\n[ \t]*\n") ~= nil
  return span
end

function Reader:adjective()
  local truth = not self:accept("~")
  self:accept("#")
  local offset, name = self.tokens.start, self:expect("name")
  while self:accept(".") do
    name = self:expect("name")
  end
  return name, truth, offset
end

function Reader:value(is_object)
  local span = self:span()
  if is_object then
    self:object(span)
  else
    span.literal = self.tokens.kind == "string" and self:string() or self:accept("number") or self:expect("name")
  end
  span.stop, span.beside = self.last, self:end_of_line()
  return span
end

function Reader:slot(class)
  local slot = { start = self.cursor, values = {} }
  if self.tokens:peek() == ":" then
    slot.feature = self:expect("name")
    self:expect(":")
    local holds_objects = nodes.features[class]:select("containment"):collect("name"):includes(slot.feature)
    repeat
      table.insert(slot.values, self:value(holds_objects))
    until not self:accept(",")
  elseif class == "Plan" then
    slot.feature, slot.values[1] = "roots", self:value(true)
  else
    slot.values[1] = self:span()
    slot.feature, slot.values[1].literal = self:adjective()
    self:end_of_line()
  end
  self:accept(";")
  self.cursor = math.max(self.cursor, self.last)
  slot.stop = self.cursor
  return slot
end

function Reader:body(object)
  self:expect("{")
  self:end_of_line()
  object.body = self.cursor
  while not self:accept("}") do
    table.insert(object.slots, self:slot(object.class))
    object.slots[1].values[1].opens_body = true
  end
end

function Reader:object(object)
  object.head, object.slots = {}, {}
  local name, truth, offset = self:adjective()
  while self.tokens.kind == "name" or self.tokens.kind == "~" or self.tokens.kind == "#" do
    object.head[name] = truth
    name, truth, offset = self:adjective()
  end
  object.class, object.origin = name, nodes.origin(self.file, self.tokens.locate(offset))
  object.head.name = self.tokens.kind == "string" and self:string() or nil
  object.head_stop, self.objects[object.origin] = self.last, object
  if not self:accept(";") then
    self:body(object)
  end
end

function Reader:skip_spec()
  local depth = 0
  repeat
    depth = depth + (self:accept("{") and 1 or self:accept("}") and -1 or self:accept(self.tokens.kind) and 0)
  until depth == 0 and self.text:sub(self.last - 1, self.last - 1) == "}"
end

function Reader:file_block()
  if self.tokens.text == "@Spec" then
    self:skip_spec()
  end
  self:adjective()
  local root = { class = "Plan", start = 1, stop = #self.text + 1, indent = "", head = {}, slots = {}, head_stop = 1 }
  if self.tokens.kind == "string" then
    self:string()
  end
  self:body(root)
  self:expect("end")
  self.objects[tostring(self.file)] = root
end

---The objects of a text that has been read as HUTN, by origin. There are none if it uses more of HUTN than objects
---nested in one block: defaults, say, or associations.
---@param path string
---@param text string
---@param file integer
---@return table<string, explore.ObjectSpan>
function outline.of(path, text, file)
  local reader = { tokens = scanner.open(path, syntax.tokens, text), text = text, file = file, objects = {} }
  reader.pieces, reader.copied, reader.cursor, reader.line = {}, 1, 1, 1
  if not weft.try(Reader.file_block, setmetatable(reader, Reader)) then
    return {}
  end
  local source = table.concat(reader.pieces) .. text:sub(reader.copied)
  for _, object in next, reader.objects do
    object.source = source
  end
  return reader.objects
end

return outline
