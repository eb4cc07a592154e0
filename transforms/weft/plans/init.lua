-- Test plans as functions that return data. docs/plans.md describes them.
local texts = require("transforms.plans.texts")

local plans = {}

---Loads a plan and its imports. Open it again after changing its models.
---@param path string
---@param settings? table<string, string> values that beat the plan's
---@param load? fun(path: string): weft.Model in place of `weft.load`
---@return plans.Plan
function plans.open(path, settings, load)
  local plan = require("transforms.plans.files")(path, load)
  for name, value in pairs(settings or {}) do
    local setting = { name = name, key = texts.key(name), value = value, literal = true }
    setting.secret, plan.settings[#plan.settings + 1] = texts.sounds_secret(name), setting
  end
  plan.root = plan.project and require("transforms.plans.tree").of(plan, plan.project)
  return plan
end

---@param plan plans.Plan
---@param engines? string[]
---@return findings.Report
function plans.check(plan, engines)
  return require("transforms.plans.check").all(plan, engines)
end

---@param plan plans.Plan
---@param selection? plans.Selection
---@return plans.Expansion
function plans.expand(plan, selection)
  return require("transforms.plans.expand")(plan, selection)
end

---@param expansion plans.Expansion
---@param engine string
---@param options? {timeout: number?, grid: string?, keep: string?}
---@return plans.GeneratedFile[] files
function plans.generate(expansion, engine, options)
  local loaded = require("transforms.plans.engines").load(engine)
  return require("transforms.plans.generate").files(expansion, loaded, options or {})
end

---@param expansion plans.Expansion
---@param options? {engine: string?, results: string?}
---@return plans.Verdicts
function plans.verdicts(expansion, options)
  local runs, unreadable = require("transforms.plans.results.store").read(expansion.plan, options or {})
  return require("transforms.plans.results.verdicts").of(expansion, runs, unreadable)
end

return plans
