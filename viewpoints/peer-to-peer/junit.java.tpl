<% local peers = view:all("Peer") %>
<%= operations("Protocol") %>
<%= implementations("Peer", "protocols") %>
<% for _, protocol in ipairs(view:all("Protocol")) do %>
<%   for _, peer in ipairs(on("call") and weft.referrers(protocol, "protocols") or {}) do %>
@Test
public void <%= method(peer, "calls", protocol) %>() {
  <%= holds("call", "callsOthers({1}, {2})", "{1} never calls {2} on another peer", peer, protocol) %>
<%     if protocol.symmetric and not peer:isKindOf("PeerToPeer.SuperPeer") then %>
  <%= none("call", "uncalled({2}, Arrays.asList({1}))", "{1} never calls these operations of {2}", peer, protocol) %>
<%     end %>
}

<%   end %>
<%   if on("call") and #protocol.operations > 0 and not protocol.symmetric then %>
@Test
public void <%= method(protocol, "has every operation called") %>() {
  <%= none("call", "uncalled({1}, peersOf({1}))", "no peer calls these operations of {1}", protocol) %>
}

<%   end %>
@Test
public void <%= method(protocol, "has no undeclared peer") %>() {
  <%= none("undeclared", "undeclaredImplementers({1})", "these implement {1}, but belong to no peer that lists it",
    protocol) %>
  <%= none("undeclared", "undeclaredCalls({1})", "a peer that does not list {1} calls it", protocol) %>
}

<% end %>
<%= references("visibility") %>
<% for _, peer in ipairs(peers) do %>
@Test
public void <%= method(peer, "keeps to the protocols") %>() {
  <%= none("bypass", "bypasses({1})", "{1} goes past the protocols of another peer", peer) %>
}

<%   for _, limit in ipairs({ { "maxKnown", "acquaintances" }, { "maxKnownBy", "knowers" } }) do %>
<%     if on("attachments") and peer[limit[1]] > 0 then %>
@Test
public void <%= method(peer, "keeps to", limit[1]) %>() {
  <%= holds("attachments", limit[2] .. "({1}).size() <= {3}", "{1} exceeds its {2} of {3}", peer, limit[1],
    peer[limit[1]]) %>
}

<%     end %>
<%   end %>
<% end %>
<%= include("templates/conform/connections.java.tpl", { lookups = {
  { name = "operationsOf", type = "String", class = "Protocol", values = "operations" },
  { name = "protocolsOf", type = "Element", class = "Peer", values = "protocols" },
  { name = "knownTo", type = "Element", class = "Peer", values = "knows" } } }) %>

private static List<Element> peersOf(Element protocol) {
  return select(Element.ALL, peer -> protocolsOf(peer).contains(protocol));
}

private static boolean isSuper(Element peer) {
  return peer.kind.equals("SuperPeer");
}

/** Whether a class can come by an instance of a type: by a field, a parameter, a cast, or a result. */
private static boolean canObtain(String name, String type) {
  Function<String, List<String>> typesIn = descriptor -> descriptorTypes(descriptor.replace("[", ""));
  // The constructor of a nested class takes the instance around it.
  Predicate<Member> takes = method -> !(method.name.equals("<init>") ? name : method.name).contains("$")
      && typesIn.apply(before(method.descriptor, ')')).contains(type);
  Predicate<Use> gets = use -> use.targetDescriptor != null && !use.kind.endsWith("write")
      && !use.targetMember.contains("$")
      && typesIn.apply(use.targetDescriptor.replaceFirst(".*\\)", "")).contains(type);
  return classFile(name).methods.stream().anyMatch(takes)
      || Reach.usesBy(name).stream().anyMatch(gets.or(use -> use.kind.equals("cast") && use.target.equals(type)));
}

/** The methods of a protocol that a peer may call on another. */
private static Set<String> calledMethods(Element peer, Element protocol) {
  Set<String> called = new HashSet<>();
  Predicate<Use> isCall = Calls.of(protocol, operationsOf(protocol));
  Reach.finds(isJudged(peer) ? codeOf(peer) : NONE, protocol::equals, use -> {
    if (!use.kind.equals("static-call") && isCall.test(use)) {
      boolean isOwn = isOwnedBy(use.target, peer) || lineageOf(use.source).contains(use.target);
      if (!(isOwn && use.kind.equals("call")) || Reach.isInterfaceType(use.target)
          || canObtain(use.source, use.target)) {
        called.add(use.targetMember);
      }
    }
    return false;
  });
  return called;
}

private static boolean callsOthers(Element peer, Element protocol) {
  return !isJudged(peer) || !isPresent(protocol) || !calledMethods(peer, protocol).isEmpty();
}

/** The operations that none of the peers calls, if each calls some. */
private static List<String> uncalled(Element protocol, List<Element> peers) {
  List<Set<String>> called = peers.stream().map(peer -> calledMethods(peer, protocol)).collect(Collectors.toList());
  Predicate<String> isCalled = name -> called.stream().anyMatch(names -> names.contains(name));
  return called.isEmpty() || called.stream().anyMatch(Set::isEmpty) ? NONE
      : select(operationsOf(protocol), name -> !members(protocol, "methods", name).isEmpty() && !isCalled.test(name));
}

private static List<String> undeclaredImplementers(Element protocol) {
  List<Element> peers = peersOf(protocol);
  Set<String> bases = Calls.supertypesOfAll(names(peers.stream().flatMap(peer -> codeOf(peer).stream())));
  Predicate<String> makesAPeer = type -> (bases.contains(type) || peers.isEmpty()) && protocol.standsFor(type)
      && (operationsOf(protocol).isEmpty() || Calls.hasMethodNamed(type, operationsOf(protocol)));
  String[] kinds = Stream.of(allMeans()).filter(kind -> !kind.equals("database")).toArray(String[]::new);
  Predicate<String> isStub = name -> owners(name).isEmpty()
      && Means.callsOut(Arrays.asList(name), part -> false, kinds);
  Predicate<String> isDeclared = name -> bases.contains(name)
      || owners(name).stream().anyMatch(owner -> peers.contains(owner) || owner.kind.equals("Protocol"));
  Set<String> implementers = new HashSet<>();
  for (String type : names(Stream.concat(typeNames(protocol).stream(), bases.stream()).filter(makesAPeer))) {
    for (String subtype : names(Stream.concat(Stream.of(type), subtypesOf(type).stream()))) {
      Reach.usesOf(subtype, "lambda").forEach(lambda -> implementers.add(lambda.source));
      if (!Reach.isAbstractType(subtype)) {
        implementers.add(subtype);
      }
    }
  }
  return select(code(), name -> implementers.contains(name) && !isDeclared.test(name) && !isStub.test(name));
}

private static List<String> undeclaredCalls(Element protocol) {
  List<Element> peers = peersOf(protocol);
  List<Reference> references = Element.ALL.stream().filter(it -> !it.kind.equals("Protocol") && !peers.contains(it))
      .flatMap(peer -> graph().arc(peer, protocol).stream()).collect(Collectors.toList());
  Predicate<Use> isCall = Calls.of(protocol, operationsOf(protocol)).and(use -> !use.kind.equals("static-call"));
  return peers.stream().anyMatch(peer -> isSuper(peer)) ? NONE : reportReferences(references, isCall);
}

/** A test of whether a use of a peer's code keeps to its protocols: to their methods, and the types that they name. */
private static Predicate<Use> withinProtocols(Element peer) {
  List<Element> protocols = protocolsOf(peer);
  Set<String> passed = protocols.stream().flatMap(protocol -> references(codeOf(protocol), target -> true).stream())
      .map(it -> it.target).filter(type -> protocols.stream().noneMatch(protocol -> isSubtype(type, protocol)))
      .collect(Collectors.toSet());
  Predicate<Use> isCall = protocols.stream().map(protocol -> Calls.of(protocol, null))
      .reduce(use -> false, Predicate::or);
  return use -> passed.contains(use.target) || (isSuper(peer) || !Calls.isRequest(use)
      ? !isAccess(use) : isCall.test(use));
}

private static List<String> bypasses(Element peer) {
  Predicate<Use> isInherited = use -> Stream.of(use.source, use.source.replaceFirst("\\$.*", ""))
      .anyMatch(name -> supertypesOf(name).contains(use.target));
  Predicate<Element> isKnown = other -> isSuper(other) || knownTo(peer).contains(other);
  Predicate<Element> hasProtocols = other -> protocolsOf(other).stream().allMatch(it -> isPresent(it));
  return names(select(graph().successors(peer), isKnown.and(hasProtocols)).stream().flatMap(other ->
      reportReferences(graph().arc(peer, other), withinProtocols(other).or(isInherited).negate()).stream()));
}

/** The peers that a peer knows, and the super-peers that its code refers to. */
private static Set<Element> acquaintances(Element peer) {
  return Stream.concat(knownTo(peer).stream(), graph().successors(peer).stream().filter(other -> isSuper(other)))
      .collect(Collectors.toSet());
}

private static List<Element> knowers(Element peer) {
  return select(Element.ALL, other -> !other.kind.equals("Protocol") && acquaintances(other).contains(peer));
}
