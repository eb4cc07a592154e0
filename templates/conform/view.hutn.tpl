<%# A recovered view as one would type it, to be edited further. %>
<% local function mention(element) return weft.class_name(element) .. " " .. quote(element.name) end %>
<% local function block(element) %>
<%= mention(element) %> {
<%   for _, feature in ipairs(weft.features(element)) do %>
<%     local values = feature.many and element[feature.name] or {} %>
<%     if #values > 0 and feature.containment then %>
  <%= feature.name %>:
    <%= values:collect(function(child) return (tostring(capture(block, child)):gsub("\n$", "")) end):join(",\n") %>
<%     elseif #values > 0 then %>
  <%= feature.name %>: <%= values:collect(feature.kind == "reference" and mention or quote):join(", ") %>
<%     end %>
<%   end %>
}
<% end %>
<%= weft.class_of(model:root()).ePackage.name %> {
<% for _, root in ipairs(model:roots()) do %>
  <%= capture(block, root) %>
<% end %>
}
