<%# The tests of the criterion that databases.lua makes for a class and its feature. %>
<% local databases = require("viewpoints.client-server.databases") %>
<% for _, element in ipairs(on("database-access") and databases.unconnected(view, class, feature) or {}) do %>
@Test
public void <%= method(element, "uses no database") %>() {
  <%= none("database-access", "Means.databaseUses({1})", "{1} is connected to no database", element) %>
}

<% end %>
