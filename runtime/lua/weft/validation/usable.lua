-- Stops at the first fault of structure in one of Weft's own kinds of model. XMI, HUTN and JSON can spell a missing name
-- or a word for a number, which the reader of a notation such as UVL never makes.
local notations = require("weft.notations")
local weft = require("weft.base")

---@param model weft.Model
---@return weft.Model
return function(model)
  if not notations.is_generic(model.format) then
    return model
  end
  for _, finding in ipairs(require("weft.validation")():check(model, { structure = true }):findings()) do
    if finding.severity == "error" then
      local where = { file = finding.file or model.path, line = finding.line, column = finding.column }
      weft.raise("model/invalid", where, "%s", finding.message)
    end
  end
  return model
end
