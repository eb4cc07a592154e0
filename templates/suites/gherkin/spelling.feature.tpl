<% local json = require("weft.json")
local one_line = require("weft.strings").one_line

-- Python also ends a line, or trims it, at these.
local UNUSUAL_SPACES = { "\u{85}", "\u{A0}", "\u{1680}", "\xE2\x80[\x80-\x8A\xA8\xA9\xAF]", "\u{205F}", "\u{3000}" }

local function escape_spaces(text)
  for _, space in ipairs(text:find("[\xC2\xE1-\xE3]") and UNUSUAL_SPACES or {}) do
    text = text:gsub(space, function(found)
      return ("\\u%04x"):format(utf8.codepoint(found))
    end)
  end
  return text
end

local function line(text)
  return escape_spaces(one_line(text))
end

-- The text itself where a step's line can hold it and no other step definition would take it; else a JSON string.
local function phrase(text)
  local plain = text:find('^[^%s"]') and not text:find("[%s:]$") and line(text) == text
    and not text:find("^the product has ") and not text:find("^the product meets ") and not text:find("^the next steps need ")
    and text ~= "the system is in its initial state" and text ~= "the test ends"
  return plain and text or escape_spaces(json.encode(text))
end

local function tag(text)
  return "@" .. text:gsub("[^%w_.%-]+", "_")
end

return { line = line, phrase = phrase, tag = tag } %>
