-- The notation of .levels files. A line belongs to the last `level` or `operation` above it; indentation is free.
local lpeg = require("lpeg")
local stored = require("weft.stored")
local strings = require("weft.strings")
local weft = require("weft")

local P, S = lpeg.P, lpeg.S

local notation = {}

local QUOTED = '"' * (P("\\") * 1 + (1 - S('"\n'))) ^ 0 * '"' + "[" * (P("\\") * 1 + (1 - S("]\n"))) ^ 0 * "]"
local SIDE = lpeg.C((QUOTED + (1 - P(";") - "->")) ^ 0)
local CONSTRAINT = SIDE * ("->" * S(" \t\n") ^ 0 * lpeg.Cp() * SIDE + lpeg.Cc(false, false)) * ";" * lpeg.Cp()
local WITHIN_BRACKETS = "(" * lpeg.C((1 - S("()") + "(" * (1 - S("()")) ^ 0 * ")") ^ 0) * ")" * S(" \t") ^ 0
local TUPLES = lpeg.Ct(WITHIN_BRACKETS * ("," * S(" \t") ^ 0 * WITHIN_BRACKETS) ^ 0) * -1

local function pieces(text, separator, where)
  return strings.matches(text .. separator, "([^" .. separator .. "]*)" .. separator):collect(function(piece)
    return strings.filled(piece) or weft.raise("levels/syntax", where, "a name is missing in '%s'", strings.trim(text))
  end)
end

local function sides(text)
  local first, last = text:find("->", 1, true)
  return strings.trim(text:sub(1, (first or 0) - 1)), last and strings.trim(text:sub(last + 1))
end

-- Only keywords, numbers, strings and operators come before a constraint's first [parameter].
local function starts_constraint(line)
  local lead = line:lower():gsub("is[np][eo][gs][ai]tive%s*%(", "["):gsub('"[^"]*"', ""):match("^[^[]*%[?")
  local rest = lead:gsub("%f[%a]if%f[%A]", "("):gsub("%f[%a]not%f[%A]", "(")
  return rest:find("^[%s%d.()*/+<>=-]*%[?$") ~= nil and rest:find("[[(]") ~= nil and not rest:find("->", 1, true)
end

---@class parameters.LevelsReader
---@field model weft.Model
---@field root weft.Object
---@field level? weft.Object
---@field scope? weft.Object
---@field refinements weft.List those that take the lines of values
---@field parents table<weft.Object, string>
local Reader = {}
Reader.__index = Reader

local function unquoted(text)
  return text:match('^"(.*)"$') or text
end

local function set_once(feature)
  return function(self, value, where)
    local owner = feature == "model" and self.level or self.scope
    if owner:eIsSet(feature) then
      weft.raise("levels/syntax", where, "%s has a '%s' line already", owner.name, feature)
    elseif feature == "strength" and not value:find("^[1-6]$") then
      weft.raise("levels/syntax", where, "the strength is from 1 to 6, not '%s'", value)
    end
    owner[feature] = feature == "strength" and tonumber(value) or unquoted(value)
  end
end

local KEYWORDS = { model = set_once("model"), tests = set_once("tests"), strength = set_once("strength") }

---@param self parameters.LevelsReader
function KEYWORDS.level(self, text, where)
  local first, last = text:lower():find("%srefines%f[%s\0]")
  self.level = self.model:create("Level", { name = strings.trim(text:sub(1, (first or 0) - 1)) }, where)
  self.scope, self.parents[self.level] = self.level, last and strings.trim(text:sub(last + 1))
  self.root.levels:add(self.level)
end

---@param self parameters.LevelsReader
function KEYWORDS.operation(self, name, where)
  self.scope = self.model:create("Operation", { name = name }, where)
  self.level.operations:add(self.scope)
end

---@param self parameters.LevelsReader
function KEYWORDS.refine(self, text, where)
  for _, part in ipairs(pieces(text:gsub(";$", ""), ";", where)) do
    local name, targets = sides(part)
    local features = { parameter = name, targets = pieces(targets or name, ",", where) }
    self.refinements:add(self.model:create("ParameterRefinement", features, where))
  end
  self.level.refinements:addAll(self.refinements)
end

function Reader:tuple(cells, where)
  local tuple = self.model:create("Tuple", {}, where)
  for _, cell in ipairs(cells) do
    tuple.choices:add(self.model:create("Choice", { values = cell ~= "*" and pieces(cell, "|", where) or nil }, where))
  end
  return tuple
end

-- Without brackets, commas part the values of a lone target, or the cells of one tuple.
function Reader:values(line, where)
  local name, text = sides(line:gsub(";$", ""))
  for _, refinement in ipairs(self.refinements) do
    local value = self.model:create("ValueRefinement", { value = name }, where)
    local tuples = TUPLES:match(text) or #refinement.targets == 1 and pieces(text, ",", where) or { text }
    for _, tuple in ipairs(tuples) do
      value.tuples:add(self:tuple(pieces(tuple, ",", where), where))
    end
    refinement.values:add(value)
  end
end

function Reader:value(text, where)
  local bare, weight = text:match("^(.*)%(%s*([1-9]%d?%d?%d?%d?%d?)%s*%)$")
  local names = pieces(bare or text, "|", where)
  local mark, name = table.remove(names, 1):match("^(~?)%s*(.*)")
  local features = { name = name, aliases = names, negative = mark == "~" or nil, weight = weight and tonumber(weight) }
  return self.model:create("Value", features, where)
end

function Reader:parameters(line, where)
  local names, values = line:match("^([^:]*):(.*)")
  if self.scope ~= self.level then
    local message = "operations share their level's parameters; move this line above the first operation"
    weft.raise("levels/syntax", where, message)
  end
  for _, name in ipairs(pieces(names, ",", where)) do
    local parameter = self.model:create("Parameter", { name = name, result = name:find("^%$") and true }, where)
    for _, text in ipairs(pieces(values:gsub("[,;]$", ""), ",", where)) do
      parameter.values:add(self:value(text, where))
    end
    self.level.parameters:add(parameter)
  end
end

-- A constraint that lacks its semicolon takes in the lines after it.
local function runs_on(text)
  for line in text:gmatch("\n[ \t]*(%a[^\n]*)") do
    if KEYWORDS[line:match("^%a+"):lower()] or line:find('^[^["]*:') then
      return true
    end
  end
  return false
end

---@return integer after
function Reader:constraint(text, start, locate)
  local where = locate(start)
  local left, right_start, right, after = CONSTRAINT:match(text, start)
  if not left or runs_on(left .. (right or "")) then
    weft.raise("constraint/syntax", where, "the constraint needs a semicolon at its end")
  elseif not right then
    self.scope.constraints:add(self.model:create("Constraint", { expression = strings.trim(left) }, where))
    return after
  end
  local decision, word =
    self.model:create("Decision", { conjunct = strings.trim(left) }, where), strings.trim(right):lower()
  if word == "accept" or word == "drop" then
    decision.verdict = word
  else
    decision.replacement = self.model:create("Constraint", { expression = strings.trim(right) }, locate(right_start))
  end
  self.scope.decisions:add(decision)
  return after
end

local function without_comment(line)
  return strings.trim((line:gsub("%s#%s.*", "")))
end

local function keyword_of(line)
  local word, rest = line:match("^(%a+)%s+([^:]+):?$")
  local keyword = word and not (word:lower() ~= "refine" and line:find("->", 1, true)) and KEYWORDS[word:lower()]
  return keyword, rest and strings.trim(rest)
end

function Reader:line(line, where)
  local keyword, argument = keyword_of(line)
  if not keyword and #self.refinements > 0 and line:find("->", 1, true) then
    return self:values(line, where)
  end
  self.refinements = weft.list()
  if not self.level and keyword ~= KEYWORDS.level then
    weft.raise("levels/syntax", where, "expected 'level NAME' first")
  elseif keyword then
    keyword(self, argument, where)
  elseif line:find(":", 1, true) then
    self:parameters(line, where)
  elseif line:find("->", 1, true) then
    local message = "values are refined below a line such as 'refine P -> X, Y'; a constraint names a [parameter]"
    weft.raise("levels/syntax", where, message)
  else
    local hint = weft.suggest(line:match("%S+"), { "level", "operation", "refine", "model", "tests", "strength" })
    local format = "expected 'Name: a, b', a constraint on a [parameter], or a keyword and its argument%s"
    weft.raise("levels/syntax", where, format, hint)
  end
end

function Reader:link_levels()
  local by_name = self.root.levels:indexBy(function(level)
    return weft.casefold(level.name)
  end)
  for level, name in pairs(self.parents) do
    local format = "there is no level '%s'%s"
    level.refines = by_name[weft.casefold(name)]
      or weft.raise("refinement/ill-formed", level, format, name, weft.suggest(name, self.root.levels:collect("name")))
  end
end

---@param source weft.Source
---@return boolean
function notation.recognise(source)
  local first = ("\n" .. source.head):match("\n[ \t]*([^#%s][^\r\n]*)") or ""
  return source.extension == "levels" or first:lower():find("^level[ \t]+[^:]+$") ~= nil
end

---The offset after the semicolon of the constraint or decision that begins at `start`.
---@param text string
---@param start integer
---@return integer?
function notation.after_constraint(text, start)
  return (select(4, CONSTRAINT:match(text, start)))
end

---The `model` and `tests` lines of a text, which need not be free of errors.
---@param written string
---@return weft.List files the `name` of each, whether it `is_table`, and the number of its `line`
function notation.files(written)
  local files, number = weft.list(), 0
  for line in written:gsub("\u{a0}", " "):gmatch("[^\n]*") do
    number = number + 1
    -- One may follow a constraint on its line.
    for start in (line:find("^[ \t]*#") and "" or ";" .. line):gmatch("();") do
      local keyword, argument = keyword_of(without_comment(line:sub(start --[[@as integer]])))
      if keyword == KEYWORDS.model or keyword == KEYWORDS.tests then
        files:add({ name = unquoted(argument), is_table = keyword == KEYWORDS.tests, line = number })
      end
    end
  end
  return files
end

---@param written string
---@param path string
---@return weft.Model
function notation.parse(written, path)
  stored.admit_text("level file", written, path)
  local text = ("\n" .. written):gsub("\u{a0}", " "):gsub("\n[ \t]*#[^\n]*", "\n"):sub(2)
  local locate, model = weft.locator(path, text), weft.model("refinement", "parameters")
  local root = model:create("Hierarchy", {}, locate(1))
  local reader = setmetatable({ model = model, root = root, refinements = weft.list(), parents = {} }, Reader)
  local start = text:find("%S")
  while start do
    local line, after = text:match("^([^\n]*)()", start)
    if reader.level and starts_constraint(line) then
      reader.refinements, after = weft.list(), reader:constraint(text, start, locate)
    elseif not line:find("^#") then
      reader:line(without_comment(line), locate(start))
    end
    start = text:find("%S", after)
  end
  reader:link_levels()
  return model
end

---@param path string
---@return weft.Model
function notation.read(path)
  return notation.parse(weft.read_text(path), path)
end

---@param model weft.Model
---@param stream weft.Stream
function notation.write(model, stream)
  stream:write(require("transforms.notations.parameters.levels_writer")(model:root()))
end

return notation
