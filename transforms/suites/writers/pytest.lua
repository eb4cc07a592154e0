-- pytest modules, their driver, and the adapter.
local code = require("transforms.suites.writers.code")
local identifiers = require("weft.identifiers")

return code.writer({
  name = "pytest",
  extension = "py",
  template = "templates/suites/python/test.py.tpl",
  step_template = "templates/suites/python/step.py.tpl",
  support = {
    ["adapter.py"] = "templates/suites/python/adapter.py.tpl",
    ["driver.py"] = "templates/suites/python/driver.py.tpl",
  },
  unit = function(suite_name)
    return identifiers.snake(suite_name, "suite")
  end,
  file = function(unit)
    return "test_" .. unit .. ".py"
  end,
  method = identifiers.python_method,
})
