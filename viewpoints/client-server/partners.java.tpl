<%# The tests of `database_access` and `indirect` in partners.lua, for a partnership. %>
<% local partners = require("viewpoints.client-server.partners") %>
<% local all = view:all(partnership.class) %>
<% for _, element in ipairs(all) do %>
<%   if on("database-access") and partners.lacks_database(partnership, element) then %>
@Test
public void <%= method(element, "uses no database") %>() {
  <%= none("database-access", "databaseUses({1})", "{1} is connected to no database", element) %>
}

<%   end %>
<%   local allowed = all:select(function(other) return other == element or partnership.may_call(element, other) end) %>
<%   if on("indirect") and #allowed < #all then %>
@Test
public void <%= method(element, "has helpers call only its partners") %>() {
  <%= none("indirect", "indirectCalls({1}, {2})", "{1} may call only its partners, but its helpers call others",
    element, allowed) %>
}

<%   end %>
<% end %>
/** The uses of database libraries by the element and its helpers, in words. Another's repository is none. */
private static List<String> databaseUses(Element element) {
  Predicate<String> isNoOthers = target -> owners(target).stream()
      .allMatch(owner -> owner.kind.equals("Database") || owner.isWithin(element));
  List<Use> uses = usesIn(references(Reach.ownCode(element), isNoOthers));
  uses.addAll(select(Indirect.uses(element), use -> isNoOthers.test(use.target)));
  return reportUses(select(uses, use -> Means.isUsed(use, "database")));
}

/** The calls by the element's helpers of other elements than those allowed, in words. */
private static List<String> indirectCalls(Element element, Element... allowed) {
  return reportUses(select(Indirect.uses(element), use -> Calls.isRequest(use) && !owners(use.target).isEmpty()
      && owners(use.target).stream().noneMatch(owner -> Stream.of(allowed).anyMatch(owner::isWithin))));
}

