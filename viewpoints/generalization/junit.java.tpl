<% local function parents(module) return module.extends:union(module.implements) end %>
<% for _, module in ipairs(view:all("Module")) do %>
<%   for _, verb in ipairs({ "extends", "implements" }) do %>
<%     for _, parent in ipairs(module[verb]) do %>
@Test
public void <%= method(module, verb, parent) %>() {
  <%= exists(module) %>
  <%= exists(parent) %>
  <%= none("subtype", "notSubtypes({1}, {2})", "{1} is no subtype of {2}", module, parent) %>
  <%= none("kind", "otherwiseRelated({1}, {3}, {2})", "{1} and {2} are not joined by {3}", module, parent, verb) %>
}

<%     end %>
<%   end %>
<%   if on("undeclared-supertype") then %>
@Test
public void <%= method(module, "has no undeclared supertype") %>() {
  <%= none("undeclared-supertype", "undeclaredSupertypes({1})", "{1} has an undeclared supertype", module) %>
}

<%   end %>
<%   if module.complete and on("undeclared-subtype") then %>
@Test
public void <%= method(module, "has no undeclared subtype") %>() {
  <%= none("undeclared-subtype", "undeclaredSubtypes({1})", "{1} has an undeclared subtype", module) %>
}

<%   end %>
<% end %>

private static List<String> supertypesIn(String name, Element parent) {
  return select(<%= view.settings.direct and "directSupertypesOf" or "supertypesOf" %>(name), parent::standsFor);
}

/** A module may hold its parent, as a package does its base class. If it holds nothing else, that is wider. */
private static List<String> childrenIn(List<String> own, Element parent) {
  List<String> others = select(own, name -> !parent.standsFor(name));
  return !isPresent(parent) ? NONE : others.isEmpty() ? own : others;
}

/** In a package, a builder or the like lies within a subtype and need be none itself. */
private static boolean isHelper(String name, Element child, Element parent) {
  String outermost = name.replaceFirst("([^.$])\\$.*", "$1");
  return !outermost.equals(name) && hasPackage(child) && isSubtype(outermost, parent);
}

private static List<String> notSubtypes(Element child, Element parent) {
  return select(childrenIn(requiredClassesOf(child), parent),
      name -> supertypesIn(name, parent).isEmpty() && !isHelper(name, child, parent));
}

/** A supertype that was not given is known by how it is reached. */
private static String verbOf(String name, String supertype) {
  boolean isExtended = classFile(name).isInterface()
      || lineageOf(name).stream().anyMatch(each -> classFile(each) != null
          && supertype.equals(classFile(each).superclass));
  return isExtended ? "extends" : "implements";
}

private static List<String> otherwiseRelated(Element child, String verb, Element parent) {
  return select(childrenIn(ownClassesOf(child), parent), name -> !supertypesIn(name, parent).isEmpty()
      && supertypesIn(name, parent).stream().noneMatch(supertype -> verbOf(name, supertype).equals(verb)));
}

/** The modules of a class, and their ancestors in the view. */
private static Set<Element> declaredFor(String name) {
  Set<Element> declared = new HashSet<>(standingFor(name));
<% for _, module in ipairs(view:all("Module")) do %>
<%   if #parents(module) > 0 then %>
  if (<%= java(module) %>.standsFor(name)) {
    Collections.addAll(declared, <%= java(parents(module):union(parents(module):closure(parents)):asSet()) %>);
  }
<%   end %>
<% end %>
  return declared;
}

/** A library extends nothing of the code that is judged, and the JDK nothing of a library. */
private static void ruleOutHidden(String name, Element module) {
  Set<String> packages = once("judged packages", () -> code().stream().map(each -> before(each, '.'))
      .collect(Collectors.toSet()));
  for (String unread : select(supertypesOf(name), supertype -> classFile(supertype) == null)) {
    boolean mayLead = isPresent(module) && (!isJudged(module) || packages.contains(before(unread, '.')));
    if (mayLead && !module.isWaived && !isSubtype(name, module)) {
      throw cannotJudge(unread + ", a supertype of " + name + ", may be a subtype of " + module
          + "; give it in -Dweft.libraries");
    }
  }
}

private static List<String> undeclaredSupertypes(Element child) {
  List<String> own = isJudged(child) ? typeNames(child) : NONE;
  List<String> found = supertypesBeyond(child, name -> declaredFor(name));
  for (String name : found.isEmpty() ? select(own, name -> unreadSupertype(name) != null) : NONE) {
    select(Element.ALL, module -> !declaredFor(name).contains(module)).forEach(module -> ruleOutHidden(name, module));
  }
  return found;
}

private static List<String> undeclaredSubtypes(Element parent) {
  List<String> others = select(code(), name -> standingFor(name).isEmpty());
  List<String> found = new ArrayList<>(select(others, name -> isSubtype(name, parent)));
  found.addAll(names(usesIn(references(code(), target -> isA(target, parent))).stream()
      .filter(use -> use.kind.equals("lambda"))));
  (found.isEmpty() ? others : NONE).forEach(name -> ruleOutHidden(name, parent));
  return found;
}
