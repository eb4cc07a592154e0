-- A validation: a script's constraints as a job, with Ecore's own before them if asked. See docs/validation.md.
local Constraints = require("weft.constraints")
local findings = require("weft.findings")
local idle = require("weft.idle")

---@class weft.Validation: weft.Constraints
local Validation = setmetatable({}, Constraints)
Validation.__index = Validation

---@param model weft.Model
---@param options {report: findings.Report?, structure: boolean?, profile: boolean?}? `structure` adds Ecore's own
---@return findings.Report
function Validation:check(model, options)
  options = options or {}
  local report = options.report or findings.new("weft validate")
  if options.structure then
    require("weft.validation.structure")(model, report)
  end
  self:report(model, report, options.profile)
  return report
end

---What `weft run` calls.
---@param context {inputs: weft.Model[], output: string?, options: table}
---@return integer status
function Validation:execute(context)
  return require("weft.validation.job")(context.inputs, context.output, context.options, function()
    return self
  end)
end

---@param options {from: string|string[]|nil}? the packages in which bare class names are looked up
---@return weft.Validation
return function(options)
  idle.define("validation")
  return setmetatable(Constraints.new(options and options.from or nil), Validation) --[[@as weft.Validation]]
end
