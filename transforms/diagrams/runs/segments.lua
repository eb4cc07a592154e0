-- A flow machine read into plain tables, as the graph on which runs are searched for.
--
-- A segment is one move of the machine and all the steps after it, up to the next point at which another way enters or
-- leaves. Those points are the graph's nodes, and the segments its edges. So a segment has at most one branch, which
-- comes before its steps, and a search pays for decisions but not for the steps between them. A run is a path of
-- segments from the start. Unless the flow is a state diagram's ("reactive"), all its ends are one node.
local flows = require("transforms.models.flow")
local walks = require("transforms.lib.graph")
local weft = require("weft")

---@class runs.Label the features of a flow.Step or flow.Branch
---@field object weft.Object? none for a step that is not drawn
---@field parts weft.Object[] the labels that it counts as
---@field closing boolean? the step says that nothing further happens
---@field is_decided boolean? the branch is not one that features alone decide
---@field [string] any

---@class runs.Node
---@field index integer a segment leads to a higher one unless it closes a cycle
---@field name string
---@field final boolean
---@field outgoing runs.Segment[]
---@field incoming runs.Segment[]

---@class runs.Segment
---@field source runs.Node
---@field target runs.Node
---@field branch runs.Label?
---@field steps runs.Label[]
---@field guards string[] as the tester reads them
---@field case string? tells it from ways of its decision that have the same guard
---@field condition string? the products that have it
---@field repeated boolean it recurs from an earlier round of a bounded loop

---@class runs.Graph
---@field flow weft.Object
---@field reactive boolean
---@field start runs.Node
---@field nodes runs.Node[]
---@field segments runs.Segment[] in the order of their sources
---@field conditions string[] the different ones of its segments
---@field dominance fun(): graph.Dominance among nodes and segments alike

local segments = {}

local NONE = {}
local PLACE = { "origin", "element", "file", "line" }
local STEP = { "action", "expected", "stated", "opaque", "sender", "receiver", table.unpack(PLACE) }
-- stylua: ignore
local BRANCH = {
  "guard", "choice", "decision", "forgets", "condition", "variant", "group", "reader", "expected", "lastResort",
  table.unpack(PLACE),
}

local function read_label(object, names)
  local label = { object = object, parts = #object.parts > 0 and object.parts:toArray() or { object } }
  for _, name in ipairs(names) do
    label[name] = object[name]
  end
  label.is_decided = names == BRANCH and not (label.condition and #object.claims == 0) or nil
  return label
end

---The steps that can come first once a segment is taken, and whether the flow can end without one.
---@param segment runs.Segment
---@param passable fun(segment: runs.Segment): boolean
---@param counts? fun(step: runs.Label): boolean others are passed over
---@return runs.Label[]
---@return boolean
function segments.first_steps(segment, passable, counts)
  local found, queue, seen, ends = {}, { segment }, {}, false
  for _, current in ipairs(queue) do
    local step = current.steps[1]
    if counts then
      step = weft.list(current.steps):any(counts)
    end
    found[#found + 1] = step
    if not step and not seen[current.target] then
      seen[current.target], ends = true, ends or current.target.final
      for _, later in ipairs(current.target.outgoing) do
        queue[#queue + 1] = passable(later) and later or nil
      end
    end
  end
  return found, ends
end

local function start_alike(ways)
  local owners = {}
  for _, segment in ipairs(ways) do
    local steps, ends = segments.first_steps(segment, function()
      return true
    end)
    for _, action in ipairs(weft.list(steps):collect("action"):including(ends or nil)) do
      if (owners[action] or segment) ~= segment then
        return true
      end
      owners[action] = segment
    end
  end
  return false
end

-- Branches of one decision that have the same guard are numbered. A tester sees the numbers only if two start alike.
local function number_cases(node)
  local decided = weft.list(node.outgoing):select(function(segment)
    return segment.branch and segment.branch.is_decided and not segment.condition
  end)
  local by_guard = decided:groupBy(function(segment)
    return segment.branch.guard or ""
  end)
  for _, same_guard in next, by_guard do
    local is_needed = #same_guard > 1 and start_alike(same_guard)
    for number, segment in ipairs(#same_guard > 1 and same_guard or NONE) do
      segment.case = "case " .. number
      segment.guards = is_needed and weft.list(segment.guards):including(segment.case) or segment.guards
    end
  end
end

local function guards_of(branch)
  local guards = {}
  for guard in (branch.guard and branch.guard .. "] [" or ""):gmatch("(.-)%] %[") do
    guards[#guards + 1] = guard
  end
  return guards
end

---@param flow weft.Object
---@return runs.Graph
function segments.read(flow)
  local arcs, points, index = flows.read(flow)
  local ways_in, labels, node_of = flows.count_incoming(arcs, flow.start), {}, {}
  local graph = { flow = flow, reactive = flow.reactive, nodes = {}, segments = weft.list() }
  local function node_at(point)
    local is_end = point.final and not arcs[point][1] and not flow.reactive
    local key = is_end and "end" or point
    if not node_of[key] then
      local position = is_end and #points + 1 or index[point]
      local name = is_end and "end" or point.name
      node_of[key] = { index = position, name = name or "", final = point.final, outgoing = {}, incoming = {} }
      graph.nodes[#graph.nodes + 1] = node_of[key]
    end
    return node_of[key]
  end
  local function label_of(object, names)
    labels[object] = labels[object] or read_label(object, names)
    return labels[object]
  end
  local function follow(source, arc)
    local branch = arc.branch and label_of(arc.branch, BRANCH)
    local segment = { source = source, branch = branch, steps = {}, repeated = true }
    segment.guards, segment.condition = branch and guards_of(branch) or NONE, branch and branch.condition
    local point
    while arc do
      point, segment.steps[#segment.steps + 1] = arc.target, arc.step and label_of(arc.step, STEP)
      segment.repeated = segment.repeated and arc.repeated
      local is_plain = ways_in[point] == 1 and #arcs[point] == 1 and not point.final
      arc = is_plain and not arcs[point][1].branch and arcs[point][1]
    end
    segment.target = node_at(point)
    table.insert(source.outgoing, segment)
    table.insert(segment.target.incoming, segment)
    return segment
  end
  graph.start = node_at(flow.start)
  for _, point in ipairs(points) do
    for _, arc in ipairs(node_of[point] and arcs[point] or NONE) do
      graph.segments:add(follow(node_of[point], arc))
    end
  end
  for _, node in ipairs(flow.reactive and NONE or graph.nodes) do
    if node.outgoing[2] then
      number_cases(node)
    end
  end
  graph.conditions = graph.segments:collect("condition"):asSet()
  local dominance
  function graph.dominance()
    dominance = dominance
      or walks.dominance(graph.start, function(element)
        return element.outgoing or { element.target }
      end)
    return dominance
  end
  return graph
end

return segments
