// The criterion of `forbid`.

/** The uses of forbidden code by an element, or by any code if that is null. */
private static List<String> forbiddenUses(Element user, String... patterns) {
  Predicate<String> isBound = name -> user == null || (!user.isPart && user.matches(name))
      || owners(name).stream().anyMatch(owner -> owner.isWithin(user));
  List<Reference> found = new ArrayList<>();
  for (String pattern : patterns) {
    Element forbidden = anyOf(pattern);
    found.addAll(references(select(judged(), isBound.and(name -> !forbidden.matches(name))), forbidden::matches));
  }
  return reportReferences(found);
}
