<% for _, guard in ipairs(step.given or { step.guard }) do %>
given("<%= guard %>");
<% end %>
<% if step.closing then %>
end("<%= step.output %>", "<%= source %>");
<% elseif action then %>
step("<%= action %>", "<%= step.output %>", "<%= source %>");
<% end %>
