-- An edit of a plan's models while it is made: what it has changed, and the parts of all projects before and after.
--
-- A reused part appears at several places, whose paths the edit may change. So a node is known by its *identity*: its
-- object, and the parts above it that reuse what holds it.
local tables = require("weft.tables")
local tree = require("transforms.plans.tree")
local weft = require("weft")

---@class plans.Parts the nodes of all projects
---@field nodes weft.List of plans.Node, each before its children
---@field identity table<plans.Node, string>
---@field by_identity table<string, plans.Node>
---@field written table<weft.Object, plans.Node> the node of a part at the place where it is written

---@class plans.Edit
---@field plan plans.Plan
---@field subject weft.Object what is renamed or moved
---@field before plans.Parts
---@field changed table<weft.Object|weft.Model, table<string, boolean>> features; for a model, "roots"
---@field originals table<weft.Object, weft.Object> of the copies that it has made
---@field imports table<weft.Model, string[]> those that it has added
---@field side_effect? string how it has changed the tests, which the user may not have meant
---@field left? weft.Object what held the subject
---@field numbers table<weft.Object, integer>
local Edit = {}
Edit.__index = Edit

---@param plan plans.Plan
---@param subject weft.Object
---@return plans.Edit
function Edit.new(plan, subject)
  local self = setmetatable({ plan = plan, subject = subject, changed = {}, originals = {}, imports = {} }, Edit)
  local count = 0
  self.left = subject:eContainer()
  self.numbers = tables.memo(function()
    count = count + 1
    return count
  end)
  self.before = self:parts()
  return self
end

---@param format string
---@return any never
function Edit.refuse(format, ...)
  return weft.raise("explorer/edit-refused", nil, format, ...)
end

---The parts as they are now.
---@return plans.Parts
function Edit:parts()
  local parts = { nodes = weft.list(), identity = {}, by_identity = {}, written = {} }
  local function add(node, reusers)
    local identity = reusers .. self.numbers[node.object] .. (node.derived and ":" .. node.name or "")
    parts.nodes:add(node)
    parts.identity[node], parts.by_identity[identity] = identity, node
    if reusers == "" and not node.derived then
      parts.written[node.object] = node
    end
    for _, child in ipairs(node.children) do
      local holder = child.derived and child.object or child.object:eContainer()
      add(child, holder == node.object and reusers or identity .. ">")
    end
  end
  for _, project in ipairs(self.plan:all("structure.Project")) do
    add(tree.of(self.plan, project), "")
  end
  return parts
end

---The identity of a part's node at the place where it is written.
---@param part weft.Object
---@return string
function Edit:written_identity(part)
  return tostring(self.numbers[part])
end

---@param owner weft.Object|weft.Model
---@param feature string
function Edit:touch(owner, feature)
  self.changed[owner] = self.changed[owner] or {}
  self.changed[owner][feature] = true
end

---@param object weft.Object
---@param feature string
---@param value any
function Edit:set(object, feature, value)
  self:touch(object, feature)
  object[feature] = value
end

---The texts of a feature that holds one or several.
---@param object weft.Object
---@param feature string
---@return weft.List
function Edit.texts(object, feature)
  return weft.list({ object }):collect(feature)
end

---@param object weft.Object
---@param feature string
---@param change fun(text: string, index: integer): string gives each of its texts, or another
function Edit:rewrite(object, feature, change)
  local written, differs = weft.list(), false
  for index, text in ipairs(Edit.texts(object, feature)) do
    written[index] = change(text, index)
    differs = differs or written[index] ~= text
  end
  if differs then
    self:set(object, feature, weft.is_list(object[feature]) and written or written[1])
  end
end

---Notes that the references in a deep copy are to mean what the original's did.
---@param copy weft.Object
---@param original weft.Object
---@return weft.Object copy
function Edit:pair(copy, original)
  local inside = original:eAllContents()
  self.originals[copy] = original
  for index, each in ipairs(copy:eAllContents()) do
    self.originals[each] = inside[index]
  end
  return copy
end

---Keeps the first side effect.
---@param format string
function Edit:note_side_effect(format, ...)
  self.side_effect = self.side_effect or format:format(...)
end

return Edit
