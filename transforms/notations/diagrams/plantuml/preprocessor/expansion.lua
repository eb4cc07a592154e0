-- One run of the preprocessor over a block: its variables, functions, budget and output.
--
-- `line` is the line being run, where faults are reported. What a procedure or macro writes is gathered as text and
-- takes the place of its call, so each output line has the position of the outermost call, which the author wrote.
local builtins = require("transforms.notations.diagrams.plantuml.preprocessor.builtins")
local directives = require("transforms.notations.diagrams.plantuml.preprocessor.directives")
local expression = require("transforms.notations.diagrams.plantuml.preprocessor.expression")
local tables = require("weft.tables")
local text = require("transforms.notations.diagrams.common.text")
local values = require("transforms.notations.diagrams.plantuml.preprocessor.values")
local weft = require("weft")
local words = require("weft.words")

local MAX_DEPTH = 400
local MAX_STEPS = 500000
local MAX_BYTES = 32 << 20

---@class plantuml.Expansion
---@field block plantuml.Block
---@field line common.Line|plantuml.Block
---@field globals table<string, any>
---@field locals table<string, any>? those of the running function
---@field functions table<string, table> the overloads of each name by their number of parameters, and the `latest`
---@field output common.Line[]
---@field result any set by !return
---@field included table<string, true>
---@field trees table<string, plantuml.Node[]> of the files included
---@field sections table<string, plantuml.Node[][]> the !startsub parts met so far
local Expansion = {}
Expansion.__index = Expansion

---@param block plantuml.Block
---@return plantuml.Expansion
function Expansion.new(block)
  local self = { block = block, line = block, globals = {}, functions = {}, output = {} }
  self.included, self.trees, self.sections = {}, {}, {}
  -- The block's own lines are free: the limits are on what expansion adds.
  self.depth, self.steps, self.bytes = 0, -#block.lines, 0
  return setmetatable(self, Expansion)
end

function Expansion:fail(format, ...)
  weft.raise("plantuml/preprocessor", self.line, format, ...)
end

function Expansion:enter()
  self.depth = self.depth + 1
  if self.depth > MAX_DEPTH then
    weft.raise("limit/depth", self.line, "calls, includes and brackets are nested more than %d deep", MAX_DEPTH)
  end
end

function Expansion:leave()
  self.depth = self.depth - 1
end

---Counts a step that handles `bytes` of text.
function Expansion:spend(bytes)
  self.steps, self.bytes = self.steps + 1, self.bytes + bytes
  if self.steps > MAX_STEPS then
    local message = "the preprocessor takes more than %d steps; is a loop or a macro endless?"
    weft.raise("limit/preprocessor", self.line, message, MAX_STEPS)
  elseif self.bytes > MAX_BYTES then
    weft.raise("limit/preprocessor", self.line, "the preprocessor makes more than %d MiB of text", MAX_BYTES >> 20)
  end
end

function Expansion:variable(name)
  if self.locals and self.locals[name] ~= nil then
    return self.locals[name]
  end
  return self.globals[name]
end

---Sets a global variable, or a local one in `scope`.
function Expansion:define(name, value, scope)
  (scope or self.globals)[name] = value
  self.has_definitions = true
end

function Expansion:declare(name, definition)
  self.functions[name] = self.functions[name] or {}
  self.functions[name][#definition.parameters + 1] = definition
  self.functions[name].latest = definition
  self.has_definitions = true
end

function Expansion:is_callable(name)
  return self.functions[name] ~= nil or name:find("^%%") ~= nil and builtins[name:sub(2)] ~= nil
end

function Expansion:is_unquoted(name)
  return self.functions[name] and self.functions[name].latest.unquoted
end

function Expansion:decode(literal)
  local ok, value = weft.catch(values.decode, literal, self.line.file)
  return ok and value or self:fail("'%s' is not valid JSON", text.excerpt(literal))
end

---The path of a file that the running line names, or nil if it is remote, or missing and `optional`.
---@param name string
---@param optional boolean?
---@return string?
function Expansion:local_file(name, optional)
  if name:find("^<") or name:find("^%a[%w+.-]+://") then
    table.insert(self.block.skipped, { name = name, where = self.line })
    weft.report("plantuml/include-skipped", self.line, "skipped %s: only local files are read", name)
    return nil
  end
  name = name:gsub("\\", "/")
  for _, file in ipairs({ self.line.file, self.block.file }) do
    local path = name:find("^/") and name or weft.path.join(weft.path.folder(file), name)
    if weft.file_kind(path) == "file" then
      return path
    end
  end
  if not optional then
    weft.raise("file/unreadable", self.line, "cannot include '%s': there is no such file", name)
  end
  return nil
end

local function overload_for(overloads, count)
  for key, definition in pairs(overloads) do
    if key ~= "latest" and definition.required <= count and count <= #definition.parameters then
      return definition
    end
  end
end

---The result of a function, or the lines that a procedure or macro writes.
---@param name string
---@param arguments any[]
---@param named table<string, any>?
---@return any
function Expansion:call(name, arguments, named)
  if not self:is_callable(name) then
    -- It may well be defined by an include that was skipped.
    return #self.block.skipped > 0 and "" or self:fail("unknown function %s", name)
  elseif not self.functions[name] then
    local result = builtins[name:sub(2)](self, table.unpack(arguments, 1, math.min(#arguments, 100)))
    self:spend(type(arguments[1]) == "string" and #arguments[1] or 0)
    return result
  end
  named = named or {}
  local count = #arguments + #tables.keys(named)
  local definition = overload_for(self.functions[name], count)
  if not definition then
    self:fail("%s does not take %s", name, words.count(count, "argument"))
  end
  local locals, position = {}, 0
  for _, parameter in ipairs(definition.parameters) do
    local value = named[parameter.name]
    if value == nil then
      position = position + 1
      value = arguments[position]
    end
    locals[parameter.name] = value == nil and (parameter.default or "") or value
  end
  local line, outer_locals, outer_output = self.line, self.locals, self.output
  self.locals, self.output = locals, {}
  self:run(definition.body)
  local result = self.result
  if result == nil then
    result = weft.list(self.output):collect("text"):join("\n")
  end
  self.line, self.locals, self.output, self.result = line, outer_locals, outer_output, nil
  return result
end

---@param written string
---@return any
function Expansion:evaluate(written)
  local value, after = expression.evaluate(self, written, 1)
  if written:find("^[^';]", after) then
    self:fail("unexpected '%s' in an expression", text.excerpt(written:sub(after)))
  end
  return value
end

---Replaces the variables and calls in a text.
---@param written string
---@return string
function Expansion:substitute(written)
  if not self.has_definitions and not written:find("%", 1, true) then
    return written
  end
  local parts, taken, at = {}, 1, 1
  while true do
    local first, last = written:find(expression.NAME, at)
    if not first then
      return table.concat(parts) .. written:sub(taken)
    end
    local name = written:sub(first, last)
    if written:sub(first - 1, first) == "\\n" then
      first, name = first + 1, name:sub(2)
    end
    local value
    at = last + 1
    if written:sub(at, at) == "(" and self:is_callable(name) then
      value, at = expression.call(self, written, at + 1, name)
    elseif self:variable(name) ~= nil then
      value, at = expression.members(self, written, at, self:variable(name))
    end
    if value ~= nil then
      value = values.text(value)
      self:spend(#value)
      -- "##" joins a parameter to the text beside it.
      parts[#parts + 1] = written:sub(taken, first - 1):gsub("##$", "") .. value
      at = written:match("^##()", at) or at
      taken = at
    end
  end
end

function Expansion:write(line)
  local expanded = self:substitute(line.text)
  if expanded == line.text then
    self.output[#self.output + 1] = line
    return
  end
  for part in (expanded .. "\n"):gmatch("([^\n]*)\n") do
    self.output[#self.output + 1] = text.at(line, text.tidy(part))
  end
end

---@param nodes plantuml.Node[]
function Expansion:run(nodes)
  self:enter()
  for _, node in ipairs(nodes) do
    self.line = node.line
    self:spend(self.depth > 1 and #node.line.text or 0)
    if directives[node.directive] then
      directives[node.directive](self, node)
    else
      -- An unknown directive too: in a note, "!important" is text; elsewhere the diagram's reader reports it.
      self:write(node.line)
    end
    if self.result ~= nil then
      break
    end
  end
  self:leave()
end

return Expansion
