// Whether a value of one type may be passed for another, by Java's rules (JLS 4.10 and 5.3).
import java.util.function.BooleanSupplier;

/**
 * An open variable collects bounds, and each new one is checked against those that it has. The trail lists them, so
 * that a failed attempt can be undone. A question about a class that was not given is answered with yes, and is noted.
 * A wildcard stands for its capture.
 */
private static final class Inference {
  static final int MOST_STEPS = 2000;
  static final List<String> PRIMITIVES = Arrays.asList("byte", "short", "int", "long", "float", "double", "char",
      "boolean");
  final List<List<JavaType>> trail = new ArrayList<>();
  /** Why the last yes is not certain, or null. */
  String doubt;
  private int steps;

  /** Unless it is no, open variables keep what that takes. */
  boolean assign(JavaType from, JavaType to) {
    steps = 0;
    doubt = null;
    boolean fits = attempt(() -> converts(from, to));
    doubt = doubt == null && steps > MOST_STEPS ? "the types are too intricate to compare" : doubt;
    return fits;
  }

  void undo(int mark) {
    while (trail.size() > mark) {
      List<JavaType> bounds = trail.remove(trail.size() - 1);
      bounds.remove(bounds.size() - 1);
    }
  }

  private boolean attempt(BooleanSupplier test) {
    int mark = trail.size();
    String earlier = doubt;
    if (test.getAsBoolean()) {
      return true;
    }
    undo(mark);
    doubt = earlier;
    return false;
  }

  private static JavaType box(String primitive) {
    String name = primitive.equals("int") ? "integer" : primitive.equals("char") ? "character" : primitive;
    return JavaType.named("java.lang." + Character.toUpperCase(name.charAt(0)) + name.substring(1));
  }

  private static boolean widens(String from, String to) {
    int start = PRIMITIVES.indexOf(from.equals("char") ? "short" : from);
    return from.equals(to)
        || (start < PRIMITIVES.indexOf(to) && PRIMITIVES.indexOf(to) <= PRIMITIVES.indexOf("double"));
  }

  private boolean converts(JavaType from, JavaType to) {
    if (from.name.equals("void") || to.name.equals("void")) {
      return false;
    } else if (from.is("primitive")) {
      return to.is("primitive") ? widens(from.name, to.name) : isSubtype(box(from.name), to, true);
    } else if (to.is("primitive")) {
      return PRIMITIVES.stream().anyMatch(it -> widens(it, to.name) && trySubtype(from, box(it)));
    }
    return isSubtype(from, to, true);
  }

  private static boolean pairwise(List<JavaType> left, List<JavaType> right, BiPredicate<JavaType, JavaType> test) {
    boolean holds = left.size() == right.size();
    for (int index = 0; holds && index < left.size(); index++) {
      holds = test.test(left.get(index), right.get(index));
    }
    return holds;
  }

  private static List<JavaType> parts(JavaType type) {
    return Stream.concat(Stream.of(type.element, type.lower), type.arguments.stream())
        .filter(Objects::nonNull).collect(Collectors.toList());
  }

  /** Whether two types are built alike, from parts that pass the test. */
  private static boolean isCongruent(JavaType a, JavaType b, BiPredicate<JavaType, JavaType> test) {
    if (!a.is(b.kind) || !a.name.equals(b.name) || a.is("open")) {
      return false;
    } else if (a.is("wildcard") && a.lower == null && b.lower == null) {
      return test.test(a.upper == null ? JavaType.OBJECT : a.upper, b.upper == null ? JavaType.OBJECT : b.upper);
    }
    return pairwise(parts(a), parts(b), test);
  }

  private static boolean isIdentical(JavaType a, JavaType b) {
    return a == b || isCongruent(a, b, Inference::isIdentical);
  }

  private boolean isSame(JavaType a, JavaType b) {
    if (a.is("open") || b.is("open")) {
      return isSubtype(a, b, false) && isSubtype(b, a, false);
    }
    return a == b || isCongruent(a, b, this::isSame);
  }

  /** A bare `?` is at least of the class that bounds its variable. */
  private static JavaType bounded(JavaType type) {
    JavaType copy = type.map(part -> part);
    List<JavaType> variables = someInstance(type.name).arguments;
    for (int index = 0; index < Math.min(variables.size(), copy.arguments.size()); index++) {
      JavaType argument = copy.arguments.get(index);
      if (argument.is("wildcard") && argument.upper == null && argument.lower == null) {
        copy.arguments.set(index, JavaType.wildcard(variables.get(index).erased(), null));
      }
    }
    return copy;
  }

  private boolean contains(JavaType outer, JavaType argument) {
    if (!outer.is("wildcard")) {
      return isSame(argument, outer);
    }
    return outer.lower != null ? isSubtype(outer.lower, argument, false)
        : outer.upper == null || isSubtype(argument, outer.upper, false);
  }

  private boolean isSubclass(JavaType a, JavaType b, boolean mayBeRaw) {
    Map<String, JavaType> lineage = genericLineage(bounded(a));
    if (lineage.containsKey(b.name)) {
      List<JavaType> arguments = lineage.get(b.name).arguments;
      return b.arguments.isEmpty()
          || (arguments.isEmpty() ? mayBeRaw : pairwise(b.arguments, arguments, this::contains));
    }
    boolean isFinal = classFile(b.name) != null && Modifier.isFinal(classFile(b.name).flags);
    List<String> unread = select(lineage.keySet(), name -> !isFinal && classFile(name) == null);
    if (doubt == null && !unread.isEmpty()) {
      doubt = "the supertypes of " + unread.get(0) + " are needed; give them in -Dweft.libraries";
    }
    return !unread.isEmpty();
  }

  private static boolean isInterface(JavaType type) {
    return type.is("class") && classFile(type.name) != null && classFile(type.name).isInterface();
  }

  private boolean trySubtype(JavaType a, JavaType b) {
    return attempt(() -> isSubtype(a, b, true));
  }

  /** Whether some type can lie below both. Of two classes, one must extend the other. */
  private boolean canMeet(JavaType a, JavaType b) {
    if (Stream.of(a, b).anyMatch(it -> it.is("open") || it.is("wildcard"))) {
      return true;
    }
    boolean areIndependent = a.is(b.kind) && (isInterface(a) || isInterface(b))
        && !lineageOf(a.name).contains(b.name) && !lineageOf(b.name).contains(a.name);
    return areIndependent || trySubtype(a, b) || trySubtype(b, a);
  }

  private boolean addBound(JavaType variable, List<JavaType> bounds, JavaType type) {
    if (bounds.stream().anyMatch(bound -> isIdentical(bound, type))) {
      return true;
    }
    List<JavaType> uppers = new ArrayList<>(variable.uppers);
    List<JavaType> lowers = new ArrayList<>(variable.lowers);
    bounds.add(type);
    trail.add(bounds);
    if (bounds == variable.lowers) {
      return uppers.stream().allMatch(upper -> isSubtype(type, upper, true));
    }
    return lowers.stream().allMatch(lower -> isSubtype(lower, type, true))
        && uppers.stream().allMatch(upper -> canMeet(upper, type));
  }

  /** With `mayBeRaw`, a raw type passes for a parameterized one, as the compiler lets it with a warning. */
  private boolean isSubtype(JavaType a, JavaType b, boolean mayBeRaw) {
    if (++steps > MOST_STEPS || a == b) {
      return true;
    } else if (a.is("primitive") || b.is("primitive")) {
      return a.is(b.kind) && a.name.equals(b.name);
    } else if (a.is("open") || b.is("open")) {
      return (!a.is("open") || addBound(a, a.uppers, b)) && (!b.is("open") || addBound(b, b.lowers, a));
    } else if (b.name.equals(JavaType.OBJECT.name)) {
      return true;
    } else if (b.is("wildcard")) {
      return b.lower != null && isSubtype(a, b.lower, mayBeRaw);
    } else if (a.is("wildcard")) {
      return isSubtype(a.upper == null ? JavaType.OBJECT : a.upper, b, mayBeRaw);
    } else if (a.is("array")) {
      return b.is("array") ? isSubtype(a.element, b.element, mayBeRaw)
          : b.name.equals("java.lang.Cloneable") || b.name.equals("java.io.Serializable");
    }
    return a.is("class") && b.is("class") && isSubclass(a, b, mayBeRaw);
  }
}
