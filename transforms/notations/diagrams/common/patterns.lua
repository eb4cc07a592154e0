-- LPeg pieces from which the notations' statements are built.
local lpeg = require("lpeg")

local P, R, S, C, Cc, Cg, Ct = lpeg.P, lpeg.R, lpeg.S, lpeg.C, lpeg.Cc, lpeg.Cg, lpeg.Ct

local patterns = {}

patterns.blank = S(" \t") ^ 1
patterns.gap = S(" \t") ^ 0
patterns.finish = patterns.gap * P(-1)
patterns.rest = C(P(1) ^ 0)
patterns.digits = R("09") ^ 1
patterns.letter = R("az", "AZ", "09", "\128\255") + "_"

local function phrase(words)
  local pattern = P(true)
  for character in words:gmatch(".") do
    pattern = pattern * (character == " " and patterns.gap or S(character:lower() .. character:upper()))
  end
  return pattern
end

---Any of some keywords, in any letter case. A blank in one stands for any number of blanks, or none.
---@param ... string
---@return any pattern
function patterns.keyword(...)
  local pattern = P(false)
  for _, words in ipairs({ ... }) do
    pattern = pattern + phrase(words) * -patterns.letter
  end
  return pattern
end

---Captures the text before `stop`, or all the rest.
---@param stop any
---@return any pattern
function patterns.before(stop)
  return C((1 - P(stop)) ^ 0)
end

---Sets a field of the statement.
---@param name string
---@param value any true by default
---@return any pattern
function patterns.flag(name, value)
  return Cg(Cc(value or true), name)
end

---Matches a whole line, and gives a table of its named captures and `kind`.
---@param kind string
---@param pattern any
---@return any pattern
function patterns.statement(kind, pattern)
  return Ct(patterns.flag("kind", kind) * pattern * patterns.finish)
end

---The first of some patterns that matches.
---@param list any[]
---@return any pattern
function patterns.choice(list)
  local pattern = P(false)
  for index = #list, 1, -1 do
    pattern = list[index] + pattern
  end
  return pattern
end

return patterns
