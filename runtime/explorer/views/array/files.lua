-- The page's document, from its files and back to them: the model's `text`; the `sources` of the user's tables, as they
-- were opened; and the `tables` that have been edited. Neither way needs a model that loads.
-- A table's key is its name as the levels spell it; that of a parameter model, which names no file, is "own".
local edit = require("transforms.combinatorial.refinement.edit")
local json = require("weft.json")
local levels = require("transforms.notations.parameters.levels")
local merge = require("weft.tables").merge
local strings = require("weft.strings")
local tables = require("runtime.explorer.views.array.tables")
local to_base64 = require("weft.server").to_base64
local weft = require("weft")
local with_text = require("weft.revision.bytes").with_text

local files = {}

local TABLE_EXTENSIONS = strings.set("csv tsv xlsx")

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

-- The page may name files in the model's folder and below, but no hidden ones.
local function is_near(session, path)
  local folder = weft.real_path(beside(session, "."))
  return not ("/" .. weft.path.relative(weft.real_path(path), folder)):find("/%.")
end

local function is_near_table(session, path)
  return TABLE_EXTENSIONS[weft.path.extension(path)] and is_near(session, path)
end

local function source_of(session, path)
  if weft.file_kind(path) ~= "file" then
    return nil
  end
  local place = weft.path.relative(path, weft.path.folder(session.path))
  return { name = weft.path.name(path), place = place, base64 = to_base64(weft.read_bytes(path)) }
end

---Where the user's tests of a parameter model are kept: in the file that they came from, which a later run need not be
---given again; else in that of --tests, or in a new one beside the model. A model that is saved under a new name gets a
---new file too, of the same kind.
---@param session explore.Session
---@param path string of the model
---@return string
function files.tests_file(session, path)
  local given, source = session.options.tests, session.document and session.document.sources.own
  if source and path == session.path and is_near_table(session, beside(session, source.place)) then
    return beside(session, source.place)
  elseif given and path == session.given then
    return given
  end
  local like = source and source.name or given
  local extension = like and weft.path.extension(like):match(".+") or "csv"
  return session.free_name(path:gsub("%.[^./]*$", "") .. "-tests", extension, function(file)
    return session.is_taken(file) and (path ~= session.path or not session.opened:includes(file))
  end)
end

local function refuse_other_files(session, text)
  local known = levels.files(saved_text(session)):indexBy("name")
  for _, file in ipairs(levels.files(text)) do
    local may_name = file.is_table and is_near_table or is_near
    if not (known[file.name] or may_name(session, beside(session, file.name))) then
      local format = "%s is no %s in the model's folder; move it there, or name it with a text editor"
      local kind = file.is_table and "CSV, TSV or XLSX file" or "file"
      weft.raise("explorer/edit-refused", { file = session.path, line = file.line }, format, file.name, kind)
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

---The sources of the tables that a text of levels names, and that the page does not hold: their lines were just typed.
---@param session explore.Session
---@param text string which is admitted
---@return table<string, table>
function files.new_sources(session, text)
  local document, found = session.document, {}
  local held = document and merge(document.sources, document.tables) or {}
  for _, file in ipairs(files.has_levels(session) and levels.files(text):select("is_table") or {}) do
    found[file.name] = not held[file.name] and source_of(session, beside(session, file.name)) or nil
  end
  return found
end

---@param session explore.Session
---@return table document
function files.open(session)
  local text = session:is_new() and files.EXAMPLES[session.extension] or saved_text(session)
  local sources = files.has_levels(session) and files.new_sources(session, text)
    or { own = source_of(session, files.tests_file(session, session.path)) }
  return { text = text, sources = next(sources) and sources or json.object(), tables = json.object() }
end

-- A copy may be written afresh where its source cannot take the edits, since that is left as it is.
local function table_bytes(held, source, file, is_copy)
  if not (held and source) then
    return held and tables.bytes(held, weft.path.extension(file)) or weft.read_bytes(source)
  end
  local succeeded, outcome = weft.catch(tables.revised, held, source)
  if succeeded then
    return outcome
  elseif not is_copy then
    outcome.message = outcome.message .. "; undo that, or use Save as, which writes your tests alone to a new file"
    return weft.raise(outcome)
  end
  local format = "%s has just your tests, without the other sheets, lines and formats of %s, since %s"
  weft.report("table/ignored", file, format, weft.path.name(file), weft.path.name(source), outcome.message)
  return tables.bytes(held, weft.path.extension(file))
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
  local sources = merge(document.sources, is_copy and files.new_sources(session, text) or {})
  if is_copy and files.has_levels(session) then
    text = edit.rename_tables(text, function(name)
      return weft.path.name(session:companion(beside(session, name), path))
    end)
  end
  local contents = { [path] = files.model_bytes(session, text) }
  local held = merge(sources, document.tables)
  local own_file = not files.has_levels(session) and files.tests_file(session, path)
  if own_file and not held.own and weft.file_kind(own_file) and session.versions[own_file] then
    contents[own_file] = emptied(own_file)
  end
  for key in pairs(held) do
    local file = own_file or session:companion(beside(session, key), path)
    local source = sources[key] and session.upload(sources[key])
    -- A table that was not read on opening must still be as its source.
    if source and weft.file_kind(file) and is_near_table(session, file) then
      session:note(file, session.versions[file] or weft.digest(weft.read_bytes(source)))
    end
    local bytes = table_bytes(document.tables[key], source, file, is_copy)
    contents[file] = (is_copy or weft.digest(bytes) ~= session.versions[file]) and bytes or nil
  end
  return contents
end

return files
