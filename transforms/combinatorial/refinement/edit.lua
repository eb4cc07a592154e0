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

-- All levels, the chosen one, and the chosen operation if that level has lines for it.
local function scopes_of(path, text, choice)
  local all = notation.parse(text, path):root().levels
  local level = named(all, choice.level)
    or weft.raise("explorer/edit-refused", nil, "there is no level '%s'", choice.level)
  return all, level, choice.operation and named(level.operations, choice.operation)
end

---Adds a line to a level, or to one of its operations.
---@param path string for diagnostics
---@param text string
---@param choice {level: string, operation: string?}
---@param line string
---@return string
function edit.add(path, text, choice, line)
  local all, level, operation = scopes_of(path, text, choice)
  local headers = all:union(all:collect("operations")):collect(line_of):sortBy(tonumber)
  text = text:gsub("\n?$", "\n", 1)
  if choice.operation and not operation then
    local addition = ("\n  operation %s\n    %s\n"):format(choice.operation, line)
    return append(text, headers, line_of(level.operations:last() or level), addition)
  end
  return append(text, headers, line_of(operation or level), (operation and "    " or "  ") .. line .. "\n")
end

-- Without a replacement, the decision's line goes too if nothing else is on it.
local function replace(text, decision, replacement)
  local position = assert(weft.position(decision))
  local line_start = line_starts(text)[position.line]
  local start = assert(utf8.offset(text, position.column, line_start))
  local after = notation.after_constraint(text, start)
  local is_first_on_line = text:match("^[ \t]*()", line_start) == start
  local next_line = not replacement and is_first_on_line and text:match("^[ \t]*\n()", after)
  if next_line then
    return text:sub(1, line_start - 1) .. text:sub(next_line)
  end
  return text:sub(1, start - 1) .. (replacement or "") .. text:sub(after)
end

---Writes the decision of a level or an operation on a conjunct, in place of any that it has.
---@param path string for diagnostics
---@param text string
---@param choice {level: string, operation: string?}
---@param conjunct string as the decision spells it
---@param verdict string? none withdraws it
---@return string
function edit.decide(path, text, choice, conjunct, verdict)
  local _, level, operation = scopes_of(path, text, choice)
  local scope = not choice.operation and level or operation
  local decision = scope and scope.decisions:indexBy("conjunct")[conjunct]
  local line = verdict and ("%s -> %s;"):format(conjunct, verdict)
  if decision then
    return replace(text, decision, line)
  end
  return line and edit.add(path, text, choice, line) or text
end

---Makes the `tests` lines name other files. The text need not be free of errors.
---@param text string
---@param rename fun(name: string): string
---@return string
function edit.rename_tables(text, rename)
  local starts = line_starts(text)
  for _, file in ipairs(notation.files(text):select("is_table"):reverse()) do
    local after_keyword = text:match("[Tt][Ee][Ss][Tt][Ss]%f[%A]()", starts[file.line])
    local first, last = text:find(file.name, after_keyword, true)
    text = text:sub(1, assert(first) - 1) .. rename(file.name) .. text:sub(last + 1)
  end
  return text
end

return edit
