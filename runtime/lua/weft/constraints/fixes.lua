-- Applies a validation's fixes in rounds, since one fix can bring on another failure. A fix is tried once an object.
local weft = require("weft.base")

local ROUND_LIMIT = 100

-- An earlier fix of the round may have mended or deleted the object.
local function still_fails(run, constraint, subject)
  local is_gone = constraint.on and subject:eResource() ~= run.model
  if is_gone or constraint.when and not constraint.when(subject, run) then
    return false
  end
  run.constraint, run.subject, run.current_unmet, run.failures = constraint, subject, {}, {}
  local results = table.pack(constraint.check(subject, run))
  return #run.failures > 0 or not results[1] and (results.n > 0 or constraint.on ~= nil)
end

local function fix_round(validation, model, tried)
  local run, count = validation:apply(model), 0
  for _, failure in ipairs(run.failures) do
    local constraint, subject = failure.constraint, failure.subject
    tried[constraint] = tried[constraint] or {}
    if constraint.fix and not tried[constraint][subject] and still_fails(run, constraint, subject) then
      tried[constraint][subject], count = true, count + 1
      constraint.fix(subject, run)
    end
  end
  return count
end

---@param validation weft.Constraints
---@param model weft.Model
---@return integer count
return function(validation, model)
  local tried, total = {}, 0
  for _ = 1, ROUND_LIMIT do
    local count = fix_round(validation, model, tried)
    if count == 0 then
      return total
    end
    total = total + count
  end
  weft.raise("rule/endless-fixes", model.path, "the fixes still bring on new failures after %d rounds", ROUND_LIMIT)
  return total
end
