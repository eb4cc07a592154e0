-- The eOpposite of a metamodel's reference, which is set on both sides or on neither.
local ecore = require("weft.ecore")
local refuse = require("runtime.explorer.views.model.refuse")
local weft = require("weft")

local opposites = {}

---@param object weft.Object
---@param name string of a feature
---@return boolean
function opposites.is_meant(object, name)
  return name == "eOpposite" and object:isKindOf("ecore.EReference")
end

local function set(draft, reference, opposite)
  if not draft.neighbours:is_writable(reference) then
    refuse("%s is in a file that cannot be changed from here", weft.describe(reference))
  end
  reference.eOpposite = opposite
end

---@param draft explore.Draft
---@param reference weft.Object
function opposites.part(draft, reference)
  local opposite = ecore.known(reference.eOpposite)
  if opposite and opposite.eOpposite == reference then
    set(draft, opposite, nil)
  end
  set(draft, reference, nil)
end

---An end that has no type yet takes the class of the other.
---@param draft explore.Draft
---@param left weft.Object
---@param right weft.Object
function opposites.pair(draft, left, right)
  opposites.part(draft, left)
  opposites.part(draft, right)
  for reference, opposite in pairs({ [left] = right, [right] = left }) do
    set(draft, reference, opposite)
    reference.eType = reference.eType or opposite:eContainer()
  end
end

---Unsets those of a copy that still lead to the originals' partners.
---@param copies weft.List
function opposites.release(copies)
  for _, reference in ipairs(copies:selectByKind("ecore.EReference")) do
    if not copies:includes(reference.eOpposite) then
      reference.eOpposite = nil
    end
  end
end

return opposites
