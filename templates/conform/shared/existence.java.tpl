<%# That the elements exist, where no other test has asserted it. %>
<% for _, element in ipairs(unasserted()) do %>
@Test
public void <%= method(element, "exists") %>() {
  <%= exists(element) %>
}

<% end %>
