-- The calls that change the model's text. Each answers with the new text, which still loads.
local draft = require("runtime.explorer.views.array.draft")
local edit = require("transforms.combinatorial.refinement.edit")
local expression = require("transforms.models.parameters.expression")
local tree = require("transforms.models.conditions.tree")
local weft = require("weft")

local edits = {}

---Gives a subject a `tests` line, with the name of a file that does not exist yet, unless it has one.
---@param session explore.Session
---@param choice table
---@return {text: string, key: string}
function edits.attach(session, choice)
  local text, subject = session.document.text, draft.open(session, choice):subject(choice)
  if subject.tests then
    return { text = text, key = draft.key(subject) }
  end
  local folder = weft.path.folder(session.path)
  local words = weft.list({ weft.path.stem(session.path), choice.level, choice.operation })
  local stem = words:join("-"):lower():gsub("[^%w\128-\255]+", "-"):gsub("^%-", "")
  local name = session.free_name(stem, "csv", function(name)
    return weft.list_folder(folder):includes(name) or text:find(name, 1, true)
  end)
  return { text = edit.add(session.path, text, choice, "tests " .. name), key = name }
end

---Makes a decision, replaces it or, without a verdict, withdraws it.
---@param session explore.Session
---@param choice table
---@return string
function edits.decide(session, choice)
  local verdict = choice.verdict and choice.verdict:gsub("[%s;]+$", ""):gsub("%s*\n%s*", " ")
  local decision = choice.decision or choice
  local place = { level = choice.level, operation = decision.operation }
  local text = edit.decide(session.path, session.document.text, place, decision.conjunct, verdict)
  session.document.text = text
  draft.open(session, choice)
  return text
end

---Adds the parts of an inferred constraint that do not follow from the model's.
---@param session explore.Session
---@param choice table
---@return string
function edits.adopt(session, choice)
  local text, subject = session.document.text, draft.open(session, choice):subject(choice)
  local space = subject.space
  local parts = weft.list(tree.conjuncts(space:condition(choice.constraint).tree)):select(function(part)
    return space:solver():find({ conditions = { space:condition(tree.negation(part), space.where, "") } })
  end)
  if not subject.level then
    return require("transforms.combinatorial.adoption")(session.path, space.where:eResource().format, parts)
  end
  for _, part in ipairs(parts) do
    text = edit.add(session.path, text, choice, expression.text(part) .. ";")
  end
  return text
end

return edits
