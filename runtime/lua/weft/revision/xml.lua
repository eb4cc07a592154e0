-- The outline of XML that is known to be well formed. An element has two lists: attributes, and children.
local Outline = require("weft.revision.outline")
local lpeg = require("lpeg")

local P, S = lpeg.P, lpeg.S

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
local CONTENT = ((1 - P("<")) ^ 1 + COMMENT + "<![CDATA[" * up_to("]]>")) ^ 0 * lpeg.Cp()

local function read_attributes(outline, element, at)
  local text, list = outline.text, outline:open(element, at, " ")
  while true do
    local start, name, value, quote = text:match("^%s+()([^%s=/>]+)%s*=%s*()(.)", at)
    if not start then
      list.stop = at
      return text:match("^%s*(/?)>()", at)
    end
    at = text:find(quote, value + 1, true) + 1
    Outline.add(list, { start = start, stop = at, name = name, value = value, is_lasting = name:find("^xmlns") })
  end
end

-- The text of an element with no children counts whole, unless it is just a line break.
local function read_text(list, text, at)
  local start = BLANK:match(text, at)
  local stop = CONTENT:match(text, start)
  if not list[1] and text:sub(stop, stop + 1) == "</" then
    if start < stop or text:sub(at, stop - 1):find("^[ \t]+$") then
      Outline.add(list, { start = at, stop = stop, name = "#text" })
    end
  elseif start < stop then
    Outline.add(list, { start = start, stop = start + #text:sub(start, stop - 1):match("^.*%S"), name = "#text" })
  end
  return stop
end

-- Roots are the values of one list, whatever their classes.
local function read_element(outline, list, start)
  local tag, at = outline.text:match("^<([^%s/>]+)()", start)
  local element = Outline.add(list, { start = start, name = tag:match("[^:]*$") })
  if not list.node.list then
    element.is_array = element.name == "XMI"
    element.name, element.key = "", element.is_array and "XMI" or nil
  elseif list.node.is_array then
    element.name, element.key = "", element.name
  end
  local slash, after = read_attributes(outline, element, at)
  local children = outline:open(element, after, "")
  outline.at[start] = element
  if slash == "/" then
    children.is_shut, children.stop, element.stop = true, after, after
    return list, after
  end
  return children, after
end

---@param text string
---@return revision.Outline
return function(text)
  local outline, at = Outline.new(text, COMMENT), PROLOGUE:match(text)
  local list = outline:open(outline.root, at, "")
  while true do
    at = read_text(list, text, at)
    if at > #text then
      list.stop = at
      return outline
    elseif text:sub(at, at + 1) == "</" then
      list.stop, at = at, text:find(">", at, true) + 1
      list.node.stop, list = at, list.node.list
    else
      list, at = read_element(outline, list, at)
    end
  end
end
