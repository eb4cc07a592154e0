-- Writes the activities of a behaviour model as PlantUML, one block each.
local annotations = require("transforms.models.behaviour.annotations")
local captions = require("transforms.notations.diagrams.plantuml.writer.captions")
local diagrams = require("transforms.models.behaviour.diagrams")
local read_graph = require("transforms.notations.diagrams.plantuml.writer.graph")
local read_outline = require("transforms.notations.diagrams.plantuml.writer.outline")
local strings = require("weft.strings")
local weft = require("weft")

-- A connector's name is one character.
local LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
local FIRST_IDEOGRAPH = 0x4E00

local writers = {}

local function put(page, format, ...)
  page.stream:write(("  "):rep(page.depth), format:format(...), "\n")
end

local function put_block(page, items, indent)
  page.depth = page.depth + indent
  for _, item in ipairs(items) do
    writers[item.kind](page, item)
  end
  page.depth = page.depth - indent
end

local function put_lane(page, partition)
  local lane = page.has_lanes and captions.named(partition, annotations.participant(partition)):gsub("|", "<U+007C>")
  if lane ~= page.lane then
    page.lane = lane
    put(page, "|%s|", lane == "" and " " or lane)
  end
end

local function connector(page, vertex)
  if not page.connectors[vertex] then
    local number = #page.connectors + 1
    page.connectors[number] = vertex
    page.connectors[vertex] = number <= #LETTERS and LETTERS:sub(number, number) or utf8.char(FIRST_IDEOGRAPH + number)
  end
  return page.connectors[vertex]
end

function writers.landing(page, item)
  if page.jumped[item.vertex] then
    put(page, "(%s)", connector(page, item.vertex))
    if item.vertex.kind == "join" then
      put(page, "note right: <<join>>")
    end
  end
  for _ = 1, item.repeats do
    put(page, "repeat")
    page.depth = page.depth + 1
  end
end

function writers.jump(page, item)
  put(page, "(%s)", connector(page, item.vertex))
  put(page, "detach")
end

for kind, keyword in pairs({ final = "stop", flowFinal = "end", ["break"] = "break" }) do
  writers[kind] = function(page)
    put(page, keyword)
  end
end

function writers.action(page, item)
  local action = item.vertex.object
  put_lane(page, action.partition)
  put(page, ":%s;", captions.action(action))
  local notes = captions.notes(action)
  if #notes > 0 then
    put(page, "note right: %s", table.concat(notes, "\\n"))
  end
end

function writers.arrow(page, item)
  local guard = captions.guard(item.arc.object, "true")
  if guard ~= "true" then
    put(page, "-> [%s];", guard)
  elseif strings.squeeze(item.arc.object.name) then
    put(page, "-> %s;", captions.line(item.arc.object.name))
  end
end

local function answer(item, index)
  return captions.guard(item.vertex.arcs[index].object, "[]")
end

-- An edge that has a name and no guard is told from its neighbours by that name.
local function put_name(page, item, index)
  local edge = item.vertex.arcs[index].object
  if edge and not edge.guard and strings.squeeze(edge.name) then
    put(page, "-> %s;", captions.line(edge.name))
  end
end

-- Not a switch, in which older versions of PlantUML allow no detach.
function writers.decision(page, item)
  for index, branch in ipairs(item.branches) do
    if index == 1 then
      put(page, "if (%s) then (%s)", captions.named(item.vertex.object), answer(item, 1))
    else
      put(page, index < #item.branches and "elseif () then (%s)" or "else (%s)", answer(item, index))
    end
    put_name(page, item, index)
    put_block(page, branch, 1)
  end
  put(page, "endif")
end

writers["while"] = function(page, item)
  put(page, "while (%s) is (%s)", captions.named(item.vertex.object), answer(item, 1))
  put_name(page, item, 1)
  put_block(page, item.branches[1], 1)
  put(page, "endwhile (%s)", answer(item, 2))
  put_name(page, item, 2)
end

function writers.repeatwhile(page, item)
  page.depth = page.depth - 1
  put(page, "repeat while (%s) is (%s) not (%s)", captions.named(item.vertex.object), answer(item, 1), answer(item, 2))
  put_name(page, item, 2)
end

function writers.fork(page, item)
  for index, branch in ipairs(item.branches) do
    put(page, index == 1 and "fork" or "fork again")
    put_block(page, branch, 1)
  end
  put(page, "end fork")
end

local function put_legend(page, activity)
  local constraints = captions.notes(activity:eContainer() or activity):select(function(line)
    return line:find("^<<") ~= nil
  end)
  local lines = captions.notes(activity):union(constraints):asSet()
  for _, kind in ipairs({ "precondition", "postcondition" }) do
    for _, condition in ipairs(activity[kind .. "s"]) do
      lines:add(("%s: %s"):format(kind, captions.line(condition)))
    end
  end
  if #lines > 0 then
    put(page, "legend\n%s\nendlegend", (lines:join("\n"):gsub("([Ee][Nn][Dd] ?)[Ll]", "%1<U+006C>")))
  end
end

local function put_activity(stream, activity)
  local vertices = read_graph(activity)
  local items, jumped = read_outline(vertices)
  local actions = weft.list(vertices):select(function(vertex)
    return vertex.kind == "action"
  end)
  local page = { stream = stream, depth = 0, jumped = jumped, connectors = {}, lane = false }
  page.has_lanes = actions:exists(function(vertex)
    return vertex.object.partition ~= nil
  end)
  put(page, "@startuml\ntitle %s", captions.line(diagrams.title(activity)))
  put_lane(page, actions[1] and actions[1].object.partition)
  put(page, "start")
  put_block(page, items, 0)
  put_legend(page, activity)
  put(page, "@enduml")
end

---@param model weft.Model
---@param stream weft.Stream
return function(model, stream)
  local all = model:all("behaviour.Diagram")
  local activities = all:selectByKind("behaviour.Activity")
  if #activities == 0 then
    local hint = #all > 0 and "; weft tests --activity FILE.puml derives one from a sequence diagram" or ""
    local message = "only activities are written as PlantUML, and there is none here%s"
    weft.raise("format/unsuitable", model.path, message, hint)
  end
  for _, diagram in ipairs(all) do
    if not diagram:isKindOf("behaviour.Activity") then
      local message = "skipped '%s': only activities are written as PlantUML"
      weft.report("format/left-out", diagram, message, diagrams.title(diagram))
    end
  end
  for index, activity in ipairs(activities) do
    stream:write(index > 1 and "\n" or "")
    put_activity(stream, activity)
  end
end
