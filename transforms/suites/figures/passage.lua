-- A step names the elements that it exercises and the branches that it takes. This adds the nodes and edges round them
-- that no run can avoid, so that a test shows on its diagram as a connected path.
local weft = require("weft")

local LINKS = { Edge = true, Transition = true }
local PASSED_THROUGH = { ControlNode = true, ObjectNode = true, Pseudostate = true }
local DIRECTIONS = {
  { links = "outgoing", tip = "target", takes_all = "fork" },
  { links = "incoming", tip = "source", takes_all = "join" },
}

---What must follow the element in that direction. A state is left by a later step; an action, by the one that ran it.
---@param element weft.Object
---@param direction table
---@param named boolean whether the step names the element
---@return weft.Object[]
local function unavoidable(element, direction, named)
  local class = weft.class_name(element)
  if LINKS[class] then
    return { element[direction.tip] }
  end
  local is_passed = PASSED_THROUGH[class] or named and class == "Action"
  if not is_passed then
    return {}
  end
  local links = element[direction.links]
  local takes_all = class ~= "ObjectNode" and #links > 1 and element.kind == direction.takes_all
  return (#links == 1 or takes_all) and links or {}
end

---@param elements weft.List
---@return weft.List those elements, and what is passed with them
return function(elements)
  local all = elements:toArray()
  for _, direction in ipairs(DIRECTIONS) do
    local found, seen = elements:toArray(), {}
    for index, element in ipairs(found) do
      if not seen[element] then
        seen[element] = true
        found:addAll(unavoidable(element, direction, index <= #elements))
      end
    end
    all:addAll(found)
  end
  return all:asSet()
end
