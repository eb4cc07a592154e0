-- Diagrams as state graphs, by way of the Mealy machines that `weft tests` makes of them.
local coverage = require("transforms.diagrams.design.coverage")
local derive_tests = require("transforms.diagrams.derive_tests")
local from_mealy = require("transforms.models.graphs.from_mealy")
local verdict = require("transforms.diagrams.output.verdict")
local weft = require("weft")

-- A state diagram's tests may end anywhere; those of the others run to the end.
local function from_result(result)
  local entry, mealy = result.entry, result.design.mealy()
  local part = from_mealy(mealy.machine)
  part.name, part.diagram, part.where, part.is_derived = entry.name, entry.diagram, entry.diagram or entry.machine, true
  for position, edge in ipairs(part.edges) do
    edge.step = mealy.step_of[mealy.machine.transitions[position]]
    edge.key, edge.where = edge.step.element, edge.step.origin or edge.where
  end
  part.ends_anywhere = entry.machine.reactive or not weft.list(part.nodes):exists("final")
  return part
end

---@param path string
---@param options table
---@return graphs.Graph[]
return function(path, options)
  local given = { diagram = options.diagram, product = options.product, features = options.features }
  local results, source = derive_tests(given, { path }, "graph, state machine or diagram")
  local parts = weft.list(results):collect(from_result)
  if not parts[1] then
    weft.raise("paths/nothing-to-cover", path, "the product has none of its steps")
  end
  for _, result in ipairs(results) do
    for _, miss in ipairs(result.design.coverage.misses) do
      coverage.warn(miss)
    end
  end
  parts[1].omitted = verdict.omitted(source, options)
  local has_ends = not parts:forAll("ends_anywhere")
  for _, part in ipairs(parts:select("ends_anywhere")) do
    for _, node in ipairs(part.nodes) do
      node.final = has_ends or nil
    end
  end
  return parts
end
