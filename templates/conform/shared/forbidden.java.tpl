<%# The patterns of `exclude` and `forbid`, and the alternatives of those that map elements. %>
<% local guards = require("transforms.conformance.junit.guards").of(view, java) %>
<% for _, list in ipairs(guards.lists) do %>
private static List<String> <%= list.name %>() {
  return Arrays.asList(<%= java(list.texts) %>);
}

<% end %>
<% for _, pattern in ipairs(on("exists") and guards.exclusions or {}) do %>
@Test
public void <%= method("exclusion", pattern, "matches code") %>() {
  <%= holds("exists", "scanned().stream().anyMatch(anyOf({1})::matches)", "exclude {1} matches nothing", pattern) %>
}

<% end %>
<% for _, each in ipairs(on("exists") and guards.with_alternatives or {}) do %>
@Test
public void <%= method("alternatives of", each.text, "are spelt right") %>() {
  Guard guard = <%= each.java %>;
  <%= none("exists", "mistypedChoices(guard, false)", "these alternatives of {1} match nothing", each.text) %>
}

<% end %>
<% if on("exists") and guards.maps_by_annotation then %>
@Test
public void <%= method("annotations are known") %>() {
  <%= holds("exists", "areAnnotationsKnown()", "an annotation is unknown") %>
}

<% end %>
<% for _, each in ipairs(on("forbidden") and guards.forbidders or {}) do %>
<%   local holder = each.holder %>
@Test
<%   if holder == view.settings then %>
public void <%= method("nothing uses forbidden code") %>() {
  Guard[] guards = {<%= each.java %>};
  <%= none("forbidden", "forbiddenUses(null, guards)", "the view forbids {1}", holder.forbid) %>
<%   else %>
public void <%= method(holder, "uses no forbidden code") %>() {
  Guard[] guards = {<%= each.java %>};
  <%= none("forbidden", "forbiddenUses({1}, guards)", "{1} forbids {2}", holder, holder.forbid) %>
<%   end %>
  <%= none("forbidden", "mistakenGuards(guards)", "these patterns match nothing, and look like mistakes") %>
}

<% end %>
<% for _, text in ipairs(on("exists") and guards.ignored or {}) do %>
@Test
public void <%= method("forbid", text, "is checked") %>() {
  throw cannotJudge(<%= java(("this viewpoint does not check forbid '%s'"):format(text)) %>);
}

<% end %>
