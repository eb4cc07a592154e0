-- What a view gets for one call: the file, the page's document, and ways to pass files to and from the page.
local decode = require("weft.decode")
local files = require("weft.files")
local server = require("weft.server")
local weft = require("weft")

---@class explore.Session
---@field path string the tab's file, as the command line spelt it
---@field extension string
---@field given string the file of the command line, which `path` is until it is saved under another name
---@field opened weft.List the files that this run has read or written
---@field options table of the command line
---@field document any as the page has it now; nil in `accepts` and `open`
---@field versions table<string, string> the digests of the files as the page last read or saved them, by any spelling of their paths
---@field digests table<string, string> the same by real path, as the page holds them
---@field edited boolean whether the document differs from what the page last read or saved
---@field private memory string a folder that lasts as long as the run
---@field private copies table<string, string> what `companion` has answered
---@field private copied table<string, boolean> the paths among those
local Session = {}
Session.__index = Session

local BLANK_BYTES = 4096

---A digest of the file's bytes, or "" if there is no file.
---@param path string
---@return string
function Session.version_of(path)
  local bytes = weft.read_output(path)
  return bytes and weft.digest(bytes) or ""
end

---Whether the file is absent or blank.
---@return boolean
function Session:is_new()
  local head = weft.file_kind(self.path) and weft.read_bytes(self.path, BLANK_BYTES) or ""
  return #head < BLANK_BYTES and not head:gsub("^\xEF\xBB\xBF", ""):find("%S")
end

---Whether the command line gave a metamodel, which a new model is then of.
---@return boolean
function Session:has_metamodel()
  return #(self.options.metamodel or {}) > 0
end

---Whether the document is what the file holds.
---@return boolean
function Session:is_saved()
  return not self.edited and not self:is_new() and self.versions[self.path] == Session.version_of(self.path)
end

---The package of the model's root, such as "graph"; nil if the file is new or does not load, and then the diagnostic.
---@return string?, weft.Diagnostic?
function Session:package()
  if self.loaded == nil and not self:is_new() then
    self.loaded = table.pack(weft.catch(weft.load, self.path))
  end
  local succeeded, outcome = table.unpack(self.loaded or {})
  if not succeeded then
    return nil, outcome
  end
  local root = outcome:root()
  return root and select(2, weft.class_name(root)) or nil
end

local call_folder, temporaries = "", 0

---A path that lasts as long as the call. Messages and results show it, and what is under it, from `name` on.
---@param name string
---@return string
function Session.temporary(name)
  temporaries = temporaries + 1
  return ("%s/%d/%s"):format(call_folder, temporaries, (name:gsub("[/%c]", "_"):gsub("^%.*$", "file")))
end

---For the rest of this call, whatever reads the file gets these bytes: with its name in diagnostics, and its
---neighbours in reach. Call it before anything loads the file.
---@param bytes string
---@param path? string by default, the session's
function Session:pretend(bytes, path)
  local copy = Session.temporary(weft.path.name(path or self.path))
  weft.write(copy, bytes)
  server.substitute(path or self.path, copy)
end

---A result for `app.download`.
---@param name string
---@param write fun(path: string) makes the file at a temporary path that ends in `name`
---@return {name: string, base64: string}
function Session.download(name, write)
  local path = Session.temporary(name)
  write(path)
  return { name = name, base64 = server.to_base64(weft.read_bytes(path)) }
end

---Makes a file that the page's FilePicker sent readable for this call.
---@param file {name: string, base64: string}
---@return string path
function Session.upload(file)
  local path = Session.temporary(file.name)
  weft.write(path, decode.base64(file.base64))
  return path
end

---Whether there is a file, or a link that leads nowhere.
---@param path string
---@return boolean
function Session.is_taken(path)
  return weft.list_folder(weft.path.folder(path)):includes(weft.path.name(path))
end

---STEM.EXTENSION, or else the first of STEM-2.EXTENSION and so on that is not taken.
---@param stem string
---@param extension string
---@param is_taken fun(name: string): any
---@return string
function Session.free_name(stem, extension, is_taken)
  local name, number = stem .. "." .. extension, 1
  while is_taken(name) do
    number = number + 1
    name = ("%s-%d.%s"):format(stem, number, extension)
  end
  return name
end

---Where a file that goes with the model is written when the model is saved at `path`: in its place; or, under a new
---name, to a new file beside that, such as mine-steps.hutn. Each file gets one answer, and no two the same.
---@param file string
---@param path string
---@return string
function Session:companion(file, path)
  if path == self.path then
    return file
  end
  local stem = ("%s-%s"):format((path:gsub("%.[^./]*$", "")), weft.path.stem(file))
  self.copies[file] = self.copies[file]
    or Session.free_name(stem, weft.path.extension(file), function(copy)
      return Session.is_taken(copy) or self.copied[copy]
    end)
  self.copied[self.copies[file]] = true
  return self.copies[file]
end

---What `compute` gives. Later calls of this run get it at once, while the key and the other opened files are the same.
---@param key string
---@param compute fun(): string
---@return string
function Session:remembered(key, compute)
  local others = self.opened:excluding(self.path):collect(Session.version_of)
  local path = weft.path.join(self.memory, weft.digest(others:join(" ") .. key) .. ".result")
  local result = weft.read_output(path)
  if not result then
    result = compute()
    weft.write(path, result)
  end
  return result
end

---Records that a file was read or written.
---@param path string
---@param version string
function Session:note(path, version)
  self.digests[weft.real_path(path)] = version
  if not self.opened:includes(path) then
    self.opened:add(path)
  end
end

---@param run {given: string, options: table, opened: weft.List, folder: string, memory: string}
---@param request table
---@return explore.Session
function Session.new(run, request)
  local path, digests = request.file or run.given, request.versions or {}
  call_folder = run.folder
  files.grant(call_folder, "write")
  return setmetatable({
    path = path,
    extension = weft.path.extension(path),
    given = run.given,
    memory = run.memory,
    options = run.options,
    opened = run.opened:toArray(),
    document = request.document,
    edited = request.edited,
    digests = digests,
    versions = setmetatable({}, {
      __index = function(_, file)
        return digests[weft.real_path(file)]
      end,
    }),
    copies = {},
    copied = {},
  }, Session)
end

return Session
