<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Architecture conformance: <%= summary %></title>
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2733; background: #fff; max-width: 76rem; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.5rem; margin-bottom: .2rem; }
h2 { font-size: 1.15rem; margin-top: 2.2rem; border-bottom: 1px solid #d5dce3; }
h2 small, .limits, .accepted, .waived { color: #5b6b7c; font-weight: normal; }
figure { margin: 1rem 0; overflow-x: auto; }
svg { max-width: 100%; height: auto; }
table { border-collapse: collapse; width: 100%; font-size: 14px; }
th, td { text-align: left; vertical-align: top; padding: .35rem .6rem; border-bottom: 1px solid #e6eaee; }
td { overflow-wrap: break-word; }
td:nth-child(-n+2) { white-space: nowrap; }
.error { color: #c62828; font-weight: 600; }
.warning, .unchecked { color: #a26500; }
.passed { color: #25702b; font-weight: 600; }
</style>
</head>
<body>
<h1>Architecture conformance</h1>
<p class="<%= passed and "passed" or "error" %>"><%= summary %></p>
<% for _, section in ipairs(sections) do %>
<h2><%= section.view.path %> <small><%= section.view.viewpoint.name %> view</small></h2>
<%   if section.picture then %>
<figure><%== section.picture %></figure>
<%   else %>
<p class="limits">The view is not drawn: <%= section.excuse %>.</p>
<%   end %>
<%   if #section.findings > 0 then %>
<table>
<tr><th>Verdict</th><th>Criterion</th><th>Finding</th><th>Place</th></tr>
<%     for _, finding in ipairs(section.findings) do %>
<%       local verdict = finding.accepted and (finding.severity == "error" and "accepted" or "waived") or finding.severity %>
<tr><td class="<%= verdict %>"><%= verdict == "unchecked" and "not checked" or verdict %></td><td title="<%= finding.rule.description or "" %>"><%= finding.rule.id %></td><td><%= finding.message %></td><td><%= finding.file or "" %><%= finding.line > 0 and ":" .. finding.line or "" %></td></tr>
<%     end %>
</table>
<%   else %>
<p class="passed">No findings.</p>
<%   end %>
<%   if section.view.viewpoint.limits then %>
<p class="limits">Neither code nor files show <%= section.view.viewpoint.limits %>.</p>
<%   end %>
<% end %>
</body>
</html>
