-- The `exclude` of a view that is compared with files: what it covers, and which of its globs cover nothing.
local criteria = require("weft.viewpoints.criteria")
local files = require("weft.viewpoints.files")
local ignored = require("transforms.conformance.matching.ignored")
local tables = require("weft.tables")
local weft = require("weft")

local exclusions = {}

local function record(check)
  return { is_used = {}, asked = weft.list(), covering = files.covering(check.settings.exclude) }
end

---The globs that must match something: those of the view itself, since `--exclude` may be meant for another.
---@param view conformance.View
---@return weft.List
function exclusions.stated(view)
  return view.settings.exclude:asSet():reject(function(glob)
    return view.excluded_by_option[glob]
  end)
end

---Whether the view excludes a path or a name. Ask this of all that there is, before `exclusions.report`.
---@param check conformance.Check
---@param name string
function exclusions.covers(check, name)
  if #check.settings.exclude == 0 then
    return false
  end
  local seen = check:once(record)
  local globs = seen.covering(name)
  seen.asked:add(name)
  tables.set(globs, seen.is_used)
  return #globs > 0
end

-- Those that have covered nothing so far. A line of .gitignore names what is not there in every checkout.
local function idle_globs(check)
  return exclusions.stated(check.view):reject(function(glob)
    return check:once(record).is_used[glob] or ignored.is_listed(check.root, glob)
  end)
end

---Visits the files and folders that the view does not exclude.
---@param check conformance.Check
---@param root string
---@param visit fun(path: string, kind: "file"|"folder"): boolean? false skips a folder
---@param start? string a folder under the root, to which the walk keeps
function exclusions.walk(check, root, visit, start)
  local skipped = weft.list()
  files.walk(start and files.resolve(root, start) or root, function(rest, kind)
    local path = start and start .. "/" .. rest or rest
    local is_skipped = exclusions.covers(check, path) or visit(path, kind) == false
    skipped:add(is_skipped and kind == "folder" and path or nil)
    return not is_skipped
  end)
  -- A glob may lie wholly within a folder that was skipped, so that is entered for as long as some glob is idle.
  local idle, is_used = idle_globs(check), check:once(record).is_used
  local function is_settled()
    return idle:forAll(function(glob)
      return is_used[glob]
    end)
  end
  for _, folder in ipairs(skipped) do
    if not is_settled() then
      files.walk(files.resolve(root, folder), function(path)
        exclusions.covers(check, folder .. "/" .. path)
        return not is_settled()
      end)
    end
  end
end

---The paths of the files under the root that the view does not exclude, nor a .gitignore ignore.
---@param check conformance.Check
---@return weft.List
function exclusions.files(check)
  local paths, is_ignored = weft.list(), ignored.under(check.root)
  exclusions.walk(check, check.root, function(path, kind)
    local is_versioned = not is_ignored(path, kind)
    paths:add(is_versioned and kind == "file" and path or nil)
    return is_versioned
  end)
  return paths
end

---Reports each glob that has covered nothing, unless it is a line of the root's .gitignore.
---@param check conformance.Check
function exclusions.report(check)
  for _, glob in ipairs(idle_globs(check)) do
    local subject = { element = check.settings, about = "exclude " .. glob, matches_nothing = true }
    check:report(subject, "exclude '%s' matches nothing%s", glob, weft.suggest(glob, check:once(record).asked))
  end
end

---`criteria.exists`, for the globs of `exclude` too.
---@type conformance.Criterion
exclusions.exists = tables.merge(criteria.exists, {
  check = function(check)
    criteria.exists.check(check)
    exclusions.report(check)
  end,
})

return exclusions
