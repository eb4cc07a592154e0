// Whether the classes and annotations that a view names were given.

/** The classes that an element stands for. Those of the JDK are known by the references to them. */
private static List<String> classesOf(Element element) {
  return !typeNames(element).isEmpty() || !element.isExternal ? typeNames(element)
      : names(allTargets().stream().filter(name -> element.standsFor(name) && classFile(name) != null));
}

/** Whether there are classes to look into. If an external element lacks them, the test cannot judge. */
private static boolean areGiven(Element element) {
  if (codeOf(element).isEmpty() && isPresent(element)) {
    unchecked(element, "the classes of " + element + " are needed; give them in -Dweft.libraries");
  }
  return !codeOf(element).isEmpty();
}

/** Whether the annotation is one that the pattern matches, or is composed of one. */
private static boolean isAnnotationLike(String name, String pattern) {
  return meaningOf(name).keySet().stream().anyMatch(each -> isNamed(pattern, each));
}

private static boolean isAnnotationType(String name) {
  return classFile(name) != null && (classFile(name).flags & 0x2000) != 0;
}

private static Stream<AnnotationInfo> annotationsIn(ClassFile file) {
  return Stream.concat(file.annotations.stream(), Stream.concat(file.fields.stream(), file.methods.stream()).flatMap(
      it -> Stream.concat(it.annotations.stream(), it.parameterAnnotations.stream().flatMap(List::stream))));
}

/** Whether the pattern matches an annotation that was given, or `isLike` accepts one that the code uses. */
private static boolean isKnownAnnotation(String pattern, BiPredicate<String, String> isLike) {
  return once("known " + pattern, () -> judged().stream().flatMap(name -> annotationsIn(classFile(name)))
      .map(annotation -> annotation.type).distinct().anyMatch(name -> isLike.test(name, pattern))
      || Stream.concat(scanned().stream(), libraries().stream())
          .anyMatch(name -> isNamed(pattern, name) && isAnnotationType(name)));
}
