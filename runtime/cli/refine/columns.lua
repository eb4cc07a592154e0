-- Rows of text as aligned lines, with a rule below the first.
local weft = require("weft")

local WIDEST_PADDED = 60

---@param rows string[][]
---@return weft.List lines
return function(rows)
  local widths, rule, lines = {}, {}, weft.list()
  for _, row in ipairs(rows) do
    for column, cell in ipairs(row) do
      widths[column] = math.max(widths[column] or 0, math.min(weft.width(cell), WIDEST_PADDED))
      rule[column] = ("-"):rep(widths[column])
    end
  end
  for _, row in ipairs(rows) do
    local cells = {}
    for column, cell in ipairs(row) do
      cells[column] = cell .. (column < #row and (" "):rep(widths[column] - weft.width(cell)) or "")
    end
    lines:add(table.concat(cells, "  "))
    lines:add(#lines == 1 and table.concat(rule, "  ") or nil)
  end
  return lines
end
