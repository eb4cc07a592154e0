-- The globs of .gitignore and CODEOWNERS files, which have `*`, `?`, `[a-z]` and `\`.
local weft = require("weft")

local fnmatch = {}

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

---@param segments string[] a glob for each name of a path; `**` is any number of names
---@return fun(names: string[]): boolean? matches a whole path, given as its names
function fnmatch.compile(segments)
  local steps = weft.list(segments):collect(function(segment)
    return segment == ANY and ANY or step_of(segment)
  end)
  local last = steps:last()
  return function(names)
    return (last == ANY or names[#names]:find(last) ~= nil) and fits(steps, names)
  end
end

return fnmatch
