-- Rendering templates. All of them write to one buffer; a nested rendering takes its own end of it away again.
local compile = require("weft.template.compiler")
local environment = require("weft.environment")
local escape = require("weft.escape")
local strings = require("weft.strings")
local weft = require("weft.base")

local templates = {}

local FLUSH_AT = 65536

-- stylua: ignore
local LANGUAGES = {
  htm = "html", svg = "xml", xmi = "xml", ecore = "xml", uml = "xml", h = "c", cpp = "c", hpp = "c", py = "python",
  js = "json", md = "markdown", sh = "shell", gv = "dot",
}

-- These change even text that has no special character, so the buffer cannot take their values as they are.
local ALWAYS_ESCAPED = { shell = true, sql = true, csv = true, markdown = true }

-- While a template writes to a stream: that stream, and where its part of the buffer starts.
local sink ---@type weft.Stream
local sink_start = 0
local buffer ---@type weft.Buffer

local function flush()
  sink:write(buffer.take(sink_start))
end

---@class weft.Raw text that is written without escaping
---@field text string
local Raw = {}

function Raw.__tostring(raw)
  return raw.text
end

function Raw.__len(raw)
  return #raw.text
end

---@param text string|weft.Raw
---@return weft.Raw
function templates.raw(text)
  return setmetatable({ text = tostring(text) }, Raw)
end

function Raw.__concat(left, right)
  return tostring(left) .. tostring(right)
end

local UNWRITABLE = { ["nil"] = "nil", ["function"] = "a function" }

local function text_of(value, code)
  if type(value) == "number" or type(value) == "boolean" or weft.is_object(value) then
    return tostring(value)
  end
  local metatable = getmetatable(value)
  if type(metatable) == "table" and metatable.__tostring then
    return tostring(value)
  end
  local kind = UNWRITABLE[type(value)] or "a list or table"
  return weft.raise("template/value", nil, "'%s' is %s, which cannot be written", strings.trim(code), kind)
end

-- A value that is alone on its line writes that line's indentation and end too: a block of text brings its own end.
local function write_value(value, escaper, indent, alone, code)
  local is_block = false
  if type(value) ~= "string" then
    is_block = getmetatable(value) == Raw
    value = text_of(value, code)
  end
  if escaper and not is_block then
    value = escaper(value)
  end
  if indent and indent ~= "" then
    value = value:gsub("\n([^\n])", "\n" .. indent .. "%1")
    value = alone and value:find("^[^\n]") and indent .. value or value
  end
  buffer.text(value)
  if alone and not (is_block and (value == "" or value:sub(-1) == "\n")) then
    buffer.text("\n")
  end
end

buffer = require("weft.buffer").new(flush, write_value)

local function gather(action, ...)
  local start, outer = buffer.size(), buffer.set_full_at(math.maxinteger)
  local result = action(...)
  buffer.set_full_at(outer)
  return buffer.take(start), result
end

---The text that a template function writes.
---@param action function
---@return weft.Raw
function templates.capture(action, ...)
  return templates.raw((gather(action, ...)))
end

---@class weft.Template
---@field package body function
---@field package escaper? function
---@field package write_value function
---@field package folder string
---@field package built_in boolean
local Template = {}
Template.__index = Template

local VARIABLES, TEMPLATE = 1, 2
local Scope = {}

local function run(template, variables)
  local scope = setmetatable({ variables or {}, template }, Scope)
  return template.body(scope, buffer.text, template.write_value, template.escaper)
end

local function neighbour(scope, name)
  local template = scope[TEMPLATE]
  return templates.load(name, { folder = template.folder, built_in = template.built_in })
end

-- A template's `weft` is the table that scripts get, since ../../weft.lua completes it in place.
local SHARED = { weft = weft, raw = templates.raw, capture = templates.capture }
local BOUND = {}

function BOUND.include(scope, name, variables)
  local seen = setmetatable({}, {
    __index = function(_, key)
      local value = variables and variables[key]
      if value == nil and not BOUND[key] then
        return scope[key]
      end
      return value
    end,
  })
  return templates.capture(run, neighbour(scope, name), seen)
end

function BOUND.import(scope, name)
  local _, library = gather(run, neighbour(scope, name), scope[VARIABLES])
  return library or weft.raise("template/value", nil, "%s returns nothing to import", name)
end

function Scope.__index(scope, name)
  local value = scope[VARIABLES][name]
  if value ~= nil then
    return value
  elseif BOUND[name] then
    return function(...)
      return BOUND[name](scope, ...)
    end
  end
  return SHARED[name] or rawget(_G, name)
end

---@param variables? table
---@return string
function Template:render(variables)
  return (gather(run, self, variables))
end

---For rendering many times, quickly: a function that writes into the enclosing `capture`, with its argument as the
---variable `name`. All calls share their globals.
---@param variables table
---@param name string
---@return fun(value: any)
function Template:emitter(variables, name)
  local scope = setmetatable({ variables, self, weft = variables.weft or weft }, Scope)
  local body, write_text, write, escaper = self.body, buffer.text, self.write_value, self.escaper
  return function(value)
    variables[name], scope[name] = value, value
    body(scope, write_text, write, escaper)
  end
end

---@param stream weft.Stream
---@param variables? table
function Template:write(stream, variables)
  local outer_sink, outer_start, outer_full = sink, sink_start, buffer.set_full_at(buffer.size() + FLUSH_AT)
  local _ <close> = setmetatable({}, {
    __close = function()
      sink, sink_start = outer_sink, outer_start
      buffer.set_full_at(outer_full)
    end,
  })
  sink, sink_start = stream, buffer.size()
  run(self, variables)
  flush()
end

-- The source, its chunk name, and the folder for its own includes if it is built in.
local function find(name, folder, built_in)
  local beside = weft.path.join(folder, name)
  if not built_in and weft.file_kind(beside) == "file" then
    return weft.read_text(beside), "@" .. beside
  end
  for _, candidate in ipairs({ weft.path.relative(beside), name }) do
    local source, chunk_name = environment.builtin(candidate)
    if source then
      return source, chunk_name, weft.path.folder(candidate)
    end
  end
  if built_in and weft.file_kind(name) == "file" then
    return weft.read_text(name), "@" .. name
  end
  return weft.raise("template/not-found", nil, "there is no template %s", built_in and name or beside)
end

local compiled = {}

---@param name string
---@param options? {language: string?, folder: string?, built_in: boolean?}
---@return weft.Template
function templates.load(name, options)
  options = options or {}
  local caller = not options.folder and weft.caller() or nil
  local folder = options.folder or caller and weft.path.folder(caller.file) or "."
  local key = ("%s\0%s\0%s"):format(folder, name, options.language)
  if not compiled[key] then
    local source, chunk_name, built_in_folder = find(name, folder, options.built_in or caller and caller.built_in)
    local language = options.language or weft.path.extension((name:gsub("%.tpl$", "")))
    language = LANGUAGES[language] or language
    compiled[key] = setmetatable({
      body = compile(source, chunk_name),
      escaper = escape[language],
      write_value = ALWAYS_ESCAPED[language] and write_value or buffer.value,
      folder = built_in_folder or weft.path.folder(chunk_name:sub(2)),
      built_in = built_in_folder ~= nil,
    }, Template)
  end
  return compiled[key]
end

---@param name string
---@param variables? table
---@param options? {language: string?, folder: string?, built_in: boolean?}
---@return string
function templates.render(name, variables, options)
  return templates.load(name, options):render(variables)
end

return templates
