-- What Weft has to say about a model, a user's tests and an array.
local expression = require("transforms.models.parameters.expression")
local weft = require("weft")
local wording = require("transforms.combinatorial.wording")
local words = require("weft.words")

local report = {}

local MATCHES = { ["="] = true, ["!="] = true, ["in"] = true }
local MOST_EXPLAINED = 50
local NOUNS = { "value", "pair", "triple" }

local function warn_of_unknown_values(space, constraint, node)
  local parameter = MATCHES[node.operator] and node[1].kind == "name" and space:parameter(node[1].value)
  for _, operand in ipairs(node) do
    if parameter and operand.kind == "string" and not weft.list(parameter.keys):includes(space:fold(operand.value)) then
      local alias = space:value(parameter, operand.value)
      local hint = alias and ("; constraints see only its first name, '%s'"):format(alias.name)
        or weft.suggest(operand.value, weft.list(parameter.values):collect("name"))
      local format = "%s has no value '%s'%s"
      weft.report("parameters/unknown-value", constraint.where, format, parameter.name, operand.value, hint)
    end
    warn_of_unknown_values(space, constraint, operand)
  end
end

---Warns of values that are empty or repeated, as a stray comma or a pasted list leaves them. Each costs tests.
---@param space parameters.Space
function report.stray_values(space)
  for _, parameter in ipairs(space.parameters) do
    local seen = {}
    for _, value in ipairs(parameter.values) do
      if value.name == "" then
        local format = "%s has an empty value, which is tested like the others"
        weft.report("parameters/odd", parameter.where, format, parameter.name)
      elseif seen[value.name] == value.negative then
        local hint = value.weight > 1 and ("; (%d) is a weight"):format(value.weight) or ""
        local format = "%s has the value '%s' twice, and each is covered%s"
        weft.report("parameters/odd", parameter.where, format, parameter.name, value.name, hint)
      end
      seen[value.name] = value.negative
    end
  end
end

---Warns of text in constraints that is no value of the parameter that it is compared with.
---@param space parameters.Space
function report.typos(space)
  for _, constraint in ipairs(space.constraints:union(space.interactions)) do
    warn_of_unknown_values(space, constraint, constraint.tree)
  end
end

---Warns of each value that no valid row has, with the constraints to blame.
---@param space parameters.Space
---@param values parameters.Value[]
---@param of_features? boolean a feature that is always chosen is nothing to warn of
function report.impossible(space, values, of_features)
  local listed = weft.list(values):reject(function(value)
    return of_features and value.name == "0"
  end)
  for index, value in ipairs(listed) do
    local parameter = value.parameter
    local reasons = index <= MOST_EXPLAINED and space:solver():explain({ row = { [parameter.index] = value.index } })
    local cause = reasons and ", because of" .. wording.constraints(reasons) or ""
    if of_features then
      weft.report("variability/dead", parameter.where, "the feature %s is dead%s", parameter.name, cause)
    else
      weft.report("parameters/impossible", parameter.where, "%s can never occur%s", wording.values({ value }), cause)
    end
  end
end

---What one of the array's tuples is called, such as "pair".
---@param array combinatorial.Array
---@return string
function report.noun(array)
  return array.mixed and "tuple" or NOUNS[array.strength] or ("%d-tuple"):format(array.strength)
end

---@param array combinatorial.Array
---@param count integer
---@return string
function report.tuples(array, count)
  return words.count(count, report.noun(array))
end

---@param array combinatorial.Array
---@param effort? string
---@return string
function report.size(array, effort)
  local count = #array.rows
  if count == array.lower_bound then
    return "optimal"
  end
  local ending = ""
  if array.interrupted then
    ending = "; interrupted"
  elseif array.bundled then
    ending = " without the sub-models"
  elseif effort ~= "high" then
    ending = "; --effort high may find fewer"
  end
  return ("lower bound %s%s"):format(words.number(array.lower_bound), ending)
end

---The lines that say what the seeds cover and lack.
---@param array combinatorial.Array
---@param valid integer how many they are
---@return string[]
function report.coverage(array, valid)
  local covered, lacking = array.seeded_tuples, array.tuples - array.seeded_tuples
  local percent = array.tuples > 0 and 1000 * covered // array.tuples / 10 or 100
  local share = ("%s of %s (%.1f%%)"):format(words.number(covered), report.tuples(array, array.tuples), percent)
  local lines = { ("%s cover%s %s"):format(words.count(valid, "valid test"), valid == 1 and "s" or "", share) }
  for _, tuple in ipairs(array.missing) do
    lines[#lines + 1] = "missing: " .. wording.values(tuple)
  end
  if lacking > #array.missing then
    lines[#lines + 1] = words.number(lacking - #array.missing) .. " missing and not listed; --list sets how many are"
  end
  for _, interaction in ipairs(array.unmet) do
    lines[#lines + 1] = "missing: " .. expression.text(interaction.tree)
  end
  return lines
end

return report
