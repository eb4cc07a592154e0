-- What makes a pattern malformed, and how it might be mended. Patterns for names are those of ArchUnit.
local strings = require("weft.strings")

local syntax = { NO_MEMBER = "only `forbid` takes a member" }

local MOST_ALTERNATIVES, LONGEST = 4096, 1 << 16
local GROUP = "[%[(]([^%[%]()]*)[%])]"

-- In a path, only brackets around a bar make a group.
local PATH_GROUP = "%[([^%[%]|]*|[^%[%]]*)%]"

---The pattern with `(*)` and `(**)` as the control characters 1 and 2, and `..` as 3, so that no group can split them.
local function marked(text)
  return (text:gsub("%(%*%)", "\1"):gsub("%(%*%*%)", "\2"):gsub("%.%.", "\3"))
end

local function expand(text, group)
  local texts, at = { "" }, 1
  for first, inside, after in text:gmatch("()" .. group .. "()") do
    local longer = {}
    for _, start in ipairs(texts) do
      for choice in (inside .. "|"):gmatch("([^|]*)|") do
        longer[#longer + 1] = start .. text:sub(at, first - 1) .. choice
      end
    end
    texts, at = longer, after
  end
  for index, start in ipairs(texts) do
    texts[index] = start .. text:sub(at)
  end
  return texts
end

---The patterns without `[a|b]` and `(a|b)` that a well-formed pattern stands for.
---@param text string
---@return string[]
function syntax.alternatives(text)
  if not text:find("[%[(]") then
    return { text }
  end
  local texts = expand(marked(text), GROUP)
  for index, each in ipairs(texts) do
    texts[index] = each:gsub("%.?\3[.\3]*", ".."):gsub("\1", "(*)"):gsub("\2", "(**)")
  end
  return texts
end

local function has_too_many_alternatives(text, group)
  local count = 1.0
  for inside in text:gmatch(group or GROUP) do
    count = count * (inside == "**" and 2 or select(2, inside:gsub("|", "")) + 1)
  end
  return count > MOST_ALTERNATIVES
end

---The globs without `[a|b]` that a glob stands for.
---@param text string
---@return string[]
function syntax.path_alternatives(text)
  return text:find("|") and not has_too_many_alternatives(text, PATH_GROUP) and expand(text, PATH_GROUP) or { text }
end

local function has_empty_name(text)
  for _, each in ipairs(expand(marked(text), GROUP)) do
    if ("." .. each:gsub("^%./", "") .. "."):find("..", 1, true) then
      return true
    end
  end
  return false
end

local function without_groups(text)
  return (text:gsub("%[[^%[%]()]*%]", ""):gsub("%([^%[%]()]*%)", ""))
end

local function is_unbalanced(text)
  return text:gsub("%b[]", ""):gsub("%b()", ""):find("[%[%]()]")
end

local function close_bracket(text)
  local start, opener, inside = text:match("^(.*)([%[(])([^%[%]()]*)$")
  if not (start and inside:find("|")) then
    return (text:gsub("[%[%]()]", ""))
  end
  local choices, rest = inside:match("^(.*|[^.]*)(.*)$")
  return start .. opener .. choices .. (opener == "[" and "]" or ")") .. rest
end

local function from_regex(text)
  local plain = text:gsub("^%^", ""):gsub("%$$", ""):gsub("\\w[*+]", "*"):gsub("\\%.%.[*+]", "\3"):gsub("^%.[*+]", "\3")
  plain = plain:gsub("%.[*+]$", "\3"):gsub("%.%+", "\3"):gsub("\\%.", "."):gsub("%.?\3%.?", ".."):gsub("\\", ".")
  return plain
end

local function from_braces(text)
  return (text:gsub("{(.-)}", function(inside)
    return "[" .. inside:gsub("%s*,%s*", "|") .. "]"
  end))
end

local function replacing(...)
  local swaps = { ... }
  return function(text)
    for index = 1, #swaps, 2 do
      text = text:gsub(swaps[index], swaps[index + 1])
    end
    return text
  end
end

local function finding(...)
  local wanted = { ... }
  return function(text)
    for _, pattern in ipairs(wanted) do
      if text:find(pattern) then
        return true
      end
    end
    return false
  end
end

---@class conformance.Flaw
---@field has fun(text: string): any
---@field cause string
---@field mend? fun(text: string): string

local EMPTY = { has = finding("^%s*$"), cause = "it is empty" }
local TOO_LONG = {
  has = function(text)
    return #text > LONGEST
  end,
  cause = "it is too long",
}
local PADDED = { has = finding("^%s", "%s$"), cause = "it starts or ends with a blank", mend = strings.trim }
local UNSEEN = {
  has = finding("%c", "\xC2\xA0", "\xE2\x80[\x80-\x8F]", "\xEF\xBB\xBF"),
  cause = "it holds an invisible character",
  mend = replacing("%c", "", "\xC2\xA0", "", "\xE2\x80[\x80-\x8F]", "", "\xEF\xBB\xBF", ""),
}
local SEVERAL = 'write several as "a", "b"'

---In the order in which they are looked for. Each test may rely on those before it.
---@type conformance.Flaw[]
local OF_NAMES = {
  EMPTY,
  TOO_LONG,
  PADDED,
  UNSEEN,
  { has = finding("[\\^]", "[.*%])]%+", "%*%$$", "^%.%*"), cause = "it is no regular expression", mend = from_regex },
  { has = finding("[{}]"), cause = "alternatives are written [a|b]", mend = from_braces },
  { has = finding("%[[^%]]*,.*%]"), cause = "alternatives are written [a|b]", mend = replacing("%s*,%s*", "|") },
  { has = finding("[|.%[(]%s", "%s[|.%])]"), cause = "a name holds no blank", mend = replacing("%s+", "") },
  { has = finding("[%s,;]"), cause = SEVERAL },
  { has = finding("^!"), cause = "a pattern cannot be negated" },
  { has = finding("^@"), cause = "it takes no @ here", mend = replacing("^@", "") },
  { has = finding("#", "::", "%(%)"), cause = syntax.NO_MEMBER },
  { has = finding('[:<>"`%%]', "\xE2\x80", "\xE3\x80[\x80-\x82]"), cause = "it holds a character that no name has" },
  { has = finding("%.%.%."), cause = "it has more than two dots in a row", mend = replacing("%.%.%.+", "..") },
  { has = finding("%(%.%.%)"), cause = "(..) is written (**)", mend = replacing("%(%.%.%)", "(**)") },
  {
    has = function(text)
      local rest = text:find("/") and ("/" .. text .. "/"):gsub("%f[^/]%*%*%f[/]", "") or text
      return rest:gsub("%(%*%*%)", "x"):find("**", 1, true)
    end,
    cause = "any number of packages is written `..`, not `**`",
    mend = replacing("%.*%*%*+%.*", ".."),
  },
  { has = is_unbalanced, cause = "its brackets do not pair up", mend = close_bracket },
  {
    has = function(text)
      return without_groups(text):find("[%[%]()]") or text:find("[%[(][^%])]*[%[(]")
    end,
    cause = "brackets cannot be nested",
  },
  {
    has = finding("%[[^|]*%]"),
    cause = "square brackets hold alternatives, as in [a|b]",
    mend = replacing("%[([^|]*)%]", "%1"),
  },
  {
    has = function(text)
      return without_groups(text):find("|")
    end,
    cause = "alternatives stand in brackets",
    mend = replacing("^.*$", "[%0]"),
  },
  { has = has_too_many_alternatives, cause = ("it has more than %d alternatives"):format(MOST_ALTERNATIVES) },
  {
    has = has_empty_name,
    cause = "a name is missing beside a dot",
    mend = replacing("([^.])%.$", "%1", "^%.([^.])", "..%1", "|([%])])", "%1", "([%[(|])|", "%1"),
  },
}

---@type conformance.Flaw[]
local OF_GLOBS = {
  EMPTY,
  TOO_LONG,
  PADDED,
  UNSEEN,
  { has = finding("\\[.w]", "^%^", "[*]%$$"), cause = "it is no regular expression" },
  { has = finding("\\"), cause = "folders are parted by /", mend = replacing("\\+", "/") },
  { has = finding("{.*,.*}"), cause = "alternatives are written [a|b]", mend = from_braces },
  { has = finding("[,;] "), cause = SEVERAL },
  {
    has = function(text)
      return syntax.path_alternatives(text)[1]:find("|")
    end,
    cause = ("alternatives stand in square brackets, in at most %d combinations"):format(MOST_ALTERNATIVES),
  },
  { has = finding("^!"), cause = "a pattern cannot be negated" },
}

local function first_flaw(flaws, text)
  for _, flaw in ipairs(flaws) do
    if flaw.has(text) then
      return flaw
    end
  end
end

local function complaint(flaws, text)
  local first = first_flaw(flaws, text)
  if not first then
    return nil
  end
  local flaw, mended = first, text
  for _ = 1, #flaws do
    if not (flaw and flaw.mend) then
      break
    end
    mended = flaw.mend(mended)
    flaw = first_flaw(flaws, mended)
  end
  return first.cause, not flaw and mended or nil
end

---Why a pattern for packages, classes or annotations is malformed, if it is.
---@param text string
---@return string? cause
---@return string? mended a well-formed pattern that may have been meant
function syntax.name_flaw(text)
  local is_plain = #text <= LONGEST and text:find("^[%w_.*]+$") and not text:find("**", 1, true)
  if is_plain and not ("." .. text:gsub("%.%.", "x") .. "."):find("..", 1, true) and not text:find("...", 1, true) then
    return nil
  end
  return complaint(OF_NAMES, text)
end

---Why a glob is malformed, if it is.
---@param text string
---@return string? cause
---@return string? mended
function syntax.glob_flaw(text)
  return complaint(OF_GLOBS, text)
end

---Why a pattern for the name of a field or method is malformed, if it is.
---@param text string
---@return string? cause
---@return string? mended
function syntax.member_flaw(text)
  local bare = text:match("^([^()]+)%([^|*]*%)$")
  if bare or text:find("[./#]") then
    local name = (bare or text):match("[^./#]+$")
    return "it is a name alone, without a class or parameters", name and not syntax.name_flaw(name) and name or nil
  end
  return syntax.name_flaw(text)
end

local is_no_file_name = finding("[|,;{}#:%%<>]", "%.%.", "%.$", "%*%*", "[.*]%+", "%..*[%s%[%]()]")

---Whether a text that is no pattern for names is still the name of a file, such as `third party` or `[id].c`.
---@param text string
function syntax.is_file_name(text)
  return text == "**" or not (is_no_file_name(text) or is_unbalanced(text))
end

---Whether a well-formed pattern could match the name of a Java package or class, by its characters.
---@param text string
function syntax.is_java(text)
  return not text:find("[^%w_$.*?|%[%]()\x80-\xFF]")
end

return syntax
