-- The small notations inside a plan's strings: names, `name = value`, and text with ${placeholders}.
local strings = require("weft.strings")
local weft = require("weft")

local LONGEST_LABEL = 40

local texts = { MASK = "***" }

local keys = setmetatable({}, {
  __index = function(known, name)
    known[name] = weft.casefold(name):gsub("\u{a0}", ""):gsub("[%s_-]", "")
    return known[name]
  end,
})

---What is compared of a value's name: letter case, spaces, `_` and `-` do not count.
---@param name string
---@return string
function texts.key(name)
  return keys[name]
end

---@param name string
---@return boolean
function texts.sounds_secret(name)
  local key = keys[name]
  return key == "pin"
    or weft.list({ "password", "passwd", "secret", "token", "apikey" }):exists(function(word)
      return key:find(word, 1, true) ~= nil
    end)
end

---Splits `name = value`. One space after the sign belongs to it; the rest is the value.
---@param text string
---@return string? name
---@return string value
function texts.assignment(text)
  local name, value = text:match("^([^=]*)= ?(.*)$")
  return name and name:find("%S") and strings.trim(name) or nil, value
end

---@alias plans.Template (string|{name: string, filter: string?})[]

---Cuts text at its ${name} and ${name|filter}. ${$} stands for $.
---@param text string
---@return plans.Template? nil if a placeholder is empty or not closed
function texts.template(text)
  local parts, at = {}, 1
  while true do
    local start = text:find("${", at, true)
    if not start then
      parts[#parts + 1] = at <= #text and text:sub(at) or nil
      return parts
    elseif text:sub(start, start + 3) == "${$}" then
      parts[#parts + 1], at = text:sub(at, start), start + 4
    else
      local name, filter, after = text:match("^%s*([^{}|]*[^%s{}|])%s*|?([^{}|]*)}()", start + 2)
      if not name then
        return nil
      end
      parts[#parts + 1] = start > at and text:sub(at, start - 1) or nil
      parts[#parts + 1], at = { name = name, filter = filter:match("%S+") }, after
    end
  end
end

---Text as a template that gives it back, whatever follows.
---@param text string
---@return string
function texts.protect(text)
  return (text:gsub("%${", "${$}{"):gsub("%$$", "${$}"))
end

---How a piece that is no fixed text is written: ${name}, or ${env.NAME}.
---@param piece plans.Piece|weft.Object
---@return string
function texts.placeholder(piece)
  return ("${%s%s}"):format(piece.kind == "environment" and "env." or "", piece.text)
end

---A short line that stands for the text.
---@param text string
---@return string
function texts.label(text)
  return strings.shorten(strings.one_line(text), LONGEST_LABEL)
end

return texts
