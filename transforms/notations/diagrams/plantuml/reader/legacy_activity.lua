-- PlantUML's older activity diagrams, in which every arrow is written: (*) --> "First".
local Activity = require("transforms.notations.diagrams.common.activity")
local flowchart = require("transforms.notations.diagrams.common.flowchart")
local labels = require("transforms.notations.diagrams.common.labels")
local lpeg = require("lpeg")
local markup = require("transforms.notations.diagrams.plantuml.reader.markup")
local patterns = require("transforms.notations.diagrams.common.patterns")
local strings = require("weft.strings")
local syntax = require("transforms.notations.diagrams.plantuml.reader.syntax")
local tables = require("weft.tables")
local weft = require("weft")

local P, C, Cg, Ct = lpeg.P, lpeg.C, lpeg.Cg, lpeg.Ct
local keyword, statement, flag, before = patterns.keyword, patterns.statement, patterns.flag, patterns.before
local gap, rest, finish = patterns.gap, patterns.rest, patterns.finish
local quoted, name, ornaments = syntax.quoted, syntax.name, syntax.ornaments

local code = C(patterns.letter ^ 1 * ("." * patterns.letter ^ 1) ^ 0 - syntax.quote)
local alias = (gap * keyword("as") * gap * Cg(code, "id")) ^ -1
local box = Ct(
  (
    "(*" * (keyword("top") + patterns.digits) ^ -1 * ")" * flag("edge")
    + P("=") ^ 2 * gap * Cg(code, "id") * gap * P("=") ^ 2 * flag("bar")
    + Cg(quoted, "label") * alias
    + Cg(code - keyword("if"), "id")
  )
    * syntax.decoration
    * (keyword("in") * gap * Cg(name, "partition") * ornaments) ^ -1
)
local arrow = Cg(C(syntax.shaft), "shaft") * ">" * gap * ("[" * Cg(before("]"), "text") * "]" * gap) ^ -1
local from = (keyword("else") * gap * flag("otherwise")) ^ -1 * (syntax.link * gap) ^ -1 * Cg(box, "from") ^ -1
local words = Ct(Cg(C(patterns.letter * P(1) ^ 0), "label") * flag("decoration", ""))
local question = keyword("if")
  * gap
  * (Cg(quoted, "test") * alias * ornaments + Cg(before(gap * keyword("then") * finish), "test"))
local note = keyword("note") * ornaments

local legacy = { description = "an activity diagram", distinctive = strings.set("if") }

local function is_special(mention)
  return mention.edge or mention.bar
end

legacy.grammar = patterns.choice({
  statement("if", (from * arrow) ^ -1 * question * gap * keyword("then") ^ -1),
  statement("arrow", from * arrow * Cg(box, "to")) / function(found)
    found.distinctive = not found.from or is_special(found.from) or is_special(found.to)
    return found
  end,
  statement(
    "unknown",
    #(from * arrow * syntax.quote * (1 - syntax.quote) ^ 0 * -1)
      / 0
      * Cg(rest, "text")
      * flag("reparse")
      * syntax.until_line((1 - syntax.quote) ^ 0 * syntax.quote, '"')
  ),
  statement("arrow", from * arrow * -keyword("if") * Cg(words, "to")) / function(found)
    return not found.to.label:gsub("%[%[.*%]%]", ""):find(":", 1, true) and found or { kind = "unknown" }
  end,
  statement("else", keyword("else")),
  statement("endif", keyword("end if")),
  statement(
    "partition",
    keyword("partition") * gap * Cg(quoted + before(lpeg.S("{#<")), "text") * ornaments * P("{") ^ -1
  ),
  statement("close", "}" + keyword("end partition")),
  statement("note", note * syntax.side ^ -1 * gap * keyword("on link") * flag("link") * syntax.note_text),
  statement("note", note * syntax.side * syntax.note_text),
})

local handlers = {}
legacy.handlers = handlers

local function add_box(state, key, shape, label, line)
  local added = { shape = shape, label = label, where = line, partition = state.partitions[#state.partitions] }
  state.boxes[#state.boxes + 1] = added
  state.named[key or added] = added
  return added
end

local function box_of(state, mention, shape_of_edge, line)
  if mention.edge then
    return state.named["(" .. shape_of_edge] or add_box(state, "(" .. shape_of_edge, shape_of_edge, nil, line)
  end
  local key, shape = mention.id or mention.label, mention.bar and "bar" or "action"
  local found = state.named[key] or add_box(state, key, shape, markup.label(mention.label or key), line)
  found.id = mention.id
  found.stereotypes = syntax.stereotypes(mention.decoration, found.stereotypes)
  if mention.partition then
    found.partition = state.builder:partition_named(markup.label(mention.partition), line)
  end
  return found
end

local function source_of(state, found)
  if found.otherwise then
    handlers["else"](state, found)
  end
  return found.from and box_of(state, found.from, "start", found.line)
    or state.latest
    or weft.raise("diagram/misplaced", found.line, "this arrow has no source, and nothing stands before it")
end

local function connect(state, found, source, target)
  if not (found.shaft or ""):find("hidden") then
    local drawn = { from = source, to = target, label = markup.label(found.text), where = found.line }
    state.arrows[#state.arrows + 1] = drawn
    if source.next_branch then
      drawn.notes, source.next_branch.notes = source.next_branch.notes, nil
    end
    -- All flows share one end, so what is expected there is expected of this one.
    local last_step = source.shape == "action" and source or drawn
    state.expecting = target.shape == "stop" and last_step or nil
  end
  state.noted, state.branch = target, nil
  state.latest = target.shape ~= "stop" and target or source
end

function handlers.arrow(state, found)
  connect(state, found, source_of(state, found), box_of(state, found.to, "stop", found.line))
end

handlers["if"] = function(state, found)
  local source = source_of(state, found)
  local decision = add_box(state, found.id, "decision", markup.label(found.test), found.line)
  connect(state, found, source, decision)
  table.insert(state.decisions, decision)
  decision.next_branch = {}
  state.branch = decision.next_branch
end

handlers["else"] = function(state, found)
  state.latest = state.decisions[#state.decisions]
    or weft.raise("diagram/misplaced", found.line, "'else' belongs to no 'if'")
  state.branch = state.latest.next_branch
end

function handlers.endif(state, found)
  if not table.remove(state.decisions) then
    weft.raise("diagram/misplaced", found.line, "'endif' belongs to no 'if'")
  end
end

function handlers.partition(state, found)
  local outer = state.partitions[#state.partitions]
  table.insert(state.partitions, state.builder:partition_named(markup.label(found.text), found.line, nil, outer))
end

function handlers.close(state, found)
  if not table.remove(state.partitions) then
    weft.raise("diagram/misplaced", found.line, "'%s' closes nothing", found.line.text)
  end
end

function handlers.note(state, found)
  local written = markup.text(found.text)
  local link = found.link and state.arrows[#state.arrows]
  local expecting = labels.states_expectation(written) and (state.branch or state.expecting)
  local subject = link or expecting or state.noted
  if subject then
    tables.append(subject, "notes", { text = written, where = found.line })
  else
    state.builder.document:note(state.builder.diagram, written, found.line)
  end
end

function legacy.start(document, where)
  local builder = Activity.new(document, where)
  return { builder = builder, boxes = {}, arrows = {}, named = {}, decisions = {}, partitions = {} }
end

function legacy.finish(state)
  for _, decision in ipairs(state.boxes) do
    -- A branch that holds a note and no arrow ends there.
    local notes = decision.next_branch and decision.next_branch.notes
    if notes then
      local stop = box_of(state, { edge = true }, "stop", notes[1].where)
      table.insert(state.arrows, { from = decision, to = stop, label = "else", where = notes[1].where, notes = notes })
    end
  end
  return flowchart.build(state.builder, state.boxes, state.arrows)
end

return legacy
