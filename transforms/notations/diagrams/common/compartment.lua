-- The text in a state's box: entry, exit and do actions, and internal transitions. Each may run over several lines.
local labels = require("transforms.notations.diagrams.common.labels")
local strings = require("weft.strings")

local compartment = {}

local FEATURES = { entry = "entry", enter = "entry", exit = "exit", ["do"] = "doActivity", invariant = "invariant" }
local DECLARATIONS = strings.set("const var input")

---@class common.Behaviour
---@field feature string? of the State; nil for an internal transition
---@field where weft.Position
---@field ended boolean? other text stands after it
---@field depth integer how many brackets it leaves open
---@field [integer] string its lines; those of an action lack the keyword

local function action_in(line)
  local word, at = line:lower():match("^o?n?[ _]?(%a+)%s*()")
  if not FEATURES[word] then
    return nil
  end
  local guard = line:match("^%b[]", at)
  local action = line:match("^%s*[/:]%s*(.*)", at + #(guard or ""))
  if action then
    return FEATURES[word], guard and guard .. " " .. action or action
  end
end

local function is_transition(line)
  local parts = labels.transition(line:find("/$") and line .. " …" or line)
  local trigger = parts.effect and (parts.guard or (line .. " "):find("/[%s{]")) and parts.triggers[1]
  return trigger and trigger:gsub("^on ", ""):gsub("%s*%b()$", ""):find("^[%w_.\128-\255]+$")
end

local function is_code(line)
  return line:find("^[%a_][%w_.:>-]*%b()$") or line:find(";$") or line:find("^{$")
end

local function is_annotation(line)
  local is_declaration = line:find("^%l+ [%w_]+ ?[:=]") and DECLARATIONS[line:match("^%l+")]
  return is_declaration or labels.states_expectation(line) or line:find("^<<") or labels.tags(line) ~= line
end

local function is_unfinished(behaviour)
  return behaviour.depth > 0 or behaviour[#behaviour] == "" or behaviour[#behaviour]:find("/$")
end

local function append(behaviour, line)
  behaviour[#behaviour + 1] = line
  behaviour.depth = behaviour.depth + select(2, line:gsub("[{(]", "")) - select(2, line:gsub("[})]", ""))
  return behaviour
end

---Adds what one description says to a state's behaviours. Its first line goes on from the description before only if
---that is unfinished, or the line is code.
---@param behaviours common.Behaviour[]
---@param description string
---@param where weft.Position
---@return string[] prose the other lines
function compartment.read(behaviours, description, where)
  local prose, follows = {}, false
  for line in description:gmatch("%S[^\n]*") do
    line = strings.trim(line)
    local last = behaviours[#behaviours]
    local open = last and not last.ended and not is_annotation(line) and last
    local feature, action = action_in(line)
    if feature or not (open and open.depth > 0) and is_transition(line) then
      behaviours[#behaviours + 1] = append({ feature = feature, where = where, depth = 0 }, action or line)
      follows = true
    elseif open and (follows or is_unfinished(open) or is_code(line)) then
      append(open, line)
      follows = true
    else
      prose[#prose + 1] = line
      if last then
        last.ended = true
      end
    end
  end
  return prose
end

---A behaviour on one line, with a semicolon between calls that had a line each.
---@param behaviour common.Behaviour
---@return string
function compartment.text(behaviour)
  local parts = {}
  for index, line in ipairs(behaviour) do
    local following = behaviour[index + 1] or ""
    local ends_call = line:find("%)$") and following:find("^%a") and is_code(following)
    parts[index] = ends_call and line .. ";" or line
  end
  return strings.trim(table.concat(parts, " "))
end

return compartment
