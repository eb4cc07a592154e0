// Which code belongs to which element.

/** An element of the view, with the patterns that map it to code. Parts compete: the best match wins. */
private static final class Element {
  static final List<Element> ALL = new ArrayList<>();
  final List<Mapping> mappings = new ArrayList<>();
  String kind;
  String name;
  boolean isPart;
  boolean isExternal;
  boolean isWaived;
  Element parent;

  static Element element(String kind, String name) {
    Element element = new Element();
    element.kind = kind;
    element.name = name;
    ALL.add(element);
    return element;
  }

  static Element part(String kind, String name) {
    Element part = element(kind, name);
    part.isPart = true;
    return part;
  }

  Element by(String kind, String... patterns) {
    Stream.of(patterns).forEach(pattern -> mappings.add(new Mapping(kind, pattern)));
    return this;
  }

  Element inside(Element outer) {
    parent = outer;
    return this;
  }

  Element external() {
    isExternal = true;
    return this;
  }

  Element waived() {
    isWaived = true;
    return this;
  }

  boolean isWithin(Element outer) {
    return this == outer || (parent != null && parent.isWithin(outer));
  }

  long rank(String name) {
    long best = -1;
    for (Mapping mapping : mappings) {
      best = Math.max(best, mapping.rank(name, isExternal));
    }
    return best;
  }

  boolean matches(String name) {
    return rank(name) >= 0;
  }

  boolean standsFor(String name) {
    return mappings.stream().anyMatch(mapping -> mapping.standsFor(name));
  }

  @Override
  public String toString() {
    return kind + " '" + name + "'";
  }
}

/** The names of all that is judged, with each package-info, which makes references but is no one's class. */
private static List<String> judged() {
  return once("judged", () -> {
    Element excluded = anyOf(EXCLUDED);
    List<String> names = select(scanned(), name -> !excluded.matches(name));
    if (names.isEmpty()) {
      throw cannotJudge("the view excludes all the code");
    }
    return names;
  });
}

/** The names of the classes that are judged. */
private static List<String> code() {
  return once("code", () -> select(judged(), name -> !name.endsWith("package-info")));
}

/** The parts with the best match for a name. */
private static List<Element> owners(String name) {
  return once("owners " + name, () -> {
    List<Element> parts = select(Element.ALL, element -> element.isPart && element.matches(name));
    long best = parts.stream().mapToLong(part -> part.rank(name)).max().orElse(0);
    return select(parts, part -> part.rank(name) == best);
  });
}

private static boolean isOwnedBy(String name, Element... parts) {
  return !Collections.disjoint(owners(name), Arrays.asList(parts));
}

/** What the pattern matches among the names, except what goes to a part outside the element. */
private static List<String> taken(Element element, Mapping mapping, List<String> names) {
  return select(names, name -> mapping.rank(name, element.isExternal) >= 0
      && (!element.isPart || owners(name).stream().anyMatch(owner -> owner.isWithin(element))));
}

/** A pattern that matches no judged code has a second chance among the libraries. */
private static List<String> codeOf(Element element, Mapping mapping) {
  return once("code of " + Element.ALL.indexOf(element) + " " + mapping.kind + " " + mapping.pattern, () -> {
    List<String> own = taken(element, mapping, code());
    return own.isEmpty() ? taken(element, mapping, libraries()) : own;
  });
}

private static List<String> codeOf(Element element) {
  return names(element.mappings.stream().flatMap(mapping -> codeOf(element, mapping).stream()));
}

/** Whether there is code for the element. If not, the test of its existence says so, and no other need. */
private static boolean isPresent(Element element) {
  return !codeOf(element).isEmpty() || (element.isExternal && !element.mappings.isEmpty());
}

/** Whether the element has code that is not a library's. */
private static boolean isJudged(Element element) {
  Set<String> own = once("set of code", () -> new HashSet<>(code()));
  return !element.isExternal && codeOf(element).stream().anyMatch(own::contains);
}

/** The judged code that an external element takes out of every check. One that is no part takes none from another. */
private static List<String> hiddenBy(Element element) {
  return select(code(), name -> element.matches(name) && (element.isPart
      ? owners(name).contains(element) : Element.ALL.stream().allMatch(it -> it.isExternal || !it.matches(name))));
}

private static boolean isReferredTo(Mapping mapping) {
  return allTargets().stream().anyMatch(target -> mapping.rank(target, true) >= 0);
}

/** Whether every pattern matches some code or, for an external element, something that the code refers to. */
private static boolean exists(Element element) {
  boolean isFound = element.mappings.stream().allMatch(mapping -> !codeOf(element, mapping).isEmpty()
      || (element.isExternal && isReferredTo(mapping)));
  boolean mustBeJudged = !(element.isExternal || element.isWaived || element.mappings.isEmpty());
  if (isFound && mustBeJudged && !isJudged(element)) {
    throw cannotJudge(element + " is only in libraries, whose references are not judged; give it in -Dweft.classes");
  }
  return isFound;
}

private static boolean isAnonymous(String name) {
  return name.matches(".*\\$\\d.*");
}

/** The classes that the element stands for: not those that are anonymous, or that only lie inside one that matched. */
private static List<String> typeNames(Element element) {
  return select(codeOf(element), name -> !isAnonymous(name) && element.standsFor(name));
}

private static List<Element> standingFor(String name) {
  return select(Element.ALL, element -> !isAnonymous(name) && element.standsFor(name));
}

private static List<String> unclaimed() {
  return select(code(), name -> Element.ALL.stream().noneMatch(element -> element.matches(name)));
}

private static List<String> claimedTwice() {
  return select(code(), name -> select(owners(name),
      owner -> owners(name).stream().noneMatch(inner -> inner != owner && inner.isWithin(owner))).size() > 1);
}
