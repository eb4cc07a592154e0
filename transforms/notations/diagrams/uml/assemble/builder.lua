-- Makes the objects of a behaviour model from the elements of a sketch.
local tables = require("weft.tables")
local weft = require("weft")

---@class uml.Builder
---@field model weft.Model
---@field source uml.Sketch
---@field root weft.Object
---@field made table<uml.Element, weft.Object[]> an element drawn in several diagrams is made once for each
---@field attached table<uml.Element, boolean> the notes that found an object
---@field calls {object: weft.Object, feature: string, caller: uml.Element, callee: uml.Element}[] resolved last
local Builder = {}
Builder.__index = Builder

---@param source uml.Sketch
---@return uml.Builder
function Builder.new(source)
  local model = weft.model("behaviour")
  model.objects_in_file = source.objects
  model.uncounted = {}
  local root = model:create("Model", { name = source.name }, { file = source.path })
  return setmetatable({ source = source, model = model, root = root, made = {}, attached = {}, calls = {} }, Builder)
end

function Builder:add_tags(object, tags, where)
  for _, tag in ipairs(tags or {}) do
    object.tags:add(self.model:create("Tag", { name = tag.name, values = tag.values }, where))
  end
end

---Gives an object the stereotypes, tags and notes of an element and of its parts.
---@param object weft.Object
---@param element uml.Element
function Builder:decorate(object, element)
  for _, part in ipairs({ element, table.unpack(element.parts) }) do
    local where = part.where or element.where
    for _, applied in ipairs(part.stereotypes) do
      local stereotype = self.model:create("Stereotype", { name = applied.name, argument = applied.argument }, where)
      self:add_tags(stereotype, applied.tags, where)
      object.stereotypes:add(stereotype)
    end
    self:add_tags(object, part.tags, where)
    if element.form ~= "note" then
      for _, note in ipairs(part.notes) do
        self:add_note(object, note)
      end
    end
    tables.append(self.made, part, object)
  end
end

---@param object weft.Object
---@param note uml.Element
function Builder:add_note(object, note)
  self.attached[note] = true
  if note.text or note.stereotypes[1] then
    object.notes:add(self:create("Note", note, { text = note.text }))
  end
end

---The object for an element, with its name, id, position and decorations.
---@param class string
---@param element uml.Element
---@param features table?
---@return weft.Object
function Builder:create(class, element, features)
  local object = self.model:create(class, { name = element.name, id = element.id }, element.where)
  for name, value in pairs(features or {}) do
    object[name] = value
  end
  self:decorate(object, element)
  self.model.uncounted[object] = element.uncounted
  return object
end

---The first object made for an element.
---@param element uml.Element?
---@return weft.Object?
function Builder:object(element)
  return element and self.made[element] and self.made[element][1]
end

---The Class made for an element.
---@param element uml.Element?
---@return weft.Object?
function Builder:class(element)
  return element and element.form == "class" and self:object(element) or nil
end

---Points a feature at the diagram of `callee`, once it exists.
---@param object weft.Object
---@param feature string
---@param caller uml.Element the object's own element
---@param callee uml.Element?
function Builder:call(object, feature, caller, callee)
  if callee then
    self.calls[#self.calls + 1] = { object = object, feature = feature, caller = caller, callee = callee }
  end
end

return Builder
