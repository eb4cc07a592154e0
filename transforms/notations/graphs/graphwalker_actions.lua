-- Cuts a script into GraphWalker's actions. Each is run alone, so no statement may be cut.
local strings = require("weft.strings")
local weft = require("weft")

local trim = strings.trim

local function depth_of(line)
  local code = line:gsub("\\.", ""):gsub('%b""', ""):gsub("%b''", ""):gsub("//.*", "")
  return select(2, code:gsub("[({[]", "")) - select(2, code:gsub("[]})]", ""))
end

local function lines_of(text)
  return strings.matches(text .. "\n", "([^\n]*)\n")
end

-- For each line of the old actions, whether an action began with it, and whether one ended with it.
local function bounds_of(actions)
  local begins, ends = {}, {}
  for _, action in ipairs(actions) do
    local lines = lines_of(trim(action))
    for position, line in ipairs(lines) do
      begins[trim(line)], ends[trim(line)] = position == 1, position == #lines
    end
  end
  return begins, ends
end

---@param script string?
---@param old string[] the actions before the script was edited, which keep their bounds and their blanks
---@return string[]?
return function(script, old)
  local spelt, begins, ends = weft.list(old):indexBy(trim), bounds_of(old)
  local function is_bound(line, following)
    if ends[line] == false or begins[following] == false then
      return false
    elseif ends[line] and begins[following] then
      return true
    end
    local goes_on = following:find("^else%f[%W]") or following:find("^[.?:{]")
    return not goes_on and (ends[line] or begins[following] or line:find(";$"))
  end
  local lines, actions, first, depth = lines_of(script or ""), weft.list(), 1, 0
  for position, line in ipairs(lines) do
    depth = depth + depth_of(line)
    if position == #lines or depth == 0 and is_bound(trim(line), trim(lines[position + 1])) then
      local action = strings.filled(table.concat(lines, "\n", first, position))
      actions:add(spelt[action] or action)
      first = position + 1
    end
  end
  return actions[1] and actions or nil
end
