-- Finds what is wrong with a plan. Most faults are noted by the code that meets them, so this unfolds everything once,
-- along every branch, without listing any test.
local data = require("transforms.plans.data")
local elements = require("transforms.plans.elements")
local engines = require("transforms.plans.engines")
local one_line = require("weft.strings").one_line
local parameters = require("transforms.plans.parameters")
local tables = require("weft.tables")
local tree = require("transforms.plans.tree")
local unfold = require("transforms.plans.unfold")
local values = require("transforms.plans.values")
local weft = require("weft")

local RULES = {
  { "dangling", "Every name and file that the plan refers to exists." },
  { "circular", "Nothing reuses, starts from, calls or is defined by itself." },
  { "unbound", "Every parameter, input and derived step has a value or a binding." },
  { "duplicate", "A name means one thing." },
  { "malformed", "Each construct is written as its kind must be." },
  { "unsupported", "The engines can carry out every action and validation in use." },
  { "empty", "Every part gives a test, and every test has a step." },
  { "unused", "Every binding and renaming applies, and every requirement is covered." },
}

local USUAL_ENGINES = { "selenium", "playwright" }

local check = {}

local function check_object(plan, object)
  if object:isKindOf("Named") and not (object.name or ""):find("%S") and not object:isKindOf("Group") then
    local class = weft.class_name(object)
    plan:complain(object, "malformed", 'a %s needs a name: %s "name" { … }', class, class)
  elseif object:isKindOf("Primitive") then
    elements.describe(plan, object)
  elseif object:isKindOf("Data") then
    data.read(plan, object)
  elseif object:isKindOf("Part") then
    parameters.of(plan, object)
    if object:isKindOf("Suite") and not object.from and (object.bindings[1] or object.afterwards[1]) then
      plan:complain(object, "malformed", "'bindings' and 'afterwards' are for a suite that comes 'from' a file")
    elseif object:isKindOf("Project") and not (object.timeout > 0 and object.timeout <= 86400) then
      plan:complain(object, "malformed", "'timeout' takes seconds, more than 0 and up to 86,400")
    end
  end
end

-- Groups that no test uses are not unfolded, so their references are followed here.
local function check_group(plan, group, state, depth)
  state[group] = "open"
  for _, reference in ipairs(group:eAllContents():selectByKind("Reference")) do
    local element = reference.name and plan:find(reference, "element", reference.name)
    if element and state[element] == "open" then
      plan:complain(reference, "circular", "the group '%s' uses itself", element.name)
    elseif element and element:isKindOf("Group") and not state[element] and depth < 100 then
      check_group(plan, element, state, depth + 1)
    end
  end
  state[group] = "done"
end

---Notes the faults that need no test to be unfolded.
---@param plan plans.Plan
function check.files(plan)
  local state = {}
  for _, file in ipairs(plan.files) do
    for object in file.model:objects() do
      check_object(plan, object)
    end
    for _, group in ipairs(file.model:all("plan.steps.Pool"):collect("elements"):selectByKind("Group")) do
      if not state[group] then
        check_group(plan, group, state, 1)
      end
    end
    for kind, by_name in pairs(file.defined) do
      for name, found in pairs(by_name) do
        if found[2] and (kind ~= "element" or found[1]:eContainer() == found[2]:eContainer()) then
          plan:complain(found[2], "duplicate", "the %s '%s' is defined twice", kind, found[2].name or name)
        end
      end
    end
  end
end

local function check_scenario(plan, node, checked)
  local own = values.of(plan, node)
  local script = unfold(plan, node, own)
  for _, name in ipairs(own.names) do
    own.listed(name.key)
  end
  for _, dimension in ipairs(own.dimensions) do
    if not dimension.choices[1] then
      plan:complain(node.object, "empty", "'%s' has no record for '%s'", dimension.name, node.name)
    end
  end
  if tree.is_empty(node) then
    plan:warn(node.object, "empty", "'%s' has no steps", node.name)
  end
  for _, call in ipairs(script.calls) do
    if checked.elements[call.where] ~= call.element then
      checked.elements[call.where] = call.element
      checked.calls[#checked.calls + 1] = { element = call.element, where = call.where }
    end
  end
  checked.dimensions[node], checked.pairwise[node] = own.dimensions, own.pairwise or nil
end

local function check_whole(plan, scenarios)
  local covered, paths = {}, {}
  for _, setting in ipairs(plan.settings) do
    if not plan:memo("keys read")[setting.key] and not setting.key:find("^browser") then
      local names = weft.list(plan:memo("current").names):collect("name"):excluding(setting.name)
      local format = "nothing uses the value '%s' that is set%s"
      weft.report("plan/unused-value", plan.path, format, setting.name, weft.suggest(setting.name, names))
    end
  end
  for _, node in ipairs(scenarios) do
    if paths[node.path] then
      plan:complain(node.object, "duplicate", "two parts have the path '%s'", node.path)
    end
    paths[node.path] = true
    tables.set(node.covers, covered)
  end
  for _, requirement in ipairs(plan.files[1].model:all("plan.Requirement")) do
    if not covered[requirement] then
      plan:warn(requirement, "unused", "no test covers '%s'", requirement.name)
    end
  end
  for _, part in ipairs(plan.files[1].model:all("plan.structure.Reusing")) do
    for _, renaming in ipairs(plan:assignments(part, "renames")) do
      if not plan:memo("renamed")[renaming] then
        plan:warn(part, "unused", "nothing under '%s' uses '%s'", part.name, renaming.name)
      end
    end
  end
end

---What checking has learnt on its way.
---@class plans.Checked
---@field calls {element: plans.Element, where: weft.Object}[] along every branch
---@field elements table<weft.Object, plans.Element> by reference
---@field dimensions table<plans.Node, plans.Dimension[]> by scenario
---@field pairwise table<plans.Node, boolean>

---Notes every fault that does not depend on an engine in `plan.report`, once.
---@param plan plans.Plan
---@return plans.Checked
function check.plan(plan)
  local known = plan:memo("checked")
  if not known.calls then
    known.calls, known.elements, known.dimensions, known.pairwise = {}, {}, {}, {}
    for _, rule in ipairs(RULES) do
      plan.report:rule(rule[1], rule[2])
    end
    check.files(plan)
    local scenarios = plan.root and tree.scenarios(plan.root) or {}
    for _, node in ipairs(scenarios) do
      check_scenario(plan, node, known)
    end
    if plan.root and not scenarios[1] then
      plan:warn(plan.project, "empty", "'%s' has no case", plan.root.name)
    elseif plan.root then
      check_whole(plan, scenarios)
    end
  end
  return known
end

---Notes the calls that an engine cannot carry out.
---@param plan plans.Plan
---@param engine plans.Engine
---@param calls {element: plans.Element?, where: weft.Object}[]
---@param severity "complain"|"warn"
function check.engine(plan, engine, calls, severity)
  for _, call in ipairs(engine.elements and calls or {}) do
    local element = assert(call.element)
    if not (engine.elements[element.name] or engines.code_for(engine, element)) then
      local format = "the engine %s lacks '%s'; give that %s a Code \"%s\", or extend the engine"
      local noun = element.validation and "validation" or "action"
      local base = engine.names[#engine.names]
      plan[severity](plan, call.where, "unsupported", format, engine.name, element.name, noun, base)
    end
  end
end

---@param plan plans.Plan
---@param names? string[] of engines; else the project's, else the usual ones, whose lacks are then warnings
---@return findings.Report
function check.all(plan, names)
  local calls, chosen = check.plan(plan).calls, weft.list(names):collect(engines.load)
  local declared = plan.project and plan.project.engines or {}
  for _, name in ipairs(chosen[1] and {} or declared) do
    local known = engines.built_in()
    if known:includes(name) then
      chosen:add(engines.load(name))
    else
      plan:complain(plan.project, "dangling", "there is no built-in engine '%s'; there are %s", name, known:join(", "))
    end
  end
  for _, engine in ipairs(chosen[1] and chosen or weft.list(USUAL_ENGINES):collect(engines.load)) do
    check.engine(plan, engine, calls, chosen[1] and not engine.lenient and "complain" or "warn")
  end
  plan.report:sort()
  return plan.report
end

---Stops if an error has been found, after printing the findings.
---@param plan plans.Plan
function check.insist(plan)
  if plan.report:status() ~= 0 then
    plan.report:sort()
    for _, finding in ipairs(plan.report:findings()) do
      local where = { file = finding.file, line = finding.line, column = finding.column }
      local diagnostic = weft.diagnostic("plan/finding", where, "%s [%s]", one_line(finding.message), finding.rule.id)
      diagnostic.severity = finding.severity
      weft.report(diagnostic)
    end
    weft.raise("plan/invalid", plan.path, "the plan has %s", plan.report:summary())
  elseif not plan.root then
    weft.raise("file/wrong-kind", plan.path, "this file has no Project")
  end
end

return check
