<% local parts = import("sequence_parts.svg.tpl") %>
<% local width, top, height = layout.right - layout.left, layout.head_height + 2, layout.y + 16 %>
<svg xmlns="http://www.w3.org/2000/svg" class="sequence" width="<%= width %>" height="<%= top + height %>" viewBox="<%= layout.left %> 0 <%= width %> <%= top + height %>">
<style>
.sequence text { font: 12px Helvetica, Arial, sans-serif; fill: black; }
.sequence rect, .sequence path { stroke: black; fill: none; }
.sequence .heads rect, .sequence .tab { fill: #f0f0f0; }
.sequence .heads text { text-anchor: middle; }
.sequence .reference rect { fill: white; }
.sequence .synchCall .tip { fill: black; }
.sequence .lifeline { stroke: silver; }
.lifeline, .divider, .reply .shaft, .createMessage .shaft { stroke-dasharray: 5 4; }
</style>
<g class="heads">
<% parts.heads() %>
</g>
<g transform="translate(0 <%= top %>)">
<% parts.body(height) %>
</g>
</svg>
