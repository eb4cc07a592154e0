-- Amounts as each format spells them. Memory is in bytes and processor time in thousandths; nil is no amount.
local words = require("weft.words")

local quantities = { kubernetes = {}, compose = {}, view = {} }

local POWERS = { [""] = 0, k = 1, m = 2, g = 3, t = 4, p = 5, e = 6 }
local DECIMAL = { n = -9, u = -6, m = -3, [""] = 0, k = 3, M = 6, G = 9, T = 12, P = 15, E = 18 }
local BINARY = { Ki = 10, Mi = 20, Gi = 30, Ti = 40, Pi = 50, Ei = 60 }

---@return number? number with its exponent, if it has one
---@return string suffix
local function split(text)
  local digits, suffix = text:match("^%+?([%d.]*)(.*)$")
  if suffix:find("^[eE][+-]?%d+$") then
    digits, suffix = digits .. suffix, ""
  end
  local number = tonumber(digits)
  return number and number < math.huge and number + 0.0 or nil, suffix
end

local function times(number, factor)
  return number and factor and number * factor
end

---Letter case matters: `m` is a thousandth, `M` a million and `Mi` 2^20.
---@param text string
---@return number?
function quantities.kubernetes.memory(text)
  local number, suffix = split(text)
  return times(number, DECIMAL[suffix] and 10 ^ DECIMAL[suffix] or BINARY[suffix] and 2 ^ BINARY[suffix])
end

---@param text string
---@return number?
function quantities.kubernetes.cpu(text)
  return times(quantities.kubernetes.memory(text), 1000)
end

local function bytes(text, base)
  local number, suffix = split(text)
  local unit, binary = suffix:lower():match("^ ?([kmgtpe]?)(i?)b?$")
  if not unit or unit .. binary == "i" then
    return nil
  end
  return times(number, (binary == "i" and 1024 or base) ^ POWERS[unit])
end

---Every unit is a power of 1024, in either letter case. As for Docker, -1 is no limit, like 0.
---@param text string
---@return number?
function quantities.compose.memory(text)
  if text:find("[eE][iI]?[bB]?$") then
    return nil
  end
  return text == "-1" and 0 or bytes(text, 1024)
end

---@param text string
---@return number?
function quantities.compose.cpu(text)
  local number, suffix = split(text)
  return suffix == "" and times(number, 1000) or nil
end

---A unit without `i` means what it means in the format. Against Kubernetes, compose's `512m` or `1g` means nothing.
---@param text string
---@param format "compose"|"kubernetes"
---@return number?
function quantities.view.memory(text, format)
  local is_foreign = format == "kubernetes" and text:find("[mgtpe][bB]?$")
  local amount = not is_foreign and bytes(text, format == "kubernetes" and 1000 or 1024)
  return amount and amount >= 1 and amount or nil
end

---@param text string
---@return number?
function quantities.view.cpu(text)
  local amount = text:find("[%d.m]$") and quantities.kubernetes.cpu(text)
  return amount and amount >= 1 and amount or nil
end

---Whether one amount is greater than another by more than rounding explains.
function quantities.exceeds(amount, other)
  return amount - other > 0.5
end

---An amount as it was written, and for memory what that comes to.
---@param resource "memory"|"cpu"
function quantities.spell(resource, text, amount)
  local number = amount < 1000 and ("%g"):format(amount) or words.number(amount)
  return resource == "memory" and ("%s (%s bytes)"):format(text, number) or text
end

---@param text string
---@return integer?
function quantities.count(text)
  return text:find("^%d+$") and math.tointeger(tonumber(text)) or nil
end

---A port, or a range such as 8080-8089. Port 0 leaves the choice to the host.
---@param text string
---@return { first: integer, last: integer }?
function quantities.ports(text)
  local from, to = text:match("^(%d+)%-(%d+)$")
  local first, last = quantities.count(from or text), quantities.count(to or text)
  local is_range = first and last and first <= last
  return is_range and last <= 65535 and { first = first, last = last } or nil
end

return quantities
