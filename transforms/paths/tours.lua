-- The cheapest tests that take given arcs and visit given states, by a minimum-cost circulation: a hub feeds the starts
-- and drains the ends, and an Euler circuit of the circulation, cut at the hub, is the plan. Lengths are not bounded,
-- and a part may circle apart from the hub. So the cost is always a lower bound, and the tests reach it if they miss
-- nothing, which holds when every arc is required.
local circulate = require("weft.flow").circulate
local tables = require("weft.tables")

---@class paths.Cost
---@field tests integer
---@field steps integer

local DOMINANT = 1 << 35

local function weak_components(unfolded)
  local parent = {}
  local function find(state)
    while parent[state] do
      parent[state], state = parent[parent[state]] or parent[state], parent[state]
    end
    return state
  end
  for _, arc in ipairs(unfolded.arcs) do
    local a, b = find(unfolded.from[arc]), find(unfolded.to[arc])
    parent[a] = a ~= b and b or nil
  end
  return find
end

local function circuit(hub, from, to, amounts, labels)
  local out = {}
  for link = #from, 1, -1 do
    if amounts[link] > 0 then
      tables.append(out, from[link], link)
    end
  end
  local stack, backwards, node = {}, {}, hub
  while node do
    local links = out[node]
    local link = links and links[#links]
    if link then
      amounts[link] = amounts[link] - 1
      links[#links] = amounts[link] > 0 and link or nil
      stack[#stack + 1], node = link, to[link]
    else
      link = table.remove(stack)
      backwards[#backwards + 1], node = link, from[link]
    end
  end
  local walks, walk = {}, {}
  for position = #backwards, 1, -1 do
    local link = backwards[position]
    walk[#walk + 1] = labels[link]
    if to[link] == hub and walk[1] then
      walks[#walks + 1], walk = walk, {}
    end
  end
  return walks
end

---@param unfolded paths.Unfolding
---@param required {arcs: table<integer, boolean>, states: table<integer, boolean>}
---@param minimise "tests"|"steps" the other breaks ties
---@return integer[][] walks
---@return paths.Cost
return function(unfolded, required, minimise)
  local from, to, costs, least, labels = {}, {}, {}, {}, {}
  local function link(tail, head, cost, is_required)
    local number = #from + 1
    from[number], to[number], costs[number], least[number] = tail, head, cost, is_required and 1 or 0
  end
  local hub, find = #unfolded.node + 1, weak_components(unfolded)
  local node_count, outlet, is_needed, gates = hub, {}, {}, {}
  for state = 1, #unfolded.node do
    outlet[state] = state
    if required.states[state] then
      node_count, is_needed[find(state)] = node_count + 1, true
      outlet[state] = node_count
      link(state, node_count, 0, true)
    end
    if unfolded.ends[state] then
      link(outlet[state], hub, 0)
    end
  end
  for _, arc in ipairs(unfolded.arcs) do
    link(outlet[unfolded.from[arc]], unfolded.to[arc], minimise == "steps" and DOMINANT or 1, required.arcs[arc])
    labels[#from] = arc
    if required.arcs[arc] then
      is_needed[find(unfolded.from[arc])] = true
    end
  end
  for _, start in ipairs(unfolded.starts) do
    local part = find(start)
    if not gates[part] then
      node_count = node_count + 1
      gates[part] = node_count
      link(hub, node_count, minimise == "tests" and DOMINANT or 1, is_needed[part])
    end
    link(gates[part], start, 0)
  end
  local amounts, cost = assert(circulate(node_count, from, to, costs, least)), { tests = 0, steps = 0 }
  for number, amount in ipairs(amounts) do
    cost.steps = cost.steps + (labels[number] and amount or 0)
    cost.tests = cost.tests + (from[number] == hub and amount or 0)
  end
  return circuit(hub, from, to, amounts, labels), cost
end
