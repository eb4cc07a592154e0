-- A test plan refers to its parts by names and paths, which are texts to its metamodel. So it is renamed,
-- copied and rearranged as in the plan editor.
local check = require("transforms.plans.check")
local editing = require("transforms.plans.editing")
local open_plan = require("weft.plans").open
local refuse = require("runtime.explorer.views.model.refuse")
local weft = require("weft")

local FOUND_BY_NAME = weft.list({ "Part", "Pool", "Element", "Data", "Requirement", "Parameter" })

local plans = {}

local function plan_of(object)
  local is_in_plan = (weft.class_of(object).ePackage.nsURI or ""):find("^urn:weft:plan:")
  local is_open, plan = weft.try(function()
    return is_in_plan and open_plan(object:eResource().path)
  end)
  return is_open and plan or nil
end

local function is_found_by_name(object)
  return FOUND_BY_NAME:exists(function(class)
    return object:isKindOf(class) and object.name
  end)
end

-- A root has no feature.
local function is_listed(feature)
  return not feature or feature.many
end

local function carry_out(draft, change, plan, object, ...)
  local roots = draft.model:roots():toArray()
  local edit = change(plan, object, ...)
  if edit.side_effect or next(edit.imports) then
    refuse("%s The plan editor can do that", edit.side_effect or "That needs another import.")
  end
  for owner in pairs(edit.changed) do
    local model = weft.is_model(owner) and owner or owner:eResource()
    if model ~= draft.model then
      refuse("that changes %s too, so do it in the plan editor", weft.path.name(model.path))
    end
  end
  -- What a moved part no longer needs to state has been taken out of it.
  for _, root in ipairs(draft.model:roots():toArray()) do
    if not weft.list(roots):includes(root) then
      weft.delete(root)
    end
  end
  return true
end

---@param draft explore.Draft
---@param object weft.Object
---@param name string
---@return boolean? is_done not if the object is no named part of a plan
function plans.rename(draft, object, name)
  local plan = object:eIsSet("name") and plan_of(object)
  return plan and carry_out(draft, editing.rename, plan, object, name)
end

---@param draft explore.Draft
---@param object weft.Object
---@param parent weft.Object? none for a root
---@param feature weft.Feature?
---@param successor weft.Object?
---@return boolean? is_done
function plans.move(draft, object, parent, feature, successor)
  local name = feature and feature.name or "roots"
  local plan = is_listed(feature) and plan_of(object)
  return plan and carry_out(draft, editing.move, plan, object, parent or draft.model, name, successor)
end

---Gives a copy a free name, and makes the names in it mean what the original's do. That may put it last.
---@param draft explore.Draft
---@param copy weft.Object
---@param original weft.Object
---@param siblings weft.List
function plans.paste(draft, copy, original, siblings)
  local plan = is_listed(copy:eContainingFeature()) and plan_of(copy)
  if not plan then
    return
  end
  local number, taken = 1, siblings:excluding(copy):select(is_found_by_name):indexBy("name")
  while is_found_by_name(copy) and taken[copy.name] do
    number = number + 1
    copy.name = ("%s %d"):format(original.name, number)
  end
  carry_out(draft, editing.paste, plan, copy, original)
end

local function dangling_in(plan)
  check.plan(plan)
  return plan.report:findings():select(function(finding)
    return finding.rule.id == "dangling" and finding.element
  end)
end

---Deletes an object, unless it is part of a plan that still names it.
---@param draft explore.Draft
---@param object weft.Object
function plans.delete(draft, object)
  -- Checking is slow, and the earlier edits have passed it.
  local plan = draft.is_at_newest and plan_of(object)
  local before = plan and dangling_in(plan):groupBy("element") or {}
  draft:delete(object)
  for _, finding in ipairs(plan and dangling_in(open_plan(plan.path)) or {}) do
    if not table.remove(before[finding.element] or {}) then
      refuse("%s still needs that: %s", weft.describe(finding.element), finding.message)
    end
  end
end

return plans
