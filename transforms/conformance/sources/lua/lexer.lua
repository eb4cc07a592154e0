-- The tokens of Lua 5.1 to 5.4, as far as it takes to find the calls of `require`, what is added to
-- package.path, and the modules of a rockspec.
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

lexer.GLOBALS = { _G = true, _ENV = true }

local globals = (word("_G") + word("_ENV")) * Cg(Cc(true), "is_global")
local handler = name * gap * (mark(".") * name * gap) ^ 0 * mark(",")

local function call_of(function_name, key)
  local callee = globals * mark("[") * Cg(Cp(), "offset") * key * mark("]")
    + (globals * mark(".")) ^ -1 * Cg(Cp(), "offset") * function_name
  return word("pcall") * mark("(") * callee * mark(",") * argument
    + word("xpcall") * mark("(") * callee * mark(",") * (handler * argument) ^ -1
    + callee * (Cg(value, "name") + mark("(") * argument + #P("{"))
end

local call = call_of(word("require"), mark(P('"require"') + "'require'"))

-- A name after one of these is a field, a method, a definition or a label, and so not the function `require`.
local other_name = (mark(S(".:")) + word("function") + word("goto")) * name
local operator = P("...") + ".." + "::"
local unclosed = Ct(Cg(Cp(), "offset") * Cg(Cc(true), "is_unclosed")) * P("--") ^ -1 * long_opening * P(1) ^ 0

-- Where one of these stands, the file may load others in a way that only its scopes tell.
local hint = (globals * mark(".")) ^ -1 * (word("require") + word("dofile") + word("loadfile"))
local skipped = comment + literal + numeral + operator + other_name + name

local CALLS = Ct((space ^ 1 + Ct(call) + Cg(hint / 0 * Cc(true), "may_have_more") + skipped + unclosed + 1) ^ 0)
local ANY_CALL = Ct(call_of(name * gap, P(false)))
local TOKENS = Ct((space + comment + Cp() * C(literal + numeral + operator + name + S("=~<>") * "=" + 1)) ^ 0)

---@class conformance.LuaCall a call of `require`, or the place at which the rest of a file is lost
---@field offset integer
---@field name? string the module, if it is constant
---@field prefix? string else the constant start of its name, if it has one
---@field is_global? boolean it is spelt `_G.require`
---@field is_file? boolean it is a call of `dofile` or `loadfile`, so its name is a path
---@field is_passed_on? boolean this is no call, but `require` as a value that goes elsewhere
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

-- Captures { offset, event } for each word that opens or closes a block, and each function or parameter `require`.
local SCOPES
do
  local function event(pattern, kind)
    return Ct(Cp() * pattern * Cc(kind))
  end
  local heading = word("function") * (name * gap * (mark(S(".:")) * name * gap) ^ 0) ^ -1 * mark("(")
  local earlier_parameters = (-word("require") * name * gap * mark(",")) ^ 0
  local events = event(#(word("local") * word("function") * word("require")) * "local", "bind")
    + event(#heading, "open") * event(heading * earlier_parameters * word("require"), "bind")
    + event(word("function") + word("do") + word("if") + word("repeat"), "open")
    + event(word("end") + word("until"), "close")
    + event(word("else") + word("elseif"), "branch")
  SCOPES = Ct((events + comment + literal + numeral + name + 1) ^ 0)
end

local binding = word("function") * "require" + word("require") * S(",)")
local MAY_BIND = ((1 - S("fr")) ^ 1 + (1 - binding)) ^ 0 * binding

---Drops the calls of a local function or a parameter called `require`. A variable of that name is taken for the real
---one, as it nearly always holds that or a wrapper.
local function unshadowed(calls, text)
  local events, next_event, depth, bound_at, kept = SCOPES:match(text), 1, 0, nil, {}
  for _, each in ipairs(calls) do
    while events[next_event] and events[next_event][1] < each.offset do
      local kind = events[next_event][2]
      if kind == "bind" then
        bound_at = bound_at or depth
      elseif kind == "open" then
        depth = depth + 1
      else
        bound_at = bound_at ~= depth and bound_at or nil
        depth = kind == "close" and depth - 1 or depth
      end
      next_event = next_event + 1
    end
    if not bound_at or each.is_global or each.is_unclosed then
      kept[#kept + 1] = each
    end
  end
  return kept
end

---@param text string
---@return conformance.LuaCall[] calls of `require` by that name
---@return boolean? may_have_more
function lexer.calls(text)
  local calls = CALLS:match(text)
  -- Few files can have such a definition, and the others are spared a second pass.
  return MAY_BIND:match(text) and unshadowed(calls, text) or calls, calls.may_have_more
end

---The call of any function that starts at an offset, with its first argument as for `require`.
---@param text string
---@param offset integer
---@return conformance.LuaCall?
function lexer.call_at(text, offset)
  return ANY_CALL:match(text, offset)
end

---@param text string
---@return string[] words
---@return integer[] offsets
function lexer.tokens(text)
  local captures, words, offsets = TOKENS:match(text), {}, {}
  for index = 1, #captures // 2 do
    offsets[index], words[index] = captures[2 * index - 1], captures[2 * index]
  end
  return words, offsets
end

-- Captures what is assigned to package.path as a text, in which \0 stands for anything computed and \1 for the old path.
local PATHS
do
  local path = word("package.path")
  local atom = value + path * Cc("\1") + name * gap * Cc("\0")
  local brackets = P(false)
  for _ = 1, 4 do
    local inside = atom + brackets + mark(",") * Cc("\0") + (1 - S("()[]")) * gap
    brackets = mark(S("([")) * inside ^ 0 * mark(S(")]"))
  end
  local term = (atom + brackets) * (mark(S(".:")) * name * gap + brackets + value) ^ 0
  local assignment = path * mark("=") * Ct(term * (mark("..") * term) ^ 0) / table.concat
  PATHS = Ct((assignment + comment + literal + operator + other_name + name + 1) ^ 0)
end

---@class conformance.LuaTemplate an entry that a file adds to package.path, without any computed folder at its start
---@field before string up to its `?`
---@field after string from there
---@field is_first boolean it stands before the old path

---@param text string
---@return conformance.LuaTemplate[]
function lexer.path_templates(text)
  local templates = {}
  for _, assigned in ipairs(text:find("package.path", 1, true) and PATHS:match(text) or {}) do
    local path = assigned:gsub("\\", "/"):gsub("%%s", "\0"):gsub("\0/", "\0")
    local old_path = path:find("\1") or math.huge
    for at, entry in path:gmatch("()([^;\0\1]+)") do
      local before, after = entry:match("^([^?]*)%?(.*)")
      if before and not before:find("^/") then
        templates[#templates + 1] = { before = before, after = after, is_first = at < old_path }
      end
    end
  end
  return templates
end

local TAG_END = P("-") ^ -1 * "%>"
local tag = "<%" * -P("%") * P("-") ^ -1 * ("#" + P("=") ^ -2 * Cg(Cp(), "offset")) * Cg(C((1 - TAG_END) ^ 0), "code")
local TAGS = Ct((Ct(tag) + "<%%" + 1) ^ 0)

---The Lua in the tags of one of Weft's templates, with all else blanked so that offsets stay as they are.
---@param text string
---@return string
function lexer.template_code(text)
  local pieces, after = {}, 1
  for _, found in ipairs(TAGS:match(text)) do
    if found.offset then
      -- The line end closes a comment, and the semicolon keeps a name from being called with the next tag.
      pieces[#pieces + 1] = ("\n;" .. (" "):rep(found.offset - after)):sub(1, found.offset - after) .. found.code
      after = found.offset + #found.code
    end
  end
  return table.concat(pieces)
end

local key = mark("[") * value * mark("]") + C(name) * gap
local other_token = comment + literal + name + 1
local flat_table = "{" * (other_token - S("{}")) ^ 0 * "}"
local other_fields = (flat_table + (other_token - S("{}") - word("sources"))) ^ 0
local rest_of_table = (flat_table + (other_token - S("{}"))) ^ 0 * "}"
local file_list = mark("{") * value * rest_of_table
local files = value + file_list + "{" * other_fields * word("sources") * mark("=") * (value + file_list) * rest_of_table
local entries = (Ct(key * mark("=") * files) + "{" * rest_of_table + (other_token - S("{}"))) ^ 0
local MODULES = Ct((word("modules") * mark("=") * "{" * entries + other_token) ^ 0)

---The entries of a rockspec's `modules` tables. A C module stands for the first of its sources. Nothing is run.
---@param text string
---@return string[][] pairs of a module's name and its file
function lexer.rock_modules(text)
  return MODULES:match(text)
end

return lexer
