<%# That all code is claimed, none twice, and none by an external element. %>
<% for _, element in ipairs(on("exists") and view:reads_code() and view:mappable() or {}) do %>
<%   if require("transforms.conformance.views").is_external(element) and is_mapped(element) then %>
@Test
public void <%= method(element, "is outside the code") %>() {
  <%= none("exists", "hiddenBy({1})", "{1} is external, but has code that is judged", element) %>
}

<%   end %>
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
