-- The test repository (metamodels/repository.ecore): domain sequences and their machines. Tests are made
-- afresh from the feature-annotated machine, so one that an earlier release saved gives today's tests.
local omissions = require("transforms.models.behaviour.omissions")
local weft = require("weft")

local repository = {}

local function create_entry(model, entry)
  local mealy, places, sequences = entry.family.design.mealy(), {}, {}
  local transitions = mealy.machine.transitions:toArray()
  for position, transition in ipairs(transitions) do
    places[transition.source] = places[transition.source] or {}
    places[transition.source][mealy.step_of[transition].input] = position
  end
  for test in entry.family.all_tests() do
    local state = mealy.machine.initial
    local steps = weft.list(test.steps):collect(function(step)
      local place = places[state] and places[state][step.input]
      state = place and transitions[place].target
      return place
    end)
    sequences[#sequences + 1] = model:create("Sequence", { id = test.id, name = test.name, steps = steps:join(" ") })
  end
  return model:create("Entry", {
    name = entry.name,
    key = entry.key,
    group = entry.group,
    preconditions = entry.preconditions,
    postconditions = entry.postconditions,
    machine = entry.machine,
    component = entry.component,
    blackBox = entry.black_box,
    domain = mealy.machine,
    sequences = sequences,
  })
end

---Takes the entries' machines out of their own models.
---@param entries input.Entry[]
---@param line variability.Line
---@param path string
---@param has_skipped boolean something in the files was not read
function repository.save(entries, line, path, has_skipped)
  local model = weft.model("repository")
  local root = model:create("Repository", { partial = has_skipped or nil })
  root.features = weft.copy(line.model, model)
  for _, entry in ipairs(entries) do
    root.entries:add(create_entry(model, entry))
  end
  weft.save(model, path, { format = "xmi" })
end

local function read_entry(object)
  if not (object.name and object.key and object.machine and object.machine.start) then
    weft.raise("model/invalid", object, "the entry lacks its name, its key or its machine")
  end
  require("transforms.diagrams.variability.earlier_flow")(object.machine, object.key:find("^sequence ") ~= nil)
  local entry = { name = object.name, key = object.key, group = object.group, machine = object.machine }
  entry.preconditions, entry.postconditions = object.preconditions:toArray(), object.postconditions:toArray()
  entry.black_box = object.blackBox
  if object.component[1] or object.blackBox then
    entry.component = object.component:toArray()
  end
  return entry
end

---@param root weft.Object
---@param names string[]? of the entries wanted; all by default
---@return input.Entry[]
function repository.entries(root, names)
  local chosen = weft.list()
  if root.partial then
    omissions.warn(root, "something in the diagrams when this was saved")
  end
  for _, name in ipairs(names or {}) do
    local found = root.entries:select(function(entry)
      return (entry.name or ""):lower() == name:lower()
    end)
    if #found == 0 then
      local hint = weft.suggest(name, root.entries:collect("name"))
      weft.raise("diagram/unknown-name", root, "no diagram is named '%s'%s", name, hint)
    end
    chosen:addAll(found)
  end
  return (#chosen > 0 and chosen:asSet() or root.entries):collect(read_entry)
end

return repository
