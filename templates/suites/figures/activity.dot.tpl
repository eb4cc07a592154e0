<%# A graph that `stands_alone` has no page round it to give it a caption, or a style sheet to fill its shapes. %>
<% local participant = require("transforms.models.behaviour.annotations").participant
local shapes = import("shapes.dot.tpl")

local FILLED = { initial = true, final = true, junction = true, fork = true, join = true }

local function shape(kind)
  return shapes[kind] .. (stands_alone and FILLED[kind] and ", style=filled, fillcolor=black" or "")
end

local function node_label(node)
  local label = wrap(with_stereotypes(node, node.name))
  local lane = not node:isKindOf("behaviour.ControlNode") and participant(node.partition)
  return lane and ("(%s)\n%s"):format(wrap(lane), label) or label
end

local function edge_label(edge)
  local words = {}
  if edge.guard and edge.guard ~= "" then
    words[1] = ("[%s]"):format(edge.guard)
  end
  if edge.minimum then
    local is_bounded = edge.maximum and edge.maximum >= 0
    words[#words + 1] = ("%d..%s"):format(edge.minimum, is_bounded and edge.maximum or "*")
  end
  return with_stereotypes(edge, table.concat(words, " "))
end %>
<% local function write_nodes(nodes) for _, node in ipairs(nodes) do
  local class, label = weft.class_name(node), node_label(node) %>
<% if class == "StructuredNode" then %>
subgraph cluster_<%= key(node) %> { label="<%= label %>";
<%= key(node) %> [id=<%= key(node) %>, <%== shape("junction") %>];
<% write_nodes(node.nodes) %>
}
<% elseif class == "ControlNode" and node.kind == "decision" and label ~= "" then %>
<%= key(node) %> [id=<%= key(node) %>, shape=hexagon, style=solid, margin="0.02,0.02", label="<%= label %>"];
<% elseif class == "ControlNode" then %>
<%= key(node) %> [id=<%= key(node) %>, <%== shape(node.kind) %>];
<% else %>
<%= key(node) %> [id=<%= key(node) %>, label="<%= label %>"<%== class == "ObjectNode" and ", style=solid" or "" %>];
<% end %>
<% end end %>
digraph <% if stands_alone then %>"<%= diagram.name or "" %>" <% end %>{
<%= include("graph.dot.tpl") %>
<% if stands_alone then %>
graph [label="<%= diagram.name or "" %>", labelloc=t, bgcolor=white];
<% end %>
<% write_nodes(diagram.nodes) %>
<% for _, edge in ipairs(diagram.edges) do if edge.source and edge.target then local label = edge_label(edge) %>
<%= key(edge.source) %> -> <%= key(edge.target) %> [id=<%= key(edge) %><% if label ~= "" then %>, label=" <%= wrap(label) %>"<% end %>];
<% end end %>
}
