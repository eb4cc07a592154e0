-- Passes over tests. A pass is an iterator, so that a suite need not be in memory.
local passes = {}

---The function that starts a pass over a list.
---@generic T
---@param items T[]
---@return fun(): (fun(): T?)
function passes.over(items)
  return function()
    local position = 0
    return function()
      position = position + 1
      return items[position]
    end
  end
end

---A pass with only some of the tests.
---@param next_test fun(): suites.Test?
---@param keeps fun(test: suites.Test): any
---@return fun(): suites.Test?
function passes.filter(next_test, keeps)
  return function()
    for test in next_test do
      if keeps(test) then
        return test
      end
    end
    return nil
  end
end

return passes
