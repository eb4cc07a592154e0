// The class files and service lists in a folder or an archive, and in the archives inside it.
import java.nio.file.FileVisitOption;
import java.nio.file.StandardCopyOption;
import java.util.zip.ZipException;

/** A class file, a service list or an ear's descriptor. Its `path` lies within the folder or archive `origin`. */
private static final class Unit {
  final String origin;
  final String path;
  final boolean isNested;
  private final Callable<byte[]> content;
  private ClassFile file;
  private List<Use> allUses;

  Unit(String origin, String path, Callable<byte[]> content) {
    this.origin = origin;
    this.path = path;
    this.isNested = origin.contains("!/");
    this.content = content;
  }

  boolean isClass() {
    return path.endsWith(".class");
  }

  /** The name that the path stands for, which is known without reading the file. */
  String nameByPath() {
    return nameOfPath(origin.endsWith(".jmod") ? path.replaceFirst("^classes/", "") : path);
  }

  byte[] bytes() {
    try {
      return content.call();
    } catch (Exception e) {
      throw cannotJudge("cannot read " + this + ": " + e);
    }
  }

  ClassFile declarations() {
    return file == null ? file = parse(null) : file;
  }

  /** Few classes are asked for their uses, so those are read again rather than kept for all. */
  List<Use> uses() {
    if (allUses == null) {
      List<Use> found = new ArrayList<>();
      parse(found);
      allUses = found;
    }
    return allUses;
  }

  private ClassFile parse(List<Use> found) {
    try {
      return readClassFile(bytes(), found);
    } catch (RuntimeException | StackOverflowError e) {
      throw cannotJudge(this + " is a corrupt class file");
    }
  }

  @Override
  public String toString() {
    return origin + "/" + path;
  }
}

private static String nameOfPath(String path) {
  String inner = !path.contains("-INF/") ? path
      : path.replaceFirst("^([A-Z]+-INF/classes/)?(META-INF/versions/\\d+/)?", "");
  return before(inner, '.').replace('/', '.');
}

private static boolean isArchive(String path) {
  return !path.endsWith(".class") && path.matches("(?is)(.*/)?(?!\\._)[^/]*\\.(jar|war|ear|jmod)");
}

private static boolean startsAsArchive(Callable<InputStream> content) {
  try (DataInputStream in = new DataInputStream(content.call())) {
    return in.readInt() == 0x504B0304;
  } catch (Exception shortOrUnreadable) {
    return false;
  }
}

private static boolean isUnit(String path) {
  return (path.endsWith(".class") || isServiceList(path) || path.equals("META-INF/application.xml"))
      && !path.startsWith("._", path.lastIndexOf('/') + 1);
}

private static boolean isServiceList(String path) {
  return path.contains("META-INF/services/") && !path.endsWith("/");
}

private static int releaseOf(Unit unit) {
  Matcher version = Pattern.compile("META-INF/versions/(\\d{1,9})/").matcher(unit.path);
  return version.lookingAt() ? Integer.parseInt(version.group(1)) : 0;
}

/** Of the versions of a class, the one that the Java of -Dweft.release would take. Without that, all. */
private static List<Unit> ofRelease(List<Unit> units) {
  Integer release = Integer.getInteger("weft.release");
  if (release == null) {
    return units;
  }
  Function<Unit, String> key = unit -> unit.origin + " " + unit.path.replaceFirst("^META-INF/versions/\\d+/", "");
  Map<String, Integer> newest = new HashMap<>();
  select(units, unit -> releaseOf(unit) <= release)
      .forEach(unit -> newest.merge(key.apply(unit), releaseOf(unit), Math::max));
  return select(units, unit -> newest.getOrDefault(key.apply(unit), -1) == releaseOf(unit));
}

private static List<Unit> unitsIn(Path place) {
  return once("the classes of " + place, () -> {
    List<Unit> units = new ArrayList<>();
    if (Files.isDirectory(place)) {
      addFolder(units, place);
    } else if (place.toString().endsWith(".class")) {
      String name = place.getFileName().toString();
      units.add(new Unit(place.getParent().toString(), name, () -> Files.readAllBytes(place)));
    } else {
      addArchive(units, place.toString(), place);
    }
    return ofRelease(units);
  });
}

private static void addFolder(List<Unit> units, Path folder) throws IOException {
  List<Path> archives = new ArrayList<>();
  try (Stream<Path> files = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
    files.filter(Files::isRegularFile).sorted().forEach(file -> {
      String path = folder.relativize(file).toString().replace(File.separatorChar, '/');
      if (isArchive(path) || (!isUnit(path) && startsAsArchive(() -> Files.newInputStream(file)))) {
        archives.add(file);
      } else if (isUnit(path)) {
        units.add(new Unit(folder.toString(), path, () -> Files.readAllBytes(file)));
      }
    });
  }
  boolean areResources = !units.isEmpty();
  for (Path archive : archives) {
    if (areResources || !isArchive(archive.toString())) {
      addResource(units, archive.toString(), archive);
    } else {
      addArchive(units, archive.toString(), archive);
    }
  }
}

/** A resource may only look like an archive. One with a jar's name and start, or deployed, has lost its classes. */
private static void addResource(List<Unit> units, String origin, Path file) throws IOException {
  try {
    new ZipFile(file.toFile()).close();
  } catch (ZipException notAnArchive) {
    String text = new String(Files.readAllBytes(file), StandardCharsets.ISO_8859_1);
    boolean isDeployed = origin.matches(".*(\\.ear!/|-INF/lib/)[^!]*");
    boolean isDamagedJar = text.startsWith("PK") && isArchive(origin);
    if (text.isEmpty() || !(isDamagedJar || isDeployed)) {
      return;
    }
  }
  addArchive(units, origin, file);
}

/** Whether the main section of the manifest, which a blank line ends, has the attribute. */
private static boolean isMultiRelease(ZipFile archive) throws IOException {
  ZipEntry manifest = archive.getEntry("META-INF/MANIFEST.MF");
  byte[] bytes = manifest == null ? new byte[0] : readAndClose(archive.getInputStream(manifest));
  String main = new String(bytes, StandardCharsets.UTF_8).replaceAll("\r\n?", "\n").split("\n\n", 2)[0];
  return Stream.of(main.split("\n")).anyMatch("Multi-Release: true"::equalsIgnoreCase);
}

/** The archive is opened again when a unit is read: a class path may have more jars than a process has files. */
private static void addArchive(List<Unit> units, String origin, Path file) throws IOException {
  try (ZipFile archive = new ZipFile(file.toFile())) {
    boolean hasVersions = isMultiRelease(archive);
    for (ZipEntry entry : Collections.list(archive.entries())) {
      String path = entry.getName();
      if (isArchive(path) || (!isUnit(path) && startsAsArchive(() -> archive.getInputStream(entry)))) {
        if (origin.split("!/").length > 4) {
          throw new ZipException("archives nest too deeply in " + origin);
        }
        Path copy = Files.createTempFile("weft", ".jar");
        copy.toFile().deleteOnExit();
        Files.copy(archive.getInputStream(entry), copy, StandardCopyOption.REPLACE_EXISTING);
        addResource(units, origin + "!/" + path, copy);
      } else if (isUnit(path) && (hasVersions || !path.startsWith("META-INF/versions/"))) {
        units.add(new Unit(origin, path, () -> {
          ZipFile open = once("the archive " + file, () -> new ZipFile(file.toFile()));
          return readAndClose(open.getInputStream(open.getEntry(path)));
        }));
      }
    }
  }
}
