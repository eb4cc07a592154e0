-- Sequence diagrams: orders messages, fragments and refs, and nests them in operands.
--
-- lifeline   type (a class), type_name, actor, stands_for (what a drawing may show in its place)
-- message    sender, receiver, sort, signature, arguments, guard, number, rank, within
-- fragment   operator, message_names, rank, within
-- operand    guard, minimum, maximum; its owner is the fragment
-- reference  callee, covered, rank, within
--
-- `rank` is an array of numbers that gives the order, and `within` the operand that the file says an item is in. Where
-- either is missing, the drawing's geometry supplies it.
local geometry = require("transforms.notations.diagrams.common.geometry")
local sketch = require("transforms.notations.diagrams.uml.sketch")
local strings = require("weft.strings")
local weft = require("weft")

local function by_lower_case(words)
  local members = {}
  for word in words:gmatch("%S+") do
    members[word:lower()] = word
  end
  return members
end

local OPERATORS = by_lower_case("seq alt opt loop break par strict critical neg assert ignore consider group")
local SORTS = by_lower_case("synchCall asynchCall asynchSignal reply createMessage deleteMessage")
local IS_ITEM = strings.set("message fragment reference")

local function precedes(a, b)
  for index = 1, math.min(#a, #b) do
    if a[index] ~= b[index] then
      return a[index] < b[index]
    end
  end
  return #a < #b
end

local function sort_by(list, ranks)
  table.sort(list, function(a, b)
    return precedes(ranks[a], ranks[b])
  end)
end

-- The operands of each fragment from top to bottom; one drawn without any gets a single operand.
local function operands_by_fragment(members, boxes)
  local operands = {}
  for _, element in ipairs(members) do
    operands[element] = element.form == "fragment" and {} or nil
  end
  for _, element in ipairs(members) do
    if element.form == "operand" and operands[element.owner or false] then
      table.insert(operands[element.owner], element)
    end
  end
  for fragment, list in pairs(operands) do
    list[1] = list[1] or sketch.element({ owner = fragment, where = fragment.where })
    if weft.list(list):forAll(function(operand)
      return boxes[operand] ~= nil
    end) then
      table.sort(list, function(a, b)
        return boxes[a].top < boxes[b].top
      end)
    end
  end
  return operands
end

-- The items that are drawn, from top to bottom; of two that start together, the larger first.
local function downwards(items, boxes)
  local drawn, places = {}, {}
  for _, item in ipairs(items) do
    if boxes[item] then
      drawn[#drawn + 1], places[item] = item, { boxes[item].top, -geometry.area(boxes[item]) }
    end
  end
  sort_by(drawn, places)
  return drawn
end

-- The operand that an item is drawn in: of the smallest frame round it, the last one that starts above it.
local function drawn_operand(item, frames, operands, boxes)
  local box, smallest = boxes[item], nil
  for _, frame in ipairs(frames) do
    local outer, area = boxes[frame], geometry.area(boxes[frame])
    local holds = box.right >= outer.left and box.left <= outer.right
    holds = holds and (item.form == "message" or geometry.area(box) < area)
    if holds and (not smallest or area < geometry.area(boxes[smallest])) then
      smallest = frame
    end
  end
  local found = smallest and operands[smallest][1]
  for _, operand in ipairs(operands[smallest or false] or {}) do
    found = boxes[operand] and boxes[operand].top <= box.top and operand or found
  end
  return found
end

-- The items of each operand, and under `false` those of the diagram itself.
local function nest(items, operands, boxes)
  local stated, holders, contents = {}, {}, { [false] = {} }
  for _, item in ipairs(items) do
    for _, operand in ipairs(operands[item] or {}) do
      contents[operand] = {}
    end
  end
  for _, item in ipairs(items) do
    if item.within and contents[item.within] then
      holders[item], stated[item.within.owner] = item.within, true
    end
  end
  local open = weft.list()
  for _, item in ipairs(downwards(items, boxes)) do
    open = open:select(function(frame)
      return boxes[frame].bottom > boxes[item].top
    end)
    local drawn = not holders[item] and drawn_operand(item, open, operands, boxes)
    if drawn and (item.form ~= "message" or not stated[drawn.owner]) then
      holders[item] = drawn
    end
    open[#open + 1] = operands[item] and item
  end
  for _, item in ipairs(items) do
    table.insert(contents[holders[item] or false], item)
  end
  return contents
end

-- Ranks for the messages: the order that the file states; where that is incomplete or ambiguous, the order drawn.
local function rank_messages(items, boxes)
  local messages, ranks, taken, all_ranked, all_drawn = {}, {}, {}, true, true
  for _, item in ipairs(items) do
    if item.form == "message" then
      messages[#messages + 1], ranks[item] = item, item.rank or { math.huge, item.index }
      local key = table.concat(ranks[item], ".")
      all_ranked, taken[key] = all_ranked and item.rank and not taken[key], true
      all_drawn = all_drawn and boxes[item]
    end
  end
  if all_drawn and not all_ranked then
    sort_by(messages, ranks)
    table.sort(messages, function(a, b)
      return boxes[a].top < boxes[b].top
    end)
    for position, message in ipairs(messages) do
      ranks[message] = { position }
    end
  end
  return ranks
end

-- Ranks for all items. A frame or ref that is drawn follows the last message that is drawn above it.
local function rank(items, boxes)
  local ranks, above = rank_messages(items, boxes), { -math.huge }
  for _, item in ipairs(downwards(items, boxes)) do
    if item.form ~= "message" then
      ranks[item] = table.move({ -1, boxes[item].top }, 1, 2, #above + 1, { table.unpack(above) })
    elseif precedes(above, ranks[item]) then
      above = ranks[item]
    end
  end
  for _, item in ipairs(items) do
    ranks[item] = ranks[item] or item.rank
  end
  return ranks
end

local function message_label(message)
  local signature = message.signature
  local name = message.name or signature and signature.name
  local called = not message.name and signature and signature.form == "operation"
  if name and not name:find("(", 1, true) and (message.arguments or called) then
    return ("%s(%s)"):format(name, message.arguments or "")
  end
  return name
end

local function add_lifelines(builder, diagram, members, boxes)
  local drawn, places = {}, {}
  local function include(element)
    -- A gate, or the dot at which a lost message ends, is no participant.
    if element and element.form and element.form ~= "other" and not places[element] then
      local box = boxes[element] or boxes[element.stands_for or false]
      drawn[#drawn + 1] = element
      places[element] = { box and box.left or math.huge, element.index }
    end
  end
  for _, element in ipairs(members) do
    include(element.form == "lifeline" and element or nil)
    include(element.sender)
    include(element.receiver)
  end
  sort_by(drawn, places)
  local lifelines = {}
  for _, element in ipairs(drawn) do
    -- Some tools let a class or an actor itself stand at the head of a line.
    local direct = element.form == "class"
    local type = direct and element or element.type
    local head = direct and sketch.element({ id = element.id, name = element.name, where = element.where }) or element
    local class, type_name = builder:class(type), type and type.name or element.type_name
    lifelines[element] = builder:create("Lifeline", head, {
      class = class,
      className = not class and type_name or nil,
      actor = element.actor or type and type.actor,
    })
    diagram.lifelines:add(lifelines[element])
  end
  return lifelines
end

---Fills an Interaction with the members of a drawing.
---@param builder uml.Builder
---@param diagram weft.Object
---@param members uml.Element[]
---@param drawing uml.Drawing
return function(builder, diagram, members, drawing)
  local items = weft.list(members):select(function(element)
    return IS_ITEM[element.form] ~= nil
  end)
  local operands = operands_by_fragment(members, drawing.boxes)
  local contents = nest(items, operands, drawing.boxes)
  local ranks = rank(items, drawing.boxes)
  local lifelines = add_lifelines(builder, diagram, members, drawing.boxes)
  local make, placed = {}, {}

  local function settle(list)
    for _, item in ipairs(list) do
      local first
      for _, operand in ipairs(operands[item] or {}) do
        local head = settle(contents[operand])
        if head and (not first or precedes(head, first)) then
          first = head
        end
      end
      ranks[item] = first or ranks[item] or { math.huge, item.index }
    end
    sort_by(list, ranks)
    return ranks[list[1] or false]
  end

  local function fill(container, list)
    for _, item in ipairs(list) do
      placed[item] = true
      container.items:add(make[item.form](item))
    end
  end

  function make.message(message)
    local signature = message.signature
    return builder:create("Message", message, {
      name = message_label(message),
      sort = SORTS[tostring(message.sort):lower()],
      sender = lifelines[message.sender or false],
      receiver = lifelines[message.receiver or false],
      operation = signature and signature.form == "operation" and signature.name or nil,
      guard = sketch.guard(message, message.guard),
      number = message.number,
    })
  end

  function make.fragment(fragment)
    local operator = OPERATORS[tostring(fragment.operator or "seq"):lower()]
    if not operator then
      local what = ("the operator '%s'"):format(fragment.operator)
      builder.source:omit(fragment, what, "UML has none such, so its messages are taken in order")
    end
    local object = builder:create("Fragment", fragment, { operator = operator, messages = fragment.message_names })
    for _, operand in ipairs(operands[fragment]) do
      local guard = sketch.guard(operand, operand.guard)
      local features = { guard = guard, minimum = operand.minimum, maximum = operand.maximum }
      object.operands:add(builder:create("Operand", operand, features))
      fill(object.operands:last(), contents[operand])
    end
    return object
  end

  function make.reference(reference)
    local callee = reference.callee
    local object = builder:create("Reference", reference, { name = callee and callee.name })
    for _, element in ipairs(reference.covered or {}) do
      object.covered:add(lifelines[element])
    end
    builder:call(object, "target", reference, callee)
    return object
  end

  settle(contents[false])
  fill(diagram, contents[false])
  for _, item in ipairs(items) do
    if not placed[item] then
      builder.source:omit(item, item.form, "it lies in a fragment that lies in itself")
    end
  end
end
