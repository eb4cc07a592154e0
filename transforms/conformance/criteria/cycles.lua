-- Criteria against cycles in the code. Each tangle is one finding, which shows its shortest cycle.
local weft = require("weft")
local Graph = require("transforms.conformance.graph")
local references = require("transforms.conformance.references")
local tables = require("weft.tables")
local tangles = require("transforms.conformance.tangles")
local views = require("transforms.conformance.views")

local criteria = {}

---@class conformance.Tangled a graph in which to look for tangles
---@field code conformance.Code
---@field graph conformance.Graph
---@field name fun(node: any): string
---@field references fun(from: any, to: any): conformance.Reference[] all those of an arc

---Makes a finding tell of a cycle, with a use for each step.
---@param tangled conformance.Tangled
---@param first? conformance.Shown the use for the first step
local function show_cycle(tangled, tangle, cycle, first, finding)
  local steps = {}
  for index, from in ipairs(cycle) do
    local shown = index == 1 and first
      or references.first(tangled.code, tangled.graph:arc(from, cycle[index + 1] or cycle[1]) or {})
    if shown and not steps[1] then
      finding.unit, finding.line = shown.unit, shown.use.line or 0
      finding.properties.target, finding.properties.kind = tangled.code:source_name(shown.target), shown.use.kind
    end
    steps[#steps + 1] = shown and references.spell(tangled.code, shown.unit, shown.use)
  end
  if weft.is_object(cycle[1]) then
    finding.element, finding.other = cycle[1], cycle[2]
  end
  local size, which = #tangle.members, first and "," or ", the shortest"
  local extent = size > #cycle and ("%s in a tangle of %d"):format(which, size) or ""
  finding.message = ("cycle %s%s: %s"):format(tangles.spell(cycle, tangled.name), extent, table.concat(steps, "; "))
end

---An edge consists of its pairs of classes, but for those that depend on how the code was compiled.
---@param tangled conformance.Tangled
---@return conformance.Detail[]
local function details_of_edge(tangled, tangle, from, to)
  local key, tally = tangled.name(from) .. " -> " .. tangled.name(to), require("transforms.conformance.tally")
  local function detail(name, shown)
    local function show(finding)
      show_cycle(tangled, tangle, tangled.graph:cycle_from(from, to), shown, finding)
    end
    return { key = key, name = name, count = 1, show = show }
  end
  local list = tangled.references(from, to)
  local details = weft.list()
  for _, shown in
    ipairs(references.fold(tangled.code, list, function(use, reference)
      return not tally.is_incidental(tangled.code, use, reference)
    end))
  do
    details:add(detail(shown.key, shown))
  end
  return details[1] and details or { detail(nil, references.first(tangled.code, list)) }
end

---@param tangled conformance.Tangled
---@param tangle conformance.Tangle
local function details_of(tangled, tangle)
  local details, is_member = weft.list(), tables.set(tangle.members)
  for _, from in ipairs(tangle.members) do
    for _, to in ipairs(tangled.graph.successors[from]) do
      details:addAll(is_member[to] and details_of_edge(tangled, tangle, from, to) or {})
    end
  end
  return details
end

---@param check conformance.Check
---@param tangled conformance.Tangled
local function report_tangles(check, tangled)
  for _, tangle in ipairs(tangled.graph:tangles()) do
    local members = weft.list(tangle.members):collect(tangled.name):sortBy()
    local subject = { key = members:join(", "), members = members, properties = { tangle = members:join(", ") } }
    function subject.details()
      return details_of(tangled, tangle)
    end
    show_cycle(tangled, tangle, tangle.cycle, nil, subject)
    check:report(subject, "%s", subject.message)
  end
end

---The two elements of one parent that `from` and `to` lie in, unless one lies in the other.
local function siblings(from, to)
  local outer = from
  while views.parent(outer) and not views.is_within(to, views.parent(outer)) do
    outer = views.parent(outer)
  end
  local other = to
  while other and views.parent(other) ~= views.parent(outer) do
    other = views.parent(other)
  end
  return other ~= outer and outer or nil, other
end

criteria.cycle = {
  id = "cycle",
  category = "divergence",
  evidence = "bytecode",
  about = "Under `acyclic`, no elements use each other in a cycle",
  applies = function(view)
    return view.settings.acyclic
  end,
  check = function(check)
    local parts = check:graph()
    local lifted = Graph.new(parts.nodes)
    for _, from in ipairs(parts.nodes) do
      for _, to in ipairs(parts.successors[from]) do
        local outer, other = siblings(from, to)
        if outer and other and parts:is_used(check.code, from, to) then
          for _, reference in ipairs(parts:arc(from, to)) do
            lifted:add(outer, other, reference)
          end
        end
      end
    end
    report_tangles(check, {
      code = check.code,
      graph = lifted,
      name = views.qualified_name,
      references = function(from, to)
        return lifted:arc(from, to) or {}
      end,
    })
  end,
}

criteria.package_cycle = {
  id = "package-cycle",
  category = "divergence",
  evidence = "bytecode",
  about = "Under `acyclicPackages`, no packages use each other in a cycle",
  applies = function(view)
    return view.settings.acyclicPackages
  end,
  check = function(check)
    local packages = {}
    for _, unit in ipairs(check.mapping.units) do
      packages[unit.name] = check.code:package_of(unit.name)
    end
    local function package_of(name)
      -- A computed name that stays in one folder is a use of that folder.
      return packages[name] or name:match("^(.+)/%*$")
    end
    local function whole_graph()
      return Graph.of_groups(check.code, check.mapping.units, package_of, true)
    end
    report_tangles(check, {
      code = check.code,
      graph = Graph.of_groups(check.code, check.mapping.units, package_of),
      name = function(package)
        return package == "" and "(default)" or package
      end,
      references = function(from, to)
        return check:once(whole_graph):arc(from, to)
      end,
    })
  end,
}

return criteria
