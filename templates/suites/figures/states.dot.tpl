<% local shapes = import("shapes.dot.tpl")

local function is_composite(vertex)
  return vertex:isKindOf("behaviour.State") and #vertex.regions > 0
end

local function state_label(state)
  local lines = { wrap(with_stereotypes(state, state.name)) }
  for _, activity in ipairs({ { "entry", state.entry }, { "do", state.doActivity }, { "exit", state.exit } }) do
    lines[#lines + 1] = activity[2] and wrap(table.concat(activity, " / "))
  end
  return table.concat(lines, "\n")
end

local write_contents %>
<% local function write_vertex(vertex) local class = weft.class_name(vertex) %>
<% if is_composite(vertex) then %>
<%# Edges end on nodes, so a composite state has its name on one. %>
subgraph cluster_<%= key(vertex) %> { id="<%= key(vertex) %>-box"; label=""; style=rounded;
<%= key(vertex) %> [id=<%= key(vertex) %>, shape=tab, style=solid, label="<%= state_label(vertex) %>"];
<% write_contents(vertex) %>
}
<% elseif class == "State" then %>
<%= key(vertex) %> [id=<%= key(vertex) %>, label="<%= state_label(vertex) %>"];
<% write_contents(vertex) %>
<% else %>
<%= key(vertex) %> [id=<%= key(vertex) %>, <%== shapes[class == "FinalState" and "final" or vertex.kind] %>];
<% end %>
<% end %>
<% function write_contents(owner) %>
<% for _, point in ipairs(owner.connectionPoints) do write_vertex(point) end %>
<% for _, region in ipairs(owner.regions) do %>
subgraph <%= #owner.regions > 1 and "cluster_" or "" %><%= key(region) %> { id=<%= key(region) %>; label=""; style=dashed;
<% for _, vertex in ipairs(region.vertices) do write_vertex(vertex) end %>
}
<% end %>
<% end %>
digraph {
<%= include("graph.dot.tpl") %>
<% write_contents(diagram) %>
<%= include("bundles.dot.tpl") %>
}
