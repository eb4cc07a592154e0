-- Names and URIs in a metamodel: well formed, and unique where they must be.
local Constraints = require("weft.constraints")
local classes = require("weft.ecore.classes")
local ecore = require("weft.ecore")
local lpeg = require("lpeg")
local xsd = require("weft.xsd")

local label = ecore.label
local validation = Constraints.new("ecore")

local is_identifier =
  assert(xsd.pattern([[[\p{L}\p{Nl}\p{Sc}\p{Pc}][\p{L}\p{Nl}\p{Sc}\p{Pc}\p{Nd}\p{Mc}\p{Mn}\p{Cf}]*]]))
local is_xml_name = assert(xsd.pattern([[\i\c*]]))

validation:constraint("ecore/WellFormedName", {
  on = "ENamedElement",
  about = "Names are identifiers",
  check = function(element)
    local name = element.name
    return name and (name:find("^[%a_][%w_]*$") or is_identifier(name) and not name:find("$", 1, true))
  end,
  message = function(element)
    return label(element) .. (element.name and " has a name that is no identifier" or " has no name")
  end,
})

local function is_uri(text)
  local bare = text and text:gsub("%%%x%x", "")
  return text
    and text ~= ""
    and not bare:find('[%c "<>\\^`{|}%%]')
    and not bare:find("#.*#")
    and not bare:find("^%a[%w+.-]*:$")
end

validation:constraint("ecore/WellFormedNsURI", {
  on = "EPackage",
  about = "A package has a namespace URI",
  check = function(package)
    local uri = package.nsURI
    return is_uri(uri), label(package) .. (uri and (" has the malformed nsURI '%s'"):format(uri) or " has no nsURI")
  end,
})

validation:constraint("ecore/WellFormedNsPrefix", {
  on = "EPackage",
  about = "A package's prefix is an XML name",
  check = function(package)
    local prefix = package.nsPrefix
    if not prefix then
      return false, label(package) .. " has no nsPrefix"
    end
    local reserved = prefix:lower():find("^xml") and package.nsURI ~= "http://www.w3.org/XML/1998/namespace"
    return prefix == "" or is_xml_name(prefix) and not prefix:find(":") and not reserved
  end,
  message = "the nsPrefix '{nsPrefix}' must be an XML name without a colon, and must not start with 'xml'",
})

validation:constraint("ecore/WellFormedSourceURI", {
  on = "EAnnotation",
  about = "An annotation's source is a URI",
  check = function(annotation)
    return not annotation.source or is_uri(annotation.source)
  end,
  message = "the annotation source '{source}' is a malformed URI",
})

local java_word = lpeg.R("az", "AZ", "\x80\xFF") + lpeg.S("_$")
local java_name = java_word * (java_word + lpeg.R("09")) ^ 0
local java_type = lpeg.P({
  "type",
  type = java_name * ("." * java_name) ^ 0 * lpeg.V("arguments") ^ -1 * lpeg.P("[]") ^ 0,
  arguments = "<" * lpeg.V("argument") * (", " * lpeg.V("argument")) ^ 0 * ">",
  argument = "?" * ((lpeg.P(" extends ") + " super ") * lpeg.V("type")) ^ -1 + lpeg.V("type"),
}) * -1

validation:constraint("ecore/WellFormedInstanceTypeName", {
  on = "EClassifier",
  about = "A data type names a Java type",
  check = function(classifier)
    local name = classifier.instanceTypeName or classifier.instanceClassName
    if not name then
      return not classifier:isTypeOf("ecore.EDataType"), label(classifier) .. " has no instanceClassName"
    elseif select(2, name:gsub("<", "")) > 50 or not java_type:match(name) then
      return false, ("%s has the malformed instance type name '%s'"):format(label(classifier), name)
    end
    local both = name:find("<") and classifier.eTypeParameters:notEmpty()
    return not both, label(classifier) .. " has type parameters, so its instance type name can have no type arguments"
  end,
})

local function field(name)
  return function(owner)
    return owner[name]
  end
end

local function loose_name_of(element)
  return element.name and element.name:gsub("_", ""):lower()
end

local function unique(id, on, noun, members_of)
  validation:constraint(id, {
    on = on,
    about = ("No two %s have the same name"):format(noun),
    check = function(owner, run)
      for _, group in ipairs(ecore.clashes(members_of(owner), field("name"))) do
        if not (noun == "features" and ecore.inherited_together(owner, group)) then
          local blamed = group[2]:eContainer() == owner and group[2] or owner
          run:report(blamed, "%s has %d %s named '%s'", label(owner), #group, noun, group[1].name)
        end
      end
      return true
    end,
  })
end

-- Generated Java cannot tell such names apart.
local function distinct(id, on, noun, members_of)
  validation:warning(id, {
    on = on,
    about = ("The names of %s differ by more than case and underscores"):format(noun),
    check = function(owner, run)
      for _, group in ipairs(ecore.clashes(members_of(owner), loose_name_of)) do
        if group:isUnique("name") and not (noun == "features" and ecore.inherited_together(owner, group)) then
          local names = group:collect("name"):join("', '")
          run:report(owner, "%s has %s whose names differ only by case or underscores: '%s'", label(owner), noun, names)
        end
      end
      return true
    end,
  })
end

unique("ecore/UniqueSubpackageNames", "EPackage", "subpackages", field("eSubpackages"))
unique("ecore/UniqueClassifierNames", "EPackage", "classifiers", field("eClassifiers"))
unique("ecore/UniqueFeatureNames", "EClass", "features", ecore.features)
unique("ecore/UniqueEnumeratorNames", "EEnum", "literals", field("eLiterals"))
unique("ecore/UniqueParameterNames", "EOperation", "parameters", field("eParameters"))
unique("ecore/UniqueTypeParameterNames", "ENamedElement", "type parameters", function(owner)
  return (owner:isKindOf("ecore.EClassifier") or owner:isKindOf("ecore.EOperation")) and owner.eTypeParameters or {}
end)
distinct("ecore/DistinctClassifierNames", "EPackage", "classifiers", field("eClassifiers"))
distinct("ecore/DistinctFeatureNames", "EClass", "features", ecore.features)
distinct("ecore/DistinctEnumeratorNames", "EEnum", "literals", field("eLiterals"))

validation:constraint("ecore/UniqueEnumeratorLiterals", {
  on = "EEnum",
  about = "No two literals are spelt the same",
  check = function(enum, run)
    for _, group in ipairs(ecore.clashes(enum.eLiterals, ecore.spelling)) do
      if #group:collect("name"):asSet() > 1 then
        run:report(group[2], "%s has %d literals spelt '%s'", label(enum), #group, ecore.spelling(group[1]))
      end
    end
    return true
  end,
})

validation:constraint("ecore/UniqueNsURIs", {
  on = "EPackage",
  about = "No two packages of a tree have the same namespace URI",
  when = function(package)
    return not package:eContainer()
  end,
  check = function(root, run)
    for _, group in ipairs(ecore.clashes(classes.packages_under(root), field("nsURI"))) do
      for _, package in ipairs(group) do
        run:report(package, "%s shares the nsURI '%s' with another package", label(package), package.nsURI)
      end
    end
    return true
  end,
})

return validation
