<% local html = require("weft.escape").html

-- The folder and the element's id are left to the tooltip.
local function source_of(step)
  local source = steps.source(step)
  local short = step.file and steps.source({ file = weft.path.name(step.file), line = step.line }) or source
  return source ~= "" and ('<small title="%s">%s</small>'):format(html(source), html(short)) or ""
end

-- A step is a group of rows, so that the variants of a variation point line up with their results.
local groups = steps.cache(function(step)
  local rows = {}
  for index, row in ipairs(steps.rows(step)) do
    local feature = row.feature and ("<b>%s</b> "):format(html(row.feature)) or ""
    local source = source_of(step.variants and step.variants[index] or step)
    rows[index] = ("<td>%s%s%s</td><td>%s</td>"):format(feature, html(row.action), source, html(row.expected))
  end
  local exercised, passed = figures:keys_of(step)
  return {
    opening = ('<tbody data-on="%s" data-via="%s"><tr><td rowspan="%d">'):format(exercised, passed, #rows),
    closing = ("</td>%s</tr></tbody>"):format(table.concat(rows, "</tr><tr>")),
  }
end)

-- A browser cannot hold every row of a large suite. Past the limit, a test lists its steps by their places in one
-- shared table, and the script fills its rows in when it is shown.
local MOST_STEPS_IN_FULL = 10000
local step_count, shared = 0, {}

local function places_of(test)
  local places = {}
  for index, step in ipairs(test.steps) do
    local group = groups[step]
    if not group.place then
      group.place, shared[#shared + 1] = #shared, group
    end
    places[index] = group.place
  end
  return table.concat(places, " ")
end %>
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="Weft">
<title><%= #suites == 1 and suites[1].name .. ": tests" or "Tests" %></title>
<style>
<%== style %>
</style>
</head>
<body>
<%# At once, so that a large report is never laid out whole. %>
<script>document.body.classList.add("browsing")</script>
<nav aria-label="Tests" hidden>
<input type="search" placeholder="Filter by any text" aria-label="Filter the tests">
<p id="count" role="status"></p>
<div id="index"></div>
<p><label><input type="checkbox" id="fit"> Fit wide diagrams</label></p>
<p class="keys"><kbd>←</kbd> <kbd>→</kbd> test &nbsp; <kbd>↑</kbd> <kbd>↓</kbd> step</p>
</nav>
<main>
<% for _, suite in ipairs(suites) do %>
<section data-diagram="<%= suite.diagram and figures:key(suite.diagram) or "" %>">
<h1><%= suite.name %></h1>
<% for _, fact in ipairs(steps.facts(suite)) do %>
<p class="fact"><b><%= fact.label %>:</b> <%= fact.text %></p>
<% end %>
<% for test in suite.tests() do
  step_count = step_count + #test.steps
  local in_full = step_count <= MOST_STEPS_IN_FULL or #test.steps == 0 %>
<article data-test="<%= test.id %>">
<h2><code><%= test.id %></code> <span><%= steps.name(test) %></span></h2>
<table<% if not in_full then %> data-places="<%== places_of(test) %>"<% end %>>
<thead><tr><th>Step</th><th>Action</th><th>Expected result</th></tr></thead>
<% for number, step in ipairs(in_full and test.steps or {}) do local group = groups[step] %>
<%== group.opening .. number .. group.closing %>
<% end %>
</table>
</article>
<% end %>
</section>
<% end %>
<table id="shared" hidden>
<% for _, group in ipairs(shared) do %>
<%== group.opening .. group.closing %>
<% end %>
</table>
</main>
<% if #figures.diagrams > 0 then %>
<aside aria-label="Diagrams">
<% for _, diagram in ipairs(figures.diagrams) do local svg, reason = figures:draw(diagram) %>
<figure id="<%= figures:key(diagram) %>">
<figcaption><%= diagram.name or "" %></figcaption>
<% if svg then %>
<%== svg %>
<% else %>
<p>Not drawn: <%= reason %>.</p>
<% end %>
</figure>
<% end %>
</aside>
<% end %>
<script type="module">
<%== script %>
</script>
</body>
</html>
