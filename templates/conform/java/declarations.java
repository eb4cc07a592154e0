// The classes whose declarations settle what a view says of an element.

/** The element's classes. Those of an external element may be the JDK's, which it names outright. */
private static List<String> ownClassesOf(Element element) {
  return !typeNames(element).isEmpty() || !element.isExternal ? typeNames(element) : names(element.mappings.stream()
      .filter(mapping -> mapping.kind.equals("class") && classFile(mapping.pattern) != null)
      .map(mapping -> mapping.pattern));
}

private static List<String> requiredClassesOf(Element element) {
  if (ownClassesOf(element).isEmpty() && isPresent(element)) {
    unchecked(element, "the classes of " + element + " were not read; give them in -Dweft.libraries");
  }
  return ownClassesOf(element);
}

private static boolean hasPackage(Element element) {
  return element.mappings.stream().anyMatch(mapping -> mapping.kind.equals("package"));
}

/** The supertypes of the element's classes that have elements, but none that is declared for the class. */
private static List<String> supertypesBeyond(Element element, Function<String, Set<Element>> declared) {
  return names((isJudged(element) ? typeNames(element) : NONE).stream().flatMap(name -> supertypesOf(name).stream()
      .filter(it -> !standingFor(it).isEmpty() && Collections.disjoint(standingFor(it), declared.apply(name)))
      .map(it -> name + " is a subtype of " + it)));
}
