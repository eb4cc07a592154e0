// Supertypes and inherited members, by the names of classes, none of which is loaded.

private static List<String> directSupertypesOf(String name) {
  ClassFile file = classFile(name);
  return file == null ? NONE : Stream.concat(Stream.of(file.superclass), file.interfaces.stream())
      .filter(Objects::nonNull).collect(Collectors.toList());
}

/** The class and all its supertypes, nearest first. */
private static List<String> lineageOf(String name) {
  return once("lineage " + name, () -> {
    List<String> queue = new ArrayList<>(Collections.singleton(name));
    for (int next = 0; next < queue.size(); next++) {
      queue.addAll(select(directSupertypesOf(queue.get(next)), parent -> !queue.contains(parent)));
    }
    return queue;
  });
}

private static List<String> supertypesOf(String name) {
  return lineageOf(name).subList(1, lineageOf(name).size());
}

/** A supertype that was not given, and so may hide members and further supertypes; or null. */
private static String unreadSupertype(String name) {
  return supertypesOf(name).stream().filter(parent -> classFile(parent) == null).findFirst().orElse(null);
}

/** Whether a proper supertype of the class is one of the element's. */
private static boolean isSubtype(String name, Element element) {
  return supertypesOf(name).stream().anyMatch(element::standsFor);
}

/** Whether the class is one of the element's, or a subtype of one. */
private static boolean isA(String name, Element element) {
  return element.standsFor(name) || isSubtype(name, element);
}

/** Whether a class of the element, which is no interface, is a subtype of one of those offered. */
private static boolean realizes(Element element, Element offered) {
  return typeNames(element).stream().anyMatch(name -> !classFile(name).isInterface() && isSubtype(name, offered));
}

/** Of the JDK's classes, only the public and protected members count. */
private static boolean isInternal(String owner, int flags) {
  return !Modifier.isPublic(flags) && !Modifier.isProtected(flags) && unitNamed(owner) == null;
}

/** The "fields" or "methods" that the class's own source declares. */
private static List<Member> declared(String name, String which) {
  ClassFile file = classFile(name);
  return file == null ? Collections.emptyList() : select(which.equals("fields") ? file.fields : file.methods,
      member -> !member.isSynthetic() && !member.name.startsWith("<") && !isInternal(name, member.flags));
}

/** The "fields" or "methods" of a class and of its supertypes, nearest first. Object's would pass for a `notify`. */
private static List<Member> members(String name, String which) {
  return lineageOf(name).stream().filter(each -> each.equals(name) || !each.equals("java.lang.Object"))
      .flatMap(each -> declared(each, which).stream()).collect(Collectors.toList());
}

/** The "fields" or "methods" of the element's classes, inherited ones included, that have the name. */
private static List<Member> members(Element element, String which, String name) {
  return typeNames(element).stream().flatMap(type -> members(type, which).stream())
      .filter(member -> member.name.equals(name)).collect(Collectors.toList());
}

/** The types in a descriptor as Java spells them: a field's one, or a method's parameters and then its result. */
private static List<String> descriptorTypes(String descriptor) {
  String[] primitives = {"byte", "char", "double", "float", "int", "long", "short", "boolean", "void"};
  List<String> types = new ArrayList<>();
  for (Matcher type = Pattern.compile("(\\[*)(?:L([^;]*);|([BCDFIJSZV]))").matcher(descriptor); type.find();) {
    String name = type.group(2) != null ? type.group(2) : primitives["BCDFIJSZV".indexOf(type.group(3))];
    types.add(name + type.group(1).replace("[", "[]"));
  }
  return types;
}

/** All proper subtypes among the classes that were given to judge. */
private static List<String> subtypesOf(String name) {
  return once("subtypes", () -> {
    Map<String, List<String>> all = new HashMap<>();
    for (String type : scanned()) {
      supertypesOf(type).forEach(parent -> all.computeIfAbsent(parent, key -> new ArrayList<>()).add(type));
    }
    return all;
  }).getOrDefault(name, NONE);
}
