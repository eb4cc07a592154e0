-- PlantUML activity diagrams, whose flows are implied by the order and nesting of statements.
--
-- `pending` is the one edge that waits for the next node, or nil where the flow has ended. Each open construct is a
-- frame on `frames`, which gathers the pending edges of its branches in `ends` and joins them into one when it closes.
-- `bare` is the edge into the current branch, for as long as that has no action.
local Activity = require("transforms.notations.diagrams.common.activity")
local Document = require("transforms.notations.diagrams.common.document")
local activity_syntax = require("transforms.notations.diagrams.plantuml.reader.activity_syntax")
local labels = require("transforms.notations.diagrams.common.labels")
local markup = require("transforms.notations.diagrams.plantuml.reader.markup")
local strings = require("weft.strings")
local syntax = require("transforms.notations.diagrams.plantuml.reader.syntax")
local tables = require("weft.tables")
local text = require("transforms.notations.diagrams.common.text")
local weft = require("weft")

local activity = { description = "an activity diagram", grammar = activity_syntax.grammar }

activity.distinctive = strings.set("action start stop if switch while repeat fork")

-- Without its blanks, a closer names its handler; `join` handles the last two.
local CLOSERS = { ["if"] = "endif", switch = "endswitch", ["while"] = "endwhile", ["repeat"] = "repeat while" }
CLOSERS.fork, CLOSERS.split = "end fork", "end split"
local ACTION_KINDS =
  tables.by_word({ accept = "< input acceptevent timeevent", send = "> output sendsignal", call = "| procedure ref" })

local handlers = {}
activity.handlers = handlers

local function label_of(written)
  return text.present(markup.label(written))
end

-- Makes `node` the next in the flow. After a stop nothing leads to it; at the top, or after a detach, it is an entry.
local function advance(state, node)
  state.builder:connect(state.pending, node)
  if not state.pending and state.may_start then
    state.entries[#state.entries + 1] = node
  end
  state.pending, state.may_start, state.latest, state.connector = { source = node }, false, node, nil
  return node
end

local function control(state, kind, line, label)
  return advance(state, state.builder:control(kind, line, label))
end

local function open(state, keyword, line, frame)
  Document.check_nesting(#state.frames + 1, line)
  frame.keyword, frame.where, frame.ends = keyword, line, {}
  state.frames[#state.frames + 1] = frame
  return frame
end

local function current(state, found, ...)
  local frame = state.frames[#state.frames]
  if not frame or not weft.list({ ... }):includes(frame.keyword) then
    local hint = frame and ("; the '%s' of line %d is still open"):format(frame.keyword, frame.where.line) or ""
    weft.raise("diagram/misplaced", found.line, "'%s' belongs to no '%s'%s", text.excerpt(found.line.text), ..., hint)
  end
  return frame
end

local function end_branch(state, frame)
  frame.ends[#frame.ends + 1] = state.pending
end

local function branch(state, source, guard, line)
  state.pending, state.may_start, state.connector = { source = source, guard = guard, where = line }, false, nil
  state.latest, state.bare = nil, state.pending
  return state.pending
end

local function close(state, kind, line)
  local ends = table.remove(state.frames).ends
  state.pending, state.may_start, state.connector = ends[1], false, nil
  state.bare = #ends == 1 and ends[1].where and ends[1] or nil
  if #ends > 1 then
    local node = state.builder:control(kind, line)
    for _, pending in ipairs(ends) do
      state.builder:connect(pending, node)
    end
    state.pending = { source = node }
  end
end

local function make_action(state, found)
  local written, decoration, shape = activity_syntax.content_of(found)
  local action = state.builder:node("Action", ACTION_KINDS[shape], found.line, markup.label(written))
  state.document:stereotype(action, syntax.stereotypes((decoration:gsub("<<#[^<>]*>>", ""))), found.line)
  state.bare = nil
  local callee = action.name
  for _, stereotype in ipairs(action.stereotypes) do
    local kind = ACTION_KINDS[stereotype.name:lower()]
    action.kind, callee = kind or action.kind, kind and stereotype.argument or callee
  end
  action.targetName = action.kind == "call" and callee or nil
  return action
end

function handlers.action(state, found)
  advance(state, make_action(state, found))
end

handlers.item = handlers.action

function handlers.start(state, found)
  state.may_start = true
  control(state, "merge", found.line)
  state.latest = nil
end

local function finish_flow(state, kind, line)
  if state.pending then
    control(state, kind, line)
  end
  state.pending = nil
end

function handlers.stop(state, found)
  finish_flow(state, found.word:lower() == "stop" and "final" or "flowFinal", found.line)
end

function handlers.kill(state, found)
  if state.connector then
    state.connector.jumps, state.pending, state.connector = true, nil, nil
  end
  finish_flow(state, "flowFinal", found.line)
  state.may_start = #state.frames == 0
end

local OPPOSITE = { yes = "no", no = "yes", ["true"] = "false", ["false"] = "true" }

-- A branch with no label of its own is the opposite of the other, if that has one.
local function opposite(answer)
  return answer and (OPPOSITE[answer:lower()] or "else")
end

-- The guard of a first branch may depend on that of the second, which is written after it.
local function ask(state, frame, found)
  frame.decision = control(state, "decision", found.line, label_of(found.test))
  frame.yes = branch(state, frame.decision, label_of(found.yes), found.line)
end

local function otherwise(state, frame, written, line)
  local no = label_of(written)
  local guard = no or opposite(frame.yes.guard) or "no"
  if not frame.yes.guard then
    frame.yes.guard = opposite(no) or "yes"
    if frame.yes.edge then
      frame.yes.edge.guard = frame.yes.guard
    end
  end
  branch(state, frame.decision, guard, line).implied = not no
  frame.decision = nil
end

handlers["if"] = function(state, found)
  ask(state, open(state, "if", found.line, {}), found)
end

handlers["else"] = function(state, found)
  local frame = current(state, found, "if")
  end_branch(state, frame)
  frame.asked = frame.decision or frame.asked
  if frame.decision then
    otherwise(state, frame, found.no, found.line)
  else
    branch(state, frame.asked, label_of(found.no) or "else", found.line)
  end
end

-- One that asks nothing new is a further answer to the same question.
handlers["elseif"] = function(state, found)
  local frame = current(state, found, "if")
  if frame.decision and not label_of(found.test) and not label_of(found.no) then
    end_branch(state, frame)
    branch(state, frame.decision, label_of(found.yes), found.line)
  else
    handlers["else"](state, found)
    ask(state, frame, found)
  end
end

function handlers.endif(state, found)
  local frame = current(state, found, "if")
  if frame.decision then
    handlers["else"](state, found)
  end
  end_branch(state, frame)
  close(state, "merge", found.line)
end

function handlers.switch(state, found)
  open(state, "switch", found.line, { decision = control(state, "decision", found.line, label_of(found.test)) })
end

function handlers.case(state, found)
  local frame = current(state, found, "switch")
  if frame.has_cases or state.pending and state.pending.source ~= frame.decision then
    end_branch(state, frame)
  end
  frame.has_cases = true
  branch(state, frame.decision, label_of(found.yes), found.line)
end

function handlers.endswitch(state, found)
  end_branch(state, current(state, found, "switch"))
  close(state, "merge", found.line)
end

local function close_loop(state, frame, found)
  if frame.backward then
    advance(state, frame.backward)
  end
  state.builder:connect(state.pending, frame.head)
  otherwise(state, frame, found.no, found.line)
  end_branch(state, frame)
  close(state, "merge", found.line)
end

handlers["while"] = function(state, found)
  ask(state, open(state, "while", found.line, { head = control(state, "merge", found.line) }), found)
end

function handlers.endwhile(state, found)
  close_loop(state, current(state, found, "while"), found)
end

handlers["repeat"] = function(state, found)
  open(state, "repeat", found.line, { head = control(state, "merge", found.line) })
  if found.inline then
    handlers.action(state, found)
  end
end

function handlers.repeatwhile(state, found)
  local frame = current(state, found, "repeat")
  ask(state, frame, found)
  close_loop(state, frame, found)
end

local function innermost_loop(state)
  for index = #state.frames, 1, -1 do
    if state.frames[index].head then
      return state.frames[index]
    end
  end
end

function handlers.backward(state, found)
  local loop = innermost_loop(state)
    or weft.raise("diagram/misplaced", found.line, "'backward' stands outside any loop")
  loop.backward = make_action(state, found)
  state.latest = loop.backward
end

handlers["break"] = function(state, found)
  local loop = innermost_loop(state)
  if loop then
    end_branch(state, loop)
    state.pending = nil
  end
  finish_flow(state, "flowFinal", found.line)
end

function handlers.fork(state, found)
  local has_entries = not state.pending and state.may_start
  local frame = open(state, found.word:lower(), found.line, { fork = control(state, "fork", found.line) })
  frame.branches, frame.has_entries = { branch(state, frame.fork, nil, found.line) }, has_entries
end

local function end_concurrent_branch(state, found)
  local frame = current(state, found, "fork", "split")
  frame.stops = frame.stops or not state.pending and state.latest and state.latest.kind == "final"
  end_branch(state, frame)
  return frame
end

function handlers.again(state, found)
  local frame = end_concurrent_branch(state, found)
  table.insert(frame.branches, branch(state, frame.fork, nil, found.line))
end

-- A split has no bar. It is a choice if its arrows are all labelled, a branch stops everything, or nothing leads to it.
function handlers.join(state, found)
  local frame = end_concurrent_branch(state, found)
  local is_labelled = weft.list(frame.branches):forAll(function(pending)
    return pending.name ~= nil or pending.guard ~= nil
  end)
  local is_choice = frame.keyword == "split" and (is_labelled or frame.stops or frame.has_entries)
  close(state, is_choice and "merge" or "join", found.line)
  if is_choice then
    frame.fork.kind = "decision"
    for _, edge in ipairs(frame.fork.outgoing) do
      edge.guard, edge.name = edge.guard or edge.name, nil
    end
  end
end

-- An arrow's label is a guard if it is in brackets, or leaves a decision by a branch that has none.
function handlers.arrow(state, found)
  local pending, label = state.pending, label_of((activity_syntax.content_of(found)))
  if pending and label then
    local decides = pending.source:isKindOf("ControlNode") and pending.source.kind == "decision"
    local is_bracketed, is_free = text.unbracket(label) ~= label, not pending.guard
    local is_answer = decides and (is_free or pending.implied)
    local is_guard = is_answer or is_bracketed and is_free
    if not is_guard and is_bracketed then
      -- A second guard on one arrow needs a place between the two.
      control(state, "merge", found.line)
      pending, is_guard = state.pending, true
    end
    pending[is_guard and "guard" or "name"] = label
  end
end

local function choose_partition(state)
  state.builder.partition = state.lane or state.boxes[#state.boxes]
end

function handlers.lane(state, found)
  local id = label_of(found.id)
  state.lane = id and state.builder:partition_named(id, found.line, label_of(found.text))
  choose_partition(state)
end

function handlers.partition(state, found)
  local name = markup.label(found.text)
  local box = state.builder:partition_named("{" .. name, found.line, name, state.boxes[#state.boxes])
  state.document:stereotype(box, syntax.stereotypes(found.decoration), found.line)
  state.boxes[#state.boxes + 1] = box
  choose_partition(state)
end

function handlers.close(state, found)
  if not table.remove(state.boxes) then
    weft.raise("diagram/misplaced", found.line, "'%s' closes nothing", found.line.text)
  end
  choose_partition(state)
end

function handlers.note(state, found)
  local note = markup.text(found.text)
  if state.connector and note == "<<join>>" then
    state.connector.node.kind = "join"
  elseif state.bare and (not state.latest or labels.states_expectation(note)) then
    state.builder:note(state.bare, note, found.line)
  else
    state.document:note(state.latest or state.builder.diagram, note, found.line)
  end
end

local function mark(state, id, line)
  state.may_start = state.may_start and #state.entries == 0
  local latest = state.latest
  local place = { id = id, where = line, node = control(state, "merge", line) }
  state.marks[#state.marks + 1], state.latest = place, latest
  return place
end

function handlers.connector(state, found)
  state.connector = mark(state, "(" .. found.id .. ")", found.line)
end

function handlers.label(state, found)
  mark(state, found.id, found.line)
end

handlers["goto"] = function(state, found)
  mark(state, found.id, found.line).jumps = true
  state.pending = nil
end

-- A goto, or a connector that leads nowhere, goes on at the first place of its name that does lead on.
local function connect_jumps(state)
  local landings = {}
  for _, place in ipairs(state.marks) do
    landings[place.id] = landings[place.id] or not place.jumps and place.node or nil
  end
  for _, place in ipairs(state.marks) do
    if place.jumps and not landings[place.id] and not place.id:find("^%(") then
      weft.raise("plantuml/unknown-label", place.where, "there is no 'label %s'", place.id)
    elseif place.jumps then
      local landing = landings[place.id] or state.builder:control("flowFinal", place.where)
      state.builder:connect({ source = place.node }, landing)
    end
  end
end

function activity.start(document, where)
  local state = { document = document, builder = Activity.new(document, where), may_start = true }
  state.frames, state.boxes, state.entries, state.marks = {}, {}, {}, {}
  return state
end

function activity.finish(state)
  for index = #state.frames, 1, -1 do
    local frame = state.frames[index]
    local message = "'%s' has no '%s'; it runs to the end of the diagram"
    weft.report("diagram/unclosed", frame.where, message, frame.keyword, CLOSERS[frame.keyword])
    local closing = handlers[CLOSERS[frame.keyword]:gsub(" ", "")] or handlers.join
    closing(state, { line = frame.where })
  end
  if state.connector then
    handlers.kill(state, { line = state.connector.where })
  elseif state.pending then
    finish_flow(state, "final", weft.position(state.pending.source))
  end
  connect_jumps(state)
  state.builder:start_at(state.entries)
  return state.builder.diagram
end

return activity
