-- The words of a constraint, in PICT's spelling and in that of ACTS. Both give the same tokens.
local lpeg = require("lpeg")

local P, R, S, C, Cc, Cp, Cs, Ct, Cg = lpeg.P, lpeg.R, lpeg.S, lpeg.C, lpeg.Cc, lpeg.Cp, lpeg.Cs, lpeg.Ct, lpeg.Cg

---@class parameters.Token
---@field kind string a keyword or symbol, or "name", "number", "string", "unknown", "end"
---@field value any
---@field at integer

local blank = (R("\0 ") + "\u{a0}") ^ 0
local digits = R("09") ^ 1
local number = P("0") * S("xX") * R("09", "af", "AF") ^ 1
  + (digits * ("." * digits ^ -1) ^ -1 + "." * digits) * (S("eE") * S("+-") ^ -1 * digits) ^ -1

local function token(kind, value)
  return Cg(Cc(kind), "kind") * Cg(value, "value")
end

local function enclosed(open, close)
  return open * Cs((P("\\") / "" * S('\\"]') + (1 - P(close))) ^ 0) * close
end

local function any_case(word)
  local pattern = P(true)
  for letter in word:gmatch(".") do
    pattern = pattern * S(letter:lower() .. letter:upper())
  end
  return pattern
end

-- Each entry is a spelling, and after a space its kind if that differs. Longer spellings come first.
local function spellings(entries)
  local pattern = P(false)
  for _, entry in ipairs(entries) do
    local spelling, kind = entry:match("^(%S+) ?(.*)$")
    pattern = pattern + any_case(spelling) * Cg(Cc(kind ~= "" and kind or spelling), "kind")
  end
  return pattern
end

local function scanner(word)
  local literal = token("number", number / tonumber) + token("string", enclosed('"', '"'))
  local unknown = token("unknown", C((1 - R("\0 ")) ^ 1))
  local one = Ct(Cg(Cp(), "at") * (word(literal) + unknown))
  return Ct(blank * (one * blank) ^ 0 * Ct(Cg(Cp(), "at") * Cg(Cc("end"), "kind")))
end

local SYMBOLS = spellings({ "<=", ">=", "<> !=", "!=", "<", ">", "=", "+", "-", "*", "/", "%", "(", ")" })

local tokens = {}

-- As in PICT, keywords need no space between them.
tokens.pict = scanner(function(literal)
  local argument = blank * "(" * blank * (enclosed("[", "]") * blank * ")" + enclosed(P(true), ")"))
  return token("name", enclosed("[", "]"))
    + literal
    + SYMBOLS
    + spellings({ "isnegative negative", "ispositive positive" }) * Cg(argument, "value")
    + spellings({ "if", "then", "else", "and", "or", "not", "in", "like", "div", "{", "}", "," })
end)

tokens.acts = scanner(function(literal)
  local letter = R("az", "AZ", "09", "\128\255") + "_"
  return literal * -letter
    + token("name", C(letter ^ 1))
    + spellings({ "=> implies", "== =", "&& and", "|| or", "/ div" })
    + SYMBOLS
    + spellings({ "! not" })
end)

return tokens
