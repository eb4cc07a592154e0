// Which classes refer to which, method bodies included.

/** All that one class file says of one other class. */
private static final class Reference {
  final Unit unit;
  final String source;
  final String target;

  Reference(Unit unit, String target) {
    this.unit = unit;
    this.source = unit.declarations().name;
    this.target = target;
  }
}

/** The class files of judged code that have the name. A library has none, as its references are not judged. */
private static List<Unit> judgedUnits(String name) {
  return unitsByName().getOrDefault(name, Collections.emptyList());
}

private static Set<String> allTargets() {
  return once("targets", () -> judged().stream().flatMap(name -> judgedUnits(name).stream())
      .flatMap(unit -> unit.declarations().targets.stream()).collect(Collectors.toSet()));
}

/** The references from the classes to the names that `wanted` accepts, which is asked once for each. */
private static List<Reference> references(Collection<String> sources, Predicate<String> wanted) {
  Map<String, Boolean> verdicts = new HashMap<>();
  List<Reference> found = new ArrayList<>();
  for (String source : sources) {
    for (Unit unit : judgedUnits(source)) {
      for (String target : unit.declarations().targets) {
        if (verdicts.computeIfAbsent(target, wanted::test)) {
          found.add(new Reference(unit, target));
        }
      }
    }
  }
  return found;
}

private static List<Reference> referencesTo(Collection<String> sources, Element element) {
  return references(sources, element::matches);
}

/** The places that make the references. That one class lies in another is no use of it. */
private static List<Use> usesIn(Collection<Reference> references) {
  Map<Unit, Set<String>> targets = new LinkedHashMap<>();
  references.forEach(it -> targets.computeIfAbsent(it.unit, unit -> new HashSet<>()).add(it.target));
  List<Use> found = new ArrayList<>();
  targets.forEach((unit, wanted) ->
      found.addAll(select(unit.uses(), use -> wanted.contains(use.target) && !use.kind.equals("nesting"))));
  return found;
}

private static boolean hasUse(Collection<Reference> references, Predicate<Use> counts) {
  return usesIn(references).stream().anyMatch(counts);
}

/** Whether a use calls a method, or one of those named if any are. A constructor is no method. */
private static boolean isCall(Use use, String... methods) {
  return invokes(use) && !"<init>".equals(use.targetMember)
      && (methods.length == 0 || Arrays.asList(methods).contains(use.targetMember));
}

private static boolean invokes(Use use) {
  return use.kind.equals("call") || use.kind.equals("static-call") || use.kind.equals("method-reference");
}

private static boolean isAccess(Use use) {
  return use.kind.endsWith("read") || use.kind.endsWith("write");
}

/** Whether the code of one element calls a method of another, or one of those named. */
private static boolean calls(Element caller, Element callee, String... methods) {
  return hasUse(references(codeOf(caller), target -> isA(target, callee)), use -> isCall(use, methods));
}

/** The uses that the part makes of those others, in words. */
private static List<String> usesOf(Element part, Element... others) {
  return reportReferences(references(select(judged(), name -> owners(name).equals(Collections.singletonList(part))),
      name -> !owners(name).isEmpty() && Arrays.asList(others).containsAll(owners(name))));
}

/**
 * The calls and field accesses into the classes that `isGoal` picks, by the methods or by those that they call.
 * Methods go by name, so overloads count as one.
 */
private static List<Use> reached(Collection<Member> methods, Predicate<String> isGoal) {
  return usesReached(methods, use -> isGoal.test(use.target));
}
