<% local aspects = view:all("Aspect") %>
<% for _, aspect in ipairs(aspects) do %>
<%   for _, name in ipairs(aspect.advice) do %>
@Test
public void <%= method(aspect, "has", name) %>() {
  <%= exists(aspect) %>
  <%= holds("advice", '!areGiven({1}) || !members({1}, "methods", {2}).isEmpty()', "{1} has no method {2}", aspect,
    name) %>
}

<%   end %>
<%   for _, module in ipairs(aspect.crosscuts) do %>
<%     if aspect.marker then %>
@Test
public void <%= method(aspect, "crosscuts", module) %>() {
  <%= exists(module) %>
  <%= holds("marker", "isKnownMarker({1})", "marker {1} matches no annotation", aspect.marker) %>
  <%= none("marker", "new Marking({2}, {3}).unmarked({1}, {4})", "{1} lacks the annotation {2}", module,
    aspect.marker, aspect.woven, aspect.markerOn) %>
}

<%     end %>
<%     if aspect.woven then %>
@Test
public void <%= method(aspect, "is woven into", module) %>() {
  <%= none("woven-call", aspect.marker and "unwoven({1}, {2}, new Marking({3}, true))" or "unwoven({1}, {2}, null)",
    "{1} crosscuts {2}, but this code never calls it", aspect, module, aspect.marker) %>
}

<%     end %>
<%   end %>
<%   if aspect.woven then %>
@Test
public void <%= method(aspect, "is woven into nothing else") %>() {
  <%= none("stray-call", "callsBeyond({1}, {2})", "{1} does not crosscut this code", aspect,
    aspect.crosscuts:including(aspect)) %>
}

<%   elseif not aspect.marker then %>
<%= limit(("what %s crosscuts, as it has no marker and is not woven"):format(aspect)) %>
<%   end %>
<% end %>
<% for marker, own in pairs(aspects:select("marker"):groupBy("marker")) do %>
@Test
public void <%= method(own[1], "crosscuts nothing else") %>() {
  <%= none("stray-marker", "markedBeyond({2}, {3})", "{1} does not crosscut this code, which has its marker",
    own[1].name, marker, own:collect("crosscuts"):union(own):asSet()) %>
}

<% end %>
@Test
public void <%= method("every aspect is declared") %>() {
<% if view.settings:eIsSet("aspectAnnotation") then %>
  <%= holds("undeclared-aspect", "isKnownMarker({1})", "aspectAnnotation {1} matches no annotation",
    view.settings.aspectAnnotation) %>
<% end %>
  <%= none("undeclared-aspect", "annotatedBeyond({1}, new Element[] {{2}})", "the view lacks this aspect",
    view.settings.aspectAnnotation, aspects) %>
}

private static boolean isKnownMarker(String pattern) {
  return isKnownAnnotation(pattern, (name, wanted) -> isAnnotationLike(name, wanted));
}

/** An annotation on an annotation only composes a new one. */
private static List<String> annotatedBeyond(String annotation, Element[] aspects) {
  return select(code(), name -> !isOwnedBy(name, aspects) && !isAnnotationType(name)
      && isAnnotated(classFile(name), annotation));
}

private static List<String> markedBeyond(String marker, Element... modules) {
  return select(code(), name -> !owners(name).isEmpty() && !isOwnedBy(name, modules) && !isAnnotationType(name)
      && carries(name, marker));
}

private static List<String> callsBeyond(Element aspect, Element... modules) {
  List<String> others = select(code(), name -> !owners(name).isEmpty() && !isOwnedBy(name, modules));
  return reportReferences(referencesTo(others, aspect), use -> isCall(use));
}

/** The module if it never calls the aspect, or else those of its marked classes that do not. */
private static List<String> unwoven(Element aspect, Element module, Marking marking) {
  if (isPresent(aspect) && module.isExternal) {
    unchecked(module, module + " is external, so its calls are not read");
  } else if (!isPresent(aspect) || !isJudged(module)) {
    return NONE;
  }
  List<String> callers = names(usesIn(references(codeOf(module), target -> isA(target, aspect))).stream()
      .filter(use -> isCall(use)).map(use -> sourceName(use.source)));
  return callers.isEmpty() ? Collections.singletonList(module.toString())
      : select(typeNames(module), name -> marking != null && !callers.contains(sourceName(name))
          && marking.isToBeWoven(name));
}

/** Where an aspect's marker has to be, and whether it is there. */
private static final class Marking {
  private final String marker;
  private final boolean isWoven;

  Marking(String marker, boolean isWoven) {
    this.marker = marker;
    this.isWoven = isWoven;
  }

  List<String> unmarked(Element module, String markerOn) {
    List<String> asked = areGiven(module) && !markerOn.equals("somePlace") ? select(codeOf(module), this::needsMarker)
        : NONE;
    Map<String, Boolean> isMarked = new TreeMap<>();
    for (String name : asked) {
      if (markerOn.equals("everyPublicMethod")) {
        for (TypedMethod method : select(advisableMethods(name), it -> answersFor(name, it.member, asked))) {
          isMarked.put(name + " " + method.member.name + parametersIn(method.member.descriptor),
              marksClass(name) || marksMethod(method) || marksClass(method.member.owner));
        }
      } else if (!Modifier.isAbstract(classFile(name).flags)) {
        isMarked.put(name, marksClass(name) || advisableMethods(name).stream().anyMatch(this::marksMethod));
      }
    }
    if (isMarked.isEmpty() && !codeOf(module).isEmpty()) {
      isMarked.put(module.toString(), isMarked(module, marker));
    }
    return select(isMarked.keySet(), place -> !isMarked.get(place));
  }

  /** A class answers for what it inherits from the judged code, unless the class that declares it has to. */
  private boolean answersFor(String name, Member method, List<String> asked) {
    return isEntryPoint(method)
        && (method.owner.equals(name) || (!judgedUnits(method.owner).isEmpty() && !asked.contains(method.owner)));
  }

  /** Only a weaver can advise a private or a static method. */
  private boolean canAdvise(Member method) {
    return isWoven || !(Modifier.isPrivate(method.flags) || Modifier.isStatic(method.flags));
  }

  private List<TypedMethod> advisableMethods(String name) {
    return typedMethods(someInstance(name), this::canAdvise);
  }

  private boolean isEntryPoint(Member method) {
    return Modifier.isPublic(method.flags) && !Modifier.isAbstract(method.flags) && canAdvise(method)
        && !(method.name + method.descriptor)
            .matches("(equals\\(Ljava.lang.Object;\\)|(hashCode|toString|clone|finalize)\\(\\)).*");
  }

  private boolean hasEntryPoint(String name) {
    return declared(name, "methods").stream().anyMatch(this::isEntryPoint);
  }

  /** A supertype that was not given is known by its name. */
  private static boolean isData(String name) {
    return supertypesOf(name).stream().anyMatch(parent -> parent.matches("java\\.lang\\.(Throwable|Record)")
        || (classFile(parent) == null && parent.matches(".*(Exception|Error)")));
  }

  private boolean needsMarker(String name) {
    ClassFile file = classFile(name);
    boolean isEnum = (file.flags & 0x4000) != 0;
    if (isAnonymous(name) || file.isInterface() || isEnum || file.isSynthetic() || isData(name)) {
      return false;
    } else if (!sourceName(name).equals(name)) {
      return Modifier.isPublic(file.flags) && hasEntryPoint(name);
    }
    return isWoven || file.methods.stream().anyMatch(it -> !it.isSynthetic()
        && !(it.name.equals("<init>") ? Modifier.isPrivate(it.flags) : Modifier.isStatic(it.flags)));
  }

  /** Spring looks for its annotations on interfaces and on overridden methods too, where Java does not. */
  private boolean passesDown(Declaration declaration) {
    return declaration != null && annotationsOf(declaration, marker).stream()
        .anyMatch(it -> it.type.matches("org\\.springframework\\..*|ja[a-z]+\\.transaction\\.Transactional"));
  }

  private boolean marksClass(String name) {
    return isAnnotated(classFile(name), marker)
        || supertypesOf(name).stream().anyMatch(parent -> passesDown(classFile(parent)));
  }

  private boolean marksMethod(TypedMethod method) {
    return isAnnotated(method.member, marker) || method.declarations.stream().anyMatch(this::passesDown);
  }

  /** Whether a class has a method with a body that its own marker, or that of the class, applies to. */
  boolean isToBeWoven(String name) {
    return (isAnnotated(classFile(name), marker) && hasEntryPoint(name))
        || declared(name, "methods").stream().anyMatch(it -> !Modifier.isAbstract(it.flags) && isAnnotated(it, marker));
  }
}
