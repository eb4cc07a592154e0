-- The graph with the plan's coverage, and one test marked.
local escape = require("weft.escape")
local one_line = require("weft.strings").one_line
local weft = require("weft")

local COVERED, MISSED, MARKED = "#444444", "#d73027", "#2166ac"
local NUMBERS_SHOWN, MAXIMUM_EDGES = 6, 1000
local LEGEND = "Green: start. Double border: end. Dashed red: not covered. ×: times taken."

local function quoted(...)
  return '"' .. weft.list({ ... }):collect(one_line):collect(escape.dot):join("\\n") .. '"'
end

local function marked_steps(plan, id)
  local tests, numbers = weft.list(plan.tests), {}
  local test = id and tests:indexBy("id")[id]
  if id and not test then
    weft.raise("option/value", nil, "the plan has no test '%s'%s", id, weft.suggest(id, tests:collect("id")))
  end
  for position, edge in ipairs(test and test.path or {}) do
    local drawn = edge.repeats or edge
    numbers[drawn], numbers[edge.source], numbers[edge.target] = numbers[drawn] or weft.list(), true, true
    local shown = numbers[drawn]
    if #shown <= NUMBERS_SHOWN then
      shown:add(#shown < NUMBERS_SHOWN and position or "…")
    end
  end
  return numbers
end

local function stroke(is_marked, times)
  local colour = times and COVERED or MISSED
  colour = is_marked and MARKED or colour
  return ('color="%s", fontcolor="%s", penwidth=%d'):format(colour, colour, is_marked and 3 or 1)
end

-- Saved positions belong to one graph, so they are used only if that is all there is.
local function has_positions(graph)
  return not graph.parts[2]
    and weft.list(graph.parts[1].nodes):forAll(function(node)
      return node.x ~= nil and node.y ~= nil
    end)
end

local function fill_of(node)
  if node.start then
    return "#c7e9c0"
  end
  return node.exclude and "#dddddd" or "white"
end

local function node_line(node, is_marked, times, is_placed)
  local drawn = is_placed and node.members[1]
  return ('  n%d [label=%s, %s, style="rounded,filled%s", fillcolor="%s", peripheries=%d%s];'):format(
    node.index,
    node.weight ~= 1 and quoted(node.name, ("weight %g"):format(node.weight)) or quoted(node.name),
    stroke(is_marked, times),
    times and "" or ",dashed",
    fill_of(node),
    node.final and 2 or 1,
    drawn and (', pos="%.2f,%.2f!"'):format(drawn.x, -drawn.y) or ""
  )
end

---@param plan paths.Plan
---@param mark string? a test's id
---@return string
local function render(plan, mark)
  local graph, times, marked = plan.graph, {}, marked_steps(plan, mark)
  for _, test in ipairs(plan.tests) do
    for _, edge in ipairs(test.path) do
      times[edge.repeats or edge], times[edge.source], times[edge.target] = (times[edge.repeats or edge] or 0) + 1, 1, 1
    end
  end
  local is_placed = has_positions(graph)
  local legend = LEGEND .. (mark and (" Blue: test %s, with its step numbers."):format(mark) or "")
  local lines = weft.list({
    "digraph plan {",
    is_placed and "  layout=neato; inputscale=72; splines=true;" or "  rankdir=LR;",
    ("  label=%s; fontname=Helvetica;"):format(quoted(legend)),
    "  node [shape=box, fontname=Helvetica, fontsize=12]; edge [fontname=Helvetica, fontsize=10];",
  })
  for _, node in ipairs(graph.nodes) do
    if node.members[1] or not node.out[1].repeats then
      lines:add(node_line(node, marked[node], times[node], is_placed))
    end
  end
  for _, edge in ipairs(weft.list(graph.edges):reject("repeats")) do
    local text = edge.action .. ((times[edge] or 0) > 1 and " ×" .. times[edge] or "")
    local label = quoted(marked[edge] and marked[edge]:join(", ") .. ": " .. text or text)
    local style = stroke(marked[edge], times[edge]) .. (times[edge] and "" or ", style=dashed")
    lines:add(("  n%d -> n%d [label=%s, %s];"):format(edge.source.index, edge.target.index, label, style))
  end
  return lines:join("\n") .. "\n}\n"
end

---@param plan paths.Plan
---@param stream weft.Stream
---@param options table
---@param format "dot"|"svg"
return function(plan, stream, options, format)
  if format == "svg" and #plan.graph.edges > MAXIMUM_EDGES then
    weft.raise("limit/picture", nil, "a graph of over 1,000 edges takes too long to lay out; write --format dot")
  end
  local dot = render(plan, options.mark)
  stream:write(format == "svg" and weft.graphviz(dot, "svg") or dot)
end
