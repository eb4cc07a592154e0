-- Saving a model into the file that it was read from, or a copy of it, so that only what was edited changes.
--
-- The notation's writer spells the model once when it is loaded, and again when it is saved. What tells the two texts
-- apart is merged into the file. The result is read back, and used only if it means what the model does.
local bytes = require("weft.revision.bytes")
local merge = require("weft.revision.merge")
local notations = require("weft.notations")
local weft = require("weft.base")

local quietly = require("weft.host").quietly

---What a notation needs for that.
---@class revision.Syntax
---@field outline fun(text: string, path: string): revision.Outline
---@field write? fun(model: weft.Model, path: string, file: revision.File): string, any in place of the usual writer; and notes for `bind` and `amend`
---@field bind fun(outline: revision.Outline, model: weft.Model, notes: any) sets each node's `object` in a written text
---@field read fun(path: string, text: string, bytes: string): weft.Model changes no other model
---@field amend? fun(text: string, wanted: revision.Outline, notes: any): string mends what only a file spells, never the writer

---@class revision.File
---@field path string
---@field row weft.Notation
---@field bytes string
---@field before? string the writer's text of its model
---@field is_alone? boolean it needs no other file, so a copy can go anywhere
---@field neighbours table<string, revision.File> by path, the files that its objects may have come from
local File = {}
File.__index = File

-- A file may spell a reference in a way that an edit elsewhere spoils. Reading back shows which to spell anew.
local ROUNDS = 4

local revision = {}

---@type table<weft.Model, revision.File>
local file_of = {}

---@type table<string, revision.File>
local files = {}

---@return revision.Syntax
function File:syntax()
  return require(self.row.revises)
end

---@return revision.Outline
function File:outline()
  self.outlined = self.outlined or self:syntax().outline(bytes.text(self.bytes), self.path)
  return self.outlined
end

local function compared(file)
  local outline = file:outline()
  outline.before = outline.before or file:syntax().outline(file.before, file.path)
  return outline
end

---Where an object was read, in this file or another of its notation.
---@param object weft.Object
---@return revision.Node?
---@return revision.File?
function File:origin(object)
  local position = weft.position(object)
  local file = position and position.line and self.neighbours[position.file]
  if file and file.row == self.row then
    return file:outline():node_of(object, position), file
  end
end

local function spell(model, path, file)
  local write = file.row.revises and file:syntax().write
  if write then
    return write(model, path, file)
  end
  local stream <close> = require("weft.files").memory_stream()
  require(file.row.module).write(model, stream, { path = path, format = file.row.name })
  return stream:close()
end

-- A model that its writer refuses may yet be mended, and is then written afresh.
local function remember(model, file)
  file.path, file.neighbours, files[model.path] = model.path, files, setmetatable(file, File)
  local is_spelt, before = quietly(spell, model, model.path, file)
  file.before = is_spelt and before or nil
  file_of[model], files[model.path] = file.before and file, file.before and file
end

local function note(model, row, is_alone)
  if row.writes then
    remember(model, { row = row, bytes = weft.read_bytes(model.path), is_alone = is_alone })
  end
end

local function tracer(file)
  return function(node)
    if weft.is_object(node.object) then
      local origin, source = file:origin(node.object)
      node.origin, node.is_new = source and compared(source) and origin, not source
    end
  end
end

-- The text as a file of its own, with the writer's text of what it means.
local function read_back(file, text, path)
  local trial = setmetatable({ path = path, row = file.row, bytes = bytes.with_text(file.bytes, text) }, File)
  trial.neighbours = { [path] = trial }
  local model = file:syntax().read(path, text, trial.bytes)
  trial.before = spell(model, path, trial)
  return trial
end

-- Texts of the writer can differ in what no reader heeds, such as the place of a comment.
local function means(trial, wanted)
  local outline = trial:syntax().outline
  local said = trial.before ~= wanted and outline(trial.before, trial.path)
  if said then
    said.before = outline(trial.before, trial.path)
  end
  return not said or merge(said, outline(wanted, trial.path)) == trial.before
end

local function merged(model, path, file, after, notes)
  local syntax = file:syntax()
  local wanted = syntax.outline(after, path)
  syntax.bind(wanted, model, notes)
  local text = merge(compared(file), wanted, tracer(file))
  local cause
  for round = 1, ROUNDS do
    if text == after then
      return bytes.with_text(file.bytes, text)
    end
    local is_read, trial = quietly(read_back, file, text, path)
    if is_read and means(trial, after) then
      return trial.bytes
    end
    local amended = round == 1 and syntax.amend and syntax.amend(text, wanted, notes) or text
    cause = is_read and "it would mean something else" or trial.message
    text = is_read and amended == text and merge(compared(trial), syntax.outline(after, path)) or amended
  end
  return nil, cause
end

local function is_in_reach(file, path)
  return file.is_alone or weft.real_path(weft.path.folder(path)) == weft.real_path(weft.path.folder(file.path))
end

local function has_same_extension(file, path)
  return weft.path.extension(path) == weft.path.extension(file.path)
end

-- A notation that cannot be revised is copied while nothing has changed.
local function copied(model, path, file)
  local is_like = path == "-" or has_same_extension(file, path)
  local is_same = is_like and select(2, quietly(spell, model, file.path, file)) == file.before
  return is_same and is_in_reach(file, path) and file.bytes or nil
end

-- Several notations share an extension, as GraphWalker's does with Weft's JSON.
local function own_format(model, path)
  local file = file_of[model]
  return file and file.row.revises and has_same_extension(file, path) and file.row.name or nil
end

local function revised(model, row, path)
  local file = file_of[model]
  path = path or "-"
  if not file or file.row ~= row then
    return nil
  elseif not row.revises then
    return copied(model, path, file)
  end
  local after, notes = spell(model, path, file)
  if after == file.before and is_in_reach(file, path) then
    return file.bytes
  end
  local result, cause = merged(model, path, file, after, notes)
  if not result then
    local format =
      "this change cannot be put into the file's own text (%s); weft convert --reformat makes the text plain"
    return weft.raise("output/cannot-revise", file.path, format, cause)
  end
  return result
end

---A model of its own, whatever has been loaded from that path, for `revision.bytes`.
---@param path string
---@param format string a notation that can be revised
---@param content string the file's bytes
---@return weft.Model
function revision.open(path, format, content)
  local file = setmetatable({ row = notations.rows("revises", format)[1], bytes = content }, File)
  local is_read, model = quietly(file:syntax().read, path, bytes.text(content), content)
  require("weft.models").place(is_read and model or weft.raise(model), path)
  remember(model, file)
  return model
end

---@param model weft.Model from `revision.open`
---@param path string where it is to go
---@return string
function revision.bytes(model, path)
  return assert(revised(model, file_of[model].row, path))
end

---From now on, a model that is loaded, and then saved in the same notation, keeps its file's text.
function revision.begin()
  notations.reviser = { note = note, format = own_format, bytes = revised }
end

return revision
