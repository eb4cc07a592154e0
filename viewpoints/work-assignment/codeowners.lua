-- CODEOWNERS as GitHub or GitLab reads it: the last rule that matches wins, in each of GitLab's sections.
local files = require("weft.viewpoints.files")
local paths = require("weft.viewpoints.paths")
local strings = require("weft.strings")
local tables = require("weft.tables")
local weft = require("weft")

local codeowners = {}

codeowners.PLACES = {
  github = { ".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS" },
  gitlab = { "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS" },
}

---@class work.Codeowners
---@field path string
---@field handles weft.List all that it names, in lower case
---@field package rules table<string, weft.List> by a name that a path must have to match them
local Codeowners = {}
Codeowners.__index = Codeowners

---Where the file of a view may be, in the order of search.
---@param settings weft.Object
---@return weft.List
function codeowners.places(settings)
  local anywhere = weft.list(codeowners.PLACES.github):union(codeowners.PLACES.gitlab):asSet()
  local usual = settings.host and codeowners.PLACES[settings.host:lower()] or anywhere
  return weft.list(settings.codeowners and { settings.codeowners } or usual)
end

---@param owner weft.Object
---@return string
function codeowners.handle_of(owner)
  return (owner.handle or ("@" .. owner.name)):lower()
end

---Whether the text is a user, a team, one of GitLab's roles or a mail address.
---@param text string
function codeowners.is_handle(text)
  return (text:find("^@@?[%w_][%w_./-]*$") or text:find("^[^%s@,#]+@[^%s@,]+$")) ~= nil
end

local function heading_of(line)
  local name, rest = line:gsub("^%^", ""):match("^%[([^%]]+)%](.*)")
  rest = rest and rest:gsub("^%[%d*%]", "")
  if rest and not rest:find("^%S") then
    return name:lower(), rest
  end
end

-- The file's folder tells, or else what only GitLab has.
local function host_of(root, place, lines)
  local folder = ("/" .. place):match("/%.(git[hl][ua]b)/")
  if codeowners.PLACES[folder] then
    return folder
  end
  local is_gitlab = weft.file_kind(files.resolve(root, ".gitlab-ci.yml")) ~= nil
    and not weft.file_kind(files.resolve(root, ".github"))
  is_gitlab = is_gitlab
    or lines:exists(function(line)
      return heading_of(line) or line:find("^!") or line:find("^[^#]*%s@@")
    end)
  return is_gitlab and "gitlab" or "github"
end

-- GitLab takes the owners that it finds, in a comment too.
local function gitlab_owners(text)
  return strings.matches(text:lower(), "[^%s,#]+"):select(codeowners.is_handle)
end

-- GitHub skips a line in which anything is wrong.
local function github_owners(pattern, text)
  local owners = strings.matches(text:gsub("#.*", ""):lower(), "%S+")
  local is_unsupported = pattern:find("^!") or pattern:find("^\\#") or pattern:gsub("\\.", ""):find("[][]")
  return not is_unsupported and owners:forAll(codeowners.is_handle) and owners or nil
end

local function split_rule(line)
  local length = #line:gsub("\\.", ".."):match("^%S*")
  return line:sub(1, length), line:sub(length + 1)
end

-- GitHub reads a path much as Git reads .gitignore, and GitLab as Ruby's fnmatch does.
local function segments_of(pattern, host)
  local segments = strings.matches(pattern, "[^/]+")
  if not pattern:find(host == "gitlab" and "^/" or "/.") then
    segments:insert(1, "**")
  end
  if pattern:find("/$") then
    segments:addAll({ "**", "*" })
  elseif segments:last() == "**" then
    segments[#segments] = "*"
  end
  local may_be_folder = host == "github" and not pattern:find("/%*$")
  return segments:add(may_be_folder and "**" or nil)
end

---@param self work.Codeowners
local function add_rule(self, rule, segments)
  local plain = segments:reject(function(segment)
    return segment:find("[*?[\\]")
  end)
  rule.matches = paths.fnmatch(segments)
  tables.append(self.rules, plain:last() or "", rule)
  self.handles:addAll(rule.owners)
end

---@param root string
---@param place string relative to the root
---@param host? string
---@return work.Codeowners
function codeowners.read(root, place, host)
  local self = setmetatable({ path = files.resolve(root, place), rules = {}, handles = weft.list() }, Codeowners)
  local lines = strings.matches(weft.read_text(self.path), "([^\n]*)\n?"):collect(strings.trim)
  local section, defaults = "", weft.list()
  host = host and host:lower() or host_of(root, place, lines)
  for number, line in ipairs(lines) do
    local pattern, rest = split_rule(line:find("^#") and "" or line)
    local heading, after = heading_of(line)
    local owners = host ~= "gitlab" and github_owners(pattern, rest)
    if host == "gitlab" and heading then
      section, defaults = heading, gitlab_owners(after)
    elseif host == "gitlab" and pattern ~= "" then
      local rule = { owners = rest == "" and defaults or gitlab_owners(rest), section = section, line = number }
      rule.is_exclusion = pattern:find("^!") ~= nil
      add_rule(self, rule, segments_of(pattern:match("^!?(.*)"), host))
    elseif pattern ~= "" and owners then
      add_rule(self, { owners = owners, section = "", line = number }, segments_of(pattern, host))
    elseif pattern ~= "" then
      local where = { file = self.path, line = number }
      weft.report("codeowners/skipped-line", where, "GitHub cannot read this line, so it gives no file an owner")
    end
  end
  self.handles = self.handles:asSet()
  return self
end

-- No later rule takes back an exclusion.
local function outranks(rule, other)
  return not other or not other.is_exclusion and (rule.is_exclusion or rule.line > other.line)
end

---@param path string
---@return weft.List owners in lower case
---@return integer? line of the last rule that decides
function Codeowners:owners_of(path)
  local names, deciding = strings.matches(path, "[^/]+"), {}
  for _, clue in ipairs(names:including("")) do
    local rules = self.rules[clue] or {}
    for index = #rules, 1, -1 do
      local rule = rules[index]
      if outranks(rule, deciding[rule.section]) and rule.matches(names) then
        deciding[rule.section] = rule
      end
    end
  end
  local owners, line = weft.list(), nil
  for _, rule in pairs(deciding) do
    owners:addAll(not rule.is_exclusion and rule.owners or {})
    line = math.max(line or 0, rule.line)
  end
  return owners:asSet(), line
end

return codeowners
