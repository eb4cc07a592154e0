-- Sets the references that a file states. Setting one end of a pair of opposites appends to the other, so the order
-- that the file gives such lists is restored once all are set.
local classes = require("weft.ecore.classes")
local weft = require("weft")

local links = {}
links.__index = links

---@param path string of the file that is being read
---@param is_trial? boolean the model is only to be looked at, so no other file's opposites may lead to it
function links.new(path, is_trial)
  return setmetatable({ path = path, is_trial = is_trial, deferred = {}, ordered = {}, warned = {} }, links)
end

---The object in another file, or else a proxy of that class, with one warning for each file. A child always gets a
---proxy, since containing it would take it out of its file.
---@param feature table
---@param uri string
---@param class weft.Object
---@param where weft.Position
---@return weft.Object
function links:outside(feature, uri, class, where)
  local target, complaint = weft.resolve(uri, self.path, class)
  local file, fragment = uri:match("^(.-)#(.*)$")
  if target:eIsProxy() and not self.warned[file] then
    self.warned[file] = true
    local format = "references stay unresolved: %s %s"
    weft.report("model/unresolved-reference", where, format, file, complaint or ("has no '%s'"):format(fragment))
  elseif not target:eIsProxy() and (feature.containment or self.is_trial and feature.opposite) then
    return weft.proxy(weft.class_of(target), "/" .. weft.uri(target, "/file"))
  end
  return target
end

-- Why an object's reference cannot have that target, if it cannot: the id of a diagnostic, and its message.
local function complaint_of(owner, feature, target)
  if (feature.containment or feature.container) and not target:eIsProxy() then
    local child, parent = target, owner
    if feature.container then
      child, parent = owner, target
    end
    local ancestor = parent ---@type weft.Object?
    while ancestor and ancestor ~= child do
      ancestor = ancestor:eContainer()
    end
    local holder = child:eContainer()
    if ancestor then
      return "model/containment-cycle", weft.describe(child) .. " would contain itself"
    elseif holder and holder ~= parent then
      return "model/contained-twice", ("%s is already inside %s"):format(weft.describe(child), weft.describe(holder))
    end
  end
  local misfit = classes.misfit(feature, target)
  return misfit and "model/wrong-type", misfit
end

---@param object weft.Object
---@param feature table
---@param targets weft.Object[]
function links:set(object, feature, targets)
  if not feature.many or not object:eIsSet(feature.name) then
    object[feature.name] = feature.many and targets or targets[1]
  else
    object[feature.name]:addAll(targets)
  end
  if feature.opposite and not feature.containment and #targets > 1 then
    table.insert(self.ordered, { object = object, feature = feature, targets = targets })
  end
end

---Keeps values for `finish`.
---@param object weft.Object
---@param feature table
---@param values (weft.Object|table)[] children, and the reader's own records of references
function links:defer(object, feature, values)
  table.insert(self.deferred, { object = object, feature = feature, values = values })
end

local function restore_order(ordered)
  for _, link in ipairs(ordered) do
    local list = classes.targets(link.object, link.feature)
    for index, target in ipairs(link.targets) do
      if list[index] ~= target then
        link.object[link.feature.name] = weft.list(link.targets):intersection(list):union(list):asSet()
        break
      end
    end
  end
end

---Sets what was deferred. All targets are found first, since each change discards the store's index of ids.
---@param find fun(reference: table, feature: table): weft.Object
---@param place_of fun(reference: table): weft.Position
function links:finish(find, place_of)
  for _, slot in ipairs(self.deferred) do
    slot.targets = {}
    for index, value in ipairs(slot.values) do
      slot.targets[index] = type(value) == "table" and find(value, slot.feature) or value
    end
  end
  for _, slot in ipairs(self.deferred) do
    local declared = {}
    for _, value in ipairs(slot.values) do
      declared[value] = true
    end
    for index, value in ipairs(slot.values) do
      local target = slot.targets[index]
      if type(value) == "table" then
        if declared[target] then
          local format = "%s is already in this list; add {} to declare another"
          weft.raise("model/contained-twice", place_of(value), format, weft.describe(target))
        end
        local id, complaint = complaint_of(slot.object, slot.feature, target)
        if id then
          weft.raise(id, place_of(value), "%s", complaint)
        end
      end
    end
    self:set(slot.object, slot.feature, slot.targets)
  end
  restore_order(self.ordered)
end

return links
