<%# That neither elements nor packages form a cycle. %>
<% if on("cycle") then %>
@Test
public void <%= method("elements form no cycle") %>() {
  <%= none("cycle", "elementCycles()", "elements use each other in a cycle") %>
}

<% end %>
<% if on("package-cycle") then %>
@Test
public void <%= method("packages form no cycle") %>() {
  <%= none("package-cycle", "packageCycles()", "packages use each other in a cycle") %>
}

<% end %>
