<% local databases = require("viewpoints.client-server.databases") %>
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
<%     local kinds = databases.means_to(server, client.attachedTo) %>
@Test
public void <%= method(client, "calls", server) %>() {
<%     if databases.asks_for_means(server) then %>
  <%= holds("call", ("reachesServer({1}, %s, true, %s, {3})"):format(java(server), server.remote),
    "{1} has no means of calling out to {2}", client, server.name, kinds) %>
<%     else %>
  <%= holds("call", "reachesServer({1}, {2}, false, false, {3})",
    "{1} never calls {2}, and has no means of calling out",
    client, server, kinds) %>
<%     end %>
}

<%   end %>
<% end %>
<%= references("server-to-client") %>
<%= references("bypass") %>
<%= references("unattached") %>
<%= include("databases.java.tpl", { class = "Component", feature = "attachedTo" }) %>
<%= include("templates/conform/connections.java.tpl", {
  lookups = { { name = "operationsOf", type = "String", class = "Service", values = "operations" } } }) %>

private static boolean isServed(Element service, String operation) {
  Predicate<String> hasBody = type -> !Reach.isAbstractType(type) || Means.isProxy(type)
      || !Reach.users(type, "lambda").isEmpty();
  List<Member> methods = members(service, "methods", operation);
  return !isJudged(service.parent) || methods.isEmpty()
      || members(service.parent, "methods", operation).stream().anyMatch(method -> !Modifier.isAbstract(method.flags))
      || methods.stream().anyMatch(method -> hasBody.test(method.owner) || Reach.subtypes(method.owner).stream()
          .anyMatch(hasBody));
}

private static boolean reachesServer(Element client, Element server, boolean asksForMeans, boolean isRemote,
    String... kinds) {
  List<Element> services = select(Element.ALL, it -> it.parent == server && !it.mappings.isEmpty());
  List<Element> entrances = select(services.isEmpty() ? Arrays.asList(server) : services, it -> isPresent(it));
  if (!isJudged(client) || (entrances.isEmpty() && !asksForMeans)) {
    return true;
  }
  Predicate<Use> isCall = services.isEmpty() ? Calls.ofSharedInterface(codeOf(server)) : use -> false;
  for (Element entrance : entrances) {
    isCall = isCall.or(Calls.ofAny(entrance, operationsOf(entrance)));
  }
  return (!isRemote && Reach.finds(codeOf(client), isCall))
      || Means.callsOut(codeOf(client), part -> part.kind.matches("Client|Person|Browser") || part.parent == server,
          kinds);
}
