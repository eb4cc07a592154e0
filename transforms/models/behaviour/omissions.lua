-- What a file draws and its model or tests lack. An omission may be a step or steer the flow, so a run that has one is
-- not done. Anything else that is skipped only keeps the run from being called complete.
local tables = require("weft.tables")
local weft = require("weft")

---@class behaviour.Omission
---@field where any
---@field text string
---@field diagram weft.Object? none if a whole diagram or file is missing

local omissions = { has_skipped = false }

---Warns of something that is skipped.
---@param where any
---@param format string
---@param ... any
function omissions.warn(where, format, ...)
  omissions.has_skipped = true
  weft.report("diagram/skipped", where, "skipped " .. format, ...)
end

---Warns of an element that has to be skipped, and records it with its model.
---@param element weft.Object
---@param text string
function omissions.add(element, text)
  local omission = { where = element, text = text, diagram = weft.enclosing(element, "behaviour.Diagram") }
  tables.append(element:eResource(), "omissions", omission)
  omissions.warn(element, "%s", text)
end

return omissions
