-- What a criterion with `forbids` denies each part, as a table that Java can hold.
local tables = require("weft.tables")
local weft = require("weft")

-- The JVM allows a method 64 KiB, and each argument takes 8 bytes.
local ARGUMENTS_IN_A_METHOD = 5000

---@class conformance.Prohibition
---@field part weft.Object
---@field denied weft.List
---@field verb "deny"|"allowOnly" whichever needs fewer arguments
---@field arguments weft.List

---@return conformance.Prohibition
local function row_of(part, denied, parts)
  local is_short = #denied <= math.max(4, #parts // 2)
  local is_left_out = tables.set(denied, { [part] = true })
  local others = is_short and denied or parts:reject(function(other)
    return is_left_out[other]
  end)
  local arguments = weft.list({ part }):union(others)
  return { part = part, denied = denied, verb = is_short and "deny" or "allowOnly", arguments = arguments }
end

---@param case conformance.Case
---@param id string
---@return { rows: conformance.Prohibition[], pages: table[] } pages are named lists of rows, each a method's worth
return function(case, id)
  local rows, pages, room = {}, {}, 0
  for _, part in ipairs(case:on(id) and case.mapped_parts or {}) do
    local denied = case:forbidden_to(id, part)
    if #denied > 0 then
      local row = row_of(part, denied, case.mapped_parts)
      if room < #row.arguments + 2 then
        pages[#pages + 1], room = { name = case.methods:camel("tableOf", id) }, ARGUMENTS_IN_A_METHOD
      end
      room = room - #row.arguments - 2
      table.insert(rows, row)
      table.insert(pages[#pages], row)
    end
  end
  return { rows = rows, pages = pages }
end
