// Cycles among elements and among packages.

/** For each node that can be reached from the start, the one before it on a shortest way; nearest first. */
private static <N> Map<N, N> waysFrom(Graph<N> graph, N start) {
  Map<N, N> previous = new LinkedHashMap<>();
  List<N> queue = new ArrayList<>(Collections.singleton(start));
  for (int next = 0; next < queue.size(); next++) {
    for (N successor : graph.successors(queue.get(next))) {
      if (previous.putIfAbsent(successor, queue.get(next)) == null) {
        queue.add(successor);
      }
    }
  }
  return previous;
}

/** The shortest cycle of each tangle, with a use for each step. */
private static <N> List<String> cyclesIn(Graph<N> graph, Function<N, String> label) {
  Map<Set<N>, List<N>> shortest = new HashMap<>();
  for (N start : graph.arcs.keySet()) {
    Map<N, N> previous = waysFrom(graph, start);
    if (previous.containsKey(start)) {
      List<N> cycle = new ArrayList<>(Collections.singleton(start));
      do {
        cycle.add(0, previous.get(cycle.get(0)));
      } while (!cycle.get(0).equals(start));
      // The nodes of a tangle are those on a cycle that reach the same nodes.
      shortest.merge(previous.keySet(), cycle, (first, second) -> second.size() < first.size() ? second : first);
    }
  }
  return names(shortest.values().stream().map(cycle -> {
    List<String> steps = new ArrayList<>();
    for (int step = 1; step < cycle.size(); step++) {
      reportReferences(graph.arc(cycle.get(step - 1), cycle.get(step))).stream().limit(1).forEach(steps::add);
    }
    return cycle.stream().map(label).collect(Collectors.joining(" -> ")) + ": " + String.join("; ", steps);
  }));
}

private static String qualifiedName(Element element) {
  return (element.parent == null ? "" : qualifiedName(element.parent) + "/") + element.name;
}

/** The outermost element that holds `inner` but not `other`, or null if `other` lies in `inner`. */
private static Element apartFrom(Element inner, Element other) {
  Element found = null;
  for (Element outer = inner; outer != null && !other.isWithin(outer); outer = outer.parent) {
    found = outer;
  }
  return found;
}

/** A reference counts between the two elements of one parent that its ends lie in. */
private static List<String> elementCycles() {
  Graph<Element> siblings = new Graph<>();
  graph().arcs.forEach((from, arcs) -> arcs.forEach((to, references) -> {
    if (!from.isWithin(to) && !to.isWithin(from) && graph().isUsed(from, to)) {
      references.forEach(reference -> siblings.add(apartFrom(from, to), apartFrom(to, from), reference));
    }
  }));
  return cyclesIn(siblings, element -> qualifiedName(element));
}

private static List<String> packageCycles() {
  Graph<String> packages = new Graph<>();
  for (Reference reference : references(judged(), new HashSet<>(judged())::contains)) {
    if (!before(reference.source, '.').equals(before(reference.target, '.'))) {
      packages.add(before(reference.source, '.'), before(reference.target, '.'), reference);
    }
  }
  return cyclesIn(packages, name -> name.isEmpty() ? "(default)" : name);
}
