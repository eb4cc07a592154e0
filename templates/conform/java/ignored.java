// What the .gitignore files in and under the root keep out of a repository.

private static List<String> gitignoreIn(String folder) {
  return once("the .gitignore in " + folder, () -> {
    Path file = root().resolve(folder).resolve(".gitignore");
    return Files.isRegularFile(file) ? Arrays.asList(read(file).split(" *(\\R|\\z)")) : NONE;
  });
}

/** Git's verdict on a path, whatever it says of the folders around it. The last line that matches wins. */
private static boolean isIgnoredItself(String path, boolean isFolder) {
  boolean isIgnored = false;
  for (Matcher name = Pattern.compile("[^/]+").matcher(path); name.find();) {
    for (String line : gitignoreIn(path.substring(0, name.start()))) {
      Pattern paths = once("the ignored " + line, () -> {
        String glob = line.replaceFirst("^!", "");
        return fnmatch(((glob.matches(".*/.+") ? "" : "**/") + glob).replaceAll("\\*\\*/?$", "**/*"));
      });
      boolean applies = !line.matches("#.*|!?/*") && (isFolder || !line.endsWith("/"));
      if (applies && paths.matcher("/" + path.substring(name.start())).matches()) {
        isIgnored = !line.startsWith("!");
      }
    }
  }
  return isIgnored;
}

private static boolean isIgnored(String path, boolean isFolder) {
  return !path.isEmpty() && once("whether Git ignores " + path,
      () -> isIgnored(before(path, '/'), true) || isIgnoredItself(path, isFolder));
}

/** Git's index spells out the path of each file that was added, and ends it with a zero byte. */
private static boolean isTracked(String path) {
  Path index = root().resolve(".git/index");
  return Files.isRegularFile(index) && read(index).contains(path + "\0");
}

/** The files under the root that the view does not exclude, nor Git ignore. */
private static List<String> versionedFiles() {
  return once("the versioned files", () -> select(files(), path -> !isIgnored(path, false) || isTracked(path)));
}

/** A glob of .gitignore or CODEOWNERS. It matches whole paths that start with a slash. */
private static Pattern fnmatch(String glob) {
  StringBuilder regex = new StringBuilder();
  for (String name : select(Arrays.asList(glob.split("/")), name -> !name.isEmpty())) {
    regex.append(name.equals("**") ? "(/[^/]+)*" : "/" + regexOfName(name));
  }
  return Pattern.compile(regex.toString());
}

private static String regexOfName(String name) {
  StringBuilder regex = new StringBuilder();
  for (Matcher part = Pattern.compile("\\\\(.)|\\[([!^]?)([^\\]]+)]|\\*+|.").matcher(name); part.find();) {
    if (part.group(3) != null) {
      regex.append(part.group(2).isEmpty() ? "[" : "[^/").append(part.group(3).replaceAll("[\\[\\\\&^]", "\\\\$0"))
          .append("]");
    } else if (part.group().matches("\\*+|\\?")) {
      regex.append(part.group().equals("?") ? "[^/]" : "[^/]*");
    } else {
      regex.append(Pattern.quote(part.group(1) != null ? part.group(1) : part.group()));
    }
  }
  return regex.toString();
}
