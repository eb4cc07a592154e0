-- A file as it was read, with the writer's text of its model.
local bytes = require("weft.revision.bytes")
local files = require("weft.files")
local merge = require("weft.revision.merge")
local weft = require("weft.base")

local quietly = require("weft.host").quietly

---What a notation needs to be revised.
---@class revision.Syntax
---@field outline fun(text: string, path: string): revision.Outline
---@field write? fun(model: weft.Model, path: string, file: revision.File): string, any in place of the usual writer; and notes for `bind` and `amend`
---@field bind fun(outline: revision.Outline, model: weft.Model, notes: any) tells what each node of a written text spells
---@field read fun(path: string, text: string, bytes: string): weft.Model changes no other model
---@field amend? fun(text: string, wanted: revision.Outline, notes: any): string mends what only a file spells, never the writer

---@class revision.File
---@field path string
---@field row weft.Notation
---@field syntax? revision.Syntax
---@field bytes string
---@field before? string the writer's text of its model
---@field is_alone? boolean it needs no other file, so a copy can go anywhere
---@field neighbours table<string, revision.File> by path, the files that its objects may have come from
---@field private outlined? revision.Outline
local File = {}
File.__index = File

-- A file may spell a reference in a way that an edit elsewhere spoils. Reading back shows which to spell anew.
local ROUNDS = 4

---@param path string
---@param row weft.Notation
---@param content string
---@param neighbours table<string, revision.File> which it joins
---@return revision.File
function File.new(path, row, content, neighbours)
  local file = { path = path, row = row, bytes = content, neighbours = neighbours }
  file.syntax, neighbours[path] = row.revises and require(row.revises), setmetatable(file, File)
  return file
end

---@return revision.Outline
function File:outline()
  self.outlined = self.outlined or self.syntax.outline(bytes.text(self.bytes), self.path)
  return self.outlined
end

local function compared(file)
  local outline = file:outline()
  outline.before = outline.before or file.syntax.outline(file.before, file.path)
  return outline
end

---Where an object was read, in this file or another of its notation.
---@param object weft.Object
---@return revision.Node?
---@return revision.File?
function File:origin(object)
  local position = weft.position(object)
  local file = position and position.line and self.neighbours[position.file]
  if position and file and file.row == self.row then
    return file:outline():node_of(object, position), file
  end
end

---A model of its own, which nothing else refers to.
---@return weft.Model
function File:read()
  return self.syntax.read(self.path, bytes.text(self.bytes), self.bytes)
end

---The writer's text of a model that is to go to that path.
---@param model weft.Model
---@param path string
---@return string
---@return any notes
function File:spell(model, path)
  if self.syntax and self.syntax.write then
    return self.syntax.write(model, path, self)
  end
  local stream <close> = files.memory_stream()
  require(self.row.module).write(model, stream, { path = path, format = self.row.name })
  return stream:close()
end

local function read_back(file, text, path)
  local trial = File.new(path, file.row, bytes.with_text(file.bytes, text), {})
  trial.before = trial:spell(trial:read(), path)
  return trial
end

-- Texts of the writer can differ in what no reader heeds, such as the place of a comment.
local function means(trial, wanted)
  if trial.before == wanted then
    return true
  end
  local said = trial.syntax.outline(trial.before, trial.path)
  said.before = trial.syntax.outline(trial.before, trial.path)
  return merge(said, trial.syntax.outline(wanted, trial.path)) == trial.before
end

-- The writer's own text may read back spelt otherwise, as where two objects have one id.
local function settled(file, after, path)
  local is_read, trial = quietly(read_back, file, after, path)
  return is_read and not file.syntax.write and trial.before or after
end

local function tracer(file)
  return function(nodes)
    for _, node in ipairs(nodes) do
      if weft.is_object(node.object) then
        local origin, source = file:origin(node.object)
        node.origin, node.is_new = source and source.before and compared(source) and origin, not source
      end
    end
  end
end

---The file's bytes with a model's changes, or nil and why they cannot be made.
---@param model weft.Model
---@param path string
---@param after string the writer's text
---@param notes any
---@return string?, string?
function File:merged(model, path, after, notes)
  local syntax = assert(self.syntax)
  local wanted = syntax.outline(after, path)
  syntax.bind(wanted, model, notes)
  local text = merge(compared(self), wanted, tracer(self))
  local cause
  for round = 1, ROUNDS do
    if text == after then
      return bytes.with_text(self.bytes, text)
    end
    local is_read, trial = quietly(read_back, self, text, path)
    if is_read and (means(trial, after) or means(trial, settled(self, after, path))) then
      return trial.bytes
    end
    local amended = round == 1 and syntax.amend and syntax.amend(text, wanted, notes) or text
    cause = is_read and "it would mean something else" or trial.message
    text = is_read and amended == text and merge(compared(trial), syntax.outline(after, path)) or amended
  end
  return nil, cause
end

return File
