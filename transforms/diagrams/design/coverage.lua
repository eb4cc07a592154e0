-- How much of what is drawn some segments take. A part is one drawn message, action, transition or branch. It counts
-- once, however often calls and loops repeat it. A miss is a part that is not taken, with the reason (its gap).
local flows = require("transforms.models.flow")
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

local function labels_of(segment)
  return weft.list({ segment.branch }):union(segment.steps)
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

---The drawn parts that the segments take.
---@param segments table<runs.Segment, any>
---@return table<weft.Object, boolean>
function coverage.parts(segments)
  local parts = {}
  for segment in next, segments do
    for _, label in ipairs(labels_of(segment)) do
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
  for _, segment in ipairs(graph.segments) do
    local is_present = not routes or routes.weight[segment] and routes.from_start.cost[segment.source]
    for _, label in ipairs(labels_of(segment)) do
      coverage.mark(drawn, label, true)
      coverage.mark(present, label, is_present)
      coverage.mark(why, label, gaps[segment])
      parts:addAll(label.parts)
    end
  end
  local result = { misses = {} }
  for _, kind in ipairs({ "steps", "branches", "transitions" }) do
    result[kind] = { covered = 0, total = 0 }
  end
  local function is_counted(part)
    if drawn[part] then
      return present[part]
    end
    if product and not part:isKindOf("flow.Step") and part.condition then
      return product.has(part.condition)
    end
    return true
  end
  for _, part in ipairs(parts:asSet()) do
    local kind, text = describe(part, graph.reactive)
    if text and is_counted(part) then
      local is_covered = taken[part] and not (why[part] and why[part].is_partial)
      if kind then
        result[kind].total = result[kind].total + 1
        result[kind].covered = result[kind].covered + (is_covered and 1 or 0)
      end
      if not is_covered then
        local gap = why[part] or drawn[part] and DEAD or UNREACHED
        gap = part.reason and { reason = part.reason } or gap
        table.insert(result.misses, { part = part, kind = kind, text = text, gap = gap })
      end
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
  local verb = miss.kind == "branches" and "takes" or "has"
  local tests = miss.gap.is_partial and "on some products, no" or "no"
  local reason, guard = miss.gap.reason, miss.gap.guard
  if guard then
    local is_own = miss.kind == "branches" and miss.part.guard == guard
    reason = (is_own and "it " or ("[%s] "):format(guard)) .. reason
  end
  return ("%s test %s %s: %s"):format(tests, verb, miss.text, reason)
end

---@param miss design.Miss
function coverage.warn(miss)
  if miss.gap ~= DEAD or miss.kind == "branches" then
    weft.report("diagram/untested", flows.place(miss.part), "%s", coverage.describe(miss))
  end
end

return coverage
