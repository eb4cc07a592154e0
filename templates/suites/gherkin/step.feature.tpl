<% local spell = import("spelling.feature.tpl") %>
<% if source ~= "" then %>
# at <%= spell.line(source) %>
<% end %>
<% for _, guard in ipairs(step.given or { step.guard }) do %>
Given <%= spell.phrase(guard) %>
<% end %>
<% if step.closing then %>
When the test ends
<% elseif action then %>
When <%= spell.phrase(action) %>
<% end %>
<% if action then %>
Then <%= spell.phrase(step.output) %>
<% end %>
