-- Between a file's bytes and its text: the encoding, the byte-order mark and the line ends stay as they are.
local decode = require("weft.decode")
local files = require("weft.files")
local tables = require("weft.tables")

local MARK = "\u{FEFF}"

local ENDINGS = { ["\0"] = "\r\n", ["\r"] = "\r", ["\n"] = "\n" }

-- Of two that begin alike, the longer comes first.
local WIDE = { "UTF-32LE", "UTF-32BE", "UTF-16LE", "UTF-16BE" }

local function is_utf8(bytes)
  return utf8.len(bytes) and not bytes:find("[\0\27]")
end

local function encoding_of(bytes)
  for _, name in ipairs(WIDE) do
    local first = decode.recoded(bytes:sub(1, 4), name, "UTF-8") or ""
    if first:sub(1, #MARK) == MARK or first:find("^[\t\n\r -~]") then
      return name
    end
  end
  local declared = bytes:match("^<%?xml[^>]-encoding%s*=%s*[\"']([^\"']+)")
  if declared then
    return declared:lower() == "shift_jis" and "CP932" or declared
  end
  return not is_utf8(bytes) and files.encoding() or "UTF-8"
end

local function decoded(bytes)
  local encoding = encoding_of(bytes)
  return decode.recoded(bytes, encoding, "UTF-8") or bytes, encoding
end

local function unified(raw)
  local text = raw:sub(1, #MARK) == MARK and raw:sub(#MARK + 1) or raw
  return text:find("\r", 1, true) and text:gsub("\r\n?", "\n") or text
end

-- A line ends as it did, and a new one like the line whose place it takes.
local function with_line_ends(text, raw)
  if not raw:find("\r", 1, true) then
    return text
  end
  local lines, endings, ending = {}, {}, raw:match("\r?\n") or "\r"
  for line, mark in raw:gsub("^" .. MARK, ""):gsub("\r\n", "\0"):gmatch("([^\r\n\0]*)(.?)") do
    lines[#lines + 1], endings[#lines + 1] = line, ENDINGS[mark]
  end
  local places, at = tables.positions(lines), 1
  return (
    text:gsub("([^\n]*)\n", function(line)
      local place = lines[at] == line and at or lines[at + 1] == line and at + 1
      place = place or places[line]
      ending, at = endings[place or at] or ending, place and place + 1 or at
      return line .. ending
    end)
  )
end

local function with_references(text, encoding)
  return text:gsub("[\xC2-\xF4][\x80-\xBF]*", function(character)
    return not decode.recoded(character, "UTF-8", encoding) and ("&#x%X;"):format(utf8.codepoint(character)) or nil
  end)
end

local bytes = {}

---As UTF-8, with line feeds and no byte-order mark.
---@param original string
---@return string
function bytes.text(original)
  return unified((decoded(original)))
end

---The file with another text. If its encoding lacks a character, XML spells that as a reference, and any other
---file becomes UTF-8 with a byte-order mark.
---@param original string
---@param text string as `bytes.text` gives it
---@return string
function bytes.with_text(original, text)
  local raw, encoding = decoded(original)
  if text == unified(raw) then
    return original
  end
  text = with_line_ends(text, raw)
  local marked = raw:sub(1, #MARK) == MARK and MARK .. text or text
  return decode.recoded(marked, "UTF-8", encoding)
    or text:find("^<%?xml") and decode.recoded(with_references(marked, encoding), "UTF-8", encoding)
    or MARK .. text
end

return bytes
