-- The statements of PlantUML's activity diagrams.
local lpeg = require("lpeg")
local patterns = require("transforms.notations.diagrams.common.patterns")
local syntax = require("transforms.notations.diagrams.plantuml.reader.syntax")

local P, S, C, Cg = lpeg.P, lpeg.S, lpeg.C, lpeg.Cg
local keyword, statement, flag, before = patterns.keyword, patterns.statement, patterns.flag, patterns.before
local gap, blank, rest, finish = patterns.gap, patterns.blank, patterns.rest, patterns.finish
local ornaments, decoration = syntax.ornaments, syntax.decoration

local ending = ornaments * P(";") ^ -1 * ornaments * -1
local tint = (syntax.link * gap) ^ -1 * (syntax.colour * gap * P(":") ^ -1 * gap) ^ -1
local lane_colour = syntax.colour * "|" * #((1 - P("|")) ^ 1 * "|") + "#" * (1 - P("|")) ^ 1 * "|"
local arrow = "-" * ("[" * Cg(before("]"), "style") * "]" * P("-") ^ 0 + P("-") ^ 0) * ">"

-- Brackets in a label need not balance: it ends at the first ")" that the rest of the statement can follow.
local function bracketed(field, follower)
  local closing = ")" * #(gap * (ending + (follower or false)))
  return gap * "(" * Cg(before(closing), field) * ")" * gap
end

local function labelled(words, field, follower)
  return (keyword(table.unpack(words)) * bracketed(field, follower)) ^ -1
end

local then_word = keyword("then") * gap * ("(" + ending + keyword("when"))
local is_word = keyword("is", "equals", "equal") * gap * "("
local not_word = keyword("not") * gap * "("
local condition = bracketed("test", then_word + is_word)
  * labelled({ "is", "equals", "equal" }, "yes", then_word)
  * (keyword("then") * (bracketed("yes") + gap * keyword("when") * Cg(rest, "yes")) ^ -1) ^ -1
local loop_condition = bracketed("test", is_word + not_word + arrow) ^ -1
  * labelled({ "is" }, "yes", not_word + arrow)
  * labelled({ "not" }, "no", arrow)

local action_end = (";" * decoration * -1)
local line_with_end = lpeg.Ct(Cg(before(action_end), "text") * action_end)
local shaped_end = Cg(C(S("|<>/]}") + "\\\\"), "shape") * -1
local line_with_shape = lpeg.Ct(Cg(before(shaped_end), "text") * shaped_end)

local grammar

local function ends_before_statement(_, lines, index)
  repeat
    index = index + 1
  until not lines[index] or lines[index].text ~= ""
  local following = lines[index] and grammar:match(lines[index].text)
  return not lines[index] or following and following.kind ~= "item" and not following.brace
end

-- Of old, one of | < > / ] } ended an action and gave its shape. Text ends in these too, so the next line decides.
local function ends_in_shape(content, lines, index)
  return line_with_shape:match(content)
    and not (content:find("<[^<>]+>$") or content:find("^|.*|$"))
    and ends_before_statement(content, lines, index)
end

local function until_semicolon(ends_otherwise)
  local function closes(content, lines, index)
    return line_with_end:match(content) or content ~= "" and ends_otherwise(content, lines, index)
  end
  return Cg(rest, "text") * flag("inline") * syntax.until_line(function()
    return closes
  end, ";")
end

local action = Cg(C(ornaments), "prefix") * ":" * until_semicolon(ends_in_shape)

local function leaves_bracket_open(content)
  return select(2, content:gsub("%(", "")) > select(2, content:gsub("%)", ""))
end

local function until_bracket(head)
  return #(head * gap * "(")
    * P(leaves_bracket_open)
    * Cg(rest, "text")
    * flag("reparse")
    * syntax.until_line((1 - ")" * gap * keyword("then") ^ -1 * ending) ^ 0 * ")", ")")
end

grammar = patterns.choice({
  statement("connector", tint * "(" * Cg(C((1 - S(" )*")) * lpeg.R("\128\191") ^ 0), "id") * ")" * ending),
  statement("action", action),
  statement("start", keyword("start") * ending),
  statement("stop", Cg(C(keyword("stop", "end")), "word") * ending),
  statement("kill", keyword("kill", "detach") * ending),
  statement("break", keyword("break") * ending),
  statement("if", tint * keyword("if") * ornaments * condition * ending),
  statement("elseif", tint * bracketed("no", keyword("else if")) ^ -1 * keyword("else if") * condition * ending),
  statement("else", bracketed("no", keyword("else")) ^ -1 * keyword("else") * bracketed("no") ^ -1 * ending),
  statement("else", keyword("else when") * Cg(rest, "no")),
  statement("endif", keyword("end if") * ending),
  statement("switch", tint * keyword("switch") * bracketed("test") * ending),
  statement("case", keyword("case") * bracketed("yes") * ending),
  statement("endswitch", keyword("end switch") * ending),
  statement("while", tint * keyword("while") * loop_condition * ending),
  statement("endwhile", keyword("end while", "while end") * bracketed("no") ^ -1 * ending),
  statement("repeatwhile", keyword("repeat while") * loop_condition * (arrow * before(ending) / 0) ^ -1 * ending),
  statement("repeat", tint * keyword("repeat") * gap * (action + ending)),
  statement(
    "backward",
    bracketed("yes", keyword("backward")) ^ -1
      * keyword("backward")
      * gap
      * ":"
      * Cg(before(";" * gap * ("(" + ending)), "text")
      * ";"
      * bracketed("no") ^ -1
      * decoration
  ),
  statement("backward", keyword("backward") * gap * action),
  statement("again", keyword("fork again", "split again") * ending),
  statement("join", keyword("end fork", "fork end", "end merge", "end split", "split end") * P(1) ^ 0),
  statement("fork", Cg(C(keyword("fork", "split")), "word") * ending),
  statement("lane", "|" * lane_colour ^ -1 * Cg(before("|"), "id") * "|" * Cg(rest, "text")),
  statement(
    "lane",
    keyword("swimlane") * ornaments * Cg(syntax.name, "id") * gap * (keyword("as") * Cg(rest, "text")) ^ -1
  ),
  statement("close", "}" * flag("brace") * ending + keyword("end group", "group end", "end partition") * ending),
  statement(
    "partition",
    keyword("partition", "package", "rectangle", "card", "group")
      * (gap * syntax.colour) ^ -1
      * gap
      * Cg(syntax.quoted + before(blank * syntax.colour + "{" * finish + "<<"), "text")
      * decoration
      * P("{") ^ -1
  ),
  statement("arrow", arrow * (ending + until_semicolon(ends_before_statement))),
  statement("note", keyword("floating") ^ -1 * gap * keyword("note") * ornaments * syntax.side ^ -1 * syntax.note_text),
  statement("label", keyword("label") * gap * Cg(syntax.code, "id") * ending),
  statement("goto", keyword("goto") * gap * Cg(syntax.code, "id") * ending),
  statement("style", keyword("link") * gap * syntax.colour * ending),
  statement("item", (P("*") ^ 1 + "-") * blank * Cg(rest, "text")),
  statement(
    "unknown",
    tint * until_bracket(keyword("if", "else if", "else", "end while", "while", "repeat while", "switch", "case"))
  ),
})

---The text, stereotypes and shape of a statement that runs to a semicolon.
---@param found plantuml.Statement
---@return string text
---@return string decoration
---@return string? shape
local function content_of(found)
  if not found.inline then
    return found.text or "", found.decoration or ""
  end
  local last = line_with_end:match(found.last)
    or found.kind ~= "arrow" and line_with_shape:match(found.last)
    or { text = found.last }
  local written = (found.text and found.text .. "\n" or "") .. last.text
  return written, (found.prefix or "") .. (last.decoration or ""), last.shape
end

return { grammar = grammar, content_of = content_of }
