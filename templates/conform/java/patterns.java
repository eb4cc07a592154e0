// What one pattern matches.

/** One pattern. A class ranks above an annotation, that above a package; then the deeper match, then the longer. */
private static final class Mapping {
  final String kind;
  final String pattern;
  private final long literals;
  private final Map<String, Long> ranks = new HashMap<>();

  Mapping(String kind, String pattern) {
    this.kind = kind;
    this.pattern = pattern;
    literals = kind.equals("annotation") ? 0 : pattern.replaceAll("[.*/?]", "").length();
  }

  boolean standsFor(String name) {
    if (kind.equals("annotation")) {
      return unitsByName().containsKey(name) && isAnnotated(classFile(name), pattern);
    }
    return kind.equals("class") ? isNamed(pattern, name) : rank(name) >= 0;
  }

  long rank(String name) {
    if (kind.equals("path")) {
      return rankOfPrefix(pattern, name);
    } else if (kind.equals("package")) {
      return ranks.computeIfAbsent(before(name, '.'),
          prefix -> rankOfPrefix(asPath(pattern.replaceAll("(?<=[^.])\\.\\*$", "")), asPath(prefix)));
    }
    for (String type = name; !type.isEmpty(); type = before(type, '$')) {
      if (standsFor(type)) {
        return (kind.equals("class") ? 2L : 1L) << 40 | (type.split("\\$", -1).length - 1L) << 20 | literals;
      }
    }
    return -1;
  }

  private long rankOfPrefix(String path, String prefix) {
    String glob = ("/" + path).replaceAll("(/+\\*\\*)*/*$", "");
    while (!prefix.isEmpty() && !fits(glob, prefix)) {
      prefix = before(prefix, '/');
    }
    return fits(glob, prefix) ? (prefix.isEmpty() ? 0L : prefix.split("/").length) << 20 | literals : -1;
  }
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
