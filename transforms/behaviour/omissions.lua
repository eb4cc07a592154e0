-- What a file draws and its model or tests lack. A run that has any of it is not done.
local diagrams = require("transforms.behaviour.diagrams")
local weft = require("weft")

---@class behaviour.Omission
---@field where any
---@field text string
---@field diagram weft.Object? none if a whole diagram or file is missing

local omissions = {}

---Warns of an element that has to be skipped, and records it with its model.
---@param element weft.Object
---@param text string
function omissions.skip(element, text)
  local model = element:eResource()
  model.omissions = model.omissions or {}
  table.insert(model.omissions, { where = element, text = text, diagram = diagrams.around(element) })
  weft.warn(element, "skipped %s", text)
end

return omissions
