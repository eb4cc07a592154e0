-- Which of the jars that an application brings along are its own: those with a class in a family of packages that its
-- outer classes or its modules have. The others are libraries, whose classes keep the mark `is_nested`.
local families = require("transforms.conformance.code.families")
local tables = require("weft.tables")
local weft = require("weft")

local bundles = {}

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
  local leading, has_outer, by_origin = {}, {}, weft.list(units):groupBy("origin")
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

---Some origins, and those that share a family of packages with one of them.
---@param units conformance.Unit[] classes
---@param origins table<string, any>
---@return table<string, boolean>
function bundles.with_kindred(units, origins)
  local known, is_own, kindred = {}, {}, tables.merge(origins)
  local function family_of(unit)
    local package = unit.name:match("^(.*)%.") or ""
    known[package] = known[package] or families.of(package) or ""
    return known[package]
  end
  for _, unit in ipairs(units) do
    if origins[unit.origin] and not is_loader(unit) then
      is_own[family_of(unit)] = family_of(unit) ~= ""
    end
  end
  for _, unit in ipairs(units) do
    kindred[unit.origin] = kindred[unit.origin] or is_own[family_of(unit)]
  end
  return kindred
end

---Leaves `is_nested` on the classes of libraries alone.
---@param units conformance.Unit[] classes
---@param descriptors table<string, string> the text of each ear's application.xml
function bundles.mark_libraries(units, descriptors)
  if not mark_surroundings(units) then
    return
  end
  local own = bundles.with_kindred(units, leading_origins(units, descriptors))
  for _, unit in ipairs(units) do
    if own[unit.origin] and not is_loader(unit) then
      unit.is_nested = nil
    end
  end
end

return bundles
