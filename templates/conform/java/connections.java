// How components reach one another: by calls on an interface, through helpers, or out of their process.
// connections.java.tpl adds the table of libraries.
import java.lang.reflect.Modifier;
import java.util.function.BiConsumer;

/** What classes do, themselves or through helpers: classes of the application that are no other part's. */
private static final class Reach {
  static List<Use> usesBy(String name) {
    return judgedUnits(name).isEmpty() ? Collections.emptyList() : unitNamed(name).uses();
  }

  /** The uses of a class by the application, of the kinds that a regular expression matches. */
  static List<Use> usesOf(String name, String kinds) {
    Map<String, List<Reference>> byTarget = once("referrers",
        () -> references(scanned(), target -> true).stream().collect(Collectors.groupingBy(it -> it.target)));
    return once("uses of " + name + " " + kinds,
        () -> select(usesIn(byTarget.getOrDefault(name, Collections.emptyList())), use -> use.kind.matches(kinds)));
  }

  static boolean isAbstractType(String name) {
    return classFile(name) != null && (Modifier.isAbstract(classFile(name).flags) || isInterfaceType(name));
  }

  static boolean isInterfaceType(String name) {
    return classFile(name) != null && classFile(name).isInterface();
  }

  /** The judged classes of an element and of those inside it. */
  static List<String> ownCode(Element element) {
    return names(Element.ALL.stream().filter(it -> it.isWithin(element) && isJudged(it))
        .flatMap(it -> codeOf(it).stream()));
  }

  /** Visits the code that a use may run: a static method alone, or else a whole class. */
  static void follow(Use use, BiConsumer<String, String> visit) {
    if (use.kind.equals("static-call") || use.kind.equals("static-read")) {
      visit.accept(use.target, "<clinit>");
      lineageOf(use.target).forEach(type -> visit.accept(type, use.targetMember));
    } else if (use.target.equals(use.source) && isCall(use)) {
      Stream.concat(lineageOf(use.target).stream(), subtypesOf(use.target).stream())
          .forEach(type -> visit.accept(type, use.targetMember));
    } else if ("<init>".equals(use.targetMember) && "<init>".equals(use.member)
        && use.target.equals(classFile(use.source).superclass)) {
      visit.accept(use.target, use.targetMember);
    } else if (use.kind.matches("extends|implements") || "<init>".equals(use.targetMember)) {
      visit.accept(use.target, null);
    } else if (isCall(use)) {
      visit.accept(use.target, null);
      if (isAbstractType(use.target)) {
        subtypesOf(use.target).forEach(type -> visit.accept(type, "<init>"));
        subtypesOf(use.target).forEach(type -> visit.accept(type, use.targetMember));
        select(usesOf(use.target, "lambda|class-literal|cast"), maker -> maker.member != null)
            .forEach(maker -> visit.accept(maker.source, maker.member));
      }
    }
  }

  /** Whether `wanted` accepts a use by the classes or their helpers, to which the parts that `lends` picks add. */
  static boolean finds(Collection<String> classes, Predicate<Element> lends, Predicate<Use> wanted) {
    if (classes.stream().flatMap(name -> usesBy(name).stream()).anyMatch(wanted)) {
      return true;
    }
    List<String[]> queue = classes.stream().map(name -> new String[] {name, null}).collect(Collectors.toList());
    Set<String> seen = new HashSet<>(classes);
    BiConsumer<String, String> visit = (name, method) -> {
      boolean isNew = !seen.contains(name) && seen.add(method == null ? name : name + "#" + method);
      if (isNew && (owners(name).isEmpty() || owners(name).stream().anyMatch(lends))) {
        queue.add(new String[] {name, method});
      }
    };
    for (int next = 0; next < queue.size(); next++) {
      String method = queue.get(next)[1];
      for (Use use : select(usesBy(queue.get(next)[0]), it -> method == null || method.equals(it.member))) {
        if (wanted.test(use)) {
          return true;
        } else if (!judgedUnits(use.target).isEmpty()) {
          follow(use, visit);
        }
      }
    }
    return false;
  }

  static boolean finds(Collection<String> classes, Predicate<Use> wanted) {
    return finds(classes, part -> false, wanted);
  }
}

/** What is sure to run in the helpers of an element that no part owns. Methods go by name. */
private static final class Indirect {
  static boolean isHelper(String name) {
    return once("set of judged", () -> new HashSet<>(judged())).contains(name) && owners(name).isEmpty();
  }

  /** The helpers in which a call runs. That of an abstract type leads only to its one implementation. */
  static List<String> receivers(Use call) {
    List<String> concrete = isCall(call) && Reach.isAbstractType(call.target)
        ? select(subtypesOf(call.target), type -> !Reach.isAbstractType(type)) : NONE;
    return select(lineageOf(concrete.size() == 1 ? concrete.get(0) : call.target), Indirect::isHelper);
  }

  /** The uses that the helpers make. An anonymous class is made to be called. */
  static List<Use> uses(Element element) {
    List<Use> queue = usesIn(references(Reach.ownCode(element), Indirect::isHelper));
    int own = queue.size();
    Set<String> seen = new HashSet<>();
    for (int next = 0; next < queue.size(); next++) {
      Use call = queue.get(next);
      boolean isCall = Calls.isRequest(call) || "<init>".equals(call.targetMember);
      if (isCall && isHelper(call.target) && seen.add(call.target + "#" + call.targetMember)) {
        receivers(call).forEach(type -> queue.addAll(select(Reach.usesBy(type),
            use -> call.targetMember.equals(use.member) || classFile(type).enclosing != null)));
      }
    }
    return queue.subList(own, queue.size());
  }
}

/** A URL also serves to read a resource or a file, and to parse an address. What else a class does tells which. */
private static final class Urls {
  static final String MAKING = "java.net.(URL#(<init>|of)|URI#toURL)";
  static final String OPENING = "java.net.(URL#(openConnection|openStream|getContent)|URLConnection#.+)";
  static final String PARSING = "java.net.URL#get(?!Content).*";
  static final String FROM_TEXT = "java.net.(URL#<init>|URI#(<init>|create))";
  static final String FROM_DISK = "java.io.File#toUR[IL]|java.nio.file.Path#toUri"
      + "|.*#get((System)?Resources?|CodeSource)";

  static boolean is(Use use, String methods) {
    return (use.target + "#" + use.targetMember).matches(methods);
  }

  static boolean callsOut(Use use) {
    Predicate<String> classDoes = methods -> Reach.usesBy(use.source).stream().anyMatch(it -> is(it, methods));
    boolean mayLeave = is(use, OPENING) || (is(use, MAKING) && !classDoes.test(PARSING));
    return mayLeave && (classDoes.test(FROM_TEXT) || !classDoes.test(FROM_DISK));
  }
}

/** The means by which code calls out of its process. The kind "own" is what the view adds. */
private static final class Means {
  static List<String> listed(String kind, String column) {
    return once("libraries " + kind + " " + column, () -> Arrays.asList(libraryNames(kind + " " + column).split(" ")));
  }

  /** Making a client sends nothing, so a constructor must be listed itself. For a method, its package will do. */
  static boolean isListed(String kind, String type, String method) {
    String name = type.replace('$', '.');
    return listed(kind, "calls").stream().anyMatch(listed -> listed.equals(name + "#" + method)
        || (!"<init>".equals(method) && (name + ".").startsWith(listed + ".")));
  }

  static boolean isAnnotatedInterface(String kind, String name) {
    return Reach.isInterfaceType(name) && unitNamed(name) != null && listed(kind, "proxies").stream()
        .anyMatch(pattern -> !pattern.isEmpty() && carries(name, pattern));
  }

  /** Whether calls on a class leave the process: it is, or extends, a library's client or a remote interface. */
  static boolean leaves(String kind, String name, String method) {
    boolean isInterface = Reach.isInterfaceType(name);
    return once("leaves " + kind + " " + name + " " + method, () -> lineageOf(name).stream()
        .filter(type -> isInterface || !type.equals("java.rmi.Remote"))
        .anyMatch(type -> kind.equals("own") ? ownMeans().matches(type)
            : isListed(kind, type, method) || (isInterface && isAnnotatedInterface(kind, type))));
  }

  /** Whether a framework implements the interface, with calls that leave the process. */
  static boolean isProxy(String name) {
    return Reach.isInterfaceType(name) && Stream.of(allMeans()).anyMatch(kind -> leaves(kind, name, null));
  }

  static boolean isClientUse(Use use, String kind) {
    return !use.target.endsWith("Exception") && leaves(kind, use.target, use.targetMember);
  }

  /** Whether the use makes an interface a repository or a mapper, which a framework implements with queries. */
  static boolean declaresQueries(Use use) {
    Predicate<String> marksAMapper = name -> listed("database", "proxies").stream().anyMatch(it -> isNamed(it, name));
    return Reach.isInterfaceType(use.source) && (use.kind.equals("annotation")
        ? meaningOf(use.target).keySet().stream().anyMatch(marksAMapper)
        : use.kind.matches("extends|implements") && isClientUse(use, "database"));
  }

  static boolean isUsed(Use use, String kind) {
    if (invokes(use)) {
      return isClientUse(use, kind) || (kind.equals("http") && Urls.callsOut(use));
    }
    return kind.equals("database") ? declaresQueries(use) : use.kind.equals("annotation") && isClientUse(use, kind);
  }

  static boolean callsOut(Collection<String> classes, Predicate<Element> lends, String... kinds) {
    return Reach.finds(classes, lends,
        use -> Stream.of(kinds).anyMatch(kind -> isUsed(use, kind)) || isUsed(use, "own"));
  }
}

/** Calls on the interface of an element: a server, a service, a protocol or a contract. */
private static final class Calls {
  static boolean isRequest(Use use) {
    return isCall(use) && use.targetMember != null // A call on an array names no member.
        && !use.targetMember.matches("clone|equals|finalize|getClass|hashCode|notify(All)?|toString|wait");
  }

  static boolean hasMethodNamed(String type, Collection<String> wanted) {
    return members(type, "methods").stream().anyMatch(method -> wanted.contains(method.name));
  }

  /** A test for calls of the element's methods. Given operations, a class that has none is only passed, not called. */
  static Predicate<Use> of(Element element, List<String> operations) {
    Set<String> all = new HashSet<>(typeNames(element));
    Set<String> called = new HashSet<>(select(all,
        type -> operations == null || Reach.isAbstractType(type) || hasMethodNamed(type, operations)));
    Set<String> interfaces = called.isEmpty() ? all : called;
    return use -> isRequest(use) && lineageOf(use.target).stream().anyMatch(type -> interfaces.contains(type)
        ? hasMethodNamed(type, Collections.singleton(use.targetMember)) || unreadSupertype(type) != null
        : !all.contains(type) && element.standsFor(type));
  }

  /** The same for an element that may be a plain class, if it lists no operations. */
  static Predicate<Use> ofAny(Element element, List<String> operations) {
    return of(element, operations.isEmpty() ? null : operations);
  }

  static Set<String> supertypesOfAll(Collection<String> classes) {
    return classes.stream().flatMap(name -> supertypesOf(name).stream()).collect(Collectors.toSet());
  }

  /** A test for calls of an interface of the application that no part owns and that the classes implement. */
  static Predicate<Use> ofSharedInterface(Collection<String> classes) {
    Set<String> implemented = supertypesOfAll(classes);
    return use -> isRequest(use) && implemented.contains(use.target) && !judgedUnits(use.target).isEmpty()
        && owners(use.target).isEmpty() && Reach.isInterfaceType(use.target);
  }
}

/** Without an element's classes, only a call shows that it has an operation. */
private static boolean hasOperation(Element element, String name) {
  if (codeOf(element).isEmpty() && hasUse(referencesTo(judged(), element), use -> name.equals(use.targetMember))) {
    return true;
  }
  return !areGiven(element) || !members(element, "methods", name).isEmpty();
}

/** What the element does not implement: all that is offered, or some of its operations. */
private static List<String> unimplemented(Element element, Element offered, List<String> operations) {
  if (!areGiven(element) || !isPresent(offered)) {
    return NONE;
  }
  List<String> types = select(codeOf(element), name -> !Reach.isInterfaceType(name) && isSubtype(name, offered)
      && !(Reach.isAbstractType(name) && subtypesOf(name).isEmpty()));
  select(usesIn(references(codeOf(element), target -> isA(target, offered))), use -> use.kind.equals("lambda"))
      .forEach(use -> types.add(use.target));
  List<String> inherited = names(types.stream().flatMap(type -> lineageOf(type).stream()).filter(offered::standsFor));
  Predicate<String> isLacking = name -> !members(offered, "methods", name).isEmpty()
      && inherited.stream().noneMatch(type -> Calls.hasMethodNamed(type, Collections.singleton(name)));
  return types.isEmpty() ? Collections.singletonList(offered.toString()) : select(operations, isLacking);
}
