-- How much of what is drawn some legs take. Each message, action, transition and branch counts once, however often
-- calls and loops repeat it.
local machine = require("transforms.models.flow")
local weft = require("weft")

---@class design.Miss
---@field part weft.Object
---@field kind "steps"|"branches"|"transitions"|nil none for what is left out by design
---@field text string
---@field gap runs.Gap

---@class design.Coverage
---@field steps {covered: integer, total: integer}
---@field branches {covered: integer, total: integer}
---@field transitions {covered: integer, total: integer}
---@field misses design.Miss[]

local coverage = {}

local UNREACHED = { reason = "no flow leads to it from the start" }
local DEAD = { reason = "no valid product reaches it" }

local function labels_of(leg)
  return weft.list({ leg.branch }):union(leg.steps)
end

---Adds to a set the drawn parts that a label stands for.
---@param parts table<weft.Object, any>
---@param label runs.Label
---@param value any
function coverage.mark(parts, label, value)
  for _, part in ipairs(label.parts) do
    parts[part] = parts[part] or value
  end
end

---The drawn parts that the legs take.
---@param legs table<runs.Segment, any>
---@return table<weft.Object, boolean>
function coverage.parts(legs)
  local parts = {}
  for leg in next, legs do
    for _, label in ipairs(labels_of(leg)) do
      coverage.mark(parts, label, true)
    end
  end
  return parts
end

local function describe(part, reactive)
  if part:isKindOf("flow.Part") then
    return not part.leftOut and "transitions" or nil, part.text
  elseif #part.parts > 0 then
    return nil
  elseif part:isKindOf("flow.Step") then
    return reactive and "transitions" or "steps", ("'%s'"):format(part.action)
  elseif reactive or part.lastResort or part.condition and #part.claims == 0 then
    return nil
  end
  return "branches", part.guard and ("the branch [%s]"):format(part.guard) or "this branch"
end

---@param graph runs.Graph
---@param taken table<weft.Object, boolean> parts
---@param gaps table<runs.Segment, runs.Gap>
---@param product runs.Finder? of the one product that is tested; what it lacks is not counted
---@return design.Coverage
function coverage.measure(graph, taken, gaps, product)
  local routes = product and product.routes
  local drawn, present, why, parts = {}, {}, {}, graph.flow.labels:toArray()
  for _, leg in ipairs(graph.legs) do
    local is_present = not routes or routes.weight[leg] and routes.from_start.cost[leg.source]
    for _, label in ipairs(labels_of(leg)) do
      coverage.mark(drawn, label, true)
      coverage.mark(present, label, is_present)
      coverage.mark(why, label, gaps[leg])
      parts:addAll(label.parts)
    end
  end
  local result = { misses = {} }
  for _, kind in ipairs({ "steps", "branches", "transitions" }) do
    result[kind] = { covered = 0, total = 0 }
  end
  for _, part in ipairs(parts:asSet()) do
    local kind, text = describe(part, graph.reactive)
    local is_lacking = product and not part:isKindOf("flow.Step") and part.condition and not product.has(part.condition)
    if text and (present[part] or not drawn[part] and not is_lacking) then
      local is_covered, tally = taken[part] and not (why[part] and why[part].is_partial), result[kind] or {}
      tally.covered, tally.total = (tally.covered or 0) + (is_covered and 1 or 0), (tally.total or 0) + 1
      local gap = part.reason and { reason = part.reason } or why[part] or drawn[part] and DEAD or UNREACHED
      result.misses[#result.misses + 1] = not is_covered and { part = part, kind = kind, text = text, gap = gap } or nil
    end
  end
  result.misses = weft.list(result.misses):sortBy(function(miss)
    return ("%s\n%09d"):format(miss.part.file or "", miss.part.line)
  end)
  return result
end

---@param miss design.Miss
---@return string
function coverage.describe(miss)
  local verb, tests =
    miss.kind == "branches" and "takes" or "has", miss.gap.is_partial and "on some products, no" or "no"
  local guard, rest = miss.gap.reason:match("^(%b[])(.*)$")
  local reason = guard and miss.text == "the branch " .. guard and "it" .. rest or miss.gap.reason
  return ("%s test %s %s: %s"):format(tests, verb, miss.text, reason)
end

---@param miss design.Miss
function coverage.warn(miss)
  if miss.gap ~= DEAD or miss.kind == "branches" then
    weft.warn(machine.place(miss.part), "%s", coverage.describe(miss))
  end
end

return coverage
