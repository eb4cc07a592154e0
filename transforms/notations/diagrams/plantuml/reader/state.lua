-- PlantUML state diagrams.
local Document = require("transforms.notations.diagrams.common.document")
local Names = require("transforms.notations.diagrams.plantuml.reader.state_names")
local Statechart = require("transforms.notations.diagrams.common.statechart")
local lpeg = require("lpeg")
local markup = require("transforms.notations.diagrams.plantuml.reader.markup")
local patterns = require("transforms.notations.diagrams.common.patterns")
local strings = require("weft.strings")
local syntax = require("transforms.notations.diagrams.plantuml.reader.syntax")
local text = require("transforms.notations.diagrams.common.text")
local weft = require("weft")

local P, S, C, Cg, Ct = lpeg.P, lpeg.S, lpeg.C, lpeg.Cg, lpeg.Ct
local keyword, statement, flag = patterns.keyword, patterns.statement, patterns.flag
local gap, blank, rest = patterns.gap, patterns.blank, patterns.rest
local quoted, ornaments, decoration = syntax.quoted, syntax.ornaments, syntax.decoration

local code = C(P(".") ^ -1 * patterns.letter ^ 1 * ((P(".") + "::") * patterns.letter ^ 1) ^ 0 - syntax.quote)
local name = quoted + code
local history = "[" * S("Hh") * Cg(C(P("*") ^ -1), "history") * "]"
local endpoint = Ct(
  (
    "[*]" * flag("edge")
    + history
    + P("=") ^ 2 * gap * Cg(code, "id") * gap * P("=") ^ 2 * flag("bar")
    + Cg(name, "id") * history ^ -1
  ) * decoration
)
local shaft = Cg(C(syntax.shaft), "shaft")
local mark = (S("xoXO") * blank) ^ -1
local label = (":" * Cg(rest, "text")) ^ -1
local alias = gap * keyword("as") * gap
local identity = Cg(code, "id") * alias * Cg(quoted, "label")
  + Cg(name, "label") * alias * Cg(name, "id")
  + Cg(name, "id")
local declaration = keyword("state") * gap * identity * decoration
local note = keyword("note") * ornaments

local state = { description = "a state diagram" }

state.grammar = patterns.choice({
  statement(
    "transition",
    (
      Cg(endpoint, "from") * S("xoXO") ^ -1 * shaft * ">" * mark * gap * Cg(endpoint, "to")
      + Cg(endpoint, "to") * S("xoXO") ^ -1 * "<" * shaft * mark * gap * Cg(endpoint, "from")
    ) * label
  ) / function(found)
    found.distinctive = not found.from.id or not found.to.id
    return found
  end,
  statement("state", declaration * ("{" * gap * "}" + (P("{") + keyword("begin")) * flag("opens") + label)),
  statement("box", keyword("frame") * gap * identity * ornaments * "{"),
  statement("style", keyword("json") * gap * identity * ornaments * "{" * syntax.until_brace),
  statement("close", "}" + keyword("end state")),
  statement("divide", P("-") ^ 2 + P("|") ^ 2),
  statement("note", note * syntax.side ^ -1 * gap * keyword("on link", "of link") * flag("link") * syntax.note_text),
  statement("note", note * syntax.side * gap * (keyword("of") * gap * Cg(endpoint, "at")) ^ -1 * syntax.note_text),
  statement("floating", note * Cg(quoted, "text") * alias * Cg(name, "id") * ornaments),
  statement("floating", note * keyword("as") * gap * Cg(name, "id") * syntax.note_text),
  statement("attach", Cg(name, "one") * gap * S("-.") ^ 1 * gap * Cg(name, "other")),
  statement("describe", Cg(name, "id") * gap * ":" * Cg(rest, "text")),
  statement("describe", Cg(C(patterns.letter ^ 1), "id") * ":" * Cg(rest, "text")),
})

state.distinctive = strings.set("state")

local handlers = {}
state.handlers = handlers

local function vertex_of(reading, named, line, depth)
  if not named.vertex then
    Document.check_nesting(depth, line)
    local chart = reading.chart
    local owner = named.parent == reading.names.root and chart.top or vertex_of(reading, named.parent, line, depth + 1)
    local id = chart.named[named.name] and (owner.id or "") .. "." .. named.name or named.name
    named.vertex = chart:add("state", Statechart.inside(owner, named.region), line)
    named.vertex.id, named.vertex.label, chart.named[id] = id, markup.label(named.name), named.vertex
  end
  return named.vertex
end

local function vertex_named(reading, written, line)
  return vertex_of(reading, reading.names:resolve(written), line, 1)
end

local function vertex_at(reading, mention, kind_of_edge, line)
  local chart, vertex = reading.chart, mention.id and vertex_named(reading, mention.id, line)
  if mention.history then
    return chart:special(mention.history == "*" and "deepHistory" or "shallowHistory", line, vertex)
  elseif mention.edge then
    return chart:special(kind_of_edge, line)
  end
  vertex.kind = mention.bar and "fork" or vertex.kind
  Statechart.stereotype(vertex, syntax.stereotypes(mention.decoration))
  return vertex
end

function handlers.transition(reading, found)
  local chart = reading.chart
  if reading.floating[found.from.id or ""] or reading.floating[found.to.id or ""] then
    handlers.attach(reading, { one = found.from.id or "", other = found.to.id or "", line = found.line })
    return
  end
  local source = vertex_at(reading, found.from, "initial", found.line)
  local target = vertex_at(reading, found.to, "final", found.line)
  reading.latest = target
  if not found.shaft:lower():find("hidden") then
    reading.link = chart:transition(source, target, markup.label(found.text), found.line)
  end
end

function handlers.state(reading, found)
  local vertex = vertex_of(reading, found.named, found.line, 1)
  local heading, description = markup.text(found.label):match("^([^\n]*)(.*)")
  local name_lines = reading.chart:behaviours(vertex, description, found.line)
  table.insert(name_lines, 1, heading)
  vertex.label = text.present(table.concat(name_lines, " ")) or vertex.label
  Statechart.stereotype(vertex, syntax.stereotypes(found.decoration))
  reading.chart:describe(vertex, markup.text(found.text), found.line)
  reading.latest = vertex
  if found.opens then
    reading.chart:enter(vertex, found.line)
    reading.names:enter(found.named)
    reading.braces[#reading.braces + 1] = "state"
  end
end

function handlers.box(reading)
  reading.braces[#reading.braces + 1] = "frame"
end

function handlers.close(reading, found)
  local closed = table.remove(reading.braces)
  if closed == "state" then
    reading.chart:leave(found.line)
    reading.names:leave()
  elseif not closed then
    weft.report("diagram/misplaced", found.line, "skipped '%s': it closes nothing", found.line.text)
  end
end

function handlers.divide(reading)
  reading.chart:divide()
  reading.names:divide()
end

function handlers.separator(reading, found)
  reading.names.separator = found.text:lower() ~= "none" and found.text or nil
end

function handlers.describe(reading, found)
  reading.chart:describe(vertex_named(reading, found.id, found.line), markup.text(found.text), found.line)
end

function handlers.note(reading, found)
  local subject = found.link and reading.link or reading.latest
  if found.at then
    subject = vertex_at(reading, found.at, "initial", found.line)
  end
  reading.chart:note(subject, markup.text(found.text), found.line)
end

function handlers.floating(reading, found)
  reading.floating[found.id] = found
  reading.notes[#reading.notes + 1] = found
end

function handlers.attach(reading, found)
  local note_of, other = reading.floating[found.one], found.other
  if not note_of then
    note_of, other = reading.floating[found.other], found.one
  end
  if note_of then
    note_of.subject = other
  else
    local message = "skipped the line between %s and %s: it has no arrowhead"
    weft.report("plantuml/no-arrowhead", found.line, message, found.one, found.other)
    reading.chart.document:omit(found.line, "the line between %s and %s has no arrowhead", found.one, found.other)
  end
end

-- PlantUML places every declared state before it reads the first arrow.
local function declare(statements)
  local names, braces = Names.new(), {}
  for _, found in ipairs(statements) do
    found.named = found.kind == "state" and names:resolve(found.id) or nil
    if found.opens or found.kind == "box" then
      braces[#braces + 1] = found.kind
    end
    if found.opens then
      names:enter(found.named)
    elseif found.kind == "close" and table.remove(braces) == "state" then
      names:leave()
    elseif found.kind == "divide" then
      names:divide()
    elseif found.kind == "separator" then
      handlers.separator({ names = names }, found)
    end
  end
  names.open = { { state = names.root, region = 1 } }
  return names
end

function state.start(document, where, statements)
  return { chart = Statechart.new(document, where), names = declare(statements), braces = {}, floating = {}, notes = {} }
end

function state.finish(reading)
  local chart = reading.chart
  local unclosed = chart:unclosed()
  if unclosed then
    local message = "state %s has no '}'; it runs to the end of the diagram"
    weft.report("diagram/unclosed", unclosed.opened, message, unclosed.id)
  end
  for _, found in ipairs(reading.notes) do
    local named = reading.names.by_name[(found.subject or ""):match("[^.]*$")]
    chart:note(named and named[1].vertex, markup.text(found.text), found.line)
  end
  return chart:finish()
end

return state
