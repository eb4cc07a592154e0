-- What generated tests cannot judge. A skipped test leaves a build green, so a gap fails unless the view waives it.
local weft = require("weft")
local coverage = require("transforms.conformance.coverage")
local views = require("transforms.conformance.views")
local words = require("weft.words")

local gaps = {}

gaps.ADVICE = "check it with weft conform, and"

local UNREAD = "JUnit does not read the source files of %s"

---@class conformance.Gap
---@field criterion string
---@field reason string
---@field waiver string the name that would waive it
---@field is_waived boolean
---@field is_native? boolean the native check can judge it
---@field is_echo? boolean another test stands for it, so a test that has nothing else to say is left out

---The gap of a criterion that only the native check can judge.
---@param view conformance.View
---@return conformance.Gap
function gaps.of_criterion(view, id, reason)
  return { criterion = id, reason = reason, waiver = id, is_waived = view:waives(id), is_native = true }
end

---The patterns that Java can match: in a view of code, a path means source files.
---@param view conformance.View
---@return weft.List
function gaps.visible_rules(view, element)
  return weft.list(views.rules(element)):reject(function(rule)
    return rule.kind == "path" and view:reads_code()
  end)
end

---The gap of the elements that are mapped to source files, if there are any.
---@param view conformance.View
---@param elements weft.List
---@return conformance.Gap?
function gaps.of_paths(view, elements)
  local with_paths = elements:select(function(element)
    return #gaps.visible_rules(view, element) < #views.rules(element) and not view:waives(element)
  end)
  if #with_paths == 0 then
    return nil
  end
  return gaps.of_criterion(view, "exists", UNREAD:format(words.some(with_paths:collect(tostring), ", ")))
end

---Why no test can judge the element, if none can.
---@param view conformance.View
---@return conformance.Gap?
function gaps.of_element(view, element)
  if #gaps.visible_rules(view, element) > 0 or view:is_group(element) or view:stands_alone(element) then
    return nil
  end
  local has_paths = views.is_mapped(element)
  return {
    criterion = "exists",
    reason = (has_paths and UNREAD or "%s has no mapping to code"):format(element),
    waiver = element.name,
    is_waived = view:waives(element) or (has_paths and view:waives("exists")),
    is_native = has_paths,
  }
end

---The gap of a view that says nothing that code could break. An element with no mapping tells of that by itself.
---@param view conformance.View
---@return conformance.Gap?
function gaps.of_view(view, has_unmapped)
  if view.off.exists or has_unmapped or coverage.has_subject(view) then
    return nil
  end
  local reason = "no element of the view has code to judge"
  return { criterion = "exists", reason = reason, waiver = "code", is_waived = view:waives("code") }
end

---@param gap conformance.Gap
---@param view conformance.View
---@return string
function gaps.message(gap, view)
  if gap.is_waived then
    return ('waived by waive: "%s": %s'):format(gap.waiver, gap.reason)
  end
  local advice = gap.is_native and gaps.ADVICE or "give a mapping, or"
  local format = '[%s/%s] not checked: %s; %s add waive: "%s" to the view'
  return format:format(view.viewpoint.name, gap.criterion, gap.reason, advice, gap.waiver)
end

return gaps
