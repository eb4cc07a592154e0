-- Model to model. See docs/rules.md.
local idle = require("weft.idle")
local models = require("weft.models")
local perform = require("weft.transformation.run")
local rules = require("weft.transformation.rules")
local weft = require("weft.base")

---@class weft.Transformation: weft.Job
---@field from weft.Object[] the packages of bare source class names
---@field to weft.Object[]
---@field in_place? boolean
---@field rules weft.List
---@field by_name table<string, weft.CheckedRule>
---@field before fun(run: weft.Run)[]
---@field after fun(run: weft.Run)[]
local Transformation = {}
Transformation.__index = Transformation

---@param name string
---@param definition weft.Rule
function Transformation:rule(name, definition)
  self.by_name[name] = rules.check(self, name, definition)
  self.rules:add(self.by_name[name])
end

---@param action fun(run: weft.Run) runs before any rule is matched
function Transformation:pre(action)
  table.insert(self.before, action)
end

---@param action fun(run: weft.Run) runs after every rule
function Transformation:post(action)
  table.insert(self.after, action)
end

---@param source weft.Model|weft.Model[]|weft.Object[] a model, several, or just the objects to match
---@param options? {target: weft.Model?, targets: weft.Model[]?, profile: boolean?}
---@return weft.Model target the first
---@return weft.Run run
function Transformation:apply(source, options)
  idle.apply()
  options = options or {}
  local given = weft.list(weft.is_model(source) and { source } or source)
  local objects = not weft.is_model(given[1]) and given or nil
  local sources = objects and weft.list({ objects[1] and objects[1]:eResource() }) or given
  local targets = weft.list(options.targets or { options.target }):toArray()
  if self.in_place then
    targets:insert(1, sources[1])
  elseif #targets == 0 then
    targets:add(weft.model(table.unpack(self.to)))
  end
  local run = perform(self, { sources = sources, objects = objects, targets = targets, profile = options.profile })
  return run.target, run
end

local function report_profile(self, run)
  weft.log("%10s %10s  %s", "seconds", "matches", "rule")
  local slowest_first = self.rules:sortBy(function(rule)
    return -run.profile[rule].seconds
  end)
  for _, rule in ipairs(slowest_first) do
    weft.log("%10.3f %10d  %s", run.profile[rule].seconds, run.profile[rule].count, rule.name)
  end
end

local function check_inputs(self, inputs)
  if #inputs == 0 then
    weft.raise("argument/count", nil, "a transformation needs a model: weft run SCRIPT.lua MODEL")
  end
  local function could_match(model)
    local matched = rules.by_class(self, false)
    for _, class in model:objects() do
      if matched[class][1] then
        return true
      end
    end
  end
  local root = inputs[1]:root()
  if root and #self.from > 0 and not weft.list(inputs):exists(could_match) then
    local package, wanted = weft.class_of(root).ePackage, weft.list(self.from)
    if not wanted:union(wanted:closure("eSubpackages")):includes(package) then
      local format, names = "this is a model of %s, but the rules are for %s", wanted:collect("name"):join(", ")
      weft.raise("rule/wrong-metamodel", root, format, package.name, names)
    end
    weft.report("rule/no-match", inputs[1].path, "no rule is for the class of any of its objects")
  end
end

---Runs the rules on the inputs and saves nothing.
---@param context weft.Context
---@param outputs {name: string?, path: string?}[]
---@return weft.Run
function Transformation:transform(context, outputs)
  check_inputs(self, context.inputs)
  local targets = {}
  for index, output in ipairs(outputs) do
    targets[index] = weft.model(table.unpack(self.to))
    targets[index].name = output.name
    if output.path then
      models.place(targets[index], output.path)
    end
  end
  local _, run = self:apply(context.inputs, { targets = targets, profile = context.options.profile })
  if run.profile then
    report_profile(self, run)
  end
  return run
end

-- The first one is the input itself if the transformation works in place.
local function outputs_of(self, context)
  local outputs = weft.list(context.named_outputs):toArray()
  if self.in_place and context.options.in_place then
    outputs:insert(1, { path = context.inputs[1] and context.inputs[1].path })
  elseif context.output or #outputs == 0 or self.in_place then
    outputs:insert(1, { path = context.output })
  end
  return outputs
end

local function count_stale(run, outputs, format)
  local stale = 0
  for index, output in ipairs(outputs) do
    local path = output.path or weft.raise("option/missing", nil, "give -o: the file to check")
    if weft.read_output(path) ~= weft.serialize(run.targets[index], format, path) then
      weft.log("%s is stale", path)
      stale = stale + 1
    end
  end
  return stale
end

---@param context weft.Context
---@return string[]
function Transformation:outputs(context)
  return outputs_of(self, context):collect("path"):including(context.options.trace)
end

---@param context weft.Context
---@return integer status
function Transformation:execute(context)
  if context.options.in_place and not self.in_place then
    weft.raise("option/conflict", nil, "--in-place is for a transformation with in_place = true")
  end
  local outputs = outputs_of(self, context)
  local run = self:transform(context, { table.unpack(outputs, self.in_place and 2 or 1) })
  if self.in_place and outputs[1].path then
    models.place(run.target, outputs[1].path)
  end
  if context.options.check then
    return count_stale(run, outputs, context.options.format) > 0 and 1 or 0
  end
  for index, output in ipairs(outputs) do
    local is_input = index == 1 and context.options.in_place
    local format = context.options.format or is_input and run.target.format or nil
    weft.save(run.targets[index], output.path, { format = format })
  end
  if context.options.trace then
    weft.save(run:trace(), context.options.trace)
  end
  return 0
end

local function packages(names)
  return rules.as_list(names):collect(function(name)
    return weft.is_object(name) and name or weft.metamodel(name)
  end)
end

---@param options? {from: any, to: any, in_place: boolean?} `from` and `to` name a package or several
---@return weft.Transformation
return function(options)
  idle.define("transformation")
  options = options or {}
  local names = "string table userdata"
  rules.check_fields("a transformation", options, { from = names, to = names, in_place = "boolean" })
  return setmetatable({
    from = packages(options.from),
    to = packages(options.to or options.in_place and options.from or nil),
    in_place = options.in_place,
    rules = weft.list(),
    by_name = {},
    before = {},
    after = {},
  }, Transformation)
end
