-- What a view leaves unchecked, whatever its viewpoint. Each of these is an error unless the view waives it.
local weft = require("weft")
local views = require("transforms.conformance.views")

local coverage = {}

---Whether the view says anything that code could break.
---@param view conformance.View
function coverage.has_subject(view)
  return view:judges_all_code()
    or view:all("view.Named"):exists(function(element)
      return view:stands_alone(element) or views.is_mapped(element) and not views.is_external(element)
    end)
end

---@type conformance.Criterion
coverage.elements = {
  id = "exists",
  category = "absence",
  evidence = "reflection",
  about = "Every element has code that is judged",
  check = function(check)
    local view = check.view
    local outside, unmapped = weft.list(), weft.list()
    for _, element in ipairs(view:unmapped()) do
      table.insert(view:is_outside(element) and outside or unmapped, element)
    end
    for _, element in ipairs(unmapped) do
      check:unchecked({ element = element }, "%s has no mapping to code", element)
    end
    if outside[1] then
      local names = outside:collect(tostring):join(", ")
      check:unsettled({ element = outside[1] }, "%s %s no mapping to code", names, outside[2] and "have" or "has")
    end
    if not (unmapped[1] or coverage.has_subject(view)) then
      check:unchecked({ element = check.settings, waiver = "code" }, "no element of the view has code to judge")
    elseif view:reads_code() and view:judges_all_code() and not check.mapping.units[1] then
      check:unchecked({ element = check.settings, waiver = "code" }, "all the code is excluded, or is in libraries")
    end
    for _, element in ipairs(view:mappable()) do
      if check.mapping:is_in_library(element) and not views.is_external(element) then
        local advice = "give its code with --classes, or mark it external: true"
        check:unchecked({ element = element }, "%s is only in libraries, which are not judged; %s", element, advice)
      end
    end
  end,
}

---@type conformance.Criterion
coverage.without_code = {
  id = "exists",
  category = "absence",
  evidence = "views",
  about = "There is code to compare the view with",
  check = function(check)
    if
      coverage.has_subject(check.view)
      or not check.view:unmapped():forAll(function(element)
        return check.view:is_outside(element) or check.view:waives(element)
      end)
    then
      local subject = { element = check.settings, waiver = "code" }
      check:unchecked(subject, "the view was not compared with code; give --classes or --sources")
    end
  end,
}

return coverage
