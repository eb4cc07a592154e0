<% local handlers, stated = require("viewpoints.publish-subscribe.handlers"), view.settings.handlerAnnotation %>
<% local subscribers = require("viewpoints.publish-subscribe.subscribers") %>
<% local distributor = require("viewpoints.publish-subscribe.events").distributor %>
<%= operations("Distributor") %>
<% if stated then %>
@Test
public void <%= method("handler annotation exists") %>() {
  <%= holds("handler", "isHandlerAnnotationKnown()", "handlerAnnotation {1} matches no annotation", stated) %>
}

<% end %>
<% for _, component in ipairs(view:all("Component")) do %>
<%   for _, event in ipairs(component.subscribes) do %>
@Test
public void <%= method(component, "handles", event) %>() {
  <%= exists(component) %>
  <%= exists(event) %>
  <%= holds("handler", "handles({1}, {2})", "{1} has no handler for {2}", component, event) %>
}

<%   end %>
<%   for _, event in ipairs(component.publishes) do %>
@Test
public void <%= method(component, "creates", event) %>() {
  <%= holds("creation", "creates({1}, {2})", "{1} never creates {2}", component, event) %>
}

<%   end %>
<%   if #component.publishes > 0 then %>
<%     local bus = distributor(view, component) %>
@Test
public void <%= method(component, "calls", bus) %>() {
  <%= holds("call", "publishesThrough({1}, {2})", "{1} never publishes through {2}", component, bus) %>
}

<%   end %>
@Test
public void <%= method(component, "handles nothing else") %>() {
  <%= none("undeclared-handler", "undeclaredHandlers({1})", "{1} does not subscribe to this", component) %>
}

@Test
public void <%= method(component, "publishes nothing else") %>() {
  <%= none("undeclared-publisher", "undeclaredPublications({1})", "{1} does not publish this", component) %>
}

<% end %>
<% if not view.settings.complete then %>
@Test
public void <%= method("every handler is in a component") %>() {
  <%= none("undeclared-handler", "strayHandlers()", "this handler belongs to no component") %>
}

@Test
public void <%= method("every publisher is in a component") %>() {
  <%= none("undeclared-publisher", "strayCreations()", "only components may publish events") %>
}

<% end %>
<%= references("coupling") %>

/** What the view says. */
private static final class Attachments {
  static final boolean IS_COMPLETE = <%= java(view.settings.complete) %>;
  static final Map<Element, String[]> OPERATIONS = new LinkedHashMap<>();
  static final Map<Element, Element> DISTRIBUTOR = new LinkedHashMap<>();
  static final Map<Element, List<Element>> PUBLISHED = new HashMap<>();
  static final Map<Element, List<Element>> SUBSCRIBED = new HashMap<>();

  static {
<% for _, bus in ipairs(view:all("Distributor")) do %>
    OPERATIONS.put(<%= java(bus) %>, new String[] {<%= java(bus.operations) %>});
<% end %>
<% for _, component in ipairs(view:all("Component")) do %>
    DISTRIBUTOR.put(<%= java({ component, distributor(view, component) }) %>);
    PUBLISHED.put(<%= java(component) %>, Arrays.asList(<%= java(component.publishes) %>));
    SUBSCRIBED.put(<%= java(component) %>, Arrays.asList(<%= java(component.subscribes) %>));
<% end %>
  }
}

private static List<Element> ofKind(String kind, Collection<Element> elements) {
  return select(elements, element -> element.kind.equals(kind));
}

/** What lies inside an event's class belongs to it, but its enums and its builder are not events. */
private static boolean isEventClass(Element event, String name) {
  boolean isEnum = classFile(name) != null && (classFile(name).flags & 0x4000) != 0;
  return !name.contains("$") ? event.standsFor(name)
      : !isAnonymous(name) && !name.matches(".*\\$\\w*Builder") && (!isEnum || event.standsFor(name));
}

/** The events that an instance of the class is, nearest first. */
private static List<Element> eventsOf(String name) {
  return once("events of " + name, () -> lineageOf(name).stream()
      .flatMap(type -> ofKind("Event", owners(type)).stream().filter(event -> isEventClass(event, type)))
      .distinct().collect(Collectors.toList()));
}

/** The events that have the class as a proper supertype. */
private static List<Element> eventsBelow(String name) {
  return once("events below " + name, () -> select(ofKind("Event", Element.ALL), event -> isPresent(event)
      && (name.equals("java.lang.Object") || classesOf(event).stream()
          .anyMatch(type -> supertypesOf(type).contains(name)))));
}

private static final class Handler {
  final String source;
  final String member;
  final String type;
  /** A method is "annotated", of a "listener" or "plain". A lambda is "subscribed", or just a "lambda". */
  String sign;

  Handler(String source, String member, String type, String sign) {
    this.source = source;
    this.member = member;
    this.type = type;
    this.sign = sign;
  }

  boolean isDeclared() {
    return !sign.matches("plain|lambda");
  }

  /** Not any method that takes an Object is a handler. */
  List<Element> received() {
    boolean isGeneral = !isDeclared() && type.startsWith("java.");
    return Stream.concat(eventsOf(type).stream(), eventsBelow(type).stream().filter(event -> !isGeneral))
        .distinct().collect(Collectors.toList());
  }

  String handling(Element event) {
    return sourceName(source) + sourceMember(member) + " handles " + event;
  }
}

/** What may be a handler in a body of code. */
private static final class Handlers {
  final List<Handler> found = new ArrayList<>();

  Handlers(List<String> classes) {
    for (String name : classes) {
      addMethods(name);
      addUnreadListeners(name);
      judgedUnits(name).forEach(this::addLambdas);
    }
  }

  private static boolean isListener(String name) {
    return simpleNameOf(name).matches(<%= java(".*(" .. handlers.LISTENER_WORDS:join("|") .. ").*") %>);
  }

  static boolean isMark(String name) {
    return Stream.of(<%= java(handlers.patterns(view.settings)) %>).anyMatch(it -> isAnnotationLike(name, it));
  }

  /** The classes in `value` or `classes`, of the annotation and of the one for handlers that it is composed of. */
  private static List<String> namedClasses(AnnotationInfo mark) {
    Stream<AnnotationInfo> further = classFile(mark.type) == null ? Stream.empty()
        : classFile(mark.type).annotations.stream().filter(meta -> isMark(meta.type));
    List<String> values = names(Stream.concat(Stream.of(mark), further)
        .flatMap(source -> Stream.concat(source.list("value").stream(), source.list("classes").stream())));
    return select(values, it -> it.matches("[\\p{L}\\d_$.]+") && (classFile(it) != null || !eventsOf(it).isEmpty()));
  }

  /** A type variable that nothing binds tells of no event. */
  private static List<String> classOf(JavaType type) {
    boolean isEnvelope = type.name.equals(<%= java(handlers.ENVELOPE) %>) && !type.arguments.isEmpty();
    JavaType content = isEnvelope ? type.arguments.get(0) : type;
    JavaType bound = content.upper == null ? content : content.upper;
    return bound.is("class") ? Collections.singletonList(bound.name) : NONE;
  }

  private static List<String> outsideJdk(List<String> names) {
    return select(names, name -> !name.startsWith("java."));
  }

  private static List<String> taken(TypedMethod method) {
    return names(method.parameters.stream().flatMap(type -> classOf(type).stream()));
  }

  private List<Handler> add(String source, String member, List<String> types, String sign) {
    List<Handler> made = types.stream().map(it -> new Handler(source, member, it, sign)).collect(Collectors.toList());
    found.addAll(made);
    return made;
  }

  /** The classes that its annotations, or those of what it overrides, make a method handle; null without any. */
  private static List<String> byAnnotation(TypedMethod method) {
    for (Member member : method.declarations) {
      for (int index = 0; index < Math.min(member.parameterAnnotations.size(), method.parameters.size()); index++) {
        if (member.parameterAnnotations.get(index).stream().anyMatch(it -> isMark(it.type))) {
          return classOf(method.parameters.get(index));
        }
      }
      for (AnnotationInfo mark : select(member.annotations, it -> isMark(it.type))) {
        // Beside the event, a handler may take such things as headers.
        List<String> taken = method.parameters.size() == 1 ? taken(method) : outsideJdk(taken(method));
        return namedClasses(mark).isEmpty() ? taken : namedClasses(mark);
      }
    }
    return null;
  }

  private void addMethods(String type) {
    Predicate<Member> isSearched = it -> !it.owner.startsWith("java.") || isListener(it.owner);
    for (TypedMethod method : typedMethods(someInstance(type), isSearched)) {
      Member member = method.member;
      List<String> overridden = names(method.declarations.stream().skip(1).map(it -> it.owner));
      boolean isPlain = method.parameters.size() == 1 && !Modifier.isPrivate(member.flags);
      if (byAnnotation(method) != null) {
        add(type, member.name, byAnnotation(method), "annotated");
      } else if (isPlain && overridden.stream().anyMatch(Handlers::isListener) && !Modifier.isAbstract(member.flags)) {
        add(type, member.name, outsideJdk(taken(method)), "listener");
      } else if (isPlain
          && method.declarations.stream().allMatch(it -> ofKind("Distributor", owners(it.owner)).isEmpty())) {
        add(type, member.name, taken(method), "plain");
      }
    }
  }

  /** A listener's interface that was not given still shows its type arguments. */
  private void addUnreadListeners(String type) {
    for (JavaType parent : genericLineage(someInstance(type)).values()) {
      if (isListener(parent.name) && classFile(parent.name) == null && !parent.arguments.isEmpty()) {
        add(type, null, classOf(parent.arguments.get(0)), "listener");
      }
    }
  }

  /** What a lambda captures comes before its parameters, so one without parameters takes no event. */
  private static boolean takesNothing(String type) {
    return members(type, "methods").stream().filter(it -> Modifier.isAbstract(it.flags)).limit(1)
        .anyMatch(it -> it.descriptor.startsWith("()"));
  }

  private static boolean isSubscription(Use use) {
    return isCall(use) && Attachments.OPERATIONS.entrySet().stream()
        .anyMatch(bus -> isA(use.target, bus.getKey()) && !Arrays.asList(bus.getValue()).contains(use.targetMember));
  }

  /** A lambda shows as a use of its interface and then one of its body. It is taken to be handed to the next call. */
  private void addLambdas(Unit unit) {
    String shape = null;
    List<Handler> pending = new ArrayList<>();
    for (Use use : unit.uses()) {
      if (use.kind.equals("lambda")) {
        shape = use.member == null ? null : use.target;
      } else if (use.kind.equals("method-reference") && shape != null && !use.target.startsWith("java.lang.invoke.")) {
        List<String> types = takesNothing(shape) ? NONE : parametersIn(use.targetDescriptor);
        List<String> last = outsideJdk(types.subList(Math.max(0, types.size() - 1), types.size()));
        pending = add(use.source, use.member, last, isListener(shape) ? "subscribed" : "lambda");
        shape = null;
      } else if (!pending.isEmpty() && use.kind.endsWith("call")) {
        pending.forEach(handler -> handler.sign = isSubscription(use) ? "subscribed" : handler.sign);
        pending = new ArrayList<>();
      }
    }
  }
}

private static List<Handler> possibleHandlers(Element component) {
  return once("handlers of " + component, () -> new Handlers(codeOf(component)).found);
}

/** Whether its handlers have to be declared, because it is known to ask that, or some subscriber has annotated one. */
private static boolean isSelective(Element bus) {
  return once("selective " + bus, () -> Stream.of(<%= java(subscribers.SELECTIVE) %>).anyMatch(bus::matches)
      || select(Attachments.DISTRIBUTOR.keySet(), it -> Attachments.DISTRIBUTOR.get(it) == bus).stream()
          .anyMatch(component -> possibleHandlers(component).stream().anyMatch(it -> it.sign.equals("annotated")
              && !Collections.disjoint(it.received(), Attachments.SUBSCRIBED.get(component)))));
}

private static List<Handler> handlersOf(Element component) {
<% if stated then %>
  return select(possibleHandlers(component), Handler::isDeclared);
<% else %>
  return select(possibleHandlers(component),
      handler -> handler.isDeclared() || !isSelective(Attachments.DISTRIBUTOR.get(component)));
<% end %>
}

private static boolean isHandlerAnnotationKnown() {
<% if stated then %>
  return isKnownAnnotation(<%= java(stated) %>, (name, pattern) -> Handlers.isMark(name));
<% else %>
  return true;
<% end %>
}

private static boolean handles(Element component, Element event) {
  return !isHandlerAnnotationKnown() || !areGiven(component) || !isPresent(event)
      || handlersOf(component).stream().anyMatch(handler -> handler.received().contains(event));
}

private static List<String> undeclaredHandlers(Element component) {
  List<Element> subscribed = Attachments.SUBSCRIBED.get(component);
  List<String> found = new ArrayList<>();
  for (Handler handler : select(handlersOf(component), it -> !it.sign.equals("lambda"))) {
    List<Element> own = eventsOf(handler.type);
    // A publisher may well pass its events around by their supertype.
    List<Element> taken = !own.isEmpty() ? own.subList(0, 1) : select(handler.received(),
        event -> !(handler.sign.equals("plain") && Attachments.PUBLISHED.get(component).contains(event)));
    select(taken, event -> !subscribed.contains(event) && Collections.disjoint(own, subscribed))
        .forEach(event -> found.add(handler.handling(event)));
  }
  return isJudged(component) && isHandlerAnnotationKnown() ? names(found.stream()) : NONE;
}

/** A class that a component extends is part of that one. */
private static List<String> outsideComponents() {
  Set<String> inherited = ofKind("Component", Element.ALL).stream().flatMap(component -> codeOf(component).stream())
      .flatMap(name -> supertypesOf(name).stream()).collect(Collectors.toSet());
  return select(code(), name -> owners(name).isEmpty() && !inherited.contains(name));
}

private static boolean knowsSubscriber(String name, Element event) {
  return Attachments.SUBSCRIBED.entrySet().stream()
      .anyMatch(it -> it.getValue().contains(event) && !referencesTo(Arrays.asList(name), it.getKey()).isEmpty());
}

/** A class that knows a subscriber may subscribe for it. */
private static List<String> strayHandlers() {
  return names(new Handlers(isHandlerAnnotationKnown() ? outsideComponents() : NONE).found.stream()
      .filter(Handler::isDeclared).flatMap(handler -> eventsOf(handler.type).stream()
          .filter(event -> !(handler.sign.equals("subscribed") && knowsSubscriber(handler.source, event)))
          .map(handler::handling)));
}

private static boolean isPublication(Use use, Collection<Element> buses) {
  return buses.stream().anyMatch(bus -> isCall(use, Attachments.OPERATIONS.get(bus)) && isA(use.target, bus));
}

/** Spring publishes what a listener returns. */
private static boolean returnsEvent(Member method) {
  return !method.descriptor.endsWith(")V")
      && Stream.of(<%= java(handlers.OF_SPRING) %>).anyMatch(name -> isAnnotated(method, name));
}

/** Whether one of the methods publishes, itself or through code that lies in no other component. */
private static boolean sends(Element component, List<Member> methods, Collection<Element> buses) {
  List<Member> bodies = select(methods, it -> !Modifier.isAbstract(it.flags));
  Predicate<Use> isForeign = use -> !ofKind("Component", owners(use.target)).isEmpty()
      && !owners(use.target).contains(component);
  return methods.stream().anyMatch(method -> returnsEvent(method))
      || usesReached(bodies, isForeign.or(use -> isPublication(use, buses))).stream()
          .anyMatch(use -> isPublication(use, buses));
}

private static boolean publishesThrough(Element component, Element bus) {
  return !isJudged(component) || !isPresent(bus)
      || codeOf(component).stream().anyMatch(name -> sends(component, classFile(name).methods, Arrays.asList(bus)));
}

/** Where code comes by an event: by a constructor, a factory or a builder, or as a constant. */
private static final class Creation {
  final Use use;
  final List<Element> events;
  /** It is surely made here. A constant, or what a method without a body returns, need not be. */
  final boolean isNew;

  Creation(Use use, String type, boolean isNew) {
    this.use = use;
    this.events = eventsOf(type);
    this.isNew = isNew;
  }

  /** Whether the method also publishes. */
  boolean isSent(Element component) {
    List<Member> methods = select(classFile(use.source).methods, method -> method.name.equals(use.member));
    return sends(component, methods, Attachments.OPERATIONS.keySet());
  }

  static Stream<Creation> by(Use use) {
    if (use.kind.equals("new") || (use.kind.equals("method-reference") && "<init>".equals(use.targetMember))) {
      return Stream.of(new Creation(use, use.target, true));
    } else if (!use.kind.equals("static-read") && !isCall(use)) {
      return Stream.empty();
    }
    String result = resultIn(use.targetDescriptor);
    boolean isAbove = !result.startsWith("java.") && !eventsBelow(result).isEmpty();
    if (result.endsWith("]") || (eventsOf(result).isEmpty() && !isAbove)) {
      return Stream.empty();
    }
    return isCall(use) ? byCall(use, result) : Stream.of(new Creation(use, result, false));
  }

  /** A component that makes an event answers for that itself. */
  private static Stream<Creation> byCall(Use use, String result) {
    Member method = memberOf(use);
    List<String> made = method == null ? NONE : once("made by " + method + method.descriptor, () -> names(
        usesReached(Arrays.asList(method), it -> "<init>".equals(it.targetMember) && !eventsOf(it.target).isEmpty())
            .stream()
            .filter(it -> lineageOf(it.target).contains(result) && ofKind("Component", owners(it.source)).isEmpty())
            .map(it -> it.target)));
    if (!made.isEmpty()) {
      return made.stream().map(type -> new Creation(use, type, true));
    }
    boolean hasBody = method != null && !judgedUnits(method.owner).isEmpty() && !Modifier.isAbstract(method.flags);
    boolean isOwnFactory = use.target.equals(result) && !use.kind.equals("call");
    boolean isNew = !hasBody && (isOwnFactory || use.targetMember.equals("build"));
    return isOwnFactory || !hasBody ? Stream.of(new Creation(use, result, isNew)) : Stream.empty();
  }
}

private static Stream<Creation> creationsIn(List<String> classes) {
  return classes.stream().flatMap(name -> judgedUnits(name).stream()).flatMap(unit -> unit.uses().stream())
      .flatMap(Creation::by).filter(made -> !made.events.isEmpty());
}

private static boolean creates(Element component, Element event) {
  return !isJudged(component) || !isPresent(event) || creationsIn(codeOf(component))
      .anyMatch(made -> made.events.contains(event));
}

private static boolean namesEvent(String name) {
  return classFile(name).targets.stream()
      .anyMatch(it -> !eventsOf(it).isEmpty() || (!it.startsWith("java.") && !eventsBelow(it).isEmpty()));
}

/** What is wrong with the calls of a distributor's `operations` in a method that comes by no event of the view. */
private static List<Use> otherPublications(Element component, List<Use> method) {
  List<Element> buses = select(Attachments.OPERATIONS.keySet(), bus -> Attachments.OPERATIONS.get(bus).length > 0);
  List<Use> found = new ArrayList<>();
  for (Use call : select(method, use -> isPublication(use, buses))) {
    Use previous = method.get(Math.max(0, method.indexOf(call) - 1));
    boolean isNew = previous.targetMember.equals("<init>");
    boolean isSilent = Attachments.PUBLISHED.get(component).isEmpty();
    if (isNew ? Attachments.IS_COMPLETE : isSilent && namesEvent(call.source)) {
      found.add(isNew ? previous : call);
    }
  }
  return found;
}

private static List<String> undeclaredPublications(Element component) {
  List<Use> found = new ArrayList<>();
  for (String name : isJudged(component) ? codeOf(component) : NONE) {
    List<Creation> made = creationsIn(Arrays.asList(name)).collect(Collectors.toList());
    select(made, it -> Collections.disjoint(it.events, Attachments.PUBLISHED.get(component))
        && (it.isNew || it.isSent(component))).forEach(it -> found.add(it.use));
    touchesOf(name).forEach((method, uses) -> {
      if (made.stream().noneMatch(it -> method.equals(it.use.member))) {
        found.addAll(otherPublications(component, uses));
      }
    });
  }
  return reportUses(found);
}

private static List<String> strayCreations() {
  return reportUses(creationsIn(outsideComponents()).filter(made -> made.isSent(null)).map(made -> made.use)
      .collect(Collectors.toList()));
}
