-- Where a plan refers to something by its name, so that renaming it can carry the references along.
local tree = require("transforms.plans.tree")
local weft = require("weft")

---@class explore.Use the name of `target` stands between `before` and `after` in a value of the node `id`
---@field target string
---@field id string
---@field feature string
---@field half? "name"|"value" of a `name = value`
---@field before string
---@field after string

local Finder = {}
Finder.__index = Finder

---@param text string a name, or a path of names
---@param named (weft.Object|false)[] what its last name means, and then what holds that
function Finder:note(object, feature, text, named, half)
  local rest = text
  for _, target in ipairs(named) do
    local name = target and target.name or ""
    local trimmed = rest:match("^.*%S") or ""
    if name == "" or trimmed:sub(-#name) ~= name then
      return
    end
    local use = { target = self.ids[target], id = self.ids[object], feature = feature, half = half }
    use.before, use.after = trimmed:sub(1, -#name - 1), text:sub(#trimmed + 1)
    self.found[#self.found + 1] = use.target and use.id and use
    rest = use.before:match("^(.*)/%s*$") or ""
  end
end

local function with_holders(object)
  return weft.list({ object }):union(weft.list({ object }):closure(function(each)
    return each:eContainer()
  end))
end

function Finder:names(object, feature, kind)
  for _, name in ipairs(weft.list({ object[feature] }):flatten()) do
    self:note(object, feature, name, with_holders(self.plan:find(object, kind, name)))
  end
end

function Finder:renamings(part, reused)
  for _, renaming in ipairs(self.plan:assignments(part, "renames")) do
    for half, scope in pairs({ name = reused, value = part }) do
      local name = renaming[half]
      local target = self.plan:find(scope, "data pool", name) or self.plan:find(scope, "element", name)
      self:note(part, "renames", name, with_holders(target), half)
    end
  end
end

function Finder:part(node)
  local object, reused = node.object, node.layers[#node.layers - 1]
  if reused then
    self:note(object, "reuses", object.reuses, with_holders(reused))
    self:renamings(object, reused)
    for _, name in ipairs(object.omits) do
      self:note(object, "omits", name, { reused:eContents():selectByKind("structure.Part"):indexBy("name")[name] })
    end
  end
  local start = node.layers[1] and object.startsFrom and tree.start_of(self.plan, node, object)
  if start then
    self:note(object, "startsFrom", object.startsFrom, weft.list(tree.lineage(start)):reverse():collect("object"))
  end
  for _, child in ipairs(node.children) do
    self:part(child)
  end
end

local BY_NAME = {
  { "steps.Reference", "name", "element" },
  { "steps.ForEach", "data", "data pool" },
  { "structure.Scenario", "data", "data pool" },
  { "structure.Part", "covers", "requirement" },
}

---Looking names up may add findings, so take those first.
---@param plan plans.Plan
---@param ids table<weft.Object, string>
---@return explore.Use[]
return function(plan, ids)
  local finder = setmetatable({ plan = plan, ids = ids, found = {} }, Finder)
  for _, file in ipairs(plan.files) do
    for _, row in ipairs(BY_NAME) do
      for _, object in ipairs(file.model:all(row[1])) do
        finder:names(object, row[2], row[3])
      end
    end
    for _, project in ipairs(file.model:roots():selectByType("structure.Project")) do
      finder:part(tree.of(plan, project))
    end
  end
  return finder.found
end
