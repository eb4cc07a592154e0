<%# What java/connections.java needs of the view: the table of libraries, and the features of elements. %>
<% local means = require("transforms.conformance.connections.means") %>
<% local own = means.own(view) %>
<% for _, pattern in ipairs(on("means") and own or {}) do %>
@Test
public void <%= method("code uses", pattern) %>() {
  <%= holds("means", "allTargets().stream().anyMatch(anyOf({1})::matches)",
    "callsOutWith {1} matches nothing that the code uses", pattern) %>
}

<% end %>
private static String libraryNames(String kindAndColumn) {
  switch (kindAndColumn) {
<% for _, kind in ipairs(means.KNOWN) do %>
<%   for _, column in ipairs({ "calls", "proxies" }) do %>
    case "<%= kind %> <%= column %>": return ""
<%     local line = "" %>
<%     for _, name in ipairs(means.names(kind, column)) do %>
<%       if #line + #name > 100 then %>
        + "<%= line %>"
<%         line = "" %>
<%       end %>
<%       line = line .. name .. " " %>
<%     end %>
        + "<%= line %>";
<%   end %>
<% end %>
    default: return "";
  }
}

private static String[] allMeans() {
  return new String[] {<%= java(means.KNOWN) %>, "own"};
}

private static Element ownMeans() {
  return once("own means", () -> anyOf(<%= java(own) %>));
}

<% for _, lookup in ipairs(lookups) do %>
private static List<<%== lookup.type %>> <%= lookup.name %>(Element element) {
<%   for _, element in ipairs(view:all(lookup.class)) do %>
<%     local values = weft.list({ element }):collect(lookup.values) %>
<%     if values[1] then %>
  if (element == <%= java(element) %>) {
    return Arrays.asList(<%= java(values) %>);
  }
<%     end %>
<%   end %>
  return Collections.emptyList();
}

<% end %>
