-- Loading a user's script: its parameters, its limits and its confinement.
local environment = require("weft.environment")
local files = require("weft.files")
local guard_lists = require("weft.guard_lists")
local host = require("weft.host")
local pair = require("runtime.cli.lib.command_line").pair
local weft = require("weft")

local script = {}

local DEFAULT_SECONDS, DEFAULT_MIB = 120, 4096

---@type weft.Option[]
script.options = {
  { name = "define", short = "D", value = "NAME=VALUE", many = true, help = "a parameter, as weft.params.NAME" },
  { name = "modules", short = "I", value = "DIR", many = true, help = "a further folder for require" },
  { name = "allow-read", value = "PATH", many = true, help = "a further file or folder that the script may read" },
  { name = "unconfined", help = "let the script read and write anywhere, start programs and load native modules" },
  {
    name = "time-limit",
    value = "SECONDS",
    type = "number",
    min = 0,
    help = ("the processor time that it may take, or 0 for any (default: %d)"):format(DEFAULT_SECONDS),
  },
  {
    name = "memory-limit",
    value = "MIB",
    type = "integer",
    min = 0,
    help = ("the memory that it may take, or 0 for any (default: %d)"):format(DEFAULT_MIB),
  },
}

---Lets a script read the modules, templates and metamodels in its folder. Call it for each before confining any.
---@param path string
function script.admit(path)
  files.grant(path, "read")
  weft.search_metamodels(weft.path.folder(path))
end

---From here on the process has the limits of a script, and reaches only what has been read or granted.
---@param name string of the script, for messages
---@param options table
---@param writable? string[] the files and folders that it may write
function script.confine(name, options, writable)
  for _, definition in ipairs(options.define or {}) do
    local key, value = pair("-D", definition, "NAME=VALUE")
    weft.params[key] = value
  end
  for _, folder in ipairs(options.modules or {}) do
    weft.list(environment.folders):add(folder)
    files.grant(folder, "sources")
  end
  for _, path in ipairs(options.allow_read or {}) do
    files.grant(path, "read")
  end
  for _, path in ipairs(writable or {}) do
    files.grant(path, options.check and "read" or "write")
  end
  guard_lists()
  local seconds, mebibytes = options.time_limit or DEFAULT_SECONDS, options.memory_limit or DEFAULT_MIB
  host.set_limits(name, math.min(seconds, 1e9), math.min(mebibytes, 1 << 40) << 20)
  if options.unconfined then
    environment.unconfine()
  else
    files.confine()
  end
end

---Runs a script, confined, and returns what it returns.
---@param path string
---@param options table
---@param writable? string[]
---@return any
function script.load(path, options, writable)
  script.admit(path)
  script.confine(path, options, writable)
  return weft.load_script(path)
end

return script
