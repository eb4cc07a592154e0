// Which annotations a class or a member has. They are read from class files, so their retention does not matter.
import java.lang.reflect.AnnotatedElement;

/** Those of the language itself, such as Retention and Deprecated, speak only of the annotation that they are on. */
private static boolean passesOn(String annotation) {
  return Stream.of("java.lang.", "kotlin.", "scala.").noneMatch(annotation::startsWith);
}

/** An annotation and its meta-annotations, each with its distance. */
private static Map<String, Integer> meaningOf(String annotation) {
  return once("the meaning of " + annotation, () -> {
    Map<String, Integer> distances = new LinkedHashMap<>(Collections.singletonMap(annotation, 0));
    List<String> queue = new ArrayList<>(distances.keySet());
    for (int next = 0; next < queue.size(); next++) {
      String current = queue.get(next);
      ClassFile file = passesOn(current) ? classFile(current) : null;
      for (AnnotationInfo meta : file == null ? Collections.<AnnotationInfo>emptyList() : file.annotations) {
        if (passesOn(meta.type) && distances.putIfAbsent(meta.type, distances.get(current) + 1) == null) {
          queue.add(meta.type);
        }
      }
    }
    return distances;
  });
}

private static boolean isInherited(String annotation) {
  return passesOn(annotation) && classFile(annotation) != null
      && classFile(annotation).annotations.stream().anyMatch(it -> it.type.equals("java.lang.annotation.Inherited"));
}

/** All the annotations of a declaration, each with its distance. An annotation type has only its own. */
private static Map<String, Integer> carriedBy(Declaration declaration) {
  Map<String, Integer> found = new LinkedHashMap<>();
  Set<Declaration> seen = new HashSet<>();
  boolean isAnnotation = declaration instanceof ClassFile && (declaration.flags & 0x2000) != 0;
  for (Declaration current = declaration; current != null && seen.add(current);) {
    int further = seen.size() - 1 << 8;
    for (AnnotationInfo own : select(current.annotations, it -> further == 0 || isInherited(it.type))) {
      (isAnnotation ? Collections.singletonMap(own.type, 0) : meaningOf(own.type))
          .forEach((name, distance) -> found.merge(name, distance + further, Math::min));
    }
    String parent = current instanceof ClassFile ? ((ClassFile) current).superclass : null;
    current = parent == null || parent.startsWith("java.") ? null : classFile(parent);
  }
  return found;
}

/** Those on the declaration itself that the pattern matches, or that stand for one which it matches. */
private static List<AnnotationInfo> annotationsOf(Declaration declaration, String pattern) {
  return select(declaration.annotations,
      annotation -> meaningOf(annotation.type).keySet().stream().anyMatch(name -> isNamed(pattern, name)));
}

private static boolean isAnnotated(Declaration declaration, String pattern) {
  return carriedBy(declaration).keySet().stream().anyMatch(name -> isNamed(pattern, name));
}

private static boolean isAnnotated(AnnotatedElement element, String pattern) {
  Declaration declaration = declarationOf(element);
  return declaration != null ? isAnnotated(declaration, pattern)
      : Stream.of(element.getDeclaredAnnotations()).anyMatch(it -> isNamed(pattern, it.annotationType().getName()));
}

/** Whether the class, or a field or method of it, has the annotation. */
private static boolean carries(String name, String pattern) {
  ClassFile file = classFile(name);
  return file != null && (isAnnotated(file, pattern)
      || Stream.concat(file.fields.stream(), file.methods.stream()).anyMatch(member -> isAnnotated(member, pattern)));
}

private static boolean carries(Class<?> type, String pattern) {
  return carries(type.getName(), pattern);
}

private static boolean isMarked(Element element, String pattern) {
  return codeOf(element).stream().anyMatch(name -> carries(name, pattern));
}

/** The annotations of a declaration that were not given, so that their meta-annotations are unknown. */
private static List<String> unreadAnnotations(Declaration declaration) {
  return select(carriedBy(declaration).keySet(), name -> passesOn(name) && classFile(name) == null);
}

private static boolean isForCompilers(String name) {
  return packagesForCompilers().stream().anyMatch(home -> name.startsWith(home + "."));
}

/** Whether an annotation that was not given could stand for one that the pattern names. */
private static boolean couldMean(String name, String pattern) {
  boolean isUnrelated = selfContainedPackages().stream()
      .anyMatch(home -> name.startsWith(home + ".") && !pattern.startsWith(home + "."));
  return !isUnrelated && !isForCompilers(name) && passesOn(pattern) && !isNamed(pattern, name);
}

/** Whether a library could have the annotation. It cannot know the application's own. */
private static boolean isOpenToLibraries(String pattern) {
  return once("open " + pattern, () -> usedNames().stream().anyMatch(name -> isNamed(pattern, name))
      || scanned().stream().noneMatch(name -> isNamed(pattern, name)));
}

/** Ends the test if an annotation that was not given could change which element a class belongs to. */
private static boolean areAnnotationsKnown() {
  Set<String> doubts = new TreeSet<>();
  for (String name : code()) {
    List<String> unread = select(unreadAnnotations(classFile(name)), each -> Element.ALL.stream()
        .flatMap(it -> it.mappings.stream())
        .noneMatch(it -> it.kind.equals("annotation") && isNamed(it.pattern, each)));
    long best = unread.isEmpty() || owners(name).isEmpty() ? 0 : owners(name).get(0).rank(name);
    boolean isSettled = best >> 40 == 2 || (best & Mapping.NEAREST) == Mapping.NEAREST;
    for (Element element : select(unread.isEmpty() ? Collections.emptyList() : Element.ALL,
        (Element it) -> !it.isExternal && !(it.isPart && isSettled) && !it.matches(name))) {
      for (Mapping mapping : select(element.mappings, it -> it.kind.equals("annotation"))) {
        doubts.addAll(select(unread, each -> couldMean(each, mapping.pattern) && isOpenToLibraries(mapping.pattern)
            && !isWaived(each, "annotations")));
      }
    }
  }
  if (!doubts.isEmpty()) {
    throw cannotJudge(doubts + " may stand for an annotation of the view; put their libraries on the class path");
  }
  return true;
}
