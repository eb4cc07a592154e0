local constraints = require("weft.viewpoints.constraints")

local validation = constraints.new("DataModel")

validation:constraint("unique-fields", {
  on = "Entity",
  about = "The attributes and relations of an entity have different names",
  message = "Entity '{name}' has two attributes or relations of one name",
  check = function(entity)
    return entity.attributes:union(entity.relations):isUnique("name")
  end,
})

validation:constraint(
  "declared-cycle",
  constraints.acyclic("DataModel.Entity", "extends", function(entity)
    return { entity.extends }
  end)
)

return validation
