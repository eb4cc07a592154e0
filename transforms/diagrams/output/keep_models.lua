-- --keep: each model on the way from a diagram to its tests, as XMI and as DOT.
local Figures = require("transforms.suites.figures")
local identifiers = require("weft.identifiers")
local tree = require("transforms.models.features.tree")
local weft = require("weft")

local keep = {}

local LONGEST_STEM = 60

local function stem_maker(folder)
  local numbered = identifiers.numbering()
  return function(name)
    local first = name:lower():gsub("[^%w]+", "-"):sub(1, LONGEST_STEM):match("%w.*%w") or "diagram"
    return weft.path.join(folder, numbered(first))
  end
end

local function save_machine(model, stem)
  weft.save(model, stem .. ".xmi")
  weft.save(model, stem .. ".dot")
end

---@param folder string
---@param paths string[] of files that hold Mealy machines
function keep.machines(folder, paths)
  local stem_for = stem_maker(folder)
  for _, path in ipairs(paths) do
    save_machine(weft.load(path), stem_for(weft.path.stem(path)) .. ".mealy")
  end
end

---Saves models before those that refer to them.
---@param folder string
---@param unfolder input.Unfolder
---@param entries input.Entry[]
---@param results diagrams.Result[]
function keep.diagrams(folder, unfolder, entries, results)
  local resolved = weft.list(results):select("product"):indexBy("entry")
  local stem_for, features = stem_maker(folder), unfolder.line.model
  if unfolder.line.varies then
    local variables = { model = features, features = tree.features(features) }
    weft.save(features:eResource(), weft.path.join(folder, "features.xmi"))
    weft.write(weft.path.join(folder, "features.dot"), weft.render("templates/diagrams/features.dot.tpl", variables))
  end
  for _, entry in ipairs(entries) do
    local stem, activity = stem_for(entry.name), unfolder:activity(entry.diagram)
    if activity and activity ~= entry.diagram then
      weft.save(activity:eResource(), stem .. ".activity.xmi")
    end
    if activity then
      weft.write(stem .. ".activity.dot", Figures.render(activity))
    end
    weft.save(entry.machine:eResource(), stem .. ".flow.xmi")
    weft.write(stem .. ".flow.dot", weft.render("templates/diagrams/flow.dot.tpl", { flow = entry.machine }))
    save_machine(entry.family.design.mealy().machine:eResource(), stem .. ".mealy")
    if resolved[entry] then
      save_machine(resolved[entry].design.mealy().machine:eResource(), stem .. ".product.mealy")
    end
  end
end

return keep
