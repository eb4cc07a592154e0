<%# The interfaces that the elements of a class offer through a feature. %>
<% for _, element in ipairs(view:all(class)) do %>
<%   for _, offered in ipairs(element[feature]) do %>
@Test
public void <%= method(element, "implements", offered) %>() {
  <%= exists(element) %>
  <%= exists(offered) %>
  <%= none("implementation", "unimplemented({1}, {2}, Arrays.asList({3}))", "{1} does not implement {2}", element,
    offered, require("transforms.conformance.connections.calls").operations(offered)) %>
}

<%   end %>
<% end %>
