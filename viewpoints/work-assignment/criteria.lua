local codeowners = require("viewpoints.work-assignment.codeowners")
local criteria = require("weft.viewpoints.criteria")
local files = require("weft.viewpoints.files")
local weft = require("weft")

local function locate(check)
  local places = weft.list(check.settings.codeowners and { check.settings.codeowners } or codeowners.PLACES)
  local paths = places:collect(function(place)
    return files.resolve(check.root, place)
  end)
  return paths:any(weft.file_kind) or false
end

local function handle(owner)
  return (owner.handle or ("@" .. owner.name)):lower()
end

local file = {
  id = "codeowners",
  category = "absence",
  evidence = "files",
  about = "There is a CODEOWNERS file",
  check = function(check)
    if not locate(check) then
      local name = check.settings.codeowners or "CODEOWNERS"
      check:report({ element = check.settings }, "there is no %s in %s", name, check.root)
    end
  end,
}

-- A criterion that makes one finding for each module and each handle that `faulty` gives for some file of it.
local function of_owners(id, category, about, verb, faulty)
  return {
    id = id,
    category = category,
    evidence = "files",
    about = about,
    check = function(check)
      local path = locate(check)
      if not path then
        return
      end
      local owners_of = codeowners.read(path)
      for _, module in ipairs(check:each("Module")) do
        local found = {}
        for _, unit in ipairs(check.mapping:units_of(module)) do
          local owners, line = owners_of(unit.name)
          for _, name in ipairs(faulty(module, owners)) do
            found[name] = found[name] or { element = module, about = name, where = { file = path, line = line } }
            table.insert(found[name], unit.name)
          end
        end
        for name, paths in pairs(found) do
          local more = #paths > 1 and (" and %d more"):format(#paths - 1) or ""
          check:report(paths, "%s %s %s%s, of %s", name, verb, paths[1], more, module)
        end
      end
    end,
  }
end

local function missing(module, owners)
  return module.assignedTo:collect(handle):reject(function(name)
    return owners:includes(name)
  end)
end

local function foreign(module, owners)
  local members = module.assignedTo:selectByKind("WorkAssignment.Team"):collect("members")
  local allowed = module.assignedTo:union(members):collect(handle)
  return owners:asSet():reject(function(name)
    return allowed:includes(name)
  end)
end

return {
  parts = { "Module" },
  limits = "skills, and who is in a team",
  facts = function(check)
    local units = weft.list(files.list(check.root, check.settings.exclude)):collect(function(path)
      return { name = path, file = files.resolve(check.root, path) }
    end)
    return files.facts(units, true)
  end,
  criteria = {
    criteria.exists,
    file,
    of_owners("owner", "absence", "Every file of a module has the module's owners", "does not own", missing),
    of_owners("other-owner", "divergence", "No file of a module has an owner outside its teams", "also owns", foreign),
    criteria.unclaimed,
    criteria.overlap,
    criteria.in_decomposition("Module"),
  },
}
