-- Renaming, moving and pasting: the edit is made in the plan's models, and then carried over to the document.
local classes = require("weft.ecore.classes")
local draft = require("runtime.explorer.views.plan.draft")
local editing = require("transforms.plans.editing")
local forms = require("runtime.explorer.views.plan.forms")
local nodes = require("runtime.explorer.views.plan.nodes")
local weft = require("weft")

---@alias explore.PlanEdit {document: table, side_effect: string?}

local edits = {}

local function copy_of(value)
  if type(value) ~= "table" then
    return value
  end
  local copy = {}
  for key, each in pairs(value) do
    copy[key] = copy_of(each)
  end
  return setmetatable(copy, getmetatable(value))
end

local function add_nodes(siblings, by_id)
  for _, node in ipairs(siblings) do
    by_id[node.id] = node
    add_nodes(nodes.children(node), by_id)
  end
  return by_id
end

local function carry_over(edit, document, ids)
  local by_id, count = add_nodes(document.files, {}), 0
  local function fresh_id()
    repeat
      count = count + 1
    until not by_id["kept-" .. count]
    return "kept-" .. count
  end
  local read
  local function node_of(object)
    local node = by_id[ids[object]]
    if not node then
      node = { class = weft.class_name(object), id = fresh_id() }
      for _, feature in ipairs(nodes.features[node.class]) do
        read(node, object, feature)
      end
    end
    return { node }
  end
  function read(node, owner, feature)
    if feature.containment then
      local children = weft.is_model(owner) and nodes.contents(owner) or weft.list(classes.targets(owner, feature))
      node[feature.name] = children[1] and children:collect(node_of)
    else
      node[feature.name] = nodes.attribute(owner, feature)
      forms.raise_pairs(node, feature.name)
    end
  end
  local function refuse_unknown(model)
    local format = "That would change %s, which is newly imported; save, and reload the page first."
    return edit.refuse(format, weft.path.name(edit.plan:path_of(model:root())))
  end
  for owner, features in pairs(edit.changed) do
    local node = by_id[ids[owner]]
    if not (node or edit.originals[owner]) then
      refuse_unknown(weft.is_model(owner) and owner or owner:eResource())
    end
    for _, feature in ipairs(node and nodes.features[node.class] or {}) do
      if features[feature.name] then
        read(node, owner, feature)
      end
    end
  end
  for model, names in pairs(edit.imports) do
    local file = by_id[ids[model]] or refuse_unknown(model)
    file.imports = weft.list(file.imports or {}):union(names)
  end
end

---@param session explore.Session
---@param make fun(plan: plans.Plan, object_at: fun(id: string): any): plans.Edit
---@return explore.PlanEdit
local function edited(session, make)
  local document = copy_of(session.document)
  for _, node in pairs(add_nodes(session.document.files, {})) do
    forms.keep_apart(node)
  end
  local plan, ids = draft.open(session)
  -- A file's id is that of its model and of its settings.
  local objects = {}
  for object, id in pairs(ids) do
    objects[id] = weft.is_model(objects[id]) and objects[id] or object
  end
  local edit = make(plan, function(id)
    return objects[id] or weft.raise("explorer/edit-refused", nil, "That is no longer part of the plan.")
  end)
  carry_over(edit, document, ids)
  return { document = document, side_effect = edit.side_effect }
end

---@param session explore.Session
---@param request {id: string, name: string, feature: string?, old: string?} the last two for a value in that feature
---@return explore.PlanEdit
function edits.rename(session, request)
  return edited(session, function(plan, object_at)
    if request.feature then
      return editing.rename_value(plan, object_at(request.id), request.feature, assert(request.old), request.name)
    end
    return editing.rename(plan, object_at(request.id), request.name)
  end)
end

---@param session explore.Session
---@param request {id: string, owner: string, feature: string, successor: string?}
---@return explore.PlanEdit
function edits.move(session, request)
  return edited(session, function(plan, object_at)
    local successor = request.successor and object_at(request.successor)
    return editing.move(plan, object_at(request.id), object_at(request.owner), request.feature, successor)
  end)
end

---@param session explore.Session
---@param request {id: string, original: string} of a copy that the page has made
---@return explore.PlanEdit
function edits.paste(session, request)
  return edited(session, function(plan, object_at)
    return editing.paste(plan, object_at(request.id), object_at(request.original))
  end)
end

return edits
