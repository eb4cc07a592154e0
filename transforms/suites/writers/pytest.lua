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
  spelling = identifiers.snake,
  file = "test_%s.py",
  method = identifiers.python_method,
})
