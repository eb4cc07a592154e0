// Where the code and its libraries are, and the class file for a name.
import java.net.URL;
import java.net.URLClassLoader;

private static Path home() {
  return once("home", () -> Paths.get(THIS.getProtectionDomain().getCodeSource().getLocation().toURI()).normalize());
}

/** The paths in a system property, which are written as in a class path, or one a line. */
private static List<Path> places(String property) {
  String paths = System.getProperty(property, "");
  return Stream.of(paths.split(paths.contains("\n") ? "\n" : File.pathSeparator)).filter(place -> !place.isEmpty())
      .map(place -> Paths.get(place).toAbsolutePath().normalize()).collect(Collectors.toList());
}

private static List<Path> classPath() {
  return once("the class path", () -> {
    Set<Path> all = new LinkedHashSet<>(places("jdk.module.path"));
    all.addAll(places("java.class.path"));
    for (ClassLoader loader = THIS.getClassLoader(); loader != null; loader = loader.getParent()) {
      for (URL url : loader instanceof URLClassLoader ? ((URLClassLoader) loader).getURLs() : new URL[0]) {
        all.add(Paths.get(url.toURI()).normalize());
      }
    }
    return select(all, place -> Files.isDirectory(place) || (Files.exists(place) && isArchive(place.toString())));
  });
}

/** Where the code is: in -Dweft.classes, else in the folders of the class path and the application's jars on it. */
private static List<Path> codePlaces() {
  return once("places", () -> {
    if (System.getProperty("weft.classes") != null) {
      return places("weft.classes");
    }
    List<Path> candidates = select(classPath(), place -> !holdsTests(place));
    List<Unit> classes = classUnitsOf(candidates);
    Set<String> leading = namedOrigins(classes);
    leading.addAll(names(candidates.stream().filter(Files::isDirectory)));
    // In a module of nothing but tests, their package tells whose the code is.
    classes.add(new Unit("", THIS.getName().replace('.', '/') + ".class", null));
    leading.add("");
    Set<String> own = withKindred(classes, leading);
    return select(candidates, place -> Files.isDirectory(place) || own.contains(place.toString()));
  });
}

/** Whether the folder or jar is one in which Maven or Gradle puts compiled tests. */
private static boolean holdsTests(Path place) {
  return String.valueOf(place.getFileName()).matches("test|test-classes|testFixtures|.*-(tests|test-fixtures)\\.jar");
}

private static List<Unit> unitsOf(List<Path> places) {
  return places.stream().flatMap(place -> unitsIn(place).stream()).collect(Collectors.toList());
}

private static boolean isCode(Unit unit) {
  String tests = THIS.getName().replace(THIS.getSimpleName(), "Test");
  return unit.isClass() && !unit.path.endsWith("module-info.class")
      && !(unit.nameByPath().startsWith(tests) && unit.origin.equals(home().toString()));
}

private static List<Unit> classUnitsOf(List<Path> places) {
  return select(unitsOf(places), unit -> isCode(unit));
}

/** The class files of the code. A name has several in a multi-release jar, or if two archives hold it. */
private static Map<String, List<Unit>> unitsByName() {
  return once("units", () -> {
    for (Path place : places("weft.classes")) {
      if (unitsIn(place).stream().noneMatch(Unit::isClass)) {
        throw cannotJudge("no classes were found in " + place + "; has it been compiled?");
      }
    }
    Map<String, List<Unit>> units = new LinkedHashMap<>();
    for (Unit unit : select(classUnitsOf(codePlaces()), it -> !bundledLibraries().contains(it))) {
      units.computeIfAbsent(unit.declarations().name, name -> new ArrayList<>()).add(unit);
    }
    return units;
  });
}

/** The names of the classes that were found, excluded ones too. */
private static Set<String> scanned() {
  if (unitsByName().isEmpty()) {
    throw cannotJudge("no classes were found; give them on the class path, or in -Dweft.classes");
  }
  return unitsByName().keySet();
}

/** The libraries are in -Dweft.libraries and inside the code's archives, and by default on the class path. */
private static Map<String, Unit> libraryUnits() {
  return once("library units", () -> {
    List<Unit> all = new ArrayList<>(bundledLibraries());
    all.addAll(unitsOf(places("weft.libraries")));
    if (System.getProperty("weft.classes") == null) {
      all.addAll(unitsOf(select(classPath(), place -> !Files.isDirectory(place) && !codePlaces().contains(place))));
    }
    Map<String, Unit> units = new LinkedHashMap<>();
    all.stream().filter(unit -> unit.isClass() && !unit.path.endsWith("-info.class"))
        .forEach(unit -> units.putIfAbsent(unit.nameByPath(), unit));
    return units;
  });
}

private static List<String> libraries() {
  return once("libraries", () -> new ArrayList<>(libraryUnits().keySet()));
}

/** The class file of the code or of a library, or null. */
private static Unit unitNamed(String name) {
  return unitsByName().containsKey(name) ? unitsByName().get(name).get(0) : libraryUnits().get(name);
}

/** The declarations of a class of the code, a library or the JDK, which is not loaded. Null if there is none. */
private static ClassFile classFile(String name) {
  return once("the class file of " + name, () -> {
    String path = name.replace('.', '/') + ".class";
    URL url = unitNamed(name) == null ? THIS.getClassLoader().getResource(path) : null;
    Unit unit = url == null ? unitNamed(name) : new Unit("", path, () -> readAndClose(url.openStream()));
    return unit == null ? null : unit.declarations();
  });
}

/** What META-INF/services and module-info register: each is a service and its provider. */
private static List<String[]> provisions() {
  List<String[]> found = new ArrayList<>();
  for (Unit unit : unitsOf(codePlaces())) {
    if (unit.path.endsWith("module-info.class")) {
      found.addAll(unit.declarations().provisions);
    } else if (isServiceList(unit.path)) {
      String service = unit.path.substring(unit.path.lastIndexOf('/') + 1);
      Stream.of(new String(unit.bytes(), StandardCharsets.UTF_8).replaceAll("#.*", "").split("\\s+"))
          .filter(provider -> !provider.isEmpty()).forEach(provider -> found.add(new String[] {service, provider}));
    }
  }
  return found;
}
