-- Patterns for packages, classes, members and paths, compiled to the steps that a trie matches.
local Trie = require("transforms.conformance.matching.trie")
local strings = require("weft.strings")
local syntax = require("transforms.conformance.matching.syntax")
local weft = require("weft")

local patterns = {}

local ANY = Trie.ANY
local ANY_PARAMETERS = { [""] = true, [".."] = true }
local PRIMITIVES =
  { B = "byte", C = "char", D = "double", F = "float", I = "int", J = "long", S = "short", Z = "boolean" }
local MEMBER_FORM = "a member comes after its class, as in a.B#name"

---The name under which a pattern for members sees a constructor.
patterns.CONSTRUCTOR = "<>"

---@class conformance.Spelling a pattern without alternatives
---@field steps string[] globs for one segment each, or Trie.ANY
---@field literals integer the characters that it spells out; more is more specific

---@class conformance.Pattern
---@field spellings conformance.Spelling[] none if it is malformed
---@field parameters? string of a method, the simple names of their types, with commas between
---@field is_method? boolean of a member, that it is no field
---@field is_explicit? boolean of a member, that it can be nothing else
---@field trie? conformance.Trie of this pattern alone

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

---The segments of a binary name, in which a nested class is one.
---@param name string
function patterns.class_segments(name)
  return split(name, "[^.$]+")
end

---What comes before the last dot. It is asked of every class, and a Lua pattern takes far longer to find that.
---@param class string
---@return string
function patterns.package_of(class)
  local from_end = class:reverse():find(".", 1, true)
  return from_end and class:sub(1, -from_end - 1) or ""
end

---@param path string
function patterns.path_segments(path)
  return split(path, "[^/]+")
end

---@return conformance.Spelling
local function spelling_of(segments)
  local steps = {}
  for _, segment in ipairs(segments) do
    if segment ~= "." then
      steps[#steps + 1] = segment == ANY and ANY or segment:gsub("%*%*+", "*")
    end
  end
  local literals = table.concat(steps):gsub("[.*?]", "")
  return { steps = steps, literals = utf8.len(literals) or #literals }
end

local function cached(make)
  local made = {}
  return function(text)
    made[text] = made[text] or make(text)
    return made[text]
  end
end

---`(**)` is one name or several, and `(*)` is not empty.
local function add_without_captures(texts, text)
  if text:find("(**)", 1, true) then
    add_without_captures(texts, (text:gsub("%(%*%*%)", "?*", 1)))
    add_without_captures(texts, (text:gsub("%(%*%*%)", "?*..?*", 1)))
  else
    texts[#texts + 1] = text:gsub("%(%*%)", "?*")
  end
end

---@param segment string the Lua pattern for one
---@param adjust? fun(alternative: string): string
---@return conformance.Pattern
local function of_names(text, segment, adjust)
  local texts, spellings = {}, {}
  for _, alternative in ipairs(syntax.name_flaw(text) and {} or syntax.alternatives(text)) do
    add_without_captures(texts, adjust and adjust(alternative) or alternative)
  end
  for index, each in ipairs(texts) do
    spellings[index] = spelling_of(split(each:gsub("%.%.", ".**."), segment))
  end
  return { spellings = spellings }
end

-- What lies under a package or folder is matched anyway, and an open end would hide how deep the match is.
local function without_open_end(pattern)
  for _, spelling in ipairs(pattern.spellings) do
    while spelling.steps[#spelling.steps] == ANY do
      spelling.steps[#spelling.steps] = nil
    end
  end
  return pattern
end

local function with_short_last_capture(text)
  return (text:gsub("%(%*%*%)(%.*)$", "(*)%1"))
end

---@type fun(text: string): conformance.Pattern
patterns.class = cached(function(text)
  return of_names(text, "[^./$]+")
end)

patterns.annotation = patterns.class

---`shop.web.*` is `shop.web`, as in an import.
---@type fun(text: string): conformance.Pattern
patterns.package = cached(function(text)
  return without_open_end(of_names(text:gsub("([^.])%.%*$", "%1"), "[^./]+", with_short_last_capture))
end)

---@type fun(text: string): conformance.Pattern
patterns.path = cached(function(text)
  local spellings = {}
  for index, alternative in ipairs(syntax.path_alternatives(text)) do
    spellings[index] = spelling_of(patterns.path_segments(alternative))
  end
  return without_open_end({ spellings = spellings })
end)

---Parts a pattern for members, such as `a.B#m(int)`, into a pattern for names, `a.B.m`, and the rest.
---@param text string
---@return string dotted
---@return boolean is_explicit it can be nothing but a member
---@return string? parameters as written
function patterns.member_parts(text)
  local head, parameters = text:match("^([^%s]+)%(([^()|*]*)%)$")
  local is_call = head and not head:find("%.$") and (ANY_PARAMETERS[parameters] or head:find("[%u#:]"))
  local name = is_call and head or text
  local dotted = name:gsub("^([^#:]*[^#:.])[#:]:?([^#:.]+)$", "%1.%2"):gsub("%.<init>$", ".new")
  local is_explicit = dotted ~= text
  if is_call and dotted == name and name:find("%f[^.\0]%u[^.]*$") then
    dotted = dotted .. ".new"
  end
  return dotted, is_explicit, is_call and parameters or nil
end

local function simple_types(parameters)
  local types = strings.matches(parameters:gsub("%b<>", ""):gsub("%.%.%.", "[]"), "[^,]+"):collect(function(type)
    return type:match("^%s*(%S*)"):match("[^.$]*$")
  end)
  return table.concat(types, ",")
end

---A class and then a member. Without `#` or parentheses, the name before the member's must have a capital letter.
---@type fun(text: string): conformance.Pattern
patterns.member = cached(function(text)
  local dotted, is_explicit, parameters = patterns.member_parts(text)
  local pattern = { spellings = {}, is_explicit = is_explicit }
  for _, spelling in ipairs((is_explicit or text:find("%u.*%.")) and patterns.class(dotted).spellings or {}) do
    local steps = table.move(spelling.steps, 1, #spelling.steps, 1, {})
    local class, name = steps[#steps - 1], steps[#steps]
    if class and name ~= ANY and (is_explicit or class:find("%u")) then
      local is_constructor = name == "new" or (name == class and name:find("^[^*?]+$"))
      steps[#steps] = is_constructor and patterns.CONSTRUCTOR or name
      table.insert(pattern.spellings, { steps = steps, literals = spelling.literals })
    end
  end
  pattern.parameters = parameters and parameters:find("%w") and simple_types(parameters) or nil
  pattern.is_method = parameters ~= nil
  return pattern
end)

---The classes in a pattern for members.
---@type fun(text: string): conformance.Pattern
patterns.owner = cached(function(text)
  local spellings = {}
  for index, spelling in ipairs(patterns.member(text).spellings) do
    spellings[index] = { steps = table.move(spelling.steps, 1, #spelling.steps - 1, 1, {}), literals = 0 }
  end
  return { spellings = spellings }
end)

---The simple names of the types of a method's parameters.
---@param descriptor string
---@return weft.List
function patterns.parameter_types(descriptor)
  local listed = (descriptor:match("^%((.*)%)") or ""):gsub("L([^;]*);", function(name)
    return "<" .. name:match("[^.$]*$") .. ">"
  end)
  local types, at = weft.list(), 1
  while at <= #listed do
    local dimensions, after = listed:match("^(%[*)()", at)
    local class = listed:match("^<([^>]*)>", after)
    types:add((class or PRIMITIVES[listed:sub(after, after)] or "?") .. ("[]"):rep(#dimensions))
    at = after + (class and #class + 2 or 1)
  end
  return types
end

---Whether a member is a method, and has the parameters, if a pattern for members asks for that.
---@param pattern conformance.Pattern
---@param descriptor string
---@return boolean
function patterns.fits_descriptor(pattern, descriptor)
  if pattern.is_method and descriptor:sub(1, 1) ~= "(" then
    return false
  end
  return not pattern.parameters or patterns.parameter_types(descriptor):join(",") == pattern.parameters
end

---The patterns without alternatives that a well-formed one stands for, which may be one for members.
---@param kind string
---@param text string
---@return string[]
function patterns.alternatives(kind, text)
  local dotted, is_explicit = patterns.member_parts(text)
  if kind == "path" or not text:find("|") or syntax.name_flaw(dotted) then
    return syntax.path_alternatives(text)
  end
  local texts = syntax.alternatives(dotted)
  for index, each in ipairs(is_explicit and texts or {}) do
    texts[index] = each:gsub("%.([^.]*)$", "#%1")
  end
  return texts
end

local function worded(noun, text, cause, mended)
  local advice = mended and ("; did you mean '%s'?"):format(mended) or ""
  return cause and ("'%s' is no %s: %s%s"):format(strings.shorten(strings.one_line(text), 200), noun, cause, advice)
end

local function annotation_flaw(text)
  local cause, mended = syntax.name_flaw(text)
  if not cause and not syntax.is_java((text:gsub("/", "."))) then
    return "it holds a character that no name has"
  end
  return cause, mended
end

---Whether a pattern that does not say its kind is one for annotations. `@types/node` is a path.
---@param text string
function patterns.is_annotation(text)
  return text:find("^@[^/]*$") ~= nil
end

---The flaw of a pattern that does not say its kind.
local function any_flaw(text, takes_members)
  if patterns.is_annotation(text) then
    local cause, mended = annotation_flaw(text:sub(2))
    return cause, mended and "@" .. mended
  elseif text:find("/") then
    return syntax.glob_flaw(text)
  end
  local cause, mended = syntax.name_flaw(takes_members and patterns.member_parts(text) or text)
  local is_hidden = text:find("^%.") and (takes_members or not text:find("^%.[^.]+%.?[^.]*$"))
  if not cause then
    local is_member = takes_members and patterns.member(text).is_explicit
    return is_member and not patterns.member(text).spellings[1] and MEMBER_FORM or nil
  elseif not is_hidden and syntax.is_file_name(text) and not syntax.glob_flaw(text) then
    return nil
  end
  return takes_members and cause == syntax.NO_MEMBER and MEMBER_FORM or cause, mended
end

local FLAWS = {
  package = { "package pattern", syntax.name_flaw },
  class = { "class pattern", syntax.name_flaw },
  annotation = { "annotation pattern", annotation_flaw },
  path = { "path pattern", syntax.glob_flaw },
  name = { "pattern for the name of a member", syntax.member_flaw },
  exclude = { "pattern to exclude", any_flaw },
  forbid = {
    "pattern to forbid",
    function(text)
      return any_flaw(text, true)
    end,
  },
}

---A message if the pattern is malformed.
---@param kind "package"|"class"|"annotation"|"path"|"name"|"exclude"|"forbid"
---@param text string
---@return string?
function patterns.flaw(kind, text)
  local noun, find = table.unpack(FLAWS[kind])
  return worded(noun, text, find(text))
end

---The greatest number of leading segments that the pattern matches, or nil.
---@param pattern conformance.Pattern
---@param segments string[]
---@return integer?
function patterns.depth(pattern, segments)
  if not pattern.trie then
    pattern.trie = Trie.new()
    for _, spelling in ipairs(pattern.spellings) do
      pattern.trie:add(spelling.steps, true)
    end
  end
  return pattern.trie:depth(segments)
end

local verdicts_of = cached(function()
  return {}
end)

---Whether a class pattern matches a binary name.
---@param text string
---@param name string
---@return boolean
function patterns.matches_class(text, name)
  local verdicts = verdicts_of(text)
  if verdicts[name] == nil then
    local segments = patterns.class_segments(name)
    verdicts[name] = patterns.depth(patterns.class(text), segments) == #segments
  end
  return verdicts[name]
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

---A function from a path to those of the globs that cover it. Their number costs it next to nothing.
---@param globs string[]
---@return fun(path: string): string[]
function patterns.covering(globs)
  local trie = Trie.new()
  for _, glob in ipairs(globs) do
    for _, spelling in ipairs(patterns.path(glob).spellings) do
      trie:add(spelling.steps, glob)
    end
  end
  return function(path)
    local found, seen = {}, {}
    trie:walk(patterns.path_segments(path), function(values)
      if not seen[values] then
        seen[values] = table.move(values, 1, #values, #found + 1, found)
      end
    end)
    return found[2] and weft.list(found):asSet() or found
  end
end

return patterns
