-- Writes a model in the manner of the HUTN file that it was read from: with the same top blocks, identifiers and
-- adjectives, and with each object declared where it was. What is new is written as people type it.
local Builder = require("transforms.notations.generic.hutn.builder")
local Writer = require("transforms.notations.generic.hutn.writer")
local blocks_of = require("transforms.notations.generic.hutn.blocks")
local classes = require("weft.ecore.classes")
local identifiers = require("transforms.notations.generic.hutn.identifiers")
local syntax = require("transforms.notations.generic.hutn.syntax")
local tables = require("weft.tables")
local weft = require("weft")

-- With room for a label in front.
local WIDTH = 110
local STEP = "  "

---@class hutn.Restated
---@field written (weft.Object|false)[] in the order of the text; false for a top block without settings
---@field identifiers table<weft.Object, string>
---@field outline hutn.Outline of the file
---@field path string

---@class hutn.Restater: hutn.Writer, hutn.Restated
local Restater = setmetatable({}, Writer)
Restater.__index = Restater

-- People write 4, not 4.0.
function Restater.literal(feature, literal)
  local text = Writer.literal(feature, literal)
  return feature.kind == "real" and text:match("^(%-?%d+)%.0$") or text
end

function Restater:identifier(object)
  return self.identifiers[object]
end

-- In Weft's own models, what is true is an adjective unless the file says otherwise.
function Restater:is_adjective(object, feature)
  local node, name = self.origins[object], feature.name
  if feature.kind ~= "boolean" or feature.many or self.blocks.is_settings[object] then
    return false
  elseif identifiers.states(node, name) then
    return identifiers.states(node, name, 1) and weft.literal(object, name)
  end
  return object[name] == true and classes.is_wefts(weft.class_of(object).ePackage)
end

-- `null` stands where the reader would otherwise supply a value.
function Restater:value_slots(object, class, adjectives)
  local slots, filled = {}, self.identifiers[object] and identifiers.filled(class, self.outline.spec)
  for _, feature in ipairs(class.values) do
    local name, is_set = feature.name, object:eIsSet(feature.name)
    local is_given = name == filled and weft.literal(object, name) == self.identifiers[object]
    local is_supplied = name == filled or self.has_defaults and self.defaults[class.name .. "." .. name]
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
    local is_block_body = self.blocks.has_views and self.blocks.is_settings[object] and feature.name == "elements"
    for _, child in ipairs(is_block_body and {} or children) do
      local is_here = child:eResource() == self.model and not self.blocks.is_apart[child]
      slots[#slots + 1] = label .. (is_here and self:object(child, indent) or self:reference(child))
      slots.has_objects = slots.has_objects or is_here
    end
  end
end

local function braced(head, slots, indent)
  local line = slots[1] and ("%s { %s }"):format(head, table.concat(slots, "  ")) or head .. " {}"
  if not slots.has_objects and #indent + #line <= WIDTH and not line:find("\n") then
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
  local settings, slots, identifier = block.settings, {}, block.node and block.node.identifier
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
  return braced(block.name .. (identifier and " " .. syntax.quote(identifier) or ""), slots, "") .. "\n"
end

---@param model weft.Model
---@param path string
---@param file revision.File
---@return string, hutn.Restated
return function(model, path, file)
  local outline = file:outline() --[[@as hutn.Outline]]
  local self = setmetatable({ model = model, path = path, outline = outline }, Restater)
  self.written, self.origins, self.defaults = {}, {}, {}
  for object in model:objects() do
    self.origins[object] = file:origin(object)
  end
  for _, rule in ipairs(weft.list(outline.defaults):union(outline.spec.defaults)) do
    self.defaults[rule.class:match("[^.]*$") .. "." .. rule.attribute], self.has_defaults = true, true
  end
  local referred, texts = Writer.survey(model), {}
  self.blocks = blocks_of(model, file, self.origins, referred)
  referred = tables.merge(referred, self.blocks.is_apart)
  self.identifiers = identifiers.of(model, outline, self.origins, referred, self.blocks.has_views)
  for _, block in ipairs(self.blocks) do
    texts[#texts + 1] = (block.settings or not self.blocks.has_views) and self:block(block) or nil
  end
  return table.concat(texts), self
end
