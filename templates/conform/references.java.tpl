<%# A criterion that forbids references: a test for each part that it restricts, and the table that they share. %>
<% for _, row in ipairs(prohibitions.rows) do %>
<%   local message = #row.denied <= 4 and "{1} may not use {2}" or "{1} may not use this code" %>
@Test
public void <%= method(row.part, "has no", criterion) %>() {
  <%= none(criterion, "prohibitedUses({1}, " .. prohibitions.pages[1].name .. "())", message, row.part, row.denied) %>
}

<% end %>
<% for number, page in ipairs(prohibitions.pages) do %>
<%   local next_page = prohibitions.pages[number + 1] %>
private static Prohibitions <%= page.name %>() {
  return once("<%= page.name %>", () -> {
    Prohibitions table = <%= next_page and next_page.name or "new Prohibitions" %>();
<%   for _, row in ipairs(page) do %>
    table.<%= row.verb %>(<%= java(row.arguments) %>);
<%   end %>
    return table;
  });
}

<% end %>
