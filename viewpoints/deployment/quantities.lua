-- Amounts of memory and processor time, as compose and Kubernetes files spell them.
local quantities = {}

local POWERS = { [""] = 0, k = 1, m = 2, g = 3, t = 4, p = 5 }

---Bytes. A unit without `i` is a power of 1000 for Kubernetes, and of 1024 for compose.
---@param text string
---@param is_decimal? boolean
---@return number?
function quantities.memory(text, is_decimal)
  local number, unit, binary = text:lower():match("^([%d.e+]+) ?([kmgtp]?)(i?)b?$")
  local amount = tonumber(number or "")
  local base = is_decimal and binary == "" and 1000 or 1024
  return amount and amount * base ^ POWERS[unit]
end

---Thousandths of a processor.
---@param text string
---@return number?
function quantities.cpu(text)
  local number, milli = text:match("^([%d.]+)(m?)$")
  local amount = tonumber(number or "")
  return amount and math.floor(amount * (milli == "m" and 1 or 1000) + 0.5)
end

return quantities
