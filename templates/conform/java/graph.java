// References lifted to a graph of parts or packages, and those between parts that a criterion forbids.

/** An arc remembers the references that make it. */
private static final class Graph<N> {
  final Map<N, Map<N, List<Reference>>> arcs = new LinkedHashMap<>();

  void add(N from, N to, Reference reference) {
    arcs.computeIfAbsent(from, node -> new LinkedHashMap<>())
        .computeIfAbsent(to, node -> new ArrayList<>()).add(reference);
  }

  Set<N> successors(N from) {
    return arcs.getOrDefault(from, Collections.emptyMap()).keySet();
  }

  /** Empty if there is none. */
  List<Reference> arc(N from, N to) {
    return successors(from).contains(to) ? arcs.get(from).get(to) : Collections.emptyList();
  }

  /** Whether there is an arc that comes of more than one class lying in another. */
  boolean isUsed(N from, N to) {
    return arc(from, to).stream()
        .anyMatch(it -> !(it.source + it.target).contains("$") || !usesIn(Collections.singleton(it)).isEmpty());
  }
}

/** Which parts refer to which. */
private static Graph<Element> graph() {
  return once("graph", () -> {
    Graph<Element> graph = new Graph<>();
    List<String> owned = select(judged(), name -> !owners(name).isEmpty() && !owners(name).get(0).isExternal);
    for (Reference reference : references(owned, target -> !owners(target).isEmpty())) {
      List<Element> users = owners(reference.source);
      List<Element> used = owners(reference.target);
      if (Collections.disjoint(users, used)) {
        users.forEach(from -> used.forEach(to -> graph.add(from, to, reference)));
      }
    }
    return graph;
  });
}

/** Which parts a criterion forbids each part to refer to. */
private static final class Prohibitions {
  private final Map<Element, Predicate<Element>> rows = new HashMap<>();

  void deny(Element part, Element... others) {
    rows.put(part, Arrays.asList(others)::contains);
  }

  /** The elements from one to another, in the order of their declarations. */
  void denyRange(Element part, Element first, Element last) {
    rows.put(part, Element.ALL.subList(Element.ALL.indexOf(first), Element.ALL.indexOf(last) + 1)::contains);
  }

  void allowOnly(Element part, Element... others) {
    deny(part, others);
    rows.put(part, rows.get(part).negate());
  }

  boolean forbids(Element from, Element to) {
    return rows.containsKey(from) && rows.get(from).test(to);
  }
}

/** The forbidden uses by a part, in words. A class that several parts own may do what any of them may. */
private static List<String> prohibitedUses(Element part, Prohibitions prohibitions) {
  Predicate<Reference> isForbidden = it -> owners(it.source).get(0) == part && owners(it.source).stream()
      .allMatch(from -> owners(it.target).stream().allMatch(to -> prohibitions.forbids(from, to)));
  return reportReferences(graph().successors(part).stream().flatMap(other -> graph().arc(part, other).stream())
      .filter(isForbidden).collect(Collectors.toList()));
}
