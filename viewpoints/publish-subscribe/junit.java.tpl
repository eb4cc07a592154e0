<% local handlers, stated = require("viewpoints.publish-subscribe.handlers"), view.settings.handlerAnnotation %>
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
<%     local bus = component.distributor or view:all("Distributor")[1] %>
@Test
public void <%= method(component, "calls", bus) %>() {
  <%= holds("call", "!isJudged({1}) || !isPresent({2}) || calls({1}, {2}, new String[] {{3}})",
    "{1} never publishes through {2}", component, bus, bus.operations) %>
}

<%   end %>
@Test
public void <%= method(component, "handles nothing else") %>() {
  <%= none("undeclared-handler", "undeclaredHandlers({1}, Arrays.<Element>asList({2}), Arrays.<Element>asList({3}))",
    "{1} does not subscribe to this", component, component.subscribes, component.publishes) %>
}

@Test
public void <%= method(component, "publishes nothing else") %>() {
  <%= none("undeclared-publisher", "undeclaredCreations({1}, Arrays.<Element>asList({2}))", "{1} does not publish this",
    component, component.publishes) %>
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

/** The distributors, with their methods that publish. If none is named, any does. */
private static Map<Element, String[]> distributors() {
  Map<Element, String[]> all = new LinkedHashMap<>();
<% for _, bus in ipairs(view:all("Distributor")) do %>
  all.put(<%= java(bus) %>, new String[] {<%= java(bus.operations) %>});
<% end %>
  return all;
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

/** The `sign` is "declared" by an annotation or an interface, the "shape" of one parameter, or just a "lambda". */
private static final class Handler {
  final String name;
  final String type;
  String sign;
  /** The annotation that would settle whether it is one, had it been given. */
  String unread;

  Handler(String name, String type, String sign) {
    this.name = name;
    this.type = type;
    this.sign = sign;
  }

  /** Not any method that takes an Object is a handler. */
  List<Element> received() {
    boolean isGeneral = !sign.equals("declared") && type.startsWith("java.");
    return Stream.concat(eventsOf(type).stream(), eventsBelow(type).stream().filter(event -> !isGeneral))
        .distinct().collect(Collectors.toList());
  }
}

private static final class Handlers {
  static final boolean IS_STATED = <%= java(stated ~= nil) %>;
  static final List<String> PATTERNS = Arrays.asList(<%= java(stated or handlers.USUAL) %>);
  /** Spring composes these of its EventListener, which is known even if its jars are not given. */
  static final List<String> COMPOSED = Arrays.asList(<%= java(handlers.COMPOSED) %>);
  final List<Handler> found = new ArrayList<>();

  Handlers(List<String> classes) {
    for (String name : classes) {
      addMethods(name);
      addUnreadListeners(name);
      judgedUnits(name).forEach(this::addLambdas);
    }
    found.removeIf(handler -> IS_STATED && handler.sign.equals("lambda"));
  }

  static boolean isListener(String name) {
    return simpleNameOf(name).matches(".*(Listener|Handler|Subscriber|Observer).*");
  }

  /** An annotation, and those that it is composed of. */
  static List<String> composition(String name) {
    List<String> queue = new ArrayList<>(Collections.singleton(name));
    for (int next = 0; next < queue.size(); next++) {
      ClassFile file = classFile(queue.get(next));
      List<String> known = COMPOSED.contains(queue.get(next)) ? Arrays.asList(<%= java(handlers.EVENT_LISTENER) %>)
          : NONE;
      queue.addAll(select(file == null ? known : names(file.annotations.stream().map(it -> it.type)),
          it -> !queue.contains(it)));
    }
    return queue;
  }

  static boolean marksHandlers(String name) {
    return once("marks handlers " + name, () -> composition(name).stream()
        .anyMatch(each -> PATTERNS.stream().anyMatch(pattern -> isAnnotationLike(each, pattern))));
  }

  private static boolean mayMarkHandlers(String name) {
    return IS_STATED && classFile(name) == null && !COMPOSED.contains(name)
        && (isListener(name) || simpleNameOf(name).matches(".*(Event|Subscribe|Observes|Consume).*"));
  }

  /** The classes in `value` or `classes`, of the annotation or else of those that make it mark handlers. */
  private static List<String> namedClasses(AnnotationInfo annotation) {
    Stream<AnnotationInfo> further = composition(annotation.type).stream().filter(name -> classFile(name) != null)
        .flatMap(name -> classFile(name).annotations.stream()).filter(meta -> marksHandlers(meta.type));
    return Stream.concat(Stream.of(annotation), further)
        .map(source -> names(Stream.concat(source.list("value").stream(), source.list("classes").stream())))
        .map(values -> select(values, name -> name.matches("[\\p{L}\\d_$.]+")
            && (classFile(name) != null || !eventsOf(name).isEmpty())))
        .filter(named -> !named.isEmpty()).findFirst().orElse(NONE);
  }

  /** A type variable that nothing binds tells of no event. */
  private static List<String> classOf(JavaType type) {
    boolean isEnvelope = type.name.equals(<%= java(handlers.ENVELOPE) %>) && !type.arguments.isEmpty();
    JavaType content = isEnvelope ? type.arguments.get(0) : type;
    JavaType bound = content.upper == null ? content : content.upper;
    return bound.is("class") ? Collections.singletonList(bound.name) : NONE;
  }

  /** Beside the event, a handler may take such things as headers. */
  private static List<String> taken(TypedMethod method) {
    return names(method.parameters.stream().flatMap(type -> classOf(type).stream())
        .filter(name -> method.parameters.size() == 1 || !name.startsWith("java.")));
  }

  private List<Handler> add(String name, List<String> types, String sign) {
    List<Handler> made = types.stream().map(type -> new Handler(name, type, sign)).collect(Collectors.toList());
    found.addAll(made);
    return made;
  }

  /** The annotations that `wanted` accepts, on the method or on what it overrides, with what each makes it handle. */
  private static Map<String, List<String>> marks(TypedMethod method, Predicate<String> wanted) {
    Map<String, List<String>> marks = new LinkedHashMap<>();
    for (Member member : method.declarations) {
      for (int index = 0; index < Math.min(member.parameterAnnotations.size(), method.parameters.size()); index++) {
        for (AnnotationInfo annotation : select(member.parameterAnnotations.get(index), it -> wanted.test(it.type))) {
          marks.putIfAbsent(annotation.type, classOf(method.parameters.get(index)));
        }
      }
      for (AnnotationInfo annotation : select(member.annotations, it -> wanted.test(it.type))) {
        marks.putIfAbsent(annotation.type, namedClasses(annotation).isEmpty() ? taken(method)
            : namedClasses(annotation));
      }
    }
    return marks;
  }

  private void addMethods(String type) {
    for (TypedMethod method : typedMethods(someInstance(type), it -> !it.owner.startsWith("java.")
        || isListener(it.owner))) {
      String name = sourceName(type) + "." + method.member.name;
      Map<String, List<String>> sure = marks(method, Handlers::marksHandlers);
      Map<String, List<String>> marks = sure.isEmpty() ? marks(method, Handlers::mayMarkHandlers) : sure;
      String mark = marks.keySet().stream().findFirst().orElse(null);
      boolean isPlain = method.parameters.size() == 1 && !Modifier.isPrivate(method.member.flags);
      boolean overrides = method.declarations.stream().skip(1).anyMatch(it -> isListener(it.owner));
      if (!marks.getOrDefault(mark, NONE).isEmpty()) {
        add(name, marks.get(mark), "declared").forEach(handler -> handler.unread = sure.isEmpty() ? mark : null);
      } else if (isPlain && overrides && !Modifier.isAbstract(method.member.flags)) {
        add(name, select(taken(method), it -> !it.startsWith("java.")), "declared");
      } else if (isPlain && !IS_STATED
          && method.declarations.stream().allMatch(it -> ofKind("Distributor", owners(it.owner)).isEmpty())) {
        add(name, taken(method), "shape");
      }
    }
  }

  /** A listener's interface that was not given still shows its type arguments. */
  private void addUnreadListeners(String type) {
    for (JavaType parent : genericLineage(someInstance(type)).values()) {
      if (isListener(parent.name) && classFile(parent.name) == null && !parent.arguments.isEmpty()) {
        add(sourceName(type), classOf(parent.arguments.get(0)), "declared");
      }
    }
  }

  /** What a lambda captures comes before its parameters, so one without parameters takes no event. */
  private static boolean takesNothing(String type) {
    return members(type, "methods").stream().filter(it -> Modifier.isAbstract(it.flags)).limit(1)
        .anyMatch(it -> it.descriptor.startsWith("()"));
  }

  private static boolean isSubscription(Use use) {
    return isCall(use) && distributors().entrySet().stream()
        .anyMatch(bus -> isA(use.target, bus.getKey()) && !Arrays.asList(bus.getValue()).contains(use.targetMember));
  }

  private void addLambdas(Unit unit) {
    String shape = null;
    List<Handler> pending = new ArrayList<>();
    for (Use use : unit.uses()) {
      if (use.kind.equals("lambda")) {
        shape = use.member == null || use.target.equals("java.lang.String") ? null : use.target;
      } else if (use.kind.equals("method-reference") && shape != null && !use.target.startsWith("java.lang.invoke.")) {
        List<String> types = takesNothing(shape) ? NONE : parametersIn(use.targetDescriptor);
        List<String> last = select(types.subList(Math.max(0, types.size() - 1), types.size()),
            it -> !it.startsWith("java."));
        pending = add(sourceName(use.source) + sourceMember(use.member), last, isListener(shape) ? "declared"
            : "lambda");
        shape = null;
      } else if (!pending.isEmpty() && use.kind.endsWith("call")) {
        pending.forEach(handler -> handler.sign = isSubscription(use) ? "declared" : handler.sign);
        pending = new ArrayList<>();
      }
    }
  }
}

private static List<Handler> handlersOf(Element component) {
  return once("handlers of " + component, () -> new Handlers(codeOf(component)).found);
}

private static boolean isHandlerAnnotationKnown() {
  return !Handlers.IS_STATED
      || isKnownAnnotation(Handlers.PATTERNS.get(0), (name, pattern) -> Handlers.marksHandlers(name));
}

private static boolean handles(Element component, Element event) {
  if (!isHandlerAnnotationKnown() || !areGiven(component) || !isPresent(event)) {
    return true;
  }
  List<Handler> own = select(handlersOf(component), handler -> handler.received().contains(event));
  if (!own.isEmpty() && own.stream().allMatch(handler -> handler.unread != null)) {
    unchecked(component, "whether " + component + " handles " + event + " depends on @" + own.get(0).unread);
  }
  return !own.isEmpty();
}

private static List<String> spellHandlers(Map<Handler, List<Element>> undeclared, Element waivable) {
  List<String> offenders = new ArrayList<>();
  List<String> doubts = new ArrayList<>();
  undeclared.forEach((handler, events) -> events.forEach(event -> (handler.unread == null ? offenders : doubts).add(
      handler.name + (handler.unread == null ? " handles " : ", by @" + handler.unread + ", may handle ") + event)));
  return isHandlerAnnotationKnown() ? unlessInDoubt(offenders, doubts, waivable) : NONE;
}

/** A publisher may well pass its events around by their supertype. */
private static List<String> undeclaredHandlers(Element component, List<Element> subscribed, List<Element> published) {
  Map<Handler, List<Element>> undeclared = new LinkedHashMap<>();
  for (Handler handler : select(handlersOf(component), it -> isJudged(component) && !it.sign.equals("lambda"))) {
    List<Element> own = eventsOf(handler.type);
    if (Collections.disjoint(own, subscribed)) {
      undeclared.put(handler, !own.isEmpty() ? own.subList(0, 1) : select(handler.received(),
          event -> !subscribed.contains(event) && !(handler.sign.equals("shape") && published.contains(event))));
    }
  }
  return spellHandlers(undeclared, component);
}

/** A class that a component extends is part of that one. */
private static List<String> outsideComponents() {
  Set<String> inherited = ofKind("Component", Element.ALL).stream().flatMap(component -> codeOf(component).stream())
      .flatMap(name -> supertypesOf(name).stream()).collect(Collectors.toSet());
  return select(code(), name -> owners(name).isEmpty() && !inherited.contains(name));
}

private static List<String> strayHandlers() {
  List<Handler> strays = select(new Handlers(outsideComponents()).found, handler -> handler.sign.equals("declared"));
  return names(ofKind("Event", Element.ALL).stream().flatMap(event -> {
    Map<Handler, List<Element>> undeclared = new LinkedHashMap<>();
    strays.forEach(handler -> undeclared.put(handler, select(eventsOf(handler.type), event::equals)));
    return spellHandlers(undeclared, event).stream();
  }));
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

  /** Whether the method also publishes through a distributor. */
  boolean isSent() {
    return use.member != null && touchesOf(use.source).getOrDefault(use.member, Collections.emptyList()).stream()
        .anyMatch(call -> distributors().entrySet().stream().anyMatch(bus -> isCall(call, bus.getValue())
            && isA(call.target, bus.getKey())));
  }

  static Stream<Creation> by(Use use) {
    if (use.kind.equals("new") || (use.kind.equals("method-reference") && "<init>".equals(use.targetMember))) {
      return Stream.of(new Creation(use, use.target, true));
    } else if (!use.kind.equals("static-read") && !isCall(use)) {
      return Stream.empty();
    }
    List<String> types = descriptorTypes(use.targetDescriptor);
    String result = types.get(types.size() - 1);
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

private static List<String> undeclaredCreations(Element component, List<Element> published) {
  return reportUses(creationsIn(isJudged(component) ? codeOf(component) : NONE)
      .filter(made -> Collections.disjoint(made.events, published) && (made.isNew || made.isSent()))
      .map(made -> made.use).collect(Collectors.toList()));
}

private static List<String> strayCreations() {
  return reportUses(creationsIn(outsideComponents()).filter(Creation::isSent).map(made -> made.use)
      .collect(Collectors.toList()));
}
