-- What a view leaves unchecked: elements without code that is judged.
local views = require("transforms.conformance.views")

local coverage = {}

---@param check conformance.Check
function coverage.report(check)
  for _, element in ipairs(check.view:unmapped()) do
    if check.view:is_outside(element) then
      check:unsettled({ element = element }, "%s has no mapping to code", element)
    else
      check:unchecked({ element = element }, "%s has no mapping to code", element)
    end
  end
  for _, element in ipairs(check.view:mappable()) do
    if check.mapping:is_in_library(element) and not views.is_external(element) then
      check:unchecked({ element = element }, "%s is only in libraries, whose references are not judged", element)
    end
  end
end

return coverage
