-- Ecore's constraints on metamodels. Each has the name that EMF gives it.
local Constraints = require("weft.constraints")

local validation = Constraints.new()
validation:include(require("weft.validation.metamodel.names"))
validation:include(require("weft.validation.metamodel.classes"))
validation:include(require("weft.validation.metamodel.features"))
validation:include(require("weft.validation.metamodel.generics"))
return validation
