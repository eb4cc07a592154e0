-- PICT's model language: parameters, then sub-models, then constraints.
local lpeg = require("lpeg")
local strings = require("weft.strings")
local weft = require("weft")

---@class parameters.Punctuation
---@field separator? string between values
---@field alias? string between a value's names
---@field negative? string before a negative value
---@field case_sensitive? boolean

local P, S = lpeg.P, lpeg.S

local function enclosed(open, close)
  return open * (P("\\") * 1 + (1 - S(close .. "\n"))) ^ 0 * close
end

local CONSTRAINT = lpeg.C((enclosed('"', '"') + enclosed("[", "]") + (1 - P(";"))) ^ 0)
  * lpeg.C(P(";") ^ -1)
  * lpeg.Cp()

local function split(text, separator)
  local pieces, start = {}, 1
  repeat
    local first, last = text:find(separator, start, true)
    pieces[#pieces + 1], start = strings.trim(text:sub(start, (first or 0) - 1)), (last or 0) + 1
  until not first
  return pieces
end

local function without_comments(text)
  return (("\n" .. text):gsub("\n[ \t]*#[^\n]*", "\n"):sub(2))
end

-- Comments may be in any encoding.
local function read_text(path)
  local decoded, result = weft.catch(weft.read_text, path)
  if decoded then
    return without_comments(result)
  end
  local bytes = weft.read_bytes(path):gsub("^\xEF\xBB\xBF", ""):gsub("\r\n?", "\n")
  local rest = without_comments(bytes)
  if not utf8.len(rest) or rest:find("\0") then
    weft.raise(result)
  end
  return rest
end

-- What stands before the first [parameter] tells, since a parameter's line has its name and a colon there.
local function starts_constraints(line, separator)
  local before = line:lower():match("^[^[]*")
  local is_if_before_parameter = before:find("^if[%s(]") and #before < #line and not before:find("[:,]")
  if is_if_before_parameter or before:find("^if[%s(][^:]-%sthen%s") then
    return true
  end
  local rest = before:gsub("is[np][eo][gs][ai]tive%s*%(.*", "")
  local has_only_signs = rest:gsub("if", ""):gsub("not", ""):find("^[%s%d.()*/+<>=-]*$")
  local has_values = rest == line:lower() and separator ~= " " and line:find(separator, 1, true)
  if not has_only_signs or has_values then
    return false
  end
  return #rest < #line or rest:find("[%a(]") ~= nil
end

---@class parameters.PictReader
---@field marks parameters.Punctuation
---@field model table
---@field by_name table<string, table>
---@field has_colons? boolean
local Reader = {}
Reader.__index = Reader

function Reader:key(name)
  return self.marks.case_sensitive and name or weft.casefold(name)
end

function Reader:value(text)
  local bare, weight = text:match("^(.*)%(([^(]*)%)$")
  weight = math.floor(math.min(tonumber(weight or "") or 0, 1e9))
  local aliases = split(weight > 0 and bare or text, self.marks.alias)
  local name, prefix = table.remove(aliases, 1), self.marks.negative
  local negative = name:sub(1, #prefix) == prefix
  name = negative and strings.trim(name:sub(#prefix + 1)) or name
  return {
    name = name,
    aliases = aliases[1] and aliases,
    negative = negative or nil,
    weight = weight > 1 and weight or nil,
  }
end

-- Nearly any line is a parameter to PICT. These are more likely meant otherwise.
function Reader:likely_mistake(line, parameter)
  local name, values = parameter.name, parameter.values
  local last = values[#values].name
  if name:find("^//") then
    return ("this declares a parameter '%s'; a comment starts with #"):format(name)
  elseif not line:find(":", 1, true) and (self.has_colons or name:find("=")) then
    return ("this declares a parameter '%s'; write 'Name: a%s b', on one line"):format(name, self.marks.separator)
  elseif line:find("%s#%s") or line:find("%s//%s") then
    return ("the comment is part of the values of %s; give it a line of its own, after a #"):format(name)
  elseif #values == 1 and last:find(";.") or #last > 1 and last:find("^[^;&]*;$") then
    return ("the semicolon is part of the value '%s'; values are parted by '%s'"):format(last, self.marks.separator)
  end
  return nil
end

function Reader:parameter(line, where)
  local first, last = line:find(":", 1, true)
  self.has_colons = self.has_colons or first ~= nil
  if not first then
    first, last = line:find(self.marks.separator, 1, true)
  end
  if not first then
    local format = "expected a parameter such as 'Name: a%s b', a sub-model or a constraint"
    weft.raise("pict/syntax", where, format, self.marks.separator)
  end
  local name = strings.trim(line:sub(1, first - 1))
  local bare, order = name:match("^([^@]*)@([^@]*)$")
  order = tonumber(order or "")
  local parameter =
    { name = order and strings.trim(bare) or name, result = name:find("^%$") ~= nil, values = {}, where = where }
  parameter.strength = order and order >= 1 and math.floor(math.min(order, 1e6)) or nil
  for _, text in ipairs(split(line:sub(last + 1), self.marks.separator)) do
    local reused = text:find("^<.*>$") and self.by_name[self:key(text:sub(2, -2))]
    local values = reused and reused.values or { self:value(text) }
    table.move(values, 1, #values, #parameter.values + 1, parameter.values)
  end
  local mistake = self:likely_mistake(line, parameter)
  if mistake then
    weft.report("parameters/odd", where, "%s", mistake)
  end
  self.by_name[self:key(parameter.name)] = parameter
  table.insert(self.model.parameters, parameter)
end

function Reader:members(text, separator)
  local members = weft.list()
  for _, name in ipairs(split(text, separator)) do
    if not self.by_name[self:key(name)] then
      return nil, name
    end
    members[#members + 1] = self.by_name[self:key(name)]
  end
  return members:asSet()
end

function Reader:submodel(line, where)
  local inside, after = line:match("^{([^}]*)}%s*(.*)$")
  local order = after and tonumber(after:match("^@(.*)") or "")
  local ends_well = after == "" or order and order >= 1
  if not ends_well or strings.trim(inside) == "" then
    local message = "expected a sub-model such as '{ A, B, C } @ 2', or a constraint; parameters come before both"
    weft.raise("pict/syntax", where, message)
  end
  local members, unknown = self:members(strings.trim(inside), ",")
  members = members or self:members(strings.trim(inside), self.marks.separator)
  if not members then
    return weft.report("parameters/unknown-name", where, "skipped the sub-model: there is no parameter '%s'", unknown)
  end
  local strength = order and math.floor(math.min(order, 1e6))
  table.insert(self.model.groups, { parameters = members, strength = strength, bundled = true, where = where })
end

function Reader:constraints(text, start, locate)
  while start do
    local body, semicolon, after = CONSTRAINT:match(text, start)
    local constraint = { expression = strings.trim(body), where = locate(start) }
    constraint.unfinished = semicolon == "" and locate(start + #strings.trim(body)) or nil
    table.insert(self.model.constraints, constraint)
    start = text:find("%S", text:match("^[ \t]*#[^\n]*()", after) or after)
  end
end

---The model as tables. A last constraint without its semicolon has the place for that as `unfinished`.
---@param path string
---@param marks? parameters.Punctuation
---@return table
return function(path, marks)
  marks = setmetatable(marks or {}, { __index = { separator = ",", alias = "|", negative = "~" } })
  local text = read_text(path)
  local locate = weft.locator(path, text)
  local model = { name = weft.path.stem(path), caseSensitive = marks.case_sensitive, where = locate(1) }
  model.parameters, model.groups, model.constraints = {}, {}, {}
  local reader, has_submodels = setmetatable({ marks = marks, model = model, by_name = {} }, Reader), false
  for start, line in text:gmatch("()(%S[^\n]*)") do
    if starts_constraints(strings.trim(line), marks.separator) then
      reader:constraints(text, start, locate)
      break
    end
    has_submodels = has_submodels or line:find("^{.*}") ~= nil
    if has_submodels then
      reader:submodel(strings.trim(line), locate(start))
    else
      reader:parameter(line, locate(start))
    end
  end
  return model
end
