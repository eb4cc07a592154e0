-- A pass over a suite's tests, with only some of them.

---@param next_test fun(): suites.Test?
---@param keeps fun(test: suites.Test): any
---@return fun(): suites.Test?
return function(next_test, keeps)
  return function()
    for test in next_test do
      if keeps(test) then
        return test
      end
    end
    return nil
  end
end
