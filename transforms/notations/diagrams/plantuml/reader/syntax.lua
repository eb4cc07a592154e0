-- What PlantUML's kinds of diagram share: names, colours, notes, styling, and cutting lines into statements.
local labels = require("transforms.notations.diagrams.common.labels")
local lpeg = require("lpeg")
local patterns = require("transforms.notations.diagrams.common.patterns")

local P, R, S, C, Cg = lpeg.P, lpeg.R, lpeg.S, lpeg.C, lpeg.Cg
local keyword, statement, flag, before = patterns.keyword, patterns.statement, patterns.flag, patterns.before
local gap, rest, finish = patterns.gap, patterns.rest, patterns.finish

local syntax = {}

local quote = P('"') + "“" + "”"
syntax.quote = quote
syntax.code = C(((patterns.letter + S(".@")) - quote - "«") ^ 1)
syntax.quoted = quote * before(quote) * quote
syntax.name = syntax.quoted + syntax.code

local shade = patterns.letter ^ 1 * (S("-\\|/") * patterns.letter ^ 1) ^ -1
local property = keyword("text", "back", "header", "line", "shadowing") * ("." * R("az") ^ 1) ^ -1 * (":" * shade) ^ -1
syntax.colour = "#" * P("#") ^ -1 * ("[" * R("az") ^ 1 * "]" * shade ^ -1 + property + shade) * (";" * property) ^ 0
syntax.link = "[[" * (1 - P("]]")) ^ 0 * "]]" * P("]") ^ -1
syntax.stereotype = "<<" * (1 - P(">>")) ^ 0 * ">>" * P(">") ^ 0 + "«" * (1 - P("»")) ^ 0 * "»"

---Colours, links, $tags and stereotypes, in any order. Its text, `decoration`, is searched for the stereotypes.
local ornament = syntax.colour * P(";") ^ -1 + syntax.link + syntax.stereotype + "$" * patterns.letter ^ 1
syntax.ornaments = (gap * ornament) ^ 0 * gap
syntax.decoration = Cg(C(syntax.ornaments), "decoration")

---@param decoration string
---@param stereotypes common.Stereotype[]? those to add to
---@return common.Stereotype[]
function syntax.stereotypes(decoration, stereotypes)
  return labels.stereotypes(decoration:match("<<.*>>"), stereotypes)
end

---An arrow of a graph, as in "-left[#red]->".
local style = "[" * before("]") / 0 * "]"
local direction = keyword("left", "right", "up", "down", "le", "ri", "do", "l", "r", "u", "d")
syntax.shaft = S("-.") ^ 1 * style ^ -1 * (direction + "*") ^ -1 * style ^ -1 * S("-.") ^ 0

---Makes the statement run on to a line that `closer` accepts; the lines between join its `text`.
---@param closer any a pattern, or a function that makes a test of (text, lines, index) for one statement
---@param name string the closer, for messages
---@return any pattern
function syntax.until_line(closer, name)
  local test = type(closer) == "function" and closer
    or function()
      return function(content)
        return closer:match(content)
      end
    end
  return flag("closer", { test = test, name = name })
end

local function until_keyword(...)
  return syntax.until_line(keyword(...) * P(";") ^ -1 * finish, (...))
end

syntax.until_brace = syntax.until_line(function()
  local depth = 1
  return function(content)
    if content:find("{$") then
      depth = depth + 1
    elseif content:find("^}") then
      depth = depth - 1
    end
    return depth == 0
  end
end, "}")

syntax.side = keyword("left", "right", "top", "bottom")

---The end of a note's first line: its text, or nothing if that follows as a body.
syntax.note_text = syntax.ornaments
  * (":" * Cg(rest, "text") + "{" * syntax.until_brace + until_keyword("end note", "end hnote", "end rnote"))

local alignment = (keyword("left", "right", "center", "top", "bottom") * gap) ^ 0
-- A keyword that an arrow follows is the name of a participant or state.
local arrow = S("ox") ^ -1 * ("-" * S("->[\\/") + syntax.shaft * ">" + S("<\\/") ^ 1 * "-")
local not_an_arrow = -(("." * patterns.letter ^ 1) ^ 0 * gap * arrow)
-- stylua: ignore
local setting = keyword(
  "skinparam", "skinparamlocked", "skin", "hide", "show", "remove", "restore", "scale", "caption", "legend", "sprite",
  "allow_mixing", "allowmixing", "left to right direction", "top to bottom direction", "rotate", "minwidth", "page",
  "newpage", "@newpage", "ignore newpage", "autonewpage", "footbox", "url of", "url for", "layout_new_line"
)

-- "Show the error;" is an action that lacks its colon.
local lost_action = keyword("show", "hide", "remove", "restore", "rotate", "page") * (1 - ";" * finish) ^ 0 * ";"

local style_end = (1 - "</" * keyword("style")) ^ 0 * "</" * keyword("style") * ">"

local common = patterns.choice({
  statement("title", keyword("title") * finish * until_keyword("end title")),
  statement("title", keyword("title") * not_an_arrow * gap * P(":") ^ -1 * Cg(rest, "text")),
  statement("frame", keyword("mainframe") * not_an_arrow * gap * P(":") ^ -1 * Cg(rest, "text")),
  statement("legend", keyword("legend") * gap * alignment * finish * until_keyword("end legend")),
  statement("style", alignment * keyword("header") * finish * until_keyword("end header")),
  statement("style", alignment * keyword("footer") * finish * until_keyword("end footer")),
  statement("style", keyword("caption") * finish * until_keyword("end caption")),
  statement("style", alignment * keyword("header", "footer") * not_an_arrow * P(1) ^ 0),
  statement("style", "<" * keyword("style") * (style_end + patterns.blank * P(1) ^ 0)),
  statement("style", "<" * keyword("style") * P(1) ^ 0 * syntax.until_line(style_end, "</style>")),
  statement("style", keyword("skinparam", "sprite") * (1 - "{" * finish) ^ 0 * "{" * syntax.until_brace),
  statement(
    "style",
    keyword("sprite")
      * (1 - P("<svg")) ^ 0
      * "<svg"
      * (1 - P("</svg>")) ^ 0
      * syntax.until_line((1 - P("</svg>")) ^ 0 * "</svg>", "</svg>")
  ),
  statement("separator", keyword("set separator", "set namespaceSeparator") * gap * Cg(C((1 - S(" ")) ^ 1), "text")),
  statement("unlinked", keyword("hide") * gap * P("@") ^ -1 * keyword("unlinked")),
  statement("style", -lost_action * setting * not_an_arrow * -(gap * ":") * P(1) ^ 0),
})

---@class plantuml.Statement
---@field kind string "unknown" if no rule matches
---@field line common.Line
---@field text string? of a statement that runs over several lines, all but the `last`
---@field unclosed string? the closer that an unknown statement lacks
---@field [string] any

-- The index of the line that closes the statement at `index`. A closer that is not found is not sought again.
local function find_closer(lines, index, closer, missing)
  if not missing[closer] then
    local closes = closer.test()
    for last = index + 1, #lines do
      if closes(lines[last].text, lines, last) then
        return last
      end
    end
    missing[closer] = true
  end
end

-- Gathers the rest of a statement. One that is `inline` may close on its own first line.
local function complete(found, lines, index, missing)
  if found.inline and found.closer.test()(found.text, lines, index) then
    found.text, found.last = nil, found.text
    return found, index
  end
  local last = find_closer(lines, index, found.closer, missing)
  if not last then
    return { kind = "unknown", unclosed = found.closer.name }, index
  end
  local body = { found.text }
  for inner = index + 1, last - 1 do
    body[#body + 1] = lines[inner].text
  end
  found.text, found.last = table.concat(body, "\n"), lines[last].text
  return found, last
end

---Cuts lines into statements. Styling is left out; titles and legends are statements of every grammar.
---@param lines common.Line[]
---@param grammar any a choice of `patterns.statement`
---@return plantuml.Statement[] statements
---@return integer unknown how many of them match no rule
function syntax.parse(lines, grammar)
  local statements, unknown, missing = {}, 0, {}
  local index = 1
  while lines[index] do
    local line = lines[index]
    local found = line.text ~= "" and (common:match(line.text) or grammar:match(line.text) or { kind = "unknown" })
    if found and found.closer then
      found, index = complete(found, lines, index, missing)
    end
    if found and found.reparse then
      found = grammar:match(found.text .. "\\n" .. found.last)
      found = found and not found.closer and found or { kind = "unknown" }
    end
    if found and found.kind ~= "style" then
      found.line = line
      statements[#statements + 1] = found
      unknown = unknown + (found.kind == "unknown" and 1 or 0)
    end
    index = index + 1
  end
  return statements, unknown
end

return syntax
