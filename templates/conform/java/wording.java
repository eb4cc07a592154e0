// References in the words of the native check.

/** The class as its source names it: an anonymous or local class is the one around it. */
private static String sourceName(String name) {
  if (!name.contains("$")) {
    return name;
  }
  for (int depth = 0; depth < 256 && !judgedUnits(name).isEmpty() && classFile(name).enclosing != null; depth++) {
    name = classFile(name).enclosing;
  }
  return name.replaceAll("([^.$])\\$+\\d.*", "$1").replaceAll("([^.$])\\$([^$])", "$1.$2");
}

/** `.run`, or nothing for what the compiler made of the class as a whole. */
private static String sourceMember(String member) {
  String name = member == null ? "new" : member.replaceFirst("^lambda\\$(.+)\\$\\d+$", "$1");
  // Kotlin appends a hash to the name of a method that takes a value class.
  name = name.replaceFirst("(.)-[\\w-]+$", "$1");
  return name.matches("<init>|<clinit>|new|static|.*\\$.*") ? "" : "." + name;
}

private static String verb(Use use) {
  switch (use.kind) {
    case "extends": case "implements": case "throws": case "permits": return use.kind;
    case "field-type": return "is of type";
    case "parameter": return "takes";
    case "return": return "returns";
    case "generic": return "has a generic type with";
    case "annotation": return "is annotated with";
    case "annotation-value": return "has an annotation that names";
    case "record-component": return "has a component of type";
    case "call": return "<init>".equals(use.targetMember) ? "calls a constructor of" : "calls";
    case "static-call": return "calls";
    case "new": return "creates";
    case "read": case "static-read": return "reads";
    case "write": case "static-write": return "writes";
    case "lambda": return "has a lambda of type";
    case "cast": return "casts to";
    case "instanceof": return "tests for";
    case "class-literal": return "names the class";
    case "array": return "creates an array of";
    case "catch": return "catches";
    case "descriptor": return "uses a member whose signature has";
    case "local-variable": return "has a variable of type";
    case "constant": return "uses a constant of";
    case "inline": return "inlines";
    case "declared-type": return "has a declaration with";
    default: return "refers to";
  }
}

/** `a.B.run calls c.D.show (B.java:7)` */
private static String spell(Use use) {
  ClassFile file = classFile(use.source);
  String member = file.enclosing != null || isAnonymous(file.name) ? file.enclosingMethod : use.member;
  String place = (file.sourceFile == null ? "Unknown Source" : file.sourceFile) + (use.line > 0 ? ":" + use.line : "");
  return sourceName(use.source) + sourceMember(member) + " " + verb(use) + " " + sourceName(use.target)
      + sourceMember(use.targetMember) + " (" + place + ")";
}

/** Of several uses, the one to show has the least weight: written out in the source, with a line, and early. */
private static int weightOf(Use use) {
  boolean isIndirect = Arrays.asList("descriptor", "local-variable", "generic", "constant").contains(use.kind);
  boolean isMadeUp = "<clinit>".equals(use.member) && isAnonymous(use.source);
  return (use.line > 0 ? use.line : 1 << 20) + (isIndirect ? 1 << 21 : 0) + (isMadeUp ? 1 << 22 : 0);
}

/** The uses in words, one for each pair of source classes. */
private static List<String> reportUses(Collection<Use> uses) {
  Map<String, Use> shown = new HashMap<>();
  uses.forEach(use -> shown.merge(sourceName(use.source) + " -> " + sourceName(use.target), use,
      (first, second) -> weightOf(second) < weightOf(first) ? second : first));
  return names(shown.values().stream().map(use -> spell(use)));
}

private static List<String> reportReferences(Collection<Reference> references) {
  return reportUses(usesIn(references));
}

private static List<String> reportReferences(Collection<Reference> references, Predicate<Use> counts) {
  return reportUses(select(usesIn(references), counts));
}
