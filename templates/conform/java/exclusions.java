// The `exclude` of a view that is compared with files.

/** The paths of the files and folders that a glob could cover. */
private static List<String> excludable() {
  return once("the paths under the root", () -> {
    Path real = root().toRealPath();
    try (Stream<Path> paths = Files.walk(real)) {
      return names(paths.map(path -> real.relativize(path).toString().replace(File.separatorChar, '/')));
    }
  });
}

/** Build products are not there in every checkout, so a line of .gitignore may match nothing. */
private static boolean excludesSomething(String glob) {
  Function<String, String> bare = line -> line.replaceAll("^(\\*\\*/)?/?|/? *$", "");
  return Stream.concat(Stream.of(".git"), gitignoreIn("").stream()).map(bare).anyMatch(bare.apply(glob)::equals)
      || excludable().stream().anyMatch(new Element().by("path", glob)::matches);
}
