-- Ends an edit that cannot be made, with its cause.
local weft = require("weft")

---@param format string
---@param ... any
---@return any
return function(format, ...)
  return weft.raise("explorer/edit-refused", nil, format, ...)
end
