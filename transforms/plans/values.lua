-- The values of a scenario's tests. Text is kept as pieces, so that steps are unfolded once for many tests: a piece is
-- fixed text, a variable that differs from test to test, or something that is known only as the test runs.
local data = require("transforms.plans.data")
local escape = require("weft.escape")
local parameters = require("transforms.plans.parameters")
local texts = require("transforms.plans.texts")
local tree = require("transforms.plans.tree")
local weft = require("weft")

local DEEPEST = 100
local MOST_PIECES = 10000

---@alias plans.Picks plans.Choice[] one for each dimension

---@class plans.Piece
---@field kind "text"|"variable"|"remembered"|"environment"
---@field text string the text, or else a name
---@field secret? boolean
---@field get? fun(picks: plans.Picks): string of a variable

---@alias plans.Scope fun(key: string): plans.Piece[]?

---@class plans.Values
---@field dimensions plans.Dimension[]
---@field names {name: string, key: string}[] in the order of their definition
---@field lookup plans.Scope
---@field listed plans.Scope the same for a listing, where a field that some records lack is no fault
---@field origin fun(key: string): any what defines a value
---@field pairwise boolean

local values = {}

local FILTERS = {
  json = escape.json,
  url = function(text)
    return (text:gsub("[^%w._~-]", function(byte)
      return ("%%%02X"):format(byte:byte())
    end))
  end,
}

---The text of pieces in one test. What only the run knows stays a placeholder.
---@param pieces plans.Piece[]
---@param picks? plans.Picks
---@param masked? boolean
---@return string
function values.text(pieces, picks, masked)
  local text = ""
  for index = 1, #pieces do
    local piece = pieces[index]
    if masked and piece.secret then
      text = text .. texts.MASK
    elseif piece.get then
      text = text .. piece.get(picks --[[@as plans.Picks]])
    else
      text = text .. (piece.kind == "text" and piece.text or texts.placeholder(piece))
    end
  end
  return text
end

local function filtered(plan, pieces, name, where)
  local filter, result = FILTERS[name], {}
  if not filter then
    return plan:complain(where, "malformed", "there is no filter '%s'; there are json and url", name) or pieces
  end
  for index, piece in ipairs(pieces) do
    if piece.kind == "text" then
      result[index] = { kind = "text", text = filter(piece.text), secret = piece.secret }
    elseif piece.get then
      piece[name] = piece[name]
        or {
          kind = "variable",
          text = piece.text .. " " .. name,
          secret = piece.secret,
          get = function(picks)
            return filter(piece.get(picks))
          end,
        }
      result[index] = piece[name]
    else
      plan:complain(where, "malformed", "'%s' is known only as the test runs, so it takes no filter", piece.text)
      result[index] = piece
    end
  end
  return result
end

local function placeholder_pieces(plan, part, scope, where)
  local variable = part.name:match("^env%.([%a_][%w_]*)$")
  local found = variable and { { kind = "environment", text = variable } } or scope(texts.key(part.name))
  if not found then
    local hint = weft.suggest(part.name, weft.list(plan:memo("current").names):collect("name"))
    found = plan:complain(where, "unbound", "${%s} has no value%s", part.name, hint) or {}
  end
  return part.filter and filtered(plan, found, part.filter, where) or found
end

---Fills in the placeholders of a text.
---@param plan plans.Plan
---@param text string
---@param scope plans.Scope
---@param where weft.Object
---@return plans.Piece[]
function values.fill(plan, text, scope, where)
  local templates, pieces = plan:memo("templates"), {}
  templates[text] = templates[text] or texts.template(text)
  if not templates[text] then
    plan:complain(where, "malformed", 'a ${ in "%s" is empty or never closed; ${$}{ is a plain one', texts.label(text))
  end
  for _, part in ipairs(templates[text] or {}) do
    local found = type(part) == "table" and placeholder_pieces(plan, part, scope, where)
      or { { kind = "text", text = part } }
    table.move(found, 1, #found, #pieces + 1, pieces)
  end
  if #pieces > MOST_PIECES then
    weft.raise("limit/plan", where, "this text is put together from more than 10,000 pieces")
  end
  return pieces
end

---The pieces of an assignment's value, secret if its name sounds so. So is then a value that it merely passes on.
---@param plan plans.Plan
---@param assignment table with a `name`, a `value` and `where` it is written
---@param scope plans.Scope
---@param secret? boolean
---@return plans.Piece[]
function values.assigned(plan, assignment, scope, secret)
  local pieces = values.fill(plan, assignment.value, scope, assignment.where)
  for index, piece in ipairs((secret or texts.sounds_secret(assignment.name)) and pieces or {}) do
    if piece.get or not pieces[2] then
      piece.secret = piece.kind == "text" or piece.get ~= nil
    elseif piece.kind == "text" then
      pieces[index] = { kind = "text", text = piece.text, secret = true }
    end
  end
  return pieces
end

-- The parts that a scenario takes values from, weakest first, and then those whose `with` overrides them all.
local function sources(node)
  local defaults, own, overriding = weft.list(), weft.list(), weft.list()
  for _, level in ipairs(tree.lineage(node)) do
    for index = #level.layers, 1, -1 do
      local layer = level.layers[index]
      local is_reused = index < #level.layers
      local outer = is_reused and (layer:isKindOf("Project") and layer or layer:eContainer())
      while outer do
        defaults:insert(1, outer)
        outer = outer:eContainer()
      end
      if index > 1 then
        overriding:insert(1, layer)
      end
    end
    for index, layer in ipairs(level.layers) do
      own[#own + 1] = not (index < #level.layers and layer:isKindOf("Project")) and layer or nil
    end
  end
  return defaults:union(own), overriding
end

-- What defines the scenario's values, weakest first: parameters, assignments and data pools.
local function definitions_of(plan, node)
  local all, parts, overriding = weft.list(), sources(node)
  for _, part in ipairs(parts) do
    all:addAll(parameters.of(plan, part))
    if part:isKindOf("Scenario") then
      local pools = part.data:collect(function(name)
        return tree.find(plan, node, part, "data pool", name)
      end)
      all:addAll(#pools == #part.data and data.select(plan, part, pools) or {})
    end
    all:addAll(overriding:includes(part) and {} or plan:assignments(part, "with"))
  end
  for _, part in ipairs(overriding) do
    all:addAll(plan:assignments(part, "with"))
  end
  return all:union(plan.settings)
end

local function is_plain(assignment)
  return assignment.literal or not assignment.value:find("${", 1, true)
end

-- A later parameter replaces one of its name, and a later plain value narrows it to that value.
local function settle_parameters(plan, definitions)
  local pins, replaced, settled = {}, {}, {}
  for index = #definitions, 1, -1 do
    local definition = definitions[index]
    if definition.options and not replaced[texts.key(definition.name)] then
      replaced[texts.key(definition.name)] = true
      settled[index] = parameters.dimension(plan, definition, pins)
    elseif not definition.options then
      settled[index] = definition
      if definition.value and is_plain(definition) then
        pins[definition.key] = pins[definition.key] or definition.value
      end
    end
  end
  local result = {}
  for index = 1, #definitions do
    result[#result + 1] = settled[index]
  end
  return result
end

local function field_pieces(plan, entry, beneath)
  local dimension, field, place = entry.dimension, entry.field, entry.place
  local lacking = weft.list(dimension.choices):any(function(choice)
    return choice.values[field.key] == nil
  end)
  local fallback = lacking and dimension.pool and beneath()
  if lacking and dimension.pool and not fallback then
    local format = "this record has no '%s'; write \"%s =\" for an empty one"
    plan:complain(lacking.where, "unbound", format, field.name, field.name)
  end
  if #dimension.choices == 1 or entry.first_only then
    local text = dimension.choices[1] and dimension.choices[1].values[field.key]
    return not text and fallback or { { kind = "text", text = text or "", secret = entry.secret } }
  end
  local function get(picks)
    return picks[place].values[field.key] or values.text(fallback or {}, picks)
  end
  return { { kind = "variable", text = field.name, secret = entry.secret, get = get } }
end

---@param plan plans.Plan
---@param node plans.Node
---@param first_only? boolean every parameter and pool gives its first choice alone
---@return plans.Values
function values.of(plan, node, first_only)
  local result, latest, depth = { dimensions = {}, names = {}, pairwise = false }, {}, 0
  local read = plan:memo("keys read")
  local function define(name, entry)
    local key = texts.key(name)
    read[key] = read[key] or latest[key] ~= nil
    result.names[#result.names + 1] = not latest[key] and { name = name, key = key } or nil
    entry.key, entry.beneath, latest[key] = key, latest[key], entry
    entry.secret = entry.field and entry.field.secret or entry.beneath and entry.beneath.secret
  end
  for _, definition in ipairs(settle_parameters(plan, definitions_of(plan, node))) do
    if definition.choices then
      table.insert(result.dimensions, definition)
      for _, field in ipairs(definition.fields) do
        local entry = { dimension = definition, field = field, place = #result.dimensions, first_only = first_only }
        define(field.name, entry)
        if definition.pool then
          latest[texts.key(definition.name .. "." .. field.name)] = entry
        end
      end
    else
      define(definition.name, { assignment = definition })
    end
  end

  local function evaluate(entry)
    if not entry or entry.pieces then
      return entry and entry.pieces
    elseif entry.busy or depth > DEEPEST then
      local assignment = entry.assignment or { where = node.object, name = entry.key }
      return plan:complain(assignment.where, "circular", "${%s} is defined by itself", assignment.name) or {}
    end
    entry.busy, depth = true, depth + 1
    if entry.dimension then
      entry.pieces = field_pieces(plan, entry, function()
        return evaluate(entry.beneath)
      end)
    elseif entry.assignment.literal then
      entry.pieces =
        { { kind = "text", text = entry.assignment.value, secret = entry.secret or entry.assignment.secret } }
    else
      entry.pieces = values.assigned(plan, entry.assignment, function(key)
        read[key] = true
        if key == entry.key then
          return evaluate(entry.beneath)
        end
        return evaluate(latest[key])
      end, entry.secret)
    end
    depth = depth - 1
    return entry.pieces
  end

  function result.lookup(key)
    read[key] = true
    return evaluate(latest[key])
  end
  function result.origin(key)
    return latest[key] and (latest[key].assignment or latest[key].field)
  end
  function result.listed(key)
    local entry = latest[key]
    if entry and entry.dimension and not entry.pieces then
      local function get(picks)
        return picks[entry.place].values[key] or ""
      end
      entry.listed = entry.listed
        or { { kind = "variable", text = entry.field.name, secret = entry.secret, get = get } }
      return entry.listed
    end
    return evaluate(entry)
  end
  for _, level in ipairs(tree.lineage(node)) do
    for _, layer in ipairs(level.layers) do
      result.pairwise = result.pairwise or layer.pairwise
    end
  end
  return result
end

return values
