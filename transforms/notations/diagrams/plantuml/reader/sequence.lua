-- PlantUML sequence diagrams.
local Interaction = require("transforms.notations.diagrams.common.interaction")
local labels = require("transforms.notations.diagrams.common.labels")
local lpeg = require("lpeg")
local markup = require("transforms.notations.diagrams.plantuml.reader.markup")
local patterns = require("transforms.notations.diagrams.common.patterns")
local strings = require("weft.strings")
local syntax = require("transforms.notations.diagrams.plantuml.reader.syntax")
local weft = require("weft")

local P, S, C, Cg, Ct = lpeg.P, lpeg.S, lpeg.C, lpeg.Cg, lpeg.Ct
local keyword, statement, flag = patterns.keyword, patterns.statement, patterns.flag
local gap, blank, rest, finish = patterns.gap, patterns.blank, patterns.rest, patterns.finish
local code, quoted, name, ornaments = syntax.code, syntax.quoted, syntax.name, syntax.ornaments

local alias = gap * keyword("as") * gap
local party =
  Ct(Cg(quoted, "label") * alias * Cg(code, "id") + Cg(code, "id") * alias * Cg(quoted, "label") + Cg(name, "id"))
local declared = Ct(Cg(name, "label") * alias * Cg(code, "id") + Cg(quoted, "label") * alias * Cg(quoted, "id")) + party
local parties = Ct(party * (gap * "," * gap * party) ^ 0)

local anchor = ("{" * patterns.letter ^ 1 * "}" * gap) ^ -1
local parallel = ("&" * gap) ^ -1
local slant = ("(" * patterns.digits * ")") ^ -1
local mark = S("oxOX")
local style = "[" * Cg(patterns.before("]"), "style") * "]"
local shaft = Cg(C(P("-") ^ 1), "dashes") * (style * Cg(C(P("-") ^ 0), "more_dashes")) ^ -1
  + style * Cg(C(P("-") ^ 1), "dashes")
local arrow = Cg(C(mark ^ -1 * slant * (P("<") * P("<") ^ -1 * P("_") ^ -1 + S("/\\") ^ -2)), "left")
  * shaft
  * Cg(C((P("_") ^ -1 * ">" * P(">") ^ -1 + S("/\\") ^ -2) * (mark * #(blank + S("]?[") + -1)) ^ -1 * slant), "right")
local border = S("[]?")
local life = Cg(C((gap * (P("++") + "--" + "**" + "!!")) ^ 0), "life")
local receivers = Cg(Ct(party * (blank * "&" * blank * party) ^ 0), "to")
local message = parallel
  * anchor
  * (Cg(party, "from") * anchor + border) ^ -1
  * gap
  * arrow
  * gap
  * (receivers * gap * anchor + border) ^ -1
  * life
  * syntax.decoration
  * (":" * Cg(rest, "text")) ^ -1

local shape = keyword("participant", "actor", "boundary", "control", "entity", "database", "collections", "queue")
local order = (keyword("order") * gap * P("-") ^ -1 * patterns.digits) ^ -1
local feature = (#syntax.stereotype * (syntax.stereotype * gap) ^ 1 * -keyword("order") * code / 0) ^ -1
local declaration = Cg(declared, "party") * Cg(C(gap * feature * ornaments * order * ornaments), "decoration")
local note = parallel * (P("/") * gap) ^ -1 * keyword("note", "hnote", "rnote") * ornaments
local colours = (gap * syntax.colour) ^ 0 * gap
local operator = keyword("alt", "opt", "loop", "par2", "par", "break", "critical", "group", "partition")
local reference = parallel * keyword("ref") * colours * keyword("over") * gap * Cg(parties, "parties") * ornaments

local sequence = { description = "a sequence diagram" }

sequence.grammar = patterns.choice({
  lpeg.Cmt(statement("message", message), function(_, _, found)
    local has_head = (found.left .. found.right):find("[<>/\\xX]")
    return has_head and (found.from or found.to) and true, found
  end),
  statement("participant", Cg(C(shape), "shape") * gap * declaration),
  statement("participant", Cg(C(shape), "shape") * gap * declaration * "[" * syntax.until_line("]" * finish, "]")),
  statement(
    "participant",
    keyword("create") * flag("created") * gap * (Cg(C(shape), "shape") * blank) ^ -1 * declaration
  ),
  statement(
    "life",
    Cg(C(keyword("activate", "deactivate", "destroy")), "life") * gap * Cg(party, "party") ^ -1 * ornaments
  ),
  statement("life", Cg(party, "party") * gap * Cg(C(P("++") + "--"), "life") * ornaments),
  statement("return", parallel * anchor * keyword("return") * colours * Cg(rest, "text")),
  statement("style", keyword("box") * P(1) ^ 0 + keyword("end box")),
  statement("open", parallel * Cg(C(operator), "operator") * colours * Cg(rest, "text")),
  statement("divide", parallel * keyword("else", "also") * colours * Cg(rest, "text")),
  statement("close", (keyword("end") - keyword("end note", "end hnote", "end rnote") + "end" * operator) * P(1) ^ 0),
  statement("note", note * (keyword("across", "accross") * flag("parties", {})) * syntax.note_text),
  statement(
    "note",
    note * (syntax.side + keyword("over")) * gap * keyword("of") ^ -1 * gap * Cg(parties, "parties") * syntax.note_text
  ),
  statement("note", note * syntax.side ^ -1 * syntax.note_text),
  statement("reference", reference * ":" * Cg(rest, "text")),
  statement("reference", reference * syntax.until_line(keyword("end ref", "end") * finish, "end ref")),
  statement("participant", #(quoted * alias) / 0 * declaration),
  statement("autonumber", keyword("autonumber") * gap * Cg(rest, "text")),
  statement("autoactivate", keyword("autoactivate") * gap * Cg(rest, "text")),
  statement("spacer", (P("==") + "..." + "…" + "||" + "{" * patterns.letter ^ 1 * "}" * gap * "<->") * P(1) ^ 0),
})

sequence.distinctive = strings.set("life return open reference autonumber")

-- PlantUML has no keyword for these operators, so authors write them as the title of a group.
local GROUP_OPERATORS = strings.set("alt opt loop par break critical neg assert strict seq ignore consider")
local SYNONYMS = { par2 = "par", partition = "group" }

local handlers = {}
sequence.handlers = handlers

local function declare(state, mention, line)
  local is_new = not state.builder.lifelines[mention.id]
  local label = mention.label or is_new and mention.id
  return state.builder:lifeline(mention.id, line, label and markup.label(label) or nil)
end

local function lifeline_of(state, mention, line)
  local lifeline = declare(state, mention, line)
  state.linked[lifeline] = true
  return lifeline
end

local function lifelines_of(state, found)
  local lifelines = weft.list(found.parties):collect(function(mention)
    return lifeline_of(state, mention, found.line)
  end)
  return lifelines:asSet()
end

function handlers.participant(state, found)
  if found.text then
    found.party.label = found.text:gsub("^=+", ""):gsub("\n=+", "\n")
  end
  local lifeline = declare(state, found.party, found.line)
  lifeline.actor = (found.shape or ""):lower() == "actor" or lifeline.actor or nil
  local written = found.decoration:gsub("#.*<<", "<<"):gsub("%f[%w]order%s+%-?%d+", ""):gsub("[#$[][^<>]*$", "")
  state.document:stereotype(lifeline, labels.stereotypes(written), found.line)
  state.created = found.created and lifeline or state.created
end

-- `calls` holds the messages whose activations are open; `return` answers the innermost.
local function activate(state)
  state.calls[#state.calls + 1] = state.previous
end

local function deactivate(state)
  state.calls[#state.calls] = nil
end

function handlers.life(state, found)
  local event = found.life:lower()
  local lifeline = found.party and lifeline_of(state, found.party, found.line)
  if event == "activate" or event == "++" then
    activate(state)
  elseif event ~= "destroy" then
    deactivate(state)
  elseif state.previous and state.previous.receiver == lifeline and state.previous.sort == "synchCall" then
    state.previous.sort = state.previous.name and "synchCall" or "deleteMessage"
  end
end

local function next_number(state)
  local counter = state.counter
  if counter and not counter.stopped then
    local number = table.concat(counter, ".")
    counter[#counter] = counter[#counter] + counter.step
    return number
  end
end

local function send(state, features, found)
  features.number = next_number(state)
  local label = markup.label(found.text):gsub("%%autonumber%%", features.number or "")
  state.previous = state.builder:message(features, label, found.line)
  state.document:stereotype(state.previous, syntax.stereotypes(found.decoration), found.line)
end

local function sort_of(state, found, head, receiver)
  if found.life:find("**", 1, true) or receiver and receiver == state.created then
    return "createMessage"
  elseif #found.dashes + #(found.more_dashes or "") > 1 then
    return "reply"
  elseif found.life:find("!!", 1, true) then
    return "deleteMessage"
  end
  return head:find("([<>/\\])%1") and "asynchCall" or "synchCall"
end

function handlers.message(state, found)
  local leftwards = not found.right:find("[>/\\]") and found.left:find(found.right == "" and "[</\\xX]" or "[</\\]")
  local head = leftwards and found.left or found.right
  local near = found.from and lifeline_of(state, found.from, found.line)
  local sort
  for _, mention in ipairs(found.to or { false }) do
    local sender, receiver = near, mention and lifeline_of(state, mention, found.line) or nil
    if leftwards then
      sender, receiver = receiver, sender
    end
    sort = sort_of(state, found, head, receiver)
    send(state, {
      sender = sender,
      -- A cross at the head marks a lost message.
      receiver = not head:find("[xX]") and receiver or nil,
      sort = sort,
      hidden = found.style and found.style:lower():find("hidden") and true,
    }, found)
  end
  state.created = nil
  for event in found.life:gmatch("[+-][+-]") do
    (event == "++" and activate or deactivate)(state)
  end
  if state.autoactivate and found.life == "" and not head:find("[xX]") then
    (sort == "reply" and deactivate or activate)(state)
  end
end

handlers["return"] = function(state, found)
  local call = table.remove(state.calls)
    or state.previous
    or weft.raise("diagram/misplaced", found.line, "'return' follows no message")
  found.decoration = ""
  send(state, { sender = call.receiver, receiver = call.sender, sort = "reply" }, found)
end

function handlers.open(state, found)
  local written, label = found.operator:lower(), markup.label(found.text)
  local kind = SYNONYMS[written] or written
  local title, after = label:match("^(%a*)%s*(.*)")
  title = title:lower()
  local is_operator = title == "neg" or after == "" or after:find("^[[({<]")
  if kind == "group" and GROUP_OPERATORS[title] and is_operator then
    kind, label = title, after
  end
  local filtered = (kind == "ignore" or kind == "consider") and label:gsub("^[][{}%s]+", ""):gsub("[]}]", "")
  local fragment = state.builder:open(written, kind, filtered and "" or label, found.line)
  for message_name in (filtered or ""):gmatch("[^,]+") do
    fragment.messages:add(strings.trim(message_name))
  end
end

function handlers.divide(state, found)
  state.builder:divide("else", markup.label(found.text), found.line)
end

function handlers.close(state, found)
  state.builder:close(found.line)
end

function handlers.note(state, found)
  state.builder:note(markup.text(found.text), found.parties and lifelines_of(state, found), found.line)
end

function handlers.reference(state, found)
  state.builder:reference(markup.label(found.text), lifelines_of(state, found), found.line)
end

function handlers.autonumber(state, found)
  local command, argument = found.text:lower():gsub('".*', ""):match("^(%a*)%s*(.*)")
  local counter = command ~= "" and state.counter or { 1, step = 1 }
  if command == "" then
    local start, step = argument:match("^(%S*)%s*(%d*)")
    for level, number in ipairs(strings.matches(start, "%d+")) do
      counter[level] = tonumber(number)
    end
    counter.step = tonumber(step) or 1
  elseif command == "inc" then
    local level = argument:find("^%a") and argument:byte() - ("a"):byte() + 1 or math.max(#counter - 1, 1)
    for index = level, #counter do
      counter[index] = index == level and counter[index] + 1 or 1
    end
  else
    counter.stopped, counter.step = command == "stop", tonumber(argument:match("^%d+") or "") or counter.step
  end
  state.counter = counter
end

function handlers.autoactivate(state, found)
  state.autoactivate = found.text:lower() ~= "off"
end

function handlers.unlinked(state)
  state.hides_unlinked = true
end

function sequence.start(document, where)
  return { document = document, builder = Interaction.new(document, where), calls = {}, linked = {} }
end

function sequence.finish(state)
  local frame = state.builder:unclosed()
  if frame then
    weft.report("diagram/unclosed", frame.where, "'%s' has no 'end'; it runs to the end of the diagram", frame.keyword)
  end
  if state.hides_unlinked then
    for _, lifeline in ipairs(state.builder.diagram.lifelines) do
      state.document.model.uncounted[lifeline] = not state.linked[lifeline] or nil
    end
  end
  return state.builder.diagram
end

return sequence
