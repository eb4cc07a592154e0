local criteria = require("weft.viewpoints.criteria")
local elements = require("weft.viewpoints.elements")
local files = require("weft.viewpoints.files")
local listing = require("viewpoints.install.listing")
local weft = require("weft")

local function is_installed(check, artifact)
  local glob, is_folder = elements.qualified_name(artifact), artifact:isKindOf("Install.Folder")
  return check:once(listing.items):exists(function(item)
    return (item.kind == "Folder") == is_folder and files.matches(glob, item.path)
  end)
end

local function holds(artifact, path)
  return files.covers(elements.qualified_name(artifact), path)
end

local path = {
  id = "path",
  category = "absence",
  evidence = "files",
  about = "Every file, folder and archive is installed",
  check = function(check)
    for _, artifact in ipairs(check.view:all("Artifact")) do
      local parent = elements.parent(artifact)
      if not is_installed(check, artifact) and (not parent or is_installed(check, parent)) then
        local place = files.resolve(listing.location(check), elements.qualified_name(artifact))
        check:report({ element = artifact }, "%s is missing: there is no %s", artifact, place)
      end
    end
  end,
}

local component_classes = {
  id = "classes",
  category = "absence",
  evidence = "files",
  about = "An archive or folder has classes of each of its components",
  check = function(check)
    for _, component in ipairs(check:each("Component")) do
      for _, artifact in ipairs(weft.referrers(component, "components"):selectByKind("Install.Container")) do
        local has_some = weft.list(check.mapping:units_of(component)):exists(function(unit)
          return holds(artifact, unit.path)
        end)
        if not has_some and is_installed(check, artifact) then
          check:report({ element = artifact, other = component }, "%s has no class of %s", artifact, component)
        end
      end
    end
  end,
}

local undeclared_file = {
  id = "undeclared-file",
  category = "divergence",
  evidence = "files",
  about = "A complete view has every file; a folder that lists no contents may hold any",
  applies = criteria.if_complete,
  check = function(check)
    local claimants = check.view:all("Artifact"):reject(function(artifact)
      return artifact:isKindOf("Install.Folder") and #artifact.contents > 0
    end)
    for _, item in ipairs(check:once(listing.items)) do
      local function claims(artifact)
        return holds(artifact, item.path)
      end
      if item.kind ~= "Folder" and (item.archive or "") == "" and not claimants:exists(claims) then
        local where = files.resolve(listing.location(check), item.path)
        check:report({ where = where, key = item.path }, "the file %s is not in the view", item.path)
      end
    end
  end,
}

local function places_of(check, unit)
  return check.mapping:owners(unit.name):collect(function(component)
    return weft.referrers(component, "components")
  end)
end

local function is_placed(check, unit)
  return places_of(check, unit):exists(function(artifact)
    return holds(artifact, unit.path)
  end)
end

local misplaced_class = {
  id = "misplaced-class",
  category = "divergence",
  evidence = "files",
  about = "The classes of a component are only where it is allocated",
  check = function(check)
    check:report_units(function(unit, name)
      local component = check.mapping:owners(unit.name)[1]
      if component and not is_placed(check, unit) then
        return ("%s, of %s, does not belong in %s"):format(name, component, unit.origin), component
      end
    end)
  end,
}

local duplicate_class = {
  id = "duplicate-class",
  category = "divergence",
  evidence = "files",
  about = "No class is in two archives, unless its component is allocated twice",
  check = function(check)
    local origins = {}
    check:report_units(function(unit, name)
      if #places_of(check, unit) == 1 and is_placed(check, unit) then
        origins[unit.name] = origins[unit.name] or unit.origin
        local text = ("%s is in both %s and %s"):format(name, origins[unit.name], unit.origin)
        return origins[unit.name] ~= unit.origin and text, check.mapping:owners(unit.name)[1]
      end
    end)
  end,
}

return {
  parts = { "Component" },
  facts = listing.facts,
  criteria = {
    criteria.exists,
    path,
    component_classes,
    undeclared_file,
    misplaced_class,
    duplicate_class,
    criteria.in_runtime_view,
  },
}
