-- What a file of C or C++ says about other files. The preprocessor is not run: every branch counts but #if 0.
local lpeg = require("lpeg")
local strings = require("weft.strings")

local B, C, Cc, Cp, Ct, P, R, S = lpeg.B, lpeg.C, lpeg.Cc, lpeg.Cp, lpeg.Ct, lpeg.P, lpeg.R, lpeg.S

local scanner = {}

---@class conformance.Include a statement that names a file
---@field kind "include"|"import"|"embed"
---@field line? integer
---@field header? string with forward slashes
---@field is_quoted? boolean
---@field is_next? boolean it is an #include_next
---@field macro? string what stands in place of a header
---@field is_hook? boolean it stands under a test that this macro is defined

---@class conformance.CScan
---@field includes conformance.Include[]
---@field defines { name: string, value: string }[] the macros that could stand for a header
---@field imports { name: string, line: integer, is_own?: boolean }[] modules; `is_own` is the one that it implements
---@field module? string the module or partition that others can import from it
---@field has_next? boolean

local letter = R("az", "AZ", "\128\255") + S("_$")
local word_part = letter + R("09")
local name = letter * word_part ^ 0
local block_comment = "/*" * ((1 - S("*")) ^ 1 + "*" * -P("/")) ^ 0 * P("*/") ^ -1
local line_comment = "//" * (1 - S("\n")) ^ 0
local blank = (S(" \t\f\v") ^ 1 + block_comment) ^ 0
local header = '"' * (1 - S('"\n')) ^ 1 * '"' + "<" * (1 - S(">\n")) ^ 1 * ">"
local line_end = blank * #(P("\n") + "//" + -1)

local function keyword(text)
  return text * -word_part * blank
end

local function quoted(mark)
  return mark * ((1 - S(mark .. "\\\n")) ^ 1 + "\\" * (1 - S("\n"))) ^ 0 * P(mark) ^ -1
end

local after_raw_prefix = P(false)
for prefix in ("R u8R uR UR LR"):gmatch("%S+") do
  after_raw_prefix = after_raw_prefix + B(prefix) * -B(word_part * prefix)
end
local raw = lpeg.Cmt(after_raw_prefix * '"' * C((1 - S('()\\ \n"')) ^ -16) * "(", function(text, at, delimiter)
  local _, last = text:find(")" .. delimiter .. '"', at, true)
  return (last or #text) + 1
end)

-- Most text is passed over in long runs, so what a quote or a digit starts is told by looking back.
local plain = (1 - S("\n/\"'") - R("09")) ^ 1
local number = -B(word_part) * R("09") * (word_part + "." + "'" * word_part) ^ 0
local comment = block_comment + line_comment
local token = plain + number + raw + quoted('"') + quoted("'") + (1 - S("\n") - "/*" - "//")
local rest_of_line = (token + comment) ^ 0

---A header, a name, or else the text up to the end of the line or a comment.
local operand = C(header + name) * line_end + C(token ^ 0)

local never = (P("0") + "(" * blank * "0" * blank * ")") * line_end
local defined = keyword("defined") * (P("(") * blank) ^ -1 * C(name) * blank * P(")") ^ -1 * line_end
local condition = Cc(true) * never + Cc(false) * defined ^ -1
local including = C(P("include_next") + "include" + "import" + "embed") * -word_part * blank
local directive = (P("#") + "%:")
  * blank
  * (
    Cc("include") * including * (C(header) + operand)
    + Cc("define") * keyword("define") * C(name) * -P("(") * blank * #(letter + S('"<')) * operand
    + (Cc("open") * "if" + Cc("branch") * "elif") * (keyword("") * condition + Cc(false) * keyword("def") * C(name))
    + Cc("open") * keyword(P("ifndef") + "ifdef")
    + Cc("branch") * keyword(P("else") + "elifndef")
    + Cc("close") * keyword("endif")
  )

local module_name = Ct(C(name) * blank * (C(S(".:")) * blank * C(name) * blank) ^ 0) / table.concat
local partition = Ct(C(":") * blank * module_name) / table.concat
local statement_end = #(P(";") + "[[")
local exported = keyword("export") * Cc(true) + Cc(false)
local importing = (keyword("export") + "@") ^ -1 * keyword("import")
local statement = Cc("module") * exported * keyword("module") * module_name * statement_end
  + Cc("import") * importing * (module_name + partition) * statement_end
  + Cc("include") * Cc("header_unit") * importing * C(header) * blank * statement_end

local line = blank * (#S("#%@eim") * Ct(Cp() * (directive + statement))) ^ -1 * rest_of_line
---Captures { offset, event, ... } for each line that matters.
local EVENTS = P("\239\187\191") ^ -1 * Ct(line * ("\n" * line) ^ 0)

---Directives are ASCII in every encoding but UTF-16 and UTF-32, whose other bytes are zero.
local function decoded(bytes)
  local text = bytes:find("\0", 1, true) and bytes:gsub("\0", ""):gsub("^\xFF\xFE", ""):gsub("^\xFE\xFF", "") or bytes
  return text:find("\r", 1, true) and text:gsub("\r\n?", "\n") or text
end

---Joins each line that ends in a backslash to the next. The line ends move to the end of the whole, so that the
---lines that follow keep their numbers.
local function spliced(text)
  local pieces, from, owed = {}, 1, 0
  local at = text:find("\\", 1, true)
  while at do
    local after = text:match("^[ \t]*\n()", at + 1)
    if after then
      pieces[#pieces + 1], from, owed = text:sub(from, at - 1), after, owed + 1
      local stop = text:find("\n", after, true)
      if stop and not text:sub(after, stop):find("\\[ \t]*\n") then
        pieces[#pieces + 1], from, owed = text:sub(after, stop) .. ("\n"):rep(owed), stop + 1, 0
      end
    end
    at = text:find("\\", math.max(at + 1, from), true)
  end
  return pieces[1] and table.concat(pieces) .. text:sub(from) or text
end

---Gives the lines of offsets that never decrease. Unlike a locator, it looks no further than the last of them.
local function line_counter(text)
  local count, stop = 1, text:find("\n", 1, true)
  return function(offset)
    while stop and stop < offset do
      count, stop = count + 1, text:find("\n", stop + 1, true)
    end
    return count
  end
end

---@param spelling string with its quotes or angle brackets
---@param include conformance.Include gets the header, if that is what the spelling is
---@return conformance.Include?
function scanner.with_header(spelling, include)
  if header:match(spelling) == #spelling + 1 then
    include.header, include.is_quoted = spelling:sub(2, -2):gsub("\\+", "/"), spelling:sub(1, 1) == '"'
    return include
  end
end

local KINDS = { embed = "embed", header_unit = "import" }

---@type table<string, fun(scan: conformance.CScan, place: table, ...)>
local STATEMENTS = {}

function STATEMENTS.include(scan, place, directive_name, spelling)
  local include = { kind = KINDS[directive_name] or "include", line = place.line_of(place.offset) }
  if not scanner.with_header(spelling, include) then
    include.macro = strings.trim(spelling)
    include.is_hook = place.tested[place.depth] == include.macro
  end
  if directive_name == "include_next" then
    include.is_next, scan.has_next = true, true
  end
  table.insert(scan.includes, include)
end

function STATEMENTS.define(scan, _, macro, value)
  table.insert(scan.defines, { name = macro, value = value })
end

function STATEMENTS.module(scan, place, is_exported, module)
  place.primary = module:match("^[^:]*")
  if is_exported or module ~= place.primary then
    scan.module = module
  else
    table.insert(scan.imports, { name = module, line = place.line_of(place.offset), is_own = true })
  end
end

function STATEMENTS.import(scan, place, module)
  local whole = module:find("^:") and (place.primary or "") .. module or module
  table.insert(scan.imports, { name = whole, line = place.line_of(place.offset) })
end

---@param bytes string
---@return conformance.CScan
function scanner.scan(bytes)
  local text = spliced(decoded(bytes))
  local scan = { includes = {}, defines = {}, imports = {} }
  local place, dead_from = { line_of = line_counter(text), depth = 0, tested = {} }, nil
  for _, found in ipairs(EVENTS:match(text)) do
    local offset, event, first, second = table.unpack(found)
    if STATEMENTS[event] then
      if not dead_from then
        place.offset = offset
        STATEMENTS[event](scan, place, first, second)
      end
    else
      place.depth = place.depth + (event == "open" and 1 or 0)
      if not dead_from or dead_from == place.depth then
        dead_from = first and place.depth or nil
      end
      place.tested[place.depth] = second
      place.depth = place.depth - (event == "close" and 1 or 0)
    end
  end
  return scan
end

return scanner
