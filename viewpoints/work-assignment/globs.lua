-- The paths in a CODEOWNERS file. GitHub reads them much as Git reads .gitignore, and GitLab as Ruby's fnmatch does.
local strings = require("weft.strings")

local globs = {}

local ANY = "**"
local WILDCARDS = { ["*"] = ".*", ["?"] = utf8.charpattern }

local function literal(text)
  return (text:gsub("%p", "%%%0"))
end

-- A Lua pattern for one name.
local function step_of(segment)
  local parts, at = { "^" }, 1
  while at <= #segment do
    local escaped, stars = segment:match("^\\(.)", at), segment:match("^%*+", at)
    local negation, range = segment:match("^%[([!^]?)([^%]]+)%]", at)
    local mark = segment:sub(at, at)
    if range then
      parts[#parts + 1] = (negation == "" and "[" or "[^") .. literal(range):gsub("(%w)%%%-(%w)", "%1-%2") .. "]"
      at = at + #negation + #range + 2
    else
      parts[#parts + 1] = escaped and literal(escaped) or WILDCARDS[mark] or literal(mark)
      at = at + (escaped and 2 or #(stars or mark))
    end
  end
  return table.concat(parts) .. "$"
end

-- The pattern as names, of which `**` is any number of folders. It matches whole paths.
local function segments_of(pattern, host)
  local is_anchored = pattern:find(host == "gitlab" and "^/" or "/.")
  local segments = strings.matches(pattern, "[^/]+")
  local may_be_folder = host == "github" and not pattern:find("/%*$")
  if not is_anchored then
    segments:insert(1, ANY)
  end
  if pattern:find("/$") then
    segments:addAll({ ANY, "*" })
  elseif segments:last() == ANY then
    segments[#segments] = "*"
  end
  return segments:add(may_be_folder and ANY or nil)
end

local function fits(steps, names)
  local reached = { [0] = true }
  for _, step in ipairs(steps) do
    local further, is_alive = {}, false
    for count = 0, #names do
      if step == ANY then
        further[count] = reached[count] or further[count - 1]
      else
        further[count] = reached[count - 1] and names[count]:find(step) ~= nil
      end
      is_alive = is_alive or further[count]
    end
    if not is_alive then
      return false
    end
    reached = further
  end
  return reached[#names]
end

---@param pattern string
---@param host "github"|"gitlab"
---@return fun(names: string[]): boolean? matches a path, given as its names
---@return string clue a name that every such path has, or an empty string
function globs.compile(pattern, host)
  local segments = segments_of(pattern, host)
  local steps = segments:collect(function(segment)
    return segment == ANY and ANY or step_of(segment)
  end)
  local plain = segments:reject(function(segment)
    return segment:find("[*?[\\]")
  end)
  return function(names)
    return fits(steps, names)
  end, plain:last() or ""
end

return globs
