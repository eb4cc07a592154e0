---@meta weft.yaml

local yaml = {}

---Scalars are strings, and null is false.
---@param text string
---@param path string for messages
---@return any[] documents
---@return table<table, table<string|integer, integer>> lines of each mapping's own keys and each sequence's items
---@return table<table, table<string, string>> tags of the values that have one, by mapping and key
function yaml.decode(text, path) end

return yaml
