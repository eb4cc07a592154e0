<%# That all code is claimed, and none twice. %>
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
