-- C and C++ files as units whose uses are their includes. The preprocessor is not run: every branch counts but #if 0.
local strings = require("weft.strings")
local weft = require("weft")
local lpeg = require("lpeg")
local tree = require("transforms.conformance.tree")

local includes = {}

local EXTENSIONS = strings.set("c h cc cpp cxx c++ hh hpp hxx h++ inl ipp tpp tcc inc m mm cu cuh")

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
local function scan(file)
  -- Directives are ASCII in every encoding but UTF-16, whose other bytes are zero.
  local text = weft.read_bytes(file):gsub("\0", ""):gsub("^\xFF\xFE", ""):gsub("^\xFE\xFF", ""):gsub("\r\n?", "\n")
  local found, line, counted, dead_depth = {}, 1, 1, 0
  for _, directive in ipairs(DIRECTIVES:match(text)) do
    local offset, name, argument = table.unpack(directive)
    local _, breaks = text:sub(counted, offset):gsub("\n", "")
    line, counted = line + breaks, offset
    if name:find("^if") and (dead_depth > 0 or (name == "if" and argument == "0")) then
      dead_depth = dead_depth + 1
    elseif (name == "endif" and dead_depth > 0) or (name:find("^el") and dead_depth == 1) then
      dead_depth = dead_depth - 1
    elseif INCLUDING[name] and dead_depth == 0 and argument:find('^["<]') then
      local header = argument:sub(2, -2):gsub("\\", "/")
      found[#found + 1] = { header = header, is_quoted = argument:sub(1, 1) == '"', line = line }
    elseif INCLUDING[name] and dead_depth == 0 then
      weft.warn({ file = file, line = line }, "an include through a macro is not followed")
    end
  end
  return found
end

---The include path is unknown, so a header is looked for beside the file, under each root, and then anywhere: for
---angle brackets only in a folder called include, lest <string.h> be taken for a project's own.
local function resolve(index, unit, include)
  local header = include.header
  local beside = index.by_file[weft.path.absolute(weft.path.join(weft.path.folder(unit.file), header))]
  local found = include.is_quoted and beside or index.by_name[header]
  if found then
    return found.name
  end
  local ending = (include.is_quoted and "/" or "/include/") .. header:gsub("^[./]*/", "")
  local nearest, best, is_tie = nil, -1, false
  for _, candidate in ipairs(index.by_last_segment[weft.path.name(header)] or {}) do
    local nearness = tree.shared_length(unit.name, candidate.name)
    if ("/" .. candidate.name):sub(-#ending) == ending and nearness >= best then
      nearest, best, is_tie = nearness > best and candidate or nearest, nearness, nearness == best
    end
  end
  if nearest and is_tie then
    weft.warn({ file = unit.file, line = include.line }, "'%s' fits several files; taking %s", header, nearest.name)
  end
  return nearest and nearest.name or header
end

---@param roots string[]
---@param may_be_empty boolean the folders may be meant for the sources of classes
---@return conform.Unit[] units named by their paths under their roots
function includes.read(roots, may_be_empty)
  local units, index = {}, { by_file = {}, by_name = {}, by_last_segment = {} }
  for _, root in ipairs(roots) do
    local before = #units
    for _, path in ipairs(tree.files(root)) do
      if EXTENSIONS[weft.path.extension(path) or ""] then
        local unit = { name = path, file = tree.resolve(root, path), origin = root, uses = {} }
        local namesakes = index.by_last_segment[weft.path.name(path)] or {}
        units[#units + 1], namesakes[#namesakes + 1] = unit, unit
        index.by_last_segment[weft.path.name(path)] = namesakes
        index.by_file[weft.path.absolute(unit.file)], index.by_name[path] = unit, index.by_name[path] or unit
      end
    end
    if #units == before and not may_be_empty then
      weft.fail(root, "it holds no C or C++ files; for Java, give the compiled classes")
    end
  end
  for _, unit in ipairs(units) do
    local seen = { [unit.name] = true }
    for _, include in ipairs(scan(unit.file)) do
      local target = resolve(index, unit, include)
      if not seen[target] then
        seen[target] = true
        table.insert(unit.uses, { target = target, kind = "include", line = include.line })
      end
    end
  end
  return units
end

return includes
