-- Ecore's constraints on metamodels. Each has the name that EMF gives it.
local weft = require("weft")

local validation = weft.validation()
for _, part in ipairs({ "names", "classes", "features", "generics" }) do
  validation:include(require("weft.validation.metamodel." .. part))
end
return validation
