<% for number, bundle in ipairs(bundles) do %>
<%= key(bundle.source) %> -> <%= key(bundle.target) %> [id=bundle<%= number %>, label="<% for _, line in ipairs(bundle.lines) do %><%= line %>\l<% end %>"];
<% end %>
