<% for _, module in ipairs(on("unused") and view:all("Module") or {}) do %>
<%   local used = module.uses:select(is_mapped):excluding(module) %>
<%   if #used > 0 and not module.external then %>
@Test
public void <%= method(module, "makes every declared use") %>() {
  <%= none("unused", "neverUsed({1}, {2})", "{1} is declared to use this, but never does", module, used) %>
}

<%   end %>
<% end %>
<%= references("undeclared-use") %>

private static List<String> neverUsed(Element module, Element... used) {
  return !isJudged(module) ? NONE
      : names(Stream.of(used).filter(it -> isPresent(it) && !graph().isUsed(module, it)));
}
