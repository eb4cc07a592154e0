// Generic types, as the signatures in class files give them, and the methods of a class with its type arguments.
import java.lang.reflect.Modifier;

/** A type. An `open` one is a variable yet to be inferred. */
private static final class JavaType {
  static final JavaType OBJECT = named("java.lang.Object");
  final String kind;
  String name;
  final List<JavaType> arguments = new ArrayList<>();
  final List<JavaType> uppers = new ArrayList<>();
  final List<JavaType> lowers = new ArrayList<>();
  JavaType element;
  JavaType upper;
  JavaType lower;

  JavaType(String kind, String name) {
    this.kind = kind;
    this.name = name;
  }

  static JavaType named(String name, JavaType... arguments) {
    boolean isPrimitive = name.matches("byte|char|double|float|int|long|short|boolean|void");
    JavaType type = new JavaType(isPrimitive ? "primitive" : "class", name);
    Collections.addAll(type.arguments, arguments);
    return type;
  }

  static JavaType arrayOf(JavaType element) {
    JavaType type = new JavaType("array", "");
    type.element = element;
    return type;
  }

  static JavaType wildcard(JavaType upper, JavaType lower) {
    JavaType type = new JavaType("wildcard", "");
    type.upper = upper;
    type.lower = lower;
    return type;
  }

  boolean is(String wanted) {
    return kind.equals(wanted);
  }

  /** A copy in which each type directly inside is replaced. */
  JavaType map(Function<JavaType, JavaType> replace) {
    if (is("open")) {
      return this;
    }
    JavaType copy = new JavaType(kind, name);
    copy.element = element == null ? null : replace.apply(element);
    copy.upper = upper == null ? null : replace.apply(upper);
    copy.lower = lower == null ? null : replace.apply(lower);
    arguments.forEach(argument -> copy.arguments.add(replace.apply(argument)));
    return copy;
  }

  /** A variable without a binding is one of a method or class further out, and may stand for anything. */
  JavaType with(Map<String, JavaType> bindings) {
    return is("variable") ? bindings.getOrDefault(name, new JavaType("open", name)) : map(part -> part.with(bindings));
  }

  JavaType erased() {
    JavaType type = this;
    for (Set<JavaType> seen = new HashSet<>(); type.is("open") && seen.add(type);) {
      type = type.uppers.isEmpty() ? OBJECT : type.uppers.get(0);
    }
    if (type.is("array")) {
      return arrayOf(type.element.erased());
    }
    return type.is("class") || type.is("primitive") ? named(type.name) : OBJECT;
  }

  @Override
  public String toString() {
    if (is("array")) {
      return element + "[]";
    } else if (is("wildcard")) {
      return upper != null ? "? extends " + upper : lower != null ? "? super " + lower : "?";
    }
    return arguments.isEmpty() ? name
        : arguments.stream().map(String::valueOf).collect(Collectors.joining(", ", name + "<", ">"));
  }
}

/** Of a class or a method. */
private static final class GenericSignature {
  final Map<String, List<JavaType>> variables = new LinkedHashMap<>();
  /** The supertypes, or the parameters. */
  final List<JavaType> types = new ArrayList<>();
  JavaType result;
  private String text;
  private int at;

  /** Null if the text is malformed, as an obfuscator may leave it. */
  static GenericSignature read(String text) {
    GenericSignature signature = new GenericSignature();
    signature.text = text;
    try {
      return text == null ? null : signature.whole();
    } catch (IndexOutOfBoundsException e) {
      return null;
    }
  }

  private GenericSignature whole() {
    for (boolean hasMore = takes('<'); hasMore; hasMore = !takes('>')) {
      List<JavaType> bounds = new ArrayList<>();
      variables.put(until(":"), bounds);
      while (takes(':')) {
        takes(':');
        bounds.add(type());
      }
    }
    boolean isMethod = takes('(');
    while (isMethod ? !takes(')') : at < text.length()) {
      types.add(type());
    }
    result = isMethod ? type() : null;
    return this;
  }

  private boolean takes(char wanted) {
    boolean isNext = at < text.length() && text.charAt(at) == wanted;
    at += isNext ? 1 : 0;
    return isNext;
  }

  private String until(String ends) {
    int start = at;
    while (ends.indexOf(text.charAt(at)) < 0) {
      at++;
    }
    return text.substring(start, at);
  }

  private JavaType type() {
    char letter = text.charAt(at++);
    switch (letter) {
      case '[': return JavaType.arrayOf(type());
      case '*': return JavaType.wildcard(null, null);
      case '+': return JavaType.wildcard(type(), null);
      case '-': return JavaType.wildcard(null, type());
      case 'T': return ended(new JavaType("variable", until(";")));
      case 'L': return ended(classType(until(";<")));
      default: return JavaType.named(descriptorTypes(String.valueOf(letter)).get(0));
    }
  }

  private JavaType ended(JavaType type) {
    at++;
    return type;
  }

  /** After the first type arguments, each dot leads to an inner class. Those around it are dropped. */
  private JavaType classType(String name) {
    JavaType type = new JavaType("class", name);
    for (boolean hasMore = takes('<'); hasMore; hasMore = !takes('>')) {
      type.arguments.add(type());
    }
    return takes('.') ? classType(name + "$" + until(";<.")) : type;
  }

  /** Binds each variable to a new open one that has its bounds. */
  List<JavaType> open(Map<String, JavaType> bindings) {
    variables.keySet().forEach(name -> bindings.put(name, new JavaType("open", name)));
    variables.forEach((name, bounds) -> bounds.forEach(bound -> bindings.get(name).uppers.add(bound.with(bindings))));
    return variables.keySet().stream().map(bindings::get).collect(Collectors.toList());
  }
}

/** One without variables and supertypes, if the class was not given. */
private static GenericSignature signatureOf(String name) {
  return once("signature " + name, () -> {
    GenericSignature written = classFile(name) == null ? null : GenericSignature.read(classFile(name).signature);
    GenericSignature plain = new GenericSignature();
    directSupertypesOf(name).forEach(parent -> plain.types.add(JavaType.named(parent)));
    return written == null ? plain : written;
  });
}

/** What the variables of a class stand for in one of its types. Null for a raw type. */
private static Map<String, JavaType> bindingsOf(JavaType type) {
  List<String> variables = new ArrayList<>(signatureOf(type.name).variables.keySet());
  if (variables.size() != type.arguments.size()) {
    return null;
  }
  Map<String, JavaType> bindings = new HashMap<>();
  variables.forEach(name -> bindings.put(name, type.arguments.get(variables.indexOf(name))));
  return bindings;
}

/** The type of some instance of a class: its type arguments are open. */
private static JavaType someInstance(String name) {
  return JavaType.named(name, signatureOf(name).open(new HashMap<>()).toArray(new JavaType[0]));
}

/** A class type and all its supertypes by their names, nearest first. */
private static Map<String, JavaType> genericLineage(JavaType type) {
  Map<String, JavaType> found = new LinkedHashMap<>(Collections.singletonMap(type.name, type));
  List<JavaType> queue = new ArrayList<>(found.values());
  for (int next = 0; next < queue.size(); next++) {
    Map<String, JavaType> bindings = bindingsOf(queue.get(next));
    for (JavaType written : select(signatureOf(queue.get(next).name).types, it -> it.is("class"))) {
      JavaType parent = bindings == null ? written.erased() : written.with(bindings);
      if (found.putIfAbsent(parent.name, parent) == null) {
        queue.add(parent);
      }
    }
  }
  return found;
}

/** A method as a subtype sees it. */
private static final class TypedMethod {
  final Member member;
  final List<JavaType> parameters = new ArrayList<>();
  final JavaType result;
  /** The member, and those that it overrides. */
  final List<Member> declarations = new ArrayList<>();

  TypedMethod(Member member, Map<String, JavaType> bindings) {
    GenericSignature generic = bindings == null ? null : GenericSignature.read(member.signature);
    GenericSignature signature = generic != null && generic.result != null ? generic
        : GenericSignature.read(member.descriptor);
    Map<String, JavaType> scope = bindings == null ? new HashMap<>() : new HashMap<>(bindings);
    signature.open(scope);
    signature.types.forEach(parameter -> parameters.add(parameter.with(scope)));
    this.member = member;
    this.result = signature.result.with(scope);
  }
}

/** The methods that a class type declares or inherits, without bridges and those that are overridden. */
private static List<TypedMethod> typedMethods(JavaType type, Predicate<Member> wanted) {
  Map<String, TypedMethod> byErasure = new LinkedHashMap<>();
  for (JavaType owner : genericLineage(type).values()) {
    for (Member member : select(declared(owner.name, "methods"), wanted)) {
      boolean isOwnOnly = Modifier.isPrivate(member.flags)
          || (Modifier.isStatic(member.flags) && classFile(owner.name).isInterface());
      if (owner == type || !isOwnOnly) {
        TypedMethod method = new TypedMethod(member, bindingsOf(owner));
        String key = member.name + method.parameters.stream().map(JavaType::erased).collect(Collectors.toList());
        String storedKey = member.name + before(member.descriptor, ')');
        TypedMethod nearest = byErasure.getOrDefault(key, byErasure.getOrDefault(storedKey, method));
        nearest.declarations.add(member);
        byErasure.put(key, nearest);
        byErasure.put(storedKey, nearest);
      }
    }
  }
  return byErasure.values().stream().distinct().collect(Collectors.toList());
}

/** Whether a class may be written so: by its whole name or the end of it, with dots before nested classes. */
private static boolean isCalled(String name, String written) {
  return ("." + name.replace('$', '.')).endsWith("." + written.replace('$', '.'));
}
