-- What the .gitignore files in and under a folder keep out of a repository.
local weft = require("weft")
local fnmatch = require("transforms.conformance.matching.fnmatch")
local strings = require("weft.strings")

local ignored = {}

local function lines_in(folder)
  local file = weft.path.join(folder, ".gitignore")
  return strings.matches(weft.file_kind(file) == "file" and weft.read_bytes(file) or "", "[^\r\n]+")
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

---Git's verdict on a path under the root. As Git does, ask about a folder first, and skip all in one that is ignored.
---@param root string
---@return fun(path: string, kind: "file"|"folder"): boolean
function ignored.under(root)
  local rules_in = {}
  return function(path, kind)
    local is_ignored = false
    for start in path:gmatch("()[^/]+") do
      local folder, names = path:sub(1, start - 1), strings.matches(path:sub(start), "[^/]+")
      rules_in[folder] = rules_in[folder] or lines_in(root .. "/" .. folder):collect(rule_of)
      for _, rule in ipairs(rules_in[folder]) do
        if (kind == "folder" or not rule.needs_folder) and rule.matches(names) then
          is_ignored = not rule.is_negated
        end
      end
    end
    return is_ignored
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
