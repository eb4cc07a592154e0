-- What a part inherits. When it moves, it takes along what it had from the parts that it leaves, and no longer states
-- what those that it enters give alike.
local tables = require("weft.tables")
local texts = require("transforms.plans.texts")
local tree = require("transforms.plans.tree")
local weft = require("weft")

-- The layers of the nodes in one lineage that the others lack, the outermost first.
local function layers_beyond(node, ...)
  local shared = tables.set(weft.list({ ... }):collect(function(other)
    return weft.list(tree.lineage(other))
  end))
  local own = weft.list(tree.lineage(node)):reject(function(each)
    return shared[each]
  end)
  return own:collect("layers")
end

local function spelt(object)
  local words = { weft.class_name(object) }
  for _, feature in ipairs(weft.features(object)) do
    local given = weft.list({ object }):collect(feature.name):collect(feature.containment and spelt or tostring)
    words[#words + 1] = ("{%s}"):format(given:join("\0"))
  end
  return table.concat(words)
end

local function copies(edit, objects)
  return objects:collect(function(object)
    return object:eContainer() == edit.subject and object
      or edit:pair(weft.copy(object, edit.subject:eResource()), object)
  end)
end

-- Both lists have the outermost first. `order` is that of the steps within each layer.
local function keep_steps(edit, feature, left, entered, order)
  local function steps_of(layers)
    return layers:collect(function(layer)
      return order(layer[feature])
    end)
  end
  local had, given = steps_of(left:including(edit.subject)), steps_of(entered)
  for _, step in ipairs(given) do
    if not had[1] or spelt(had[1]) ~= spelt(step) then
      local noun = feature == "setUp" and "set-up" or "tear-down"
      edit:note_side_effect("'%s' would gain the %s of '%s'.", edit.subject.name, noun, step:eContainer().name)
      break
    end
    local same = had:removeAt(1)
    if same:eContainer() == edit.subject then
      weft.delete(same)
    end
  end
  if had[1] or given[1] then
    edit:set(edit.subject, feature, order(copies(edit, had)))
  end
end

-- Of the definitions in what is left, the nearest of each name, unless the part or what it enters has that already.
local function lacking(part, left, entered, definitions_of)
  local had, own = left:collect(definitions_of), definitions_of(part)
  local nearest, given =
    had:union(own):reverse():indexBy("key"), entered:collect(definitions_of):reverse():indexBy("key")
  return had:select(function(each)
    return nearest[each.key] == each and each.text ~= (given[each.key] or {}).text
  end)
end

local function keep_assignments(edit, feature, left, entered)
  local kept = lacking(edit.subject, left, entered, function(layer)
    return weft.list(layer[feature]):collect(function(text)
      return { { key = texts.key(texts.assignment(text) or text), text = text } }
    end)
  end)
  if kept[1] then
    edit:set(edit.subject, feature, kept:collect("text"):union(edit.subject[feature]))
  end
end

local function keep_parameters(edit, left, entered)
  local kept = lacking(edit.subject, left, entered, function(layer)
    return layer.parameters:collect(function(parameter)
      return { { key = texts.key(parameter.name or ""), text = spelt(parameter), object = parameter } }
    end)
  end)
  if kept[1] then
    edit:set(edit.subject, "parameters", copies(edit, kept:collect("object")):union(edit.subject.parameters))
  end
end

local function keep_labels(edit, noted, left, entered)
  local part = edit.subject
  for _, feature in ipairs({ "tags", "covers" }) do
    local had, given = left:collect(feature):union(part[feature]), tables.set(entered:collect(feature))
    local kept = had:asSet():select(function(name)
      return not given[name] or part[feature]:includes(name)
    end)
    if #kept > #part[feature] then
      edit:set(part, feature, kept)
    end
  end
  for _, layer in ipairs(left) do
    for _, feature in ipairs({ "covers", "renames", "renamed" }) do
      noted.named[part] = noted.named[part] or {}
      noted.named[part][feature] = tables.merge((noted.named[layer] or {})[feature] or {}, noted.named[part][feature])
    end
  end
  if left:exists("pairwise") and not entered:exists("pairwise") then
    edit:set(part, "pairwise", true)
  end
end

-- The identity of the node that the innermost of these layers starts from, and that layer.
local function start_of(edit, noted, layers)
  local layer = layers:select("startsFrom"):last()
  local node = edit.before.written[layer]
  return node and noted.starts[layer][edit.before.identity[node]], layer
end

local function keep_start(edit, noted, left, entered)
  local part = edit.subject
  local had, layer = start_of(edit, noted, left:including(part))
  if had and had == start_of(edit, noted, entered) then
    edit:set(part, "startsFrom", nil)
  elseif had and layer ~= part then
    edit:set(part, "startsFrom", layer.startsFrom)
    noted.starts[part] = { [edit:written_identity(part)] = had }
  end
end

---@param edit plans.Edit whose subject is a part, and has yet to move
---@param noted plans.Noted
---@param holder weft.Object the part that it moves into
return function(edit, noted, holder)
  local node, to = edit.before.written[edit.subject], edit.before.written[holder]
  if not (node and to) or weft.list(tree.scenarios(node)):forAll(tree.is_empty) then
    return
  end
  local left, entered = layers_beyond(node.parent, to), layers_beyond(to, node.parent)
  keep_assignments(edit, "with", left, entered)
  if edit.subject:isKindOf("Reusing") then
    keep_assignments(edit, "renames", left:selectByKind("Reusing"), entered:selectByKind("Reusing"))
  end
  keep_parameters(edit, left, entered)
  keep_labels(edit, noted, left, entered)
  -- Starting from a case sets up the parts around that case, wherever the subject stands.
  local start = edit.before.by_identity[start_of(edit, noted, left:including(edit.subject))]
  left, entered = layers_beyond(node.parent, to, start), layers_beyond(to, node.parent, start)
  keep_steps(edit, "setUp", left, entered, weft.list)
  keep_steps(edit, "tearDown", left, entered, function(steps)
    return weft.list(steps):reverse()
  end)
  keep_start(edit, noted, left, entered)
end
