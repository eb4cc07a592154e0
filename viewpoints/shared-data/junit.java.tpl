<% local access = require("viewpoints.shared-data.access") %>
<% local function store(repository) %>
<%   return #repository.writes > 0 and "new Store({2}, {3})" or "new Store({2})" %>
<% end %>
<% for _, accessor in ipairs(view:all("DataAccessor")) do %>
<%   local only_read = access.only_read_by(accessor) %>
<%   for _, attachment in ipairs(accessor.attachments) do %>
<%     local name, repository = attachment.method or attachment.name, attachment.repository %>
@Test
public void <%= method(accessor, "has", attachment) %>() {
  <%= exists(accessor) %>
  <%= holds("attachment", "hasMethod({1}, {2})", "{1} has no method {2}", accessor, name) %>
}

<%     if is_mapped(repository) then %>
@Test
public void <%= method(accessor, attachment, "reaches", repository) %>() {
  <%= holds("reach", store(repository) .. ".isReachedBy({1}, {4}, {5})",
    access.is_read(attachment) and "{4} of {1} never reaches {2}" or "{4} of {1} never writes to {2}",
    accessor, repository, repository.writes, name, not access.is_read(attachment)) %>
}

<%       if access.is_read(attachment) then %>
@Test
public void <%= method(accessor, attachment, "only reads", repository) %>() {
  <%= none("read-only", store(repository) .. ".writesReachedBy({1}, {4})", "{4} of {1} writes to {2}",
    accessor, repository, repository.writes, name) %>
}

<%       end %>
<%     end %>
<%   end %>
<%   for _, repository in ipairs(only_read:select(is_mapped)) do %>
@Test
public void <%= method(accessor, "only reads", repository) %>() {
  <%= none("read-only", store(repository) .. ".writesOf({1})", "{1} only reads {2}", accessor, repository,
    repository.writes) %>
}

<%   end %>
<% end %>
<% for _, repository in ipairs(view:all("Repository")) do %>
<%   if #repository.writes > 0 and on("write-operation") then %>
@Test
public void <%= method(repository, "has its writes") %>() {
<%     if is_mapped(repository) then %>
  <%= none("write-operation", "new Store({1}, {2}).missingWrites()", "{1} has no such method", repository,
    repository.writes) %>
<%     else %>
  unchecked(<%= java({ repository,
      ("the `writes` of %s cannot be checked without a mapping to code"):format(repository) }) %>);
<%     end %>
}

<%   end %>
<%   if is_mapped(repository) then %>
<%     local accessors = access.accessors(repository) %>
@Test
public void <%= method(repository, "is touched only by its accessors") %>() {
  <%= none("non-accessor", "new Store({1}).touchesBeyond({2})", "only its accessors may touch {1}",
    repository, accessors:including(repository)) %>
}

<%   end %>
<% end %>
/** Which uses touch a repository, and which of those write. */
private static final class Store {
  private final Element repository;
  private final List<String> writes;
  /** The supertypes in the code that nothing but the repository implements. */
  private final List<String> facades;

  Store(Element repository, String... writes) {
    this.repository = repository;
    this.writes = Arrays.asList(writes);
    this.facades = names(typeNames(repository).stream().flatMap(name -> supertypesOf(name).stream())
        .filter(this::isFacade));
  }

  private boolean isFacade(String name) {
    return !judgedUnits(name).isEmpty() && Modifier.isAbstract(classFile(name).flags) && owners(name).isEmpty()
        && !concreteSubtypes(name).isEmpty() && concreteSubtypes(name).stream().allMatch(it -> isA(it, repository));
  }

  private boolean touches(Use use) {
    List<Element> owners = owners(use.target);
    if (repository.matches(use.target)) {
      return owners.isEmpty() || owners.contains(repository);
    } else if (use.targetMember == null || use.targetMember.equals("<init>")
        || owners.stream().anyMatch(owner -> owner.kind.equals("Repository"))) {
      return false;
    } else if (!isSubtype(use.target, repository)) {
      return facades.contains(use.target);
    }
    // An accessor that extends the repository has members of its own too.
    Member member = owners.isEmpty() ? null : memberOf(use);
    return member == null || !(member.owner.equals("java.lang.Object") || isOwnedBy(member.owner, owners.get(0)));
  }

  private List<Use> touchesBy(List<String> sources) {
    List<Reference> near = references(sources, name -> repository.matches(name) || facades.contains(name)
        || isSubtype(name, repository));
    // A class that inherits from the repository names itself when it calls what it inherits.
    select(sources, name -> isSubtype(name, repository))
        .forEach(name -> judgedUnits(name).forEach(unit -> near.add(new Reference(unit, name))));
    return select(usesIn(near), this::touches);
  }

  private boolean isListed(Use use) {
    return isCall(use) && writes.stream().anyMatch(it -> isNamed(it, use.targetMember));
  }

  /** It calls one of the `writes` or a method that leads to one, or sets or refills a field. */
  private boolean isWrite(Use use) {
    if (!isCall(use)) {
      return use.kind.endsWith("write") || (use.kind.endsWith("read") && Changes.refills(use));
    }
    return isListed(use) || (memberOf(use) != null
        && !usesReached(Arrays.asList(memberOf(use)), it -> isListed(it) && touches(it)).isEmpty());
  }

  private boolean realizesRepository(String name) {
    return supertypesOf(name).stream().anyMatch(parent -> repository.standsFor(parent)
        && (classFile(parent) == null || Modifier.isAbstract(classFile(parent).flags)));
  }

  /** Making a repository and handing it to an accessor is no access, and neither is implementing it. */
  List<String> touchesBeyond(Element... allowed) {
    List<String> others = select(judged(), name -> !isOwnedBy(name, allowed)
        && !(owners(name).isEmpty() && (realizesRepository(name) || realizesRepository(name.replaceAll("\\$.*", "")))));
    return reportUses(select(touchesBy(others), use -> !use.kind.matches("new|descriptor|local-variable")
        && (use.targetMember == null ? !isWiring(use.source, allowed) : !use.targetMember.equals("<init>"))));
  }

  private boolean isWiring(String name, Element[] parts) {
    return judgedUnits(name).stream().flatMap(unit -> unit.uses().stream())
        .anyMatch(use -> use.kind.equals("new") && (isA(use.target, repository) || isOwnedBy(use.target, parts)));
  }

  /** The patterns that match no method that the repository has, or that the code calls on it. */
  private List<String> unknownWrites() {
    Set<String> names = new HashSet<>();
    classesOf(repository).forEach(type -> members(type, "methods").forEach(method -> names.add(method.name)));
    select(touchesBy(judged()), use -> isCall(use)).forEach(use -> names.add(use.targetMember));
    return select(writes, pattern -> names.stream().noneMatch(name -> isNamed(pattern, name)));
  }

  List<String> missingWrites() {
    List<String> unknown = isPresent(repository) ? unknownWrites() : NONE;
    List<String> types = classesOf(repository);
    if (!unknown.isEmpty() && (types.isEmpty() || types.stream().anyMatch(name -> unreadSupertype(name) != null))) {
      unchecked(repository, "whether " + repository + " has " + unknown + " depends on classes that were not given");
    }
    return unknown;
  }

  private List<Member> bodiesOf(Element accessor, String method) {
    return isJudged(accessor) && isPresent(repository) ? members(accessor, "methods", method) : Collections.emptyList();
  }

  /** Only a sound list of writes tells that all the rest are reads. */
  boolean isReachedBy(Element accessor, String method, boolean mustWrite) {
    List<Use> uses = usesReached(bodiesOf(accessor, method), this::touches);
    return uses.isEmpty() ? bodiesOf(accessor, method).stream().allMatch(it -> Modifier.isAbstract(it.flags))
        : !mustWrite || writes.isEmpty() || uses.stream().anyMatch(this::isWrite) || !unknownWrites().isEmpty();
  }

  List<String> writesReachedBy(Element accessor, String method) {
    return reportUses(select(usesReached(bodiesOf(accessor, method), this::touches), this::isWrite));
  }

  List<String> writesOf(Element accessor) {
    return reportUses(select(touchesBy(isJudged(accessor) ? codeOf(accessor) : NONE), this::isWrite));
  }
}
