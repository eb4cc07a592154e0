-- The identifiers of a model that is saved into its file. Each object keeps its own, which follows its name if it gave
-- that name. One gives way only where a reference could mean two objects.
local Outline = require("weft.revision.outline")
local classes = require("weft.ecore.classes")
local syntax = require("transforms.notations.generic.hutn.syntax")
local tables = require("weft.tables")
local weft = require("weft")

local identifiers = {}

local NONE = {}

---Whether an object's text has a slot of that name, or an adjective.
---@param node revision.Node?
---@param name string
---@param number? integer 1 for its head alone
---@return boolean
function identifiers.states(node, name, number)
  local lists = node and node.lists or NONE
  for index = 1, number or #lists do
    for _, item in ipairs(lists[index] or NONE) do
      if item.name == name then
        return true
      end
    end
  end
  return false
end

---The attribute that an identifier fills, if any.
---@param class ecore.Class
---@param spec hutn.Spec
---@return string?
function identifiers.filled(class, spec)
  return spec.identifiers[class.name] or syntax.identifier_is_name(class, spec.is_stated) and "name" or nil
end

-- An association is never written anew, so the identifiers in it must stay.
local function wish_of(object, node, outline, is_associated)
  local class, had = classes.of_object(object), node and node.identifier
  local name = identifiers.filled(class, outline.spec)
  local is_doubled = outline.spec.identifiers[class.name] and not had
  local is_apart = name and (is_associated[had or false] or identifiers.states(node, name))
  if not name or is_apart and not is_doubled then
    return had
  end
  local value = weft.literal(object, name)
  return value and (value:match("^[^#%c]+$") or had) or nil
end

local function scope_of(node)
  while node and not node.is_block do
    node = node.list and node.list.node
  end
  return node or false
end

-- Two that were in the file as they are now did not clash there, unless one is newly referred to.
local function clashes(claim, other, referred)
  if not (claim.is_kept and other.is_kept) then
    return referred[claim.object] or referred[other.object]
  end
  local function may_mean(target, rival)
    return referred[target] and rival:isKindOf(weft.class_of(target))
  end
  local is_near = claim.scope == other.scope or not claim.has_views
  return is_near and (may_mean(claim.object, other.object) or may_mean(other.object, claim.object))
end

local function settle(claims, referred)
  local holders, targets, found, counts = {}, {}, {}, {}
  for _, claim in ipairs(claims) do
    local base = claim.wish or (weft.class_name(claim.object))
    local identifier = base
    local function is_contested()
      local rivals = (referred[claim.object] and holders or targets)[identifier]
      return rivals
        and rivals:exists(function(other)
          return identifier ~= base or clashes(claim, other, referred)
        end)
    end
    while is_contested() do
      counts[base] = (counts[base] or 1) + 1
      identifier = base .. "-" .. counts[base]
    end
    found[claim.object] = identifier
    tables.append(holders, identifier, claim)
    tables.append(targets, referred[claim.object] and identifier, claim)
  end
  return found
end

---@param model weft.Model
---@param outline hutn.Outline of its file
---@param origins table<weft.Object, revision.Node>
---@param referred table<weft.Object, boolean>
---@param has_views boolean each top block has identifiers of its own
---@return table<weft.Object, string>
function identifiers.of(model, outline, origins, referred, has_views)
  local is_associated, is_claimed = {}, {}
  local targets, others, changed = weft.list(), {}, {} -- in the order in which they may choose
  for _, link in ipairs(weft.list(outline.associations):collect("links")) do
    is_associated[link.source.identifier], is_associated[link.target.identifier] = true, true
  end
  for object in model:objects() do
    local node = origins[object]
    local claim = { object = object, wish = wish_of(object, node, outline, is_associated), has_views = has_views }
    local is_first = node and node.list and Outline.of(node) == outline and not is_claimed[node]
    claim.is_kept, claim.scope = is_first and claim.wish == node.identifier, has_views and scope_of(node)
    is_claimed[node or false] = true
    if not claim.wish and referred[object] and classes.of_object(object).named and object.name then
      claim.wish = object.name:gsub("[#%c]", "_"):match(".+")
    end
    local rank = referred[object] and targets or others
    if claim.wish or referred[object] then
      table.insert(claim.is_kept and rank or changed, claim)
    end
  end
  return settle(targets:union(others):union(changed), referred)
end

return identifiers
