-- A generation rule: checking its definition, the elements that it matches, and the file and text for each.
local Folder = require("weft.generation.folder")
local outermost = require("weft.class_names").outermost
local regions = require("weft.generation.regions")
local tables = require("weft.tables")
local templates = require("weft.template")
local weft = require("weft.base")

---@class weft.GenerationRule
---@field template string|fun(element: any, run: weft.GenerationRun): string relative to the script
---@field from? string a class; without it the rule runs once, on the model
---@field exact? boolean leaves out instances of subclasses
---@field when? fun(element: any, run: weft.GenerationRun): any
---@field target? string|fun(element: any, run: weft.GenerationRun): string under -o; `{name}` stands for a feature
---@field as? string the element's name in the template; `element` by default
---@field variables? table|fun(element: any, run: weft.GenerationRun): table
---@field append? boolean lets several texts share a file
---@field overwrite? boolean false writes a file only if there is none
---@field optional? boolean no warning if nothing matches
---@field language? string for escaping, if not that of the template's name
---@field comment? string|string[] how the markers of protected regions open, and close

---@class weft.CheckedGenerationRule: weft.GenerationRule
---@field name string
---@field position weft.Position
---@field class? weft.Object what `from` names

local FIELD_TYPES = {
  template = "string or function",
  from = "string",
  exact = "boolean",
  when = "function",
  target = "string or function",
  as = "string",
  variables = "table or function",
  append = "boolean",
  overwrite = "boolean",
  optional = "boolean",
  language = "string",
  comment = "string or table",
}

local rules = {}

---@param name string
---@param definition weft.GenerationRule
---@param position weft.Position
---@return weft.CheckedGenerationRule
function rules.check(name, definition, position)
  if type(name) ~= "string" or type(definition) ~= "table" then
    weft.raise("rule/definition", position, "a rule needs a name and a table")
  end
  local rule = { name = name, position = position }
  for field, value in pairs(definition) do
    if not FIELD_TYPES[field] then
      local hint = weft.suggest(tostring(field), tables.keys(FIELD_TYPES))
      weft.raise("rule/definition", position, "rule '%s' has no field '%s'%s", name, field, hint)
    elseif not FIELD_TYPES[field]:find(type(value), 1, true) then
      local format = "'%s' of rule '%s' must be a %s, not a %s"
      weft.raise("rule/definition", position, format, field, name, FIELD_TYPES[field], type(value))
    end
    rule[field] = value
  end
  if not rule.template then
    weft.raise("rule/definition", position, "rule '%s' needs a template", name)
  elseif rule.overwrite == false and not rule.target then
    weft.raise("rule/definition", position, "rule '%s' needs a target for 'overwrite = false'", name)
  end
  return rule
end

---Calls `action` on each element. An error without a place is put at the rule, and any error names the element.
---@param rule weft.CheckedGenerationRule
---@param elements any[]
---@param action fun(element: any)
---@param first? integer
---@param last? integer
function rules.for_each(rule, elements, action, first, last)
  local element
  local succeeded, problem = weft.catch(function()
    for index = first or 1, last or #elements do
      element = elements[index]
      action(element)
    end
  end)
  if succeeded then
    return
  end
  local place = weft.is_object(element) and weft.position(element)
  if place and place.line then
    local note = "%s\n%s:%d:%d: note: in rule '%s', for %s"
    problem.message = note:format(problem.message, place.file, place.line, place.column, rule.name, element)
  end
  if not problem.file then
    weft.raise(problem.id, rule.position, "%s", problem.message)
  end
  weft.raise(problem)
end

---Looks the rules' classes up. A model of another metamodel is refused: it would have every generated file removed.
---@param all weft.CheckedGenerationRule[]
---@param run weft.GenerationRun
---@param packages string[] where a bare class name is looked up; by default, in the first model's own
function rules.resolve(all, run, packages)
  local classes = weft.list()
  for _, rule in ipairs(all) do
    rules.for_each(rule, { rule.from }, function(name)
      if not run.model then
        weft.raise("argument/count", nil, "rule '%s' needs a model, but none was given", rule.name)
      end
      rule.class = #packages > 0 and weft.class(name, table.unpack(packages)) or run.model:class(name)
      classes:add(rule.class)
    end)
  end
  local wanted = classes:collect("ePackage"):collect(outermost):asSet()
  local function suits(model)
    local root = model:root()
    return not root
      or wanted:includes(outermost(weft.class_of(root).ePackage))
      or classes:exists(function(class)
        return #model:all(class) > 0
      end)
  end
  if #wanted > 0 and not weft.list(run.inputs):exists(suits) then
    local root = run.model:root()
    local found, names = weft.class_of(root).ePackage.name, wanted:collect("name"):join(", ")
    weft.raise("rule/wrong-metamodel", root, "this is a model of %s, but the rules are for %s", found, names)
  end
end

---@param rule weft.CheckedGenerationRule
---@param run weft.GenerationRun
---@return any[]
local function candidates(rule, run)
  local class, found = rule.class, nil
  if not class then
    return { run.model or run }
  end
  for _, model in ipairs(run.inputs) do
    local instances = rule.exact and model:allOfType(class) or model:all(class)
    found = found and table.move(instances, 1, #instances, #found + 1, found) or instances
  end
  return found
end

---@param rule weft.CheckedGenerationRule
---@param run weft.GenerationRun
---@return any[]
function rules.matches(rule, run)
  local all, chosen = candidates(rule, run), {}
  rules.for_each(rule, rule.when and all or {}, function(element)
    chosen[#chosen + 1] = rule.when(element, run) and element or nil
  end)
  chosen = rule.when and chosen or all
  if #chosen == 0 and not rule.optional then
    local reason = #all == 0 and "there is no " .. rule.from or "its guard never holds"
    weft.report("rule/no-match", rule.position, "rule '%s' matches nothing: %s", rule.name, reason)
  end
  return chosen
end

---@param pattern string
---@param element weft.Object
---@return string
local function fill_in(pattern, element)
  return (
    pattern:gsub("{([%a_][%w_]*)}", function(feature)
      if element[feature] == nil or element[feature] == "" then
        weft.raise("generation/target", nil, "%s has no %s for the target %s", weft.describe(element), feature, pattern)
      end
      return tostring(element[feature])
    end)
  )
end

---A function from an element to the name of its file inside the output folder.
---@param rule weft.CheckedGenerationRule
---@param run weft.GenerationRun
---@return fun(element: any): string
function rules.namer(rule, run)
  local last_target, last_name
  return function(element)
    local target = rule.target
    if type(target) == "function" then
      target = target(element, run)
    elseif target and rule.from then
      target = fill_in(target, element)
    end
    if type(target) ~= "string" then
      weft.raise("generation/target", nil, "a target must be a path, not %s", tostring(target))
    elseif target ~= last_target then
      last_target = target
      last_name = Folder.inside(target)
        or weft.raise("generation/target", nil, "target %q is no file inside the output folder", target)
    end
    return last_name
  end
end

---A function that writes an element's text for the named file, into the enclosing capture.
---@param rule weft.CheckedGenerationRule
---@param run weft.GenerationRun
---@param file string
---@return fun(element: any)
function rules.renderer(rule, run, file)
  local chosen
  local function protected(id, body)
    local comment = type(rule.comment) == "string" and { rule.comment } or rule.comment
    comment = comment or regions.comment_for(file) or regions.comment_for(weft.path.stem(chosen))
    if not comment then
      local format = "rule '%s' needs 'comment': the comment syntax of %s is not known"
      weft.raise("rule/definition", rule.position, format, rule.name, file)
    end
    return templates.raw(regions.format(tostring(id), tostring(body or ""), comment --[[@as string[] ]]))
  end
  local options = { folder = weft.path.folder(rule.position.file), language = rule.language }
  local function emitter_for(element)
    local extra = type(rule.variables) == "function" and rule.variables(element, run) or rule.variables
    local variables = { model = run.model, run = run, protected = protected }
    for key, value in pairs(type(extra) == "table" and extra or {}) do
      variables[key] = value
    end
    chosen = type(rule.template) == "function" and rule.template(element, run) or rule.template
    return templates.load(chosen --[[@as string]], options):emitter(variables, rule.as or "element")
  end
  local varies, emit = type(rule.variables) == "function" or type(rule.template) == "function", nil
  return function(element)
    emit = not varies and emit or emitter_for(element)
    return emit(element)
  end
end

return rules
