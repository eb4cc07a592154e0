-- Criteria about the interfaces through which components meet: services, protocols and contracts.
local hierarchy = require("transforms.conformance.code.hierarchy")

local criteria = {}

---Every name in the `operations` of an element of the class is a method.
---@param class string
---@return conformance.Criterion
function criteria.operation(class)
  return {
    id = "operation",
    category = "absence",
    evidence = "reflection",
    about = ("Every operation of a %s is a method"):format(class:lower()),
    check = function(check)
      for _, element in ipairs(check.view:all(class)) do
        if #check.mapping:units_of(element) > 0 then
          for _, name in ipairs(element.operations) do
            check:require_method(element, name)
          end
        elseif #element.operations > 0 and check:is_present(element) then
          check:unchecked({ element = element }, "the operations of %s need its classes; give --classpath", element)
        end
      end
    end,
  }
end

---Every element of the class has a class that implements each of those that its feature lists.
---@param class string
---@param feature string
---@return conformance.Criterion
function criteria.implementation(class, feature)
  return {
    id = "implementation",
    category = "absence",
    evidence = "reflection",
    about = ("Every %s implements what it offers"):format(class:lower()),
    check = function(check)
      for _, element in ipairs(check:each(class)) do
        for _, interface in ipairs(element[feature]) do
          local function implements(name)
            return check.code:class(name).flags & hierarchy.INTERFACE == 0 and check:inherits(name, interface)
          end
          if check:is_present(interface) and not check.mapping:types(element):exists(implements) then
            check:report({ element = element, other = interface }, "no class of %s implements %s", element, interface)
          end
        end
      end
    end,
  }
end

return criteria
