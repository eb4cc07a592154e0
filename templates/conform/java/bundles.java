// Which of the jars that an application brings along are its own: those with a class in a family of packages that its
// outer classes, its modules or the jars that the view names have.

/** Null for a class in the default package, or in a bare `com`. */
private static String familyOf(Unit unit) {
  Matcher family = FAMILY.matcher(unit.nameByPath());
  return family.lookingAt() ? family.group() : null;
}

private static boolean isBootLoader(Unit unit) {
  return unit.nameByPath().startsWith("org.springframework.boot.loader.");
}

private static boolean isInClassesFolder(Unit unit) {
  return unit.path.matches("[A-Z]+-INF/classes/.*");
}

/** The classes in archives inside archives, the jars of an unpacked war or Boot jar, and what only starts them. */
private static Set<Unit> broughtAlong(List<Path> places) {
  Set<Unit> found = new LinkedHashSet<>();
  for (Path place : places) {
    List<Unit> classes = classUnitsOf(Arrays.asList(place));
    if (classes.stream().anyMatch(unit -> unit.isNested || isInClassesFolder(unit))) {
      found.addAll(select(classes,
          unit -> unit.isNested || isBootLoader(unit) || unit.origin.matches(".*-INF/lib/[^/]*")));
    }
  }
  return found;
}

/** An ear's modules are those that its descriptor names, or else its jars that lie in no folder of libraries. */
private static boolean isModuleOfEar(String origin, List<Unit> descriptors) {
  int cut = origin.lastIndexOf("!/");
  String ear = origin.substring(0, Math.max(cut, 0)), path = origin.substring(cut + 2);
  for (Unit descriptor : select(descriptors, unit -> unit.origin.equals(ear))) {
    String text = new String(descriptor.bytes(), StandardCharsets.UTF_8);
    return text.replaceAll("(?s)<!--.*?-->|\\s", "").contains(">" + path + "<");
  }
  return ear.endsWith(".ear") && !("/" + path).contains("/lib/");
}

private static Set<String> originsOf(Collection<Unit> units, Predicate<Unit> counts) {
  return units.stream().filter(counts).map(unit -> unit.origin).collect(Collectors.toSet());
}

/** The origins whose classes tell what the application is. A war in an archive that has classes is a resource. */
private static Set<String> leadingOrigins(List<Unit> classes, Set<Unit> along) {
  Set<String> outer = originsOf(classes, unit -> !along.contains(unit));
  List<Unit> descriptors = select(unitsOf(codePlaces()), unit -> unit.path.equals("META-INF/application.xml"));
  Set<String> leading = originsOf(along,
      unit -> isInClassesFolder(unit) && !outer.contains(unit.origin.split("!/")[0]));
  leading.addAll(select(originsOf(along, unit -> true), origin -> isModuleOfEar(origin, descriptors)));
  leading.addAll(outer);
  return leading;
}

/** A class that another jar has too overrides a library's, and so tells nothing of the author, unless all are such. */
private static List<Unit> tellingClasses(List<Unit> classes, Set<String> origins) {
  Set<String> elsewhere = classes.stream().filter(unit -> !origins.contains(unit.origin)).map(Unit::nameByPath)
      .collect(Collectors.toSet());
  List<Unit> leading = select(classes, unit -> origins.contains(unit.origin) && !isBootLoader(unit));
  List<Unit> original = select(leading, unit -> !elsewhere.contains(unit.nameByPath().split("\\$", -1)[0]));
  return original.isEmpty() ? leading : original;
}

/** Some origins, and those that share a family of packages with one of them. */
private static Set<String> withKindred(List<Unit> classes, Set<String> origins) {
  Set<String> own = tellingClasses(classes, origins).stream().map(unit -> familyOf(unit)).filter(Objects::nonNull)
      .collect(Collectors.toSet());
  return originsOf(classes, unit -> origins.contains(unit.origin) || own.contains(familyOf(unit)));
}

/** Any library may have a package `..web..` or a class with some annotation, so such patterns name no jar. */
private static Set<String> namedOrigins(Collection<Unit> classes) {
  List<Mapping> naming = Element.ALL.stream().filter(element -> !element.isExternal)
      .flatMap(element -> element.mappings.stream())
      .filter(it -> !it.kind.equals("annotation") && !it.pattern.matches("\\(?[.*?].*")).collect(Collectors.toList());
  return originsOf(classes, unit -> naming.stream().anyMatch(mapping -> mapping.rank(unit.nameByPath()) >= 0));
}

/** What came along with the application, and is not its own. A place left with no code has all its jars judged. */
private static Set<Unit> bundledLibraries() {
  return once("bundled libraries", () -> {
    Set<Unit> along = broughtAlong(codePlaces());
    if (!along.isEmpty()) {
      List<Unit> classes = classUnitsOf(codePlaces());
      Set<String> own = withKindred(classes, leadingOrigins(classes, along));
      along.removeIf(unit -> own.contains(unit.origin) && !isBootLoader(unit));
      Set<String> named = namedOrigins(along), kindred = withKindred(classes, named);
      along.removeIf(unit -> named.contains(unit.origin) || (kindred.contains(unit.origin) && !isBootLoader(unit)));
      for (Path place : select(codePlaces(), it -> along.containsAll(classUnitsOf(Arrays.asList(it))))) {
        select(unitsIn(place), unit -> !isBootLoader(unit)).forEach(along::remove);
      }
    }
    return along;
  });
}
