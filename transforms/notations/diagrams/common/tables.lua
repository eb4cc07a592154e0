-- Two ways of filling a table that every reader needs.
local tables = {}

---Adds an item to the list under a key, which is made if it is missing. Without a key, nothing is added.
---@param lists table
---@param key any
---@param item any
function tables.append(lists, key, item)
  if key then
    local list = lists[key] or {}
    lists[key], list[#list + 1] = list, item
  end
end

---Inverts a table of `meaning = "word word"` into one from each word to its meaning.
---@param lists table<string, string>
---@param meanings table<string, string>? the table to add to
---@return table<string, string>
function tables.by_word(lists, meanings)
  meanings = meanings or {}
  for meaning, words in pairs(lists) do
    for word in words:gmatch("%S+") do
      meanings[word] = meaning
    end
  end
  return meanings
end

return tables
