<% for _, guard in ipairs(step.given or { step.guard }) do %>
driver.given("<%= guard %>")
<% end %>
<% if step.closing then %>
driver.end("<%= step.output %>"<% if source ~= "" then %>, "<%= source %>"<% end %>)
<% elseif action then %>
driver.step("<%= action %>", "<%= step.output %>"<% if source ~= "" then %>, "<%= source %>"<% end %>)
<% end %>
