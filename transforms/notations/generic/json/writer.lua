-- Writes a model as JSON, an object at a time.
local classes = require("weft.ecore.classes")
local escape = require("weft.escape").json
local literals = require("transforms.notations.generic.literals")
local weft = require("weft")

local RESERVED = { eClass = true, _id = true, ["$ref"] = true }

-- A feature whose name has a meaning of its own gets an @ in front.
local function key_of(feature)
  return RESERVED[feature.name] and "@" .. feature.name or feature.name
end

local function quote(text)
  return '"' .. escape(text) .. '"'
end

local class_keys = setmetatable({}, {
  __index = function(known, eclass)
    known[eclass] = '"eClass": ' .. quote(classes.uri(eclass.ePackage) .. "#//" .. eclass.name)
    return known[eclass]
  end,
})

local Writer = {}
Writer.__index = Writer

function Writer:reference(target)
  if target:eResource() == self.model then
    return '{ "$ref": ' .. quote(weft.fragment(target)) .. " }"
  end
  return "{ " .. class_keys[weft.class_of(target)] .. ', "$ref": ' .. quote(weft.uri(target, self.path)) .. " }"
end

function Writer.literal(feature, literal)
  local text, form = literals.show(feature, literal)
  if form == "plain" then
    return text
  end
  return quote(form == "enum" and literal or text)
end

function Writer:values(object, feature)
  local shown = literals.spelt(self, object, feature)
  return feature.many and "[" .. table.concat(shown, ", ") .. "]" or shown[1] or "null"
end

function Writer:array(objects, depth)
  self.stream:write("[")
  for index, object in ipairs(objects) do
    self.stream:write(index > 1 and ", " or "")
    self:object(object, depth)
  end
  self.stream:write("]")
end

function Writer:object(object, depth)
  local stream = self.stream
  if object:eResource() ~= self.model then
    return stream:write(self:reference(object))
  elseif depth > classes.DEPTH_LIMIT then
    weft.raise("limit/depth", object, "objects nest more than %d deep, which is too deep for JSON", classes.DEPTH_LIMIT)
  end
  local eclass, id, indent = weft.class_of(object), weft.id(object), ("  "):rep(depth)
  stream:write("{\n", indent, class_keys[eclass])
  if id then
    stream:write(",\n", indent, '"_id": ', quote(id))
  end
  for _, feature in ipairs(classes.of[eclass].values) do
    if object:eIsSet(feature.name) then
      stream:write(",\n", indent, quote(key_of(feature)), ": ", self:values(object, feature))
    end
  end
  for _, feature in ipairs(classes.of[eclass].containments) do
    if object:eIsSet(feature.name) then
      local value = object[feature.name]
      stream:write(",\n", indent, quote(key_of(feature)), value and ": " or ": null")
      if value then
        (feature.many and self.array or self.object)(self, value, depth + 1)
      end
    end
  end
  stream:write("\n", ("  "):rep(depth - 1), "}")
end

---@param model weft.Model
---@param stream weft.Stream
---@param options table
return function(model, stream, options)
  local writer, roots = setmetatable({ model = model, stream = stream, path = options.path }, Writer), model:roots()
  if #roots == 1 then
    writer:object(roots[1], 1)
  else
    writer:array(roots, 1)
  end
  stream:write("\n")
end
