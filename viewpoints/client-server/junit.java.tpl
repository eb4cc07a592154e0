<% local partners = require("viewpoints.client-server.partners") %>
<%= operations("Service") %>
<% for _, service in ipairs(on("implementation") and view:all("Service") or {}) do %>
<%   for _, name in ipairs(service.operations) do %>
@Test
public void <%= method(service, "implements", name) %>() {
  <%= holds("implementation", "isServed({1}, {2})", "nothing implements {2} of {1}", service, name) %>
}

<%   end %>
<% end %>
<% for _, client in ipairs(on("call") and view:all("Component") or {}) do %>
<%   for _, server in ipairs(client.attachedTo:excluding(client)) do %>
<%     local needs_no_code = partners.needs_no_code(server) %>
<%     local condition = ("reachesServer({1}, %s, {3})"):format(java({ server, needs_no_code, server.remote })) %>
@Test
public void <%= method(client, "calls", server) %>() {
  <%= holds("call", condition, "{1} has no way to reach {2}", client, needs_no_code and server.name or server,
    partners.means_to(server)) %>
}

<%   end %>
<% end %>
<%= references("server-to-client") %>
<%= references("bypass") %>
<%= references("unattached") %>
<%= include("partners.java.tpl", { partnership = require("viewpoints.client-server.attachment") }) %>
<%= include("templates/conform/connections.java.tpl", {
  lookups = { { name = "operationsOf", type = "String", class = "Service", values = "operations" } } }) %>

private static boolean isServed(Element service, String operation) {
  Predicate<String> hasBody = type -> !Reach.isAbstractType(type) || Means.isProxy(type)
      || !Reach.usesOf(type, "lambda").isEmpty();
  List<Member> methods = members(service, "methods", operation);
  return !isJudged(service.parent) || methods.isEmpty()
      || members(service.parent, "methods", operation).stream().anyMatch(method -> !Modifier.isAbstract(method.flags))
      || methods.stream().anyMatch(method -> hasBody.test(method.owner) || subtypesOf(method.owner).stream()
          .anyMatch(hasBody));
}

private static boolean reachesServer(Element client, Element server, boolean needsNoCode, boolean isRemote,
    String... kinds) {
  List<Element> services = select(Element.ALL, it -> it.parent == server && !it.mappings.isEmpty());
  List<Element> entrances = select(services.isEmpty() ? Arrays.asList(server) : services, it -> isPresent(it));
  if (Reach.ownCode(client).isEmpty() || (entrances.isEmpty() && !needsNoCode)) {
    return true;
  }
  Predicate<Use> isCall = services.isEmpty() ? Calls.ofSharedInterface(codeOf(server)) : use -> false;
  for (Element entrance : entrances) {
    isCall = isCall.or(Calls.ofAny(entrance, operationsOf(entrance)));
  }
  Predicate<Element> lends = part -> part.kind.matches("Client|Person|Browser") || part.parent == server;
  return (!isRemote && Reach.finds(Reach.ownCode(client), isCall))
      || Means.callsOut(Reach.ownCode(client), lends, kinds);
}
