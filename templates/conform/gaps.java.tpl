<%# What no other template has dealt with. A criterion that forbids references needs none; the rest cannot be judged. %>
<% for _, criterion in ipairs(untested():select("forbids")) do %>
<%= references(criterion.id) %>
<% end %>
<% for _, name in ipairs(gaps()) do %>
@Test
public void <%= name %>() {
}

<% end %>
