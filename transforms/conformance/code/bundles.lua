-- Which of the jars that an application brings along are its own: those with a class in a family of packages that its
-- outer classes, its modules or the jars that a view names have. The others are libraries.
local families = require("transforms.conformance.code.families")
local patterns = require("transforms.conformance.matching.patterns")
local tables = require("weft.tables")
local weft = require("weft")

---@class conformance.Bundles
---@field private classes weft.List
---@field private foreign weft.List the classes that are libraries unless a view tells otherwise
---@field private has_own table<integer, boolean> by input
local Bundles = {}
Bundles.__index = Bundles

local function is_loader(unit)
  return unit.name:find("^org%.springframework%.boot%.loader%.") ~= nil
end

local function is_in_classes_folder(unit)
  return unit.path:find("^%u+%-INF/classes/") ~= nil
end

local function outermost(origin)
  return (origin:gsub("!/.*", ""))
end

---Marks what only starts the application, and the jars of an unpacked war or Boot jar.
---@return boolean is_bundle whether any input is laid out like these, or has archives inside
local function mark_surroundings(units)
  local is_bundle = {}
  for _, unit in ipairs(units) do
    if unit.is_nested or is_in_classes_folder(unit) then
      is_bundle[unit.input] = true
    end
  end
  for _, unit in ipairs(next(is_bundle) and units or {}) do
    if is_bundle[unit.input] and (is_loader(unit) or unit.origin:find("%-INF/lib/[^/]*$")) then
      unit.is_nested = true
    end
  end
  return next(is_bundle) ~= nil
end

---An ear's modules are those that its descriptor names, or else its jars that lie in no folder of libraries.
local function is_module_of_ear(origin, descriptors)
  local ear, path = origin:match("^(.*)!/(.*)$")
  if descriptors[ear] then
    return descriptors[ear]:gsub("<!%-%-.-%-%->", ""):gsub("%s", ""):find(">" .. path .. "<", 1, true) ~= nil
  end
  return ear and ear:find("%.ear$") and not ("/" .. path):find("/lib/")
end

---The origins whose classes tell what the application is. A war inside an archive that has classes is only a resource.
local function leading_origins(units, descriptors)
  local leading, has_outer, by_origin = {}, {}, units:groupBy("origin")
  for origin, classes in pairs(by_origin) do
    if not classes:forAll("is_nested") then
      leading[origin], has_outer[outermost(origin)] = true, true
    end
  end
  for origin, classes in pairs(by_origin) do
    local is_war = not has_outer[outermost(origin)] and classes:exists(is_in_classes_folder)
    leading[origin] = leading[origin] or is_war or is_module_of_ear(origin, descriptors)
  end
  return leading
end

local function top_level_name(unit)
  return unit.name:match("^[^$]*")
end

---A class that another jar has too overrides a library's, and so tells nothing of the author, unless all are such.
local function telling_classes(classes, origins)
  local leading, elsewhere = weft.list(), {}
  for _, unit in ipairs(classes) do
    if not origins[unit.origin] then
      elsewhere[unit.name] = true
    elseif not is_loader(unit) then
      leading:add(unit)
    end
  end
  local original = leading:reject(function(unit)
    return elsewhere[top_level_name(unit)]
  end)
  return original[1] and original or leading
end

---Some origins, and those that share a family of packages with one of them.
---@param classes weft.List
---@param origins table<string, any>
---@return table<string, any>
local function with_kindred(classes, origins)
  local known, kindred = {}, tables.merge(origins)
  local function family_of(unit)
    local package = patterns.package_of(unit.name)
    known[package] = known[package] or families.of(package)
    return known[package]
  end
  local is_own = tables.set(telling_classes(classes, origins):collect(family_of))
  for _, unit in ipairs(classes) do
    kindred[unit.origin] = kindred[unit.origin] or is_own[family_of(unit)]
  end
  return kindred
end

---Takes `is_nested` from the application's own classes.
---@param classes conformance.Unit[]
---@param descriptors table<string, string> the text of each ear's application.xml
---@return conformance.Bundles
function Bundles.new(classes, descriptors)
  local self = setmetatable({ classes = weft.list(), foreign = weft.list(), has_own = {} }, Bundles)
  if not mark_surroundings(classes) then
    return self
  end
  self.classes:addAll(classes)
  local own = with_kindred(self.classes, leading_origins(self.classes, descriptors))
  for _, unit in ipairs(classes) do
    if own[unit.origin] and not is_loader(unit) then
      unit.is_nested, self.has_own[unit.input] = nil, true
    else
      self.foreign:add(unit.is_nested and unit or nil)
    end
  end
  return self
end

---Any library may have a package `..web..` or a class with some annotation, so such patterns name no jar.
---@param match conformance.Match
local function names_jar(match)
  local rule = match.rule
  return not (rule.is_external or rule.kind == "annotation" or rule.text:find("^%(?[.*?]"))
end

---The classes that a view does not judge. An input that would be left with none has all its jars judged.
---Those that it does judge lose `is_nested`.
---@param matches_of fun(name: string): conformance.Match[] by the view's patterns
---@return table<conformance.Unit, boolean>
function Bundles:libraries(matches_of)
  local named = tables.set(self.foreign:collect(function(unit)
    return weft.list(matches_of(unit.name)):exists(names_jar) and unit.origin or nil
  end))
  local judged, has_code = next(named) and with_kindred(self.classes, named) or {}, tables.merge(self.has_own)
  for _, unit in ipairs(self.foreign) do
    has_code[unit.input] = has_code[unit.input] or judged[unit.origin]
  end
  local is_library = {}
  for _, unit in ipairs(self.foreign) do
    local is_taken = judged[unit.origin] or not has_code[unit.input]
    if named[unit.origin] or (is_taken and not is_loader(unit)) then
      unit.is_nested = nil
    else
      is_library[unit] = true
    end
  end
  return is_library
end

return Bundles
