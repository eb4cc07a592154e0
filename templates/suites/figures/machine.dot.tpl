digraph {
<%= include("graph.dot.tpl") %>
start [<%== import("shapes.dot.tpl").initial %>];
start -> <%= key(diagram.initial) %>;
<% for _, state in ipairs(diagram.states) do %>
<%= key(state) %> [id=<%= key(state) %>, label="<%= wrap(state.name) %>", peripheries=<%= state.final and 2 or 1 %>];
<% end %>
<%= include("bundles.dot.tpl") %>
}
