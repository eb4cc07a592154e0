private static final List<String> NONE = Collections.emptyList();

private static final Map<String, Object> MEMORY = new HashMap<>();

@SuppressWarnings("unchecked")
private static synchronized <T> T once(String key, Callable<T> compute) {
  try {
    if (!MEMORY.containsKey(key)) {
      MEMORY.put(key, compute.call());
    }
    return (T) MEMORY.get(key);
  } catch (RuntimeException e) {
    throw e;
  } catch (Exception e) {
    throw new IllegalStateException(key, e);
  }
}

private static <T> List<T> select(Collection<T> items, Predicate<T> wanted) {
  return items.stream().filter(wanted).collect(Collectors.toList());
}

private static <T> List<String> names(Stream<T> items) {
  return items.map(String::valueOf).distinct().sorted().collect(Collectors.toList());
}

/** An element of the view, with the patterns that map it to code. Parts compete: the best match wins. */
private static final class Element {
  static final List<Element> ALL = new ArrayList<>();
  final List<Mapping> mappings = new ArrayList<>();
  boolean isPart;
  boolean isExternal;
  Element parent;
  static Element element() {
    Element element = new Element();
    ALL.add(element);
    return element;
  }
  static Element part() {
    Element part = element();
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
  boolean isWithin(Element outer) {
    return this == outer || (parent != null && parent.isWithin(outer));
  }
  long rank(String name) {
    return mappings.stream().mapToLong(mapping -> mapping.rank(name)).max().orElse(-1);
  }
  boolean matches(String name) {
    return rank(name) >= 0;
  }
  boolean standsFor(String name) {
    return mappings.stream().anyMatch(mapping -> mapping.standsFor(name));
  }
}

/** One pattern. A class ranks above an annotation, that above a package; then the deeper match, then the longer. */
private static final class Mapping {
  final String kind;
  final String pattern;
  Mapping(String kind, String pattern) {
    this.kind = kind;
    this.pattern = pattern;
  }
  boolean standsFor(String name) {
    if (kind.equals("annotation")) {
      return scanned().contains(name) && isAnnotated(load(name), pattern);
    }
    return kind.equals("class") ? isNamed(pattern, name) : rank(name) >= 0;
  }
  long rank(String name) {
    long literals = kind.equals("annotation") ? 0 : pattern.replaceAll("[.*/?]", "").length();
    if (kind.equals("package") || kind.equals("path")) {
      boolean isPath = kind.equals("path");
      String path = isPath ? pattern : asPath(pattern.replaceAll("(?<=[^.])\\.\\*$", ""));
      String glob = ("/" + path).replaceAll("(/+\\*\\*)*/*$", "");
      String prefix = isPath ? name : asPath(before(name, '.'));
      while (!prefix.isEmpty() && !fits(glob, prefix)) {
        prefix = before(prefix, '/');
      }
      return fits(glob, prefix) ? (prefix.isEmpty() ? 0L : prefix.split("/").length) << 20 | literals : -1;
    }
    for (String type = name; !type.isEmpty(); type = before(type, '$')) {
      if (standsFor(type)) {
        return (kind.equals("class") ? 2L : 1L) << 40 | (type.split("\\$", -1).length - 1L) << 20 | literals;
      }
    }
    return -1;
  }
}

private static String before(String name, char last) {
  return name.substring(0, Math.max(0, name.lastIndexOf(last)));
}

private static String asPath(String name) {
  return name.replace("..", "/**/").replaceAll("[.$]+", "/");
}

private static boolean fits(String glob, String path) {
  Pattern pattern = once("glob " + glob, () -> {
    StringBuilder regex = new StringBuilder();
    for (String step : select(Arrays.asList(glob.split("/")), step -> !step.isEmpty() && !step.equals("."))) {
      String quoted = Pattern.quote(step).replace("*", "\\E[^/]*\\Q").replace("?", "\\E[^/]\\Q");
      regex.append(step.equals("**") ? "(/[^/]+)*" : "/" + quoted);
    }
    return Pattern.compile(regex.toString());
  });
  return pattern.matcher(path.isEmpty() ? "" : "/" + path).matches();
}

private static boolean isNamed(String pattern, String name) {
  return fits(asPath(pattern), asPath(name));
}

/** The patterns of `exclude` and `forbid`, which do not say their kind. */
private static Element anyOf(String... patterns) {
  Element element = new Element();
  for (String pattern : patterns) {
    if (pattern.startsWith("@")) {
      element.by("annotation", pattern.substring(1));
    } else {
      element.by("package", pattern).by("class", pattern);
    }
  }
  return element;
}

private static Class<?> load(String name) {
  return once("class " + name, () -> Class.forName(name, false, THIS.getClassLoader()));
}

private static boolean isAnnotated(AnnotatedElement element, String pattern) {
  boolean isVisible = once("retention " + pattern, () -> {
    for (String name : select(scanned(), name -> isNamed(pattern, name) && load(name).isAnnotation())) {
      Retention retention = load(name).getAnnotation(Retention.class);
      if (retention == null || retention.value() != RetentionPolicy.RUNTIME) {
        return false;
      }
    }
    return true;
  });
  if (!isVisible) {
    skip("reflection cannot see " + pattern + ", whose retention is not RUNTIME");
  }
  return Stream.of(element.getDeclaredAnnotations()).anyMatch(it -> isNamed(pattern, it.annotationType().getName()));
}

/** Whether the class, or a field or method of it, has the annotation. */
private static boolean carries(Class<?> type, String annotation) {
  return Stream.of(new Class<?>[] {type}, type.getDeclaredFields(), type.getDeclaredMethods())
      .flatMap(Stream::of).anyMatch(element -> isAnnotated(element, annotation));
}

private static boolean isMarked(Element element, String annotation) {
  return codeOf(element).stream().anyMatch(name -> carries(load(name), annotation));
}

/** The paths of the files in a folder or an archive. */
private static List<String> entries(Path place) {
  return once("entries " + place, () -> {
    if (Files.isDirectory(place)) {
      Path real = place.toRealPath();
      try (Stream<Path> files = Files.walk(real)) {
        return names(files.filter(Files::isRegularFile)
            .map(file -> real.relativize(file).toString().replace(File.separatorChar, '/')));
      }
    }
    try (ZipFile archive = new ZipFile(place.toFile())) {
      return names(archive.stream().map(ZipEntry::getName));
    }
  });
}

/** The classes in a folder or an archive, but for these tests. */
private static List<String> classesIn(Path place) {
  String tests = THIS.getName().replace(THIS.getSimpleName(), "Test");
  return names(entries(place).stream()
      .filter(entry -> entry.endsWith(".class") && !entry.contains("-"))
      .map(entry -> before(entry, '.').replace('/', '.'))
      .filter(name -> !(name.startsWith(tests) && place.equals(home()))));
}

private static Path home() {
  return once("home", () -> Paths.get(THIS.getProtectionDomain().getCodeSource().getLocation().toURI()).normalize());
}

private static List<Path> places(String property) {
  return Stream.of(System.getProperty(property, "").split(File.pathSeparator)).filter(place -> !place.isEmpty())
      .map(place -> Paths.get(place).toAbsolutePath().normalize()).collect(Collectors.toList());
}

/** Where the code is: in -Dweft.classes, else in the class path's folders and those jars that the view maps to. */
private static List<Path> codePlaces() {
  return System.getProperty("weft.classes") != null ? places("weft.classes") : once("places", () -> {
    List<Path> all = places("java.class.path");
    for (ClassLoader loader = THIS.getClassLoader(); loader != null; loader = loader.getParent()) {
      for (URL url : loader instanceof URLClassLoader ? ((URLClassLoader) loader).getURLs() : new URL[0]) {
        all.add(Paths.get(url.toURI()).normalize());
      }
    }
    List<Mapping> byName = Element.ALL.stream().filter(element -> !element.isExternal)
        .flatMap(element -> element.mappings.stream()).filter(mapping -> !mapping.kind.equals("annotation"))
        .collect(Collectors.toList());
    List<Path> found = select(new LinkedHashSet<>(all), place -> Files.isDirectory(place) || (Files.exists(place)
        && classesIn(place).stream().anyMatch(name -> byName.stream().anyMatch(mapping -> mapping.rank(name) >= 0))));
    if (found.size() > 1 && home().getFileName().toString().matches("test(-classes)?")) {
      found.remove(home());
    }
    return found;
  });
}

private static Set<String> scanned() {
  return once("scanned", () -> new TreeSet<>(names(codePlaces().stream().flatMap(place -> classesIn(place).stream()))));
}

/** The names of all that is judged. */
private static List<String> code() {
  return once("code", () -> select(scanned(), name -> !anyOf(EXCLUDED).matches(name)));
}

private static List<String> libraries() {
  return once("libraries", () -> names(places("weft.libraries").stream().flatMap(place -> classesIn(place).stream())));
}

/** The parts with the best match for a name. */
private static List<Element> owners(String name) {
  return once("owners " + name, () -> {
    List<Element> parts = select(Element.ALL, element -> element.isPart && element.matches(name));
    long best = parts.stream().mapToLong(part -> part.rank(name)).max().orElse(0);
    return select(parts, part -> part.rank(name) == best);
  });
}

/** What the pattern matches, except what goes to a part outside the element. */
private static List<String> codeOf(Element element, Mapping mapping) {
  Predicate<String> kept = name -> mapping.rank(name) >= 0
      && (!element.isPart || owners(name).stream().anyMatch(owner -> owner.isWithin(element)));
  List<String> judged = select(code(), kept);
  return judged.isEmpty() ? select(libraries(), kept) : judged;
}

private static List<String> codeOf(Element element) {
  return names(element.mappings.stream().flatMap(mapping -> codeOf(element, mapping).stream()));
}

private static boolean exists(Element element) {
  return element.mappings.stream().noneMatch(mapping -> codeOf(element, mapping).isEmpty());
}

private static List<String> unclaimed() {
  return select(code(), name -> Element.ALL.stream().noneMatch(element -> element.matches(name)));
}

private static List<String> claimedTwice() {
  return select(code(), name -> select(owners(name),
      owner -> owners(name).stream().noneMatch(inner -> inner != owner && inner.isWithin(owner))).size() > 1);
}

private static boolean isAnonymous(String name) {
  return name.matches(".*\\$\\d.*");
}

/** The classes that the element stands for. */
private static Stream<Class<?>> types(Element element) {
  List<String> names = select(codeOf(element), name -> !isAnonymous(name) && element.standsFor(name));
  if (names.isEmpty() && element.isExternal) {
    skip("the classes of an external element are needed; give them in -Dweft.libraries");
  }
  return names.stream().map(name -> load(name));
}

private static Stream<Class<?>> allTypes() {
  return code().stream().map(name -> load(name));
}

private static Stream<Class<?>> directSupertypes(Class<?> type) {
  Class<?> parent = type.isInterface() ? Object.class : type.getSuperclass();
  return Stream.concat(Stream.<Class<?>>of(parent).filter(Objects::nonNull), Stream.of(type.getInterfaces()));
}

private static Stream<Class<?>> supertypes(Class<?> type) {
  return directSupertypes(type).flatMap(parent -> lineage(parent)).distinct();
}

private static Stream<Class<?>> lineage(Class<?> type) {
  return Stream.concat(Stream.<Class<?>>of(type), supertypes(type));
}

private static boolean inherits(Class<?> type, Element parent) {
  return supertypes(type).anyMatch(supertype -> parent.standsFor(supertype.getName()));
}

private static boolean realizes(Element element, Element offered) {
  return types(element).anyMatch(type -> !type.isInterface() && inherits(type, offered));
}

private static Stream<Method> declaredMethods(Class<?> type) {
  return Stream.of(type.getDeclaredMethods()).filter(method -> !method.isSynthetic());
}

private static Stream<Method> methods(Element element, String name) {
  return types(element).flatMap(type -> lineage(type)).flatMap(type -> declaredMethods(type))
      .filter(method -> name == null || method.getName().equals(name));
}

private static boolean hasMethod(Element element, String name) {
  return methods(element, name).findAny().isPresent();
}

/** The classes that a generic type names. */
private static Stream<String> namesIn(Type type) {
  return Stream.of(type.getTypeName().split("[\\s,<>\\[\\]?&]+")).filter(name -> name.contains("."));
}

/** The classes that the declarations of a class name. Reflection sees no others. */
private static List<String> mentions(Class<?> type) {
  List<Type> types = new ArrayList<>(Arrays.asList(type.getGenericInterfaces()));
  List<AnnotatedElement> declarations = new ArrayList<>(Arrays.asList(type.getDeclaredFields()));
  types.add(type.getGenericSuperclass());
  declarations.add(type);
  Stream.of(type.getTypeParameters()).forEach(variable -> Collections.addAll(types, variable.getBounds()));
  Stream.of(type.getDeclaredFields()).forEach(field -> types.add(field.getGenericType()));
  Stream.of(type.getDeclaredMethods()).forEach(method -> types.add(method.getGenericReturnType()));
  Stream.of(type.getDeclaredMethods(), type.getDeclaredConstructors()).flatMap(Stream::of).forEach(executable -> {
    Collections.addAll(types, executable.getGenericParameterTypes());
    Collections.addAll(types, executable.getGenericExceptionTypes());
    Stream.of(executable.getTypeParameters()).forEach(variable -> Collections.addAll(types, variable.getBounds()));
    Collections.addAll(declarations, executable.getParameters());
    declarations.add(executable);
  });
  declarations.forEach(it -> Stream.of(it.getDeclaredAnnotations()).forEach(note -> types.add(note.annotationType())));
  return names(types.stream().filter(Objects::nonNull).flatMap(it -> namesIn(it)));
}

private static List<String> declaredUses(Predicate<String> source, Predicate<String> target) {
  return names(code().stream().filter(source)
      .flatMap(name -> mentions(load(name)).stream().filter(target).map(used -> name + " -> " + used)));
}

/** The uses, in declarations, that the part makes of those others. */
private static List<String> usesOf(Element part, Element... others) {
  return declaredUses(name -> owners(name).equals(Collections.singletonList(part)),
      name -> !owners(name).isEmpty() && Arrays.asList(others).containsAll(owners(name)));
}

/** The uses, in declarations, of forbidden code by an element, or by any code if that is null. */
private static List<String> forbiddenUses(Element user, Element forbidden) {
  return declaredUses(name -> !forbidden.matches(name) && (user == null
      || (user.isPart ? owners(name).stream().anyMatch(owner -> owner.isWithin(user)) : user.matches(name))),
      forbidden::matches);
}

private static boolean isOwnedBy(String name, Element... parts) {
  return !Collections.disjoint(owners(name), Arrays.asList(parts));
}

/** The folder that the view's paths start from: -Dweft.root, else the working folder. */
private static Path root() {
  return Paths.get(System.getProperty("weft.root", "."));
}

private static boolean isLeftOut(String path) {
  return path.matches("(.*/)?\\.git(/.*)?") || new Element().by("path", EXCLUDED).matches(path);
}

private static List<String> files() {
  return select(entries(root()), path -> !isLeftOut(path));
}

private static String read(Path file) {
  return once("text " + file, () -> new String(Files.readAllBytes(file), StandardCharsets.UTF_8).replace("\uFEFF", ""));
}
