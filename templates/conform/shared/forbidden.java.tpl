<%# The patterns of `exclude` and `forbid`. %>
<% for _, pattern in ipairs(on("exists") and view:reads_code() and view.settings.exclude or {}) do %>
@Test
public void <%= method("exclusion", pattern, "matches code") %>() {
  <%= holds("exists", "scanned().stream().anyMatch(anyOf({1})::matches)", "exclude {1} matches nothing", pattern) %>
}

<% end %>
<% for _, holder in ipairs(on("forbidden") and view:forbidders() or {}) do %>
@Test
<%   if holder == view.settings then %>
public void <%= method("nothing uses forbidden code") %>() {
  <%= none("forbidden", "forbiddenUses(null, {1})", "the view forbids {1}", holder.forbid) %>
<%   else %>
public void <%= method(holder, "uses no forbidden code") %>() {
  <%= none("forbidden", "forbiddenUses({1}, {2})", "{1} forbids {2}", holder, holder.forbid) %>
<%   end %>
}

<% end %>
