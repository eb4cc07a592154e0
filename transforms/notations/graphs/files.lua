-- Reads state graphs without a model in between, which a large one could not afford.
local notations = require("weft.notations")
local weft = require("weft")

local files = {}

---@param extension string
---@return weft.Notation?
function files.reader_of(extension)
  return notations.rows("reads_graphs", nil, extension)[1]
end

---As `weft.load` does, this tries the notation of the extension before the others.
---@param path string
---@return graphs.Graph[]? graphs nil if the file is in none of them
function files.read(path)
  local source = weft.source(path)
  local candidates = notations.rows("reads_graphs", nil, source.extension):union(notations.rows("reads_graphs"))
  local reader = candidates:any(function(candidate)
    return require(notations.rows("reads", candidate.name)[1].module).recognise(source)
  end)
  return reader and require(reader.module).parse(path)
end

return files
