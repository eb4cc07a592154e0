-- One product of a line: the features that a user names, completed and checked against the feature model.
local feature_tree = require("transforms.models.features.tree")
local flows = require("transforms.models.flow")
local formulas = require("transforms.models.conditions.formulas")
local rules_of = require("transforms.models.features.rules")
local strings = require("weft.strings")
local tables = require("weft.tables")
local tree = require("transforms.models.conditions.tree")
local weft = require("weft")
local xml = require("weft.xml")

---@class variability.Product
---@field chosen table<string, boolean> every feature that it has
---@field names string[] the concrete ones among them that a product may lack
---@field label string? among several

local FILE_EXTENSIONS = { config = true, xml = true, txt = true, csv = true, csvconf = true }
local MOST_SEPARATORS = 8
local FLAGS = { ["true"] = "yes", yes = "yes", ["1"] = "yes", ["false"] = "no", no = "no", ["0"] = "no" }

local function names_in_xml(path)
  local names = {}
  for _, element in ipairs(xml.parse(weft.read_bytes(path), path)) do
    local attributes = element.attributes
    if element.name == "feature" and (attributes.manual == "selected" or attributes.automatic == "selected") then
      names[#names + 1] = { name = attributes.name, where = { file = path, line = element.line, column = 1 } }
    end
  end
  return names
end

local function unquote(text)
  return strings.squeeze((text:gsub('^%s*"(.*)"%s*$', "%1")))
end

-- A feature's own name may hold a separator, so the longest run of items that is a name comes first.
local function add_names(names, text, where, line)
  local starts, ends, first = {}, {}, 1
  for start, after in text:gmatch("()[^,;\t|]+()") do
    starts[#starts + 1], ends[#ends + 1] = start, after - 1
  end
  while starts[first] do
    local last = math.min(first + MOST_SEPARATORS, #starts)
    while last > first and not line:find(unquote(text:sub(starts[first], ends[last])) or "") do
      last = last - 1
    end
    local name = unquote(text:sub(starts[first], ends[last]))
    names[#names + 1], first = name and { name = name, where = where }, last + 1
  end
  return names
end

-- The name and flag in a row such as "Card,true" or "Card = no", whatever its other cells.
local function flagged(row, line)
  local name, flag, known = nil, nil, nil
  for cell in row:gmatch("[^,;=:|\t]+") do
    cell = unquote(cell)
    if cell and line:find(cell) then
      known = known or cell
    elseif cell then
      flag, name = flag or FLAGS[cell:lower()], name or not FLAGS[cell:lower()] and cell
    end
  end
  return flag and (known or name), flag
end

-- Lines of names, or of a name and whether it is chosen. Around the second kind there may be a title or header.
local function names_in_text(text, path, line)
  local listed, chosen, number = weft.list(), nil, 0
  for row in (text .. "\n"):gmatch("([^\n]*)\n") do
    number, row = number + 1, row:find("^%s*#") and "" or row
    local where, name, flag = { file = path, line = number, column = 1 }, flagged(row, line)
    if name then
      chosen = add_names(chosen or weft.list(), flag == "yes" and name or "", where, line)
    else
      add_names(listed, row, where, line)
    end
  end
  return chosen and chosen:union(listed:select(function(request)
    return line:find(request.name)
  end)) or listed
end

local function requested(specification, line)
  local is_file = FILE_EXTENSIONS[weft.path.extension(specification)] or weft.file_kind(specification) == "file"
  if not is_file or line:find(specification) then
    return add_names({}, specification, nil, line)
  end
  local text = weft.read_text(specification)
  return text:find("^%s*<") and names_in_xml(specification) or names_in_text(text, specification, line)
end

-- The root and the mandatory features have been chosen, so their rules hold.
---@param rule features.Rule
local function refuse(rule, chosen)
  local source = rule.source
  local cause
  if rule.kind == "part" then
    cause = ("%s requires %s, which it is part of"):format(source.name, rule.parent)
  elseif rule.kind == "choice" then
    local members = source.features:collect("name"):select(function(name)
      return chosen[name]
    end)
    cause = ("%s needs %s (%s), but it has %s"):format(
      source.name and ("'%s'"):format(source.name) or "a variation point",
      feature_tree.describe_choice(source),
      source.maximum == 1 and "alternative_XOR" or "alternative_OR",
      #members > 0 and members:join(" and ") or "none"
    )
  else
    cause = "it breaks the constraint " .. (source.text or source.formula)
  end
  weft.raise("product/invalid", source, "invalid product: %s", cause)
end

local function features_with_steps(machines)
  local names = {}
  for _, machine in ipairs(machines) do
    for _, arc in ipairs(flows.all_arcs(flows.read(machine))) do
      if arc.branch and arc.branch.condition then
        tables.set(tree.names(formulas.parse_or_name(arc.branch.condition)), names)
      end
    end
  end
  return names
end

---Fails with the rule that an invalid product breaks. Mandatory features come of themselves, and so do the parents
---of those named, unless a parent has steps of its own: nothing appears in the tests that was not asked for.
---@param line variability.Line
---@param specification string names separated by commas, or a configuration file
---@param machines weft.Object[] the flow machines that are to be resolved
---@return variability.Product
return function(line, specification, machines)
  local chosen, has_steps = { [line.model.root.name] = true }, features_with_steps(machines)
  for _, request in ipairs(requested(specification, line)) do
    local feature = line:feature(request.name, request.where) ---@type weft.Object?
    chosen[assert(feature).name] = true
    while feature do
      chosen[feature.name] = chosen[feature.name] or not (has_steps[feature.name] and feature_tree.is_variable(feature))
      feature = chosen[feature.name] and feature_tree.parent(feature) or nil
    end
  end
  for _, feature in ipairs(line.features) do
    local parent = feature_tree.parent(feature)
    if parent and chosen[parent.name] and not feature_tree.is_variable(feature) then
      chosen[feature.name] = true
    end
  end
  for _, rule in ipairs(rules_of(line.model, line.features)) do
    if not formulas.compile(rule.condition)(chosen) then
      refuse(rule, chosen)
    end
  end
  local listed = line.features:select(function(feature)
    return chosen[feature.name] and feature_tree.is_variable(feature) and not feature.abstract
  end)
  return { chosen = chosen, names = listed:collect("name") }
end
