-- Gherkin features, with step definitions for behave that drive Selenium. An element that Selenium lacks is left as an
-- undefined step.
local code = require("weft.plans.code")

---@type plans.Engine
local gherkin = { name = "gherkin", description = "Gherkin", extends = "selenium", lenient = true, results = "junit" }

function gherkin.generate(platform, output)
  local variables = output.engine.interpreter(platform, output, "")
  output:copy("environment.py")
  output:render("steps/plan_steps.py", "steps.py.tpl", variables)
  for _, file in ipairs(code.files(platform)) do
    variables.folder = file.folder
    output:render(file.stem .. ".feature", "suite.feature.tpl", variables).main = true
  end
end

function gherkin.run(job)
  local command = { job.python("behave", "selenium"), "-X", "utf8", "-B", "-m", "behave", "--format", "progress" }
  return require("weft").list(command):union({ "--junit", "--junit-directory", job.results, "." }):union(job.arguments)
end

return gherkin
