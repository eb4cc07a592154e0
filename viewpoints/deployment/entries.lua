-- The values of a YAML file, each with its place. Asking for what is not there gives an entry without a value.
local weft = require("weft")
local yaml = require("weft.yaml")

---@class deployment.Entry
---@field value any
---@field key string|integer|nil
---@field where { file: string, line: integer }
---@field tag string? its own, or that of the nearest mapping around it that has one
---@field private source { lines: table, tags: table, expand: fun(text: string): string }
local Entry = {}
Entry.__index = Entry

local NONE = {}

---@param key string|integer
---@return deployment.Entry
function Entry:child(key)
  local holder = type(self.value) == "table" and self.value or NONE
  local line = (self.source.lines[holder] or NONE)[key]
  return setmetatable({
    value = holder[key] or nil,
    key = key,
    where = line and { file = self.where.file, line = line } or self.where,
    tag = (self.source.tags[holder] or NONE)[key] or self.tag,
    source = self.source,
  }, Entry)
end

---@param path string keys joined by dots
---@return deployment.Entry
function Entry:at(path)
  local entry = self
  for key in path:gmatch("[^.]+") do
    entry = entry:child(key)
  end
  return entry
end

---The text at the path, with variables replaced.
---@param path? string
---@return string?
function Entry:text(path)
  local value = self:at(path or "").value
  return type(value) == "string" and self.source.expand(value) or nil
end

---The entries of the sequence or mapping at the path. A lone text counts as a sequence of one.
---@param path? string
---@return weft.List
function Entry:children(path)
  local entry = self:at(path or "")
  local found = weft.list({ type(entry.value) == "string" and entry or nil })
  for key in pairs(type(entry.value) == "table" and entry.value or NONE) do
    found:add(entry:child(key))
  end
  return found
end

---The entries at the end of a way that leads through several sequences or mappings.
---@param ... string a path from each to the next
---@return weft.List
function Entry:descendants(...)
  local found = weft.list({ self })
  for _, path in ipairs({ ... }) do
    found = found:collect(function(entry)
      return entry:children(path)
    end)
  end
  return found
end

---@param path? string
---@return weft.List
function Entry:texts(path)
  return self:children(path):collect(Entry.text)
end

---@param path? string
function Entry:is_mapping(path)
  local value = self:at(path or "").value
  return type(value) == "table" and value[1] == nil
end

local entries = { Entry = Entry }

---@param path string
---@param expand? fun(text: string): string replaces variables
---@return weft.List documents
function entries.read(path, expand)
  local text = weft.read_text(path)
  local is_read, documents, lines, tags = weft.catch(yaml.decode, text, path)
  if not is_read then
    local failure = documents --[[@as table]]
    if text:find("{{", 1, true) and failure.message:find("^not YAML") then
      failure.message = failure.message .. "; a template has to be expanded first, as by `helm template`"
    end
    weft.raise(failure)
  end
  local source = { lines = lines, tags = tags, expand = expand or tostring }
  return setmetatable({ value = documents, where = { file = path, line = 1 }, source = source }, Entry):children()
end

return entries
