<% local connectors = require("viewpoints.service-oriented.connectors") %>
<% local endpoints = require("viewpoints.service-oriented.endpoints") %>
<%= operations("Contract") %>
<%= implementations("Provider", "provides") %>
<% for _, provider in ipairs(view:all("Provider")) do %>
<%   if provider.endpoint then %>
@Test
public void <%= method(provider, "is an endpoint") %>() {
  <%= exists(provider) %>
  <%= holds("endpoint", "isPublished({1}, {2})", "no class that serves the contracts of {1} has the annotation {2}",
    provider, provider.endpoint) %>
}

<%   end %>
<%   for _, contract in ipairs(provider.registered and provider.provides or {}) do %>
@Test
public void <%= method(provider, "is registered for", contract) %>() {
  <%= exists(provider) %>
  <%= exists(contract) %>
  <%= holds("registration", "isRegistered({1}, {2})", "neither META-INF/services nor module-info lists {1} for {2}",
    provider, contract) %>
  <%= none("registration", "unloadable({1}, {2})", "these are listed for {2}, but are no classes that implement it",
    provider, contract) %>
}

<%   end %>
<% end %>
<% for _, participant in ipairs(view:all("Participant")) do %>
<%   for _, connector in ipairs(on("call") and participant.connectors or {}) do %>
<%     local is_local, contract = connector:isKindOf("ServiceOriented.Call"), connector.contract %>
<%     local calls_out = ("callsOut({1}, %s, {3})"):format(java(contract)) %>
@Test
public void <%= method(participant, "uses", connector) %>() {
<%     if is_local then %>
  <%= holds("call", "reaches({1}, {2})", "{1} never calls {2}", participant, connector.via or contract) %>
<%     elseif connector.via then %>
  <%= holds("call", "reaches({1}, {2}) || " .. calls_out, "{1} never calls {2}", participant, connector.via,
    connectors.means(connector)) %>
<%     else %>
  <%= holds("call", calls_out, "{1} has no means of calling out for {2}", participant, connector,
    connectors.means(connector)) %>
<%     end %>
}

<%   end %>
<%   for contract, group in pairs(participant.connectors:groupBy("contract")) do %>
<%     if group:forAll("via") then %>
@Test
public void <%= method(participant, "does not bypass", group[1].via) %>() {
  <%= none("bypass", "contractCalls({1}, {2})", "{1} bypasses {3} to call {2}", participant, contract,
    group[1].via.name) %>
}

<%     end %>
<%   end %>
@Test
public void <%= method(participant, "has a connector for each call") %>() {
  <%= none("unconnected", "unconnectedCalls({1})", "{1} has no connector for these calls", participant) %>
}

<% end %>
<% for _, annotation in ipairs(on("undeclared-endpoint") and endpoints.annotations(view) or {}) do %>
@Test
public void <%= method("every", annotation, "is declared") %>() {
  <%= none("undeclared-endpoint", "undeclaredEndpoints({1})", "the view lacks this endpoint", annotation) %>
}

<% end %>
<%= include("templates/conform/annotation_guards.java.tpl",
  { criterion = "undeclared-endpoint", texts = view.settings.endpointAnnotations }) %>
<%= references("coupling") %>
<%= include("templates/conform/connections.java.tpl", { lookups = {
  { name = "operationsOf", type = "String", class = "Contract", values = "operations" },
  { name = "providedBy", type = "Element", class = "Provider", values = "provides" },
  { name = "contractsOf", type = "Element", class = "Participant", values = connectors.contracts } } }) %>

private static boolean isProviders(String name) {
  return owners(name).stream().anyMatch(owner -> owner.kind.matches("Provider|Orchestrator"));
}

private static boolean reaches(Element participant, Element callee) {
  return !isJudged(participant) || !isPresent(callee)
      || Reach.finds(codeOf(participant), Calls.ofAny(callee, operationsOf(callee)));
}

private static boolean callsOut(Element participant, Element contract, String... kinds) {
  Predicate<Element> lends = part -> part == contract || !part.kind.matches("Provider|Orchestrator|Contract");
  return !isJudged(participant) || Means.callsOut(codeOf(participant), lends, kinds);
}

/** The calls that a participant makes on the interfaces of a contract, in words. */
private static List<String> contractCalls(Element participant, Element contract) {
  List<String> operations = operationsOf(contract);
  List<String> callers = isJudged(participant) ? codeOf(participant) : NONE;
  Predicate<Use> isRequest = use -> !use.kind.equals("static-call") || operations.contains(use.targetMember);
  return reportReferences(references(callers, name -> isA(name, contract) && !isProviders(name)),
      Calls.of(contract, operations).and(isRequest));
}

private static List<String> unconnectedCalls(Element participant) {
  List<Element> provided = Arrays.asList(<%= java(view:all("Contract"):select(connectors.is_provided)) %>);
  return names(graph().successors(participant).stream()
      .filter(other -> provided.contains(other) && !contractsOf(participant).contains(other))
      .flatMap(contract -> contractCalls(participant, contract).stream()));
}

/** An annotation serves nothing, and neither does an interface that only a caller's framework implements. */
private static boolean servesNothing(String name) {
  return classFile(name).interfaces.contains("java.lang.annotation.Annotation")
      || (Means.isProxy(name) && !Reach.usesOf(name, ".*").isEmpty() && subtypesOf(name).isEmpty());
}

private static boolean hasImplementer(Element provider, Element contract) {
  return typeNames(provider).stream().anyMatch(name -> isSubtype(name, contract));
}

/** Whether a class implements a contract of the provider, or calls one. Without an implementer, nothing is said. */
private static boolean serves(Element provider, String name) {
  return providedBy(provider).stream().anyMatch(contract -> isA(name, contract) || !hasImplementer(provider, contract)
      || Reach.finds(Arrays.asList(name), provider::equals, Calls.of(contract, operationsOf(contract))));
}

private static boolean isPublished(Element provider, String annotation) {
  return !areGiven(provider)
      || codeOf(provider).stream().anyMatch(name -> carries(name, annotation)
          && (!isJudged(provider) || serves(provider, name)));
}

private static List<String> undeclaredEndpoints(String annotation) {
  // A base class is published by its subtypes.
  Predicate<String> isDeclared = name -> (isProviders(name) && Reach.isAbstractType(name))
      || owners(name).stream().anyMatch(owner -> owner.kind.equals("Contract") || serves(owner, name));
  return select(code(), name -> carries(name, annotation) && !servesNothing(name) && !isDeclared.test(name));
}

private static List<String[]> listings(Element provider, Element contract) {
  return select(provisions(), it -> contract.matches(it[0]) && provider.matches(it[1]));
}

private static boolean isRegistered(Element provider, Element contract) {
  if (isPresent(provider) && !isJudged(provider)) {
    unchecked(provider, "whether " + provider + " is registered needs it as judged code in -Dweft.classes");
  }
  return !isPresent(provider) || !isPresent(contract) || !listings(provider, contract).isEmpty();
}

/** The listed classes of which ServiceLoader could not make the service. */
private static List<String> unloadable(Element provider, Element contract) {
  Predicate<String[]> canLoad = it -> (lineageOf(it[1]).contains(it[0]) && !Reach.isAbstractType(it[1]))
      || declared(it[1], "methods").stream().anyMatch(method -> method.name.equals("provider"));
  return !hasImplementer(provider, contract) ? NONE
      : names(listings(provider, contract).stream().filter(canLoad.negate()).map(it -> it[1]));
}
