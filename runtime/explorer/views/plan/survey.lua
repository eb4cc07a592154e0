-- What the page learns of a plan after each edit: the findings of `weft plan check`, the tree with reuse resolved, and
-- what the plan's names can mean.
local data = require("transforms.plans.data")
local elements = require("transforms.plans.elements")
local plans = require("weft.plans")
local texts = require("transforms.plans.texts")
local tree = require("transforms.plans.tree")
local weft = require("weft")

local SHOWN_RECORDS = 200

local function findings(report, ids)
  local found = {}
  for index, finding in ipairs(report:findings()) do
    found[index] = { severity = finding.severity, message = finding.message, file = finding.file, line = finding.line }
    found[index].id = ids[finding.element or false]
  end
  return found
end

local function parts(plan, node, ids)
  local part =
    { name = node.name, id = ids[node.object], class = node.derived and "Case" or weft.class_name(node.object) }
  part.derived, part.reused, part.children = node.derived and true, ids[node.layers[#node.layers - 1] or false], {}
  for index, child in ipairs(node.children) do
    part.children[index] = parts(plan, child, ids)
  end
  return part
end

-- By the shortest name that means each in the main file.
local function behaviour(plan, ids)
  local found, all = {}, weft.list(plan:tiers(plan.files[1].model:root())):flatten()
  local meanings = all
    :collect(function(file)
      return file.model:all("steps.Pool"):collect("elements")
    end)
    :select("name")
  local namesakes = meanings:groupBy("name")
  for index, element in ipairs(meanings) do
    local pool, class = element:eContainer().name or "", weft.class_name(element)
    local entry = { id = ids[element], class = class, pool = pool, name = element.name, inputs = {} }
    entry.reference = namesakes[element.name][2] and pool .. "/" .. element.name or element.name
    entry.says = class ~= "Group" and elements.describe(plan, element).says or nil
    for place, input in ipairs(elements.inputs(plan, element)) do
      entry.inputs[place] = { name = input.name, value = input.value }
    end
    found[index] = entry
  end
  return found
end

local function records(plan, pool, ids)
  local read = data.read(plan, pool)
  local fields, rows = weft.list(read.fields), {}
  for index = 1, pool.file and math.min(#read.choices, SHOWN_RECORDS) or 0 do
    rows[#rows + 1] = not weft.is_object(read.choices[index].where)
        and fields:collect(function(field)
          return field.secret and texts.MASK or read.choices[index].values[field.key] or ""
        end)
      or nil
  end
  return { id = ids[pool], name = read.name, fields = fields:collect("name"), rows = rows, count = #read.choices }
end

---@param plan plans.Plan
---@param ids table<weft.Object, string>
---@return table
return function(plan, ids)
  local survey = { findings = findings(plans.check(plan), ids) }
  survey.projects = plan:all("structure.Project"):collect(function(project)
    return parts(plan, tree.of(plan, project), ids)
  end)
  survey.data = plan:all("data.Data"):collect(function(pool)
    return records(plan, pool, ids)
  end)
  survey.requirements = plan:all("plan.Requirement"):collect("name")
  survey.elements = plan.files[1].model:root() and behaviour(plan, ids) or {}
  return survey
end
