// What a class file says. Names, descriptors and signatures have dots for slashes.
// A field that comes of an attribute must be listed in junit/linker.lua, as outline.java does not fill it.

/** A class or a member. The bits of `flags` are those of java.lang.reflect.Modifier. */
private static class Declaration {
  final List<AnnotationInfo> annotations = new ArrayList<>();
  String name;
  String signature;
  int flags;

  boolean isSynthetic() {
    return (flags & 0x1000) != 0;
  }
}

private static final class ClassFile extends Declaration {
  final List<String> interfaces = new ArrayList<>();
  final List<Member> fields = new ArrayList<>();
  final List<Member> methods = new ArrayList<>();
  /** Of a module-info: each is a service and its provider. */
  final List<String[]> provisions = new ArrayList<>();
  /** The other classes that it names. */
  final Set<String> targets = new LinkedHashSet<>();
  String superclass;
  String sourceFile;
  /** Of a local or anonymous class. */
  String enclosing;
  String enclosingMethod;

  boolean isInterface() {
    return (flags & 0x200) != 0;
  }
}

private static final class Member extends Declaration {
  final List<List<AnnotationInfo>> parameterAnnotations = new ArrayList<>();
  /** The string constants that a method's body loads, or joins with other values. */
  final List<String> strings = new ArrayList<>();
  String owner;
  String descriptor;
  /** Of a constant field, or the default of an annotation's element. */
  Object value;
  int line;

  static Member read(ClassFile file, Cursor in, Constants pool) {
    Member member = new Member();
    member.owner = file.name;
    member.flags = in.u2();
    member.name = pool.text(in.u2());
    member.descriptor = pool.text(in.u2());
    return member;
  }

  @Override
  public String toString() {
    return owner + "." + name;
  }
}

/** A value is a string, a boxed primitive, the name of a class or an enum constant, an annotation, or a list. */
private static final class AnnotationInfo {
  final Map<String, Object> values = new LinkedHashMap<>();
  String type;

  /** The values of one element as a list, which is empty if the element is not given. */
  List<?> list(String element) {
    Object value = values.getOrDefault(element, Collections.emptyList());
    return value instanceof List ? (List<?>) value : Collections.singletonList(value);
  }
}

/** One place that names a class, as `weft deps --uses` lists it. What is unknown is null, or line 0. */
private static final class Use {
  String source;
  String member;
  String memberDescriptor;
  int line;
  String kind;
  String target;
  String targetMember;
  String targetDescriptor;
}
