<%# The operations of the elements of a class. %>
<% for _, element in ipairs(view:all(class)) do %>
<%   for _, name in ipairs(element.operations) do %>
@Test
public void <%= method(element, "has", name) %>() {
  <%= exists(element) %>
  <%= holds("operation", "hasOperation({1}, {2})", "{1} has no method {2}", element, name) %>
}

<%   end %>
<% end %>
