-- Saves the activities derived from sequence diagrams, with all that is needed to test them without those.
local Marks = require("transforms.models.behaviour.variants")
local diagrams = require("transforms.models.behaviour.diagrams")
local statements = require("transforms.diagrams.variability.statements")
local weft = require("weft")

-- Copies of the diagrams' activities and of all that those call, with the calls leading to the copies.
local function copy_activities(unfolder, chosen, model)
  local copies, queue = {}, {}
  local function copy(activity)
    if not copies[activity] then
      copies[activity], queue[#queue + 1] = weft.copy(activity, model), activity
      copies[activity].id = "activity" .. #queue
      model:root().diagrams:add(copies[activity])
    end
    return copies[activity]
  end
  for _, diagram in ipairs(chosen) do
    copy(unfolder:activity(diagram))
  end
  for _, activity in ipairs(queue) do
    local actions = copies[activity]:eAllContents():selectByKind("behaviour.Action")
    for position, action in ipairs(activity:eAllContents():selectByKind("behaviour.Action")) do
      local callee = unfolder:callee(action)
      actions[position].target = callee and copy(callee)
    end
  end
end

-- The variation points and constraints among the features that the model marks, as the lines of a note.
local function statement_lines(unfolder, model)
  local marked, lines = {}, weft.list()
  for _, stereotype in ipairs(model:all("Stereotype")) do
    local element = stereotype:eContainer()
    local name = stereotype.argument or element:isKindOf("behaviour.Edge") and element.guard or element.name
    marked[Marks.key(name or "")], marked[Marks.key(Marks.callee(name or ""))] = true, true
  end
  local function is_marked(name)
    return marked[Marks.key(name)] == true
  end
  for _, group in ipairs(unfolder.line.model:eAllContents():selectByKind("features.Group")) do
    local names = group.features:collect("name"):select(is_marked)
    if group.kind == "choice" and #names > 0 then
      local least = math.max(group.minimum - (#group.features - #names), 0)
      local bounds = ("%d..%s"):format(least, group.maximum < 0 and "*" or group.maximum)
      lines:add(("<<variability>> %s%s: %s"):format(group.name and group.name .. " " or "", bounds, names:join(", ")))
    end
  end
  for _, statement in ipairs(statements(unfolder.library, unfolder.line.marks)) do
    local names = weft.list(statement.names):select(is_marked)
    if #names > 1 and (statement.kind == "mutex" or statement.kind == "requires" and is_marked(statement.names[1])) then
      lines:add(("<<%s>> %s"):format(statement.kind, names:join(", ")))
    end
  end
  return lines
end

---@param unfolder input.Unfolder
---@param tested weft.List diagrams
---@param path string
return function(unfolder, tested, path)
  local interactions = tested:selectByKind("behaviour.Interaction")
  if #interactions == 0 then
    local problem = "--activity needs a sequence diagram; weft convert saves an activity in another notation"
    weft.raise("option/conflict", tested[1], problem)
  end
  local model = weft.model("behaviour")
  local root = model:create("Model", { name = diagrams.title(interactions[1]) })
  copy_activities(unfolder, interactions, model)
  for _, element in ipairs(model:all("Element")) do
    element.origin = nil
  end
  local lines = statement_lines(unfolder, model)
  if #lines > 0 then
    root.diagrams[1].notes:add(model:create("Note", { text = lines:join("\n") }))
  end
  weft.save(model, path)
end
