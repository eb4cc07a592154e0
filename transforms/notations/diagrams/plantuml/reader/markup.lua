-- PlantUML's Creole and HTML markup, reduced to the text that is drawn.
local strings = require("weft.strings")
local text = require("transforms.notations.diagrams.common.text")

local markup = {}

local TAGS = strings.set("b i u s w strike del plain sub sup font color size back img text qrcode math latex code")
local BREAKS = { n = "\n", l = "\n", r = "\n", t = " ", ["\\"] = "\\" }
local EMPHASIS = { "**", '""', "//", "__", "--", "~~" }

-- An escaped character is carried past the other steps in the form in which it is decoded last.
local function protect(character)
  return ("<U+%04X>"):format(character:byte())
end

local function without_tag(opening, inside, closing)
  local is_stereotype = #opening > 1 and #closing > 1
  local name, after = inside:match("^/?(%a+)(.?)")
  local is_tag = name and TAGS[name:lower()] and after:find("^[ :=]?$")
  if not is_stereotype and (is_tag or inside:find("^[$&][%w_]") or inside:find("^#?%w*:[%w_+-]+:$")) then
    return opening:sub(2) .. closing:sub(2)
  end
end

local function link_text(inside)
  local address, label = inside:gsub("{[^{}]*}", ""):match("^%s*(%S*)%s*(.*)")
  return label ~= "" and label or address
end

-- Markers count only in pairs that hug their text, which leaves alone "http://a", "i--" and "__init__()".
local function without_emphasis(line, marker)
  local parts, taken, opening = {}, 1, nil
  local hugs = marker ~= "**" and marker ~= '""'
  local position = line:find(marker, 1, true)
  while position do
    local before, after = line:sub(position - 1, position - 1), line:sub(position + 2, position + 2)
    local may_close = not hugs or not (before:find("[%s:]") or after:find("[%w(]"))
    local may_open = not hugs or not (before:find("[%w:]") or after:find("[%s>-]"))
    if opening and position > opening + 2 and may_close then
      parts[#parts + 1] = line:sub(taken, opening - 1) .. line:sub(opening + 2, position - 1)
      taken, opening = position + 2, nil
    elseif not opening and before ~= "/" and may_open then
      opening = position
    end
    position = line:find(marker, position + 2, true)
  end
  return table.concat(parts) .. line:sub(taken)
end

local function plain_line(line)
  line = strings.trim(line)
  if line:find("^[-=_.][-=_.][-=_.][-=_.]+$") then
    return ""
  end
  line = line:gsub("^=+%s+", ""):gsub('~([][*"/_<#=-])', protect)
  line = line:gsub("%[%[([^][]*)%]%]", link_text):gsub("%f[<](<+)([^<>]*)(>+)", without_tag)
  for _, marker in ipairs(EMPHASIS) do
    line = without_emphasis(line, marker)
  end
  line = line:gsub("&#(%d+);", function(code)
    return strings.character(math.tointeger(tonumber(code)))
  end)
  return (
    strings.trim(line):gsub("<U%+(%x%x%x%x%x?)>", function(code)
      return strings.character(tonumber(code, 16))
    end)
  )
end

---Plain text, with its line breaks.
---@param written string?
---@return string
function markup.text(written)
  written = written or ""
  if not written:find('[\\<*"/_~[&=\n-]') then
    return strings.trim(written)
  end
  return strings.trim((written:gsub("\\(.)", BREAKS):gsub("[^\n]+", plain_line)))
end

---Plain text on one line.
---@param written string?
---@return string
function markup.label(written)
  return text.join_lines(markup.text(written))
end

---Markup that draws `plain` as it is, on one line of the file.
---@param plain string
---@return string
function markup.escape(plain)
  local last_closer = plain:match("^.*()>") or 0
  local escaped = plain:gsub("()<()", function(at, after)
    local is_stereotype = plain:find("^<<[%a_]+>>", at) or plain:find("^<<[%a_]+>>", math.max(at - 1, 1))
    return not is_stereotype and after < last_closer and plain:find("^[^%s=]", after) and protect("<")
  end)
  for _, marker in ipairs(EMPHASIS) do
    local first = escaped:find(marker, 1, true)
    if first and escaped:find(marker, first + 2, true) then
      escaped = escaped:gsub("%" .. marker:sub(2), protect)
    end
  end
  escaped = escaped:gsub("[\\~]", protect):gsub("[%%&]%f[%a_#]", protect):gsub("/'", "<U+002F>'")
  escaped = escaped:gsub("%[%[", "<U+005B><U+005B>")
  -- In a condition, these would end its brackets.
  for _, word in ipairs({ "is", "not", "then", "equal", "%-" }) do
    escaped = escaped:gsub("%)( ?" .. word .. ")", "<U+0029>%1")
  end
  return (escaped:gsub("^[][=*#|'!@._-]", protect):gsub("\n", "\\n"):gsub("%c", " "))
end

return markup
