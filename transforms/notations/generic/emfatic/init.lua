-- Emfatic, the textual notation for Ecore metamodels.
local emfatic = {}

---@param source weft.Source
---@return boolean
function emfatic.recognise(source)
  return source.extension == "emf" or source.head:find("^%s*@namespace%s*%(") ~= nil
end

---@param path string
---@return weft.Model
function emfatic.read(path)
  return require("transforms.notations.generic.emfatic.parser")(path)
end

return emfatic
