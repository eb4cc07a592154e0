// The class files and service lists in a folder or an archive, and in the archives inside it.
import java.nio.file.FileVisitOption;
import java.nio.file.StandardCopyOption;

/** A class file or a service list. `origin` is the folder or archive that holds it, and `path` lies within that. */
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
      return new ClassFileReader(bytes(), found).readClass();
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

private static boolean isUnit(String path) {
  boolean isServiceList = path.contains("META-INF/services/") && !path.endsWith("/");
  return (path.endsWith(".class") || isServiceList) && !path.startsWith("._", path.lastIndexOf('/') + 1);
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
    return units;
  });
}

private static void addFolder(List<Unit> units, Path folder) throws IOException {
  List<Path> archives = new ArrayList<>();
  try (Stream<Path> files = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
    files.filter(Files::isRegularFile).sorted().forEach(file -> {
      String path = folder.relativize(file).toString().replace(File.separatorChar, '/');
      if (isArchive(path)) {
        archives.add(file);
      } else if (isUnit(path)) {
        units.add(new Unit(folder.toString(), path, () -> Files.readAllBytes(file)));
      }
    });
  }
  archives.forEach(archive -> units.addAll(unitsIn(archive)));
}

/** The archive is opened again when a unit is read: a class path may have more jars than a process has files. */
private static void addArchive(List<Unit> units, String origin, Path file) throws IOException {
  try (ZipFile archive = new ZipFile(file.toFile())) {
    for (ZipEntry entry : Collections.list(archive.entries())) {
      String path = entry.getName();
      if (isArchive(path) && origin.split("!/").length <= 8) {
        Path copy = Files.createTempFile("weft", ".jar");
        copy.toFile().deleteOnExit();
        Files.copy(archive.getInputStream(entry), copy, StandardCopyOption.REPLACE_EXISTING);
        addArchive(units, origin + "!/" + path, copy);
      } else if (isUnit(path)) {
        units.add(new Unit(origin, path, () -> {
          ZipFile open = once("the archive " + file, () -> new ZipFile(file.toFile()));
          return readAndClose(open.getInputStream(open.getEntry(path)));
        }));
      }
    }
  }
}
