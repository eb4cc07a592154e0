-- A picture in Graphviz's DOT: a class diagram of a metamodel, an object diagram of any other model.
local dot = {}

---@param model weft.Model
---@param stream weft.Stream
function dot.write(model, stream)
  local roots = model:roots()
  if #roots > 0 and #roots:selectByKind("ecore.EPackage") == #roots then
    require("transforms.notations.generic.picture.metamodel")(model, stream)
  else
    require("transforms.notations.generic.picture.objects")(model, stream)
  end
end

return dot
