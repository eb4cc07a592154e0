-- Validating as a job, for `weft validate` and `weft run` alike: fix and save if asked, check, report.
local findings = require("weft.findings")
local weft = require("weft.base")
local words = require("weft.words")

---@param models weft.Model[]
---@param output string? the report; with `options.fix`, the fixed model
---@param options {fix: boolean?, format: string?, root: string?, structure: boolean?, profile: boolean?}
---@param validation_for fun(model: weft.Model): weft.Validation
---@return integer status
return function(models, output, options, validation_for)
  if #models == 0 then
    weft.raise("argument/count", nil, "a validation needs a model to check")
  elseif options.fix and output and #models > 1 then
    weft.raise("option/conflict", nil, "--fix with -o takes one model; without -o, each is fixed in place")
  end
  local destination = { output = not options.fix and output or nil, format = options.format, root = options.root }
  findings.format(destination)
  local report, objects, fixes = findings.new("weft validate"), 0, 0
  weft.transaction(function()
    for _, model in ipairs(models) do
      local validation = validation_for(model)
      local count = options.fix and validation:fix(model) or 0
      validation:check(model, { report = report, structure = options.structure, profile = options.profile })
      if count > 0 or options.fix and output then
        weft.save(model, output or model.path, { format = not output and model.format or nil })
      end
      objects, fixes = objects + model:count(), fixes + count
    end
  end)
  report:sort()
  local status = report:write(destination)
  local applied = options.fix and words.count(fixes, "fix", "fixes") .. " applied; " or ""
  local verdict = status == 0 and "valid" or "invalid"
  weft.log("%s%s: %s in %s", applied, verdict, report:summary(), words.count(objects, "object"))
  return status
end
