local criteria = require("weft.viewpoints.criteria")
local exclusions = require("weft.viewpoints.exclusions")
local files = require("weft.viewpoints.files")
local paths = require("weft.viewpoints.paths")
local sources = require("viewpoints.implementation.sources")
local weft = require("weft")

local function has_folder(check, module)
  return weft.file_kind(files.resolve(check.root, module.folder)) == "folder"
end

-- No file of a module without a folder is called stray, so a baseline accepts the lack for today's files only.
local folder = {
  id = "folder",
  category = "absence",
  evidence = "files",
  about = "The folder of every module exists",
  check = function(check)
    for _, module in ipairs(check.view:all("Module")) do
      if not has_folder(check, module) then
        local hint = paths.suggest(check.root, module.folder, check.view:all("Module"):collect("folder"))
        local subject = { element = module, matches_nothing = hint ~= "", details = { folder = 1 } }
        for _, unit in ipairs(check.mapping:units_of(module)) do
          subject.details[unit.path] = 1
        end
        check:report(subject, "%s has no folder %s%s", module, module.folder, hint)
      end
    end
  end,
}

local build_file = {
  id = "build-file",
  category = "absence",
  evidence = "files",
  about = "The build file of every module exists",
  applies = criteria.if_any("Module", "buildFile"),
  check = function(check)
    for _, module in ipairs(check.view:all("Module"):select("buildFile")) do
      local path = weft.path.join(module.folder, module.buildFile)
      if has_folder(check, module) and weft.file_kind(files.resolve(check.root, path)) ~= "file" then
        local hint = paths.suggest(files.resolve(check.root, module.folder), module.buildFile)
        local subject = { element = module, matches_nothing = hint ~= "" }
        check:report(subject, "%s has no build file %s%s", module, path, hint)
      end
    end
  end,
}

-- A function from a path to the modules with the innermost folder around it.
local function keepers(check)
  local by_folder = check.view:all("Module"):groupBy(function(module)
    return weft.path.absolute(files.resolve(check.root, module.folder))
  end)
  return function(path)
    local place, inner = weft.path.absolute(files.resolve(check.root, path)), nil
    while not by_folder[place] and place ~= inner do
      place, inner = weft.path.folder(place), place
    end
    return by_folder[place] or weft.list()
  end
end

local function report_stray(check, unit, module, keeper)
  local place = "outside " .. module.folder
  if keeper and files.covers(module.folder, unit.path) then
    place = ("in the folder of %s"):format(keeper)
  end
  local subject = { element = module, unit = unit, key = unit.path, former_key = unit.name }
  check:report(subject, "%s, of %s, is %s", unit.name, module, place)
end

local stray_source = {
  id = "stray-source",
  category = "divergence",
  evidence = "files",
  about = "The source files of a module are in its folder, and not in another's inside it",
  check = function(check)
    local keepers_of, holds_sources = keepers(check), {}
    for _, unit in ipairs(check.mapping.units) do
      local modules, around = check.mapping:owners(unit.name), keepers_of(unit.path)
      if modules[1] and modules:intersection(around):isEmpty() and has_folder(check, modules[1]) then
        report_stray(check, unit, modules[1], around[1])
      elseif around[1] and not (modules[1] or unit.is_descriptor) then
        holds_sources[around[1]] = true
      end
    end
    for _, module in ipairs(check.view:all("Module")) do
      if #module.package == 0 and holds_sources[module] then
        check:unchecked({ element = module }, "%s has source files, but no `package` to tell which are its own", module)
      end
    end
  end,
}

return {
  parts = { "Module" },
  facts = sources.facts,
  -- A module in another language has a folder, and no package.
  stands_alone = function()
    return true
  end,
  criteria = {
    exclusions.exists,
    folder,
    build_file,
    stray_source,
    criteria.unclaimed,
    criteria.overlap,
    criteria.in_decomposition("Module"),
  },
}
