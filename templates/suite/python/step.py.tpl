<% if step.guard then %>
driver.given("<%= step.guard %>")
<% end %>
<% if step.closing then %>
driver.end("<%= step.output %>"<% if source ~= "" then %>, "<%= source %>"<% end %>)
<% elseif action then %>
driver.step("<%= action %>", "<%= step.output %>"<% if source ~= "" then %>, "<%= source %>"<% end %>)
<% end %>
