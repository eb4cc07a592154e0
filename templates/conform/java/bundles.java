// Which of the jars that an application brings along are its own: those with a class in a family of packages that its
// outer classes or its modules have. A family is a package up to its first name that is not open to all.

private static final class PackageFamilies {
  static final Pattern FAMILY = Pattern.compile("(?:"
      + "com\\.(?:alibaba|amazonaws|fasterxml|github|gitlab|google|googlecode|"
      + "ibm|microsoft|netflix|oracle|squareup|sun)\\.|"
      + "io\\.(?:github|gitlab)\\.|net\\.(?:java|sf|sourceforge)\\.|"
      + "org\\.(?:apache|bitbucket|codehaus|eclipse|glassfish|jboss|jetbrains|ow2|springframework)\\.|"
      + "[^.]{2}\\.(?:ac|co|com|edu|gov|govt|go|gv|ne|net|or|org)\\.|"
      + "(?:[^.]{2}|app)\\.(?=.*\\.)|"
      + "(?:com|org|net|edu|gov|mil|int|info|biz|dev|xyz|tech|cloud|name|pro|java|javax|jakarta)\\."
      + ")?+[^.]+(?=\\.)");

  /** Null for a class in the default package, or in a bare `com`. */
  static String familyOf(Unit unit) {
    Matcher family = FAMILY.matcher(unit.nameByPath());
    return family.lookingAt() ? family.group() : null;
  }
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
    List<Unit> classes = select(unitsIn(place), unit -> isCode(unit));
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

/** Some origins, and those that share a family of packages with one of them. */
private static Set<String> withKindred(List<Unit> classes, Set<String> origins) {
  Set<String> own = classes.stream().filter(unit -> origins.contains(unit.origin) && !isBootLoader(unit))
      .map(PackageFamilies::familyOf).filter(family -> family != null).collect(Collectors.toSet());
  return originsOf(classes, unit -> origins.contains(unit.origin) || own.contains(PackageFamilies.familyOf(unit)));
}

/** Whether a class came along with the application, and is neither its own nor in a jar that the view claims. */
private static boolean isBundledLibrary(Unit candidate) {
  Set<Unit> libraries = once("bundled libraries", () -> {
    Set<Unit> along = broughtAlong(codePlaces());
    if (!along.isEmpty()) {
      List<Unit> classes = select(unitsOf(codePlaces()), unit -> isCode(unit));
      Set<String> own = withKindred(classes, leadingOrigins(classes, along));
      along.removeIf(unit -> own.contains(unit.origin) && !isBootLoader(unit));
      Set<String> claimed = originsOf(along, unit -> isClaimed(unit));
      Set<String> judged = along.size() < classes.size() ? claimed : withKindred(classes, claimed);
      along.removeIf(unit -> judged.contains(unit.origin));
    }
    return along;
  });
  return libraries.contains(candidate);
}
