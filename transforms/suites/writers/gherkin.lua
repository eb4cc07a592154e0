-- Feature files, with step definitions and an adapter for behave.
local code = require("transforms.suites.writers.code")
local identifiers = require("weft.identifiers")

return code.writer({
  name = "gherkin",
  extension = "feature",
  template = "templates/suites/gherkin/suite.feature.tpl",
  step_template = "templates/suites/gherkin/step.feature.tpl",
  support = {
    ["steps/adapter.py"] = "templates/suites/python/adapter.py.tpl",
    ["steps/driver.py"] = "templates/suites/gherkin/driver.py.tpl",
  },
  spelling = identifiers.snake,
  file = "%s.feature",
  method = identifiers.python_method,
})
