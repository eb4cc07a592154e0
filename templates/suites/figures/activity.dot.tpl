<% local shapes = import("shapes.dot.tpl") %>
<% local function write_nodes(nodes) for _, node in ipairs(nodes) do
  local class, label = weft.class_name(node), wrap(with_stereotypes(node, node.name)) %>
<% if class == "StructuredNode" then %>
subgraph cluster_<%= key(node) %> { label="<%= label %>";
<%= key(node) %> [id=<%= key(node) %>, <%== shapes.junction %>];
<% write_nodes(node.nodes) %>
}
<% elseif class == "ControlNode" and node.kind == "decision" and label ~= "" then %>
<%= key(node) %> [id=<%= key(node) %>, shape=hexagon, style=solid, margin="0.02,0.02", label="<%= label %>"];
<% elseif class == "ControlNode" then %>
<%= key(node) %> [id=<%= key(node) %>, <%== shapes[node.kind] %>];
<% else local lane = node.partition and node.partition.name or "" %>
<%= key(node) %> [id=<%= key(node) %>, label="<%= lane ~= "" and ("(%s)\n"):format(wrap(lane)) or "" %><%= label %>"<%== class == "ObjectNode" and ", style=solid" or "" %>];
<% end %>
<% end end %>
digraph {
<%= include("graph.dot.tpl") %>
<% write_nodes(diagram.nodes) %>
<% for _, edge in ipairs(diagram.edges) do if edge.source and edge.target then
  local label = with_stereotypes(edge, edge.guard and edge.guard ~= "" and ("[%s]"):format(edge.guard) or nil) %>
<%= key(edge.source) %> -> <%= key(edge.target) %> [id=<%= key(edge) %><% if label ~= "" then %>, label=" <%= wrap(label) %>"<% end %>];
<% end end %>
}
