-- Rule definitions: checking them, folding in what they extend, and choosing those that suit a class.
local store = require("weft.store")
local tables = require("weft.tables")
local weft = require("weft.base")

local rules = {}

---@class weft.Rule
---@field from? string|weft.Object the class of its sources; `NAME!Class` takes them from one model only
---@field to? string|weft.Object|(string|weft.Object)[] the class of its target, or those of several
---@field when? fun(source: weft.Object, run: weft.Run): any
---@field map? fun(source: weft.Object, target: any, run: weft.Run)
---@field exact? boolean objects of subclasses do not match
---@field lazy? boolean it applies only to objects whose equivalent is asked for
---@field abstract? boolean it applies only through the rules that extend it
---@field extends? string|string[]

---@class weft.RuleEnd
---@field class weft.Object
---@field model? string

---@class weft.CheckedRule
---@field name string
---@field number integer
---@field position weft.Position
---@field from weft.RuleEnd
---@field to weft.RuleEnd[]
---@field several boolean whether `map` gets an array of targets
---@field lineage weft.List the rules that it extends, most general first, and then itself
---@field guards weft.List those of its lineage
---@field definition weft.Rule

local FIELDS = {
  from = "string userdata",
  to = "string userdata table",
  when = "function",
  map = "function",
  exact = "boolean",
  lazy = "boolean",
  abstract = "boolean",
  extends = "string table",
}

local function refuse(format, ...)
  return weft.raise("rule/definition", nil, format, ...)
end

---Refuses a field that `types` lacks, or that has a type which it does not list.
---@param owner string
---@param given table
---@param types table<string, string>
function rules.check_fields(owner, given, types)
  for field, value in pairs(given) do
    if not types[field] then
      local names = tables.keys(types)
      local hint = weft.suggest(tostring(field), names)
      hint = hint ~= "" and hint or "; it takes " .. table.concat(names, ", ")
      refuse("%s has no field '%s'%s", owner, field, hint)
    elseif not types[field]:find(type(value), 1, true) then
      refuse("'%s' of %s cannot be a %s", field, owner, type(value))
    end
  end
end

---@param value any
---@return weft.List
function rules.as_list(value)
  return weft.list(type(value) == "table" and value or { value })
end

---@param name string|weft.Object
---@param packages string[]
---@return weft.RuleEnd
function rules.parse_end(name, packages)
  local model, class = tostring(name):match("^([%w_-]+)!(.+)$")
  return { class = weft.class(class or name, table.unpack(packages)), model = model }
end

local function inherit(rule, parent)
  rule.from = rule.from or parent.from
  if not store.inherits(rule.from.class, parent.from.class) then
    refuse("rule '%s' cannot extend '%s': its source is no %s", rule.name, parent.name, parent.from.class.name)
  end
  for index, target in ipairs(parent.to) do
    rule.to[index] = rule.to[index] or target
    if not store.inherits(rule.to[index].class, target.class) then
      refuse("rule '%s' cannot extend '%s': its target is no %s", rule.name, parent.name, target.class.name)
    end
  end
  rule.several = rule.several or (rule.definition.to == nil and parent.several)
  rule.lineage = rule.lineage:union(parent.lineage):asSet()
end

---@param transformation weft.Transformation
---@param name string
---@param definition weft.Rule
---@return weft.CheckedRule
function rules.check(transformation, name, definition)
  if type(name) ~= "string" or type(definition) ~= "table" then
    refuse('a rule takes a name and a table, as in rules:rule("Name", { ... })')
  elseif transformation.by_name[name] then
    refuse("rule '%s' is already defined on line %d", name, transformation.by_name[name].position.line)
  end
  rules.check_fields(("rule '%s'"):format(name), definition, FIELDS)
  local rule = {
    name = name,
    number = #transformation.rules + 1,
    position = weft.caller(),
    definition = definition,
    from = definition.from and rules.parse_end(definition.from, transformation.from),
    to = rules.as_list(definition.to):collect(function(class)
      return rules.parse_end(class, transformation.to)
    end),
    several = type(definition.to) == "table",
    lineage = weft.list(),
  }
  for _, parent in ipairs(rules.as_list(definition.extends)) do
    inherit(rule, rules.named(transformation, parent))
  end
  if not rule.from then
    refuse("rule '%s' needs 'from', the class of its sources", name)
  end
  for _, target in ipairs(definition.abstract and {} or rule.to) do
    if target.class.abstract or target.class.interface then
      refuse("rule '%s' cannot make a %s, which is abstract", name, target.class.name)
    end
  end
  rule.guards = rule.lineage:add(rule):collect("definition"):collect("when")
  return rule
end

---@param transformation weft.Transformation
---@param name string
---@return weft.CheckedRule
function rules.named(transformation, name)
  return transformation.by_name[name]
    or refuse("no rule is called '%s'%s", name, weft.suggest(name, transformation.rules:collect("name")))
end

---A table from each EClass to the matched, or the lazy, rules that could apply to its objects.
---@param transformation weft.Transformation
---@param lazy boolean
---@return table<weft.Object, weft.CheckedRule[]|weft.List>
function rules.by_class(transformation, lazy)
  return setmetatable({}, {
    __index = function(known, class)
      known[class] = transformation.rules:select(function(rule)
        local definition = rule.definition
        if definition.abstract or (definition.lazy or false) ~= lazy then
          return false
        end
        return class == rule.from.class or not definition.exact and store.inherits(class, rule.from.class)
      end)
      return known[class]
    end,
  })
end

return rules
