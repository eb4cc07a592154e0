local codeowners = require("viewpoints.work-assignment.codeowners")
local criteria = require("weft.viewpoints.criteria")
local exclusions = require("weft.viewpoints.exclusions")
local files = require("weft.viewpoints.files")
local paths = require("weft.viewpoints.paths")
local tables = require("weft.tables")
local weft = require("weft")

local handle_of = codeowners.handle_of

---@return work.Codeowners|false
local function read_codeowners(check)
  local place = codeowners.places(check.settings):any(function(each)
    return weft.file_kind(files.resolve(check.root, each)) == "file"
  end)
  return place and codeowners.read(check.root, place, check.settings.host) or false
end

-- For each module, each of its files as `{path, owners, where}`.
local function holdings(check)
  local file, by_module = check:once(read_codeowners), {}
  for _, module in ipairs(file and check:each("Module") or {}) do
    by_module[module] = weft.list(check.mapping:units_of(module)):collect(function(unit)
      local owners, line = file:owners_of(unit.name)
      return { path = unit.name, owners = owners, where = { file = file.path, line = line } }
    end)
  end
  return by_module
end

local function report_file(check, module, held, handle, verb, hint)
  local subject = { element = module, about = handle .. " " .. held.path, where = held.where }
  subject.former_key = module.name .. " " .. handle
  check:report(subject, "%s %s %s, of %s%s", handle, verb, held.path, module, hint or "")
end

local file = {
  id = "codeowners",
  category = "absence",
  evidence = "files",
  about = "There is a CODEOWNERS file",
  check = function(check)
    if not check:once(read_codeowners) then
      local name = check.settings.codeowners or "CODEOWNERS"
      local hint = paths.suggest(check.root, name)
      local subject = { element = check.settings, matches_nothing = hint ~= "" }
      check:report(subject, "there is no file %s in %s%s", name, check.root, hint)
    end
  end,
}

-- The teams of one organization all start alike, so a slip shows in the last part.
local function alike(handle, others)
  return others:select(function(other)
    local own, last = handle:match("[^/@]*$"), other:match("[^/@]*$")
    return own == last or weft.suggest(own, { last }) ~= ""
  end)
end

-- A slip for a handle of the file is said once, and not for each file of its modules.
---@return table<string, boolean> misspelt
local function report_slips(check, known)
  local is_stated, is_known = tables.set(check.view:all("Owner"):collect(handle_of)), tables.set(known)
  local misspelt, unclaimed = {}, known:reject(function(handle)
    return is_stated[handle]
  end)
  for _, owner in ipairs(check.view:all("Owner")) do
    local handle = handle_of(owner)
    local hint = not is_known[handle] and weft.suggest(handle, alike(handle, unclaimed)) or ""
    if hint ~= "" and #weft.referrers(owner, "assignedTo") > 0 then
      misspelt[handle] = true
      local subject = { element = owner, about = handle, matches_nothing = true }
      check:report(subject, "CODEOWNERS does not name %s, of %s%s", handle, owner, hint)
    end
  end
  return misspelt
end

local owner = {
  id = "owner",
  category = "absence",
  evidence = "files",
  about = "Every file of a module has the module's owners",
  check = function(check)
    local found = check:once(read_codeowners)
    if not found then
      return
    end
    local misspelt = report_slips(check, found.handles)
    for _, module in ipairs(check:each("Module")) do
      for _, handle in ipairs(module.assignedTo:collect(handle_of)) do
        for _, held in ipairs(check:once(holdings)[module]) do
          if not (misspelt[handle] or held.owners:includes(handle)) then
            report_file(check, module, held, handle, "does not own")
          end
        end
      end
    end
  end,
}

local other_owner = {
  id = "other-owner",
  category = "divergence",
  evidence = "files",
  about = "No file of a module has an owner outside its teams",
  check = function(check)
    for _, module in ipairs(check:each("Module")) do
      local members = module.assignedTo:selectByKind("WorkAssignment.Team"):collect("members")
      local allowed = tables.set(module.assignedTo:union(members):collect(handle_of))
      for _, held in ipairs(check:once(holdings)[module] or {}) do
        for _, handle in ipairs(held.owners) do
          if not allowed[handle] then
            report_file(check, module, held, handle, "also owns", weft.suggest(handle, members:collect(handle_of)))
          end
        end
      end
    end
  end,
}

return {
  parts = { "Module" },
  limits = "skills, and who is in a team",
  facts = function(check)
    local units = exclusions.files(check):collect(function(path)
      return { name = path, file = files.resolve(check.root, path) }
    end)
    return files.facts(units, true)
  end,
  criteria = {
    exclusions.exists,
    file,
    owner,
    other_owner,
    criteria.unclaimed,
    criteria.overlap,
    criteria.in_decomposition("Module"),
  },
}
