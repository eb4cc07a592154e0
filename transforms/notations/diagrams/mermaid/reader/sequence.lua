-- Mermaid sequence diagrams.
local Interaction = require("transforms.notations.diagrams.common.interaction")
local lpeg = require("lpeg")
local markup = require("transforms.notations.diagrams.mermaid.reader.markup")
local patterns = require("transforms.notations.diagrams.common.patterns")
local strings = require("weft.strings")
local text = require("transforms.notations.diagrams.common.text")
local weft = require("weft")

local P, S, C, Cg, Ct = lpeg.P, lpeg.S, lpeg.C, lpeg.Cg, lpeg.Ct
local keyword, statement, flag, before = patterns.keyword, patterns.statement, patterns.flag, patterns.before
local gap, blank, rest, finish = patterns.gap, patterns.blank, patterns.rest, patterns.finish

local dashes = Cg(C(P("-") * P("-") ^ -1), "dashes")
local half_head = P("|\\") + "|/" + "\\\\" + "//"
local pointed = P("<<") ^ -1 * dashes * Cg(C(">" * P(">") ^ -1 + ")" + half_head), "head")
  + Cg(C(P("/|") + "\\|" + "//" + "\\\\"), "head") * dashes * flag("leftwards")
local crossed = dashes * Cg(C(S("xX")), "head")
local centre = (gap * "()") ^ -1

local function message(arrow)
  return Cg(C((1 - (centre * arrow + ":")) ^ 1) / strings.trim, "from")
    * centre
    * arrow
    * centre
    * gap
    * S("+-") ^ -1
    * Cg(C((1 - P(":")) ^ 1) / strings.trim, "to")
    * (":" * Cg(rest, "text")) ^ -1
end

local alias = blank * keyword("as") * blank
local settings = "@{" * Cg(before("}"), "settings") * "}"
local participant = (keyword("create") * blank * flag("created")) ^ -1
  * Cg(C(keyword("participant", "actor")), "shape")
  * blank
  * -(pointed + crossed)
  * Cg(before(alias + "@{") / strings.trim, "id")
  * settings ^ -1
  * (alias * Cg(rest, "text")) ^ -1
local mention = before(S(",:")) / strings.trim
local names = Ct(mention * ("," * mention) ^ 0)

-- A keyword that an arrow follows is a participant's name.
local function command(...)
  return Cg(C(keyword(...)), "word") * -(gap * (pointed + crossed)) * -P("-")
end

local grammar = patterns.choice({
  statement("participant", participant),
  statement(
    "open",
    command("loop", "alt", "opt", "par_over", "par", "critical", "break", "rect", "box") * Cg(rest, "text")
  ),
  statement("divide", command("else", "and", "option") * Cg(rest, "text")),
  statement("close", keyword("end") * (gap * (P("%%") + "#") * P(1) ^ 0 + finish)),
  statement(
    "note",
    keyword("note") * blank * keyword("left of", "right of", "over") * Cg(names, "names") * ":" * Cg(rest, "text")
  ),
  statement("title", command("title") * P(":") ^ -1 * Cg(rest, "text")),
  statement("autonumber", command("autonumber") * Cg(rest, "text")),
  statement("destroy", command("destroy") * Cg(rest / strings.trim, "id")),
  statement("message", message(pointed)),
  statement("layout", command("activate", "deactivate", "links", "link", "properties", "details") * P(1) ^ 0),
  statement("message", message(crossed)),
})

local OPERATORS = { par_over = "par", rect = false, box = false }

local handlers = {}

function handlers.participant(state, found, line)
  local function setting(key)
    return (found.settings or ""):match("%f[%w]" .. key .. "[\"']?%s*:%s*[\"']?([^\"',]*)")
  end
  local label = text.present(markup.label(found.text or setting("alias")):gsub('^"(.*)"$', "%1"))
  local lifeline = state.builder:lifeline(found.id, line, label)
  lifeline.actor = found.shape:lower() == "actor" or setting("type") == "actor" or nil
  state.created = found.created and lifeline or state.created
end

function handlers.open(state, found, line)
  local word = found.word:lower()
  state.builder:open(word, OPERATORS[word] == nil and word or OPERATORS[word] or nil, markup.label(found.text), line)
end

function handlers.divide(state, found, line)
  state.builder:divide(found.word:lower(), markup.label(found.text), line)
end

function handlers.close(state, _, line)
  state.builder:close(line)
end

function handlers.note(state, found, line)
  local lifelines = weft.list(found.names):collect(function(id)
    return state.builder:lifeline(id, line)
  end)
  state.builder:note(markup.text(found.text), lifelines, line)
end

function handlers.title(state, found)
  state.builder.diagram.name = markup.label(found.text)
end

function handlers.autonumber(state, found)
  local start, step = found.text:match("([%d.]+)%s*([%d.]*)")
  state.number = not found.text:find("off") and (tonumber(start) or 1)
  state.step = tonumber(step) or 1
end

function handlers.destroy(state, found)
  state.destroyed = state.builder.lifelines[found.id]
end

function handlers.layout() end

local function sort_of(state, found, receiver)
  if receiver == state.created then
    return "createMessage"
  elseif found.dashes == "--" and found.head ~= ")" then
    return "reply"
  elseif receiver == state.destroyed then
    return "deleteMessage"
  end
  return found.head:find("[)xX]") and "asynchCall" or "synchCall"
end

function handlers.message(state, found, line)
  local sender, receiver = state.builder:lifeline(found.from, line), state.builder:lifeline(found.to, line)
  if found.leftwards then
    sender, receiver = receiver, sender
  end
  local features = { sender = sender, receiver = receiver, sort = sort_of(state, found, receiver) }
  if state.number then
    features.number, state.number = ("%.10g"):format(state.number), state.number + state.step
  end
  state.builder:message(features, markup.label(found.text), line)
  state.created, state.destroyed = nil, nil
end

-- A semicolon ends a statement, unless it ends an entity code or what follows it is no statement.
local function statements_in(content)
  local pieces = {}
  for piece in (content:gsub("([#&]%w+);", "%1\1") .. ";"):gmatch("([^;]*);") do
    piece = piece:gsub("\1", ";")
    if #pieces == 0 or grammar:match(strings.trim(piece)) then
      pieces[#pieces + 1] = { piece }
    elseif piece:find("%S") then
      table.insert(pieces[#pieces], piece)
    end
  end
  for index, parts in ipairs(pieces) do
    pieces[index] = strings.trim(table.concat(parts, ";"))
  end
  return pieces
end

---@param document common.Document
---@param lines common.Line[]
---@param where weft.Position
---@return weft.Object
return function(document, lines, where)
  local state = { builder = Interaction.new(document, where) }
  for _, line in ipairs(lines) do
    for _, content in ipairs(line.text:find(";", 1, true) and statements_in(line.text) or { line.text }) do
      local found = not content:find("^#") and grammar:match(content)
      if found then
        handlers[found.kind](state, found, line)
      elseif content:find("^[^#]") then
        document:skip(line, "a sequence diagram")
      end
    end
  end
  local frame = state.builder:unclosed()
  if frame then
    weft.raise("diagram/unclosed", frame.where, "'%s' is never closed by 'end'", frame.keyword)
  end
  return state.builder.diagram
end
