-- Guards as a person would read them.
local guards = require("transforms.models.conditions.guards")
local logic = require("transforms.models.conditions.guard_logic")
local rounds = require("transforms.models.conditions.rounds")
local tree = require("transforms.models.conditions.tree")
local weft = require("weft")

local wording = {}

local MOST_DENIED, MOST_LISTED = 3, 8

local function is_compound(node)
  return node.kind == "and" or node.kind == "or"
end

-- The second result is the connective between its outermost parts.
local function denial(node)
  -- Prose may hold "and" or "or" in its own right, so it is taken apart only to avoid "not (not …)".
  local starts_denying = node.text:lower():find("^%(*not%f[%A]") or node.text:find("^%(*!")
  if node.is_phrase or is_compound(node) and not starts_denying then
    return ("not (%s)"):format(node.text)
  elseif node.kind == "not" then
    return node[1].text, is_compound(node[1]) and node[1].kind or nil
  elseif node.kind == "compare" then
    local opposite = tree.OPPOSITE[node.operator]
    return ("%s %s %s"):format(node[1].text, opposite == "=" and "==" or opposite, node[2].text)
  elseif is_compound(node) then
    local connective, parts = node.kind == "and" and "or" or "and", {}
    for position, operand in ipairs(node) do
      local text, inner = denial(operand)
      parts[position] = inner and inner ~= connective and "(" .. text .. ")" or text
    end
    return table.concat(parts, " " .. connective .. " "), connective
  end
  local subject, rest = node.text:match("^(%S+ is) (.+)$")
  if not subject then
    subject, rest = node.text:match("^(%S+ %S+ is) (.+)$")
  end
  return subject and ("%s not %s"):format(subject, rest) or "not " .. node.text
end

local function implies(guard, other)
  local premise, conclusion = guards.parse(guard), guards.parse(other)
  return premise ~= nil and conclusion ~= nil and logic.entails(premise, conclusion)
end

---What holds when none of the guards does.
---@param drawn string[]
---@return string
function wording.none_of(drawn)
  local texts = weft.list(drawn):asSet()
  if #texts > MOST_DENIED then
    return #texts > MOST_LISTED and "else" or "none of: " .. texts:join("; ")
  end
  -- "n <= 3" says that n is not above 5 either.
  texts = texts:reject(function(guard)
    return texts:exists(function(other)
      return implies(guard, other) and (not implies(other, guard) or texts:indexOf(other) < texts:indexOf(guard))
    end)
  end)
  local parts = texts:collect(function(guard)
    local node, answer = guards.parse(guard), guards.answer(guard)
    if not node and answer ~= nil then
      return answer and "no" or "yes"
    elseif not node then
      return "not " .. guard
    end
    local text, connective = denial(node)
    return connective == "or" and #texts > 1 and "(" .. text .. ")" or text
  end)
  return parts:join(" and ")
end

local function phrase(conjunct)
  local text, connective = conjunct.text, conjunct.kind
  if conjunct.kind == "not" and text:find("^not %(") then
    text, connective = denial(conjunct[1])
  end
  return connective == "or" and "(" .. text .. ")" or text
end

---A guard's tree; none for the answer to a question or the words of a loop, which say nothing in parts.
---@param guard string
---@return conditions.Guard?
function wording.condition(guard)
  local is_answer = guard:find("[?:] ") and not guard:find("^none of: ") and not guard:find("^exit loop: ")
  local says_more = guard:find(" until ") or guard:find(" while ")
  if is_answer or says_more or rounds.is_count(guard:match("^exit loop: (.*)") or guard) then
    return nil
  end
  return guards.parse(guard)
end

---The guards of one step as one text.
---@param texts string[]
---@return string?
function wording.conjunction(texts)
  if #texts < 2 then
    return texts[1]
  end
  local parts = weft.list(texts):collect(function(guard)
    local node = guards.parse(guard)
    local is_open = node and (node.kind == "or" and not guard:find("^%b()$") or guard:find("^none of: "))
    return is_open and "(" .. guard .. ")" or guard
  end)
  return parts:join(" and ")
end

---The guards of one step, each thing said once. One that goes against an earlier one starts with "then".
---@param texts string[]
---@return string[]
function wording.stack(texts)
  if #texts < 2 then
    return texts
  end
  local stack, said, by_subject = {}, {}, {}
  for _, guard in ipairs(texts) do
    local node = wording.condition(guard)
    local conjuncts, fresh, changes = node and guards.conjuncts(node) or { { key = guard } }, weft.list(), false
    for _, conjunct in ipairs(conjuncts) do
      local subject = not said[conjunct.key] and (node and logic.subjects(conjunct)[1] or guard)
      local earlier = node and by_subject[subject]
      if earlier and not logic.possible({ earlier, conjunct }) then
        changes, said[earlier.key] = true, nil
      elseif earlier and logic.entails(earlier, conjunct) and logic.entails(conjunct, earlier) then
        subject = false
      end
      if subject then
        said[conjunct.key], by_subject[subject], fresh[#fresh + 1] = true, node and conjunct, conjunct
      end
    end
    if fresh[1] then
      local text = #fresh == #conjuncts and guard or fresh:collect(phrase):join(" and ")
      if #fresh == 1 and #conjuncts > 1 and text:find("^%b()$") then
        text = text:sub(2, -2)
      end
      stack[#stack + 1] = changes and "then " .. text or text
    end
  end
  return stack
end

---A step as an input: its guards, then its action.
---@param texts string[]
---@param action string
---@return string
function wording.input(texts, action)
  return #texts > 0 and ("[%s] %s"):format(table.concat(texts, "] ["), action) or action
end

return wording
