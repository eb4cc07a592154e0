-- Writes HUTN that Epsilon reads too: identifiers are unique in the file, and a name is stated as a slot. Only in
-- the metamodels of Weft may the identifier stand for it.
local Scope = require("transforms.notations.generic.scope")
local classes = require("weft.ecore.classes")
local literals = require("transforms.notations.generic.literals")
local syntax = require("transforms.notations.generic.hutn.syntax")
local weft = require("weft")

---@class hutn.Writer: notation.Speller
---@field [string] any
local Writer = {}
Writer.__index = Writer

---The objects that others refer to, and the packages of all classes that will be named.
function Writer.survey(model)
  local referred, seen, packages = {}, {}, weft.list()
  local function see(eclass)
    if not seen[eclass] then
      seen[eclass] = true
      packages:add(eclass.ePackage)
    end
  end
  for object in model:objects() do
    local eclass = weft.class_of(object)
    see(eclass)
    for _, feature in ipairs(classes.of[eclass].values) do
      if feature.kind == "reference" then
        for _, target in ipairs(classes.targets(object, feature)) do
          referred[target] = true
          see(weft.class_of(target))
        end
      end
    end
  end
  return referred, packages:asSet()
end

function Writer:identifier(object, class)
  if not self.identifiers[object] then
    local name = class.named and object.name ~= "" and object.name
    local base = (name or weft.id(object) or class.name):gsub("[#%c]", "_")
    local identifier = base
    while self.uses[identifier] do
      self.uses[base] = self.uses[base] + 1
      identifier = base .. "-" .. self.uses[base]
    end
    self.uses[identifier], self.identifiers[object] = 1, identifier
  end
  return self.identifiers[object]
end

function Writer:class_name(class)
  if not self.class_names[class] then
    local name = self.scope:find(class.name) == class and class.name or class.object.ePackage.name .. "." .. class.name
    if not syntax.is_name(class.name) or self.scope:find(name) ~= class then
      local where = classes.is_wefts(class.object.ePackage) and self.model.path or class.object
      weft.raise("format/unsuitable", where, "HUTN has no way to name the class '%s'", name)
    end
    self.class_names[class] = name
  end
  return self.class_names[class]
end

function Writer:reference(target)
  local class = classes.of_object(target)
  local identifier = target:eResource() == self.model and self:identifier(target, class) or weft.uri(target, self.path)
  return self:class_name(class) .. " " .. syntax.quote(identifier)
end

function Writer.literal(feature, literal)
  local text, form = literals.show(feature, literal)
  local is_bare = form == "plain" or form == "enum" and syntax.is_name(text)
  return is_bare and text or syntax.quote(text)
end

function Writer:values(object, feature)
  local shown = literals.spelt(self, object, feature)
  return shown[1] and table.concat(shown, ", ") or "null"
end

---@param feature weft.Feature
function Writer.label(feature)
  return syntax.is_name(feature.name) and feature.name or syntax.quote(feature.name)
end

-- `null` stands where the reader would otherwise supply a name or a required child.
function Writer:slots(object, class, identifier, depth)
  local stream, indent = self.stream, ("  "):rep(depth)
  for _, feature in ipairs(class.values) do
    local is_supplied = identifier and class.named_by_weft and feature.name == "name"
    if is_supplied and object.name ~= identifier or not is_supplied and object:eIsSet(feature.name) then
      stream:write(indent, Writer.label(feature), ": ", self:values(object, feature), "\n")
    end
  end
  for _, feature in ipairs(class.containments) do
    local children = classes.targets(object, feature)
    if children[1] or feature.lower > 0 then
      stream:write(indent, Writer.label(feature), children[1] and ": " or ": null")
      for index, child in ipairs(children) do
        stream:write(index > 1 and ", " or "")
        self:object(child, depth)
      end
      stream:write("\n")
    end
  end
end

local function is_blank(object, features)
  for _, feature in ipairs(features) do
    if object:eIsSet(feature.name) then
      return false
    end
  end
  return true
end

function Writer:object(object, depth)
  if object:eResource() ~= self.model then
    return self.stream:write(self:reference(object))
  elseif depth > classes.DEPTH_LIMIT then
    weft.raise("limit/depth", object, "objects nest more than %d deep, which is too deep for HUTN", classes.DEPTH_LIMIT)
  end
  local class = classes.of_object(object)
  local name = class.named_by_weft and object.name
  local is_free = name and name:find("^[^#%c]+$") and not self.uses[name]
  -- Epsilon takes `feature: Class {}` for an enumeration's literal.
  local needs_one = self.referred[object] or depth > 1 and is_blank(object, class.saved)
  local identifier = (is_free or needs_one) and self:identifier(object, class)
  self.stream:write(self:class_name(class), identifier and " " .. syntax.quote(identifier) or "", " {\n")
  self:slots(object, class, identifier, depth + 1)
  self.stream:write(("  "):rep(depth), "}")
end

-- The settings of a view go back into the top block. Epsilon has no such slots, so other models never use them.
function Writer:is_settings(root)
  local class = classes.of_object(root)
  return classes.is_wefts(class.object.ePackage)
    and class == self.scope:settings_class()
    and not self.referred[root]
    and root:eContents():isEmpty()
    and not is_blank(root, class.values)
end

---@param model weft.Model
---@param stream weft.Stream
---@param options table
function Writer.write(model, stream, options)
  local referred, packages = Writer.survey(model)
  local writer =
    { model = model, stream = stream, path = options.path, referred = referred, scope = Scope.new(packages) }
  writer.identifiers, writer.uses, writer.class_names = {}, {}, {}
  setmetatable(writer, Writer)
  stream:write("@Spec {\n")
  for _, package in ipairs(packages) do
    stream:write("  Metamodel ", syntax.quote(package.name), " { nsUri: ", syntax.quote(classes.uri(package)), " }\n")
  end
  stream:write("}\n")
  if packages:isEmpty() then
    return
  end
  stream:write("\n", syntax.is_name(packages[1].name) and packages[1].name or "Model", " {\n")
  for index, root in ipairs(model:roots()) do
    if index == 1 and writer:is_settings(root) then
      writer:slots(root, classes.of_object(root), false, 1)
    else
      stream:write("  ")
      writer:object(root, 1)
      stream:write("\n")
    end
  end
  stream:write("}\n")
end

return Writer
