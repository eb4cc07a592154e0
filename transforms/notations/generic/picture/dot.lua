-- A picture in Graphviz's DOT: a class diagram of a metamodel, an object diagram of any other model.
local dot = {}

---@param model weft.Model
---@param stream weft.Stream
function dot.write(model, stream)
  local roots = model:roots()
  local is_metamodel = #roots > 0 and #roots:selectByKind("ecore.EPackage") == #roots
  require(
    is_metamodel and "transforms.notations.generic.picture.metamodel" or "transforms.notations.generic.picture.objects"
  )(model, stream)
end

return dot
