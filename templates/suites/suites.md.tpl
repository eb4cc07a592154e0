<% local markdown = require("weft.escape").markdown
local cells = steps.cache(function(step)
  local action, expected = steps.texts(step)
  return ("%s | %s | %s"):format(markdown(action), markdown(expected), markdown(steps.source(step)))
end) %>
<% for index, suite in ipairs(suites) do %>
<% if index > 1 then %>

<% end %>
# <%= require("weft.strings").one_line(suite.name) %>
<% for number, fact in ipairs(steps.facts(suite)) do %>
<% if number == 1 then %>

<% end %>
- **<%= fact.label %>:** <%= fact.text %>
<% end %>
<% for test in suite.tests() do %>

## <%= steps.title(test) %>

| Step | Action | Expected result | Source |
| ---: | --- | --- | --- |
<% for number, step in ipairs(test.steps) do %>
| <%== number %> | <%== cells[step] %> |
<% end %>
<% end %>
<% end %>
