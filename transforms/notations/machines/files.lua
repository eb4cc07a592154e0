-- Reads and writes state machines without a model in between, which a large one could not afford.
local machines = require("transforms.models.machines")
local notations = require("weft.notations")
local weft = require("weft")

local files = {}

---@param path string
---@return weft.Notation? notation
---@return string head
local function notation_of(path)
  local file = weft.source(path)
  for _, row in ipairs(notations.rows("reads")) do
    if row.package == "mealy" and require(row.module).recognise(file) then
      return row, file.head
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
---@return machines.Source
function files.read(path)
  local notation = notation_of(path)
  if not notation then
    return machines.only_machine(weft.load(path))
  end
  local machine = require(notation.module).parse(path)
  machine.format = notation.name
  return machine
end

---Writes the notation of --format or of -o's extension, else the one that the machine was read from.
---@param machine machines.Source
---@param options {format: string?, output: string?}
function files.write(machine, options)
  local named = options.output and weft.path.extension(options.output) ~= ""
  local format = options.format
  if not format and not named then
    format = machine.format or "xmi"
  end
  weft.save(machines.to_model(machine), options.output, { format = format })
end

return files
