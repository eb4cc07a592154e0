-- Saving a model into the file that it was read from, or a copy of it, so that only what was edited changes.
--
-- The notation's writer spells the model once when it is loaded, and again when it is saved. What tells the two texts
-- apart is merged into the file. The result is read back, and used only if it means what the model does.
local File = require("weft.revision.file")
local models = require("weft.models")
local notations = require("weft.notations")
local weft = require("weft.base")

local quietly = require("weft.host").quietly

local revision = {}

---@type table<weft.Model, revision.File>
local file_of = {}

---@type table<string, revision.File>
local by_path = {}

-- A model that its writer refuses may yet be mended, and is then written afresh.
local function remember(model, file)
  local is_spelt, before = quietly(file.spell, file, model, file.path)
  if is_spelt then
    file.before, file_of[model] = before, file
  end
end

local is_unedited = false

local function note(model, row, is_alone)
  if row.writes then
    local file = File.new(model.path, row, weft.read_bytes(model.path), by_path)
    file.is_alone = is_alone
    if is_unedited then
      file_of[model] = file
    else
      remember(model, file)
    end
  end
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
  local is_same = is_like and select(2, quietly(file.spell, file, model, file.path)) == file.before
  return is_same and is_in_reach(file, path) and file.bytes or nil
end

-- Several notations share an extension, as GraphWalker's does with Weft's JSON.
local function own_format(model, path)
  local file = file_of[model]
  if file and file.syntax and has_same_extension(file, path) then
    return file.row.name
  end
end

local function revised(model, row, path)
  local file = file_of[model]
  path = path or "-"
  if not file or file.row ~= row then
    return nil
  elseif not file.before then
    remember(model, file)
  end
  if not file.before then
    return nil
  elseif not file.syntax then
    return copied(model, path, file)
  end
  local after, notes = file:spell(model, path)
  if after == file.before and is_in_reach(file, path) then
    return file.bytes
  end
  local result, cause = file:merged(model, path, after, notes)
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
  local file = File.new(path, notations.rows("revises", format)[1], content, by_path)
  local is_read, model = quietly(file.read, file)
  models.place(is_read and model or weft.raise(model), path)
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
---@param options? {unedited: boolean?} if no model will change, one is spelt only when it is saved in its notation
function revision.begin(options)
  is_unedited = options ~= nil and options.unedited == true
  notations.reviser = { note = note, format = own_format, bytes = revised }
end

return revision
