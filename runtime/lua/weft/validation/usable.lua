-- Stops at the first fault of structure in one of Weft's own kinds of model. XMI, HUTN and JSON can spell a missing name
-- or a word for a number, which the reader of a notation such as UVL never makes.
local weft = require("weft")

local GENERIC = require("weft.notations").GENERIC

---@param model weft.Model
---@return weft.Model
return function(model)
  local found = GENERIC[model.format] and weft.validation():check(model, { structure = true }):findings() or {}
  for _, finding in ipairs(found) do
    if finding.severity == "error" then
      weft.fail(
        { file = finding.file or model.path, line = finding.line, column = finding.column },
        "%s",
        finding.message
      )
    end
  end
  return model
end
