local constraints = require("weft.viewpoints.constraints")
local types = require("weft.viewpoints.types")

local validation = constraints.new("DataModel")

validation:constraint("unique-fields", {
  on = "Entity",
  about = "The attributes and relations of an entity have different names",
  message = "Entity '{name}' has two attributes or relations of one name",
  check = function(entity)
    return entity.attributes:union(entity.relations):isUnique("name")
  end,
})

validation:constraint("annotation-form", constraints.patterns("DataModel.DataModel", "entityAnnotation", "annotation"))

validation:constraint("type-form", {
  on = "Attribute",
  about = "The type of an attribute is a Java type",
  message = "'{type}' is no Java type",
  check = function(attribute)
    return not attribute.type or types.parse(attribute.type) ~= nil
  end,
})

validation:constraint(
  "declared-cycle",
  constraints.acyclic("DataModel.Entity", "extends", function(entity)
    return { entity.extends }
  end)
)

return validation
