<% local stated = require("viewpoints.pipe-and-filter.stated") %>
<% local statics = require("viewpoints.pipe-and-filter.statics") %>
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
  <%= none("port-type", "flow().misfits(flow().ports.get({4}), {5})", "{2} of {1} is not for {3}", filter, port,
    port.type, number - 1, view:waives(port)) %>
}

<%   end %>
<% end %>
<% for number, pipe in ipairs(pipes) do %>
@Test
public void <%= method(pipe, "carries assignable data") %>() {
  <%= none("data-type", "flow().misfits(flow().pipes.get({2}), {3})", "{1} joins types that do not fit", pipe,
    number - 1, view:waives(pipe), pipe.from:eContainer(), pipe.to:eContainer()) %>
}

<% end %>
<%= references("coupling") %>

@Test
public void <%= method("filters share no static state") %>() {
  <%= none("shared-state", "sharedFields()", "filters share a static field") %>
}

<% local function written(type) %>
<%   if type and type.kind == "array" then %>
<%     return ("JavaType.arrayOf(%s)"):format(written(type.element)) %>
<%   elseif type and type.kind == "wildcard" then %>
<%     return ("JavaType.wildcard(%s, %s)"):format(written(type.upper), written(type.lower)) %>
<%   end %>
<%   local arguments = type and weft.list(type.arguments):collect(written):insert(1, tostring(java(type.name))) %>
<%   return type and ("JavaType.named(%s)"):format(arguments:join(", ")) or "null" %>
<% end %>
private static Flow flow() {
  return once("flow", () -> {
    Flow flow = new Flow();
<% for _, port in ipairs(ports) do %>
<%   local arguments = java({ port:eContainer(), port.method or port.name, is_output(port) }) %>
    flow.addPort(<%= arguments %>, <%== written(stated.of(port)) %>);
<% end %>
    flow.ports.forEach(flow::applyStatedType);
<% local positions = require("weft.tables").positions(ports) %>
<% for _, pipe in ipairs(pipes) do %>
    flow.addPipe(<%= positions[pipe.from] - 1 %>, <%= positions[pipe.to] - 1 %>);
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
  String doubt;
}

/** A filter is one instance, so what a pipe settles about its type variables holds for the pipes after it. */
private static final class Flow {
  final List<Passage> ports = new ArrayList<>();
  final List<Passage> pipes = new ArrayList<>();
  private final Map<Element, List<JavaType>> instances = new HashMap<>();
  private final Map<String, JavaType> vocabulary = new LinkedHashMap<>();
  private final Inference inference = new Inference();

  List<String> misfits(Passage passage, boolean isWaived) {
    if (passage.faults.isEmpty() && passage.doubt != null) {
      if (isWaived) {
        skip("waived: " + passage.doubt);
      }
      throw cannotJudge(passage.doubt);
    }
    return passage.faults;
  }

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

  private static boolean isCalled(String name, String written) {
    return ("." + name.replace('$', '.')).endsWith("." + written.replace('$', '.'));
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
      port.data = port.isOutput ? fit(port, port.data, stated) : fit(port, stated, port.data);
    }
  }

  void addPipe(int from, int to) {
    pipes.add(new Passage());
    if (!ports.get(from).data.isEmpty() && !ports.get(to).data.isEmpty()) {
      fit(pipes.get(pipes.size() - 1), ports.get(from).data, ports.get(to).data);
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
      passage.faults.add(outputs.get(0) + " is no " + inputs.get(0));
    } else if (fitting.size() == 1) {
      inference.assign(fitting.get(0)[0], fitting.get(0)[1]);
    }
    passage.doubt = doubts.isEmpty() || doubts.contains(null) ? null : doubts.get(0);
    return fitting.stream().map(pair -> pair[0]).distinct().collect(Collectors.toList());
  }
}

private static boolean isContainer(String name) {
  return name.startsWith("java.") && name.matches(<%= java(".*(" .. statics.CONTAINERS:join("|") .. ")[^.]*") %>);
}

/** A class file does not say whose method is called: the first call on the line that could be the field's is. */
private static boolean isMutated(List<Use> uses, int index) {
  String type = descriptorTypes(uses.get(index).targetDescriptor).get(0);
  for (int next = index + 1; isContainer(type) && next < uses.size() && uses.get(next).line == uses.get(index).line;
      next++) {
    Use use = uses.get(next);
    if (use.kind.equals("call") && use.target.equals(type)) {
      return use.targetMember.matches(<%= java(statics.MUTATORS:join("|")) %>);
    } else if (invokes(use) && parametersIn(use.targetDescriptor).stream()
        .anyMatch(it -> it.equals(type) || isContainer(it))) {
      break;
    }
  }
  return false;
}

/** A method that looks a value up in a map before it puts one there only remembers its results. */
private static boolean isCache(List<Use> uses, int index) {
  String type = descriptorTypes(uses.get(index).targetDescriptor).get(0);
  return type.endsWith("Map")
      && uses.stream().anyMatch(use -> use.target.equals(type) && use.targetMember.matches("get|computeIfAbsent"));
}

/** Notes the static fields that a method uses, and those of the static methods that it calls outside the filters. */
private static void noteStatics(List<Use> uses, boolean isDirect, Set<String> seen, Set<String> used,
    Set<String> mutable) {
  for (int index = 0; index < uses.size(); index++) {
    Use use = uses.get(index);
    if (use.kind.equals("static-read") || use.kind.equals("static-write")) {
      Member field = memberOf(use);
      String owner = field == null ? use.target : field.owner;
      if (owners(owner).isEmpty() && (field == null || !field.isSynthetic())) {
        String name = sourceName(owner) + "." + use.targetMember;
        boolean isVariable = isDirect && field != null && !Modifier.isFinal(field.flags);
        boolean isRefilled = isMutated(uses, index) && (isDirect || !isCache(uses, index));
        used.add(name);
        if (isVariable || use.kind.equals("static-write") || isRefilled) {
          mutable.add(name);
        }
      }
    } else if (use.kind.equals("static-call") && !judgedUnits(use.target).isEmpty()) {
      for (String type : select(lineageOf(use.target), it -> owners(it).isEmpty()
          && seen.add(it + " " + use.targetMember))) {
        noteStatics(touchesOf(type).getOrDefault(use.targetMember, Collections.emptyList()), false, seen, used,
            mutable);
      }
    }
  }
}

private static List<String> sharedFields() {
  Map<String, Map<Element, Set<String>>> users = new TreeMap<>();
  Set<String> mutable = new HashSet<>();
  for (Element filter : select(Element.ALL, element -> element.isPart && isJudged(element))) {
    for (String name : codeOf(filter)) {
      Set<String> seen = new HashSet<>();
      Set<String> used = new HashSet<>();
      touchesOf(name).values().forEach(uses -> noteStatics(uses, true, seen, used, mutable));
      used.forEach(field -> users.computeIfAbsent(field, key -> new LinkedHashMap<>())
          .computeIfAbsent(filter, key -> new TreeSet<>()).add(name));
    }
  }
  users.keySet().retainAll(mutable);
  // Two filters of one class have the same code, which is no sign that they talk.
  users.values().removeIf(own -> own.size() < 2 || own.values().stream().flatMap(Set::stream).distinct().count() < 2);
  return names(users.keySet().stream().map(field -> field + " is used by " + users.get(field).keySet()));
}
