<% for _, activity in ipairs(activities) do
  local nodes, ids = activity:eAllContents():selectByKind("behaviour.Node"), {} %>
digraph "<%= activity.name or "" %>" {
  label="<%= activity.name or "" %>"; labelloc=t; fontname=Helvetica;
  node [fontname=Helvetica, fontsize=10, shape=box, style=rounded];
  edge [fontname=Helvetica, fontsize=9];
<% for id, node in ipairs(nodes) do ids[node] = id %>
  n<%= id %> [label="<%= node_label(node) %>"<%== shape(node) %>];
<% end %>
<% for _, edge in ipairs(activity.edges) do if ids[edge.source or edge] and ids[edge.target or edge] then %>
  n<%= ids[edge.source] %> -> n<%= ids[edge.target] %> [label="<%= edge_label(edge) %>"];
<% end end %>
}
<% end %>
