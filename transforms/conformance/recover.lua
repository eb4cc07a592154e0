-- A first view from code. Its elements are the packages just under the trunk: the one that holds nearly all the code.
local weft = require("weft")
local Graph = require("transforms.conformance.graph")
local patterns = require("transforms.conformance.matching.patterns")
local tables = require("weft.tables")

local NEARLY_ALL = 0.9

---@param lists string[][] the segments of each unit's package
---@return string[]
local function trunk_of(lists)
  local trunk, enough = {}, #lists * NEARLY_ALL
  while true do
    local branches, chosen = {}, nil
    for _, list in ipairs(lists) do
      local segment = list[#trunk + 1]
      if segment then
        tables.append(branches, segment, list)
        chosen = #branches[segment] >= enough and segment or chosen
      end
    end
    if not chosen then
      return trunk
    end
    trunk[#trunk + 1], lists = chosen, branches[chosen]
  end
end

local function length_on(trunk, segments)
  local length = 0
  while length < #trunk and segments[length + 1] == trunk[length + 1] do
    length = length + 1
  end
  return length
end

---@class conformance.Grouping
---@field graph conformance.Graph of packages; "" is the code that is in none
---@field trunk string[]
---@field loose table<string, string[]> for the group "", the mapping that claims its code

---@return conformance.Grouping
local function group(code, units, depth)
  local function segments_of(name)
    return patterns.name_segments(code:package_of(name))
  end
  local lists, group_by_name, is_group, loose = {}, {}, {}, { class = {}, path = {} }
  for index, unit in ipairs(units) do
    lists[index] = segments_of(unit.name)
  end
  local trunk = trunk_of(lists)
  for index, unit in ipairs(units) do
    local segments, is_file = lists[index], code.is_file[unit.name]
    local package = table.concat(segments, ".", 1, math.min(#segments, length_on(trunk, segments) + depth))
    group_by_name[unit.name], is_group[package] = package, true
    if package == "" and is_file then
      table.insert(loose.path, unit.name)
    elseif package == "" then
      table.insert(loose.class, "*")
    end
  end
  -- A class that was not given still belongs to the element whose pattern matches it.
  local function enclosing_group(name)
    local segments = code.is_module[name] and patterns.name_segments(patterns.package_of(name)) or segments_of(name)
    for length = #segments, 1, -1 do
      if is_group[table.concat(segments, ".", 1, length)] then
        return table.concat(segments, ".", 1, length)
      end
    end
    return false
  end
  local graph = Graph.of_groups(code, units, function(name)
    if group_by_name[name] == nil then
      group_by_name[name] = enclosing_group(name)
    end
    return group_by_name[name]
  end)
  return { graph = graph, trunk = trunk, loose = loose }
end

local function short_name(grouping, package)
  local segments = patterns.name_segments(package)
  local first = math.min(length_on(grouping.trunk, segments) + 1, #segments)
  return package == "" and "(default)" or table.concat(segments, ".", first)
end

local function create(model, class, grouping, packages, name)
  local element = model:create(class, { name = name or short_name(grouping, packages[1]) })
  for _, package in ipairs(packages) do
    if package == "" then
      element.class, element.path = weft.list(grouping.loose.class):asSet(), grouping.loose.path
    else
      element.package:add(package)
    end
  end
  return element
end

local function link(grouping, elements, feature)
  for _, from in ipairs(grouping.graph.nodes) do
    local targets = weft.list(grouping.graph.successors[from]):sortBy(tostring):collect(function(to)
      return elements[to]
    end)
    elements[from][feature] = elements[from][feature]:union(targets):asSet():excluding(elements[from])
  end
end

-- A package may be named like the trunk, as in shop and shop.shop.
local function unique_name(grouping, package, taken)
  local name = short_name(grouping, package)
  name = taken[name] and package or name
  taken[name] = true
  return name
end

local BUILDERS = {}

function BUILDERS.uses(model, grouping)
  local modules, taken = {}, {}
  for _, package in ipairs(grouping.graph.nodes) do
    modules[package] = create(model, "Module", grouping, { package }, unique_name(grouping, package, taken))
  end
  link(grouping, modules, "uses")
end

-- The packages of a tangle can only be one layer.
function BUILDERS.layered(model, grouping)
  local layers, taken, components = {}, {}, weft.list(grouping.graph:components())
  if #grouping.graph.nodes == 1 then
    local format = "there is one package, '%s', and layers need several; try a greater --depth"
    weft.raise("view/no-layers", nil, format, grouping.graph.nodes[1])
  elseif #components < 2 then
    local cause = "the packages form one tangle, so they make no layers"
    weft.raise("view/no-layers", nil, "%s; try a greater --depth, or --recover uses", cause)
  end
  for index = #components, 1, -1 do
    local packages = weft.list(components[index]):sortBy(tostring)
    local name = unique_name(grouping, packages[1], taken)
      .. (packages[2] and (" and %d more"):format(#packages - 1) or "")
    local layer = create(model, "Layer", grouping, packages, name)
    for _, package in ipairs(packages) do
      layers[package] = layer
    end
  end
  link(grouping, layers, "allowedToUse")
end

function BUILDERS.decomposition(model, grouping)
  local modules = {}
  local function module_of(package)
    if not modules[package] then
      local segments = patterns.name_segments(package)
      modules[package] = create(model, "Module", grouping, { package }, segments[#segments])
      if #segments > 1 and (#segments > #grouping.trunk or length_on(grouping.trunk, segments) < #segments - 1) then
        module_of(table.concat(segments, ".", 1, #segments - 1)).submodules:add(modules[package])
      end
    end
    return modules[package]
  end
  for _, package in ipairs(grouping.graph.nodes) do
    module_of(package)
  end
end

---@param code conformance.Code
---@param units conformance.Unit[] the code to describe
---@param viewpoint string
---@param depth integer how many segments under the trunk tell elements apart
---@return weft.Model
return function(code, units, viewpoint, depth)
  local build = BUILDERS[viewpoint]
    or weft.raise("option/value", nil, "--recover takes decomposition, layered or uses, not '%s'", viewpoint)
  local model = weft.model(("urn:weft:%s:1"):format(viewpoint))
  code:read_sources(units)
  build(model, group(code, units, depth))
  return model
end
