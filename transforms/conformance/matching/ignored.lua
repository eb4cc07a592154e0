-- What the .gitignore files in and under a folder keep out of a repository.
local weft = require("weft")
local fnmatch = require("transforms.conformance.matching.fnmatch")
local strings = require("weft.strings")

local ignored = {}

local function bytes_of(folder, name)
  local file = weft.path.join(folder, name)
  return weft.file_kind(file) == "file" and weft.read_bytes(file) or ""
end

local function lines_in(folder)
  return strings.matches(bytes_of(folder, ".gitignore"), "[^\r\n]+")
end

local function rule_of(line)
  local negation, pattern = line:match("^(!?)(.-) *$")
  local segments = strings.matches(pattern, "[^/]+")
  if line:find("^#") or #segments == 0 then
    return nil
  elseif not pattern:find("/.") then
    segments:insert(1, "**")
  end
  segments:add(segments:last() == "**" and "*" or nil)
  return { matches = fnmatch.compile(segments), is_negated = negation == "!", needs_folder = pattern:find("/$") }
end

-- The last line that matches wins, and an inner file comes after an outer one.
local function last_rule(rules_in, path, kind)
  local found
  for start in path:gmatch("()[^/]+") do
    local rules = rules_in(path:sub(1, start - 1))
    local names = rules[1] and strings.matches(path:sub(start), "[^/]+")
    for _, rule in ipairs(rules) do
      if (kind == "folder" or not rule.needs_folder) and rule.matches(names) then
        found = rule
      end
    end
  end
  return found
end

---Whether Git ignores a path under the root, and tracks nothing there. Ask about a folder before what is in it.
---@param root string
---@return fun(path: string, kind: "file"|"folder"): boolean
function ignored.under(root)
  local by_folder, is_ignored = {}, {}
  local function rules_in(folder)
    by_folder[folder] = by_folder[folder] or lines_in(root .. "/" .. folder):collect(rule_of)
    return by_folder[folder]
  end
  -- The index spells out the path of each file that was added, and ends it with a zero byte.
  local index = bytes_of(root, ".git/index")
  return function(path, kind)
    local rule = last_rule(rules_in, path, kind)
    is_ignored[path] = is_ignored[path:match("^(.*)/")] or (rule ~= nil and not rule.is_negated)
    return is_ignored[path] and not index:find(path .. (kind == "folder" and "/" or "\0"), 1, true)
  end
end

local function bare(glob)
  return (glob:gsub("^%*%*/", ""):match("^/?(.-)/? *$"))
end

---Whether the glob is a line of the root's .gitignore, and so names what is not there in every checkout.
---@param root string
---@param glob string
---@return boolean
function ignored.is_listed(root, glob)
  return lines_in(root):add(".git"):collect(bare):includes(bare(glob))
end

return ignored
