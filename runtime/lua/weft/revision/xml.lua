-- The outline of XML that is known to be well formed. An element has two lists: attributes, and children.
local Outline = require("weft.revision.outline")
local lpeg = require("lpeg")

local P, S = lpeg.P, lpeg.S

local SLASH = ("/"):byte()
local ATTRIBUTE = "^%s+()([^%s=/>]+)%s*=%s*()(.)"

local function up_to(mark)
  return (1 - P(mark)) ^ 0 * mark
end

local QUOTED = '"' * up_to('"') + "'" * up_to("'")
local COMMENT = "<!--" * up_to("-->") + "<?" * up_to("?>")
local SUBSET = "[" * (COMMENT + QUOTED + (1 - P("]"))) ^ 0 * "]"
local DOCTYPE = "<!DOCTYPE" * (QUOTED + SUBSET + (1 - P(">"))) ^ 0 * ">"
local SPACE = S(" \t\n")
local PROLOGUE = ("<?xml" * up_to("?>")) ^ -1 * ((SPACE + COMMENT) ^ 0 * DOCTYPE) ^ -1 * lpeg.Cp()
local BLANK = (SPACE ^ 1 + COMMENT) ^ 0 * lpeg.Cp()
local TEXT = (1 - P("<")) ^ 1 + COMMENT + "<![CDATA[" * up_to("]]>")
local CONTENT = TEXT ^ 0 * lpeg.Cp()
local EMPTY = "<" * (1 - S("/!?")) * (QUOTED + (1 - S("/>"))) ^ 0 * "/>"
local TAG = "<" * (QUOTED + (1 - P(">"))) ^ 0 * ">" * lpeg.Cp()
local NEXT_TAG = (TEXT + EMPTY) ^ 0 * lpeg.Cp() * TAG

-- From the start of each element that has an end tag to the start of that.
local function end_tags(text, at)
  local found, open = {}, {}
  local start, stop = NEXT_TAG:match(text, at)
  while start do
    if text:byte(start + 1) == SLASH then
      found[table.remove(open)] = start
    else
      open[#open + 1] = start
    end
    start, stop = NEXT_TAG:match(text, stop)
  end
  return found
end

-- The text of an element with no children counts whole, unless it is just a line break.
local function read_text(list, text, at)
  local start = BLANK:match(text, at)
  local stop = CONTENT:match(text, start)
  if not list[1] and stop == list.stop and list.node.list then
    if start < stop or text:sub(at, stop - 1):find("^[ \t]+$") then
      Outline.add(list, { start = at, stop = stop, name = "#text" })
    end
  elseif start < stop then
    Outline.add(list, { start = start, stop = start + #text:sub(start, stop - 1):match("^.*%S"), name = "#text" })
  end
  return stop
end

-- Roots are the values of one list, whatever their classes.
local function read_children(list)
  local outline, text = list.outline, list.outline.text
  local start = read_text(list, text, list.start)
  while start < list.stop do
    local name = text:match("^<[^%s/>:]*:([^%s/>]+)", start) or text:match("^<([^%s/>]+)", start)
    local element = { start = start, stop = TAG:match(text, outline.end_tags[start] or start), name = name }
    if not list.node.list then
      element.name, element.key, element.is_array = "", name == "XMI" and name or nil, name == "XMI"
    elseif list.node.is_array then
      element.name, element.key = "", name
    end
    outline:defer(Outline.add(list, element), start)
    start = read_text(list, text, element.stop)
  end
end

local function expand(outline, element)
  local text = outline.text
  local at = text:match("^<[^%s/>]+()", element.start)
  local attributes = outline:open(element, at, " ")
  local start, name, value, quote = text:match(ATTRIBUTE, at)
  while start do
    at = text:find(quote, value + 1, true) + 1
    Outline.add(attributes, { start = start, stop = at, name = name, value = value, is_lasting = name:find("^xmlns") })
    start, name, value, quote = text:match(ATTRIBUTE, at)
  end
  attributes.stop = at
  local end_tag = outline.end_tags[element.start]
  local children = outline:open(element, text:find(">", at, true) + 1, "", end_tag and read_children)
  children.stop, children.is_shut = end_tag or element.stop, not end_tag
end

---@param text string
---@return revision.Outline
return function(text)
  local outline, start = Outline.new(text, COMMENT, expand), PROLOGUE:match(text)
  outline.end_tags = end_tags(text, start)
  outline:open(outline.root, start, "", read_children).stop = #text + 1
  return outline
end
