-- Writes a model in the manner of the HUTN file that it was read from: with the same top blocks, identifiers and
-- adjectives, and with each object declared where it was. What is new is written as people type it.
local Builder = require("transforms.notations.generic.hutn.builder")
local Reader = require("transforms.notations.generic.hutn.reader")
local Writer = require("transforms.notations.generic.hutn.writer")
local classes = require("weft.ecore.classes")
local identifiers = require("transforms.notations.generic.hutn.identifiers")
local spec = require("transforms.notations.generic.hutn.spec")
local syntax = require("transforms.notations.generic.hutn.syntax")
local weft = require("weft")

local WIDTH = 120
local STEP = "  "

---@class hutn.Restated
---@field written (weft.Object|false)[] in the order of the text; false for a top block without settings
---@field identifiers table<weft.Object, string>

local Restater = setmetatable({}, Writer)
Restater.__index = Restater

function Restater:identifier(object)
  return self.identifiers[object]
end

function Restater:is_adjective(object, feature)
  local node = self.origins[object]
  if feature.kind ~= "boolean" or feature.many or not weft.literal(object, feature.name) or node and node.is_block then
    return false
  end
  local is_wefts = classes.is_wefts(weft.class_of(object).ePackage) and not self.block_of[object]
  return identifiers.states(node, feature.name, 1)
    or is_wefts and object[feature.name] == true and not identifiers.states(node, feature.name)
end

-- `null` stands where the reader would otherwise supply a value.
function Restater:value_slots(object, class, adjectives)
  local slots, filled = {}, self.identifiers[object] and identifiers.filled(class, self.outline.spec)
  for _, feature in ipairs(class.values) do
    local name, is_set = feature.name, object:eIsSet(feature.name)
    local is_given = name == filled and weft.literal(object, name) == self.identifiers[object]
    local is_supplied = name == filled or self.defaults[class.name .. "." .. name]
    if is_set and self:is_adjective(object, feature) then
      adjectives[#adjectives + 1] = (object[name] and "" or "~") .. name
    elseif (is_set or is_supplied) and (not is_given or identifiers.states(self.origins[object], name)) then
      slots[#slots + 1] = Writer.label(feature) .. ": " .. (is_set and self:values(object, feature) or "null")
    end
  end
  return slots
end

function Restater:add_children(slots, object, class, indent)
  for _, feature in ipairs(class.containments) do
    local label, children = Writer.label(feature) .. ": ", classes.targets(object, feature)
    if not children[1] and Builder.implied[class]:includes(feature) then
      slots[#slots + 1] = label .. "null"
    end
    local is_block_body = self.has_views and self.block_of[object] and feature.name == "elements"
    for _, child in ipairs(is_block_body and {} or children) do
      local is_here = child:eResource() == self.model and not self.is_apart[child]
      slots[#slots + 1] = label .. (is_here and self:object(child, indent) or self:reference(child))
      slots.has_objects = slots.has_objects or is_here
    end
  end
end

local function braced(head, slots, indent)
  local line = slots[1] and ("%s { %s }"):format(head, table.concat(slots, "  ")) or head .. " {}"
  if not slots.has_objects and #indent + #line <= WIDTH - #"otherwise: " and not line:find("\n") then
    return line
  end
  local inner = "\n" .. indent .. STEP
  return ("%s {%s%s\n%s}"):format(head, slots[1] and inner or "", table.concat(slots, inner), indent)
end

function Restater:object(object, indent)
  if #indent > #STEP * classes.DEPTH_LIMIT then
    weft.raise("limit/depth", object, "objects nest more than %d deep, which is too deep for HUTN", classes.DEPTH_LIMIT)
  end
  local class, words, identifier = classes.of_object(object), {}, self.identifiers[object]
  table.insert(self.written, object)
  local slots = self:value_slots(object, class, words)
  self:add_children(slots, object, class, indent .. STEP)
  words[#words + 1] = self:class_name(class)
  words[#words + 1] = identifier and syntax.quote(identifier) or nil
  return braced(table.concat(words, " "), slots, indent)
end

function Restater:block(block)
  local settings, slots, identifier = block.settings, {}, block.node.identifier
  self.scope, self.class_names = block.scope, {}
  table.insert(self.written, settings or false)
  if settings then
    slots, identifier = self:value_slots(settings, classes.of_object(settings), {}), self.identifiers[settings]
    self:add_children(slots, settings, classes.of_object(settings), STEP)
  end
  for _, object in ipairs(block.declared) do
    slots[#slots + 1] = self:object(object, STEP)
  end
  slots.has_objects = true
  return braced(block.node.class .. (identifier and " " .. syntax.quote(identifier) or ""), slots, "") .. "\n"
end

-- The top block in which an object was declared, or first mentioned.
local function home_of(node, outline)
  local holder = node and (node.list and node.list.node or node.block)
  return holder and holder.is_block and holder.list.outline == outline and (node.name == "" or not node.list) and holder
end

function Restater:is_settings(root, block)
  local class, node = classes.of_object(root), self.origins[root]
  local is_plain = classes.is_wefts(class.object.ePackage) and not self.referred[root] and not root:eContents()[1]
  return not block.settings and (node == block.node or not node and is_plain and class == block.scope:settings_class())
end

-- Each root goes to its own block, or else to that of the root before it.
function Restater:place_roots(blocks)
  local by_node, block = blocks:indexBy("node"), blocks[1]
  for _, root in ipairs(self.model:roots()) do
    local node = self.origins[root]
    block = by_node[node or false] or by_node[home_of(node, self.outline) or false] or block
    if self:is_settings(root, block) then
      block.settings, self.block_of[root] = root, block
      block.declared:addAll(self.has_views and root.elements or {})
    else
      block.declared:add(root)
    end
  end
end

-- Roots keep their order, and the others their places among them.
function Restater:interleaved(roots, others)
  local function start_of(object)
    return self.origins[object] and self.origins[object].start or math.huge
  end
  local all, waiting = weft.list(), others:sortBy(start_of):reverse()
  for _, root in ipairs(roots) do
    while waiting[1] and start_of(waiting:last()) < start_of(root) do
      all:add(table.remove(waiting))
    end
    all:add(root)
  end
  return all:union(waiting:reverse())
end

-- An object that was declared at the top, and is contained by reference, stays there.
function Restater:place_contained(blocks)
  local by_node = blocks:indexBy("node")
  for object in self.model:objects() do
    local container, node = object:eContainer(), self.origins[object]
    local block = container and by_node[home_of(node, self.outline) or false]
    local was_root = block and self.has_views and self.block_of[container]
    if block and not was_root and self.is_mentioned[node.identifier or false] and not self.is_apart[node] then
      self.is_apart[object], self.is_apart[node], self.referred[object] = true, true, true
      block.apart:add(object)
    end
  end
  for _, block in ipairs(blocks) do
    block.declared = self:interleaved(block.declared, block.apart)
  end
end

---@param model weft.Model
---@param path string
---@param file revision.File
---@return string, hutn.Restated
return function(model, path, file)
  local outline = file:outline() --[[@as hutn.Outline]]
  local self = setmetatable({ model = model, path = path, outline = outline, written = {} }, Restater)
  self.origins, self.block_of, self.is_apart, self.defaults = {}, {}, {}, {}
  self.referred, self.is_mentioned = Writer.survey(model), outline.mentioned
  for object in model:objects() do
    self.origins[object] = file:origin(object)
  end
  for _, rule in ipairs(weft.list(outline.defaults):union(outline.spec.defaults)) do
    self.defaults[rule.class:match("[^.]*$") .. "." .. rule.attribute] = true
  end
  local blocks = weft.list(outline.root.lists[1]):collect(function(node)
    local scope = spec.scope(outline.spec, node.class, file.path)
    return { node = node, scope = scope, declared = weft.list(), apart = weft.list() }
  end)
  self.has_views = blocks[2] and Reader.is_view(blocks[1].scope:settings_class())
  self:place_roots(blocks)
  self:place_contained(blocks)
  self.identifiers = identifiers.of(model, outline, self.origins, self.referred, self.has_views)
  local texts = {}
  for _, block in ipairs(blocks) do
    texts[#texts + 1] = (block.settings or not self.has_views) and self:block(block) or nil
  end
  return table.concat(texts), self
end
