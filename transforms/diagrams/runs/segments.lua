-- A flow machine read into tables and cut into legs, so that a search pays for its decisions and not for the steps
-- between them. A leg is one move, and the steps after it up to where another way enters or leaves.
local machine = require("transforms.models.flow")
local walks = require("transforms.lib.graph")
local weft = require("weft")

---@class runs.Label the features of a flow.Step or flow.Branch
---@field object weft.Object? none for a step that is not drawn
---@field parts weft.Object[] the labels that it counts as
---@field closing boolean? the step says that nothing further happens
---@field is_decided boolean? the branch is not one that features alone decide
---@field [string] any

---@class runs.Node
---@field index integer a leg leads to a higher one unless it closes a cycle
---@field name string
---@field final boolean
---@field legs runs.Segment[]
---@field entries runs.Segment[]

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
---@field legs runs.Segment[] in the order of their sources
---@field conditions string[] the different ones of its legs
---@field dominance fun(): graph.Dominance among nodes and legs alike

local legs = {}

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

---The steps that can come first once a leg is taken, and whether the flow can end without one.
---@param leg runs.Segment
---@param passable fun(leg: runs.Segment): boolean
---@param counts? fun(step: runs.Label): boolean others are passed over
---@return runs.Label[]
---@return boolean
function legs.first_steps(leg, passable, counts)
  local found, queue, seen, ends = {}, { leg }, {}, false
  for _, current in ipairs(queue) do
    local step = counts and weft.list(current.steps):any(counts) or not counts and current.steps[1]
    found[#found + 1] = step or nil
    if not step and not seen[current.target] then
      seen[current.target], ends = true, ends or current.target.final
      for _, later in ipairs(current.target.legs) do
        queue[#queue + 1] = passable(later) and later or nil
      end
    end
  end
  return found, ends
end

local function start_alike(rivals)
  local owners = {}
  for _, leg in ipairs(rivals) do
    local steps, ends = legs.first_steps(leg, function()
      return true
    end)
    for _, action in ipairs(weft.list(steps):collect("action"):including(ends or nil)) do
      if (owners[action] or leg) ~= leg then
        return true
      end
      owners[action] = leg
    end
  end
  return false
end

local function number_cases(node)
  local decided = weft.list(node.legs):select(function(leg)
    return leg.branch and leg.branch.is_decided and not leg.condition
  end)
  for _, rivals in
    next,
    decided:groupBy(function(leg)
      return leg.branch.guard or ""
    end)
  do
    local is_needed = #rivals > 1 and start_alike(rivals)
    for number, leg in ipairs(#rivals > 1 and rivals or NONE) do
      leg.case = "case " .. number
      leg.guards = is_needed and weft.list(leg.guards):including(leg.case) or leg.guards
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
function legs.read(flow)
  local arcs, points, index = machine.read(flow)
  local entries, labels, node_of = machine.entries(arcs, flow.start), {}, {}
  local graph = { flow = flow, reactive = flow.reactive, nodes = {}, legs = weft.list() }
  local function node_at(point)
    local key = point.final and not arcs[point][1] and not flow.reactive and "end" or point
    if not node_of[key] then
      local position = key == "end" and #points + 1 or index[point]
      node_of[key] = {
        index = position,
        name = key == "end" and key or point.name or "",
        final = point.final,
        legs = {},
        entries = {},
      }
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
    local leg = { source = source, branch = branch, steps = {}, repeated = true }
    leg.guards, leg.condition = branch and guards_of(branch) or NONE, branch and branch.condition
    local point
    while arc do
      point, leg.steps[#leg.steps + 1] = arc.target, arc.step and label_of(arc.step, STEP)
      local only = entries[point] == 1 and #arcs[point] == 1 and not point.final and arcs[point][1]
      leg.repeated, arc = leg.repeated and arc.repeated, only and not only.branch and only
    end
    leg.target = node_at(point)
    table.insert(source.legs, leg)
    table.insert(leg.target.entries, leg)
    return leg
  end
  graph.start = node_at(flow.start)
  for _, point in ipairs(points) do
    for _, arc in ipairs(node_of[point] and arcs[point] or NONE) do
      graph.legs:add(follow(node_of[point], arc))
    end
  end
  for _, node in ipairs(flow.reactive and NONE or graph.nodes) do
    if node.legs[2] then
      number_cases(node)
    end
  end
  graph.conditions = graph.legs:collect("condition"):asSet()
  local dominance
  function graph.dominance()
    dominance = dominance
      or walks.dominance(graph.start, function(element)
        return element.legs or { element.target }
      end)
    return dominance
  end
  return graph
end

return legs
