-- Which class a name means in a file: the nearest package that has one of that name decides.
local classes = require("weft.ecore.classes")
local ecore = require("weft.ecore")
local weft = require("weft")

local Scope = {}
Scope.__index = Scope

-- A package, and those of the supertypes and reference types of its classes.
local function with_neighbours(package)
  local eclasses = package.eClassifiers:selectByKind("ecore.EClass")
  local types = eclasses:collect("eSuperTypes"):union(eclasses:collect("eStructuralFeatures"):collect("eType"))
  return types:select(ecore.known):collect("ePackage"):including(package)
end

---@param packages weft.Object[]
function Scope.new(packages)
  local given = weft.list(packages):asSet()
  return setmetatable({ given = given, packages = given:collect(classes.packages_under):asSet(), known = {} }, Scope)
end

local function named(packages, qualifier, name)
  local found = weft.list()
  for _, package in ipairs(packages) do
    if not qualifier or package.name == qualifier then
      found:addAll(package.eClassifiers:select(function(classifier)
        return classifier.name == name
      end))
    end
  end
  return found
end

---The class called `Name` or `package.Name`, or else nil, the complaint, and an id unless the class is just unknown.
---@param text string
---@return ecore.Class?, string?, string?
function Scope:find(text)
  if self.known[text] then
    return self.known[text]
  end
  local qualifier, name = text:match("^(.*)%.(.*)$")
  name = name or text
  local found = named(self.given, qualifier, name)
  if found:isEmpty() then
    found = named(self.packages, qualifier, name)
  end
  if found:isEmpty() then
    found = named(self.packages:collect(with_neighbours):asSet(), qualifier, name)
  end
  if found:isEmpty() and qualifier then
    found = named(weft.packages(), qualifier, name)
  end
  local eclasses = found:selectByKind("ecore.EClass")
  if #eclasses > 1 then
    local first, second = eclasses[1].ePackage.name, eclasses[2].ePackage.name
    local format = "'%s' is ambiguous; write %s.%s or %s.%s"
    return nil, format:format(text, first, name, second, name), "model/ambiguous-class"
  elseif #eclasses == 1 then
    self.known[text] = classes.of[eclasses[1]]
    return self.known[text]
  elseif found:notEmpty() then
    return nil, ("'%s' is a data type, not a class"):format(text)
  end
  local names = self.packages:collect("eClassifiers"):selectByKind("ecore.EClass"):collect("name")
  return nil, ("%s has no class '%s'%s"):format(self.packages[1].name, text, weft.suggest(name, names))
end

---The class that holds the slots of a top block: the one that is named like its package.
---@return ecore.Class?
function Scope:settings_class()
  for _, package in ipairs(self.packages) do
    for _, eclass in ipairs(package.eClassifiers:selectByKind("ecore.EClass")) do
      if eclass.name:lower() == package.name:lower() then
        return classes.of[eclass]
      end
    end
  end
end

return Scope
