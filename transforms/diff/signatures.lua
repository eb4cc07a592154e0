-- A number for each object, equal for two objects when their contents look the same. A reference counts by its target's
-- own attributes and its container's name, so that no signature depends on a cycle.
local classes = require("weft.ecore.classes")
local values = require("transforms.diff.values")
local weft = require("weft")

local Signatures = {}
Signatures.__index = Signatures

---@param options {ignore_order: boolean?}
function Signatures.new(options)
  return setmetatable({ options = options, numbers = {}, count = 0, deep = {}, shallow = {} }, Signatures)
end

function Signatures:number(key)
  if not self.numbers[key] then
    self.count = self.count + 1
    self.numbers[key] = self.count
  end
  return self.numbers[key]
end

---The object's class and name as one number, if it has a name.
---@param object weft.Object
---@return integer?
function Signatures:name(object)
  local class = classes.of_object(object)
  local name = not object:eIsProxy() and values.name(object, class)
  return name and self:number(self:number(class) .. " " .. name) or nil
end

function Signatures:target(object)
  if object:eIsProxy() then
    return self:number(weft.uri(object):match("#.*") or "")
  elseif not self.shallow[object] then
    local class, container = classes.of_object(object), object:eContainer()
    local parts = { self:number(class), container and self:name(container) or 0, self:name(object) }
    for _, feature in ipairs(parts[3] and {} or class.values) do
      parts[#parts + 1] = feature.kind ~= "reference" and values.key(object, feature, self.options) or nil
    end
    self.shallow[object] = self:number(table.concat(parts, ";"))
  end
  return self.shallow[object]
end

---The signature of everything but the name.
---@param object weft.Object
---@return integer
function Signatures:body(object)
  if not self.deep[object] then
    local class = classes.of_object(object)
    local parts = { self:number(class) }
    for _, feature in ipairs(class.saved) do
      if feature.kind == "reference" then
        local numbers = {}
        for index, target in ipairs(classes.targets(object, feature)) do
          numbers[index] = feature.containment and self:whole(target) or self:target(target)
        end
        table.sort(numbers)
        parts[#parts + 1] = table.concat(numbers, ",")
      elseif not (class.named and feature.name == "name") then
        parts[#parts + 1] = values.key(object, feature, self.options)
      end
    end
    self.deep[object] = self:number(table.concat(parts, ";"))
  end
  return self.deep[object]
end

---@param object weft.Object
---@return integer
function Signatures:whole(object)
  return object:eIsProxy() and self:target(object) or self:body(object) << 32 | (self:name(object) or 0)
end

return Signatures
