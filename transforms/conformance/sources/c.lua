-- C and C++ files, by their includes. The preprocessor is not run: every branch counts but #if 0.
local lpeg = require("lpeg")
local weft = require("weft")

local c = {}

---Captures { offset, directive, argument } for each directive outside comments and literals.
local DIRECTIVES
do
  local P, R, S, C = lpeg.P, lpeg.R, lpeg.S, lpeg.C
  local splice = P("\\") * P("\r") ^ -1 * "\n"
  local in_line = splice + (1 - S("\n"))
  local block_comment = "/*" * (1 - P("*/")) ^ 0 * P("*/") ^ -1
  local blank = (S(" \t\f\v") + splice + block_comment) ^ 0
  local function quoted(mark)
    return mark * (splice + "\\" * P(1) + (1 - S(mark .. "\n"))) ^ 0 * P(mark) ^ -1
  end
  local raw_start = (P("u8") + S("uUL")) ^ -1 * 'R"' * C((1 - S('()\\ \n"')) ^ -16) * "("
  local raw = lpeg.Cmt(raw_start, function(text, at, delimiter)
    local _, last = text:find(")" .. delimiter .. '"', at, true)
    return (last or #text) + 1
  end)
  local word = (R("az", "AZ", "09") + "_") ^ 1
  local number = R("09") * (word + "'" * word) ^ 0
  local header = '"' * (1 - S('"\n\0')) ^ 1 * '"' + "<" * (1 - S(">\n\0")) ^ 1 * ">"
  local directive = lpeg.Ct(lpeg.Cp() * "#" * blank * C(word) * blank * C(header + word ^ -1))
  local token = block_comment + "//" * in_line ^ 0 + raw + number + word + quoted('"') + quoted("'") + in_line
  local line = blank * directive ^ -1 * token ^ 0
  DIRECTIVES = P("\239\187\191") ^ -1 * lpeg.Ct(line * ("\n" * line) ^ 0)
end

local INCLUDING = { include = true, include_next = true, import = true }

---The includes of a file, as { header, is_quoted, line }.
local function scan(file, unfollowed)
  -- Directives are ASCII in every encoding but UTF-16, whose other bytes are zero.
  local text = weft.read_bytes(file):gsub("\0", ""):gsub("^\xFF\xFE", ""):gsub("^\xFE\xFF", ""):gsub("\r\n?", "\n")
  local found, locate, dead_depth = {}, weft.locator(file, text), 0
  for _, directive in ipairs(DIRECTIVES:match(text)) do
    local offset, name, argument = table.unpack(directive)
    if name:find("^if") and (dead_depth > 0 or (name == "if" and argument == "0")) then
      dead_depth = dead_depth + 1
    elseif (name == "endif" and dead_depth > 0) or (name:find("^el") and dead_depth == 1) then
      dead_depth = dead_depth - 1
    elseif INCLUDING[name] and dead_depth == 0 and argument:find('^["<]') then
      local header = argument:sub(2, -2):gsub("\\", "/")
      found[#found + 1] = { header = header, is_quoted = argument:sub(1, 1) == '"', line = locate(offset).line }
    elseif INCLUDING[name] and dead_depth == 0 then
      local message = "an include through a macro is not followed"
      table.insert(unfollowed, { line = locate(offset).line, about = argument, message = message })
    end
  end
  return found
end

---The include path is unknown, so a header is looked for beside the file, under each root, and then anywhere: for
---angle brackets only in a folder called include, lest <string.h> be taken for a project's own.
local function resolve(index, namesakes, unit, include, unfollowed)
  local header = include.header
  local found = include.is_quoted and index:beside(unit, header) or index:at(header, unit.origin)
  if found then
    return found.name
  end
  local ending = (include.is_quoted and "/" or "/include/") .. header:gsub("^[./]*/", "")
  local fitting = weft.list()
  for _, candidate in ipairs(namesakes[weft.path.name(header)] or {}) do
    if ("/" .. candidate.name):sub(-#ending) == ending then
      fitting:add(candidate)
    end
  end
  -- Two build folders hold the same generated headers, and which is taken does not matter if both are excluded.
  if fitting[2] and not fitting:forAll("is_excluded") then
    local names = fitting:collect("name")
    local message = ("'%s' fits several files: %s"):format(header, names:join(", "))
    table.insert(unfollowed, { line = include.line, about = header, message = message, candidates = names })
    return nil
  end
  return fitting[1] and fitting[1].name or header
end

---@param index conformance.Index
function c.open(index)
  local namesakes = weft.list(index.units):groupBy(function(unit)
    return weft.path.name(unit.name)
  end)
  return function(unit)
    local imports, unfollowed = {}, {}
    for _, include in ipairs(scan(unit.file, unfollowed)) do
      local target = resolve(index, namesakes, unit, include, unfollowed)
      imports[#imports + 1] = target and { target = target, kind = "include", line = include.line }
    end
    return imports, unfollowed
  end
end

return c
