-- The page's document, from its files and back to them: the model's `text`; the `sources` of the user's tables, as they
-- were opened; and the `tables` that have been edited. Neither way needs a model that loads.
-- A table's key is its name as the levels spell it; that of a parameter model, which names no file, is "own".
local edit = require("transforms.combinatorial.refinement.edit")
local json = require("weft.json")
local levels = require("transforms.notations.parameters.levels")
local merge = require("weft.tables").merge
local tables = require("runtime.explorer.views.array.tables")
local to_base64 = require("weft.server").to_base64
local weft = require("weft")
local with_text = require("weft.revision.bytes").with_text

local files = {}

files.EXAMPLES = {
  pict = "# Write your own parameters here.\nSystem: Linux, macOS\nBrowser: Firefox, Safari\n\n"
    .. 'IF [Browser] = "Safari" THEN [System] = "macOS";\n',
  levels = "# Write your own levels here.\nlevel Abstract\n  Size: small, large\n\n"
    .. "level Concrete refines Abstract\n  Bytes: 1, 10, 4096\n  refine Size -> Bytes\n    small -> 1, 10\n    large -> 4096\n",
}

---@param session explore.Session
---@return boolean
function files.has_levels(session)
  return session.extension == "levels"
end

local function beside(session, name)
  return weft.path.join(weft.path.folder(session.path), name)
end

local function saved_text(session)
  return session:is_new() and "" or weft.read_text(session.path)
end

---Where the user's tests of a parameter model are kept: in the file of --tests, else in a new one beside the model.
---A model that is saved under a new name gets a new file too, of the same kind.
---@param session explore.Session
---@param path string of the model
---@return string
function files.tests_file(session, path)
  local given = session.options.tests
  if given and path == session.given then
    return given
  end
  local extension = (given and weft.path.extension(given) or ""):match(".+") or "csv"
  return session.free_name(path:gsub("%.[^./]*$", "") .. "-tests", extension, function(file)
    return session.is_taken(file) and (path ~= session.path or not session.opened:includes(file))
  end)
end

-- The page may name no file to be read, only new tables beside the model, and those that it holds.
local function refuse_other_files(session, text)
  local known = levels.files(saved_text(session)):indexBy("name")
  local held = merge(session.document.sources, session.document.tables)
  for _, file in ipairs(levels.files(text)) do
    local path = beside(session, file.name)
    local is_new = file.name:find("^[^./-][^/]*$") and not session.is_taken(path)
    local is_held = held[file.name] and session.opened:includes(path)
    if not (known[file.name] or file.is_table and (is_new or is_held)) then
      local format = "the explorer reads only the files that it opened; add '%s %s' in an editor"
      local where = { file = session.path, line = file.line }
      weft.raise("explorer/edit-refused", where, format, file.is_table and "tests" or "model", file.name)
    end
  end
end

---The bytes of the model's file with this text.
---@param session explore.Session
---@param text string
---@return string
function files.model_bytes(session, text)
  return with_text(weft.read_output(session.path) or "", text)
end

---The page's text, if it may be read or saved.
---@param session explore.Session
---@return string
function files.admitted_text(session)
  local text = session.document.text:gsub("\r\n?", "\n")
  if files.has_levels(session) then
    refuse_other_files(session, text)
  end
  return text
end

---@param session explore.Session
---@return table document
function files.open(session)
  local text, paths = session:is_new() and files.EXAMPLES[session.extension] or saved_text(session), {}
  if files.has_levels(session) then
    for _, file in ipairs(levels.files(text):select("is_table")) do
      paths[file.name] = beside(session, file.name)
    end
  else
    paths.own = files.tests_file(session, session.path)
  end
  local sources = {}
  for key, path in pairs(paths) do
    sources[key] = weft.file_kind(path) and { name = weft.path.name(path), base64 = to_base64(weft.read_bytes(path)) }
  end
  return { text = text, sources = next(sources) and sources or json.object(), tables = json.object() }
end

-- A copy may be written afresh where its source cannot take the edits, since that is left as it is.
local function table_bytes(session, key, file, is_copy)
  local held, source = session.document.tables[key], session.document.sources[key]
  if not (held and source) then
    return held and tables.bytes(held, weft.path.extension(file)) or weft.read_bytes(session.upload(source))
  end
  local succeeded, outcome = weft.catch(tables.revised, held, session.upload(source))
  if succeeded or is_copy then
    return succeeded and outcome or tables.bytes(held, weft.path.extension(file))
  end
  outcome.message = outcome.message .. "; undo that, or use Save as, which writes your tests to a new file"
  return weft.raise(outcome)
end

-- A table that was saved, and then undone as a whole, keeps just its header.
local function emptied(file)
  local edits = { rows = {}, added = {} }
  for index, row in ipairs(require("weft.sheet").read(file)) do
    edits.rows[row.line] = index == 1 and row
  end
  return require("weft.revision.table")(file, edits)
end

---@param session explore.Session
---@param path string
---@return table<string, string> contents
function files.serialise(session, path)
  local document, text, is_copy = session.document, files.admitted_text(session), path ~= session.path
  if is_copy and files.has_levels(session) then
    text = edit.rename_tables(text, function(name)
      return weft.path.name(session:companion(beside(session, name), path))
    end)
  end
  local contents = { [path] = files.model_bytes(session, text) }
  local held = merge(document.sources, document.tables)
  local own_file = not files.has_levels(session) and files.tests_file(session, path)
  if own_file and not held.own and weft.file_kind(own_file) and session.versions[own_file] then
    contents[own_file] = emptied(own_file)
  end
  for key in pairs(held) do
    local file = own_file or session:companion(beside(session, key), path)
    local bytes = table_bytes(session, key, file, is_copy)
    contents[file] = (is_copy or weft.digest(bytes) ~= session.versions[file]) and bytes or nil
  end
  return contents
end

return files
