-- CODEOWNERS as GitHub and GitLab read it: the last rule that matches wins, in each of GitLab's sections.
local files = require("weft.viewpoints.files")
local strings = require("weft.strings")
local weft = require("weft")

local codeowners = {}

codeowners.PLACES = { ".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS" }

local function handles(text)
  return strings.matches(text:gsub("#.*", ""):lower(), "%S+")
end

-- As in .gitignore, a slash before the end anchors a pattern. Unlike there, `docs/*` stops short of subfolders.
local function matcher(pattern)
  local glob = (pattern:find("/.") and "" or "**/") .. pattern
  if pattern:find("/%*$") then
    return function(path)
      return files.matches(glob, path)
    end
  end
  return function(path)
    local folder = path:match("^(.*)/") or ""
    return files.covers(glob, pattern:find("/$") and folder or path)
  end
end

---@param file string
---@return fun(path: string): weft.List, integer? the owners of a path, in lower case, and the line that decides
function codeowners.read(file)
  local rules, section, defaults = {}, "", weft.list()
  for number, line in ipairs(strings.matches(weft.read_text(file), "[ \t]*([^\n]*)\n?")) do
    local heading, rest = line:match("^%^?%[(.-)%]%[?%d*%]?(.*)")
    if heading then
      section, defaults = heading:lower(), handles(rest)
    elseif line:find("^[^#]") then
      local pattern, owners = line:gsub("\\ ", "\0"):match("^(%S*)(.*)")
      owners = handles(owners)
      local matches = matcher((pattern:gsub("\0", " "):gsub("^\\#", "#")))
      rules[#rules + 1] =
        { matches = matches, owners = owners[1] and owners or defaults, section = section, line = number }
    end
  end
  return function(path)
    local owners, decided, line = weft.list(), {}, nil
    for index = #rules, 1, -1 do
      local rule = rules[index]
      if not decided[rule.section] and rule.matches(path) then
        decided[rule.section], line = true, line or rule.line
        owners:addAll(rule.owners)
      end
    end
    return owners, line
  end
end

return codeowners
