-- Java identifiers from a view's names. Only ASCII letters and digits are kept, so no name can be anything else.
local tables = require("weft.tables")

---@class conformance.Names
---@field private taken table<string, boolean>
local Names = {}
Names.__index = Names

---@param reserved string[]
---@return conformance.Names
function Names.new(reserved)
  return setmetatable({ taken = tables.set(reserved) }, Names)
end

---@private
function Names:unique(base, separator)
  local name, number = base:sub(1, 200), 1
  while self.taken[name] do
    number = number + 1
    name = base:sub(1, 200) .. separator .. number
  end
  self.taken[name] = true
  return name
end

---`prefixSomeText`
function Names:camel(prefix, text)
  local words = { prefix }
  for first, rest in text:gmatch("([A-Za-z0-9])([A-Za-z0-9]*)") do
    words[#words + 1] = first:upper() .. rest
  end
  return self:unique(table.concat(words), "")
end

---`SOME_TEXT`
function Names:constant(text)
  local name = text:gsub("([a-z0-9])([A-Z])", "%1_%2"):gsub("[^A-Za-z0-9]+", "_"):gsub("^_", ""):gsub("_$", "")
  return self:unique((name:find("^[A-Za-z]") and name or "ELEMENT" .. name):upper(), "_")
end

return Names
