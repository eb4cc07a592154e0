-- Slips of the pen in patterns: one letter more, less or other, two swapped, or the wrong case.
local strings = require("weft.strings")
local tables = require("weft.tables")

local WORD = "[^./$*?()@#:]+"
local SHORTEST, SHORTEST_OF_LIBRARY = 3, 5
local NONE = {}

---The words of some names. A slip keeps a word's first or last letter, so they are indexed by those and their length.
---@class conformance.Slips
---@field private words table<string, boolean>
---@field private by_end table<string, string[]>
---@field private near table<string, string[]>
---@field private allows fun(how: string, shorter: integer, longer: integer): boolean
local Slips = {}
Slips.__index = Slips

---Usual names of packages that are a letter away from another, and so are no slip.
Slips.USUAL = strings.matches("aop api app awt dao dto javafx jms jmx jpa jta rest spi sql ssl swt test", "%S+")

---Which slips count. Libraries often differ by one letter, as org.json and org.bson do, and headers more often still.
local TOLERANCES = {
  own = function(how, _, longer)
    return how ~= "letter" or longer >= SHORTEST
  end,
  library = function(how, shorter)
    return how ~= "letter" or shorter >= SHORTEST_OF_LIBRARY
  end,
  header = function(how)
    return how ~= "letter"
  end,
}

---A digit that differs is no slip: v1 and v2, or lang and lang3, are meant to differ.
---@return "case"|"swap"|"letter"|nil
local function difference(a, b)
  a, b = a:lower(), b:lower()
  if a == b then
    return "case"
  elseif #a > #b then
    a, b = b, a
  end
  local at = 1
  while a:byte(at) == b:byte(at) do
    at = at + 1
  end
  local is_same_length = #a == #b
  if a:sub(is_same_length and at + 1 or at) == b:sub(at + 1) then
    local changed = b:sub(at, at) .. (is_same_length and a:sub(at, at) or "")
    return not changed:find("^%d+$") and "letter" or nil
  end
  local is_swapped = a:sub(at, at + 1) == b:sub(at, at + 1):reverse() and not a:sub(at, at + 1):find("^%d+$")
  return is_swapped and a:sub(at + 2) == b:sub(at + 2) and "swap" or nil
end

local function keys_of(word, length)
  return length .. "<" .. word:sub(1, 1):lower(), length .. ">" .. word:sub(-1):lower()
end

---@private
function Slips:add(word)
  if not self.words[word] and word ~= "" then
    self.words[word] = true
    local first, last = keys_of(word, #word)
    tables.append(self.by_end, first, word)
    tables.append(self.by_end, last, word)
  end
end

---@param names string[]
---@param tolerance "own"|"library"|"header"
---@param with_parts? boolean adds the parts of names in camel case, which a word beside a wildcard may be meant for
---@return conformance.Slips
function Slips.new(names, tolerance, with_parts)
  local self = setmetatable({ words = {}, by_end = {}, near = {}, allows = TOLERANCES[tolerance] }, Slips)
  local seen = {}
  for word in table.concat(names, "."):gmatch(WORD) do
    if not seen[word] then
      seen[word] = true
      self:add(word)
      for place, part in (with_parts and word or ""):gmatch("()(%u%l+)") do
        local at = place --[[@as integer]]
        self:add(part)
        self:add(word:sub(at))
        self:add(word:sub(1, at - 1))
      end
    end
  end
  for _, word in ipairs(Slips.USUAL) do
    self.near[word] = NONE
  end
  return self
end

---The words that this one could be a slip for.
---@param word string
---@return string[]
function Slips:meant(word)
  if not self.near[word] then
    local found, seen = {}, { [word] = true }
    for length = #word - 1, #word + 1 do
      for _, key in ipairs({ keys_of(word, length) }) do
        for _, other in ipairs(self.by_end[key] or NONE) do
          local how = not seen[other] and difference(word, other)
          if how and self.allows(how, math.min(#word, length), math.max(#word, length)) then
            seen[other], found[#found + 1] = true, other
          end
        end
      end
    end
    self.near[word] = found
  end
  return self.near[word]
end

---`..service..` is no slip for a class Service, nor `..*Dao` for a package dao.
local function changes_kind(text, typed, meant)
  if typed:find("^%u") then
    return meant:find("^%l") and text:find("*", 1, true)
  end
  return meant:find("^%u") and text:find("%.%.$")
end

---The patterns that differ from this one, which has no alternatives, by a slip in one word.
---@param text string
---@return { text: string, typed: string, meant: string }[]
function Slips:corrections(text)
  local found = {}
  for first, word, after in text:gmatch("()(" .. WORD .. ")()") do
    for _, meant in ipairs(self:meant(word)) do
      if not changes_kind(text, word, meant) then
        found[#found + 1] = { text = text:sub(1, first - 1) .. meant .. text:sub(after), typed = word, meant = meant }
      end
    end
  end
  return found
end

return Slips
