-- Renames, moves and pastes the objects of a plan, in its models. Afterwards every reference means what it meant and
-- there is no new error; else the edit is refused, and the models are not to be used again. The tests do what they did,
-- unless the edit has a `side_effect`, as only a move may.
local Edit = require("transforms.plans.editing.edit")
local keep_surroundings = require("transforms.plans.editing.surroundings")
local meaning = require("transforms.plans.editing.meaning")
local references = require("transforms.plans.editing.references")
local strings = require("weft.strings")
local texts = require("transforms.plans.texts")
local value_names = require("transforms.plans.editing.value_names")
local weft = require("weft")

local editing = {}

local function everything()
  return true
end

-- Names of elements, data and requirements are resolved file by file, and so known to be right, unless under `renames`.
local function has_renames(node)
  return getmetatable(node.renames)
end

local function is_inside(object, parts)
  return parts[object] or object:eContainer() and is_inside(object:eContainer(), parts)
end

-- `change` returns whether the tests are meant to change.
local function carry_out(plan, subject, is_move, concerns, change)
  local edit = Edit.new(plan, subject)
  local watched, noted = meaning.watched(edit, concerns), references.note(edit)
  local before = meaning.of(edit, edit.before, watched, is_move)
  local changes_tests = change(edit, noted)
  references.mend(edit, noted)
  plan:refresh()
  local after = meaning.of(edit, edit:parts(), watched, is_move)
  meaning.refuse_errors(edit, before, after)
  if not changes_tests then
    meaning.note_changes(edit, before, after)
  end
  if edit.side_effect and not is_move then
    edit.refuse("%s", edit.side_effect)
  end
  return edit
end

---@return string
local function filled(name)
  return strings.filled(name) or Edit.refuse("A name is needed.")
end

local function refuse_taken(object, name, others)
  local spelling = object:isKindOf("Parameter") and texts.key or tostring
  for _, other in ipairs(others) do
    local is_peer = other:eClass() == object:eClass() or other:isKindOf("Part") and object:isKindOf("Part")
    if other ~= object and is_peer and spelling(other.name or "") == spelling(name) then
      Edit.refuse("The name '%s' is taken.", name)
    end
  end
end

local function is_step(object)
  return object:isKindOf("Step") and not object:eContainer():isKindOf("Pool")
end

local function is_empty_part(object)
  return object:isKindOf("Part")
    and weft.list(weft.features(object)):forAll(function(feature)
      return feature.name == "name" or not object:eIsSet(feature.name)
    end)
end

local function contents_of(holder)
  return weft.is_model(holder) and holder:roots() or holder:eContents()
end

---Renames a column, a fixed value, an input, or what a step remembers.
---@param plan plans.Plan
---@param object weft.Object
---@param feature string "records", "with", "inputs" or "into"
---@param old string
---@param name string
---@return plans.Edit
function editing.rename_value(plan, object, feature, old, name)
  name = filled(name)
  return carry_out(plan, object, false, everything, function(edit)
    return value_names.rename(edit, feature, old, name)
  end)
end

---@param plan plans.Plan
---@param object weft.Object
---@param name string
---@return plans.Edit
function editing.rename(plan, object, name)
  name = filled(name)
  local holders = object:eContainer() and weft.list({ object:eContainer() }) or plan.files:collect("model")
  refuse_taken(object, name, is_step(object) and {} or holders:collect(contents_of))
  if object:isKindOf("Parameter") then
    return editing.rename_value(plan, object, "name", object.name or "", name)
  elseif object:isKindOf("Binding") then
    -- Its name is a pattern, which nothing refers to, and which may well fit no text as yet.
    local edit = Edit.new(plan, object)
    edit:set(object, "name", name)
    return edit
  end
  local names_values = object:isKindOf("Data") or object:isKindOf("Option")
  return carry_out(plan, object, false, names_values and everything or has_renames, function(edit, noted)
    if object:isKindOf("Data") then
      value_names.follow_pool(edit, name)
    elseif object:isKindOf("Option") then
      value_names.follow_option(edit, name)
    end
    for _, each in ipairs(references.overrides(noted, object):including(object)) do
      edit:set(each, "name", name)
    end
    -- An empty part is named after a reused one in order to replace it.
    return is_empty_part(object) or object:isKindOf("Option")
  end)
end

local function put(object, holder, feature, successor)
  local is_root = weft.is_model(holder)
  local placed = (is_root and holder:roots() or holder[feature]):excluding(object)
  placed:insert(successor and placed:indexOf(successor) or #placed + 1, object)
  if is_root then
    holder:set_roots(placed)
  else
    holder[feature] = placed
  end
end

local function place_of(object)
  local container = object:eContainer()
  return container or object:eResource(), container and object:eContainingFeature().name or "roots"
end

-- A case or suite takes its tests along. Anything else changes those of the parts that it leaves and enters.
local function concerned_by_move(object, holder)
  local parts = {}
  local is_whole = object:isKindOf("Reusing")
  for _, each in ipairs(is_whole and { object } or { object:eContainer(), holder }) do
    local part = weft.enclosing(each, "structure.Part")
    if not part then
      return everything
    end
    parts[part] = true
  end
  return function(node)
    return weft.list(node.layers):exists(function(layer)
      return is_inside(layer, parts)
    end)
  end
end

---A step, parameter or binding is moved in order to change the tests, so of those only the references are kept.
---@param plan plans.Plan
---@param object weft.Object
---@param holder weft.Object|weft.Model
---@param feature string
---@param successor? weft.Object what is to follow it there
---@return plans.Edit
function editing.move(plan, object, holder, feature, successor)
  if (feature == "elements" or not object:isKindOf("Step")) and object.name then
    refuse_taken(object, object.name, contents_of(holder))
  end
  local is_library = feature == "roots" or feature == "elements" and not is_step(object)
  local concerns = is_library and has_renames or concerned_by_move(object, holder)
  return carry_out(plan, object, true, concerns, function(edit, noted)
    if object:isKindOf("Part") then
      keep_surroundings(edit, noted, holder --[[@as weft.Object]])
    end
    edit:touch(place_of(object))
    edit:touch(holder, feature)
    put(object, holder, feature, successor)
    return not (is_library or object:isKindOf("Part"))
  end)
end

---Mends the references in a copy that has been put somewhere, and those that it would capture. Its place among its
---siblings is not kept.
---@param plan plans.Plan
---@param copy weft.Object
---@param original weft.Object
---@return plans.Edit
function editing.paste(plan, copy, original)
  local holder, feature = place_of(copy)
  put(copy, weft.model(), "roots")
  plan:refresh()
  local edit = Edit.new(plan, original)
  local noted = references.note(edit)
  put(edit:pair(copy, original), holder, feature)
  references.note_copy(edit, noted)
  references.mend(edit, noted)
  return edit
end

return editing
