-- Compose's variables. Only .env files set them: the environment would make a check differ from machine to machine.
local lpeg = require("lpeg")
local strings = require("weft.strings")
local weft = require("weft")

local variables = {}

local P, R, S, C = lpeg.P, lpeg.R, lpeg.S, lpeg.C
local MOST_NESTED, LONGEST = 16, 4096

local NAME = C((R("az", "AZ") + "_") * (R("az", "AZ", "09") + "_") ^ 0)
local OPERAND = (1 - S("{}")) ^ 0
for _ = 1, MOST_NESTED do
  OPERAND = (1 - S("{}") + "{" * OPERAND * "}") ^ 0
end
local REFERENCE = "$" * (NAME + "{" * NAME * (C(P(":") ^ -1) * C(S("-+?")) * C(OPERAND)) ^ -1 * "}")

local function replace(values, name, colon, operator, operand)
  local value = values[name]
  local is_set = value and (colon ~= ":" or value ~= "")
  if operator == "+" then
    return is_set and variables.expand(operand, values) or ""
  elseif is_set then
    return value
  end
  return operator == "-" and variables.expand(operand, values) or "${" .. name .. "}"
end

local TEXT = lpeg.Cs((P("$$") / "$" + lpeg.Carg(1) * REFERENCE / replace + 1) ^ 0)

---A variable with neither a value nor a default stays, as `${NAME}`.
---@param text string
---@param values table<string, string>
---@return string
function variables.expand(text, values)
  return text:find("$", 1, true) and TEXT:match(text, 1, values) or text
end

---The name of a variable that is left in a text, or the tag of a template.
---@param text string?
---@return string?
function variables.unset_in(text)
  return text and (text:match("%$[{(]?([%a_][%w_]*)") or text:match("{{[^{}]*}}"))
end

---The variables of the files that exist. A later file wins, and `fixed` over all.
---@param paths string[]
---@param fixed table<string, string>
---@return table<string, string>
function variables.read(paths, fixed)
  local values = setmetatable({}, { __index = fixed })
  for _, path in ipairs(paths) do
    for line in (weft.file_kind(path) == "file" and weft.read_text(path) or ""):gmatch("[^\n]+") do
      local name, rest = line:gsub("^%s*export%s", ""):match("^%s*([%w_.-]+)%s*[=:](.*)")
      if name and not fixed[name] then
        local quoted = rest:match('^%s*"(.-)"') or strings.trim((rest:gsub("%s#.*", "")))
        -- The cut keeps variables that each repeat the one before from growing without end.
        values[name] = rest:match("^%s*'(.-)'") or variables.expand(quoted, values):sub(1, LONGEST)
      end
    end
  end
  return values
end

return variables
