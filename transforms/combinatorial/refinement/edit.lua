-- Changes the text of a .levels file as its author would: one line, with all else left as it is.
local notation = require("transforms.notations.parameters.levels")
local weft = require("weft")

local edit = {}

local function line_starts(text)
  local starts = { 1 }
  for after in text:gmatch("\n()") do
    starts[#starts + 1] = after
  end
  return starts
end

-- Adds lines at the end of what belongs to the scope that begins on line `first`, above the next one's comments.
local function append(text, headers, first, addition)
  local starts, following = line_starts(text), headers:any(function(line)
    return line > first
  end)
  local last = (following or #starts) - 1
  while last > first and text:match("^[ \t]*(.)", starts[last]):find("[\n#]") do
    last = last - 1
  end
  return text:sub(1, starts[last + 1] - 1) .. addition .. text:sub(starts[last + 1])
end

local function line_of(scope)
  return assert(weft.position(scope)).line
end

local function named(scopes, name)
  return scopes:any(function(scope)
    return weft.casefold(scope.name) == weft.casefold(name)
  end)
end

---Adds a line to a level, or to one of its operations.
---@param path string for diagnostics
---@param text string
---@param choice {level: string, operation: string?}
---@param line string
---@return string
function edit.add(path, text, choice, line)
  local all = notation.parse(text, path):root().levels
  local level = named(all, choice.level)
    or weft.raise("explorer/edit-refused", nil, "there is no level '%s'", choice.level)
  local operation = choice.operation and named(level.operations, choice.operation)
  local headers = all:union(all:collect("operations")):collect(line_of):sortBy(tonumber)
  text = text:gsub("\n?$", "\n", 1)
  if choice.operation and not operation then
    local addition = ("\n  operation %s\n    %s\n"):format(choice.operation, line)
    return append(text, headers, line_of(level.operations:last() or level), addition)
  end
  return append(text, headers, line_of(operation or level), (operation and "    " or "  ") .. line .. "\n")
end

---Replaces the decision at a position; without a replacement, its line goes too if nothing else is on it.
---@param text string
---@param position {line: integer, column: integer}
---@param replacement string?
---@return string
function edit.replace(text, position, replacement)
  local line_start = line_starts(text)[position.line]
  local start = line_start and utf8.offset(text, position.column, line_start)
  local after = start and notation.after_constraint(text, start)
    or weft.raise("explorer/edit-refused", nil, "that decision no longer exists")
  local is_first_on_line = text:match("^[ \t]*()", line_start) == start
  local next_line = not replacement and is_first_on_line and text:match("^[ \t]*\n()", after)
  if next_line then
    return text:sub(1, line_start - 1) .. text:sub(next_line)
  end
  return text:sub(1, start - 1) .. (replacement or "") .. text:sub(after)
end

return edit
