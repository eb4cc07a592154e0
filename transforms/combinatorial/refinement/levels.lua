-- The levels of a file: the parameters of each, own and inherited, and its mapping from the level above.
local create_mapping = require("transforms.combinatorial.refinement.mapping")
local create_space = require("transforms.models.parameters.space")
local weft = require("weft")

---@class refinement.Level
---@field name string
---@field source weft.Object
---@field folder string that its paths are relative to
---@field parent? refinement.Level
---@field mapping? refinement.Mapping
---@field parameters weft.List as they were declared
---@field case_sensitive? boolean as a feature model is, and so the levels below one
---@field groups any[]
---@field constraints weft.List its own, for all operations, as they were declared
---@field space parameters.Space without constraints
---@field operations weft.List names, with the inherited ones
---@field scopes table<string, weft.Object> its own operations, by folded name

local MOST_LEVELS = 100

local function folded_name(named)
  return weft.casefold(named.name or "")
end

local function complain_of_namesakes(items, noun, complain)
  local seen = {}
  for _, item in ipairs(items) do
    if seen[folded_name(item)] then
      complain(item, "there are two %s named '%s'", noun, item.name)
    end
    seen[folded_name(item)] = true
  end
end

-- Constraints could not tell them apart.
local function complain_of_equal_values(parameter, complain)
  local seen = {}
  for index, key in ipairs(parameter.keys) do
    if seen[key] then
      complain(parameter.where, "%s has the value '%s' twice", parameter.name, parameter.values[index].name)
    end
    seen[key] = true
  end
end

-- What a level neither declares again nor refines into something else.
local function inherited(level, own)
  local is_gone, above = {}, level.parent.space
  local function fold(name)
    return above:fold(name or "")
  end
  for _, refinement in ipairs(level.source.refinements) do
    is_gone[fold(refinement.parameter)] = not refinement.targets:collect(fold):includes(fold(refinement.parameter))
  end
  for _, parameter in ipairs(own) do
    is_gone[fold(parameter.name)] = true
  end
  return level.parent.parameters:reject(function(parameter)
    return is_gone[fold(parameter.name)]
  end)
end

local function import(level, read_model)
  local model = level.source.model and read_model({ weft.path.join(level.folder, level.source.model) }) or {}
  if #(model.seeds or {}) + #(model.interactions or {}) > 0 then
    local format = "the seed rows and required interactions of %s are not used"
    weft.report("refinement/ignored", level.source, format, level.source.model)
  end
  level.parameters, level.groups = weft.list():union(model.parameters or {}), model.groups or {}
  level.constraints = weft.list():union(model.constraints or {})
  level.case_sensitive = model.caseSensitive or level.parent and level.parent.case_sensitive
end

local function add_operations(level, complain)
  local source = level.source
  complain_of_namesakes(source.operations, "operations", complain)
  level.scopes = source.operations:indexBy(folded_name)
  level.operations = weft.list():union(level.parent and level.parent.operations or {})
  local known = level.operations:indexBy(weft.casefold)
  for _, operation in ipairs(source.operations) do
    level.operations:add(not known[folded_name(operation)] and (operation.name or "") or nil)
  end
  if source.tests and #level.operations > 0 then
    complain(source, "%s has operations, so its 'tests' line belongs below one of them", level.name)
  end
end

local function create_level(source, parent, folder, complain, read_model)
  local level = { name = source.name or "", source = source, parent = parent, folder = folder }
  import(level, read_model)
  level.parameters:addAll(source.parameters)
  level.constraints:addAll(source.constraints)
  local own = level.parameters
  level.parameters = parent and not source.model and inherited(level, own):union(own) or own
  level.space = create_space({
    name = level.name,
    parameters = level.parameters,
    caseSensitive = level.case_sensitive,
    where = source,
  })
  for index = #level.parameters - #own + 1, #level.parameters do
    complain_of_equal_values(level.space.parameters[index], complain)
  end
  add_operations(level, complain)
  level.mapping = parent and create_mapping(parent.space, level.space, source, complain)
  if not parent then
    for _, stray in ipairs(source.refinements:union(source.decisions):union(source.operations:collect("decisions"))) do
      complain(stray, "there is no level above; write 'level %s refines NAME'", level.name)
    end
  end
  return level
end

-- Any other parameter model is one level.
local function hierarchy_of(path)
  local is_own = weft.list({ "levels", "xmi", "hutn", "json" }):includes(weft.path.extension(path))
    or require("transforms.notations.parameters.levels").recognise(weft.source(path))
  local root = is_own and weft.load(path):root()
  if root and root:isKindOf("refinement.Hierarchy") then
    return root
  end
  local model, where = weft.model("refinement"), { file = path, line = 1, column = 1 }
  local level = model:create("Level", { name = weft.path.stem(path), model = weft.path.name(path) }, where)
  return model:create("Hierarchy", { levels = { level } }, where)
end

local function depth_of(source)
  local depth, above = 0, source.refines
  while above do
    if above == source then
      weft.raise("refinement/ill-formed", source, "%s refines itself", source.name)
    elseif depth >= MOST_LEVELS then
      local format = "%s is below a cycle, or more than %d levels"
      weft.raise("refinement/ill-formed", source, format, source.name, MOST_LEVELS)
    end
    depth, above = depth + 1, above.refines
  end
  return depth
end

---@param path string
---@param complain refinement.Complain hears of all that is not well formed
---@param read_model fun(paths: string[]): any reads the parameter model that a level's `model` line names
---@return weft.List levels each after the one that it refines
return function(path, complain, read_model)
  local sources, levels, made = hierarchy_of(path).levels, weft.list(), {}
  if #sources == 0 then
    weft.raise("refinement/ill-formed", path, "there is no level; begin with 'level NAME'")
  end
  complain_of_namesakes(sources, "levels", complain)
  local function level_of(source)
    if not made[source] then
      local parent = depth_of(source) > 0 and level_of(source.refines) or nil
      made[source] = create_level(source, parent, weft.path.folder(path), complain, read_model)
      levels:add(made[source])
    end
    return made[source]
  end
  for _, source in ipairs(sources) do
    level_of(source)
  end
  return levels
end
