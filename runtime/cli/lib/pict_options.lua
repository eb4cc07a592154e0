-- PICT's options: one letter after / or -, in either case. Weft's --encoding and --diagnostics are taken too.
local weft = require("weft")

local NAMED_CHARACTERS = { space = " ", tab = "\t" }

local function character(text)
  return text and utf8.len(text) == 1 and text or nil
end

local function separator(text)
  return NAMED_CHARACTERS[text or ""] or character(text)
end

local function flag(text)
  return text == nil or nil
end

local function whole(text)
  return math.floor(math.max(0, math.min(tonumber(text or "") or 0, 2 ^ 31)))
end

local function order(text)
  if text == "max" then
    return text
  end
  return whole(text) > 0 and whole(text) or nil
end

-- Each reads the text after the colon, and gives nothing if that is wrong. PICT's hidden /v, /p and /x change nothing.
-- stylua: ignore
local OPTIONS = {
  o = { "order", order },
  d = { "separator", separator },
  a = { "alias", separator },
  n = { "negative", character },
  e = { "seeds", function(text) return text end },
  r = { "seed", function(text) return (text and whole(text) or math.floor(weft.clock() * 1e6)) % 65536 end },
  f = { "format", function(text) return (text == "text" or text == "json") and text or nil end },
  c = { "case_sensitive", flag },
  s = { "statistics", flag },
  v = { "verbose", flag },
  p = { "preview", flag },
  x = { "approximate", function() return true end },
}

---@param words string[] after the model's name
---@return table
return function(words)
  local options = {}
  for _, name in ipairs({ "encoding", "diagnostics" }) do
    local at = weft.list(words):indexOf("--" .. name)
    options[name] = at and table.remove(words, at) and table.remove(words, at)
  end
  for _, word in ipairs(words) do
    local letter, rest = word:match("^[/-](%a)(.*)$")
    local option = letter and (rest == "" or rest:find("^:.")) and OPTIONS[letter:lower()]
    local value = option and option[2](rest:match("^:(.*)"))
    if not value then
      weft.raise("option/unknown", nil, "unknown option: %s", word)
    elseif options[option[1]] then
      weft.raise("option/conflict", nil, "option '%s' was provided more than once", letter:lower())
    end
    options[option[1]] = value
  end
  return options
end
