-- Several jobs in one process: each transformation's result is the next job's input, and is never written.
local weft = require("weft.base")

---@class weft.Chain: weft.Job
---@field steps any[]
local Chain = {}
Chain.__index = Chain

-- The context for the last step; nil if a validation on the way has found errors.
local function advance(chain, context)
  local current = setmetatable({}, { __index = context })
  for index = 1, #chain.steps - 1 do
    local step = chain.steps[index]
    if type(step) == "function" then
      current.inputs = { step(current.inputs[1], current) or current.inputs[1] }
    elseif step.transform then
      current.inputs = { step:transform(current, step.in_place and {} or { {} }).target }
    elseif step:execute({ inputs = current.inputs, options = {}, named_outputs = {} }) ~= 0 then
      return nil
    end
  end
  return current
end

---@param context weft.Context
---@return integer status
function Chain:execute(context)
  local last = advance(self, context)
  return last and self.steps[#self.steps]:execute(last) or 1
end

---@param context weft.Context
---@return string[]
function Chain:outputs(context)
  local step = self.steps[#self.steps]
  return step.outputs and step:outputs(advance(self, context) or context) or { context.output }
end

---@param ... weft.Job|fun(model: weft.Model, context: weft.Context): weft.Model?
---@return weft.Chain
return function(...)
  local steps = table.pack(...)
  for index = 1, math.max(steps.n, 1) do
    local step = steps[index]
    if not (type(step) == "table" and step.execute or type(step) == "function" and index < steps.n) then
      weft.raise("script/error", nil, "step %d of the chain is no transformation, validation or generation", index)
    end
  end
  return setmetatable({ steps = steps }, Chain)
end
