-- The tree of a project once reuse is resolved. A reused part appears at each place that reuses it, so nodes are
-- tables and not the plan's objects.
local derive = require("transforms.plans.derived")
local strings = require("weft.strings")
local weft = require("weft")

local DEEPEST = 100
local MOST_NODES = 200000
local CHILDREN = { Project = { "suites" }, Suite = { "cases", "suites" }, Case = { "scenarios" }, Scenario = {} }

---@class plans.Node
---@field name string
---@field kind "project"|"suite"|"case"|"scenario"
---@field path string the names under the project, joined by "/"
---@field object weft.Object where it is written
---@field layers weft.Object[] what it reuses, the farthest first, and last its own object
---@field parent? plans.Node
---@field children plans.Node[]
---@field tags weft.List its own and its ancestors'
---@field covers weft.List of requirements, likewise
---@field renames table<string, {value: string, where: weft.Object}>
---@field derived? plans.DerivedCase

local tree = {}

local members

local function path_of(plan, starts, path, children_of)
  local function descend(candidates, rest)
    for _, candidate in ipairs(candidates) do
      local name = candidate.name or ""
      local after = rest:sub(1, #name) == name and rest:sub(#name + 1)
      local deeper = after and after:match("^%s*/%s*(.*)")
      local found = after == "" and candidate or deeper and descend(children_of(plan, candidate), deeper)
      if found then
        return found
      end
    end
  end
  for _, candidates in ipairs(starts) do
    local found = descend(candidates(), strings.trim(path))
    if found then
      return found
    end
  end
end

local function own_children(object)
  return weft.list(CHILDREN[weft.class_name(object)]):collect(function(feature)
    return object[feature]
  end)
end

local function suggestion(plan, object, path)
  local paths = {}
  for _, project in ipairs(plan:visible(object, "project")) do
    paths[#paths + 1] = project.name
    for _, part in ipairs(project:eAllContents():selectByKind("Part")) do
      local spelt = part.name or ""
      repeat
        part = part:eContainer()
        paths[#paths + 1], spelt = spelt, (part.name or "") .. "/" .. spelt
      until part == project
      paths[#paths + 1] = spelt
    end
  end
  return weft.suggest(path, weft.list(paths):excluding(path))
end

---The part that a path would mean as what an object reuses.
---@param plan plans.Plan
---@param object weft.Object
---@param path string
---@return weft.Object?
function tree.reusable_at(plan, object, path)
  local starts, ancestor = {}, object:eContainer()
  while ancestor do
    local holder = ancestor
    starts[#starts + 1] = function()
      return own_children(holder):excluding(object)
    end
    ancestor = ancestor:eContainer()
  end
  starts[#starts + 1] = function()
    return plan:visible(object, "project")
  end
  return path_of(plan, starts, path, members)
end

-- An edit says beforehand what each part is to reuse, so that the tree can be built while paths are yet to be mended.
local function find_reused(plan, object)
  local found = plan:memo("to reuse")[object] or tree.reusable_at(plan, object, object.reuses)
  local own, other = weft.class_name(object), found and weft.class_name(found)
  if not found then
    local hint = object.reuses == object.name and "" or suggestion(plan, object, object.reuses)
    return plan:complain(object, "dangling", "there is no part '%s' to reuse%s", object.reuses, hint)
  elseif other ~= own and not (own == "Suite" and other == "Project") then
    return plan:complain(object, "malformed", "a %s cannot reuse '%s', which is a %s", own, object.reuses, other)
  end
  return found
end

local function layers_of(plan, object)
  local known, busy = plan:memo("layers"), plan:memo("reusing")
  if not known[object] then
    if busy[object] then
      return plan:complain(object, "circular", "'%s' reuses itself, by way of '%s'", object.name, object.reuses) or {}
    elseif (busy.depth or 0) > DEEPEST then
      weft.raise("limit/depth", object, "parts reuse each other more than %d deep", DEEPEST)
    end
    busy[object], busy.depth = true, (busy.depth or 0) + 1
    local reused = object:isKindOf("Reusing") and object.reuses and find_reused(plan, object)
    known[object] = weft.list(reused and layers_of(plan, reused) or {}):including(object)
    busy[object], busy.depth = nil, busy.depth - 1
  end
  return known[object]
end

---The children of a part: those it reuses, less those it omits or has its own of, and its own.
function members(plan, object)
  local all = weft.list()
  for _, layer in ipairs(layers_of(plan, object)) do
    for _, name in ipairs(layer:isKindOf("Reusing") and layer.omits or {}) do
      local names = all:collect("name")
      if not names:includes(name) then
        plan:complain(layer, "dangling", "there is no reused part '%s' to omit%s", name, weft.suggest(name, names))
      end
      all = all:reject(function(child)
        return child.name == name
      end)
    end
    local places, seen = {}, {}
    for index, child in ipairs(all) do
      places[child.name or ""] = index
    end
    for _, child in ipairs(own_children(layer)) do
      local name = child.name or ""
      if seen[name] then
        plan:complain(child, "duplicate", "'%s' has two parts called '%s'", layer.name, name)
      else
        seen[name], all[places[name] or #all + 1] = true, child
      end
    end
  end
  return all
end

tree.layers, tree.members, tree.own_children = layers_of, members, own_children

local function new_node(plan, parent, name, kind, object)
  local counter = plan:memo("nodes")
  counter.count = (counter.count or 0) + 1
  if counter.count > MOST_NODES then
    weft.raise("limit/plan", object, "with what it reuses, the plan has more than 200,000 parts")
  end
  local node = { name = name, kind = kind, object = object, parent = parent, children = {}, layers = {} }
  if parent then
    node.path = parent.parent and parent.path .. "/" .. name or name
    node.tags, node.covers, node.renames = parent.tags, parent.covers, parent.renames
  else
    node.path, node.tags, node.covers, node.renames = "", weft.list(), weft.list(), {}
  end
  return node
end

local function inherit(plan, node)
  for index = #node.layers, 1, -1 do
    local layer = node.layers[index]
    node.tags = layer.tags[1] and node.tags:union(layer.tags):asSet() or node.tags
    for _, name in ipairs(layer.covers) do
      node.covers = node.covers:union({ plan:find(layer, "requirement", name) }):asSet()
    end
    for _, renaming in ipairs(layer:isKindOf("Reusing") and plan:assignments(layer, "renames") or {}) do
      node.renames = setmetatable({ [renaming.name] = renaming }, { __index = node.renames })
    end
  end
end

local function build(plan, object, parent, open, depth)
  if depth > DEEPEST then
    weft.raise("limit/depth", object, "parts nest more than %d deep", DEEPEST)
  end
  local node = new_node(plan, parent, object.name or "", weft.class_name(object):lower(), object)
  node.layers = layers_of(plan, object)
  inherit(plan, node)
  for _, layer in ipairs(node.layers) do
    for _, case in ipairs(layer:isKindOf("Suite") and layer.from and derive(plan, layer) or {}) do
      local child = new_node(plan, node, case.name, "case", layer)
      child.derived, node.children[#node.children + 1] = case, child
    end
  end
  if open[object] then
    node.children = {}
    return node
  end
  open[object] = true
  for _, child in ipairs(members(plan, object)) do
    if open[child] then
      plan:complain(object, "circular", "'%s' reuses '%s', and so contains itself", object.name, object.reuses)
    else
      table.insert(node.children, build(plan, child, node, open, depth + 1))
    end
  end
  open[object] = nil
  return node
end

---@param plan plans.Plan
---@param project weft.Object
---@return plans.Node
function tree.of(plan, project)
  local known = plan:memo("trees")
  known[project] = known[project] or build(plan, project, nil, {}, 1)
  return known[project]
end

---The node and its ancestors, the project first.
---@param node plans.Node
---@return plans.Node[]
function tree.lineage(node)
  local nodes = node.parent and tree.lineage(node.parent) or {}
  nodes[#nodes + 1] = node
  return nodes
end

---The scenarios under a node, and the cases that have none.
---@param node plans.Node
---@param found? plans.Node[]
---@return plans.Node[]
function tree.scenarios(node, found)
  found = found or {}
  if not node.children[1] and (node.kind == "case" or node.kind == "scenario") then
    found[#found + 1] = node
  end
  for _, child in ipairs(node.children) do
    tree.scenarios(child, found)
  end
  return found
end

---Whether a scenario is only planned as yet: neither it nor its case does anything.
---@param node plans.Node
---@return boolean
function tree.is_empty(node)
  local layers = weft.list(node.layers):union(node.kind == "scenario" and assert(node.parent).layers or {})
  return not node.derived
    and not layers:exists(function(layer)
      local steps = layer:isKindOf("Case") and layer.steps or layer.checks
      return (layer.startsFrom or layer.setUp[1] or steps[1]) ~= nil
    end)
end

---The node that a path would mean as what a layer of the node starts from.
---@param plan plans.Plan
---@param node plans.Node
---@param layer weft.Object
---@param path string
---@return plans.Node?
function tree.start_at(plan, node, layer, path)
  local starts = {}
  local function look_in(ancestors)
    for index = #ancestors, 1, -1 do
      starts[#starts + 1] = function()
        return ancestors[index].children
      end
    end
  end
  look_in(tree.lineage(node))
  look_in({ tree.of(plan, assert(weft.enclosing(layer, "structure.Project"))) })
  starts[#starts + 1] = function()
    return plan:visible(layer, "project"):collect(function(project)
      return { tree.of(plan, project) }
    end)
  end
  return path_of(plan, starts, path, function(_, parent)
    return parent.children
  end)
end

---The case or scenario that a layer of the node starts from.
---@param plan plans.Plan
---@param node plans.Node
---@param layer weft.Object
---@return plans.Node?
function tree.start_of(plan, node, layer)
  local known = plan:memo("starts")
  known[node] = known[node] or {}
  if known[node][layer] == nil then
    local path = layer.startsFrom
    local found = tree.start_at(plan, node, layer, path)
    if not found then
      plan:complain(layer, "dangling", "there is no case '%s' to start from%s", path, suggestion(plan, layer, path))
    elseif found.kind ~= "case" and found.kind ~= "scenario" then
      found = plan:complain(layer, "malformed", "'%s' is a %s; start from one of its cases", path, found.kind)
    end
    known[node][layer] = found or false
  end
  return known[node][layer] or nil
end

---The element or data pool that a name means under a node, which may have renamed it.
---@param plan plans.Plan
---@param node plans.Node
---@param object weft.Object where the name is written
---@param kind "element"|"data pool"
---@param name string
---@return weft.Object?
function tree.find(plan, node, object, kind, name)
  local renaming = node.renames[name]
  if renaming then
    plan:memo("renamed")[renaming] = true
    return plan:find(renaming.where, kind, strings.trim(renaming.value))
  end
  return plan:find(object, kind, name)
end

return tree
