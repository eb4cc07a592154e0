-- UML's common derived features and operations, by class. A table holds a feature's getter.
local weft = require("weft.base")

local function container(kind)
  return {
    function(element)
      local owner = element:eContainer()
      return owner and owner:isKindOf(kind) and owner or nil
    end,
  }
end

local function contents(kind)
  return {
    function(element)
      return element:eContents():selectByKind(kind)
    end,
  }
end

local function nearest(kind)
  return function(element)
    return weft.enclosing(element, kind)
  end
end

-- The values of several features, one after the other.
local function union(...)
  local names = weft.list({ ... })
  return {
    function(element)
      return names:collect(function(name)
        return element[name]
      end)
    end,
  }
end

-- The value at the end of a path of features; `many` paths pass through a list.
local function through(first, second, many)
  return {
    function(element)
      local step = element[first]
      if many then
        return step:collect(second):asSet()
      end
      return step and step[second]
    end,
  }
end

local function equals(feature, value)
  return {
    function(element)
      return element[feature] == value
    end,
  }
end

local function bound(feature)
  return {
    function(element)
      local specification = element[feature]
      if not specification then
        return 1
      end
      return specification.value == "*" and -1 or math.tointeger(tonumber(specification.value or 0))
    end,
  }
end

local function of_result(feature, otherwise)
  return {
    function(operation)
      local result = operation:getReturnResult()
      if result then
        return result[feature]
      end
      return otherwise
    end,
  }
end

local function regions(test)
  return {
    function(state)
      return test(#state.region, state)
    end,
  }
end

local function transitions(ending)
  return {
    function(vertex)
      return weft.referrers(vertex, ending):selectByKind("Transition")
    end,
  }
end

return {
  Element = {
    owner = container("Element"),
    ownedElement = contents("Element"),
    allOwnedElements = function(element)
      return element:eAllContents():selectByKind("Element")
    end,
    getNearestPackage = nearest("Package"),
    getModel = nearest("Model"),
  },
  NamedElement = {
    namespace = container("Namespace"),
    qualifiedName = {
      function(element)
        local names = weft.list({ element }):union(weft.list({ element }):closure("namespace"))
        return names:forAll("name") and names:reverse():collect("name"):join("::") or nil
      end,
    },
    clientDependency = {
      function(element)
        return weft.referrers(element, "client")
      end,
    },
  },
  Namespace = { ownedMember = contents("NamedElement") },
  Package = { nestedPackage = contents("Package"), ownedType = contents("Type"), nestingPackage = container("Package") },
  Type = { package = container("Package") },
  Relationship = {
    relatedElement = {
      function(relationship)
        return relationship:isKindOf("Association") and relationship.endType
          or union("source", "target")[1](relationship)
      end,
    },
  },
  Generalization = { source = union("specific"), target = union("general") },
  Dependency = { source = union("client"), target = union("supplier") },
  PackageImport = { source = union("importingNamespace"), target = union("importedPackage") },
  ElementImport = { source = union("importingNamespace"), target = union("importedElement") },
  PackageMerge = { source = union("receivingPackage"), target = union("mergedPackage") },
  ProfileApplication = { source = union("applyingPackage"), target = union("appliedProfile") },
  Include = { source = union("includingCase"), target = union("addition") },
  Extend = { source = union("extension"), target = union("extendedCase") },
  Association = { endType = through("memberEnd", "type", true) },
  Classifier = {
    general = through("generalization", "general", true),
    feature = contents("Feature"),
    attribute = contents("Property"),
    parents = function(classifier)
      return classifier.general
    end,
    allParents = function(classifier)
      return weft.list({ classifier }):closure("general")
    end,
    getAllAttributes = function(classifier)
      return weft.list({ classifier }):union(classifier:allParents()):asSet():collect("attribute")
    end,
  },
  Class = {
    superClass = {
      function(class)
        return class.general:selectByKind("Class")
      end,
    },
  },
  MultiplicityElement = {
    lower = bound("lowerValue"),
    upper = bound("upperValue"),
    isMultivalued = function(element)
      return element.upper == -1 or element.upper > 1
    end,
  },
  Feature = { featuringClassifier = container("Classifier") },
  Property = {
    class = container("Class"),
    isComposite = equals("aggregation", "composite"),
    opposite = {
      function(property)
        local ends = property.association and property.association.memberEnd
        return ends and #ends == 2 and ends:excluding(property)[1] or nil
      end,
    },
  },
  Parameter = { operation = container("Operation") },
  Operation = {
    type = of_result("type"),
    lower = of_result("lower", 1),
    upper = of_result("upper", 1),
    getReturnResult = function(operation)
      return operation.ownedParameter:any(equals("direction", "return")[1])
    end,
  },
  EnumerationLiteral = { classifier = union("enumeration") },
  Activity = { node = contents("ActivityNode"), partition = contents("ActivityPartition") },
  ActivityNode = { activity = container("Activity") },
  Vertex = { outgoing = transitions("source"), incoming = transitions("target") },
  State = {
    isComposite = regions(function(count)
      return count > 0
    end),
    isOrthogonal = regions(function(count)
      return count > 1
    end),
    isSimple = regions(function(count, state)
      return count == 0 and not state.submachine
    end),
    isSubmachineState = regions(function(_, state)
      return state.submachine ~= nil
    end),
  },
}
