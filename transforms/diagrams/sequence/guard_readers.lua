-- Who reads a guard of a sequence diagram: as in UML, the lifeline that acts first in its operand.
local annotations = require("transforms.models.behaviour.annotations")
local structure = require("transforms.diagrams.sequence.structure")

local function first_actor(element, library, visited)
  if structure.is_message(element) then
    return element.sender or false
  elseif element:isKindOf("behaviour.Reference") then
    local target = library:target(element)
    if target and target:isKindOf("behaviour.Interaction") and not visited[target] then
      visited[target] = true
      return first_actor(target, library, visited)
    end
    return element.covered[1] or false
  end
  local is_fragment = element:isKindOf("behaviour.Fragment")
  for _, inner in ipairs(is_fragment and element.operands or element.items) do
    if is_fragment or structure.is_behaviour(inner) then
      local actor = first_actor(inner, library, visited)
      if actor ~= nil then
        return actor
      end
    end
  end
  return nil
end

---Where nobody acts in an operand, or it is skipped, the guard is read by whoever acts first in the fragment.
---@param element weft.Object an operand, a fragment or a message
---@param library behaviour.Library
---@return string? name none if the first message comes from outside the diagram
return function(element, library)
  local actor = first_actor(element, library, {})
  if actor == nil and element:isKindOf("behaviour.Operand") then
    actor = first_actor(element:eContainer(), library, {})
  end
  return annotations.participant(actor or nil)
end
