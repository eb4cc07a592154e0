-- PlantUML class diagrams, as far as sequence diagrams need them: classes, their stereotypes and operations, and what
-- extends what. A lifeline inherits its class's variability, and a call may land in a subclass.
local lpeg = require("lpeg")
local markup = require("transforms.notations.diagrams.plantuml.reader.markup")
local patterns = require("transforms.notations.diagrams.common.patterns")
local strings = require("weft.strings")
local syntax = require("transforms.notations.diagrams.plantuml.reader.syntax")
local text = require("transforms.notations.diagrams.common.text")

local P, S, C, Cg, Ct = lpeg.P, lpeg.S, lpeg.C, lpeg.Cg, lpeg.Ct
local keyword, statement = patterns.keyword, patterns.statement
local gap, rest, quoted = patterns.gap, patterns.rest, syntax.quoted

local code = C(patterns.letter ^ 1 * ((P(".") + "::") * patterns.letter ^ 1) ^ 0 - syntax.quote)
local name = quoted + code
local generics = (gap * -P("<<") * P({ "<" * ((1 - S("<>")) + "<" * (1 - S("<>")) ^ 0 * ">") ^ 0 * ">" })) ^ -1
local identity = Cg(name, "label") * gap * keyword("as") * gap * Cg(name, "id") + Cg(name, "id")
local general = (keyword("extends", "implements") + ",") * gap * name * generics * syntax.ornaments
local kind = keyword("abstract class", "abstract", "class", "interface", "enum")
  + keyword("entity", "struct", "protocol", "record", "dataclass")
local declaration = S("+#~-") ^ -1
  * Cg(C(kind), "word")
  * gap
  * identity
  * generics
  * syntax.decoration
  * Cg(Ct(general ^ 0), "generals")
local role = gap * (quoted / 0 * gap) ^ -1
local head = P("<|") + "|>" + S("<>*o#x+^{}|")
local relation = Cg(name, "left")
  * role
  * Cg(C(head ^ -2 * (syntax.shaft + P("=") ^ 1) * (head - patterns.letter ^ 2) ^ -2), "arrow")
  * role
  * Cg(name, "right")
local note = keyword("note") * syntax.ornaments

local classes = { description = "a class diagram", distinctive = strings.set("class") }

classes.grammar = patterns.choice({
  statement("class", declaration * ("{" * gap * "}") ^ -1),
  statement("class", declaration * "{" * syntax.until_line("}" * patterns.finish, "}")),
  statement("relation", relation * P(1) ^ 0),
  statement("note", note * Cg(quoted, "text") * P(1) ^ 0),
  statement("note", note * syntax.side * gap * keyword("of") * gap * Cg(name, "id") * syntax.note_text),
  statement("note", note * (1 - P(":")) ^ 0 * syntax.note_text),
  statement("style", keyword("package", "namespace", "together") * P(1) ^ 0 + "}"),
  statement("member", Cg(name, "id") * gap * ":" * Cg(rest, "text")),
})

local handlers = {}
classes.handlers = handlers

local function class_named(state, id, line)
  if not state.named[id] then
    state.named[id] = state.document:create("Class", { id = id, name = markup.label(id:match("[^.:]*$")) }, line)
    state.document.root.classes:add(state.named[id])
  end
  return state.named[id]
end

local function add_operations(state, class, found)
  for member in (found.text or ""):gmatch("[^\n]+") do
    local operation = member:match("%f[%w_]([%a_][%w_]*) ?%(")
    if operation then
      local abstract = member:find("{abstract}", 1, true) ~= nil or found.word == "interface"
      class.operations:add(state.document:create("Operation", { name = operation, abstract = abstract }, found.line))
    end
  end
end

local function specialise(class, general_class)
  if class ~= general_class then
    class.generals:add(general_class)
  end
end

function handlers.class(state, found)
  local class = class_named(state, found.id, found.line)
  found.word = found.word:lower()
  class.name = found.label and markup.label(found.label) or class.name
  class.abstract = found.word:find("^abstract") ~= nil or found.word == "interface"
  state.document:stereotype(class, syntax.stereotypes(found.decoration), found.line)
  add_operations(state, class, found)
  for _, id in ipairs(found.generals) do
    specialise(class, class_named(state, id, found.line))
  end
end

function handlers.member(state, found)
  add_operations(state, class_named(state, found.id, found.line), found)
end

function handlers.relation(state, found)
  local upwards = text.finds_any(found.arrow, { "|>$", "%^$" })
  if upwards or text.finds_any(found.arrow, { "^<|", "^%^" }) then
    local below, above = class_named(state, found.left, found.line), class_named(state, found.right, found.line)
    if not upwards then
      below, above = above, below
    end
    specialise(below, above)
  end
end

function handlers.note(state, found)
  state.document:note(state.named[found.id or ""] or state.document.root, markup.text(found.text), found.line)
end

-- Associations, layout and the rest of a class diagram have no bearing on tests.
function handlers.unknown() end

function classes.start(document)
  return { document = document, named = {} }
end

function classes.finish() end

return classes
