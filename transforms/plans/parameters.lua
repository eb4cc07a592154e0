-- Configuration parameters, as objects or in short, and the choices that each gives.
local lpeg = require("lpeg")
local strings = require("weft.strings")
local texts = require("transforms.plans.texts")
local weft = require("weft")
local words = require("weft.words")

local C, Cc, Cg, Ct, P, S, V = lpeg.C, lpeg.Cc, lpeg.Cg, lpeg.Ct, lpeg.P, lpeg.S, lpeg.V

local MOST_CHOICES = 1000000
local DEEPEST = 20

---@class plans.Parameter
---@field name string
---@field options {name: string, parameters: plans.Parameter[]}[]
---@field secret? boolean
---@field where? weft.Object

---@class plans.Choice a value of a parameter with those of its nested ones, or a record
---@field label string
---@field values table<string, string> by key
---@field where? weft.Object|weft.Position

---@alias plans.Field {name: string, key: string, secret: boolean}

---@class plans.Dimension what a scenario's tests differ in
---@field name string
---@field fields plans.Field[]
---@field by_key? table<string, plans.Field> the same, of a pool
---@field choices plans.Choice[]
---@field labelled boolean whether the choice is part of a test's name and id
---@field pool? boolean

local blank = S(" \t\r\n") ^ 0
local function sign(character)
  return blank * character * blank
end
local quoted = "'" * C((1 - P("'")) ^ 0) * "'"
local word = quoted + (1 - S("{},;=")) ^ 1 / strings.trim
local another = word * sign("=") * -P("{")
local SHORT = P({
  blank * V("parameters") * blank * -1,
  parameters = Ct(V("parameter") * ((sign(";") + sign(",")) * V("parameter")) ^ 0),
  parameter = Ct(Cg(word, "name") * sign("=") * Cg(sign("{") * V("options") * sign("}") + V("options"), "options")),
  options = Ct(V("option") * (sign(",") * -another * V("option")) ^ 0),
  option = Ct(Cg(word, "name") * Cg(sign("=") * sign("{") * V("parameters") * sign("}") + Ct(Cc()), "parameters")),
})

local parameters = {}

-- `version = 21, version = 22` is one parameter.
local function merged(list, where)
  local by_key, result = {}, {}
  for _, parameter in ipairs(list) do
    local key = texts.key(parameter.name)
    if not by_key[key] then
      by_key[key] = { name = parameter.name, options = {}, where = where }
      result[#result + 1] = by_key[key]
    end
    for _, option in ipairs(parameter.options) do
      table.insert(by_key[key].options, { name = option.name, parameters = merged(option.parameters, where) })
    end
  end
  return result
end

local function from_objects(plan, objects, depth)
  local result = {}
  for index, object in ipairs(objects) do
    local options = {}
    if depth > DEEPEST then
      weft.raise("limit/depth", object, "parameters nest more than %d deep", DEEPEST)
    end
    for _, option in ipairs(object.options) do
      options[#options + 1] =
        { name = option.name or "", parameters = from_objects(plan, option.parameters, depth + 1) }
    end
    for _, value in ipairs(object.values) do
      options[#options + 1] = { name = value, parameters = {} }
    end
    result[index] = { name = object.name or "", options = options, secret = object.secret, where = object }
  end
  return result
end

---The parameters of a text of `configure`; nil if it is malformed.
---@param text string
---@param where? weft.Object
---@return plans.Parameter[]?
function parameters.parse(text, where)
  local is_shallow, list = pcall(SHORT.match, SHORT, text)
  return is_shallow and list and merged(list, where) or nil
end

---The parameters that a part states.
---@param plan plans.Plan
---@param part weft.Object
---@return plans.Parameter[]
function parameters.of(plan, part)
  local known = plan:memo("parameters")
  if not known[part] then
    known[part] = from_objects(plan, part.parameters, 1)
    for _, text in ipairs(part.configure) do
      local list = parameters.parse(text, part)
      if not list then
        local format = '"%s" is no parameter; write one like Browser = {IE = {version = 21, 22}, Firefox}'
        plan:complain(part, "malformed", format .. ", and quote 'values' that hold any of {},;=", texts.label(text))
      end
      weft.list(known[part]):addAll(list or {})
    end
  end
  return known[part]
end

local function options_of(parameter, pin)
  if not pin then
    return parameter.options
  end
  local kept = weft.list(parameter.options):any(function(option)
    return weft.casefold(option.name) == weft.casefold(pin)
  end)
  return { kept or { name = pin, parameters = {} } }
end

local function count(parameter, name, pins)
  local total = 0.0
  for _, option in ipairs(options_of(parameter, pins[texts.key(name)])) do
    local product = 1.0
    for _, nested in ipairs(option.parameters) do
      product = product * count(nested, name .. "." .. nested.name, pins)
    end
    total = total + product
  end
  return total
end

local function add_fields(parameter, name, fields, by_key)
  local key = texts.key(name)
  if not by_key[key] then
    by_key[key] = { name = name, key = key, secret = parameter.secret or texts.sounds_secret(name) }
    fields[#fields + 1] = by_key[key]
  end
  for _, option in ipairs(parameter.options) do
    for _, nested in ipairs(option.parameters) do
      add_fields(nested, name .. "." .. nested.name, fields, by_key)
    end
  end
end

local function joined(first, second)
  local values = {}
  for _, part in ipairs({ first.values, second.values }) do
    for key, value in next, part do
      values[key] = value
    end
  end
  return { label = first.label .. ", " .. second.label, values = values }
end

local function choices_of(plan, parameter, name, pins, by_key)
  local key, all, seen = texts.key(name), {}, {}
  local options = options_of(parameter, pins[key])
  if not options[1] then
    plan:complain(parameter.where, "unbound", "the parameter '%s' has no value; give it one, or use --define", name)
    options = { { name = "", parameters = {} } }
  end
  for index, option in ipairs(options) do
    local shown = by_key[key].secret and "#" .. index or option.name
    local choices = { { label = ("%s=%s"):format(parameter.name, shown), values = { [key] = option.name } } }
    for _, nested in ipairs(option.parameters) do
      local product, inner = {}, choices_of(plan, nested, name .. "." .. nested.name, pins, by_key)
      for _, choice in ipairs(choices) do
        for _, more in ipairs(inner) do
          product[#product + 1] = joined(choice, more)
        end
      end
      choices = product
    end
    if seen[option.name] then
      plan:complain(parameter.where, "duplicate", "the parameter '%s' has the value '%s' twice", name, shown)
    end
    seen[option.name] = true
    table.move(choices, 1, #choices, #all + 1, all)
  end
  return all
end

---@param plan plans.Plan
---@param parameter plans.Parameter
---@param pins table<string, string> by key, the one value that a parameter is to have
---@return plans.Dimension
function parameters.dimension(plan, parameter, pins)
  local known, name = plan:memo("dimensions"), parameter.name
  if not known[parameter] then
    known[parameter] = { fields = {}, by_key = {}, pinned = {} }
    add_fields(parameter, name, known[parameter].fields, known[parameter].by_key)
  end
  local fields, by_key = known[parameter].fields, known[parameter].by_key
  local pinned = weft.list(fields):collect(function(field)
    return pins[field.key] and field.key .. "=" .. pins[field.key]
  end)
  local signature = pinned:join("\0")
  if not known[parameter].pinned[signature] then
    local size = count(parameter, name, pins)
    if size > MOST_CHOICES then
      local format = "the parameter '%s' gives %s runs, and the limit is %s"
      weft.raise("limit/tests", parameter.where, format, name, words.number(size), words.number(MOST_CHOICES))
    end
    local choices, labelled = choices_of(plan, parameter, name, pins, by_key), count(parameter, name, {}) > 1
    known[parameter].pinned[signature] = { name = name, fields = fields, choices = choices, labelled = labelled }
  end
  return known[parameter].pinned[signature]
end

return parameters
