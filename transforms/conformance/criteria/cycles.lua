-- Criteria against cycles in the code. Each tangle is one finding, which shows its shortest cycle.
local weft = require("weft")
local Graph = require("transforms.conformance.graph")
local references = require("transforms.conformance.references")
local tangles = require("transforms.conformance.tangles")
local views = require("transforms.conformance.views")

local criteria = {}

---@param check conformance.Check
---@param graph conformance.Graph
local function report_tangles(check, graph, name)
  for _, tangle in ipairs(graph:tangles()) do
    local cycle, steps, first = tangle.cycle, {}, nil
    for index, from in ipairs(cycle) do
      local shown = references.fold(check.code, { graph:arc(from, cycle[index + 1] or cycle[1])[1] })[1]
      steps[#steps + 1] = shown and references.spell(check.code, shown.unit, shown.use)
      first = first or shown
    end
    local members = weft.list(tangle.members):collect(name):sortBy()
    local is_of_elements = weft.is_object(cycle[1])
    local subject = {
      element = is_of_elements and cycle[1] or nil,
      other = is_of_elements and cycle[2] or nil,
      unit = first and first.unit,
      line = first and first.use.line,
      key = members:join(", "),
      members = members,
      properties = { tangle = members:join(", ") },
    }
    local extent = #members > #cycle and (", the shortest in a tangle of %d"):format(#members) or ""
    check:report(subject, "cycle %s%s: %s", tangles.spell(cycle, name), extent, table.concat(steps, "; "))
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
        if outer and other then
          lifted:add(outer, other, parts:arc(from, to)[1])
        end
      end
    end
    report_tangles(check, lifted, views.qualified_name)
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
    local graph = Graph.of_groups(check.code, check.mapping.units, function(name)
      -- A computed name that stays in one folder is a use of that folder.
      return packages[name] or name:match("^(.+)/%*$")
    end)
    report_tangles(check, graph, function(package)
      return package == "" and "(default)" or package
    end)
  end,
}

return criteria
