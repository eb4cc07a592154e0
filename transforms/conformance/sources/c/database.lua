-- A compilation database, compile_commands.json, which tells the flags of each translation unit.
local flags = require("transforms.conformance.sources.c.flags")
local json = require("weft.json")
local weft = require("weft")
local words = require("weft.words")

local database = {}

local NAME = "compile_commands.json"
local FOLDER_LISTS = { "quote", "angle", "system", "after", "embed" }

---@class conformance.Command: conformance.Flags how one file is compiled. Its folders are absolute, and in this checkout
---@field file string
---@field forced { header: string, path: string }[] as it is spelt, and from the compiler's working folder

local function is_on_windows(path)
  return path:find("^%a:[/\\]") ~= nil
end

---A drive counts as a folder at the top, so that a database from Windows is one from another checkout.
local function absolute(folder, path)
  local slashed = path:gsub("[\\\0]", "/"):gsub("^(%a):/", function(drive)
    return "/" .. drive:upper() .. ":/"
  end)
  return weft.path.absolute(weft.path.join(folder, slashed))
end

local function is_texts(value)
  return type(value) == "table"
    and value[1] ~= nil
    and weft.list(value):forAll(function(each)
      return type(each) == "string"
    end)
end

local function read_entries(file)
  local entries = json.decode(weft.read_text(file), file)
  if type(entries) ~= "table" or next(entries) and not entries[1] then
    weft.raise("file/wrong-kind", file, "a compilation database is a list of commands")
  end
  local folder = weft.path.absolute(weft.path.folder(file))
  for number, entry in ipairs(entries) do
    local is_sound = type(entry) == "table" and is_texts({ entry.file, entry.directory })
    if not (is_sound and (is_texts(entry.arguments) or type(entry.command) == "string")) then
      weft.raise("file/wrong-kind", file, "entry %d needs a file, a directory, and a command or arguments", number)
    end
    entry.is_on_windows = is_on_windows(entry.directory or entry.file)
    entry.directory = absolute(folder, entry.directory or ".")
    entry.file = absolute(entry.directory, entry.file)
  end
  return weft.list(entries)
end

---For each root, the folder that most of the entries have in its place.
---@param files conformance.CFiles
---@return table<string, string>
local function former_roots(entries, files)
  local votes, best = {}, {}
  for _, entry in ipairs(entries) do
    for _, namesake in ipairs(files:namesakes(entry.file)) do
      local ending, root = "/" .. namesake.subpath:lower(), files.roots[namesake.origin]
      if entry.file:lower():sub(-#ending) == ending then
        local former = entry.file:sub(1, -#ending)
        votes[root] = votes[root] or {}
        -- A long path that fits says more than a bare name.
        votes[root][former] = (votes[root][former] or 0) + #ending
        best[root] = votes[root][former] > (votes[root][best[root]] or 0) and former or best[root]
      end
    end
  end
  return best
end

---From the paths of the checkout in which the database was made to those of this one.
---@param files conformance.CFiles
---@return fun(path: string): string
local function relocation(entries, files)
  local is_from_here = entries:exists(function(entry)
    local file = files:at(entry.file)
    return file and file.unit
  end)
  local moves = weft.list()
  for root, former in pairs(is_from_here and {} or former_roots(entries, files)) do
    moves:add({ from = former, to = root, is_root = true })
    -- What lay near the root, such as ../include, has moved with it if it is there.
    for above in former:gmatch("[^/]/()%f[^/\0]") do
      local climb = former:sub(above):gsub("[^/]+", "..")
      moves:add({ from = former:sub(1, above - 1), to = weft.path.absolute(root .. climb) .. "/" })
    end
  end
  moves = moves:sortBy(function(move)
    return -#move.from
  end)
  return function(path)
    for _, move in ipairs(moves) do
      if (path .. "/"):sub(1, #move.from):lower() == move.from:lower() then
        local moved = weft.path.absolute(move.to .. path:sub(#move.from + 1))
        return (move.is_root or weft.file_kind(moved)) and moved or path
      end
    end
    return path
  end
end

---Response files are in UTF-16 if Visual Studio wrote them.
local function response_text(file)
  local is_read, bytes = weft.try(weft.read_output, file)
  return is_read and bytes and (weft.read_bytes(file):gsub("\0", ""):gsub("^\xFF\xFE", ""):gsub("^\xEF\xBB\xBF", ""))
end

---@param files conformance.CFiles
---@return conformance.Command[]
local function read_commands(file, files)
  local entries, commands, lost, known = read_entries(file), weft.list(), weft.list(), {}
  local relocated = relocation(entries, files)
  for _, entry in ipairs(entries) do
    known[entry.directory] = known[entry.directory] or {}
    local paths = known[entry.directory]
    local function here(path)
      paths[path] = paths[path] or relocated(absolute(entry.directory, path))
      return paths[path]
    end
    local function read_response(name, is_msvc)
      local text = response_text(here(name))
      return text and flags.split(text, is_msvc or entry.is_on_windows) or nil
    end
    local arguments = is_texts(entry.arguments) and entry.arguments or flags.split(entry.command, entry.is_on_windows)
    local command = flags.parse(arguments, read_response) --[[@as conformance.Command?]]
    if command then
      for _, list in ipairs(FOLDER_LISTS) do
        command[list] = weft.list(command[list]):collect(here)
      end
      command.forced = weft.list(command.forced):collect(function(name)
        return { header = name:gsub("[\\\0]", "/"), path = here(name) }
      end)
      command.file = relocated(entry.file)
      commands:add(command)
    else
      lost:add(weft.path.name(entry.file))
    end
  end
  if lost[1] then
    local message = "the flags of %s are not used, since a response file cannot be read"
    weft.report("source/configuration", file, message, words.some(lost, ", ", nil, 3))
  end
  return commands
end

---@class conformance.Database
---@field file string
---@field commands conformance.Command[]
---@field is_given? boolean by an option, and not found in a root

local function default_in(root)
  return weft.list({ weft.path.join(root, NAME), weft.path.join(root, "build", NAME) }):any(function(file)
    return weft.file_kind(file) == "file"
  end)
end

---The databases that the options name, or else those that lie in the roots.
---@param options table
---@param files conformance.CFiles
---@return conformance.Database[]
function database.read_all(options, files)
  local found = weft.list(options.compile_commands or {}):collect(function(path)
    local file = weft.file_kind(path) == "folder" and weft.path.join(path, NAME) or path
    return { file = file, commands = read_commands(file, files), is_given = true }
  end)
  for _, file in ipairs(found[1] and {} or weft.list(options.sources):collect(default_in):asSet()) do
    local is_read, result = weft.catch(read_commands, file, files)
    if is_read then
      found:add({ file = file, commands = result })
    else
      weft.report("source/configuration", result, "this compilation database is not used: %s", result.message)
    end
  end
  return found
end

---Tells of a database that nobody asked for, and refuses one that is of other code.
---@param used conformance.Database
---@param fits boolean some file under the roots is compiled or included by its commands
function database.tell(used, fits)
  local cause = "none of its commands compiles or includes a file under --sources"
  if fits then
    if not used.is_given then
      weft.log("using the include paths of %s", used.file)
    end
  elseif used.is_given and used.commands[1] then
    weft.raise("option/value", used.file, "%s", cause)
  elseif used.commands[1] then
    weft.report("source/configuration", used.file, "this compilation database is not used: %s", cause)
  end
end

return database
