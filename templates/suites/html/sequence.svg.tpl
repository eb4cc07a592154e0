<% local parts = import("../figures/sequence_parts.svg.tpl") %>
<% local width, height = layout.right - layout.left, layout.y + 16 %>
<div class="sequence" style="max-width:<%= width %>px;min-width:<%= width * 7 // 10 %>px">
<svg class="heads" viewBox="<%= layout.left %> 0 <%= width %> <%= layout.head_height + 2 %>">
<% parts.heads() %>
</svg>
<svg viewBox="<%= layout.left %> 0 <%= width %> <%= height %>">
<% parts.body(height) %>
</svg>
</div>
