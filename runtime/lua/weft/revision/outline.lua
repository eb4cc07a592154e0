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
---@field held? any[] what an array's items spell
---@field is_new? boolean that object is in no file yet
---@field may_be_implied? boolean a file can mean it without spelling it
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
---@field number integer among its node's
---@field is_verbatim? boolean the writer's text is used as it is
---@field is_shut? boolean its frames allow nothing inside, as in `<a/>`
---@field [string] any what has been worked out of it

---@class revision.Outline
---@field text string
---@field root revision.Node the whole text
---@field at table<integer, revision.Node> by the offset at which a reader places its object
---@field comment any
---@field before? revision.Outline the writer's text of the unedited model
---@field reshaped? fun(old: revision.Node, written: revision.Node): revision.Node with its parts in the lists where the file has them
---@field is_typed? boolean by people, as a rule
---@field [string] any
local Outline = {}
Outline.__index = Outline

local SAMPLED_LINES = 200

-- A large file is taken apart only where an edit lies: a node's lists, and a list's items, are read on first use.
local UNEXPANDED = {
  __index = function(node, field)
    if field == "lists" then
      local outline = node.list.outline
      node.lists = {}
      outline.expand(outline, node)
      return node.lists
    end
  end,
}

local function filled(list)
  setmetatable(list, nil).fill(list)
  return list
end

local UNFILLED = {
  __index = function(list, index)
    return type(index) == "number" and filled(list)[index] or nil
  end,
  __len = function(list)
    return #filled(list)
  end,
}

---@param text string
---@param comment any an LPeg pattern
---@param expand? fun(outline: revision.Outline, node: revision.Node) opens the lists of a node that was deferred
---@return revision.Outline
function Outline.new(text, comment, expand)
  local root, at = { start = 1, stop = #text + 1, name = "" }, setmetatable({}, expand and { __mode = "v" })
  return setmetatable({ text = text, comment = comment, expand = expand, at = at, root = root }, Outline)
end

---Gives a node a further list, whose `stop` is yet to be set.
---@param node revision.Node
---@param start integer
---@param between string
---@param fill? fun(list: revision.List) adds its items when they are needed
---@return revision.List
function Outline:open(node, start, between, fill)
  local list = { node = node, outline = self, start = start, between = between, fill = fill }
  node.lists = node.lists or {}
  node.lists[#node.lists + 1], list.number = list, #node.lists + 1
  return setmetatable(list, fill and UNFILLED or nil)
end

---Marks a node as one that has lists.
---@param node revision.Node
---@param offset integer at which a reader places its object
function Outline:defer(node, offset)
  self.at[offset] = setmetatable(node, UNEXPANDED)
end

---@param node revision.Node
---@return boolean
function Outline.has_lists(node)
  return getmetatable(node) ~= nil or node.lists ~= nil
end

---Gives up the memory of what can be read again.
---@param node revision.Node?
function Outline.release(node)
  if node and getmetatable(node) then
    node.lists, node.shaped = nil, nil
  end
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

-- Of offsets or of nodes.
local function last_up_to(items, offset)
  local low, high = 1, #items
  while low < high do
    local middle = (low + high + 1) // 2
    if (type(items[middle]) == "table" and items[middle].start or items[middle]) <= offset then
      low = middle
    else
      high = middle - 1
    end
  end
  return items[low]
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
  return node.list and self.text:match("^[ \t]*", last_up_to(starts, node.start)) or ""
end

---One step of the text's indentation, or false if a program has put it all on one line.
---@return string|false
function Outline:step()
  if not (self.is_typed or self.text:find("\n.*\n.*%S")) then
    return false
  end
  local step, count = nil, 0
  for indent in self.text:gmatch("\n([ \t]+)[^%s*/]") do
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

local function node_at(self, offset)
  local node = self.root
  while self.expand and node and node.lists and not self.at[offset] do
    node = last_up_to(node.lists[#node.lists], offset)
  end
  return self.at[offset]
end

---The node that an object was read from. One that the reader supplied has its container's position, and no node.
---@param object weft.Object
---@param position weft.Position its own
---@return revision.Node?
function Outline:node_of(object, position)
  local outer = object:eContainer() and store.position(object:eContainer())
  local is_supplied = outer and outer.line == position.line and outer.column == position.column
  local offset = not (is_supplied and outer.file == position.file) and offset_of(self, position)
  return offset and node_at(self, offset) or nil
end

---Says what a writer's text spells, where that nests objects as the model does.
---@param roots any[]
---@param contents fun(owner: any, name: string): any[] what the items of that name spell
function Outline:bind(roots, contents)
  self.root.held, self.contents = roots, contents
end

---Sets the `object` of a list's items, once that of its node is known.
---@param list revision.List
function Outline.bind_items(list)
  local node, contents, found, counts = list.node, list.outline.contents, {}, {}
  local is_known = contents and (node.held or node.object)
  for _, item in ipairs(is_known and list or {}) do
    local name = item.name
    if Outline.has_lists(item) then
      found[name], counts[name] = found[name] or node.held or contents(node.object, name), (counts[name] or 0) + 1
      item.held = item.is_array and found[name] or nil
      item.object = not item.is_array and found[name][counts[name]] or nil
    end
  end
end

return Outline
