<%# That each `exclude` of a view of files covers something. A viewpoint may replace `excludable()`. %>
<% local exclusions = require("weft.viewpoints.exclusions") %>
<% for _, glob in ipairs(view:criterion("exists") == exclusions.exists and exclusions.stated(view) or {}) do %>
@Test
public void <%= method("exclusion", glob, "matches a file") %>() {
  <%= holds("exists", "excludesSomething({1})", "exclude {1} matches nothing", glob) %>
}

<% end %>
