-- Where the parts of a text stand. A node is a span of it: a leaf, or lists of further nodes inside fixed frames, as
-- an XML element has its attributes and its children. Between a list's items lie gaps: punctuation, space, comments.
local store = require("weft.store")

---@class revision.Node
---@field start integer
---@field stop integer the offset after it
---@field name string items of one name are one feature's values
---@field key? string what tells it from other kinds of item of that name
---@field value? integer where a leaf's value starts, after its name
---@field lists? revision.List[]
---@field list revision.List which it stands in
---@field index integer
---@field is_array? boolean its items are the values, in its place
---@field object? any what it spells
---@field is_lasting? any it stays even if the writer drops it
---@field is_bare? boolean it has no label, though others of its name do
---@field is_new? boolean that object is in no file yet
---@field may_be_implied? boolean a file can have that object without spelling it
---@field origin? revision.Node where that object stood in the file that it was read from
---@field before? revision.Node the same part in the writer's text of the unedited model
---@field [string] any

---@class revision.List
---@field [integer] revision.Node
---@field node revision.Node
---@field outline revision.Outline
---@field start integer
---@field stop integer
---@field between string what parts two items on one line
---@field is_shut? boolean its frames allow nothing inside, as in `<a/>`

---@class revision.Outline
---@field text string
---@field root revision.Node the whole text
---@field at table<integer, revision.Node> by the offset at which a reader places its object
---@field comment any
---@field before? revision.Outline the writer's text of the unedited model
---@field is_typed? boolean by people, as a rule
---@field [string] any
local Outline = {}
Outline.__index = Outline

local SAMPLED_LINES = 200

---@param text string
---@param comment any
---@return revision.Outline
function Outline.new(text, comment)
  local root = { start = 1, stop = #text + 1, name = "" }
  return setmetatable({ text = text, comment = comment, at = {}, root = root }, Outline)
end

---Gives a node a further list, whose `stop` is yet to be set.
---@param node revision.Node
---@param start integer
---@param between string
---@return revision.List
function Outline:open(node, start, between)
  local list = { node = node, outline = self, start = start, between = between }
  node.lists = node.lists or {}
  node.lists[#node.lists + 1] = list
  return list
end

---@param list revision.List
---@param node table
---@return revision.Node
function Outline.add(list, node)
  local index = #list + 1
  list[index], node.list, node.index = node, list, index
  return node
end

---@param node revision.Node
---@return revision.Outline
function Outline.of(node)
  return (node.list or node.lists[1]).outline
end

---@param node revision.Node
---@return string
function Outline.text_of(node)
  return Outline.of(node).text:sub(node.start, node.stop - 1)
end

local function line_starts(self)
  if not self.starts then
    self.starts = { 1 }
    for start in self.text:gmatch("\n()") do
      self.starts[#self.starts + 1] = start
    end
  end
  return self.starts
end

---That of the line on which a node starts.
---@param node revision.Node
---@return string
function Outline.indent_of(node)
  local self = Outline.of(node)
  local starts = line_starts(self)
  local low, high = 1, #starts
  while low < high do
    local middle = (low + high + 1) // 2
    if starts[middle] <= node.start then
      low = middle
    else
      high = middle - 1
    end
  end
  return node.list and self.text:match("^[ \t]*", starts[low]) or ""
end

---One step of the text's indentation, or false if a program has put it all on one line.
---@return string|false
function Outline:step()
  if not (self.is_typed or self.text:find("\n.*\n.*%S")) then
    return false
  end
  local step, count = nil, 0
  for indent in self.text:gmatch("\n([ \t]+)[^%s*]") do
    step, count = step and #step <= #indent and step or indent, count + 1
    if count == SAMPLED_LINES then
      break
    end
  end
  return step or "  "
end

-- Objects mostly come in the order of the text, so columns are counted on from the last answer.
local function offset_of(self, position)
  local last = self.last
  if not last or last.line ~= position.line or last.column > position.column then
    last = { line = position.line, column = 1, offset = line_starts(self)[position.line] }
  end
  position.offset = last.offset and utf8.offset(self.text, position.column - last.column + 1, last.offset)
  self.last = position.offset and position
  return position.offset
end

---The node that an object was read from. One that the reader supplied has its container's position, and no node.
---@param object weft.Object
---@param position weft.Position its own
---@return revision.Node?
function Outline:node_of(object, position)
  local outer = object:eContainer() and store.position(object:eContainer())
  local is_supplied = outer and outer.line == position.line and outer.column == position.column
  return not (is_supplied and outer.file == position.file) and self.at[offset_of(self, position) or false] or nil
end

local function bind_list(list, owner, held, contents)
  local found, counts = {}, {}
  for _, item in ipairs(list) do
    local name = item.name
    if item.lists then
      found[name], counts[name] = found[name] or held or contents(owner, name), (counts[name] or 0) + 1
      item.object = not item.is_array and found[name][counts[name]] or nil
    end
    if item.object or item.is_array then
      bind_list(item.lists[#item.lists], item.object, item.is_array and found[name], contents)
    end
  end
end

---Sets each node's `object`, in a writer's text that nests them as the model does.
---@param roots any[]
---@param contents fun(owner: any, name: string): any[] what the items of that name spell
function Outline:bind(roots, contents)
  bind_list(self.root.lists[1], nil, roots, contents)
end

return Outline
