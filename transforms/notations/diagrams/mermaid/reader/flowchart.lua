-- Mermaid flowcharts, read as activities.
local Activity = require("transforms.notations.diagrams.common.activity")
local Document = require("transforms.notations.diagrams.common.document")
local flowchart = require("transforms.notations.diagrams.common.flowchart")
local lpeg = require("lpeg")
local markup = require("transforms.notations.diagrams.mermaid.reader.markup")
local patterns = require("transforms.notations.diagrams.common.patterns")
local strings = require("weft.strings")
local tables = require("weft.tables")
local weft = require("weft")

local P, S, C, Cg, Ct, Cp = lpeg.P, lpeg.S, lpeg.C, lpeg.Cg, lpeg.Ct, lpeg.Cp
local keyword, flag, before = patterns.keyword, patterns.flag, patterns.before
local gap, blank = patterns.gap, patterns.blank

local quoted = '"' * before('"') * '"'
local white = S(" \t\n") ^ 0

-- A label with no quotes may run over lines, but not past an arrow on a later one: that is a bracket left open.
local function label(closing)
  local runaway = "\n" * (1 - (closing + S("\n[({") + "--")) ^ 0 * (S("[({") + "--")
  return Cg(white * quoted * white * #closing + before(closing + runaway), "label") * closing
end

local function shaped(opening, closing, shape)
  return opening * label(P(closing)) * flag("shape", shape)
end

local id = C((patterns.letter + S("!#$%'*+.?\\/") + "-" * -S("->.") + "=" * -P("=") + ":" * #patterns.letter) ^ 1)
local slanted = S("/\\") * "]"
local shape = patterns.choice({
  shaped("(((", ")))", "terminal"),
  shaped("((", "))", "terminal"),
  shaped("([", "])", "terminal"),
  shaped("(-", "-)", "terminal"),
  shaped("(", ")", "action"),
  shaped("[[", "]]", "call"),
  shaped("[(", ")]", "action"),
  shaped("[" * S("/\\"), slanted, "action"),
  shaped("[", "]", "action"),
  shaped("{{", "}}", "action"),
  shaped("{", "}", "decision"),
  shaped(">", "]", "action"),
})
local class = ":::" * (patterns.letter + "-" * #patterns.letter) ^ 1
local settings = "@{" * Cg(C((quoted / 0 + (1 - S("}@")) + "@" * -P("{")) ^ 0), "settings") * "}"
local node =
  Ct(Cg(Cp(), "at") * Cg(id, "id") * class ^ -1 * ((blank * -P(">")) ^ -1 * shape) ^ -1 * class ^ -1 * settings ^ -1)
local nodes = Ct(node * (gap * "&" * gap * node) ^ 0)

local head = Cg(C(S(">xo")), "head")
local solid, thick = P("-") ^ 2 * head + P("-") ^ 3, P("=") ^ 2 * head + P("=") ^ 3
local dotted = P("-") ^ -1 * P(".") ^ 1 * "-" * (Cg(C(">"), "head") + head * #blank) ^ -1

local function with_text(opening, closing)
  return opening * gap * Cg(quoted * gap + before(closing + "\n"), "label") * closing
end

local labelled = with_text("--", solid) + with_text("==", thick) + with_text("-.", dotted)
local link = Ct(
  (patterns.letter ^ 1 * "@") ^ -1
    * Cg(C(S("<xo") ^ -1), "tail")
    * (solid + thick + dotted + P("~") ^ 3 * flag("hidden") + labelled)
    * (gap * "|" * label(P("|"))) ^ -1
)
local line_end = gap * (S(";\n") + "%%" * (1 - P("\n")) ^ 0 + -1)
-- Styles hold semicolons too, so one ends them only where an arrow follows.
local any_arrow = P("-->") + "---" + "==>" + ".->"
local more_statements = ";" * (1 - (S(";\n") + any_arrow)) ^ 0 * any_arrow
local styling = (quoted / 0 + (1 - (P("\n") + more_statements))) ^ 0

local function statement(kind, pattern)
  return Ct(flag("kind", kind) * pattern) * line_end * Cp()
end

local layout = keyword("direction", "classDef", "class", "style", "linkStyle", "click")
local grammar = patterns.choice({
  statement("close", keyword("end")),
  statement(
    "subgraph",
    keyword("subgraph")
      * gap
      * (Cg(id, "id") * gap * "[" * label(P("]")) * class ^ -1 + Cg(quoted + before(S(";\n")), "id"))
  ),
  statement("chain", nodes * (white * link * white * nodes) ^ 1),
  statement("layout", layout * blank * styling),
  statement("chain", nodes),
})

local SHAPE_NAMED = tables.by_word({
  decision = "diam diamond decision question",
  terminal = "stadium terminal pill circle circ dbl-circ double-circle",
  start = "start sm-circ small-circle",
  stop = "stop fr-circ framed-circle",
  bar = "fork join",
  point = "junction f-circ filled-circle",
  call = "subproc subprocess subroutine fr-rect framed-rectangle",
  note = "comment brace brace-l brace-r braces",
})

local function setting(written, key)
  local value = written:match("%f[%w]" .. key .. "%s*:%s*(.*)") or ""
  return value:match('^"([^"]*)"') or value:match("^'([^']*)'") or strings.filled(value:match("^[^,\n]*"))
end

local function box_of(state, mention)
  local box = state.named[mention.id]
  if not box then
    box = { id = mention.id, label = mention.id, shape = "action", where = state.place(mention.at) }
    state.named[mention.id], state.boxes[#state.boxes + 1] = box, box
  end
  if mention.settings then
    local shape_name = setting(mention.settings, "shape")
    mention.label, mention.shape =
      setting(mention.settings, "label"), shape_name and (SHAPE_NAMED[shape_name] or "action")
    -- Settings may also be those of an arrow that has an id.
    box.is_style = not box.is_drawn and not mention.label and not shape_name
  else
    box.is_drawn, box.is_style = true, false
  end
  box.shape = mention.shape or box.shape
  if mention.label then
    box.label, box.where = markup.label(mention.label), state.place(mention.at)
  end
  box.group = box.group or state.open[#state.open]
  return box
end

local handlers = {}

local function add_arrow(state, from, to, written, where)
  local arrow =
    { from = from, to = to, label = markup.label(written.label), where = where, has_head = written.head ~= nil }
  state.arrows[#state.arrows + 1] = not written.hidden and arrow or nil
  if written.tail == "<" then
    state.arrows[#state.arrows + 1] = { from = to, to = from, label = arrow.label, where = where }
  end
end

function handlers.chain(state, found, where)
  local sources
  for index = 1, #found, 2 do
    local targets = weft.list(found[index]):collect(function(mention)
      return box_of(state, mention)
    end)
    for _, from in ipairs(sources or {}) do
      for _, to in ipairs(targets) do
        add_arrow(state, from, to, found[index - 1], where)
      end
    end
    sources = targets
  end
end

function handlers.subgraph(state, found, where)
  Document.check_nesting(#state.open + 1, where)
  local name, outer = strings.trim(found.id), state.open[#state.open]
  local group = { where = where, outer = outer }
  group.partition =
    state.builder:partition_named(name, where, markup.label(found.label or name), outer and outer.partition)
  state.groups[name], state.open[#state.open + 1] = group, group
end

function handlers.close(state, _, where)
  if not table.remove(state.open) then
    weft.raise("diagram/misplaced", where, "'end' closes nothing")
  end
end

function handlers.layout() end

-- The boxes of each subgraph that no arrow inside it enters (`first`) or leaves (`last`).
local function find_ends(state)
  local function groups_of(box)
    local found, group = {}, box.group
    while group do
      found[group], group = true, group.outer
    end
    return found
  end
  local entered, left = {}, {}
  for _, arrow in ipairs(state.arrows) do
    local shared = arrow.from.group and arrow.to.group and groups_of(arrow.to) or {}
    for group in pairs(groups_of(arrow.from)) do
      if shared[group] then
        entered[group], left[group] = entered[group] or {}, left[group] or {}
        entered[group][arrow.to], left[group][arrow.from] = true, true
      end
    end
  end
  return entered, left
end

-- The boxes in each subgraph that an arrow names, with those of the unnamed subgraphs inside it.
local function find_members(state)
  local members, is_named = {}, {}
  for _, box in ipairs(state.boxes) do
    local own = state.groups[box.id]
    if own then
      is_named[own], box.group = true, own.outer
    end
  end
  for _, box in ipairs(state.boxes) do
    local group = box.group
    while group and not is_named[group] do
      group = group.outer
    end
    tables.append(members, group, box)
  end
  return members
end

local function without(boxes, set)
  return boxes:reject(function(box)
    return set and set[box]
  end)
end

-- An arrow to a subgraph leads to the boxes that start it, and one from it comes from those that end it.
local function open_subgraphs(state)
  local exits, members = {}, find_members(state)
  local entered, left = find_ends(state)
  local inner_arrows = {}
  for index = 1, #state.boxes do
    local box, group = state.boxes[index], state.groups[state.boxes[index].id]
    if group and members[group] then
      local inside = weft.list(members[group])
      box.shape, exits[box] = "point", { shape = "point", where = box.where }
      state.boxes[#state.boxes + 1] = exits[box]
      local firsts = without(inside, entered[group])
      for _, member in ipairs(firsts[1] and firsts or { inside[1] }) do
        inner_arrows[#inner_arrows + 1] = { from = box, to = member, where = box.where, is_inner = true }
      end
      local lasts = without(inside, left[group])
      for _, member in ipairs(lasts[1] and lasts or { inside:last() }) do
        inner_arrows[#inner_arrows + 1] = { from = member, to = exits[box], where = box.where }
      end
    end
  end
  for _, arrow in ipairs(table.move(inner_arrows, 1, #inner_arrows, #state.arrows + 1, state.arrows)) do
    arrow.from = not arrow.is_inner and exits[arrow.from] or arrow.from
  end
end

-- A note that a branch leads to, or that the flow passes through, is a place in the flow.
local function keep_notes_in_flow(state)
  local leaving = weft.list(state.arrows):groupBy("from")
  for _, box in ipairs(state.boxes) do
    box.shape = box.shape == "action" and box.label:find("^expect:") and "note" or box.shape
  end
  for _, arrow in ipairs(state.arrows) do
    local box = arrow.to
    local is_branch = arrow.label ~= "" or arrow.has_head and arrow.from.shape == "decision"
    if box.shape == "note" and (is_branch or arrow.has_head and leaving[box]) then
      box.shape, box.notes = "point", { { text = box.label, where = box.where } }
    end
  end
end

-- Any other comment shape is a note on the box that it is linked to.
local function attach_notes(state)
  state.arrows = weft.list(state.arrows):reject(function(arrow)
    local note, subject = arrow.from, arrow.to
    if subject.shape == "note" then
      note, subject = subject, note
    end
    if note.shape == "note" then
      note.is_attached = true
      tables.append(subject, "notes", { text = note.label, where = note.where })
    end
    return note.shape == "note"
  end)
  state.boxes = weft.list(state.boxes):reject(function(box)
    box.partition = box.group and box.group.partition
    if box.shape == "note" and not box.is_attached then
      state.builder.document:note(state.builder.diagram, box.label, box.where)
    end
    return box.shape == "note" or box.is_style == true
  end)
end

-- Labels may run over lines, so the lines are read as one text. Also gives the line at an offset.
local function joined(lines)
  local pieces, starts, length, index = {}, {}, 1, 1
  for number, line in ipairs(lines) do
    pieces[number], starts[number], length = line.text, length, length + #line.text + 1
  end
  return table.concat(pieces, "\n"),
    function(offset)
      while starts[index + 1] and starts[index + 1] <= offset do
        index = index + 1
      end
      while starts[index] > offset do
        index = index - 1
      end
      return lines[index]
    end
end

---@param document common.Document
---@param lines common.Line[]
---@param where weft.Position
---@return weft.Object
return function(document, lines, where)
  local content, place = joined(lines)
  local state = { builder = Activity.new(document, where), place = place }
  state.boxes, state.arrows, state.named, state.groups, state.open = {}, {}, {}, {}, {}
  local at = content:find("[^%s;]")
  while at do
    local found, after = grammar:match(content, at)
    if found then
      handlers[found.kind](state, found, place(at))
    else
      document:skip(place(at), "a flowchart")
    end
    at = content:find("[^%s;]", after or content:find("\n", at, true) or #content + 1)
  end
  if state.open[1] then
    weft.raise("diagram/unclosed", state.open[#state.open].where, "'subgraph' is never closed by 'end'")
  end
  keep_notes_in_flow(state)
  attach_notes(state)
  open_subgraphs(state)
  return flowchart.build(state.builder, state.boxes, state.arrows)
end
