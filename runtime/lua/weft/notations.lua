-- Loading and saving, in whichever notation of transforms/formats.lua suits the file.
local files = require("weft.files")
local formats = require("transforms.formats")
local host = require("weft.host")
local list = require("weft.lists")
local models = require("weft.models")
local outputs = require("weft.outputs")
local path = require("weft.path")
local store = require("weft.store")

local notations = {}

---The notations that can spell any model, a faulty one too.
notations.GENERIC = { xmi = true, xml = true, hutn = true, json = true }

local HEAD_BYTES = 16384

-- A metamodel may give its models any extension, but these promise something else.
local OTHER_PICTURES = { png = true, pdf = true, jpg = true, jpeg = true, gif = true }
local OTHER_DOCUMENTS = { xlsx = true, html = true, htm = true, yaml = true, yml = true, jsonl = true, sarif = true }
local XMI = "weft.xmi"
local LOADING = {}

---@type table<string, weft.Model|table> by format and real path
local loaded = {}

---@type table<string, weft.Format> the notation that each file was first read in, by real path
local readers = {}

---@type table<weft.Model, string> the real path
local read_from = {}

---@type table<string, boolean> by real path
local to_validate = {}

---@class weft.LoadOptions
---@field format? string
---@field to_validate? boolean XMI gives no warning of what Ecore's constraints find

---@class weft.Source
---@field path string
---@field extension string
---@field head string the first bytes. With no byte-order mark and no zero bytes, UTF-16 and UTF-32 read like the rest

---What a format's `recognise` is given.
---@param file string
---@return weft.Source
function notations.source(file)
  local head = files.read_bytes(file, HEAD_BYTES):gsub("\0", "")
  local after_mark = head:match("^\xEF\xBB\xBF()") or head:match("^[\xFE\xFF]*()")
  return { path = file, extension = path.extension(file), head = head:sub(after_mark) }
end

---The notations that are read, or written: those of that name, else those of that extension, else all.
---@param verb "reads"|"writes"
---@param name? string
---@param extension? string
---@return weft.List of weft.Format
function notations.rows(verb, name, extension)
  return list(formats):select(function(row)
    local fits = name and row.name == name or not name and (not extension or list(row.extensions):includes(extension))
    return fits and row[verb]
  end)
end

local function names(verb)
  return notations.rows(verb):collect("name"):asSet()
end

local function fail_format(verb, name)
  local all = names(verb)
  host.fail(
    nil,
    "no format '%s' can be %s; there are %s",
    name,
    verb == "reads" and "read" or "written",
    all:join(", ")
  )
end

local function recognised(rows, source)
  return rows:any(function(row)
    local recognise = require(row.module).recognise
    return recognise and recognise(source)
  end)
end

local function reader_for(file, name)
  local source = notations.source(file)
  local rows = notations.rows("reads", name, source.extension)
  if name and #rows == 0 then
    fail_format("reads", name)
  elseif source.head == "" then
    local is_zeroed = files.read_bytes(file, 1) == "\0"
    host.fail(
      { file = file, line = 1 },
      is_zeroed and "the file starts with nothing but zero bytes" or "the file is empty"
    )
  end
  local row = #rows == 1 and (name or not require(rows[1].module).recognise) and rows[1]
    or recognised(rows, source)
    or not name and recognised(notations.rows("reads"), source)
    or rows[1]
    or source.head:find("^%s*<") and formats[1]
  return row or host.fail(file, "this is in no notation that Weft reads; there are %s", names("reads"):join(", "))
end

local function key_of(file, format)
  return (format or "") .. ":" .. (file == "-" and file or files.real_path(file))
end

---@param file string
function notations.is_loading(file)
  return loaded[key_of(file)] == LOADING
end

---Loads the file as with `to_validate`, even if it is first needed as a metamodel or by another file.
---@param file string
function notations.will_validate(file)
  to_validate[key_of(file)] = true
end

---Reads a file once. An XMI model that is new has yet to be linked, which the second result tells.
---@param file string
---@param options? weft.LoadOptions
---@return weft.Model, boolean
function notations.parse(file, options)
  local format = options and options.format
  local key, usual = key_of(file, format), loaded[key_of(file)]
  if loaded[key] == LOADING then
    host.fail(file, "the file is needed to read itself")
  elseif loaded[key] or (usual and usual.format == format) then
    return loaded[key] or usual, false
  end
  loaded[key] = LOADING
  options = to_validate[key_of(file)] and { to_validate = true } or options
  local succeeded, model, row = host.try(function()
    local reader = reader_for(file, format)
    return require(reader.module).read(file, reader.module == XMI and options or nil), reader
  end)
  loaded[key] = succeeded and model or nil
  if not succeeded then
    error(model, 0)
  end
  model.format = model.format or row.name
  if file ~= "-" then
    read_from[model] = files.real_path(file)
    readers[read_from[model]] = readers[read_from[model]] or row
  end
  models.place(model, file)
  if row.module ~= XMI then
    store.erase_generics(model)
  end
  return model, row.module == XMI
end

local admitted = setmetatable({}, { __mode = "k" })

local function admit(model)
  local root = notations.GENERIC[model.format] and not admitted[model] and model:roots()[1]
  local package = root and store.class_of(root).ePackage
  if package and (package.nsURI or ""):find("^urn:weft:") then
    require("weft.validation.nulls")(model)
  end
  admitted[model] = true
  return model
end

---@param file string
---@param options? weft.LoadOptions
---@return weft.Model
function notations.load(file, options)
  if type(file) ~= "string" then
    error(("weft.load takes a path, not %s"):format(file), 0)
  end
  local model, is_unlinked = notations.parse(file, options)
  if is_unlinked then
    require(XMI).link(model)
  end
  return admit(model)
end

---The object that a URI in the file `base` names, or else a proxy of that class.
---@param uri string
---@param base string
---@param class weft.Object
---@return weft.Object
---@return string? complaint what is wrong with the file, such as "was not found"
function notations.resolve(uri, base, class)
  local written, fragment = uri:match("^([^#]*)#?(.*)$")
  local location = store.package_with_uri(written) and written
    or store.resolve_location(store.location_of_path(base), written)
  local model, complaint = require(XMI).model_at(location, base, notations.load)
  local found = model and model:find(fragment ~= "" and fragment or "/")
  return found or store.proxy(class, location .. "#" .. fragment), not model and complaint or nil
end

local function writer_for(model, file, name)
  local rows = notations.rows("writes", name, not name and file and path.extension(file) or nil)
  if name and #rows == 0 then
    fail_format("writes", name)
  elseif not name and (not file or #rows == 0) then
    local extension = file and path.extension(file)
    if OTHER_PICTURES[extension] then
      host.fail(file, "pictures are written as .svg or .dot, not .%s", extension)
    elseif OTHER_DOCUMENTS[extension] then
      host.fail(file, "a model cannot be written as .%s; --format takes %s", extension, names("writes"):join(", "))
    end
    local readable = file and notations.rows("reads", nil, path.extension(file))[1]
    return readable and fail_format("writes", readable.name) or formats[1]
  end
  local package = model:root() and select(2, store.class_name(model:root()))
  local function suits(row)
    return not row.package or row.package == package
  end
  return rows:any(function(row)
    return row.package and suits(row)
  end) or rows:any(suits) or host.fail(
    model.path,
    "%s is a notation for %s models, and this is %s",
    rows[1].name,
    rows[1].package,
    package and "a " .. package .. " model" or "an empty model"
  )
end

local function write(model, stream, file, options)
  local row = writer_for(model, file, options and options.format)
  if row.module ~= XMI and store.has_foreign_markup(model) then
    host.warn(model.path, "its comments and extension elements have no place in %s, and are left out", row.name)
  end
  require(row.module).write(model, stream, setmetatable({ path = file, format = row.name }, { __index = options }))
  return stream:close()
end

local function protect_source(model, file)
  local source = files.file_kind(file) == "file" and readers[files.real_path(file)]
  local unread = source and source.whole and require(source.module).unread
  local loss = unread and unread(file)
    or source and not source.whole and "its layout, and all else that Weft does not read"
  if loss then
    host.fail(file, "saving over this input would lose %s; save to another file", loss)
  elseif source and read_from[model] == files.real_path(file) then
    outputs.allow_rewrite(file)
  end
end

---@param model weft.Model
---@param file? string
---@param options? {format: string?, keep_unchanged: boolean?}
function notations.save(model, file, options)
  if not models.is_model(model) then
    error(("weft.save takes a model first, not %s"):format(model), 0)
  end
  file = file ~= "-" and file or nil
  if file then
    protect_source(model, file)
  end
  if file and not model.path then
    models.place(model, file)
  end
  local stream <close> = outputs.open(file, options)
  write(model, stream, file, options)
end

---@param model weft.Model
---@param format string
---@param file? string references to other files are relative to it
---@return string
function notations.serialize(model, format, file)
  local stream <close> = files.memory_stream()
  return write(model, stream, file, { format = format })
end

return notations
