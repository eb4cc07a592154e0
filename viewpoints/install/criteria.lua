local criteria = require("weft.viewpoints.criteria")
local elements = require("weft.viewpoints.elements")
local exclusions = require("weft.viewpoints.exclusions")
local files = require("weft.viewpoints.files")
local listing = require("viewpoints.install.listing")
local tables = require("weft.tables")
local weft = require("weft")

local NONE = weft.list()

local function instances(check, artifact)
  return check:once(listing.instances)[artifact] or NONE
end

-- A path without the versions in its archives' names, which a baseline outlives.
local function versionless(path)
  return (path:gsub("%-%d[^/]*(%.%a%a%a)%f[/\0]", "-*%1"))
end

-- What another artifact stands for is no slip for this one.
local function suggestion(check, artifact, container)
  local prefix = container and container.path .. "/" or ""
  local _, depth = artifact.name:gsub("/", "")
  local is_declared = tables.set(check.view:all("Artifact"):collect(function(other)
    return instances(check, other)
  end))
  local names = check:once(listing.items):collect(function(item)
    local name = item.path:sub(1, #prefix) == prefix and item.path:sub(#prefix + 1)
    local is_beside = name and select(2, name:gsub("/", "")) == depth
    return is_beside and not is_declared[item] and name or nil
  end)
  names = artifact.name:find("*", 1, true) and names:collect(versionless) or names
  return weft.suggest(artifact.name, names:excluding(artifact.name))
end

-- Each container that the parent stands for must have the artifact, unless `**` leaves open which is meant.
local function containers_without(check, artifact, parent)
  local glob, has_it = elements.qualified_name(parent), {}
  for _, item in ipairs(instances(check, artifact)) do
    has_it[files.matched_start(glob, item.path) or ""] = true
  end
  return instances(check, parent):reject(function(container)
    return has_it[container.path] or glob:find("**", 1, true)
  end)
end

-- A baseline may accept a file that is still to come, but not a slip, nor a glob that matches nothing.
local function report_missing(check, artifact, container)
  local place = files.resolve(listing.location(check), elements.qualified_name(artifact))
  local hint = suggestion(check, artifact, container)
  local subject = { element = artifact, matches_nothing = hint ~= "" or artifact.name:find("[*?]") ~= nil }
  check:report(subject, "%s is missing: there is no %s%s", artifact, place, hint)
end

local function check_path(check, artifact)
  local parent, location = elements.parent(artifact), listing.location(check)
  local container = parent and instances(check, parent)[1]
  if #instances(check, artifact) > 0 then
    for _, lacking in ipairs(parent and containers_without(check, artifact, parent) or {}) do
      local subject = { element = artifact, about = versionless(lacking.path) }
      check:report(subject, "%s is missing from %s", artifact, files.resolve(location, lacking.path))
    end
  elseif container and container.kind == "File" then
    check:unchecked({ element = artifact }, "%s is in %s, which is no zip archive", artifact, container.path)
  elseif container or not parent then
    report_missing(check, artifact, container)
  end
end

local path = {
  id = "path",
  category = "absence",
  evidence = "files",
  about = "Every file, folder and archive is installed",
  check = function(check)
    for _, artifact in ipairs(check.view:all("Artifact")) do
      check_path(check, artifact)
    end
  end,
}

-- For each class, the artifacts around it. A link is no copy, but a further name by which it may be in its place.
local function surroundings(check)
  local around = {}
  for _, unit in ipairs(check.mapping.units) do
    around[unit.real] = listing.around(check, unit.path):union(around[unit.real] or {})
  end
  return around
end

-- A plain file, such as a script that starts the component, holds no classes.
local function can_hold_classes(check, artifact)
  return instances(check, artifact):exists(function(item)
    return item.kind ~= "File" or artifact:isKindOf("Install.Container")
  end)
end

local component_classes = {
  id = "classes",
  category = "absence",
  evidence = "files",
  about = "An archive or folder has classes of each of its components",
  check = function(check)
    local around = check:once(surroundings)
    for _, component in ipairs(check:each("Component")) do
      for _, artifact in ipairs(weft.referrers(component, "components")) do
        local has_some = weft.list(check.mapping:units_of(component)):exists(function(unit)
          return around[unit.real]:includes(artifact)
        end)
        if not has_some and can_hold_classes(check, artifact) then
          check:report({ element = artifact, other = component }, "%s has no class of %s", artifact, component)
        end
      end
    end
  end,
}

local function is_open(artifact)
  return artifact:isKindOf("Install.File") or #artifact.contents == 0
end

-- Within an archive of the view, classes are left to the components, and META-INF to the tools that pack it.
local function is_packing(item)
  local is_within = (item.archive or "") ~= ""
  return is_within and (item.path:find("%.class$") or item.path:find("^/META%-INF/", #item.archive + 1))
end

local undeclared_file = {
  id = "undeclared-file",
  category = "divergence",
  evidence = "files",
  about = "A complete view has every file; a folder or archive that lists no contents may hold any",
  applies = criteria.if_complete,
  check = function(check)
    local is_entered = { [""] = true }
    for _, item in ipairs(check:once(listing.items)) do
      local is_judged = item.kind ~= "Folder" and is_entered[item.archive or ""] and not is_packing(item)
      local around = is_judged and listing.around(check, item.path)
      if around and not around:exists(is_open) then
        is_entered[item.path] = around:selectByKind("Install.Archive"):exists(function(archive)
          return files.matches(elements.qualified_name(archive), item.path)
        end)
        if not is_entered[item.path] then
          local where = files.resolve(listing.location(check), item.archive or item.path)
          check:report({ where = where, key = item.path }, "the file %s is not in the view", item.path)
        end
      end
    end
  end,
}

-- The artifacts around a class to which its component is allocated.
local function places_of(check, unit)
  local owners = check.mapping:owners(unit.name)
  return check:once(surroundings)[unit.real]:select(function(artifact)
    return artifact.components:intersection(owners):notEmpty()
  end)
end

-- One finding for each outermost class, whose details are the places of its copies.
local function report_classes(check, units, wording)
  local by_class = units:groupBy(function(unit)
    return (unit.name:gsub("([^.$])%$.*", "%1"))
  end)
  for name, copies in pairs(by_class) do
    local origins, details = copies:collect("origin"):asSet(), {}
    for _, origin in ipairs(origins:collect(versionless)) do
      details[origin] = (details[origin] or 0) + 1
    end
    local component = check.mapping:owners(copies[1].name)[1]
    local places = origins:collect(function(origin)
      return origin == "" and listing.location(check) or origin
    end)
    local subject = { element = component, unit = copies[1], key = name, details = details }
    check:report(subject, "%s", wording(name, places, component))
  end
end

local misplaced_class = {
  id = "misplaced-class",
  category = "divergence",
  evidence = "files",
  about = "The classes of a component are only where it is allocated",
  check = function(check)
    local misplaced = weft.list(check.mapping.units):select(function(unit)
      return check.mapping:owners(unit.name)[1] and places_of(check, unit):isEmpty()
    end)
    report_classes(check, misplaced, function(name, places, component)
      return ("%s, of %s, does not belong in %s"):format(name, component, places:join(" or "))
    end)
  end,
}

local duplicate_class = {
  id = "duplicate-class",
  category = "divergence",
  evidence = "files",
  about = "No class is in two archives, unless its component is allocated to each",
  check = function(check)
    local by_place, is_seen, doubled = {}, {}, weft.list()
    for _, unit in ipairs(check.mapping.units) do
      local innermost = places_of(check, unit):collect(elements.qualified_name):sortBy(string.len):last()
      if innermost and not is_seen[unit.real] then
        is_seen[unit.real] = true
        tables.append(by_place, unit.name .. " " .. innermost, unit)
      end
    end
    for _, copies in pairs(by_place) do
      doubled:addAll(#copies:collect("origin"):asSet() > 1 and copies or {})
    end
    report_classes(check, doubled, function(name, places)
      return ("%s is in %s%s"):format(name, #places == 2 and "both " or "", places:join(" and "))
    end)
  end,
}

local unclaimed = tables.merge(criteria.unclaimed, {
  about = "In a complete view, an archive or folder of components has no other class",
  evidence = "files",
  check = function(check)
    local is_judged = {}
    for _, artifact in ipairs(check.view:all("Artifact")) do
      local holds_classes = #artifact.components > 0 and artifact.components:forAll(elements.is_mapped)
      tables.set(holds_classes and instances(check, artifact):collect("path") or {}, is_judged)
    end
    local strangers = weft.list(check.mapping.units):select(function(unit)
      local home = unit.path:sub(1, -#unit.name - #"/.class" - 1)
      return (is_judged[unit.origin] or is_judged[home]) and not check.mapping:owners(unit.name)[1]
    end)
    report_classes(check, strangers, function(name, places)
      return ("no component claims %s, in %s"):format(name, places:join(" and "))
    end)
  end,
})

return {
  parts = { "Component" },
  facts = listing.facts,
  -- An artifact is a path, and a script or a native program is just its file.
  stands_alone = function(element)
    return weft.referrers(element, "components"):forAll(function(artifact)
      return artifact:isKindOf("Install.File")
    end)
  end,
  criteria = {
    exclusions.exists,
    path,
    component_classes,
    undeclared_file,
    misplaced_class,
    duplicate_class,
    unclaimed,
    criteria.overlap,
    criteria.in_runtime_view,
  },
}
