-- The objects that a reference leads to, and those that it may.
local classes = require("weft.ecore.classes")
local label = require("runtime.explorer.views.model.outline").label
local strings = require("weft.strings")
local tables = require("weft.tables")
local weft = require("weft")

local targets = {}

local MOST_TARGETS = 200

local function describe(draft, object)
  local target = { id = draft:id_of(object), label = label(object), class = (weft.class_name(object)) }
  if object:eIsProxy() then
    target.is_lost, target.place = true, weft.uri(object, draft.model.path)
    return target
  end
  local model, parent = object:eResource(), object:eContainer()
  local file = model and model ~= draft.model and model.path and weft.path.name(model.path)
  target.is_own, target.place = model == draft.model, file or parent and label(parent)
  return target
end

---@param draft explore.Draft
---@param objects weft.Object[]
---@return {listed: table[], total: integer}
function targets.list(draft, objects)
  local listed = {}
  for index = 1, math.min(#objects, MOST_TARGETS) do
    listed[index] = describe(draft, objects[index])
  end
  return { listed = listed, total = #objects }
end

-- Ecore's own metamodel allows more than a metamodel may say.
local function makes_sense(object, feature, candidate)
  if feature.name == "eType" and object:isKindOf("ecore.EStructuralFeature") then
    return candidate:isKindOf("ecore.EClass") == object:isKindOf("ecore.EReference")
  end
  return candidate ~= object or not object:isKindOf("ecore.ENamedElement")
end

-- Ecore's types are sought without their E. Within a rank, the shorter name is the closer.
local function rank_of(target, search, is_ecores)
  local name = weft.casefold(target.label)
  local plain = is_ecores and name:sub(2) or name
  if name == search or plain == search then
    return 0
  elseif name:sub(1, #search) == search or plain:sub(1, #search) == search then
    return 1000 + #plain
  elseif name:find(search, 1, true) then
    return 2000 + #plain
  end
  local text = weft.casefold(("%s %s %s"):format(name, target.class, target.place or ""))
  for word in search:gmatch("%S+") do
    if not text:find(word, 1, true) then
      return nil
    end
  end
  return 3000
end

---The objects that a reference may lead to, and whose label, class or place holds every word of a search.
---@param draft explore.Draft
---@param request {object: string, feature: string, search: string}
---@return table
function targets.candidates(draft, request)
  local object, search = draft:own(request.object), strings.trim(weft.casefold(request.search))
  local feature, found, ranks = classes.of_object(object).by_name[request.feature], weft.list(), {}
  local is_taken = tables.set(feature.many and feature.unique and object[feature.name] or {})
  local ecore_file = weft.metamodel("ecore"):eResource()
  local home = feature.name == "eOpposite" and object:isKindOf("ecore.EReference") and object.eType
  for _, model in ipairs({ draft.model, table.unpack(draft.others) }) do
    for candidate in model:objects() do
      if
        not (is_taken[candidate] or classes.misfit(feature, candidate)) and makes_sense(object, feature, candidate)
      then
        local rank = search == "" and 0 or rank_of(describe(draft, candidate), search, model == ecore_file)
        ranks[candidate] = rank and rank - (candidate:eContainer() == home and 0.5 or 0)
        found:add(rank and candidate)
      end
    end
  end
  local ranked = found:sortBy(function(candidate)
    return ranks[candidate]
  end)
  return targets.list(draft, ranked)
end

return targets
