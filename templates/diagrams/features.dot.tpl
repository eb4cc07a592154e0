<% local ids = {} %>
digraph features {
  graph [fontname=Helvetica, fontsize=10, label="<%= model.constraints:collect("formula"):join("\n") %>"];
  node [fontname=Helvetica, fontsize=10, shape=box];
<% for id, feature in ipairs(features) do ids[feature] = id %>
  f<%= id %> [label="<%= feature.name %>"<%== feature.abstract and ", style=dashed" or "" %>];
<% end %>
<% for id, feature in ipairs(features) do for place, group in ipairs(feature.groups) do local from = "f" .. id %>
<% if group.kind == "choice" then from = ("g%d_%d"):format(id, place) %>
  <%= from %> [shape=plain, label="<%= group.minimum %>..<%= group.maximum < 0 and "*" or group.maximum %>"];
  f<%= id %> -> <%= from %> [arrowhead=none];
<% end %>
<% for _, child in ipairs(group.features) do %>
  <%= from %> -> f<%= ids[child] %> [arrowhead=<%= ({ mandatory = "dot", optional = "odot", choice = "none" })[group.kind] %>];
<% end %>
<% end end %>
}
