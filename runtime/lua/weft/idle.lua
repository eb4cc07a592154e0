-- Notices a script that defines rules, and then neither returns nor applies any.
local host = require("weft.host")

local idle = {}

local defined, applied = nil, false

---@param kind string such as "validation"
function idle.define(kind)
  local where = host.caller()
  defined = defined or where and not where.built_in and { kind = kind, where = where }
end

function idle.apply()
  if defined then
    applied = true
  end
end

function idle.check()
  if defined and not applied then
    local format = "this %s is never applied; end the script with 'return' and its name"
    host.raise("script/no-result", defined.where, format, defined.kind)
  end
end

return idle
