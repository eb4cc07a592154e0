// The files under the view's root, and those in folders and archives.
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;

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

/** The paths of the files in a folder or an archive. */
private static List<String> entries(Path place) {
  return once("the entries of " + place, () -> {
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

private static String read(Path file) {
  return once("the text of " + file,
      () -> new String(Files.readAllBytes(file), StandardCharsets.UTF_8).replace("\uFEFF", ""));
}

private static byte[] readAndClose(InputStream stream) throws IOException {
  try (InputStream in = stream) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    byte[] buffer = new byte[8192];
    for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
      out.write(buffer, 0, count);
    }
    return out.toByteArray();
  }
}
