-- Loading and saving, in whichever notation suits the file. The front end supplies the table of formats.
local files = require("weft.files")
local host = require("weft.host")
local list = require("weft.lists")
local metamodels = require("weft.metamodels")
local models = require("weft.models")
local outputs = require("weft.outputs")
local path = require("weft.path")
local store = require("weft.store")
local xmi = require("weft.xmi")

---@class weft.Format
---@field name string
---@field extensions string[]
---@field aliases? string[] what else `--format` may call it; -o selects it by these too
---@field promising? boolean a result in another format may not go to a file that has this name as its extension
---@field holds? "picture"|"document" no model may be saved under its extensions
---@field kind? string what its files are to a user, such as "diagram", so that one can be pointed to the right command

---A format of models. Its module has `read(path)` and perhaps `recognise(source)` if it `reads`, and
---`write(model, stream, options)` if it `writes`.
---@class weft.Notation: weft.Format
---@field module string
---@field reads? boolean
---@field writes? boolean
---@field reads_graphs? boolean its module's `parse(path)` gives state graphs, with no model in between
---@field public package? string it writes only models whose root is of this package
---@field whole? boolean it spells any model, a faulty one too, and its files hold no more, bar what `unread(path)` names
---@field revises? string a module that is a revision.Syntax: a save can then keep the rest of a file as it is
---@field by_content? boolean `recognise` tells its `kind`, whatever the file is called

local notations = {}

local formats = list()

local HEAD_BYTES = 16384
local XMI = "weft.xmi"
local LOADING = {}

---@type table<string, weft.Model|table> by format and real path
local loaded = {}

---@type table<string, weft.Notation> the notation that each file was first read in, by real path
local readers = {}

---@type table<weft.Model, string> the real path
local read_from = {}

---@type table<string, boolean> by real path
local to_validate = {}

---What weft.revision gives while files are to be saved as they were read.
---@class weft.Reviser
---@field note fun(model: weft.Model, row: weft.Notation, is_alone: boolean) of a model before any change
---@field format fun(model: weft.Model, file: string): string? its own notation, if that file's name suits it
---@field bytes fun(model: weft.Model, row: weft.Notation, file: string?): string? nil if it must be written afresh

---@type weft.Reviser?
notations.reviser = nil

---@type {model: weft.Model, row: weft.Notation, is_alone: boolean}[] read, and perhaps not yet linked
local unnoted = {}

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

---@param rows (weft.Format|weft.Notation)[] the first is XMI, which stands in where no other suits
function notations.install(rows)
  formats = list(rows)
end

---The notations that are read, or written: those of that name, else those of that extension, else all.
---@param verb? string a flag of the rows, such as "reads" or "writes"; without it, all formats count
---@param name? string
---@param extension? string
---@return weft.List of weft.Notation
function notations.rows(verb, name, extension)
  return formats:select(function(row)
    if verb and not row[verb] then
      return false
    elseif name then
      return row.name == name
    end
    return not extension or list(row.extensions):includes(extension)
  end)
end

---@param verb "reads"|"writes"
---@return weft.List
function notations.names(verb)
  return notations.rows(verb):collect("name"):asSet()
end

---Whether the notation of that name can spell any model.
---@param name string?
---@return boolean
function notations.is_generic(name)
  return name ~= nil and notations.rows("reads", name):exists("whole")
end

local function fail_format(verb, name)
  local done, all = verb == "reads" and "read" or "written", notations.names(verb):join(", ")
  host.raise("format/unknown", nil, "no format '%s' can be %s; there are %s", name, done, all)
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
    local cause = is_zeroed and "the file starts with nothing but zero bytes" or "the file is empty"
    host.raise("file/empty", { file = file, line = 1 }, cause)
  elseif #rows == 1 and (name or not require(rows[1].module).recognise) then
    return rows[1]
  end
  local row = recognised(rows, source)
  if not row and not name then
    row = recognised(notations.rows("reads"), source)
  end
  row = row or rows[1] or source.head:find("^%s*<") and formats[1]
  if not row then
    local all = notations.names("reads"):join(", ")
    return host.raise("format/unknown", file, "this is in no notation that Weft reads; there are %s", all)
  end
  return row
end

local function key_of(file, format)
  return (format or "") .. ":" .. (file == "-" and file or files.real_path(file))
end

local function is_loading(file)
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
local function parse(file, options)
  local format = options and options.format
  local key, usual = key_of(file, format), loaded[key_of(file)]
  if loaded[key] == LOADING then
    host.raise("model/needs-itself", file, "the file is needed to read itself")
  elseif loaded[key] or (usual and usual.format == format) then
    return loaded[key] or usual, false
  end
  loaded[key] = LOADING
  options = to_validate[key_of(file)] and { to_validate = true } or options
  local others = notations.reviser and #files.record("read")
  local succeeded, model, row = host.catch(function()
    local reader = reader_for(file, format)
    return require(reader.module).read(file, reader.module == XMI and options or nil), reader
  end)
  loaded[key] = succeeded and model or nil
  if not succeeded then
    host.raise(model)
  end
  model.format = model.format or row.name
  if file ~= "-" then
    read_from[model] = files.real_path(file)
    readers[read_from[model]] = readers[read_from[model]] or row
  end
  models.place(model, file)
  unnoted[#unnoted + 1] = others and { model = model, row = row, is_alone = #files.record("read") <= others + 1 } or nil
  if row.module ~= XMI then
    store.erase_generics(model)
  end
  return model, row.module == XMI
end

local function link(model)
  xmi.link(model, parse)
end

local function refuse_nulls_in(objects, name)
  for _, object in ipairs(objects) do
    for _, text in ipairs(store.literal(object, name)) do
      if not text then
        host.raise("model/invalid", object, "'%s' cannot hold null; leave it out, or write the text \"null\"", name)
      end
    end
  end
end

-- XMI, HUTN and JSON can spell a null among a list's values. In Weft's own kinds of model it has no meaning.
local function refuse_nulls(model)
  local root = notations.is_generic(model.format) and model:roots()[1]
  local package = root and store.class_of(root).ePackage
  if not (package and (package.nsURI or ""):find("^urn:weft:")) then
    return
  end
  local _, classes = require("weft.faults").find(model)
  for _, class in ipairs(classes) do
    for _, feature in ipairs(store.features(class)) do
      if feature.many and feature.kind ~= "reference" and not feature.derived then
        refuse_nulls_in(model:allOfType(class), feature.name)
      end
    end
  end
end

local admitted = setmetatable({}, { __mode = "k" })

---@param file string
---@param options? weft.LoadOptions
---@return weft.Model
function notations.load(file, options)
  if type(file) ~= "string" then
    host.raise("script/error", nil, "weft.load takes a path, not %s", file)
  end
  local earlier = #unnoted
  local model, is_unlinked = parse(file, options)
  if is_unlinked then
    link(model)
  end
  while unnoted[earlier + 1] do
    local entry = table.remove(unnoted)
    notations.reviser.note(entry.model, entry.row, entry.is_alone)
  end
  if not admitted[model] then
    refuse_nulls(model)
    admitted[model] = true
  end
  return model
end

metamodels.read_with({ load = notations.load, is_loading = is_loading, parse_xmi = xmi.read_text, link = link })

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
  local model, complaint = xmi.model_at(location, base, notations.load)
  local found = model and model:find(fragment ~= "" and fragment or "/")
  return found or store.proxy(class, location .. "#" .. fragment), not model and complaint or nil
end

-- A metamodel may give its models any extension, so XMI stands in, unless the extension promises something else.
local function writer_for_unknown(file)
  local extension = path.extension(file)
  local holds = notations.rows(nil, nil, extension):collect("holds")[1]
  local readable = notations.rows("reads", nil, extension)[1]
  if holds == "picture" then
    host.raise("format/unknown", file, "pictures are written as .svg or .dot, not .%s", extension)
  elseif holds then
    local all = notations.names("writes"):join(", ")
    host.raise("format/unknown", file, "a model cannot be written as .%s; --format takes %s", extension, all)
  elseif readable then
    fail_format("writes", readable.name)
  end
  return formats[1]
end

local function writer_for(model, file, name)
  if not file and not name then
    return formats[1]
  end
  local rows = notations.rows("writes", name, file and path.extension(file))
  if #rows == 0 then
    return name and fail_format("writes", name) or writer_for_unknown(file)
  end
  local package = model:root() and select(2, store.class_name(model:root()))
  local row = rows:any(function(row)
    return row.package and row.package == package
  end) or rows:reject("package")[1]
  if not row then
    local format = "%s is a notation for %s models, and this is %s"
    local found = package and "a " .. package .. " model" or "an empty model"
    host.raise("format/unsuitable", model.path, format, rows[1].name, rows[1].package, found)
  end
  return row
end

local function write(model, stream, file, options)
  local own = file and notations.reviser and notations.reviser.format(model, file)
  local row = writer_for(model, file, options and options.format or own)
  local revised = notations.reviser and notations.reviser.bytes(model, row, file)
  if revised then
    return stream:write(revised):close()
  elseif row.module ~= XMI and store.has_foreign_markup(model) then
    local cause = "its comments and extension elements have no place in %s, and are left out"
    host.report("format/left-out", model.path, cause, row.name)
  end
  require(row.module).write(model, stream, setmetatable({ path = file, format = row.name }, { __index = options }))
  return stream:close()
end

local function protect_source(model, file)
  local source = files.file_kind(file) == "file" and readers[files.real_path(file)]
  if not source then
    return
  end
  local is_own, loss = read_from[model] == files.real_path(file), "its layout, and all else that Weft does not read"
  if source.revises and is_own and notations.reviser then
    return outputs.allow_rewrite(file)
  elseif source.whole then
    local unread = require(source.module).unread
    loss = unread and unread(file)
  end
  if loss then
    host.raise("output/replaces-input", file, "saving over this input would lose %s; save to another file", loss)
  elseif is_own then
    outputs.allow_rewrite(file)
  end
end

---@param model weft.Model
---@param file? string
---@param options? {format: string?, keep_unchanged: boolean?}
function notations.save(model, file, options)
  if not models.is_model(model) then
    host.raise("script/error", nil, "weft.save takes a model first, not %s", model)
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
