-- What readers and writers do to text. Each function takes linear time, whatever the text.
local list = require("weft.lists")
local lpeg = require("lpeg")

local strings = {}

local ENTITIES = { amp = "&", apos = "'", gt = ">", lt = "<", nbsp = " ", quot = '"' }
local BLANK_CONTROLS = { [9] = "\t", [10] = "\n", [13] = "\r" }

-- Text from web pages has no-break spaces, and Japanese text ideographic ones.
local BLANK = lpeg.S(" \t\n\v\f\r") + "\u{A0}" + "\u{202F}" + "\u{3000}"
local FILLED = BLANK ^ 0 * lpeg.C((BLANK ^ 0 * (1 - BLANK) ^ 1) ^ 1)

---@param text string?
---@return string? trimmed nil if that leaves nothing
function strings.filled(text)
  return text and FILLED:match(text)
end

---@param text string
---@return string
function strings.trim(text)
  return strings.filled(text) or ""
end

---@param text string?
---@return string? words with one space between them; nil if there are none
function strings.squeeze(text)
  return text and text:gsub("%s+", " "):match("^ ?(.*[^ ])")
end

---Without control characters, so that it can neither start a line nor drive a terminal.
---@param text string
---@return string
function strings.one_line(text)
  return (text:gsub("\xC2[\x80-\x9F]", "\n"):gsub("%c+", " "))
end

---@param text string
---@param most integer characters, after which an ellipsis stands for the rest
---@return string
function strings.shorten(text, most)
  local cut = #text > most and not text:find("^[\x80-\xBF]") and utf8.offset(text, most + 1)
  return cut and cut <= #text and text:sub(1, cut - 1) .. "…" or text
end

---@param words string separated by blanks
---@return table<string, true>
function strings.set(words)
  local set = {}
  for word in words:gmatch("%S+") do
    set[word] = true
  end
  return set
end

---@param code number?
---@return string? character nil for a code that text cannot hold
function strings.character(code)
  code = math.tointeger(code or 0) or 0
  if code < 32 then
    return BLANK_CONTROLS[code]
  end
  local is_surrogate = code >= 0xD800 and code <= 0xDFFF
  if is_surrogate or code == 0xFFFE or code == 0xFFFF or code > 0x10FFFF then
    return nil
  end
  return utf8.char(code)
end

---@param name string what stands between `&` and `;` in HTML: one of its six usual names, or a number
---@return string?
function strings.entity(name)
  local hexadecimal = name:match("^#[xX](%x+)$")
  local number = hexadecimal and "0x" .. hexadecimal .. ".0" or name:match("^#(%d+)$")
  return ENTITIES[name] or strings.character(tonumber(number or ""))
end

---@param text string
---@return string
function strings.percent_decoded(text)
  return (
    text:gsub("%%(%x%x)", function(code)
      return code ~= "00" and string.char(tonumber(code, 16)) or nil
    end)
  )
end

---What each match of a pattern gives, such as the words for `%S+`.
---@param text string
---@param pattern string
---@return weft.List
function strings.matches(text, pattern)
  local found = list()
  for match in text:gmatch(pattern) do
    found[#found + 1] = match
  end
  return found
end

return strings
