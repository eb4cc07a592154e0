-- What some members of GraphWalker's JSON mean, on which its reader and writer must agree.
local tables = require("weft.tables")

local members = {}

local RULES = tables.set({ "notIf", "alsoIf", "onlyAfter" })

---@param entry any of a model's property `dependencies`
---@return boolean
function members.is_dependency(entry)
  return type(entry) == "table" and RULES[entry.rule] == true
end

---Tests begin at the file's first start element; that of a later model only says where it would begin alone.
---The property `start` overrules this.
---@param element graphs.Element
---@param stated boolean? that property
---@param entry graphs.Element? the start element of its model
---@param first graphs.Element? that of the file
---@return boolean is_start
---@return boolean is_excluded an edge without a source has to be a start, even if no test begins there
function members.start(element, stated, entry, first)
  if stated ~= nil then
    return stated, false
  end
  local edge = element --[[@as graphs.Edge]]
  local is_way_in = element == entry and edge.target ~= nil and not edge.source
  return element == first or is_way_in, is_way_in and element ~= first
end

return members
