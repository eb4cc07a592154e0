-- For engines: the scripts of the platform's model as source code. An engine describes its language, and this puts the
-- statements together. docs/plan-engines.md describes it.
local engines = require("transforms.plans.engines")
local identifiers = require("weft.identifiers")
local strings = require("weft.strings")
local texts = require("transforms.plans.texts")
local weft = require("weft")

---Each pattern has ${placeholders}, and a line that holds ${body} or ${otherwise} alone takes indented statements.
---@class plans.Language
---@field spelling identifiers.Spelling of identifiers
---@field reserved string the words that no identifier may be
---@field text fun(parts: ({text: string}|{code: string})[]): string a string literal with expressions in it
---@field filters table<string, fun(code: string, pieces: weft.Object[], spell: function): string> for ${input|filter}
---@field patterns table<string, string>

---@class plans.Writer
---@field language plans.Language
---@field engine plans.Engine
---@field functions table<weft.Object, string> the names of the elements that have the plan's own code
---@field names table<string, string> identifiers, by kind and name of piece
---@field uses table<string, boolean> the words of the engine's code in the last script; users' text adds none
---@field used table<string, boolean> the same for all scripts since it was last emptied
local Writer = {}
Writer.__index = Writer

local LANGUAGE = { spelling = "function", reserved = "string", text = "function", patterns = "table" }

local code = {}

---Text for a comment of one line.
---@param text string
---@return string
function code.remark(text)
  return (strings.one_line(text):gsub("\xE2\x80[\xA8\xA9]", " "))
end

---The folders that have scenarios, each with a name for its file.
---@param platform weft.Object
---@return {folder: weft.Object, stem: string}[]
function code.files(platform)
  local unique, files = identifiers.numbering(), {}
  local function add(folders)
    for _, folder in ipairs(folders) do
      files[#files + 1] = folder.scenarios[1]
        and { folder = folder, stem = unique(identifiers.snake(folder.path, "suite")) }
      add(folder.folders)
    end
  end
  add(platform.folders)
  return files
end

---A test's browser as `name` or `name@version`.
---@param test weft.Object
---@return string
function code.browser(test)
  return strings.trim(test.browser or "chromium"):lower() .. (test.version and "@" .. test.version or "")
end

---The browsers of all tests.
---@param platform weft.Object
---@return weft.List
function code.browsers(platform)
  return assert(platform:eResource()):all("Test"):collect(code.browser):asSet()
end

local function substitute(pattern, parts)
  local lines = {}
  for line in pattern:gmatch("[^\n]+") do
    local indent, name = line:match("^( *)%${(%a+)}$")
    if type(parts[name or ""]) == "table" then
      for _, inner in ipairs(parts[name]) do
        lines[#lines + 1] = inner ~= "" and indent .. inner or ""
      end
    else
      lines[#lines + 1] = line:gsub("%${(%a+)}", parts)
    end
  end
  return lines
end

-- What the language gave, which must be text.
function Writer:expect(value, name)
  return type(value) == "string" and value or tostring(engines.expect(self.engine, value, "text", name))
end

-- A language need have only the patterns that are used.
function Writer:needed(name)
  local pattern = self.language.patterns[name]
  return type(pattern) == "string" and pattern or self:expect(pattern, ("the pattern '%s'"):format(name))
end

function Writer:literal(parts)
  return self:expect(self.language.text(parts), "the result of 'text'")
end

---A function from text to an identifier that is not reserved, and that it has not given before.
---@return fun(text: string, fallback: string): string
function Writer:namer()
  local unique = identifiers.numbering()
  for word in self.language.reserved:gmatch("%S+") do
    unique(word)
  end
  return function(text, fallback)
    return unique(self:expect(self.language.spelling(text, fallback), "the result of 'spelling'"))
  end
end

---A string literal.
---@param text string
---@return string
function Writer:quote(text)
  return self:literal({ { text = text } })
end

function Writer:note(pattern)
  for word in pattern:gmatch("%w+") do
    self.uses[word], self.used[word] = true, true
  end
end

function Writer:expression(pieces)
  local parts = {}
  for index, piece in ipairs(pieces) do
    if piece.kind == "environment" then
      parts[index] = { code = self:pattern("environment", { name = piece.text })[1] }
    else
      parts[index] = piece.kind == "text" and { text = piece.text } or { code = self.names[piece.kind .. piece.text] }
    end
  end
  return #parts == 1 and parts[1].code or self:literal(parts)
end

local function blame(engine, format, ...)
  return weft.raise("plan/faulty-engine", weft.path.join(engine.folders[1].path, "engine.lua"), format, ...)
end

-- The engine's code for an element, in its long form.
function Writer:entry(element)
  local entry = (self.engine.elements or {})[element.name]
  entry = type(entry) == "table" and entry or { entry }
  return type(entry[1]) == "string" and entry or blame(self.engine, "the code for '%s' must be a string", element.name)
end

function Writer:filter(name)
  local filters = engines.expect(self.engine, self.language.filters or {}, "table", "'filters' of the language")
  local filter = filters[name] or blame(self.engine, "no filter '%s'", name)
  return engines.expect(self.engine, filter, "function", "a filter")
end

---The code of an element: a statement, or with `asks` an expression that says whether a validation holds.
---@param element weft.Object
---@param arguments {name: string, pieces: table}[]
---@param asks? boolean
---@return string
function Writer:call(element, arguments, asks)
  local patterns, by_key, spelt = self.language.patterns, {}, {}
  for index, argument in ipairs(arguments) do
    by_key[texts.key(argument.name)], spelt[index] = argument.pieces, ", " .. self:expression(argument.pieces)
  end
  if element.code then
    local name = element.validation and patterns.own_check and "own_check" or "own_action"
    self:note(name == "own_check" and self:needed(name) or "")
    name = asks and patterns.own_holds and "own_holds" or name
    local own = self:pattern("own", { name = self.functions[element], arguments = table.concat(spelt) })[1]
    return substitute(self:needed(name), { call = own, name = self:quote(element.name) })[1]
  end
  local entry = self:entry(element)
  local pattern = self:expect(asks and entry.holds or entry[1], "'holds' of an element")
  local function spell(pieces)
    return self:expression(pieces)
  end
  local engine, words = self.engine, {}
  for index, part in ipairs(texts.template(pattern) or blame(engine, "a ${ for '%s' is not closed", element.name)) do
    words[index] = part
    if type(part) == "table" then
      local pieces = by_key[texts.key(part.name)] or blame(engine, "'%s' has no input '%s'", element.name, part.name)
      local filter = part.filter and self:filter(part.filter)
      words[index] = self:expect(filter and filter(spell(pieces), pieces, spell) or spell(pieces), "a filter's result")
      self:note(filter and words[index]:match("^[%w_.(]*") or "")
    end
  end
  self:note(pattern)
  local statement = table.concat(words)
  if asks and not entry.holds then
    return self:pattern("holds", { call = statement })[1]
  end
  return statement
end

function Writer:pattern(name, parts)
  local pattern = self:needed(name)
  self:note(pattern)
  return substitute(pattern, parts)
end

function Writer:body(steps)
  local lines = self:statements(steps)
  return lines[1] and lines or self:pattern("nothing", {})
end

function Writer:statement(step)
  if step.kind == "block" then
    local parts = { name = code.remark(step.name), title = self:quote(step.name), body = self:body(step.steps) }
    return self:pattern("block", parts)
  elseif step.kind == "rounds" then
    return self:pattern("rounds", { times = step.times, body = self:body(step.steps) })
  end
  local call = self:call(step.element, step.arguments, step.kind ~= "call")
  if step.kind == "call" then
    local name = "call"
    if step.weak then
      name = "weak"
    elseif step.into then
      name = "remember"
    elseif not step.element.code and self:entry(step.element).at_once then
      name = "at_once"
    end
    return self:pattern(name, { call = call, name = step.into and self.names["remembered" .. step.into] })
  end
  local parts = { call = call, times = step.times, body = self:body(step.steps), otherwise = self:body(step.otherwise) }
  local is_choice = step.kind == "branch" and step.otherwise[1]
  return self:pattern(is_choice and "choice" or step.kind, parts)
end

function Writer:statements(steps)
  local lines, apart = {}, false
  for _, step in ipairs(steps) do
    local own = step.kind == "block" and step.name == "" and self:statements(step.steps) or self:statement(step)
    if lines[1] and (apart or step.kind == "block") then
      lines[#lines + 1] = ""
    end
    table.move(own, 1, #own, #lines + 1, lines)
    apart = step.kind == "block"
  end
  return lines
end

---@param script weft.Object
---@return string body its statements, a line each
---@return string[] variables their identifiers
function Writer:script(script)
  local name, variables, declarations, blocks = self:namer(), {}, weft.list(), weft.list()
  self.names, self.uses = {}, {}
  for index, variable in ipairs(script.variables) do
    variables[index] = name(variable, "value")
    self.names["variable" .. variable] = variables[index]
  end
  for _, remembered in ipairs(script.remembered) do
    self.names["remembered" .. remembered] = name(remembered, "value")
    declarations:addAll(self:pattern("declare", { name = self.names["remembered" .. remembered] }))
  end
  local body = self:body(script.steps)
  for _, block in ipairs(script.tearDown) do
    blocks:addAll(self:pattern("tear_down", { title = self:quote(block.name), body = self:body(block.steps) }))
  end
  body = blocks[1] and self:pattern("guarded", { body = body, otherwise = blocks }) or body
  return declarations:union(body):join("\n"), variables
end

---The identifiers of an element's inputs, and arguments that refer to them.
---@param element weft.Object
---@return string[], table[]
function Writer:parameters(element)
  local name, names, arguments = self:namer(), {}, {}
  for index, input in ipairs(element.inputs) do
    names[index] = name(input, "value")
    self.names["variable" .. input] = names[index]
    arguments[index] = { name = input, pieces = { { kind = "variable", text = input } } }
  end
  return names, arguments
end

---An element's own code without the indentation that it has in the plan.
---@param element weft.Object
---@return string
function code.own_body(element)
  local text = (element.code or ""):gsub("^%s*\n", ""):match("^(.*%S)") or ""
  local margin = text:match("^[ \t]*")
  return (("\n" .. text):gsub("\n" .. margin, "\n"):sub(2))
end

---@param platform weft.Object
---@param engine plans.Engine
---@param language plans.Language
---@return plans.Writer
function code.writer(platform, engine, language)
  engines.expect(engine, language, "table", "the language")
  for _, member in ipairs({ "spelling", "reserved", "text", "patterns" }) do
    if not language[member] then
      blame(engine, "a language needs '%s'", member)
    end
  end
  engines.expect(engine, language, LANGUAGE, "the language")
  local writer = setmetatable({ engine = engine, language = language, functions = {}, names = {} }, Writer)
  writer.uses, writer.used = {}, {}
  local name = writer:namer()
  for _, element in ipairs(platform.elements:select("code")) do
    writer.functions[element] = name(element.name, "element")
  end
  return writer
end

return code
