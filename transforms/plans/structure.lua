-- The first stage of generation: the plan's structure becomes a model of metamodels/platform.ecore.
local weft = require("weft")

---@param expansion plans.Expansion
---@return weft.Model
---@return table<plans.Scenario, weft.Object> trace the Scenario made from each that has tests
return function(expansion)
  local plan, model, trace, folders = expansion.plan, weft.model("urn:weft:platform:1"), {}, {}
  local home = weft.path.folder(plan.path)
  local features = { name = plan.root.name, file = weft.path.name(plan.path), timeout = plan.project.timeout }
  folders[plan.root] = model:create("Platform", features, plan.project)

  local function create(class, node, name)
    local position = weft.position(node.object) or { file = plan.path }
    local part = model:create(class, { name = name, path = node.path, line = position.line }, node.object)
    part.file = weft.path.relative(position.file, home)
    part.description = not node.derived and node.object.description or nil
    return part
  end
  local function folder_of(node)
    if not folders[node] then
      folders[node] = create("Folder", node, node.name)
      folder_of(node.parent).folders:add(folders[node])
    end
    return folders[node]
  end

  for _, scenario in ipairs(expansion.scenarios) do
    if scenario:tests()() then
      local node = scenario.node
      local case = node.kind == "scenario" and assert(node.parent) or node
      trace[scenario] = create("Scenario", node, case == node and node.name or case.name .. ": " .. node.name)
      trace[scenario].tags, trace[scenario].requirements = node.tags, node.covers:collect("name"):asSet()
      folder_of(case.parent).scenarios:add(trace[scenario])
    end
  end
  return model, trace
end
