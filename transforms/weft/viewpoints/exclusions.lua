-- The `exclude` of a view that is compared with files: what it covers, and which of its globs cover nothing.
local criteria = require("weft.viewpoints.criteria")
local files = require("weft.viewpoints.files")
local tables = require("weft.tables")
local weft = require("weft")

local exclusions = {}

local function record(check)
  return { is_used = {}, asked = weft.list(), covering = files.covering(check.settings.exclude) }
end

local function bare(glob)
  return (glob:gsub("^%*%*/", ""):match("^/?(.-)/? *$"))
end

-- Build products are not there in every checkout.
local function ignored_by_git(root)
  local file, ignored = files.resolve(root, ".gitignore"), { [".git"] = true }
  for line in (weft.file_kind(file) == "file" and weft.read_bytes(file) or ""):gmatch("[^\r\n]+") do
    ignored[bare(line)] = true
  end
  return ignored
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

---Visits the files and folders that the view does not exclude.
---@param check conformance.Check
---@param root string
---@param visit fun(path: string, kind: "file"|"folder")
function exclusions.walk(check, root, visit)
  local skipped = weft.list()
  files.walk(root, function(path, kind)
    if exclusions.covers(check, path) then
      skipped:add(kind == "folder" and path or nil)
      return false
    end
    visit(path, kind)
    return true
  end)
  -- One glob may lie wholly within another, so an excluded folder is entered for as long as some glob is unused.
  local is_used, ignored = check:once(record).is_used, ignored_by_git(check.root)
  local function is_settled()
    return exclusions.stated(check.view):forAll(function(glob)
      return is_used[glob] or ignored[bare(glob)]
    end)
  end
  for _, folder in ipairs(skipped) do
    files.walk(files.resolve(root, folder), function(path)
      return not is_settled() and exclusions.covers(check, folder .. "/" .. path)
    end)
  end
end

---The paths of the files under the root that the view does not exclude.
---@param check conformance.Check
---@return weft.List
function exclusions.files(check)
  local paths = weft.list()
  exclusions.walk(check, check.root, function(path, kind)
    paths:add(kind == "file" and path or nil)
  end)
  return paths
end

---Reports each glob that has covered nothing, unless it is a line of the root's .gitignore.
---@param check conformance.Check
function exclusions.report(check)
  local seen, ignored = check:once(record), ignored_by_git(check.root)
  for _, glob in ipairs(exclusions.stated(check.view)) do
    if not (seen.is_used[glob] or ignored[bare(glob)]) then
      local subject = { element = check.settings, about = "exclude " .. glob, matches_nothing = true }
      check:report(subject, "exclude '%s' matches nothing%s", glob, weft.suggest(glob, seen.asked))
    end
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
