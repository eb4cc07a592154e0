-- A cell's label, reduced to the text that is drawn.
local strings = require("weft.strings")
local text = require("transforms.notations.diagrams.common.text")

local BLOCKS = strings.set("br div p li tr ul ol table h1 h2 h3 h4 h5 h6 pre blockquote dl dt dd center")
local INLINE = strings.set("a b i u s em strong code small big sub sup span font img strike tbody thead tt mark o wbr")
local REPLACED = { hr = "\n\f", td = " ", th = " " }
local ENTITIES =
  { laquo = "«", raquo = "»", rarr = "→", larr = "←", le = "≤", ge = "≥", ne = "≠", ndash = "–" }

-- Any other <word> is the author's text, as in List<Order>.
local function without_tag(closing, name, rest)
  name = name:lower()
  if rest:find("^[^%s/:]") then
    return nil
  elseif REPLACED[name] or BLOCKS[name] then
    return REPLACED[name] or "\n"
  end
  local is_tag = INLINE[name] or closing ~= "" or rest:find('="')
  return is_tag and ""
end

local function entity(name)
  return ENTITIES[name] or strings.entity(name)
end

local function tidy_line(line)
  return strings.squeeze(strings.filled(strings.one_line(line)))
end

---@param written string
---@param is_html boolean
---@return string label its lines, none of them blank
---@return string? body what stands below a rule
return function(written, is_html)
  if written == "" then
    return ""
  elseif is_html then
    written = written:gsub("<style[^<>]*>[^<]*", ""):gsub("<!%-%-[^<>]*>", "")
    written = written:gsub("<(/?)(%a%w*)%f[%W]([^<>]*)>", without_tag):gsub("&(#?%w+);", entity)
  end
  -- Pasting a shape while a label is being edited leaves its source there, too small to see.
  written = written:gsub("%%3CmxGraphModel[%w%%._~!*'()-]*", ""):gsub("\u{A0}", " "):gsub("\u{200B}", "")
  local above, below = written:match("^([^\f]*)\f?(.*)")
  local label, body = text.map_lines(above, tidy_line), text.map_lines(below, tidy_line)
  if not label then
    return body or ""
  end
  return label, body
end
