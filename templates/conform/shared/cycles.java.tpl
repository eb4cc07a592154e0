<%# That neither elements nor packages form a cycle. A viewpoint may give these ids to criteria of its own. %>
<% local criteria = require("weft.viewpoints.criteria") %>
<% if view:criterion("cycle") == criteria.cycle then %>
@Test
public void <%= method("elements form no cycle") %>() {
  <%= none("cycle", "elementCycles()", "elements use each other in a cycle") %>
}

<% end %>
<% if view:criterion("package-cycle") == criteria.package_cycle then %>
@Test
public void <%= method("packages form no cycle") %>() {
  <%= none("package-cycle", "packageCycles()", "packages use each other in a cycle") %>
}

<% end %>
