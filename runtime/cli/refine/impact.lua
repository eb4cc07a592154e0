-- weft refine impact: what a change does to the constraints and tests of every level and branch.
local alerts = require("transforms.combinatorial.refinement.alerts")
local compare = require("transforms.combinatorial.refinement.changes")
local constraints = require("transforms.combinatorial.refinement.constraints")
local create_views = require("transforms.combinatorial.refinement.views")
local open_session = require("runtime.cli.refine.session")
local tree = require("transforms.models.conditions.tree")
local weft = require("weft")
local words = require("weft.words")

-- "P=v" is one value, and "v" that of every parameter that has it.
local function forbidden_values(space, text)
  local name, rest = text:match("^%s*%[?(.-)%]?%s*=%s*(.*%S)")
  local parameter = name and space:parameter(name)
  return weft.list(parameter and { parameter } or space.parameters):collect(function(candidate)
    return space:value(candidate, parameter and (rest:match('^"(.*)"$') or rest) or text)
  end)
end

-- The first level that has all the values and parameters of the change.
local function level_to_change(session)
  local options = session.options
  local function fits(level)
    local has_values = weft.list(options.forbid):forAll(function(text)
      return #forbidden_values(level.space, text) > 0
    end)
    return has_values
      and weft.list(options.add):union(options.drop or {}):forAll(function(text)
        return (weft.try(level.space.condition, level.space, text))
      end)
  end
  return session:level() or session.levels:any(fits) or session.levels[1]
end

local function change_of(session)
  local options, level = session.options, level_to_change(session)
  local space = level.space
  local change = { level = level, operation = session:operation(), added = weft.list(), dropped = weft.list() }
  if change.operation and not level.operations:includes(change.operation) then
    weft.raise("option/value", nil, "%s has no operation %s; give --level", level.name, change.operation)
  end
  for _, text in ipairs(options.forbid or {}) do
    local values = forbidden_values(space, text)
    if #values == 0 then
      local names = space.parameters:collect("values"):collect("name")
      local format = "%s has no value '%s'%s"
      weft.raise("option/value", nil, format, level.name, text, weft.suggest(text:match("[^=%s]*$"), names))
    end
    for _, value in ipairs(values) do
      change.added:add(space:condition(constraints.with_value(value.parameter, "!=", value.index), "--forbid"))
    end
  end
  for _, text in ipairs(options.add or {}) do
    change.added:add(space:condition(text, "--add"))
  end
  for _, text in ipairs(options.drop or {}) do
    for _, conjunct in ipairs(tree.conjuncts(space:condition(text, "--drop").tree)) do
      change.dropped:add(space:condition(conjunct, "--drop"))
    end
  end
  return change
end

local function changed_views(session, paths, options)
  local has_change = options.forbid or options.add or options.drop
  if (paths[2] == nil) == (has_change == nil) then
    weft.raise("option/conflict", nil, "give either the changed file too, or --forbid, --add or --drop")
  elseif paths[2] then
    return open_session(paths[2], options).views, session:selected()
  end
  local change = change_of(session)
  local views = create_views(session.levels, options.strength, change)
  views:all()
  for _, condition in ipairs(change.dropped) do
    if not views:applies(condition) then
      weft.raise("option/value", nil, "%s is no conjunct of %s", condition.text, change.level.name)
    end
  end
  return views, session.views:all()
end

local function add_lines(lines, view, impact, lack)
  local missing = impact.missing
  local is_affected = #impact.values + #impact.constraints + #impact.tests > 0 or (missing or 0) > 0
  local tests = ("%d of %s affected"):format(#impact.tests, words.count(impact.count, "test"))
  lines:add(("%s: %s"):format(view.name, is_affected and tests or "not affected"))
  for _, value in ipairs(impact.values) do
    lines:add(("  %-9s %s = %s"):format(value.change, value.parameter, value.value))
  end
  for _, constraint in ipairs(impact.constraints) do
    local from = constraint.from and constraint.from ~= constraint.text and ", from " .. constraint.from or ""
    lines:add(("  %-9s %s%s"):format(constraint.change, constraint.text, from))
  end
  for _, test in ipairs(impact.tests) do
    lines:add(("  %-9s %s: %s"):format(test.change, test.id, test.reason))
  end
  local coverage = lack and "  the tests that stay valid lack " .. lack or "  no test is valid any more"
  lines:add(is_affected and missing ~= 0 and coverage or nil)
  return is_affected
end

local function folded_name(view)
  return weft.casefold(view.name)
end

---@param paths string[]
---@param options table
---@return integer status
return function(paths, options)
  local session = open_session(paths[1], options)
  local views, old_views = changed_views(session, paths, options)
  local new_views, lines, data, status = views:all():indexBy(folded_name), weft.list(), weft.list(), 0
  local function add_whole(view, change)
    lines:add(("%s: %s"):format(view.name, change))
    data:add({ level = view.level.name, operation = view.operation, change = change })
    status = 1
  end
  for _, old in ipairs(old_views) do
    local new = new_views[folded_name(old)]
    if new then
      local impact, lack = compare(session.test_sets:get(old), new)
      data:add(impact)
      status = add_lines(lines, new, impact, lack) and 1 or status
    else
      add_whole(old, "removed")
    end
  end
  local known = session.views:all():indexBy(folded_name)
  for _, view in ipairs(views:all()) do
    if not known[folded_name(view)] then
      add_whole(view, "added")
    end
  end
  session:write(lines, data)
  for _, level in ipairs(views.levels) do
    session.warn(alerts.of_level(views, level))
  end
  return status
end
