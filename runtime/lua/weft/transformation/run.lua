-- One run of a transformation. Matching creates and traces every target; only then do the bodies run, rule by
-- rule. A lazy rule makes its targets at once but queues its body, so nothing recurses.
local new_trace = require("weft.trace")
local rules = require("weft.transformation.rules")
local store = require("weft.store")
local weft = require("weft.base")

local LAZY_QUEUE = 0

local create, is_object = store.create, weft.is_object

---@class weft.Run
---@field model weft.Model the first source
---@field target weft.Model the first target
---@field models table<string, weft.Model> sources and targets by name
---@field sources weft.Model[]
---@field targets weft.Model[]
---@field profile? table<weft.CheckedRule, {count: integer, seconds: number}>
---@field package transformation weft.Transformation
---@field package links any
---@field package lazy_rules? table<weft.Object, weft.CheckedRule[]|weft.List>
---@field package ends table<any, weft.RuleEnd>
---@field package guarding? weft.CheckedRule the rule whose guard is running
---@field package candidate? weft.Object its source
---@field package warned table<weft.Object, boolean>
local Run = {}
Run.__index = Run

local function model_for(run, rule_end, where)
  if not rule_end.model then
    return run.target
  end
  return run.models[rule_end.model]
    or weft.raise("option/missing", where, "no model is called '%s'; name one with --in or --out", rule_end.model)
end

-- The rule whose guard or body is running, and its source.
local function focus(run)
  local link = run.links:current()
  if run.guarding or not link then
    return run.guarding, run.candidate
  end
  local number, source = run.links:link(link)
  return run.transformation.rules[number], source
end

local function accepts(run, rule, source)
  if rule.from.model and source:eResource() ~= model_for(run, rule.from, rule.position) then
    return false
  end
  local guards = rule.guards
  for index = 1, #guards do
    if not guards[index](source, run) then
      return false
    end
  end
  return true
end

local function timed(cost, action, ...)
  local start = weft.clock()
  local result = action(...)
  cost.seconds = cost.seconds + weft.clock() - start
  return result
end

local function passes(run, rule, source)
  local outer_rule, outer_source = run.guarding, run.candidate
  local accepted
  run.guarding, run.candidate = rule, source
  if run.profile then
    accepted = timed(run.profile[rule], accepts, run, rule, source)
  else
    accepted = accepts(run, rule, source)
  end
  run.guarding, run.candidate = outer_rule, outer_source
  return accepted
end

-- Every rule that accepts the source applies, unless one that extends it does.
local function match(run, source, candidates)
  if #candidates == 1 then
    return passes(run, candidates[1], source) and run.links:instantiate(candidates[1].number, source)
  end
  local accepted, extended = {}, {}
  for _, rule in ipairs(candidates) do
    if passes(run, rule, source) then
      accepted[#accepted + 1] = rule
      for index = 1, #rule.lineage - 1 do
        extended[rule.lineage[index]] = true
      end
    end
  end
  for _, rule in ipairs(accepted) do
    if not extended[rule] then
      run.links:instantiate(rule.number, source)
    end
  end
end

local function link_by(run, source, rule)
  local link = run.links:first_link(source)
  while link and run.links:link(link) ~= rule.number do
    link = run.links:next_link(link)
  end
  return link
end

-- Lazy rules are asked only when no other has applied, or by name.
local function match_lazily(run, source, wanted)
  if not wanted then
    if not run.links:first_link(source) then
      match(run, source, run.lazy_rules[weft.class_of(source)])
    end
  elseif not link_by(run, source, wanted) and run.lazy_rules[weft.class_of(source)]:includes(wanted) then
    match(run, source, { wanted })
  end
end

local function ensure_matched(run, source, wanted)
  if source:eIsProxy() then
    if not run.warned[source] then
      run.warned[source] = true
      local _, referrer = focus(run)
      local format = "the reference to %s is unresolved, so it has no equivalent"
      weft.report("model/unresolved-reference", referrer, format, weft.uri(source))
    end
  elseif run.lazy_rules then
    match_lazily(run, source, wanted)
  end
end

local function equivalent_of(run, source, wanted)
  local target = not wanted and run.links:target(source)
  if target then
    return target
  end
  ensure_matched(run, source, wanted)
  if not wanted then
    return run.links:target(source)
  end
  local link = link_by(run, source, wanted)
  return link and select(3, run.links:link(link))
end

-- Called with a dot, the source would be taken for the run, and nil for the source.
local function check_colon(run, method)
  if getmetatable(run) ~= Run then
    weft.raise("script/error", nil, "write run:%s(...), with a colon", method)
  end
end

local function check_sources(source)
  if type(source) ~= "table" and not weft.is_list(source) then
    weft.raise("script/error", nil, "an object, a list or nil is expected, not the %s %s", type(source), source)
  end
end

---The first target made from an object, by the named rule if given; for a list, those of its items that have one.
---@param source weft.Object|weft.Object[]|nil
---@param rule? string
---@return any
function Run:equivalent(source, rule)
  check_colon(self, "equivalent")
  local wanted = rule and rules.named(self.transformation, rule)
  if source == nil or is_object(source) then
    return source and equivalent_of(self, source, wanted)
  end
  check_sources(source)
  local found, count = {}, 0
  for index = 1, #source do
    local target = equivalent_of(self, source[index], wanted)
    if target then
      count = count + 1
      found[count] = target
    end
  end
  return setmetatable(found, store.array_metatable)
end

---All targets made from an object or from the items of a list, by the named rule if given.
---@param source weft.Object|weft.Object[]|nil
---@param rule? string
---@return weft.List
function Run:equivalents(source, rule)
  check_colon(self, "equivalents")
  local wanted, found = rule and rules.named(self.transformation, rule), weft.list()
  local sources = (source == nil or is_object(source)) and { source } or source
  check_sources(sources)
  for _, object in
    ipairs(sources --[[@as weft.Object[] ]])
  do
    ensure_matched(self, object, wanted)
    local link = self.links:first_link(object)
    while link do
      if not wanted or self.links:link(link) == wanted.number then
        found:addAll(self.links:targets(link))
      end
      link = self.links:next_link(link)
    end
  end
  return found
end

---The object that a target was made from, and the name of the rule that made it.
---@param target weft.Object
---@return weft.Object?, string?
function Run:source(target)
  check_colon(self, "source")
  local link = self.links:origin(target)
  if not link then
    return nil
  end
  local number, source = self.links:link(link)
  return source, self.transformation.rules[number].name
end

---One more target. In a rule's body it is traced to that rule and source.
---@param class string|weft.Object
---@param features? table
---@return weft.Object
function Run:create(class, features)
  check_colon(self, "create")
  self.ends[class] = self.ends[class] or rules.parse_end(class, self.transformation.to)
  local link, _, source = self.links:current(), focus(self)
  local target = create(model_for(self, self.ends[class]), self.ends[class].class, features, source)
  if link then
    self.links:add_target(link, target)
  end
  return target
end

---@param where weft.Where
---@param format string
function Run:fail(where, format, ...)
  check_colon(self, "fail")
  weft.raise("script/failure", where, format, ...)
end

---The trace as a model of metamodels/trace.ecore, rule by rule.
---@return weft.Model
function Run:trace()
  check_colon(self, "trace")
  local model, made = weft.model("urn:weft:trace:1"), {}
  local root = model:create("Trace")
  for link = 1, math.maxinteger do
    local number = self.links:link(link)
    if not number then
      break
    end
    made[number] = (made[number] or weft.list()):add(link)
  end
  for number, links in pairs(made) do
    for _, link in ipairs(links) do
      local _, source = self.links:link(link)
      root.links:add(model:create("Link", {
        rule = self.transformation.rules[number].name,
        source = not weft.is_deleted(source) and source or nil,
        targets = self.links:targets(link):reject(weft.is_deleted),
      }))
    end
  end
  return model
end

-- One function for a rule's own body and those that it inherits.
local function body_of(run, rule)
  local steps = rule.lineage:select(function(step)
    return step.definition.map
  end)
  local body = #steps == 1 and not steps[1].several and steps[1].definition.map
    or function(source, target)
      for _, step in ipairs(steps) do
        step.definition.map(source, step.several and run.links:targets(run.links:current()) or target, run)
      end
    end
  local cost = run.profile and run.profile[rule]
  return cost and function(...)
    cost.count = cost.count + 1
    timed(cost, body, ...)
  end or body
end

local function declare(run, rule)
  local ends = weft.list()
  for _, target in ipairs(rule.definition.abstract and {} or rule.to) do
    ends:add(model_for(run, target, rule.position)):add(target.class)
  end
  run.links:add_rule(rule.definition.lazy, table.unpack(ends))
end

local function match_all(run, objects)
  local matched = rules.by_class(run.transformation, false)
  for _, source in ipairs(objects or {}) do
    match(run, source, matched[source:eClass()])
  end
  local actions = setmetatable({}, {
    __index = function(known, class)
      local candidates = matched[class]
      local is_certain = #candidates == 1 and #candidates[1].guards == 0 and not candidates[1].from.model
      known[class] = is_certain and candidates[1].number
        or #candidates > 0 and function(source)
          match(run, source, candidates)
        end
      return known[class]
    end,
  })
  for _, model in ipairs(objects and {} or run.sources) do
    run.links:match(model, actions)
  end
end

local function perform(run, objects)
  local bodies = {}
  for number, rule in ipairs(run.transformation.rules) do
    declare(run, rule)
    bodies[number] = body_of(run, rule)
  end
  for _, action in ipairs(run.transformation.before) do
    action(run)
  end
  match_all(run, objects)
  for number = 1, #run.transformation.rules do
    run.links:fill(number, bodies, run)
  end
  run.links:fill(LAZY_QUEUE, bodies, run)
  for _, action in ipairs(run.transformation.after) do
    action(run)
    run.links:fill(LAZY_QUEUE, bodies, run)
  end
  for _, model in ipairs(run.targets) do
    run.links:order_roots(model)
  end
end

---@param transformation weft.Transformation
---@param setup {sources: weft.Model[], targets: weft.Model[], objects: weft.Object[]?, profile: boolean?}
---@return weft.Run
return function(transformation, setup)
  local has_lazy = transformation.rules:collect("definition"):exists("lazy")
  local run = setmetatable({
    transformation = transformation,
    sources = setup.sources,
    targets = setup.targets,
    model = setup.sources[1],
    target = setup.targets[1],
    models = weft.list(setup.targets):union(setup.sources):indexBy("name"),
    links = new_trace(),
    lazy_rules = has_lazy and rules.by_class(transformation, true) or nil,
    ends = {},
    warned = {},
    profile = setup.profile and {} or nil,
  }, Run)
  rawset(run, "equivalent", run.links:equivalent_function(Run.equivalent))
  for _, rule in ipairs(run.profile and transformation.rules or {}) do
    run.profile[rule] = { count = 0, seconds = 0 }
  end
  local succeeded, problem = weft.catch(perform, run, setup.objects)
  if not succeeded then
    local rule, source = focus(run)
    local place = source and weft.position(source)
    if rule and not rule.position.built_in then
      local where = place and place.line and ("%s:%d:%d"):format(place.file, place.line, place.column) or "weft"
      problem.message = ("%s\n%s: note: in rule '%s', for %s"):format(problem.message, where, rule.name, source)
    end
    weft.raise(problem)
  end
  return run
end
