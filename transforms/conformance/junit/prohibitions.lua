-- What a criterion with `forbids` denies each part, as a table that Java can hold.
local tables = require("weft.tables")
local views = require("transforms.conformance.views")
local weft = require("weft")

-- The JVM allows a method 64 KiB, and each argument takes 8 bytes.
local ARGUMENTS_IN_A_METHOD = 5000
local FEW = 4

---@class conformance.Prohibition
---@field part weft.Object
---@field denied weft.List
---@field verb "deny"|"denyRange"|"allowOnly" whichever needs the fewest arguments
---@field arguments weft.List

---@param parts weft.List in the order of their declarations, as `denied` is
---@param positions table<weft.Object, integer> among those
---@return string verb
---@return weft.Object[] others
local function shortest_form(part, denied, parts, positions)
  if #denied > FEW and positions[denied[#denied]] - positions[denied[1]] + 1 == #denied then
    return "denyRange", { denied[1], denied[#denied] }
  elseif #denied <= math.max(FEW, #parts // 2) then
    return "deny", denied
  end
  local is_left_out = tables.set(denied, { [part] = true })
  return "allowOnly", parts:reject(function(other)
    return is_left_out[other]
  end)
end

---@param case conformance.Case
---@param id string
---@param denied_to? fun(part: weft.Object, parts: weft.List): weft.List? quicker than to ask `forbids` of each pair
---@return { rows: conformance.Prohibition[], pages: table[] } pages are named lists of rows, each a method's worth
return function(case, id, denied_to)
  local rows, pages, room = {}, {}, 0
  local parts, positions = case.mapped_parts, tables.positions(case.mapped_parts)
  for _, part in ipairs(case:on(id) and parts:reject(views.is_external) or {}) do
    local denied = denied_to and (denied_to(part, parts) or {}) or case:forbidden_to(id, part)
    if #denied > 0 then
      local verb, others = shortest_form(part, denied, parts, positions)
      local row = { part = part, denied = denied, verb = verb, arguments = weft.list({ part }):union(others) }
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
