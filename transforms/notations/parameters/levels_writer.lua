-- A hierarchy of levels as the text of a .levels file.
local weft = require("weft")

-- What would end a name early, or pass for the notation's own marks.
local MARKS = { "[,|;:\n]", "%->", "%s#%s", "^[%s~#[(]", "%s$", "^%*?$", "%(%s*%d+%s*%)$" }

local function checked(owner, name)
  for _, mark in ipairs(MARKS) do
    if (name or ""):find(mark) then
      weft.raise("format/unsuitable", owner, "a .levels file cannot hold the name '%s'", name or "")
    end
  end
  return name
end

local function joined(owner, names, separator)
  for _, name in ipairs(names) do
    checked(owner, name)
  end
  return names:join(separator)
end

local function value_text(value)
  local names = joined(value, weft.list({ value.name or "" }):union(value.aliases), " | ")
  local weight = value.weight > 1 and (" (%d)"):format(value.weight) or ""
  return (value.negative and "~" or "") .. names .. weight
end

local function tuple_text(tuple)
  local cells = tuple.choices:collect(function(choice)
    return #choice.values > 0 and joined(choice, choice.values, "|") or "*"
  end)
  return "(" .. cells:join(", ") .. ")"
end

local function add_refinement(lines, refinement)
  local targets = joined(refinement, refinement.targets, ", ")
  lines:add(("  refine %s -> %s"):format(checked(refinement, refinement.parameter), targets))
  for _, value in ipairs(refinement.values) do
    lines:add(("    %s -> %s"):format(checked(value, value.value), value.tuples:collect(tuple_text):join(", ")))
  end
end

local function add_scope(lines, scope, indent)
  lines:add(scope.strength > 0 and ("%sstrength %d"):format(indent, scope.strength) or nil)
  lines:add(scope.tests and ("%stests %s"):format(indent, scope.tests))
  for _, constraint in ipairs(scope.constraints) do
    lines:add(("%s%s;"):format(indent, constraint.expression))
  end
  for _, decision in ipairs(scope.decisions) do
    local replacement = decision.verdict == "replace"
      and (decision.replacement or weft.raise("refinement/decision", decision, "the decision has no replacement")).expression
    lines:add(("%s%s -> %s;"):format(indent, decision.conjunct, replacement or decision.verdict))
  end
end

local function add_level(lines, level)
  local refines = level.refines and " refines " .. level.refines.name or ""
  lines:add("level " .. checked(level, level.name) .. refines)
  lines:add(level.model and "  model " .. level.model)
  for _, parameter in ipairs(level.parameters) do
    if parameter.strength > 0 then
      local format = "a .levels file has no place for the strength of %s, which is left out"
      weft.report("format/left-out", parameter, format, parameter.name)
    end
    lines:add(("  %s: %s"):format(checked(parameter, parameter.name), parameter.values:collect(value_text):join(", ")))
  end
  for _, refinement in ipairs(level.refinements) do
    add_refinement(lines, refinement)
  end
  add_scope(lines, level, "  ")
  for _, operation in ipairs(level.operations) do
    lines:addAll({ "", "  operation " .. checked(operation, operation.name) })
    add_scope(lines, operation, "    ")
  end
  lines:add("")
end

---@param hierarchy weft.Object
---@return string
return function(hierarchy)
  local lines = weft.list()
  for _, level in ipairs(hierarchy.levels) do
    add_level(lines, level)
  end
  return lines:join("\n")
end
