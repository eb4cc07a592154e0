-- An Interaction as UML.
local weft = require("weft")

local add_items

local function add_message(file, interaction, parent, message)
  local attributes = { messageSort = message.sort ~= "synchCall" and message.sort }
  for _, side in ipairs({ { "sendEvent", message.sender }, { "receiveEvent", message.receiver } }) do
    if side[2] then
      local ends = { covered = file:refer(side[2]), message = file:id(message) }
      attributes[side[1]] = file:add(parent, "fragment", "MessageOccurrenceSpecification", ends).attributes["xmi:id"]
    end
  end
  file:element(interaction, "message", "Message", message, attributes)
  file:keep(message, "operation", "guard", "number", "hidden")
end

local function add_guard(file, node, operand)
  if operand.guard or operand.minimum or operand.maximum then
    local guard = file:add(node, "guard", "InteractionConstraint")
    file:expression(guard, "specification", operand.guard or "")
    if operand.minimum then
      file:add(guard, "minint", "LiteralInteger", { value = operand.minimum })
    end
    if operand.maximum then
      file:add(guard, "maxint", "LiteralUnlimitedNatural", { value = operand.maximum < 0 and "*" or operand.maximum })
    end
  end
  file:keep_if_ambiguous(operand, "guard")
end

local function add_fragment(file, interaction, parent, fragment, covered)
  local operator = fragment.operator
  local type = (operator == "ignore" or operator == "consider") and "ConsiderIgnoreFragment" or "CombinedFragment"
  local attributes = { interactionOperator = operator ~= "group" and operator ~= "seq" and operator }
  local node, inside = file:element(parent, "fragment", type, fragment, attributes), weft.list()
  file:keep(fragment, "messages", operator == "group" and "operator" or nil)
  for _, operand in ipairs(fragment.operands) do
    local holder = file:element(node, "operand", "InteractionOperand", operand)
    add_guard(file, holder, operand)
    add_items(file, interaction, holder, operand, inside)
  end
  inside = inside:asSet()
  attributes.covered = file:refer(inside)
  covered:addAll(inside)
end

-- Adds the lifelines that the items touch to `covered`.
function add_items(file, interaction, parent, holder, covered)
  for _, item in ipairs(holder.items) do
    if item:isKindOf("behaviour.Message") then
      add_message(file, interaction, parent, item)
      covered:addAll({ item.sender or item.receiver, item.receiver })
    elseif item:isKindOf("behaviour.Fragment") then
      add_fragment(file, interaction, parent, item, covered)
    else
      local attributes = { covered = file:refer(item.covered), refersTo = file:refer(item.target) }
      file:element(parent, "fragment", "InteractionUse", item, attributes)
      covered:addAll(item.covered)
    end
  end
end

---@param file uml.File
---@param node uml.Node
---@param interaction weft.Object
return function(file, node, interaction)
  for _, lifeline in ipairs(interaction.lifelines) do
    local role = lifeline.class and file:add(node, "ownedAttribute", "Property", { type = file:refer(lifeline.class) })
    file:element(node, "lifeline", "Lifeline", lifeline, { represents = role and role.attributes["xmi:id"] })
    file:keep(lifeline, "className", "actor")
  end
  add_items(file, node, node, interaction, weft.list())
end
