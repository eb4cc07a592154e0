<%# One verdict on a pair of parts serves all four criteria. %>
<% local verdict, by_part = require("viewpoints.layered.permissions"), {} %>
<% local function denied(part, parts) %>
<%   by_part[part] = by_part[part] or parts:groupBy(function(other) return verdict(part, other, view) or "" end) %>
<%   return by_part[part] %>
<% end %>
<% for _, id in ipairs({ "upward-use", "skipped-layer", "sideways-use", "segment-use" }) do %>
<%= references(id, function(part, parts) return denied(part, parts)[id] end) %>
<% end %>
