// What one pattern matches. Weft has refused any that is malformed.

/** One pattern. A class ranks above an annotation, that above a package; then the deeper match, then the longer. */
private static final class Mapping {
  static final long NEAREST = (1 << 20) - 1;
  final String kind;
  final String pattern;
  private final List<String> globs;
  /** Every name that it matches holds this text, which spares most names the regular expressions. */
  private final String needed;
  private final Map<String, Long> ranks = new HashMap<>();

  Mapping(String kind, String pattern) {
    this.kind = kind;
    this.pattern = pattern;
    globs = kind.equals("path") ? pathAlternativesOf(pattern) : globsOf(pattern, kind.equals("package"));
    needed = kind.equals("annotation") ? "" : Stream.of(pattern.replaceAll("[\\[(].*[])]", ".").split("[./$*?]"))
        .max(Comparator.comparingInt(String::length)).orElse("");
  }

  /** Whether it matches the class itself, and not just one around it. */
  boolean standsFor(String name) {
    return kind.equals("class") || kind.equals("annotation") ? closeness(name, false) >= 0 : rank(name) >= 0;
  }

  long rank(String name) {
    return rank(name, false);
  }

  long rank(String name, boolean seesLibraries) {
    if (!name.contains(needed)) {
      return -1;
    } else if (kind.equals("path")) {
      return rankOfPrefix(name);
    } else if (kind.equals("package")) {
      return ranks.computeIfAbsent(before(name, '.'), prefix -> rankOfPrefix(prefix.replace('.', '/')));
    }
    for (String type = name; !type.isEmpty(); type = before(type, '$')) {
      long closeness = closeness(type, seesLibraries);
      if (closeness >= 0) {
        long depth = type.length() - type.replace("$", "").length();
        return (kind.equals("class") ? 2L : 1L) << 40 | depth << 20 | closeness;
      }
    }
    return -1;
  }

  /** The package or the innermost class that it matches, which is the name or lies around it. */
  String scope(String name) {
    long depth = rank(name, true) >> 20 & NEAREST;
    return Stream.of(name.split(kind.equals("package") ? "\\." : "\\$", -1))
        .limit(kind.equals("package") ? depth : depth + 1)
        .collect(Collectors.joining(kind.equals("package") ? "." : "$"));
  }

  /** How well a pattern for classes or annotations matches this very class, or -1. */
  long closeness(String name, boolean seesLibraries) {
    if (kind.equals("class")) {
      return name.contains(needed) ? literalsOfFit(asPath(name)) : -1;
    }
    return closenessOfAnnotation(pattern, name, seesLibraries);
  }

  private long literalsOfFit(String path) {
    return globs.stream().filter(glob -> fits(kind.equals("class") ? glob : withoutOpenEnd(glob), path))
        .mapToLong(glob -> glob.replaceAll("[.*/?]", "").codePoints().count()).max().orElse(-1);
  }

  private static String withoutOpenEnd(String glob) {
    return once("closed " + glob, () -> ("/" + glob).replaceAll("(/+\\*\\*)*/*$", ""));
  }

  private long rankOfPrefix(String prefix) {
    while (!prefix.isEmpty() && literalsOfFit(prefix) < 0) {
      prefix = before(prefix, '/');
    }
    long literals = literalsOfFit(prefix);
    return literals < 0 ? -1 : (prefix.isEmpty() ? 0L : prefix.split("/").length) << 20 | literals;
  }
}

private static long closenessOfAnnotation(String pattern, String name, boolean seesLibraries) {
  ClassFile file = seesLibraries || unitsByName().containsKey(name) ? classFile(name) : null;
  return file == null ? -1 : carriedBy(file).entrySet().stream().filter(each -> isNamed(pattern, each.getKey()))
      .mapToLong(each -> Math.max(Mapping.NEAREST - each.getValue(), 0)).max().orElse(-1);
}

private static List<String> expanded(String pattern, String groupRegex) {
  Matcher group = Pattern.compile(groupRegex).matcher(pattern);
  return !group.find() ? Collections.singletonList(pattern) : Stream.of(group.group(1).split("\\|", -1))
      .map(choice -> pattern.substring(0, group.start()) + choice + pattern.substring(group.end()))
      .flatMap(each -> expanded(each, groupRegex).stream()).collect(Collectors.toList());
}

/** The patterns without [a|b] and (a|b) that one stands for. */
private static List<String> alternativesOf(String pattern) {
  return expanded(pattern, "[\\[(](?!\\*\\*?\\))([^\\[\\]()]*)[])]").stream()
      .map(each -> each.replaceAll("\\.{3,}", "..")).collect(Collectors.toList());
}

/** In a path, only brackets around a bar make a group. */
private static List<String> pathAlternativesOf(String glob) {
  return expanded(glob, "\\[([^\\[\\]|]*\\|[^\\[\\]]*)]");
}

/** A pattern for names as globs. `shop.web.*` is the package `shop.web`, as in an import. */
private static List<String> globsOf(String pattern, boolean isPackage) {
  return once("globs " + isPackage + " " + pattern, () -> {
    List<String> globs = new ArrayList<>();
    for (String each : alternativesOf(isPackage ? pattern.replaceAll("(?<=[^.])\\.\\*$", "") : pattern)) {
      List<String> texts = Arrays.asList(isPackage ? each.replaceAll("\\(\\*\\*\\)(\\.*)$", "(*)$1") : each);
      while (texts.get(0).contains("(**)")) {
        texts = texts.stream()
            .flatMap(text -> Stream.of("?*", "?*..?*").map(by -> text.replaceFirst("\\(\\*\\*\\)", by)))
            .collect(Collectors.toList());
      }
      texts.forEach(text -> globs.add(text.replace("(*)", "?*").replace("..", "/**/")
          .replaceAll(isPackage ? "\\." : "[.$]", "/")));
    }
    return globs;
  });
}

private static String asPath(String name) {
  return String.join("/", select(Arrays.asList(name.split("[.$]")), segment -> !segment.isEmpty()));
}

private static boolean fits(String glob, String path) {
  List<String> globs = glob.contains("|") ? pathAlternativesOf(glob) : NONE;
  if (globs.size() > 1) {
    return globs.stream().anyMatch(each -> fits(each, path));
  }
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
  return once("named " + pattern + " " + name,
      () -> globsOf(pattern, false).stream().anyMatch(glob -> fits(glob, asPath(name))));
}

/** The patterns of `exclude` and `forbid`, which do not say their kind. */
private static Element anyOf(String... patterns) {
  Element element = new Element();
  for (String pattern : patterns) {
    if (pattern.matches("@[^/]*")) {
      element.by("annotation", pattern.substring(1));
    } else {
      element.by("package", pattern).by("class", pattern);
    }
  }
  return element;
}
