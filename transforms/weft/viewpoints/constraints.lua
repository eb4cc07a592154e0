-- What the constraints.lua of a viewpoint is made of.
local shared = require("transforms.conformance.constraints")
local tangles = require("transforms.conformance.tangles")
local views = require("transforms.conformance.views")

local constraints = { new = shared.new, contained = shared.contained, patterns = shared.patterns }

---The value of a setting in a model's view, if it has one.
---@param model weft.Model
---@param name string
function constraints.setting(model, name)
  local settings = model:all("view.View")[1]
  return settings and settings[name]
end

---A constraint that a relation has no cycle among the instances of a class.
---@param class string
---@param relation string how a message calls it
---@param successors string|fun(element: weft.Object): weft.Object[] a feature or a function
---@param setting? string without which cycles are legal
---@return weft.Constraint
function constraints.acyclic(class, relation, successors, setting)
  local follow = type(successors) == "function" and successors or function(element)
    return element[successors]
  end
  return {
    about = ("The relation '%s' has no cycle%s"):format(relation, setting and ", under `" .. setting .. "`" or ""),
    check = function(model, run)
      local is_wanted = not setting or constraints.setting(model, setting)
      for _, tangle in ipairs(is_wanted and tangles.find(model:all(class), follow) or {}) do
        local cycle = tangles.spell(tangle.cycle, views.qualified_name)
        run:report(tangle.cycle[1], "'%s' has the cycle %s", relation, cycle)
      end
    end,
  }
end

return constraints
