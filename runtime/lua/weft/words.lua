-- Numbers and lists in messages.
local strings = require("weft.strings")

local words = { LISTED = 8 }

---@param number number
---@return string
function words.number(number)
  if number > 2 ^ 53 then
    return ("about %.1e"):format(number)
  end
  return (("%.0f"):format(number):reverse():gsub("%d%d%d", "%0,"):reverse():gsub("^,", ""))
end

---@param number number
---@param noun string
---@param plural? string unless it adds an s
---@return string
function words.count(number, noun, plural)
  return words.number(number) .. " " .. (number == 1 and noun or plural or noun .. "s")
end

---The first few texts, and how many more there are.
---@param texts string[]
---@param separator string
---@param total? integer if `texts` is not all
---@param most? integer
---@return string
function words.some(texts, separator, total, most)
  local shown = math.min(#texts, most or words.LISTED)
  local more = (total or #texts) - shown
  local list = strings.one_line(table.concat(texts, separator, 1, shown))
  return more > 0 and ("%s%sand %s more"):format(list, separator, words.number(more)) or list
end

return words
