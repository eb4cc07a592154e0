-- Whether connected shapes are an activity, a state diagram or neither. docs/drawio.md states these rules.
local strings = require("weft.strings")
local text = require("transforms.notations.diagrams.common.text")
local words = require("transforms.notations.diagrams.drawio.words")

local kinds = {}

local FOREIGN = strings.set("structure picture actor store text")
local CONTROLS = strings.set("start stop cross decision bar point history")
local RELATIONS = { "^ER", "^diamond", "^halfCircle", "^circlePlus" }
local DEPENDENCIES = strings.set("include includes extend extends use uses import realize implements")

local function is_relation(link)
  local head, tail = link.line.head, link.line.tail
  if not head or text.finds_any(head, RELATIONS) or tail and text.finds_any(tail, RELATIONS) then
    return true
  end
  return DEPENDENCIES[link.label:lower():gsub("%A", "")] or link.label:find("[01]%.%.[1*n]")
end

local function tally(part, ins, outs)
  local seen = setmetatable({}, {
    __index = function()
      return 0
    end,
  })
  local function count(name, condition)
    seen[name] = seen[name] + (condition and 1 or 0)
  end
  for _, node in ipairs(part.nodes) do
    local form, leaving = node.form, outs[node] or {}
    count("foreign", FOREIGN[form])
    count("plain", not CONTROLS[form])
    count("named", not CONTROLS[form] and node.label ~= "")
    count("round", form == "round" or form == "box" and node.style.rounded == "1")
    count("ends", (form == "start" or form == "stop") and not node.is_guessed)
    count("ends", form == "terminal" and not ins[node])
    count("guessed " .. form, node.is_guessed and node.width <= 60)
    count("decisions", form == "decision" and leaving[2] and ins[node])
    count("states", form == "state" or form == "history")
    count("blank", form == "point" and node.shape ~= "waypoint" and node.shape)
    count("automaton", node.shape == "doubleellipse")
    count("lanes", node.lane)
  end
  for _, link in ipairs(part.links) do
    local is_plain = link.from and link.to and not CONTROLS[link.from.form]
    count("relations", is_relation(link))
    count("headless", not link.line.head)
    count("moves", is_plain)
    count("events", is_plain and link.label ~= "" and not words.is_answer(link.label))
    count("answers", words.is_answer(link.label))
    count("automaton", link.from == link.to or not link.from or link.label:find("%] ?/"))
  end
  return seen
end

---@param part { nodes: drawio.Cell[], links: table[] }
---@param named "activity"|"state"|"other"|nil what its title, page or file calls it
---@param ins table<drawio.Cell, table[]>
---@param outs table<drawio.Cell, table[]>
---@return "activity"|"state"|"piece"|nil kind a piece could be part of either, and shows no sign of being one
function kinds.of(part, named, ins, outs)
  local seen = tally(part, ins, outs)
  local is_marked = seen.ends > 0 or seen.states > 0
  local has_questions = seen.decisions > 0 and seen.answers > 1
  local share = is_marked and 0.5 or 0.3
  local is_bare_flow = seen.ends > 1 and seen.foreign == 0 and seen.relations == seen.headless
  local is_blank = seen.named * 2 <= seen.plain and (seen.plain > 0 or seen.decisions == 0)
    or seen.blank > seen.named + 3
  if is_blank or seen.relations > #part.links * share and not is_bare_flow then
    return nil
  elseif seen.foreign > #part.nodes * share and not has_questions then
    return nil
  end
  local has_events = seen.events * 2 >= seen.moves and seen.events > 0
  local is_automaton = has_events and seen.automaton > 0 and seen.round >= seen.plain and seen.plain > 1
  local is_flow = seen.decisions > 0 or seen.answers > 1 or seen["guessed start"] == 1 and seen["guessed stop"] > 0
  local is_named = named == "activity" or named == "state"
  local has_states = has_events and seen.lanes == 0 and seen.answers < seen.events
  if named == "other" and not (is_marked and seen.foreign == 0 or has_questions) then
    return "piece"
  elseif is_named and (is_marked or is_flow or #part.links > 1) then
    local is_flowchart = has_questions and seen.events == 0
    has_states = named == "state" and not is_flowchart
  elseif not (is_marked or is_flow or is_automaton) then
    return "piece"
  end
  return (seen.states > 0 or has_states) and "state" or "activity"
end

return kinds
