-- Reads and writes state machines without a model in between, which a large one could not afford.
local source = require("transforms.models.machines")
local weft = require("weft")

local NOTATIONS = { "dot", "kiss2", "csv" }

local files = {}

---@param path string
---@return string? name
---@return string head
local function notation_of(path)
  local file = weft.source(path)
  for _, name in ipairs(NOTATIONS) do
    if require("transforms.notations.machines." .. name).recognise(file) then
      return name, file.head
    end
  end
  return nil, file.head
end

---Whether the file is a state machine in DOT, KISS2, CSV or XMI.
---@param path string
---@return boolean
function files.holds_machine(path)
  if weft.file_kind(path) == "folder" then
    return false
  end
  local notation, head = notation_of(path)
  return notation ~= nil or head:match("<([%a][%w:]*)") == "mealy:Machine"
end

---@param path string
---@return machine.Source
function files.read(path)
  local notation = notation_of(path)
  local machine = notation and require("transforms.notations.machines." .. notation).parse(path)
    or source.only_machine(weft.load(path))
  machine.format = notation
  return machine
end

---Writes the notation of --format or of -o's extension, else the one that the machine was read from.
---@param machine machine.Source
---@param options {format: string?, output: string?}
function files.write(machine, options)
  local named = options.output and weft.path.extension(options.output) ~= ""
  local format = options.format or not named and (machine.format or "xmi") or nil
  weft.save(source.to_model(machine), options.output, { format = format })
end

return files
