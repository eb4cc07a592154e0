// Which annotations a class or a member has. They are read from class files, so their retention does not matter.
import java.lang.reflect.AnnotatedElement;

private static List<AnnotationInfo> annotationsOf(Declaration declaration, String pattern) {
  return select(declaration.annotations, annotation -> isNamed(pattern, annotation.type));
}

private static boolean isAnnotated(Declaration declaration, String pattern) {
  return !annotationsOf(declaration, pattern).isEmpty();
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
