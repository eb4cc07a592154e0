-- Where an Ecore element has the generic form of a type, files hold only that, and the plain form follows from it.
-- No edit may change the plain form there, or hide it behind a generic one: saving would lose it.
local classes = require("weft.ecore.classes")
local refuse = require("runtime.explorer.views.model.refuse")
local store = require("weft.store")

local generics = {}

local FORMS = { eType = "eGenericType", eSuperTypes = "eGenericSuperTypes", eExceptions = "eGenericExceptions" }

local function has(object, name)
  local feature = object:isKindOf("ecore.ENamedElement") and classes.of_object(object).by_name[name or false]
  return feature and classes.targets(object, feature)[1] ~= nil
end

---Fails unless that feature of the object may be changed.
---@param object weft.Object
---@param name string
function generics.admit(object, name)
  for plain, generic in pairs(FORMS) do
    if name == plain and has(object, generic) then
      refuse("%s follows from the %s inside this object; change or delete that", plain, generic)
    elseif name == generic and has(object, plain) and not has(object, generic) then
      refuse("%s takes the place of %s; remove that first", generic, plain)
    end
  end
end

---Derives the plain forms again.
---@param model weft.Model
function generics.erase(model)
  for _, type in ipairs(model:all("ecore.EGenericType")) do
    for plain, generic in pairs(FORMS) do
      if type:eContainer() and type:eContainingFeature().name == generic and has(type:eContainer(), plain) then
        type:eContainer():eUnset(plain)
      end
    end
  end
  store.erase_generics(model)
end

return generics
