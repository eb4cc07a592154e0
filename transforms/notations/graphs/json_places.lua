-- Finds values in JSON text that is known to be well formed. The decoder keeps no places, and few are ever asked for.
local lpeg = require("lpeg")
local weft = require("weft")

local P, S = lpeg.P, lpeg.S
local SPACE = S(" \t\r\n") ^ 0
local STRING = '"' * ("\\" * P(1) + (1 - P('"'))) ^ 0 * '"'
local NESTED = P({ S("[{") * (STRING + lpeg.V(1) + (1 - S("]}"))) ^ 0 * S("]}") })
local VALUE = STRING + NESTED + (1 - S(",]}")) ^ 1
local MEMBER = SPACE
  * (lpeg.C(STRING) * SPACE * ":" * SPACE + lpeg.Cc(false))
  * lpeg.Cp()
  * VALUE
  * SPACE
  * P(",") ^ -1
  * lpeg.Cp()

---@param path string
---@param text string
---@return fun(...: string|integer): weft.Position place of the value that the keys lead to, or as near as they lead
return function(path, text)
  local locate, known = nil, {}
  local function members(at)
    if not known[at] then
      local found, after = {}, at + 1
      while true do
        local matched, key, start, rest = pcall(lpeg.match, MEMBER, text, after)
        if not (matched and start) then
          break
        end
        found[key and key:sub(2, -2) or #found + 1], after = start, rest
      end
      known[at] = found
    end
    return known[at]
  end
  return function(...)
    local at = text:find("%S")
    for _, key in ipairs({ ... }) do
      at = members(at)[key] or at
    end
    locate = locate or weft.locator(path, text)
    return locate(at)
  end
end
