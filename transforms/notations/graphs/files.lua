-- Reads state graphs without a model in between, which a large one could not afford.
local notations = require("weft.notations")
local weft = require("weft")

local files = {}

-- The module that reads a state graph from a notation of transforms/formats.lua, in the order of trying.
local READERS = weft.list({
  { notation = "graphwalker", module = "transforms.notations.graphs.graphwalker" },
  { notation = "graphml", module = "transforms.notations.graphs.graphml" },
  { notation = "dot", module = "transforms.notations.graphs.dot" },
  { notation = "csv", module = "transforms.notations.graphs.edge_list" },
})

---@param extension string
---@return {notation: string, module: string}?
function files.reader_of(extension)
  local row = notations.rows("reads", nil, extension)[1]
  return row and READERS:indexBy("notation")[row.name]
end

---As `weft.load` does, this tries the notation of the extension before the others.
---@param path string
---@return graphs.Graph[]? graphs nil if the file is in none of them
function files.read(path)
  local source = weft.source(path)
  local reader = weft.list({ files.reader_of(source.extension) }):union(READERS):any(function(candidate)
    return require(notations.rows("reads", candidate.notation)[1].module).recognise(source)
  end)
  return reader and require(reader.module).parse(path)
end

return files
