-- Mermaid's entity codes, HTML and Markdown strings, reduced to the text that is drawn.
local strings = require("weft.strings")
local text = require("transforms.notations.diagrams.common.text")

local markup = {}

local TAGS = strings.set("a b i u s em strong code small big sub sup span font p div center img")
local ENTITIES = { num = "#", semi = ";", laquo = "«", raquo = "»", rarr = "→", larr = "←", infin = "∞" }

local function without_tag(opening, inside, closing)
  local name = (inside:match("^/?(%a+)%f[%s/\0]") or ""):lower()
  if #opening == 1 or #closing == 1 then
    local replacement = name == "br" and "\n" or TAGS[name] and ""
    return replacement and opening:sub(2) .. replacement .. closing:sub(2)
  end
end

local function entity(name)
  return ENTITIES[name] or strings.entity(name:find("^%d") and "#" .. name or name)
end

---Plain text, with its line breaks.
---@param written string?
---@return string
function markup.text(written)
  written = strings.trim(written or ""):gsub("^:?wrap:", ""):gsub("^:?nowrap:", "")
  local markdown = written:match("^`(.*)`$")
  if markdown then
    written = markdown:gsub("%*%*?([^*]+)%*%*?", "%1"):gsub("%f[%w_]_([^_]+)_%f[^%w_]", "%1")
  end
  written =
    written:gsub("\\n", "\n"):gsub("%f[<](<+)([^<>]*)(>+)", without_tag):gsub("%f[%w]fa[bklrs]?:fa%-[%w-]+ ?", "")
  return strings.trim((written:gsub("&#(%d+);", "#%1;"):gsub("[#&](%w+);", entity)))
end

---Plain text on one line.
---@param written string?
---@return string
function markup.label(written)
  return text.join_lines(markup.text(written))
end

return markup
