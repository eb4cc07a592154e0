<%# The two parts of a sequence diagram that `layout` has placed. %>
<% local parts = {} %>
<% local function write_lines(lines, x, y) %><text><% for index, line in ipairs(lines) do
%><tspan x="<%= x %>" y="<%= y + (index - 1) * layout.line_height %>"><%= line %></tspan><% end %></text><% end %>
<% function parts.heads() %>
<% for _, head in ipairs(layout.heads) do %>
<g><rect x="<%= head.x - head.width // 2 %>" y="1" width="<%= head.width %>" height="<%= layout.head_height %>" rx="<%= head.actor and 15 or 3 %>"/><%
  write_lines(head.lines, head.x, (layout.head_height - #head.lines * layout.line_height) // 2 + 12) %></g>
<% end %>
<% end %>
<% function parts.body(height) %>
<% for _, head in ipairs(layout.heads) do %>
<path class="lifeline" d="M<%= head.x %> 0v<%= height %>"/>
<% end %>
<% for _, frame in ipairs(layout.frames) do %>
<g id="<%= key(frame.element) %>" class="<%= frame.lines and "reference" or "frame" %>">
<rect x="<%= frame.x %>" y="<%= frame.y %>" width="<%= frame.width %>" height="<%= frame.height %>"/>
<path class="tab" d="M<%= frame.x %> <%= frame.y %>h<%= frame.tab %>v12l-6 6h<%= 6 - frame.tab %>z"/>
<% if frame.lines then write_lines(frame.lines, frame.x + frame.tab + 36, frame.y + 21) end
%><text class="operator" x="<%= frame.x + 6 %>" y="<%= frame.y + 13 %>"><%= frame.operator %></text></g>
<% for index, operand in ipairs(frame.operands) do %>
<% if index > 1 then %>
<path class="divider" d="M<%= frame.x %> <%= operand.y %>h<%= frame.width %>"/>
<% end %>
<g id="<%= key(operand.element) %>" class="operand"><% write_lines(operand.lines, frame.x + frame.tab + 8, operand.y + 14) %></g>
<% end %>
<% end %>
<% for _, arrow in ipairs(layout.arrows) do
  local sort, tip_y = arrow.message.sort, arrow.loop and arrow.y + 14 or arrow.y
  local back = arrow.x2 > arrow.x1 and -9 or 9 %>
<g id="<%= key(arrow.message) %>" class="message <%= sort %>"><% write_lines(arrow.lines, arrow.text_x, arrow.text_y) %>
<path class="shaft" d="M<%= arrow.x1 %> <%= arrow.y %><% if arrow.loop then %>h<%= arrow.loop %>v14<% end %>H<%= arrow.x2 %>"/>
<path class="tip" d="M<%= arrow.x2 + back %> <%= tip_y - 4 %>l<%= -back %> 4l<%= back %> 4<%= sort == "synchCall" and "z" or "" %>"/>
<% if arrow.from == 0 then %>
<circle cx="<%= arrow.x1 %>" cy="<%= arrow.y %>" r="4"/>
<% end %>
<% if arrow.to > #layout.heads then %>
<circle cx="<%= arrow.x2 + 4 %>" cy="<%= arrow.y %>" r="4"/>
<% end %>
</g>
<% end %>
<% end %>
<% return parts %>
