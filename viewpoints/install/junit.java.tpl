<% local function is_folder(artifact) return artifact:isKindOf("Install.Folder") end %>
<% local function is_file(artifact) return artifact:isKindOf("Install.File") end %>
<% local function has_components(artifact) return #artifact.components > 0 end %>
<% local artifacts = view:all("Artifact") %>
<% for _, artifact in ipairs(artifacts) do %>
<%   local glob, parent = qualified_name(artifact), require("weft.viewpoints.elements").parent(artifact) %>
@Test
public void <%= method(artifact, "is installed") %>() {
<%   if parent and not is_folder(parent) and on("path") then %>
  requireListed(<%= java({ qualified_name(parent), view:waives(artifact) }) %>);
<%   end %>
  <%= holds("path", "!instances({2}, {3}).isEmpty()", "{1} is missing", artifact, glob, is_folder(artifact)) %>
<%   if parent and not qualified_name(parent):find("**", 1, true) then %>
  <%= none("path", "without(instances({2}, {3}), instances({4}, {5}))", "{1} is missing from", artifact,
    qualified_name(parent), is_folder(parent), glob, is_folder(artifact)) %>
<%   end %>
<%   for _, component in ipairs(artifact.components:select(is_mapped)) do %>
<%     local unless = is_file(artifact) and "Collections.disjoint(instances({3}, false), archives()) || " %>
  <%= exists(component) %>
  <%= holds("classes", (unless or "") .. "classFilesOf({2}).anyMatch(path -> liesUnder(path, {3}))",
    "{1} has no class of {2}", artifact, component, glob) %>
<%   end %>
}

<% end %>
<% for _, component in ipairs(view:all("Component"):select(is_mapped)) do %>
@Test
public void <%= method(component, "is only where it belongs") %>() {
  <%= none("misplaced-class", "names(classFilesOf({1}).filter(path -> placeOf(path) == null))",
    "{1} has classes elsewhere", component) %>
  <%= none("duplicate-class", "duplicates({1})", "{1} has classes in two archives", component) %>
}

<% end %>
<% if on("undeclared-file") then %>
@Test
public void <%= method("every file is declared") %>() {
  <%= none("undeclared-file", "filesBeyond({1})", "the view lacks this file",
    artifacts:select(function(it) return is_file(it) or #it.contents == 0 end):collect(qualified_name)) %>
}

<% end %>
private static Path location() {
  return root().resolve(<%= java(view.settings.location or ".") %>);
}

private static boolean isDeclaredArchive(String path) {
  return Stream.<String>of(<%= java(view:all("Archive"):collect(qualified_name)) %>).anyMatch(glob -> fits(glob, path));
}

/** All under the location. A folder ends in a slash, and a path may run through an archive. */
private static final class Installation {
  final Set<String> paths = new TreeSet<>();
  final Set<String> archives = new HashSet<>();
  /** The same for all paths that lead to one file, through links. */
  final Map<String, String> realPaths = new HashMap<>();

  /** A link is not followed to a folder that has one of those on the way to it inside. */
  void add(Path place, String path, List<Path> way) throws Exception {
    Path real = place.toRealPath();
    if (!Files.isDirectory(real)) {
      addFile(path, real.toString(), () -> Files.readAllBytes(real));
      return;
    }
    paths.add(path + "/");
    boolean isBarred = way.stream().anyMatch(folder -> folder.startsWith(real))
        || (isLeftOut(path) && Files.isSymbolicLink(place));
    way.add(real);
    for (File child : isBarred ? new File[0] : real.toFile().listFiles(File::exists)) {
      add(child.toPath(), (path.isEmpty() ? "" : path + "/") + child.getName(), way);
    }
    way.remove(way.size() - 1);
  }

  void addFile(String path, String real, Callable<byte[]> content) throws Exception {
    paths.add(path);
    realPaths.put(path, real);
    boolean isNamedSo = path.isEmpty() || path.matches("(?is).*\\.(jar|war|ear|zip)");
    if (isLeftOut(path) || !(isNamedSo || isDeclaredArchive(path))) {
      return;
    }
    byte[] bytes = content.call();
    if (isNamedSo || new String(bytes, 0, Math.min(4, bytes.length), StandardCharsets.ISO_8859_1).equals("PK\3\4")) {
      archives.add(path);
      addEntries(path.isEmpty() ? "" : path + "/", real, bytes);
    }
  }

  /** Read as a file, since a stream would miss the entries of a jar that starts with a script. */
  void addEntries(String prefix, String real, byte[] bytes) throws Exception {
    Path copy = Files.write(Files.createTempFile("weft", ".zip"), bytes);
    try (ZipFile archive = new ZipFile(copy.toFile())) {
      for (ZipEntry entry : Collections.list(archive.entries())) {
        for (String folder = before(entry.getName(), '/'); !folder.isEmpty(); folder = before(folder, '/')) {
          paths.add(prefix + folder + "/");
        }
        if (!entry.isDirectory()) {
          addFile(prefix + entry.getName(), real + "/" + entry.getName(),
              () -> readAndClose(archive.getInputStream(entry)));
        }
      }
    } finally {
      Files.delete(copy);
    }
  }
}

private static Installation installation() {
  return once(location().toString(), () -> {
    Installation found = new Installation();
    found.add(location(), "", new ArrayList<>());
    found.paths.removeAll(Arrays.asList("", "/"));
    return found;
  });
}

private static Set<String> archives() {
  return installation().archives;
}

private static List<String> excludable() {
  return names(installation().paths.stream().map(path -> path.replaceAll("/$", "")));
}

private static List<String> installed() {
  return once("installed", () -> select(installation().paths, path -> !isLeftOut(path.replaceAll("/$", ""))));
}

private static Predicate<String> under(String... globs) {
  return once("under " + Arrays.toString(globs), () -> new Element().by("path", globs))::matches;
}

/** A link is no copy, but a further name by which a file may be in its place. */
private static List<String> namesOf(String path) {
  Map<String, String> real = installation().realPaths;
  return once("the names of files", () -> installed().stream().filter(real::containsKey)
      .collect(Collectors.groupingBy(real::get))).get(real.get(path));
}

private static boolean liesUnder(String path, String glob) {
  return namesOf(path).stream().anyMatch(under(glob));
}

/** The paths that an artifact stands for. */
private static List<String> instances(String glob, boolean isFolder) {
  return names(installed().stream().filter(path -> path.endsWith("/") == isFolder)
      .map(path -> isFolder ? before(path, '/') : path).filter(path -> fits(glob, path)));
}

private static void requireListed(String archive, boolean isWaived) {
  if (!archives().containsAll(instances(archive, false))) {
    Element holder = new Element();
    unchecked(isWaived ? holder.waived() : holder, archive + " is no zip archive");
  }
}

private static List<String> without(List<String> containers, List<String> contents) {
  return select(containers, container -> contents.stream().noneMatch(path -> path.startsWith(container + "/")));
}

/** The innermost archive around a path, which is empty for the location itself; or null. */
private static String archiveOf(String path) {
  String outer = before(path, '/');
  while (!outer.isEmpty() && !archives().contains(outer)) {
    outer = before(outer, '/');
  }
  return archives().contains(outer) ? outer : null;
}

/** The name of a class file and where its packages begin: as it tells, or else at a folder that holds components. */
private static String[] looseClass(String path) {
  try {
    String name = new Unit("", path, () -> Files.readAllBytes(location().resolve(path))).declarations().name;
    String folder = path;
    for (int depth = name.split("\\.").length; depth > 0; depth--) {
      folder = before(folder, '/');
    }
    return new String[] {name, folder};
  } catch (AssertionError corrupt) {
    String[] globs = {<%= java(view:all("Folder"):select(has_components):collect(qualified_name)) %>};
    for (String folder = before(path, '/'); !folder.isEmpty(); folder = before(folder, '/')) {
      for (String glob : globs) {
        if (fits(glob, folder)) {
          return new String[] {nameOfPath(path.substring(folder.length() + 1)), folder};
        }
      }
    }
    return null;
  }
}

/** By the path of each class file, its name and its archive or folder. */
private static Map<String, String[]> installedClasses() {
  return once("installed classes", () -> {
    Map<String, String[]> found = new TreeMap<>();
    for (String path : select(installed(), path -> path.endsWith(".class") && !path.endsWith("-info.class"))) {
      String archive = archiveOf(path);
      found.put(path, archive == null ? looseClass(path)
          : new String[] {nameOfPath(path.substring(archive.isEmpty() ? 0 : archive.length() + 1)), archive});
    }
    found.values().removeIf(Objects::isNull);
    return found;
  });
}

private static String classOf(String path) {
  return installedClasses().get(path)[0];
}

private static String originOf(String path) {
  return installedClasses().get(path)[1];
}

private static List<String> code() {
  return once("code", () -> names(installedClasses().keySet().stream().map(path -> classOf(path))));
}

private static List<String> libraries() {
  return NONE;
}

private static Stream<String> classFilesOf(Element component) {
  return installedClasses().keySet().stream().filter(path -> isOwnedBy(classOf(path), component));
}

/** The glob of the innermost artifact around a class file to which its component is allocated, or null. */
private static String placeOf(String path) {
<% for _, artifact in ipairs(artifacts:sortBy(function(it) return -#qualified_name(it) end)) do %>
<%   if #artifact.components > 0 then %>
  if (isOwnedBy(classOf(path), <%= java(artifact.components) %>)
      && liesUnder(path, <%= java(qualified_name(artifact)) %>)) {
    return <%= java(qualified_name(artifact)) %>;
  }
<%   end %>
<% end %>
  return null;
}

private static List<String> duplicates(Element component) {
  Map<String, String> origins = new HashMap<>();
  return names(classFilesOf(component).filter(path -> placeOf(path) != null && namesOf(path).indexOf(path) == 0
      && !origins.computeIfAbsent(classOf(path) + " " + placeOf(path), key -> originOf(path)).equals(originOf(path))));
}

/** The classes that no component claims, in an archive or folder of components. */
private static List<String> unclaimed() {
  List<String> homes = new ArrayList<>();
<% for _, artifact in ipairs(artifacts) do %>
<%   if #artifact.components > 0 and artifact.components:forAll(is_mapped) then %>
  homes.addAll(instances(<%= java({ qualified_name(artifact), is_folder(artifact) }) %>));
<%   end %>
<% end %>
  return select(installedClasses().keySet(), path -> owners(classOf(path)).isEmpty() && homes.stream()
      .anyMatch(home -> home.equals(originOf(path))
          || path.equals(home + "/" + classOf(path).replace('.', '/') + ".class")));
}

/** Within an archive of the view, classes are left to the components, and META-INF to the tools that pack it. */
private static boolean mustBeDeclared(String path) {
  String archive = archiveOf(path);
  return archive == null || archive.isEmpty()
      || (isDeclaredArchive(archive) && !path.endsWith(".class") && !path.startsWith(archive + "/META-INF/"));
}

private static List<String> filesBeyond(String... open) {
  Predicate<String> isClaimed = under(open);
  return select(installed(), path -> !path.endsWith("/") && mustBeDeclared(path) && !isClaimed.test(path)
      && !isDeclaredArchive(path));
}
