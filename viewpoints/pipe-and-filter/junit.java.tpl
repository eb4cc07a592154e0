<% local stated = require("viewpoints.pipe-and-filter.stated") %>
<% local types = require("weft.viewpoints.types") %>
<% local is_output = require("viewpoints.pipe-and-filter.flow").is_output %>
<% local ports, pipes = view:all("Port"), view:all("Pipe") %>
<% for number, port in ipairs(ports) do %>
<%   local filter, name = port:eContainer(), port.method or port.name %>
@Test
public void <%= method(filter, "has", port) %>() {
  <%= exists(filter) %>
  <%= holds("port", '!areGiven({1}) || !members({1}, "methods", {2}).isEmpty()', "{1} has no method {2}", filter,
    name) %>
}

<%   if on("port-type") and stated.of(port) then %>
@Test
public void <%= method(filter, port, "has its type") %>() {
  <%= none("port-type", "flow().ports.get({4}).offences({5})", "{2} of {1} is not for {3}", filter, port,
    port.type, number - 1, view:waives(port)) %>
}

<%   end %>
<% end %>
<% for number, pipe in ipairs(pipes) do %>
@Test
public void <%= method(pipe, "carries assignable data") %>() {
  <%= none("data-type", "flow().pipes.get({2}).offences({3})", "{1} joins types that do not fit", pipe,
    number - 1, view:waives(pipe), pipe.from:eContainer(), pipe.to:eContainer()) %>
}

<% end %>
<%= references("coupling") %>

@Test
public void <%= method("filters share no static state") %>() {
  <%= none("shared-state", "new Statics().shared()", "filters share a static field") %>
}

private static Flow flow() {
  return once("flow", () -> {
    Flow flow = new Flow();
<% for _, port in ipairs(ports) do %>
<%   local arguments = java({ port:eContainer(), port.method or port.name, is_output(port) }) %>
    flow.addPort(<%= arguments %>, <%== types.to_java(stated.of(port)) %>);
<% end %>
    flow.ports.forEach(flow::applyStatedType);
<% local positions = require("weft.tables").positions(ports) %>
<% for _, pipe in ipairs(pipes) do %>
    flow.addPipe(flow.ports.get(<%= positions[pipe.from] - 1 %>), flow.ports.get(<%= positions[pipe.to] - 1 %>));
<% end %>
    return flow;
  });
}

/** A port or a pipe, with what is wrong with its types. */
private static final class Passage {
  final List<String> faults = new ArrayList<>();
  List<JavaType> data = new ArrayList<>();
  JavaType stated;
  boolean isOutput;
  String misfit;
  String doubt;

  List<String> offences(boolean isWaived) {
    if (doubt != null) {
      if (isWaived) {
        skip("waived: " + doubt);
      }
      throw cannotJudge(doubt);
    }
    return misfit == null ? faults : Collections.singletonList(misfit);
  }
}

/** A filter is one instance, so what a pipe settles about its type variables holds for the pipes after it. */
private static final class Flow {
  final List<Passage> ports = new ArrayList<>();
  final List<Passage> pipes = new ArrayList<>();
  private final Map<Element, List<JavaType>> instances = new HashMap<>();
  private final Map<String, JavaType> vocabulary = new LinkedHashMap<>();
  private final Inference inference = new Inference();

  /** A class that another class of the filter extends is seen through that one. */
  private static List<JavaType> instancesOf(Element filter) {
    Set<String> parents = typeNames(filter).stream().flatMap(name -> supertypesOf(name).stream())
        .collect(Collectors.toSet());
    return typeNames(filter).stream().filter(name -> !parents.contains(name)).map(name -> someInstance(name))
        .collect(Collectors.toList());
  }

  /** A private overload counts only if all are private. */
  void addPort(Element filter, String name, boolean isOutput, JavaType stated) {
    List<TypedMethod> all = instances.computeIfAbsent(filter, Flow::instancesOf).stream()
        .flatMap(instance -> typedMethods(instance, it -> it.name.equals(name)).stream()).collect(Collectors.toList());
    List<TypedMethod> visible = select(all, method -> !Modifier.isPrivate(method.member.flags));
    Passage port = new Passage();
    for (TypedMethod method : visible.isEmpty() ? all : visible) {
      JavaType first = method.parameters.isEmpty() ? JavaType.named("void") : method.parameters.get(0);
      port.data.add(isOutput ? method.result : first);
      if (!isOutput && method.parameters.size() == 1 && (method.member.flags & 0x80) != 0 && first.is("array")) {
        port.data.add(first.element);
      }
    }
    port.data.forEach(type -> note(vocabulary, type));
    port.isOutput = isOutput;
    port.stated = stated;
    ports.add(port);
  }

  private static JavaType note(Map<String, JavaType> known, JavaType type) {
    if (type.is("open")) {
      known.putIfAbsent(type.name, type);
    } else if (type.is("class")) {
      genericLineage(type).forEach(known::putIfAbsent);
    }
    return type.map(part -> note(known, part));
  }

  private static String givenClass(String written) {
    Matcher nested = Pattern.compile("(.*?\\b[A-Z][^.]*)(.*)").matcher(written);
    String binary = nested.matches() ? nested.group(1) + nested.group(2).replace('.', '$') : written;
    Stream<String> usual = Stream.of("", "java.lang.", "java.util.").map(prefix -> prefix + binary);
    return Stream.concat(usual.filter(name -> classFile(name) != null), scanned().stream()
        .filter(name -> isCalled(name, written)))
        .findFirst().orElse(null);
  }

  /** Puts the classes that are meant in place of the names that were written. */
  private JavaType resolve(JavaType written, Map<String, JavaType> known, List<String> faults) {
    JavaType resolved = written.map(part -> resolve(part, known, faults));
    JavaType meant = known.values().stream().filter(it -> isCalled(it.name, written.name)).findFirst().orElse(null);
    if (!written.is("class") || (meant != null && meant.is("open"))) {
      return written.is("class") ? meant : resolved;
    }
    resolved.name = meant != null ? meant.name : givenClass(written.name);
    if (resolved.name == null) {
      faults.add("'" + written.name + "' is no class of the code");
    } else if (!written.arguments.isEmpty() && classFile(resolved.name) != null && bindingsOf(resolved) == null) {
      faults.add(resolved.name + " takes another number of type arguments");
    }
    return resolved;
  }

  void applyStatedType(Passage port) {
    if (port.stated == null || port.data.isEmpty()) {
      return;
    }
    Map<String, JavaType> known = new LinkedHashMap<>();
    port.data.forEach(type -> note(known, type));
    vocabulary.forEach(known::putIfAbsent);
    List<JavaType> stated = Collections.singletonList(resolve(port.stated, known, port.faults));
    if (port.faults.isEmpty()) {
      List<JavaType> fitting = port.isOutput ? fit(port, port.data, stated) : fit(port, stated, port.data);
      port.data = fitting.isEmpty() ? port.data : fitting;
    }
  }

  /** Both ends state the same type, so where the pipe does not fit, one of them cannot either. */
  void addPipe(Passage from, Passage to) {
    Passage pipe = new Passage();
    pipes.add(pipe);
    if (!from.data.isEmpty() && !to.data.isEmpty() && fit(pipe, from.data, to.data).isEmpty()) {
      from.misfit = to.misfit = from.doubt = to.doubt = null;
    }
  }

  /** Gives the outputs that go into one of the inputs. */
  private List<JavaType> fit(Passage passage, List<JavaType> outputs, List<JavaType> inputs) {
    List<JavaType[]> fitting = new ArrayList<>();
    List<String> doubts = new ArrayList<>();
    int mark = inference.trail.size();
    outputs.forEach(from -> inputs.forEach(to -> {
      if (inference.assign(from, to)) {
        fitting.add(new JavaType[] {from, to});
        doubts.add(inference.doubt);
      }
      inference.undo(mark);
    }));
    if (fitting.isEmpty()) {
      passage.misfit = outputs.get(0) + " is no " + inputs.get(0);
    } else if (fitting.size() == 1) {
      inference.assign(fitting.get(0)[0], fitting.get(0)[1]);
    }
    passage.doubt = doubts.isEmpty() || doubts.contains(null) ? null : doubts.get(0);
    return fitting.stream().map(pair -> pair[0]).distinct().collect(Collectors.toList());
  }
}

/** The static fields through which filters could pass data behind the backs of their pipes. */
private static final class Statics {
  private final Map<String, Map<Element, Set<String>>> users = new TreeMap<>();
  private final Set<String> mutable = new HashSet<>();
  private final Set<String> seen = new HashSet<>();

  List<String> shared() {
    for (Element filter : select(Element.ALL, element -> element.isPart && isJudged(element))) {
      for (String name : codeOf(filter)) {
        seen.clear();
        touchesOf(name).values().forEach(uses -> fieldsIn(uses, true, null).forEach(field -> users
            .computeIfAbsent(field, key -> new LinkedHashMap<>()).computeIfAbsent(filter, key -> new TreeSet<>())
            .add(name)));
      }
    }
    // Two filters of one class have the same code, which is no sign that they talk.
    return names(mutable.stream().filter(field -> users.get(field).size() > 1
            && users.get(field).values().stream().flatMap(Set::stream).distinct().count() > 1)
        .map(field -> field + " is used by " + users.get(field).keySet()));
  }

  /**
   * Those that a method uses, and those of the static methods that it calls outside the filters.
   * `altered` is the type of its result, if the caller changes that. Outside the filters, a cache is no shared state.
   */
  private List<String> fieldsIn(List<Use> uses, boolean isInFilter, String altered) {
    Predicate<Use> isAltered = use -> Changes.alters(use) && (isInFilter || !Changes.isCache(use));
    List<String> found = new ArrayList<>();
    for (Use use : select(uses, it -> it.kind.matches("static-(read|write)"))) {
      Member field = memberOf(use);
      String owner = field == null ? use.target : field.owner;
      if (owners(owner).isEmpty() && (field == null || !field.isSynthetic())) {
        String name = sourceName(owner) + "." + use.targetMember;
        boolean isVariable = isInFilter && field != null && !Modifier.isFinal(field.flags);
        boolean isHandedOut = resultIn(use.targetDescriptor).equals(altered);
        found.add(name);
        if (use.kind.equals("static-write") || isVariable || isHandedOut || isAltered.test(use)) {
          mutable.add(name);
        }
      }
    }
    for (Use call : select(uses, it -> it.kind.equals("static-call") && !judgedUnits(it.target).isEmpty())) {
      String result = isAltered.test(call) ? resultIn(call.targetDescriptor) : null;
      for (String type : select(lineageOf(call.target), it -> owners(it).isEmpty())) {
        if (seen.add(type + " " + call.targetMember + " " + result)) {
          found.addAll(fieldsIn(touchesOf(type, call.targetMember), false, result));
        }
      }
    }
    return found;
  }
}
