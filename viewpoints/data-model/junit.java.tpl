<% local function ancestry(entity) return weft.list({ entity }):union(weft.list({ entity }):closure("extends")) end %>
<% local function has_key(entity) return ancestry(entity):collect("attributes"):exists("key") end %>
<% local types = require("weft.viewpoints.types") %>
<% local mark = view.settings.entityAnnotation %>
<% for _, entity in ipairs(view:all("Entity")) do %>
<%   for _, attribute in ipairs(entity.attributes) do %>
@Test
public void <%= method(entity, "has", attribute) %>() {
  <%= exists(entity) %>
  <%= none("attribute", "withoutField({1}, {2})", "{1} has no field for {2}", entity, attribute) %>
  <%= none("attribute", "fieldsOf({1}, {2}, field -> !field.isPersistent())", "{2} of {1} is not stored", entity,
    attribute) %>
<%     if attribute.type then %>
<%       local written = types.to_java(types.parse(attribute.type)) %>
<%       local wrong = ("fieldsOf({1}, {2}, field -> !field.isOfType(%s))"):format(written) %>
  <%= none("attribute-type", wrong, "{2} of {1} is no {3}", entity, attribute, attribute.type) %>
<%     end %>
<%     if attribute.key then %>
  <%= none("key", "fieldsOf({1}, {2}, field -> !field.isKey())", "{2} of {1} is a key, but has no @Id", entity,
    attribute) %>
<%     elseif has_key(entity) then %>
  <%= none("undeclared-key", "fieldsOf({1}, {2}, field -> field.isKey())", "{2} of {1} has @Id, but is no key", entity,
    attribute) %>
<%     end %>
}

<%   end %>
<%   for _, relation in ipairs(entity.relations) do %>
@Test
public void <%= method(entity, "has", relation) %>() {
  <%= exists(entity) %>
  <%= exists(relation.target) %>
  <%= none("relation", "withoutField({1}, {2})", "{1} has no field for {2}", entity, relation) %>
  <%= none("relation", "fieldsOf({1}, {2}, field -> !field.isPersistent() || !field.entities().contains({3}))",
    "{2} of {1} does not lead to {3}", entity, relation, relation.target) %>
  <%= none("cardinality", "fieldsOf({1}, {2}, field -> !field.hasCardinality({3}, {4}))",
    "{2} of {1} has another cardinality", entity, relation, relation.target, (weft.class_name(relation))) %>
}

<%   end %>
<%   if entity.extends then %>
@Test
public void <%= method(entity, "extends", entity.extends) %>() {
  <%= exists(entity) %>
  <%= exists(entity.extends) %>
  <%= none("inheritance", "lacking({1}, name -> isSubtype(name, {2}))", "{1} is no subtype of {2}", entity,
    entity.extends) %>
}

<%   end %>
<%   if has_key(entity) then %>
@Test
public void <%= method(entity, "is annotated") %>() {
  <%= none("annotation", "unmarked({1}, {2}, {3})", "{1} lacks {2}", entity, mark,
    #weft.referrers(entity, "extends") > 0) %>
}

<%   end %>
<%   local relations = ancestry(entity):collect("relations"):collect("name") %>
<%   if #entity.attributes > 0 then %>
@Test
public void <%= method(entity, "has no undeclared field") %>() {
  <%= none("undeclared-field", "undeclared({1}, false, {2})", "{1} has an undeclared field", entity,
    ancestry(entity):collect("attributes"):collect("name"):union(relations):join(" ")) %>
}

<%   end %>
@Test
public void <%= method(entity, "has no undeclared relation") %>() {
  <%= none("undeclared-relation", "undeclared({1}, true, {2})", "{1} has an undeclared relation", entity,
    relations:join(" ")) %>
}

@Test
public void <%= method(entity, "has no undeclared supertype") %>() {
  <%= none("undeclared-inheritance", "supertypesBeyond({1}, name -> declaredFor(name))", "{1} is an undeclared subtype",
    entity) %>
}

<% end %>
<% if view.settings:eIsSet("entityAnnotation") then %>
@Test
public void <%= method("entity annotation is used") %>() {
  <%= holds("annotation", "!marked({1}).isEmpty()", "no class has the entityAnnotation {1}", mark) %>
}

<% end %>
@Test
public void <%= method("every entity is declared") %>() {
  <%= none("undeclared-entity", "select(marked({1}), name -> !isAnonymous(name) && standingFor(name).isEmpty())",
    "the view lacks this entity", mark) %>
}

import java.lang.reflect.Modifier;

/** A field as one class has it, which may inherit it. */
private static final class EntityField {
  final String holder;
  final Member member;
  final JavaType erased;
  /** With the type arguments that the holder gives its supertypes. */
  final JavaType type;

  EntityField(String holder, Member member) {
    this.holder = holder;
    this.member = member;
    erased = GenericSignature.read(member.descriptor).types.get(0);
    GenericSignature generic = GenericSignature.read(member.signature);
    JavaType owner = genericLineage(someInstance(holder)).get(member.owner);
    Map<String, JavaType> bindings = owner == null ? null : bindingsOf(owner);
    type = generic == null || generic.types.isEmpty() || bindings == null ? erased
        : generic.types.get(0).with(bindings);
  }

  /** JPA's annotations stand on the field or on its getter. */
  boolean has(String annotation) {
    String name = Character.toUpperCase(member.name.charAt(0)) + member.name.substring(1);
    return isAnnotated(member, ".." + annotation) || members(holder, "methods").stream()
        .filter(method -> (method.name.equals("get" + name) || method.name.equals("is" + name))
            && method.descriptor.startsWith("()"))
        .anyMatch(method -> isAnnotated(method, ".." + annotation));
  }

  boolean isKey() {
    return has("Id") || has("EmbeddedId");
  }

  boolean isPersistent() {
    return !Modifier.isStatic(member.flags) && !Modifier.isTransient(member.flags) && !has("Transient");
  }

  boolean isOfType(JavaType written) {
    return isAsWritten(type, written) || isAsWritten(erased, written);
  }

  List<Element> entities() {
    return Stream.of((erased + " " + type).split("[\\s<>,?\\[\\]]+"))
        .flatMap(name -> standingFor(name).stream()).collect(Collectors.toList());
  }

  boolean hasCardinality(Element target, String kind) {
    return multiplicity(type, target).equals(kind.endsWith("ToOne") ? "one" : "many")
        && Stream.of("OneToOne", "ManyToOne", "OneToMany", "ManyToMany")
            .noneMatch(other -> !other.equals(kind) && !(kind.equals("Aggregation") && other.endsWith("Many"))
                && has(other));
  }

  @Override
  public String toString() {
    return holder + "." + member.name;
  }
}

/** Arguments that are not written are not compared. Kotlin adds `? extends` where its source has none. */
private static boolean isAsWritten(JavaType actual, JavaType written) {
  if (actual.upper != null && !written.is("wildcard")) {
    return isAsWritten(actual.upper, written);
  } else if (written.is("array")) {
    return actual.is("array") && isAsWritten(actual.element, written.element);
  } else if (written.is("wildcard")) {
    JavaType bound = written.upper != null ? written.upper : written.lower;
    JavaType own = written.upper != null ? actual.upper : actual.lower;
    return actual.is("wildcard") && (bound == null || (own != null && isAsWritten(own, bound)));
  }
  boolean isAlike = isCalled(actual.name, written.name);
  for (int index = 0; index < written.arguments.size(); index++) {
    isAlike = isAlike && actual.arguments.size() == written.arguments.size()
        && isAsWritten(actual.arguments.get(index), written.arguments.get(index));
  }
  return isAlike;
}

/** How many of the target a type holds. A class that was not read is taken for a collection. */
private static String multiplicity(JavaType type, Element target) {
  if (!type.is("class")) {
    return type.is("array") ? "many" : type.upper != null ? multiplicity(type.upper, target) : "one";
  } else if (type.name.matches("java.util.Optional|com.google.common.base.Optional|scala.Option")
      && !type.arguments.isEmpty()) {
    return multiplicity(type.arguments.get(0), target);
  }
  return isA(type.name, target) ? "one" : lineageOf(type.name).stream()
      .anyMatch(name -> classFile(name) == null
          || name.matches("java.lang.Iterable|java.util.Map|scala.collection.Iterable")) ? "many" : "";
}

/** Each class that an entity names must have it; of a package, any one will do. */
private static List<String> lacking(Element entity, Predicate<String> has) {
  List<String> own = requiredClassesOf(entity);
  return own.stream().noneMatch(has) ? own
      : select(own, name -> !hasPackage(entity) && !classFile(name).isInterface() && !has.test(name));
}

private static Stream<EntityField> nearestField(String holder, String name) {
  return members(holder, "fields").stream().filter(field -> field.name.equals(name)).limit(1)
      .map(field -> new EntityField(holder, field));
}

private static List<String> withoutField(Element entity, String name) {
  return lacking(entity, holder -> nearestField(holder, name).findAny().isPresent());
}

private static List<String> fieldsOf(Element entity, String name, Predicate<EntityField> isWrong) {
  return names(ownClassesOf(entity).stream().flatMap(holder -> nearestField(holder, name)).filter(isWrong));
}

private static List<String> marked(String annotation) {
  return once("marked", () -> select(code(), name -> isAnnotated(classFile(name), annotation)
      && !classFile(name).interfaces.contains("java.lang.annotation.Annotation")));
}

/** The default annotation binds only code that uses it. */
private static List<String> unmarked(Element entity, String annotation, boolean isBase) {
  Predicate<String> isStored = name -> (isBase && Modifier.isAbstract(classFile(name).flags))
      || Stream.of(annotation, "..MappedSuperclass", "..Embeddable").anyMatch(it -> isAnnotated(classFile(name), it));
  return marked(annotation).isEmpty() || !isJudged(entity) ? NONE : lacking(entity, isStored);
}

/** JPA stores only those superclasses that say so. Other mappers store them all. */
private static boolean isStored(String superclass, String holder) {
  return !isAnnotated(classFile(holder), "..persistence.Entity")
      || Stream.of("..MappedSuperclass", "..persistence.Entity").anyMatch(it -> isAnnotated(classFile(superclass), it));
}

/** Fields count that are inherited from classes which are no entities of the view. */
private static List<String> undeclared(Element entity, boolean ofRelations, String declared) {
  List<EntityField> fields = new ArrayList<>();
  String unread = null;
  for (String holder : isJudged(entity) ? typeNames(entity) : NONE) {
    String name = holder;
    do {
      if (classFile(name) == null) {
        unread = name;
        break;
      } else if (isStored(name, holder)) {
        declared(name, "fields").forEach(field -> fields.add(new EntityField(holder, field)));
      }
      name = classFile(name).superclass;
    } while (name != null && !name.startsWith("java.") && standingFor(name).isEmpty());
  }
  List<String> found = names(fields.stream()
      .filter(field -> field.isPersistent() && field.entities().isEmpty() != ofRelations
      && !Arrays.asList(declared.split(" ")).contains(field.member.name)));
  if (found.isEmpty() && unread != null && !ofRelations) {
    unchecked(entity, entity + " may inherit fields from " + unread + "; give that in -Dweft.libraries");
  }
  return found;
}

/** The entities of a class, and their ancestors in the view. */
private static Set<Element> declaredFor(String name) {
  Set<Element> declared = new HashSet<>(standingFor(name));
<% for _, entity in ipairs(view:all("Entity"):select("extends")) do %>
  if (<%= java(entity) %>.standsFor(name)) {
    Collections.addAll(declared, <%= java(ancestry(entity)) %>);
  }
<% end %>
  return declared;
}
