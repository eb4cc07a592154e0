<% local spell = import("spelling.feature.tpl") %>
<% if source ~= "" then %>
# at <%= spell.line(source) %>
<% end %>
<% if step.guard then %>
Given <%= spell.phrase(step.guard) %>
<% end %>
<% if step.closing then %>
When the test ends
<% elseif action then %>
When <%= spell.phrase(action) %>
<% end %>
<% if action then %>
Then <%= spell.phrase(step.output) %>
<% end %>
