<%# The counterpart of `criteria.report_unmatched` for annotations, under a criterion. %>
<% local guards = require("transforms.conformance.junit.guards") %>
<% for _, text in ipairs(on(criterion) and texts or {}) do %>
@Test
public void <%= method(text, "is spelt right") %>() {
  Guard guard = <%== tostring(guards.single("annotation", text, java)) %>;
  <%= none(criterion, "mistakenGuards(guard)", "{1} matches nothing, and looks like a mistake", text) %>
}

<% end %>
