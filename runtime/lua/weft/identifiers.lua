-- Identifiers and file names made from users' text.
local weft = require("weft.base")

local LONGEST = 60

local identifiers = {}

local UNACCENTED = {}
for plain, letters in
  ([[a àáâãäåāăą c çćč d ďđð e èéêëēėęě g ğ i ìíîïīı l łľ n ñńň o òóôõöøōő r ř s śşšș t ţťț u ùúûüūůű y ýÿ z źżž
    ae æ oe œ th þ]]):gmatch("(%l+) (%S+)")
do
  for letter in letters:gmatch(utf8.charpattern) do
    UNACCENTED[letter] = plain
  end
end

---The ASCII words of the text in lower case, without accents, camel case taken apart. The first starts with a letter.
---@param text string
---@param fallback string a word for text that has none, or starts with a digit
---@return string[]
local function words_of(text, fallback)
  local words, length = {}, 0
  text = weft.casefold((text:gsub("(%l)(%u)", "%1 %2"))):gsub("[\xC3-\xC8][\x80-\xBF]", UNACCENTED)
  for word in text:gmatch("[a-z0-9]+") do
    length = length + #word + 1
    if length > LONGEST then
      break
    end
    words[#words + 1] = word
  end
  if #words == 0 or words[1]:find("^%d") then
    table.insert(words, 1, fallback)
  end
  return words
end

---@alias identifiers.Spelling fun(text: string, fallback: string): string

---@type identifiers.Spelling
function identifiers.snake(text, fallback)
  return table.concat(words_of(text, fallback), "_")
end

---@type identifiers.Spelling
function identifiers.camel(text, fallback)
  return (identifiers.snake(text, fallback):gsub("_(%w)", string.upper))
end

---@type identifiers.Spelling
function identifiers.pascal(text, fallback)
  return (identifiers.camel(text, fallback):gsub("^%l", string.upper))
end

---@param action string
---@return string
function identifiers.python_method(action)
  return "do_" .. identifiers.snake(action, "action")
end

---A few characters that tell apart texts which are spelt alike, and do not depend on any other text.
---@param text string
---@return string
function identifiers.mark(text)
  return weft.digest(text):sub(1, 8)
end

---A function that gives back a name, numbered if it was given before in any letter case.
---@return fun(name: string): string
function identifiers.numbering()
  local uses = {}
  return function(name)
    local key, unique = name:lower(), name
    while uses[unique:lower()] do
      uses[key] = uses[key] + 1
      unique = name .. "_" .. uses[key]
    end
    uses[unique:lower()] = 1
    return unique
  end
end

return identifiers
