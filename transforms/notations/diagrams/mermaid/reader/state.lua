-- Mermaid state diagrams.
local Statechart = require("transforms.notations.diagrams.common.statechart")
local labels = require("transforms.notations.diagrams.common.labels")
local lpeg = require("lpeg")
local markup = require("transforms.notations.diagrams.mermaid.reader.markup")
local patterns = require("transforms.notations.diagrams.common.patterns")
local strings = require("weft.strings")
local text = require("transforms.notations.diagrams.common.text")
local weft = require("weft")

local P, S, C, Cg, Ct = lpeg.P, lpeg.S, lpeg.C, lpeg.Cg, lpeg.Ct
local keyword, statement, flag, before = patterns.keyword, patterns.statement, patterns.flag, patterns.before
local gap, blank, rest = patterns.gap, patterns.blank, patterns.rest

local quoted = '"' * before('"') * '"'
local id = quoted + C((1 - S(": \t{};") - "--" - "<<" - "[[") ^ 1)
local styled = id * (gap * ":::" * (patterns.letter + "-" * -P("-")) ^ 1) ^ -1 * gap
local label = ":" * Cg(rest, "text")
local stereotypes = Cg(C((("<<" * before(">>") * ">>" + "[[" * before("]]") * "]]") / 0 * gap) ^ 0), "stereotypes")
local declaration = keyword("state")
  * blank
  * (Cg(quoted, "label") * gap * keyword("as") * gap) ^ -1
  * Cg(styled, "id")
  * stereotypes
local note = keyword("note") * blank * keyword("left of", "right of") * gap * Cg(styled, "id")
local layout = keyword("direction", "classDef", "class", "style", "click", "scale", "hide empty description")

local grammar = patterns.choice({
  statement("transition", Cg(styled, "from") * "-->" * gap * Cg(styled, "to") * label ^ -1 * P(";") ^ -1),
  statement("state", declaration * ("{" * flag("opens") * Cg(rest, "more") + label) ^ -1),
  statement("open", "{" * Cg(rest, "more")),
  statement("close", "}" * Cg(rest, "more")),
  statement("divide", P("-") ^ 2),
  statement("note", note * label ^ -1),
  statement("note", keyword("note") * gap * Cg(quoted, "text") * P(1) ^ 0),
  statement("layout", layout * (-1 + blank * -P(":") * P(1) ^ 0)),
  statement("title", keyword("title") * blank * -P(":") * Cg(rest, "text")),
  statement("describe", Cg(styled, "id") * label),
  statement("mention", Cg(Ct(styled ^ 1), "ids") * P(";") ^ -1),
})

local handlers = {}

local function vertex_of(chart, name, kind_of_edge, line)
  return name == "[*]" and chart:special(kind_of_edge, line) or chart:vertex(name, line, true)
end

function handlers.transition(state, found, line)
  local source = vertex_of(state.chart, found.from, "initial", line)
  local target = vertex_of(state.chart, found.to, "final", line)
  state.chart:transition(source, target, markup.label(found.text), line)
end

-- A state's first description is drawn in place of its name.
local function describe(chart, vertex, written, line)
  for _, description in ipairs(chart:behaviours(vertex, markup.text(written), line)) do
    if vertex.label or labels.states_expectation(description) then
      chart:note(vertex, description, line)
    else
      vertex.label = description
    end
  end
end

function handlers.state(state, found, line)
  local vertex = state.chart:vertex(found.id, line, true)
  vertex.label = text.present(markup.label(found.label)) or vertex.label
  Statechart.stereotype(vertex, labels.stereotypes((found.stereotypes:gsub("%[%[", "<<"):gsub("%]%]", ">>"))))
  describe(state.chart, vertex, found.text, line)
  state.declared = vertex
  if found.opens then
    state.chart:enter(vertex, line)
  end
end

function handlers.open(state, _, line)
  state.chart:enter(state.declared or weft.raise("diagram/misplaced", line, "'{' follows no state"), line)
end

function handlers.close(state, _, line)
  state.chart:leave(line)
end

function handlers.divide(state)
  state.chart:divide()
end

function handlers.describe(state, found, line)
  describe(state.chart, vertex_of(state.chart, found.id, "initial", line), found.text, line)
end

function handlers.mention(state, found, line)
  for _, name in ipairs(found.ids) do
    vertex_of(state.chart, name, "initial", line)
  end
end

function handlers.note(state, found, line)
  local subject = found.id and found.id ~= "[*]" and state.chart:vertex(found.id, line) or nil
  if found.text then
    state.chart:note(subject, markup.text(found.text), line)
  else
    state.note = { subject = subject, where = line }
  end
end

function handlers.title(state, found)
  state.title = markup.label(found.text)
end

function handlers.layout() end

local function read_line(state, line)
  local content = strings.trim(line.text:gsub("%s%%%%.*", ""):gsub("&lt;&lt;(%a+)&gt;&gt;", "<<%1>>"))
  while content ~= "" and not content:find("^#") do
    local found = grammar:match(content)
    -- Almost any text is a name, an arrow that is mistyped too.
    local names = found and (found.kind == "mention" or found.kind == "describe") and content:match('^[^:"]*')
    if not found or names and (names:find("[<>]") or names:find("→", 1, true)) then
      state.chart.document:skip(line, "a state diagram")
      return
    end
    handlers[found.kind](state, found, line)
    content = strings.trim(found.more or "")
  end
end

---@param document common.Document
---@param lines common.Line[]
---@param where weft.Position
---@return weft.Object
return function(document, lines, where)
  local state = { chart = Statechart.new(document, where) }
  for _, line in ipairs(lines) do
    local note_lines = state.note
    if not note_lines then
      read_line(state, line)
    elseif line.text:lower():find("^end%s*note$") then
      state.chart:note(note_lines.subject, markup.text(table.concat(note_lines, "\n")), note_lines.where)
      state.note = nil
    else
      note_lines[#note_lines + 1] = line.text
    end
  end
  local unclosed = state.chart:unclosed()
  if state.note then
    weft.raise("diagram/unclosed", state.note.where, "this note is never closed by 'end note'")
  elseif unclosed then
    weft.raise("diagram/unclosed", unclosed.opened, "state %s is never closed by '}'", unclosed.id)
  end
  local machine = state.chart:finish()
  machine.name = state.title
  return machine
end
