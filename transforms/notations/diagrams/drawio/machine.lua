-- Builds the state machine of a figure.
local Sets = require("transforms.notations.diagrams.drawio.sets")
local Statechart = require("transforms.notations.diagrams.common.statechart")
local links = require("transforms.notations.diagrams.drawio.links")
local tables = require("weft.tables")
local text = require("transforms.notations.diagrams.common.text")
local weft = require("weft")
local words = require("transforms.notations.diagrams.drawio.words")

local machine = {}

local KINDS = { start = "initial", stop = "final", decision = "choice", point = "junction", destroy = "terminate" }

---@param figure drawio.Figure
---@return drawio.Cell[] steps what a note can be about
function machine.steps(figure)
  local states = figure.nodes:reject(function(node)
    return KINDS[node.form] ~= nil or node.form == "bar"
  end)
  return states:union(figure.links:collect("line"):asSet())
end

local function kind_of(node, ins, outs)
  if node.form == "bar" then
    return ins and ins[2] and "join" or "fork"
  elseif node.form == "cross" then
    return outs and "junction" or "final"
  elseif node.form == "decision" and not outs then
    return "state"
  end
  return node.history or KINDS[node.form] or "state"
end

-- The name may run over lines, up to the first that says what the state does.
local function describe(chart, vertex, node)
  local name, is_named = {}, false
  for line in node.label:gmatch("[^\n]+") do
    if name[1] and not chart:behaviours(vertex, line, node.where)[1] then
      is_named = true
    elseif is_named then
      chart:note(vertex, line, node.where)
    else
      name[#name + 1] = line
    end
  end
  vertex.id, vertex.label = node.id, name[1] and table.concat(name, " ") or "unnamed state"
  chart:describe(vertex, node.body or "", node.where)
end

local function is_start(node)
  return node.form == "start"
end

-- A shape that no arrow touches is a composite state too, if it holds an initial state and the machine has another.
local function add_composites(figure)
  local starts = figure.nodes:select(is_start)
  local first = starts:sortBy(function(start)
    return start.holder and -(start.holder.right - start.holder.left) or -math.huge
  end)[1]
  for _, start in ipairs(starts) do
    local holder = start.holder
    local is_unlinked = holder and not (holder.is_linked or holder.is_backdrop)
    if is_unlinked and holder ~= first.holder and holder.label ~= "" then
      holder.is_linked = true
      figure.nodes:add(holder)
    end
  end
  local is_own = tables.set(figure.nodes)
  for _, node in ipairs(figure.nodes) do
    local holder, depth = node.holder, 0
    while holder and not is_own[holder] and depth < 200 do
      holder, depth = holder.holder, depth + 1
    end
    node.outer = is_own[holder] and holder or nil
  end
end

-- A state has a region for each initial state in it, with the states that are connected to that.
local function regions_of(members, sets)
  local function has_start(part)
    return part:exists(is_start)
  end
  local parts = sets:split(members)
  local regions = parts:select(has_start)
  if #regions < 2 then
    return { members }
  end
  regions[1]:addAll(parts:reject(has_start):flatten())
  return regions
end

local function add_vertices(state, members)
  local chart = state.chart
  for _, node in ipairs(members) do
    local kind = state.members[node] and "state" or kind_of(node, state.ins[node], state.outs[node])
    local vertex = chart:add(kind, chart.open[#chart.open], node.where)
    node.vertex = vertex
    if kind == "state" then
      describe(chart, vertex, node)
    elseif kind == "choice" then
      vertex.label = text.join_lines(node.label)
    end
    weft.list(vertex.notes):addAll(node.notes or {})
    if state.members[node] then
      chart:enter(vertex, node.where)
      for at, region in ipairs(regions_of(state.members[node], state.sets)) do
        if at > 1 then
          chart:divide()
        end
        add_vertices(state, region)
      end
      chart:leave(node.where)
    end
  end
end

local function add_transition(chart, source, target, link)
  local label = link.label
  -- A "yes" means nothing without its question.
  if source.kind == "choice" and source.label ~= "" and words.is_answer(label) and text.unbracket(label) ~= "else" then
    label = ("[%s%s %s]"):format(source.label, source.label:find("%?$") and "" or ":", text.unbracket(label))
  end
  chart:transition(source, target, label, link.line.where).notes = link.line.notes or {}
end

---@param document common.Document
---@param figure drawio.Figure
---@return weft.Object
function machine.build(document, figure)
  add_composites(figure)
  local chart = Statechart.new(document, figure.where)
  local state = { chart = chart, sets = Sets.new() }
  state.ins, state.outs = links.count(figure.links)
  state.members = figure.nodes:groupBy(function(node)
    return node.outer or figure
  end)
  for _, link in ipairs(figure.links) do
    if link.from and link.to and link.from.outer == link.to.outer then
      state.sets:join(link.from, link.to)
    end
  end
  add_vertices(state, state.members[figure] or {})
  for _, link in ipairs(figure.links) do
    -- An arrow from outside to a composite state's initial dot means that state.
    local target = link.to and link.to.form == "start" and link.to.outer or link.to
    local from, to = link.from and link.from.vertex, target and target.vertex
    if from and to then
      add_transition(chart, from, to, link)
      if link.line.is_two_way then
        add_transition(chart, to, from, link)
      end
    elseif from or figure.has_start then
      figure:omit("arrow", link.line, from and "leads to no state" or "comes from no state")
    else
      add_transition(chart, chart:special("initial", link.line.where), to, link)
    end
  end
  return chart:finish()
end

return machine
