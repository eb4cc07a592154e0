local classes = require("weft.viewpoints.classes")
local criteria = require("weft.viewpoints.criteria")
local strings = require("weft.strings")
local weft = require("weft")

local MANY = { OneToMany = true, ManyToMany = true, Aggregation = true }
local JPA = { "OneToOne", "ManyToOne", "OneToMany", "ManyToMany" }

-- JPA annotations stand on the field or on its getter.
local function is_annotated(check, entity, field, annotation)
  local getter = "get" .. field.name:gsub("^.", string.upper)
  return check:members(entity, "methods", getter):including(field):exists(function(member)
    return classes.matches_any(".." .. annotation, member.annotations)
  end)
end

local function type_of(field)
  return classes.descriptor_types(field.descriptor)[1]
end

-- The entities that a field's type names, as an argument or otherwise.
local function entities_in(check, field)
  return strings.matches(field.signature or field.descriptor, "L([^;<]+)"):collect(function(name)
    return check.mapping:standing_for(name)
  end)
end

-- A criterion about each attribute or relation. `complaint` gets its field, or nil if it has none.
local function of_fields(id, about, feature, complaint)
  return {
    id = id,
    category = "absence",
    evidence = "reflection",
    about = about,
    applies = criteria.if_any("Entity", feature),
    check = function(check)
      for _, entity in ipairs(check:each("Entity")) do
        for _, detail in ipairs(entity[feature]) do
          local text = complaint(check, detail, check:members(entity, "fields", detail.name)[1], entity)
          if text then
            check:report({ element = detail }, "%s of %s %s", detail, entity, text)
          end
        end
      end
    end,
  }
end

local function lacks_field(check, _, field, entity)
  return not field and "has no field" .. check:doubt(entity)
end

local function wrong_type(_, attribute, field)
  local actual = field and attribute.type and type_of(field):gsub("%$", ".")
  local wanted = actual and attribute.type:gsub("<.*>", ""):gsub("%$", ".")
  return actual and ("." .. actual):sub(-#wanted - 1) ~= "." .. wanted and ("is a %s, not a %s"):format(actual, wanted)
end

local function no_key(check, attribute, field, entity)
  if not (field and attribute.key) then
    return nil
  end
  local has_id = is_annotated(check, entity, field, "Id") or is_annotated(check, entity, field, "EmbeddedId")
  return not has_id and "is a key, but has no @Id"
end

local function wrong_target(check, relation, field, entity)
  if field and check:is_present(relation.target) and not entities_in(check, field):includes(relation.target) then
    return ("does not lead to %s"):format(relation.target)
  end
  return lacks_field(check, relation, field, entity)
end

local function wrong_cardinality(check, relation, field, entity)
  if not (field and entities_in(check, field):includes(relation.target)) then
    return nil
  end
  local kind, held = weft.class_name(relation), type_of(field)
  local is_many = held:sub(-1) == "]" or held ~= "java.util.Optional" and not check:is_a(held, relation.target)
  if is_many ~= (MANY[kind] or false) then
    return is_many and "holds many, not one" or "holds one, not many"
  end
  local mapped = weft.list(JPA):any(function(annotation)
    return is_annotated(check, entity, field, annotation)
  end)
  return mapped and kind ~= "Aggregation" and mapped ~= kind and "is annotated @" .. mapped
end

local inheritance = {
  id = "inheritance",
  category = "absence",
  evidence = "reflection",
  about = "An entity that extends another is a subtype of it",
  applies = criteria.if_any("Entity", "extends"),
  check = function(check)
    for _, entity in ipairs(check:each("Entity"):select("extends")) do
      local function inherits(class)
        return check:inherits(class, entity.extends)
      end
      if check:is_present(entity.extends) and not check.mapping:types(entity):exists(inherits) then
        check:report({ element = entity, other = entity.extends }, "%s is no subtype of %s", entity, entity.extends)
      end
    end
  end,
}

local undeclared_entity = {
  id = "undeclared-entity",
  category = "divergence",
  evidence = "reflection",
  about = "Every class with the `entityAnnotation` is an entity of the view",
  check = function(check)
    check:report_units(function(unit, name)
      local is_entity = check:is_annotated(unit, check.settings.entityAnnotation)
      return is_entity and #check.mapping:standing_for(unit.name) == 0 and name .. " is an undeclared entity"
    end)
  end,
}

local function undeclared(id, about, of_relations)
  return {
    id = id,
    category = "divergence",
    evidence = "reflection",
    about = about,
    check = function(check)
      for _, entity in ipairs(check:each_judged("Entity")) do
        local declared = entity.attributes:union(entity.relations):collect("name")
        for _, class in ipairs((of_relations or #entity.attributes > 0) and check.mapping:types(entity) or {}) do
          for _, field in ipairs(classes.declared(check.code, class, "fields")) do
            local target = entities_in(check, field)[1]
            local is_persistent = field.flags & (classes.STATIC | classes.TRANSIENT) == 0
              and not is_annotated(check, entity, field, "Transient")
            if is_persistent and (target ~= nil) == of_relations and not declared:includes(field.name) then
              local subject = { element = entity, other = target, about = field.name, unit = check.code.by_name[class] }
              local noun = target and "relation" or "field"
              check:report(subject, "%s has the undeclared %s '%s'", entity, noun, field.name)
            end
          end
        end
      end
    end,
  }
end

return {
  limits = "the schema in the database",
  criteria = {
    criteria.exists,
    of_fields("attribute", "Every attribute is a field", "attributes", lacks_field),
    of_fields("attribute-type", "The field of an attribute has its type", "attributes", wrong_type),
    of_fields("key", "A key has @Id or @EmbeddedId", "attributes", no_key),
    of_fields("relation", "Every relation is a field that leads to its target", "relations", wrong_target),
    of_fields("cardinality", "A relation's field and annotation have its cardinality", "relations", wrong_cardinality),
    inheritance,
    undeclared_entity,
    undeclared("undeclared-field", "An entity that lists attributes has no other persistent field", false),
    undeclared("undeclared-relation", "Every persistent field that leads to an entity is a relation", true),
    criteria.unclaimed,
    criteria.forbidden,
  },
}
