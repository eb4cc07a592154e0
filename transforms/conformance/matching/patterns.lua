-- Patterns for packages, classes and paths. A pattern is a list of steps, matched against the segments of a name.
local patterns = {}

local ANY_SEGMENTS = "**"
local WILDCARDS = { ["*"] = ".*", ["?"] = utf8.charpattern }

---@class conformance.Pattern
---@field steps string[] Lua patterns for one segment each, or ANY_SEGMENTS
---@field literals integer the characters that it spells out; more is more specific
---@field exact string? the one name that it matches, if it has no wildcard

local function split(text, segment)
  local segments = {}
  for part in text:gmatch(segment) do
    segments[#segments + 1] = part
  end
  return segments
end

---The segments of a package or class name. Slashes do as well as dots.
---@param name string
function patterns.name_segments(name)
  return split(name, "[^./]+")
end

---@param path string
function patterns.path_segments(path)
  return split(path, "[^/]+")
end

---@return conformance.Pattern
local function compile(text, segments, separator)
  local steps, kept, is_exact = {}, {}, true
  for _, segment in ipairs(segments) do
    if segment ~= "." then
      is_exact = is_exact and not segment:find("[*?]")
      kept[#kept + 1] = segment
      local step = segment:gsub("%*+", "*"):gsub("%p", function(mark)
        return WILDCARDS[mark] or ("%" .. mark)
      end)
      steps[#steps + 1] = segment == ANY_SEGMENTS and segment or "^" .. step .. "$"
    end
  end
  local literals = text:gsub("[.*/?]", "")
  return {
    steps = steps,
    literals = utf8.len(literals) or #literals,
    exact = is_exact and table.concat(kept, separator) or nil,
  }
end

local function cached(make)
  local made = {}
  return function(text)
    made[text] = made[text] or make(text)
    return made[text]
  end
end

local function segments_of_name_pattern(text)
  return patterns.name_segments((text:gsub("%.%.", ".**.")))
end

-- What lies under a package or folder is matched anyway, and an open end would hide how deep the match is.
local function without_open_end(segments)
  while segments[#segments] == ANY_SEGMENTS do
    segments[#segments] = nil
  end
  return segments
end

---@type fun(text: string): conformance.Pattern
patterns.class = cached(function(text)
  return compile(text, segments_of_name_pattern((text:gsub("%$", "."))), ".")
end)

---`shop.web.*` is `shop.web`, as in an import.
---@type fun(text: string): conformance.Pattern
patterns.package = cached(function(text)
  return compile(text, without_open_end(segments_of_name_pattern((text:gsub("([^.])%.%*$", "%1")))), ".")
end)

---@type fun(text: string): conformance.Pattern
patterns.path = cached(function(text)
  return compile(text, without_open_end(patterns.path_segments(text)), "/")
end)

---The greatest number of leading segments that the pattern matches, or nil.
---@param pattern conformance.Pattern
---@param segments string[]
---@return integer?
function patterns.depth(pattern, segments)
  local ends = { 0 }
  for _, step in ipairs(pattern.steps) do
    local next_ends = {}
    if step == ANY_SEGMENTS then
      for length = ends[1], #segments do
        next_ends[#next_ends + 1] = length
      end
    else
      for _, length in ipairs(ends) do
        if length < #segments and segments[length + 1]:find(step) then
          next_ends[#next_ends + 1] = length + 1
        end
      end
    end
    if #next_ends == 0 then
      return nil
    end
    ends = next_ends
  end
  return ends[#ends]
end

---Whether a class pattern matches a binary name.
function patterns.matches_class(text, name)
  local segments = split(name, "[^.$]+")
  return patterns.depth(patterns.class(text), segments) == #segments
end

---Whether a class pattern matches one of the names.
---@param names string[]?
function patterns.matches_any(text, names)
  for _, name in ipairs(names or {}) do
    if patterns.matches_class(text, name) then
      return true
    end
  end
  return false
end

---Whether a glob matches the path or a folder around it.
function patterns.covers_path(text, path)
  return patterns.depth(patterns.path(text), patterns.path_segments(path)) ~= nil
end

return patterns
