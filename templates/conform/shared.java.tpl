<%# The tests that every viewpoint has: those of its mapping that its own template left, and the skipped ones. %>
<% for _, element in ipairs(unasserted()) do %>
@Test
public void <%= method(element, "exists") %>() {
  <%= exists(element) %>
}

<% end %>
<% for _, pattern in ipairs(on("exists") and view:reads_code() and view.settings.exclude or {}) do %>
@Test
public void <%= method("exclusion", pattern, "matches code") %>() {
  <%= holds("exists", "scanned().stream().anyMatch(anyOf({1})::matches)", "exclude {1} matches nothing", pattern) %>
}

<% end %>
<% if on("unclaimed") then %>
@Test
public void <%= method("all code is claimed") %>() {
  <%= none("unclaimed", "unclaimed()", "no element claims this code") %>
}

<% end %>
<% if on("overlap") and can_overlap() then %>
@Test
public void <%= method("no code is claimed twice") %>() {
  <%= none("overlap", "claimedTwice()", "two elements claim this code") %>
}

<% end %>
<% for _, holder in ipairs(on("forbidden") and view:forbidders() or {}) do %>
<%   if holder == view.settings then %>
@Test
public void <%= method("nothing uses forbidden code") %>() {
  <%= none("forbidden", "forbiddenUses(null, anyOf({1}))", "the view forbids {1}", holder.forbid) %>
<%   else %>
@Test
public void <%= method(holder, "uses no forbidden code") %>() {
  <%= none("forbidden", "forbiddenUses({1}, anyOf({2}))", "{1} forbids {2}", holder, holder.forbid) %>
<%   end %>
  <%= unsettled("forbidden") %>
}

<% end %>
<% for _, skipped in ipairs(left_out()) do %>
@Test
@<%= version == 4 and "Ignore" or "Disabled" %>("<%= skipped.reason %>")
public void <%= skipped.name %>() {}

<% end %>
