local annotations = require("weft.viewpoints.annotations")
local classes = require("weft.viewpoints.classes")
local criteria = require("weft.viewpoints.criteria")
local declarations = require("viewpoints.generalization.declarations")
local elements = require("weft.viewpoints.elements")
local fields = require("viewpoints.data-model.fields")
local types = require("weft.viewpoints.types")
local weft = require("weft")

local MANY = { OneToMany = true, ManyToMany = true, Aggregation = true }
local JPA = weft.list({ "OneToOne", "ManyToOne", "OneToMany", "ManyToMany" })

local function criterion(id, category, about, check, applies)
  return { id = id, category = category, evidence = "reflection", about = about, check = check, applies = applies }
end

-- The classes that lack something. Each class that an entity names must have it; of a package, any one will do.
local function lacking(check, entity, own, has)
  local concrete = own:select(function(class)
    return not classes.has_flag(check.code, class, classes.INTERFACE)
  end)
  if not own:exists(has) then
    return weft.list({ concrete[1] or own[1] })
  end
  return #entity.package == 0 and concrete:reject(has) or weft.list()
end

-- Where an entity has several classes, a finding names the one at fault.
local function subject_of(check, entity, subject, class)
  if #declarations.classes(check, entity) < 2 then
    return subject, ""
  end
  local names = weft.list({ subject.element, subject.other }):collect(elements.qualified_name)
  subject.former_key = names:add(subject.about):join(" ")
  subject.about = weft.list():add(subject.about):add(class):join(" ")
  return subject, ", in " .. class
end

-- A baseline may accept a field that is still to come, but not a slip for one that is there.
local function report_absent(check, entity, own, detail)
  local function has_field(class)
    return fields.find(check, class, detail.name)
  end
  for _, class in ipairs(lacking(check, entity, own, has_field)) do
    local subject, place = subject_of(check, entity, { element = detail }, class)
    local declared = entity.attributes:union(entity.relations):indexBy("name")
    local undeclared = classes.members(check.code, class, "fields"):reject(function(field)
      return declared[field.name]
    end)
    local hint = weft.suggest(detail.name, undeclared:collect("name"))
    subject.matches_nothing = hint ~= ""
    check:report(subject, "%s of %s has no field%s%s%s", detail, entity, place, check:doubt(entity), hint)
  end
end

-- A criterion about the field of each attribute or relation, in each class that has one.
---@param complaint fun(check: conformance.Check, detail: weft.Object, field: data.Field): string|false|nil
---@param needs_field? boolean it also reports the fields that are missing
local function of_fields(id, about, feature, complaint, needs_field)
  local function check_entity(check, entity)
    local own = (needs_field and declarations.required or declarations.classes)(check, entity)
    for _, detail in ipairs(entity[feature]) do
      if needs_field then
        report_absent(check, entity, own, detail)
      end
      for _, class in ipairs(own) do
        local field = fields.find(check, class, detail.name)
        local text = field and complaint(check, detail, field)
        if text then
          local subject, place = subject_of(check, entity, { element = detail }, class)
          check:report(subject, "%s of %s %s%s", detail, entity, text, place)
        end
      end
    end
  end
  return criterion(id, "absence", about, function(check)
    for _, entity in ipairs(check.view:all("Entity")) do
      if #entity[feature] > 0 then
        check_entity(check, entity)
      end
    end
  end, criteria.if_any("Entity", feature))
end

local function not_stored(check, _, field)
  return not fields.is_persistent(check, field) and "is static or transient, so it is not stored"
end

local function wrong_type(_, attribute, field)
  if not attribute.type or fields.is_of_type(field, attribute.type) then
    return nil
  end
  local actual = types.spell(field.type):gsub("%$", ".")
  local alike = attribute.type:find(".", 1, true) and actual or actual:gsub("[%w_]*%.", "")
  return ("is a %s, not a %s%s"):format(actual, attribute.type, weft.suggest(attribute.type, { alike }))
end

local function no_key(check, attribute, field)
  return attribute.key and not fields.is_key(check, field) and "is a key, but has no @Id"
end

local function ancestry(entity)
  return weft.list({ entity }):union(weft.list({ entity }):closure("extends"))
end

local function has_key(entity)
  return ancestry(entity):collect("attributes"):exists("key")
end

local function other_key(check, attribute, field)
  local is_extra = not attribute.key and has_key(attribute:eContainer())
  return is_extra and fields.is_key(check, field) and "has @Id, but is no key in the view"
end

local function wrong_target(check, relation, field)
  if check:is_present(relation.target) and not fields.entities_in(check, field):includes(relation.target) then
    return ("does not lead to %s"):format(relation.target)
  end
  return not_stored(check, relation, field)
end

local function wrong_cardinality(check, relation, field)
  if not fields.entities_in(check, field):includes(relation.target) then
    return nil
  end
  local kind = weft.class_name(relation)
  local held, wanted = fields.multiplicity(check, field.type, relation.target), MANY[kind] and "many" or "one"
  if not held then
    return ("is a %s, which holds neither one nor a collection"):format(types.spell(field.type))
  elseif held ~= wanted then
    return ("holds %s, not %s"):format(held, wanted)
  end
  local other = JPA:any(function(annotation)
    local fits = annotation == kind or kind == "Aggregation" and MANY[annotation]
    return not fits and fields.has(check, field, annotation)
  end)
  return other and "is annotated @" .. other
end

local function check_inheritance(check)
  for _, entity in ipairs(check.view:all("Entity"):select("extends")) do
    local own = check:is_present(entity.extends) and declarations.required(check, entity) or weft.list()
    local function inherits(class)
      return check:inherits(class, entity.extends)
    end
    for _, class in ipairs(lacking(check, entity, own, inherits)) do
      local subject, place = subject_of(check, entity, { element = entity, other = entity.extends }, class)
      check:report(subject, "%s is no subtype of %s%s%s", entity, entity.extends, place, check:doubt(entity))
    end
  end
end

local function find_other_inheritance(check)
  for _, entity in ipairs(check:each_judged("Entity")) do
    for _, class in ipairs(declarations.required(check, entity)) do
      local declared = declarations.lineage(check, class, "extends")
      for _, other in ipairs(declarations.undeclared_above(check, class, declared)) do
        local subject = { element = entity, other = other, about = class, unit = check.code.by_name[class] }
        check:report(subject, "%s, of %s, is an undeclared subtype of %s", class, entity, other)
      end
    end
  end
end

local function is_marked(check, unit)
  return unit.index
    and check:is_annotated(unit, check.settings.entityAnnotation)
    and not classes.has_flag(check.code, unit.name, classes.ANNOTATION)
end

-- The default annotation binds only code that uses it. An entity without a key may be a value inside another.
local function check_marks(check)
  local pattern = check.settings.entityAnnotation
  local is_stated = check.settings:eIsSet("entityAnnotation")
  local is_in_use = weft.list(check.mapping.units):exists(function(unit)
    return is_marked(check, unit)
  end)
  if is_stated and not is_in_use and annotations.require_known(check, check.settings, "entityAnnotation") then
    local subject = { element = check.settings, about = "entityAnnotation " .. pattern, matches_nothing = true }
    check:report(subject, "no class has the entityAnnotation '%s'", pattern)
  end
  for _, entity in ipairs(is_in_use and check:each_judged("Entity"):select(has_key) or {}) do
    local is_base = #weft.referrers(entity, "extends") > 0
    local function is_stored(class)
      local header = check.code:header(class)
      return is_base and header.flags & classes.ABSTRACT ~= 0
        or weft.list({ pattern, "..MappedSuperclass", "..Embeddable" }):exists(function(each)
          return check:is_annotated(header, each)
        end)
    end
    for _, class in ipairs(lacking(check, entity, check.mapping:types(entity), is_stored)) do
      local subject = { element = entity, about = class, unit = check.code.by_name[class] }
      check:report(subject, "%s, of %s, lacks the entityAnnotation '%s'", class, entity, pattern)
    end
  end
end

local function find_other_entities(check)
  check:report_units(function(unit, name)
    local is_entity = not unit.enclosing and is_marked(check, unit)
    return is_entity and #check.mapping:standing_for(unit.name) == 0 and name .. " is an undeclared entity"
  end)
end

local function find_other_fields(check, entity, class, of_relations)
  local own, unread = fields.persistent(check, class)
  local holders = ancestry(entity)
  local declared =
    holders:collect("relations"):union(of_relations and {} or holders:collect("attributes")):collect("name")
  for _, field in ipairs(own) do
    local name, target = field.member.name, fields.entities_in(check, field)[1]
    if (target ~= nil) == of_relations and not declared:includes(name) then
      local subject, place = subject_of(check, entity, { element = entity, other = target, about = name }, class)
      subject.unit = check.code.by_name[field.member.owner] or check.code.by_name[class]
      check:report(subject, "%s has the undeclared %s '%s'%s", entity, target and "relation" or "field", name, place)
    end
  end
  if unread and not of_relations then
    local subject = { element = entity, about = unread, unit = check.code.by_name[class] }
    check:unchecked(subject, "%s may inherit fields from %s; give that with --classpath", entity, unread)
  end
end

local function undeclared(id, about, of_relations)
  return criterion(id, "divergence", about, function(check)
    for _, entity in ipairs(check:each_judged("Entity")) do
      for _, class in ipairs((of_relations or #entity.attributes > 0) and check.mapping:types(entity) or {}) do
        find_other_fields(check, entity, class, of_relations)
      end
    end
  end)
end

local undeclared_key = of_fields("undeclared-key", "An entity with a key has no other @Id", "attributes", other_key)
undeclared_key.category = "divergence"

return {
  limits = "the schema in the database",
  criteria = {
    criteria.exists,
    criterion("annotation", "absence", "An entity with a key has the `entityAnnotation`, if that is used", check_marks),
    of_fields("attribute", "Every attribute is a persistent field", "attributes", not_stored, true),
    of_fields("attribute-type", "The field of an attribute has its type", "attributes", wrong_type),
    of_fields("key", "A key has @Id or @EmbeddedId", "attributes", no_key),
    of_fields("relation", "Every relation is a field that leads to its target", "relations", wrong_target, true),
    of_fields("cardinality", "A relation's field and annotation have its cardinality", "relations", wrong_cardinality),
    criterion(
      "inheritance",
      "absence",
      "An entity that extends another is a subtype of it",
      check_inheritance,
      criteria.if_any("Entity", "extends")
    ),
    criterion(
      "undeclared-entity",
      "divergence",
      "Every class with the `entityAnnotation` is an entity of the view",
      find_other_entities
    ),
    undeclared("undeclared-field", "An entity that lists attributes has no other persistent field", false),
    undeclared("undeclared-relation", "Every persistent field that leads to an entity is a relation", true),
    undeclared_key,
    criterion(
      "undeclared-inheritance",
      "divergence",
      "No entity is a subtype of another unless the view says so",
      find_other_inheritance
    ),
    criteria.unclaimed,
    criteria.forbidden,
  },
}
