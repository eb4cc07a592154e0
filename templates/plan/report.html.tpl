<% local function badge(verdict) %><span class="verdict <%= (verdict:gsub(" ", "-")) %>"><%= verdict %></span><% end

local function bar(entry) %><span class="bar" title="<%= summary(entry) %>"><%
  for _, verdict in ipairs(worst_first) do if entry.counts[verdict] then
    %><i class="<%= (verdict:gsub(" ", "-")) %>" style="flex: <%= entry.counts[verdict] %>"></i><%
  end end %></span><% end

local function test_entry(result) %>
<details class="test"<%== result.verdict ~= "pass" and result.latest[1] and " open" or "" %>><summary><% badge(result.verdict) %><span><code><%= result.test.id %></code> <%= result.test.label %></span></summary>
<% for _, last in ipairs(result.latest) do
    local execution = last.execution %>
<div class="execution"><% badge(execution.verdict) %> <b><%= last.engine %></b> <small>run <%= last.number %><%= execution.seconds and (", %.1f s"):format(execution.seconds) or "" %></small>
<% for _, message in ipairs(execution.messages) do %>
<pre><%= message %></pre>
<% end %>
<p class="data"><% for _, datum in ipairs(execution.data) do %><code><%= datum %></code> <% end %></p></div>
<% end %>
</details>
<% end

local function part_entry(part)
  local is_open = part.children[1] or part.verdict ~= "pass" and part.verdict ~= "not run" %>
<details class="<%= part.node.kind %>"<%== is_open and " open" or "" %>><summary><% badge(part.verdict) %><span><%= part.node.name %> <small><%= summary(part) %></small></span><% bar(part) %></summary>
<% for _, result in ipairs(part.tests) do test_entry(result) end
  for _, child in ipairs(part.children) do part_entry(child) end %>
</details>
<% end

local project = all.project %>
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title><%= project.node.name %>: <%= project.verdict %></title>
<style>
<%== raw(weft.builtin("templates/plan/report.css")) %>
</style>
<header><h1><%= project.node.name %> <% badge(project.verdict) %></h1><p><%= summary(project) %></p><% bar(project) %></header>

<% for _, run in ipairs(all.unreadable) do %>
<p><% badge("unknown") %> <%= weft.path.name(run.path) %>: <%= run.fault.message %></p>
<% end %>
<h2 id="tree">Verdicts</h2>
<% for _, part in ipairs(project.children) do part_entry(part) end %>

<% if all.requirements[1] then %>
<h2 id="coverage">Requirements</h2>
<table>
<tr><th>Verdict<th>Requirement<th>Tests<th>Covered by
<% for _, entry in ipairs(all.requirements) do %>
<tr><td><% badge(entry.total > 0 and entry.verdict or "uncovered") %><td><b><%= entry.requirement.name %></b> <%= entry.requirement.description or "" %>
<td><%= summary(entry) %><%= entry.stale[1] and "; reworded since" or "" %>
<td><% for _, part in ipairs(entry.parts) do %><small><%= part.node.path %></small><br><% end %>
<% end %>
</table>
<% end %>

<% for _, entry in ipairs(affected) do %>
<h2>Affected by <%= entry.requirement.name %></h2>
<table>
<tr><th>Verdict<th>Test<th>Scenario
<% for _, result in ipairs(entry.tests) do %>
<tr><td><% badge(result.verdict) %><td><code><%= result.test.id %></code> <%= result.test.label %><td><%= result.test.scenario.node.path %>
<% end %>
</table>
<% end %>

<h2 id="history">History</h2>
<% if all.history[1] then %>
<table>
<tr><th>Verdict<th>Run<th>Tests<th>Changes
<% for index = #all.history, 1, -1 do
  local run = all.history[index] %>
<tr><td><% badge(run.verdict) %><td><b><%= run.number %></b> <%= run.engine %><br><small><%= run.time or "" %> <%= run.source or "" %></small>
<td><%= summary(run) %><br><% bar(run) %>
<td><% for _, change in ipairs(run.changes) do %><small><%= change.from %> to <%= change.to %>: <%= change.path %> <%= change.label %></small><br><% end %>
<% end %>
</table>
<% else %>
<p>No run yet.
<% end %>
</html>
