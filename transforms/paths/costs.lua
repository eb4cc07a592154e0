-- Comparing path plans, by their numbers of tests and steps.
local costs = {}

---@param walks any[][]
---@return paths.Cost
function costs.of(walks)
  local steps = 0
  for _, walk in ipairs(walks) do
    steps = steps + #walk
  end
  return { tests = #walks, steps = steps }
end

---@param a paths.Cost
---@param b paths.Cost
---@param minimise "tests"|"steps" the other breaks ties
---@return boolean
function costs.is_less(a, b, minimise)
  local other = minimise == "tests" and "steps" or "tests"
  return a[minimise] < b[minimise] or a[minimise] == b[minimise] and a[other] < b[other]
end

return costs
