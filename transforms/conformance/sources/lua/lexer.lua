-- The tokens of Lua 5.1 to 5.4, as far as it takes to find the calls of `require` and the modules of a rockspec.
local lpeg = require("lpeg")

local P, R, S, C, Cc, Cg, Cp, Ct = lpeg.P, lpeg.R, lpeg.S, lpeg.C, lpeg.Cc, lpeg.Cg, lpeg.Cp, lpeg.Ct

local lexer = {}

-- LuaJIT allows any byte beyond ASCII in a name.
local letter = R("az", "AZ", "\128\255") + "_"
local name = letter * (letter + R("09")) ^ 0
local numeral = P(".") ^ -1 * R("09") * (letter + R("09") + ".") ^ 0
local space = S(" \t\n\f\v")

local long_opening = "[" * P("=") ^ 0 * "["
local long_bracket = lpeg.Cmt(long_opening, function(text, at, opening)
  local _, last = text:find((opening:gsub("%[", "]")), at, true)
  return last and last + 1
end)

local function quoted(mark)
  return mark * ("\\z" * space ^ 0 + "\\" * P(1) + (1 - S(mark .. "\n"))) ^ 0 * P(mark) ^ -1
end

local literal = quoted('"') + quoted("'") + long_bracket
local comment = "--" * (long_bracket + -long_opening * (1 - P("\n")) ^ 0)
local gap = (space + comment) ^ 0

local function word(text)
  return text * -(letter + R("09")) * gap
end

local function mark(text)
  return text * gap
end

-- Lua itself reads the escapes. What is run is one string literal, and nothing else.
local value = literal
  / function(spelling)
    local chunk = load("return " .. spelling)
    return chunk and chunk() or ""
  end
  * gap

-- Literals joined by `..`. Brackets may nest a few deep, which keeps LPeg's stack small on any input.
local constant = value
for _ = 1, 4 do
  local term = value + mark("(") * constant * mark(")")
  constant = Ct(term * (mark("..") * term) ^ 0) / table.concat
end

local function before_placeholder(format)
  return format:match("^[^%%]*")
end

-- The first argument of a call gives `name` if it is constant, or `prefix` if it starts so.
local prefix = constant * ".."
  + (mark("(") * constant * mark(")") * mark(":") * word("format")) / before_placeholder
  + (word("string") * mark(".") * word("format") * mark("(") * constant * ",") / before_placeholder
local argument = Cg(constant, "name") * S(",)") + Cg(prefix, "prefix") + true

local callee = (word("_G") * mark(".")) ^ -1 * Cg(Cp(), "offset") * word("require")
local handler = name * gap * (mark(".") * name * gap) ^ 0 * mark(",")
local call = callee * (Cg(value, "name") + mark("(") * argument + #P("{"))
  + word("pcall") * mark("(") * callee * mark(",") * argument
  + word("xpcall") * mark("(") * callee * mark(",") * (handler * argument) ^ -1

-- A name after one of these is a field, a method, a definition or a label, and so not the function `require`.
local other_name = (mark(S(".:")) + word("function") + word("goto")) * name
local operator = P("...") + ".." + "::"
local unclosed = Ct(Cg(Cp(), "offset") * Cg(Cc(true), "is_unclosed")) * P("--") ^ -1 * long_opening * P(1) ^ 0

local CALLS = Ct((space ^ 1 + Ct(call) + comment + literal + numeral + operator + other_name + name + unclosed + 1) ^ 0)

---@class conformance.LuaCall a call of `require`, or the place at which the rest of a file is lost
---@field offset integer
---@field name? string the module, if it is constant
---@field prefix? string else the constant start of its name, if it has one
---@field is_unclosed? boolean this is no call, but a long string or comment that never ends

---The text as Lua's own lexer sees it: with one kind of line end, and without a BOM or a first line such as `#!lua`.
---@param bytes string
---@return string
function lexer.text(bytes)
  local text = bytes:find("\r", 1, true) and bytes:gsub("\r\n?", "\n") or bytes
  return text:sub(
    text:match("^\239\187\191#[^\n]*()") or text:match("^\239\187\191()") or text:match("^#[^\n]*()") or 1
  )
end

---@param text string
---@return conformance.LuaCall[]
function lexer.calls(text)
  return CALLS:match(text)
end

local TAG_END = P("-") ^ -1 * "%>"
local tag = "<%" * -P("%") * P("-") ^ -1 * ("#" + P("=") ^ -2 * Cg(Cp(), "offset")) * Cg(C((1 - TAG_END) ^ 0), "code")
local TAGS = Ct((Ct(tag) + "<%%" + 1) ^ 0)

---The calls in the tags of one of Weft's templates.
---@param text string
---@return conformance.LuaCall[]
function lexer.template_calls(text)
  local calls = {}
  for _, found in ipairs(TAGS:match(text)) do
    for _, each in ipairs(found.offset and lexer.calls(found.code) or {}) do
      each.offset = each.offset + found.offset - 1
      calls[#calls + 1] = not each.is_unclosed and each or nil
    end
  end
  return calls
end

local key = mark("[") * value * mark("]") + C(name) * gap
local other_token = comment + literal + name + 1
local flat_table = "{" * (other_token - S("{}")) ^ 0 * "}"
local inner_table = "{" * (flat_table + (other_token - S("{}"))) ^ 0 * "}"
local entries = (Ct(key * mark("=") * value) + inner_table + (other_token - S("{}"))) ^ 0
local MODULES = Ct((word("modules") * mark("=") * "{" * entries + other_token) ^ 0)

---The entries of a rockspec's `modules` tables whose value is one file. The rockspec is not run.
---@param text string
---@return string[][] pairs of a module's name and its file
function lexer.rock_modules(text)
  return MODULES:match(text)
end

return lexer
