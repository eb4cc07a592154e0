-- What taking an edge means: the guard that the tester reads, what is known from then on (its claims), and which
-- products have it (its condition). The name of a decision is its question, and the labels of its edges are then the
-- answers.
local Marks = require("transforms.models.behaviour.variants")
local annotations = require("transforms.models.behaviour.annotations")
local formula = require("transforms.models.conditions.formulas")
local guards = require("transforms.models.conditions.guards")
local logic = require("transforms.models.conditions.guard_logic")
local rounds = require("transforms.models.conditions.rounds")
local strings = require("weft.strings")
local weft = require("weft")
local wording = require("transforms.models.conditions.guard_wording")

---@class activity.Meaning the features of a flow.Branch
---@field guard string?
---@field choice string?
---@field claims {text: string, answer: string?, negated: boolean?}[]?
---@field forgets string?
---@field condition string?
---@field variant string?
---@field group string?

local MOST_IN_TURN = 40

-- Tools name elements after their kind until the user does.
local function drawn_name(element)
  local name = strings.squeeze(element.name)
  local stem = name and name:lower():gsub("[%s%d_]", ""):gsub("node$", ""):gsub("^activity", "")
  local made_up = { [""] = true, decision = true, merge = true, controlflow = true, objectflow = true, edge = true }
  return name and not made_up[stem] and name or nil
end

local function is_else(edge)
  return guards.is_else(edge.guard)
end

-- The label of each edge; false for one that is taken when no other is.
local function read_labels(edges, question, node)
  local labels, says_false, count = {}, false, 0
  for _, edge in ipairs(edges) do
    says_false = says_false or guards.answer(edge.guard) == false
  end
  for position, edge in ipairs(edges) do
    local guard = strings.squeeze(edge.guard)
    -- Tools write "true" on an edge that has no guard.
    if guard and guard:lower() == "true" and not (says_false or question) then
      guard = nil
    end
    if not guard and #edges > 1 then
      guard = drawn_name(edge)
    end
    labels[position] = guard
    count = count + (guard and 1 or 0)
    if guard and guards.is_else(guard) then
      labels[position] = false
    end
  end
  if question and #edges == 2 then
    local is_bare = count == 0 and annotations.is_typed(node)
    if is_bare or labels[1] == nil and labels[2] == false then
      return { "yes", false }
    end
  end
  local needs_else = count > 0 and count == #edges - 1 and not weft.list(edges):exists(is_else)
  for position, edge in ipairs(needs_else and edges or {}) do
    if labels[position] == nil and #edge.stereotypes == 0 and not edge.minimum then
      labels[position] = false
    end
  end
  return labels
end

local function ask(question, answer)
  if not question then
    return answer
  end
  return question .. (question:find("[?:]$") and " " or ": ") .. answer
end

-- A question that counts or lists the rounds of a loop has no answer that lasts.
local function claim(question, label, negated)
  if question and rounds.is_count(question) then
    return nil
  end
  return { text = question or label, answer = question and label, negated = negated }
end

local function drawn_meaning(edge, label, question, line, among_several)
  local marks = line.marks:needed(edge)
  local target = #marks == 0 and among_several and line.marks:own(edge.target)
  local condition, about_features =
    line:branch_condition(edge, Marks.is_alternative(target or nil) and { target } or marks)
  local answer = guards.answer(label)
  local asked = answer ~= nil and line:guard_condition(question)
  if asked then
    condition, about_features = answer and asked or formula.negate(asked), true
  end
  local meaning, own = { condition = condition }, label
  if label and edge.minimum then
    own = rounds.condition(label)
  end
  if condition and not (asked and not answer) then
    meaning.variant, meaning.group = line:variant(condition)
  end
  if label and not asked and about_features then
    meaning.guard = label
  elseif label and not asked then
    meaning.guard = ask(question, label:find("^%b()") and own or label)
    meaning.claims = { own and claim(question, own) }
  end
  if meaning.claims then
    meaning.choice = meaning.guard
  elseif not condition then
    meaning.choice = edge.target.name or ""
  end
  return meaning, label and not about_features and label or nil
end

local function otherwise(labels, question)
  local meaning = { claims = {}, guard = #labels > 0 and ask(question, wording.none_of(labels)) or nil }
  for position, label in ipairs(labels) do
    meaning.claims[position] = claim(question, label, true)
  end
  return meaning
end

-- Of "n > 5" and "n > 3", the second is taken only if the first fails; unless it then never would be.
local function take_in_turn(meanings)
  local conditions, drawn = {}, weft.list(meanings):collect("guard")
  for position, guard in ipairs(drawn) do
    conditions[position] = guards.parse(guard) or false
  end
  for second = 2, math.min(#meanings, MOST_IN_TURN) do
    local own, failed = { conditions[second] or nil }, {}
    for first = 1, own[1] and second - 1 or 0 do
      local earlier = conditions[first]
      local overlaps = earlier and logic.are_ordered(earlier, own[1]) and logic.possible({ earlier, table.unpack(own) })
      if overlaps and logic.possible({ guards.negate(earlier), table.unpack(own) }) then
        own[#own + 1], failed[#failed + 1] = guards.negate(earlier), drawn[first]
        table.insert(meanings[second].claims, claim(nil, drawn[first], true))
      end
    end
    meanings[second].guard = wording.conjunction({ drawn[second], failed[1] and wording.none_of(failed) })
  end
end

-- A loop is left when its condition fails, and at its bound whatever that says.
local function loop_exits(edge, label)
  local counted = label and "exit loop: " .. label or "exit loop"
  local condition = label and rounds.condition(label)
  if not (condition and guards.parse(condition)) then
    return { { guard = counted, choice = counted } }
  end
  local failed, most = wording.none_of({ condition }), edge.maximum or -1
  local at_bound = most > 0 and { guard = ("exit loop: after round %d"):format(most) } or nil
  return { { guard = failed, choice = failed, forgets = condition }, at_bound }
end

---The ways of taking each of the edges that leave a node together. An "else" beside variants may have two: one for
---products that have a variant whose guard then fails, and one for products that have none. So may the exit of a
---loop: the second is for its bound.
---@param node weft.Object
---@param edges weft.Object[]
---@param line variability.Line
---@return activity.Meaning[][]
return function(node, edges, line)
  local question = node:isKindOf("behaviour.ControlNode") and #edges > 1 and drawn_name(node) or nil
  local labels, meanings = read_labels(edges, question, node), {}
  local ordinary, claiming, conditions, always, loop = {}, {}, {}, false, nil
  for position, edge in ipairs(edges) do
    if labels[position] ~= false then
      local meaning, label = drawn_meaning(edge, labels[position], question, line, #edges > 1)
      meanings[position], ordinary[#ordinary + 1], conditions[#conditions + 1] = { meaning }, label, meaning.condition
      claiming[#claiming + 1] = meaning.claims and meaning or nil
      always = always or not meaning.condition
      loop = edge.minimum and { edge = edge, label = label } or loop
    end
  end
  if not question and not loop and claiming[2] then
    take_in_turn(claiming)
  end
  local present = not always and formula.join("|", conditions) or nil
  for position = 1, #edges do
    if labels[position] == false and loop then
      meanings[position] = loop_exits(loop.edge, loop.label)
    elseif labels[position] == false then
      local failing, absent = otherwise(ordinary, question), present and { condition = formula.negate(present) }
      failing.condition, failing.choice = present, failing.guard or "else"
      meanings[position] = absent and #ordinary == 0 and { absent } or { failing, absent }
    end
  end
  return meanings
end
