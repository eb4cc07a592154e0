-- Ecore's constraints on metamodels. Each has the name that EMF gives it.
local weft = require("weft")

local validation = weft.validation()
validation:include(require("weft.validation.metamodel.names"))
validation:include(require("weft.validation.metamodel.classes"))
validation:include(require("weft.validation.metamodel.features"))
validation:include(require("weft.validation.metamodel.generics"))
return validation
