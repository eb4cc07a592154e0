-- The first chunk to run: it sets up `require` and takes out what a confined script must not have.
local natives = ...
local host, files = natives["weft.host"](), natives["weft.files"]()

---@class weft.Environment
---@field folders string[] where users' modules are looked for
---@field roots string[] the built-in folders that hold `weft` modules
---@field overlay? string a folder whose files replace the built-in ones of the same name
local environment = { folders = {}, roots = { "runtime/lua/" } }

---@type table<string, any>
local loaded = { ["weft.host"] = host, ["weft.files"] = files, ["weft.environment"] = environment }
local LOADING = {}
local load_any = load
local native_searcher

local function replacement_of(name)
  local path = environment.overlay and environment.overlay .. "/" .. name
  return path and files.file_kind(path) == "file" and path or nil
end

---The text of a built-in file, and its chunk name.
---@param name string
---@return string?, string
function environment.builtin(name)
  local replacement = replacement_of(name)
  if replacement then
    return files.read_text(replacement), "@" .. replacement
  end
  return host.builtin(name), "=" .. name
end

---@param text string
---@param chunk_name string
---@return function
function environment.compile(text, chunk_name)
  local chunk, problem = load_any((text:gsub("^#![^\n]*", "")), chunk_name, "t")
  if not chunk and tostring(problem):find("C stack overflow") then
    local cause = "its blocks or expressions are nested deeper than Lua's limit of 200 levels"
    host.raise("limit/depth", chunk_name:sub(2), cause)
  elseif not chunk then
    local line, cause = tostring(problem):match("^.-:(%d+): (.*)")
    host.raise("script/error", { file = chunk_name:sub(2), line = tonumber(line) }, "%s", cause or problem)
  end
  return chunk --[[@as function]]
end

local function builtin_chunk(name)
  local replacement = replacement_of(name)
  if replacement then
    return environment.compile(files.read_text(replacement), "@" .. replacement)
  end
  return host.builtin_chunk(name)
end

---@param name string
---@return function?
local function find_module(name)
  local stem = name:gsub("%.", "/")
  for _, file in ipairs({ stem .. ".lua", stem .. "/init.lua" }) do
    for _, root in ipairs((name .. "."):find("^weft%.") and environment.roots or { "" }) do
      local chunk = builtin_chunk(root .. file)
      if chunk then
        return chunk
      end
    end
    for _, folder in ipairs(environment.folders) do
      local path = folder == "." and file or folder .. "/" .. file
      if files.file_kind(path) == "file" then
        return environment.compile(files.read_text(path), "@" .. path)
      end
    end
  end
  local found = native_searcher and native_searcher(name)
  return type(found) == "function" and found or nil
end

local forget_on_error = {
  __close = function(attempt)
    if loaded[attempt.name] == LOADING then
      loaded[attempt.name] = nil
    end
  end,
}

---@param name string
local function require(name)
  local module = loaded[name]
  if module == LOADING then
    error(("module '%s' requires itself, directly or through others"):format(name), 2)
  elseif module == nil then
    local open = natives[name] or find_module(name)
    if not open then
      local places = table.concat(environment.folders, ", ")
      error(("module '%s' is not built in, and not in %s"):format(name, places ~= "" and places or "any folder"), 2)
    end
    local _ <close> = setmetatable({ name = name }, forget_on_error)
    loaded[name] = LOADING
    module = open(name)
    module = module == nil or module
    loaded[name] = module
  end
  return module
end

---Gives scripts files, processes and native modules.
function environment.unconfine()
  for name, library in pairs(host.system_libraries()) do
    rawset(_G, name, library)
  end
  rawset(_G, "require", require)
  native_searcher = package.searchers[3]
end

local function sort(...)
  return require("weft.sort")(...)
end

local function load_text(chunk, name, _, ...)
  return load_any(chunk, name, "t", ...)
end

for name, replacement in pairs({ require = require, load = load_text, dofile = false, loadfile = false }) do
  rawset(_G, name, replacement or nil)
end
rawset(table, "sort", sort)

local CONFINED = { io = true, os = true, package = true }

setmetatable(_G, {
  __index = function(_, name)
    local hint = CONFINED[name] and "; scripts have it only with --unconfined" or ""
    error(("'%s' is not defined%s"):format(name, hint), 2)
  end,
  __newindex = function(_, name)
    error(("'%s' is not declared; put 'local' before it"):format(name), 2)
  end,
})
