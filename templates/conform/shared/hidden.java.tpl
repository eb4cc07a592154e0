<%# A hidden submodule of a decomposition is hidden from code that no module claims, too. %>
<% for _, module in ipairs(on("hidden-unclaimed") and view:all("Module"):select("hidden") or {}) do %>
@Test
public void <%= method(module, "is not used by unclaimed code") %>() {
  <%= none("hidden-unclaimed", "unclaimedUsesOf({1})", "{1} is hidden", module) %>
}

<% end %>
private static List<String> unclaimedUsesOf(Element hidden) {
  List<String> unclaimed = select(judged(), name -> owners(name).isEmpty());
  return reportReferences(references(unclaimed,
      target -> !owners(target).isEmpty() && owners(target).stream().allMatch(owner -> owner.isWithin(hidden))));
}
