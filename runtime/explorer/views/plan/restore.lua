-- Makes the models of a plan's files what the page's nodes say. A node is the object that it was read from, wherever
-- it has gone, so that saving finds its text, its id and its comments.
local classes = require("weft.ecore.classes")
local nodes = require("runtime.explorer.views.plan.nodes")
local weft = require("weft")

local function is_same(values, others)
  local is_equal = #values == #others
  for index, value in ipairs(is_equal and values or {}) do
    is_equal = is_equal and value == others[index]
  end
  return is_equal
end

local function set_attribute(object, feature, node)
  local values, present = nodes.values(node, feature), { [feature.name] = nodes.attribute(object, feature) }
  if is_same(values, nodes.values(present, feature)) then
    return
  elseif values[1] == nil then
    object:eUnset(feature.name)
  else
    weft.set_literal(object, feature.name, feature.many and values or tostring(values[1]))
  end
end

local function set_settings(model, file, roots)
  local all, features = model:roots():selectByType("plan.Plan"), nodes.features.Plan:reject("containment")
  local settings = all[1] or (file.imports or {})[1] and model:create("plan.Plan")
  if settings and not is_same(all:collect("imports"), file.imports or {}) then
    for _, other in ipairs(all) do
      other:eUnset("imports")
    end
    set_attribute(settings, features:indexBy("name").imports, file)
  end
  model:set_roots((all[1] and all or weft.list({ settings or nil })):union(roots))
end

---@param models weft.Model[] as they were first read
---@param files explore.PlanNode[] in the same order
return function(models, files)
  local originals, is_taken, roots = {}, {}, {}
  for number, model in ipairs(models) do
    for object in model:objects() do
      originals[nodes.origin(number, object)] = object
    end
  end
  local function object_of(node, model)
    local original = originals[node.origin or false]
    local is_free = original and not is_taken[original] and weft.class_name(original) == node.class
    local object = is_free and original or model:create(nodes.class(node), nil, original)
    is_taken[object] = true
    for _, feature in ipairs(nodes.features[node.class]) do
      local children = feature.containment and weft.list()
      for index, child in ipairs(children and nodes.values(node, feature) or {}) do
        children[index] = object_of(child, model)
      end
      if not children then
        set_attribute(object, feature, node)
      elseif not is_same(children, classes.targets(object, feature)) then
        object[feature.name] = feature.many and children or children[1]
      end
    end
    return object
  end
  for number, file in ipairs(files) do
    roots[number] = weft.list(file.roots or {}):collect(function(node)
      return object_of(node, models[number])
    end)
  end
  for number, file in ipairs(files) do
    set_settings(models[number], file, roots[number])
  end
  for _, object in pairs(originals) do
    if not (is_taken[object] or weft.is_deleted(object) or object:isTypeOf("plan.Plan")) then
      weft.delete(object)
    end
  end
end
