<% local ids = {} %>
digraph "<%= flow.name %>" {
  label="<%= flow.name %>"; labelloc=t; fontname=Helvetica;
  node [shape=circle, label="", width=0.15];
  edge [fontname=Helvetica, fontsize=10];
<% for id, point in ipairs(flow.points) do ids[point] = id %>
  p<%= id %><%== point.final and " [shape=doublecircle]" or point == flow.start and " [style=filled, fillcolor=black]" or "" %>;
<% end %>
<% for id, point in ipairs(flow.points) do for _, move in ipairs(point.moves) do local label = move.label %>
<% if label and label:isKindOf("flow.Step") then %>
  p<%= id %> -> p<%= ids[move.target] %> [label=" <%= label.action %>"];
<% else %>
  p<%= id %> -> p<%= ids[move.target] %> [style=dashed, label="<%= label and label.condition and " {" .. label.condition .. "}" or "" %><%= label and label.guard and " [" .. label.guard .. "]" or "" %>"];
<% end %>
<% end end %>
}
