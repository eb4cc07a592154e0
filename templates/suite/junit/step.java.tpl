<% if step.guard then %>
given("<%= step.guard %>");
<% end %>
<% if step.closing then %>
end("<%= step.output %>", "<%= source %>");
<% elseif action then %>
step("<%= action %>", "<%= step.output %>", "<%= source %>");
<% end %>
