-- The text files of NIST's ACTS: [System], [Parameter], [Relation], [Constraint] and [Test Set].
local expression = require("transforms.models.parameters.expression")
local strings = require("weft.strings")
local tree = require("transforms.models.conditions.tree")
local weft = require("weft")

local acts = {}

local MOST_IN_RANGE = 100000
local TYPES = strings.set("int integer number range enum bool boolean")

local function items(text)
  return strings.matches(text, "[^,]+"):collect(strings.filled):collect(function(item)
    return item:match('^"(.*)"$') or item
  end)
end

---@class parameters.ActsReader
---@field model table
---@field by_name table<string, table>
---@field header? string[] of the test set
local Reader = {}
Reader.__index = Reader

function Reader:system(line)
  self.model.name = line:match("^[Nn]ame%s*:%s*(.+)") or self.model.name
end

local function add_values(parameter, text, negative)
  for _, name in ipairs(items(text)) do
    local low, high = name:match("^%[?%s*(-?%d+)%s*%.%.%s*(-?%d+)%s*%]?$")
    low, high = math.tointeger(tonumber(low or "")), math.tointeger(tonumber(high or ""))
    if low and high and high + 0.0 - low >= MOST_IN_RANGE then
      weft.raise("limit/combinations", parameter.where, "a range may have at most %d values", MOST_IN_RANGE)
    end
    if low and high then
      for number = low, high do
        table.insert(parameter.values, { name = tostring(number), negative = negative })
      end
    else
      table.insert(parameter.values, { name = name, negative = negative })
    end
  end
end

-- Invalid values follow a semicolon.
function Reader:parameter(line, where)
  local head, valid, invalid = line:match("^([^:]+):([^;]*);?(.*)$")
  if not head then
    weft.raise("acts/syntax", where, "expected a parameter such as 'name (enum) : a, b'")
  end
  local name, kind = head:match("^(.*)%(%s*(%a+)%s*%)%s*$")
  if kind and not TYPES[kind:lower()] then
    weft.raise("acts/syntax", where, "ACTS has no type '%s'; there are int, enum and boolean", kind)
  end
  local parameter = { name = strings.trim(name or head), values = {}, where = where }
  add_values(parameter, valid, nil)
  add_values(parameter, invalid, true)
  parameter.numeric = weft.list(parameter.values):forAll(function(value)
    return tonumber(value.name) ~= nil
  end)
  self.by_name[parameter.name] = parameter
  table.insert(self.model.parameters, parameter)
end

function Reader:named(name, where)
  local hint = not self.by_name[name] and weft.suggest(name, weft.list(self.model.parameters):collect("name"))
  return self.by_name[name] or weft.raise("parameters/unknown-name", where, "there is no parameter '%s'%s", name, hint)
end

function Reader:relation(line, where)
  local names = items(line:match("%((.*)%)$") or "")
  local strength = math.tointeger(tonumber(table.remove(names) or ""))
  if not strength or strength < 1 or strength > #names then
    local message = "expected a relation such as 'R1 : (a, b, c, 2)', whose strength is at most its parameters' number"
    weft.raise("acts/syntax", where, message)
  end
  local parameters = weft.list(names):collect(function(name)
    return self:named(name, where)
  end)
  table.insert(self.model.groups, { parameters = parameters, strength = strength, where = where })
end

local function spelling(parameter, text)
  for _, same_case in ipairs({ true, false }) do
    for _, value in ipairs(parameter.values) do
      if value.name == text or not same_case and value.name:lower() == text:lower() then
        return value.name
      end
    end
  end
end

-- A literal takes the type and spelling of the parameter that it is compared with. A bare word must be a value.
local function value_for(parameter, node)
  if parameter.numeric then
    return tonumber(node.value)
  end
  local text = tostring(node.value)
  return spelling(parameter, text) or node.kind ~= "name" and text
end

function Reader:term(node, other, where)
  if node.kind == "name" and self.by_name[node.value] then
    return node
  end
  local parameter = other and other.kind == "name" and self.by_name[other.value]
  local value = parameter and node.value and value_for(parameter, node)
  if value then
    return tree.constant(value)
  elseif node.kind == "name" then
    self:named(node.value, where)
  end
  return tree.map(node, function(operand)
    return self:term(operand, nil, where)
  end)
end

function Reader:truth(node, where)
  local word = node.value:lower()
  if not self.by_name[node.value] and (word == "true" or word == "false") then
    return tree.join(word == "true" and "and" or "or", {})
  end
  local truth = spelling(self:named(node.value, where), "true")
    or weft.raise("constraint/type", where, "'%s' is not true or false", node.value)
  return expression.equals(node.value, truth)
end

local function is_condition(node)
  return tree.is_connective(node) or node.kind == "compare"
end

function Reader:condition(node, where)
  local operator, left, right = node.operator, node[1], node[2]
  local is_equation = operator == "=" or operator == "!="
  if node.kind == "name" then
    return self:truth(node, where)
  elseif is_equation and (is_condition(left) or is_condition(right)) then
    left, right = self:condition(left, where), self:condition(right, where)
    if operator == "=" then
      return tree.implication(left, right, tree.negation(right))
    end
    return tree.implication(left, tree.negation(right), right)
  elseif node.kind == "compare" then
    return tree.compare(self:term(left, right, where), operator, self:term(right, left, where))
  elseif not tree.is_connective(node) then
    weft.raise("constraint/syntax", where, "expected a condition, such as a = 1")
  end
  return tree.map(node, function(operand)
    return self:condition(operand, where)
  end)
end

function Reader:constraint(line, where)
  local unlabelled = line:gsub("^[%w_]+%s*:", function(label)
    return (" "):rep(#label)
  end)
  local text = expression.text(self:condition(expression.parse(unlabelled, where, "acts"), where))
  table.insert(self.model.constraints, { expression = text, text = line, where = where })
end

function Reader:testset(line, where)
  if not self.header then
    self.header = items(line)
    return
  end
  local names = {}
  for column, text in ipairs(items(line)) do
    local name = self.header[column] or weft.raise("acts/syntax", where, "the test has more values than the header")
    local parameter = self:named(name, where)
    names[parameter.name] = nil
    if text ~= "*" then
      names[parameter.name] = spelling(parameter, text)
        or weft.raise("parameters/unknown-value", where, "%s has no value '%s'", parameter.name, text)
    end
  end
  table.insert(self.model.seeds, { names = names, where = where })
end

local SECTIONS = {
  system = Reader.system,
  parameter = Reader.parameter,
  relation = Reader.relation,
  constraint = Reader.constraint,
  testset = Reader.testset,
}

local function section_of(line)
  local name = line:match("^%[([%a%s]+)%]$")
  return name and name:lower():gsub("%s", ""):gsub("s$", "")
end

---@param source weft.Source
---@return boolean
function acts.recognise(source)
  return ("\n" .. source.head:lower()):find("[\r\n][ \t]*%[parameters?%][ \t]*[\r\n]") ~= nil
end

---@param path string
---@return weft.Model
function acts.read(path)
  local text = weft.read_text(path):gsub("\u{a0}", " ")
  local locate = weft.locator(path, text)
  local model = { name = weft.path.stem(path), caseSensitive = true, where = locate(1) }
  model.parameters, model.groups, model.constraints, model.seeds = {}, {}, {}, {}
  local reader, read_line = setmetatable({ model = model, by_name = {} }, Reader), nil
  for start, line in text:gmatch("()(%S[^\n]*)") do
    local section, where = section_of(strings.trim(line)), locate(start --[[@as integer]])
    if section then
      read_line = SECTIONS[section] or weft.raise("acts/syntax", where, "ACTS has no section %s", strings.trim(line))
    elseif not line:find("^%-%-") then
      read_line = read_line or weft.raise("acts/syntax", where, "expected a section, such as [Parameter]")
      read_line(reader, strings.trim(line), where)
    end
  end
  return require("transforms.models.parameters.build")(model)
end

return acts
