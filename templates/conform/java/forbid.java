// The criterion of `forbid`: a use is forbidden by its class, by the class that declares its member, or by that member.

/** Whether the `forbid` of an element, or of the view if that is null, holds for a class. */
private static boolean isBoundBy(Element holder, String name) {
  return holder == null || once("holders " + name, () -> {
    List<Element> all = select(Element.ALL, element -> !element.isPart && element.matches(name));
    all.addAll(owners(name));
    return all;
  }).stream().anyMatch(element -> element.isWithin(holder));
}

private static boolean liesIn(String name, String scope, char separator) {
  return name.equals(scope) || name.startsWith(scope + separator);
}

/** Whether a class is forbidden to another. Forbidden code may use itself, but an element only what is its own. */
private static boolean forbidsClass(Element holder, Guard guard, String user, String used) {
  List<Mapping> matching = guard.matching(used);
  if (matching.isEmpty()) {
    return false;
  }
  boolean isInner = matching.stream().anyMatch(mapping -> mapping.kind.equals("package")
      ? liesIn(before(user, '.'), mapping.scope(used), '.') : liesIn(user, mapping.scope(used), '$'));
  return !(isInner && isBoundBy(holder, used));
}

/** Whether a use puts a forbidden annotation on code. To mark one's own as deprecated is no use of anything. */
private static boolean forbidsAnnotation(Element holder, Guard guard, Use use) {
  return guard.isAnnotation() && use.kind.equals("annotation") && !use.target.matches(".*\\.[Dd]eprecated")
      && meaningOf(use.target).keySet().stream().anyMatch(name -> isNamed(guard.text.substring(1), name))
      && isForeign(holder, use, use.target);
}

/** Whether a class is not the user itself, as far as the one who forbids is concerned. */
private static boolean isForeign(Element holder, Use use, String type) {
  return !(liesIn(use.source, type, '$') && isBoundBy(holder, type));
}

/** The field or method that a use names, as the class declares or inherits it; or null. */
private static Member resolve(String type, String name, String descriptor) {
  return once("member " + type + " " + name + descriptor, () -> {
    List<Member> found = select(allMembers(type), member -> member.name.equals(name)
        && (member.descriptor.equals(descriptor) || member.owner.matches("java\\.lang\\.invoke\\.(Method|Var)Handle")));
    List<Member> specific = select(found, member -> member.owner.equals("java.lang.Object")
        || found.stream().noneMatch(other -> supertypesOf(other.owner).contains(member.owner)));
    return specific.stream().min(Comparator.comparing((Member member) -> !member.owner.equals(type))
        .thenComparing(member -> classFile(member.owner).isInterface())
        .thenComparing(member -> member.owner.equals("java.lang.Object"))
        .thenComparing(member -> Modifier.isAbstract(member.flags))).orElse(null);
  });
}

/** The fields, methods and constructors of a class, with the fields and methods that it inherits. */
private static List<Member> allMembers(String type) {
  return once("all members of " + type, () -> lineageOf(type).stream().map(each -> classFile(each))
      .filter(Objects::nonNull).flatMap(file -> Stream.concat(file.fields.stream(), file.methods.stream()))
      .filter(member -> member.owner.equals(type) || !member.name.equals("<init>")).collect(Collectors.toList()));
}

/** The method of a supertype that a call could be one of. A generic one is overridden with other parameters. */
private static Member overridden(String parent, Use use) {
  Member same = resolve(parent, use.targetMember, use.targetDescriptor);
  if (same != null) {
    return Modifier.isPrivate(same.flags) ? null : same;
  }
  List<String> wanted = parameterTypes(use.targetDescriptor);
  return members(parent, "methods").stream().filter(method -> method.name.equals(use.targetMember))
      .filter(method -> parameterTypes(method.descriptor).equals(wanted)
          || (method.signature != null && method.signature.matches(".*[(;\\[]T.*\\).*")
              && parameterTypes(method.descriptor).size() == wanted.size()))
      .findFirst().orElse(null);
}

private static boolean isVirtual(Member member) {
  return member.descriptor.startsWith("(") && (member.flags & (Modifier.STATIC | Modifier.PRIVATE)) == 0;
}

/** Whether a guard names the member of a use as one of this class, which is that of the use or a supertype. */
private static boolean namesMember(Guard guard, String type, Use use, Member declared) {
  if (guard.choices.stream().noneMatch(choice -> choice.isOwner(type))) {
    return false;
  } else if (type.equals(use.target) || use.targetMember.equals("<init>")) {
    return type.equals(use.target) && guard.names(type, use.targetMember, use.targetDescriptor);
  }
  Member member = overridden(type, use);
  boolean isShared = member != null ? member == declared || isVirtual(member)
      : classFile(type) == null && (declared == null || isVirtual(declared));
  return isShared && guard.names(type, use.targetMember, member != null ? member.descriptor : use.targetDescriptor);
}

/** Whether a use is the `super(...)` of a named class, which creates no object of the superclass. */
private static boolean isSuperCall(Use use) {
  return use.targetMember.equals("<init>") && "<init>".equals(use.member) && !use.source.matches(".*\\$\\d+")
      && unitNamed(use.source).uses().stream().noneMatch(other -> other.target.equals(use.target)
          && "<init>".equals(other.member) && other.kind.matches("new|method-reference"));
}

/** The classes that were not given, if the member of a use can only be from them. */
private static List<String> unreadDeclarers(Use use) {
  boolean isKnown = resolve(use.target, use.targetMember, use.targetDescriptor) != null;
  List<String> lineage = use.targetMember.equals("<init>") ? Arrays.asList(use.target) : lineageOf(use.target);
  return select(isKnown ? NONE : lineage, type -> classFile(type) == null);
}

private static boolean forbidsMember(Element holder, Guard guard, Use use) {
  Member declared = resolve(use.target, use.targetMember, use.targetDescriptor);
  if (lineageOf(use.target).stream()
      .anyMatch(type -> namesMember(guard, type, use, declared) && isForeign(holder, use, type))) {
    return !isSuperCall(use);
  }
  Predicate<String> isForbidden = type -> !type.equals(use.target) && forbidsClass(holder, guard, use.source, type);
  if (declared == null) {
    // An exception that was not given most likely has getMessage and its like from the JDK.
    return resolve("java.lang.Throwable", use.targetMember, use.targetDescriptor) == null
        && unreadDeclarers(use).stream().anyMatch(isForbidden);
  }
  return isForbidden.test(declared.owner) || (guard.isAnnotation() && isAnnotated(declared, guard.text.substring(1))
      && isForeign(holder, use, declared.owner));
}

/** Whether the members that are used of a class can matter to a guard. */
private static boolean hasDepth(Guard guard, String type) {
  return guard.isAnnotation() || lineageOf(type).stream().anyMatch(each -> classFile(each) == null
      || !guard.matching(each).isEmpty() || guard.choices.stream().anyMatch(choice -> choice.isOwner(each)));
}

/** The uses of forbidden code by an element, or by any code if that is null. */
private static List<String> forbiddenUses(Element holder, Guard... guards) {
  List<String> users = select(judged(), name -> isBoundBy(holder, name));
  Set<String> found = new TreeSet<>();
  Set<String> doubts = new TreeSet<>();
  for (Guard guard : guards) {
    Map<String, Boolean> depths = new HashMap<>();
    Predicate<String> matters = type -> depths.computeIfAbsent(type, each -> hasDepth(guard, each));
    List<Reference> references = references(users, matters);
    for (String user : select(users, matters)) {
      judgedUnits(user).forEach(unit -> references.add(new Reference(unit, user)));
    }
    found.addAll(reportReferences(references, use -> {
      boolean hasMember = use.targetMember != null && use.targetDescriptor != null;
      boolean isForbidden = (!use.target.equals(use.source) && forbidsClass(holder, guard, use.source, use.target))
          || (hasMember ? forbidsMember(holder, guard, use) : forbidsAnnotation(holder, guard, use));
      if (!isForbidden) {
        List<String> declarers = hasMember ? unreadDeclarers(use) : NONE;
        doubts.addAll(guard.isAnnotation() ? mayCarry(guard.text.substring(1), use, declarers)
            : select(declarers, type -> !isWaived(type, guard.text) && isHeritable(guard, use)));
      }
      return isForbidden;
    }));
  }
  if (found.isEmpty() && holder != null && holder.isExternal) {
    unchecked(holder, holder + " is external, so its code is not judged by its forbid");
  } else if (found.isEmpty() && !doubts.isEmpty()) {
    throw cannotJudge("forbidden code may hide behind " + doubts + "; put their libraries on the class path");
  }
  return new ArrayList<>(found);
}

/** The classes that were not given, and could give what is used an annotation. */
private static List<String> mayCarry(String pattern, Use use, List<String> declarers) {
  List<String> unread = new ArrayList<>(declarers);
  if (classFile(use.target) == null) {
    unread.add(use.target);
  } else if (unitsByName().containsKey(use.target) && !use.target.equals(use.source)) {
    unread.addAll(select(unreadAnnotations(classFile(use.target)), name -> couldMean(name, pattern)));
  }
  return select(unread, type -> isOpenToLibraries(pattern) && !isNamed(pattern, type) && !isForCompilers(type)
      && !mayBeAlias(unitNamed(use.source), type) && !isWaived(type, "annotations"));
}

/** Whether the guard names a member like that of a use, which some class could inherit from a library or the JDK. */
private static boolean isHeritable(Guard guard, Use use) {
  return select(guard.choices, choice -> choice.member != null && !use.targetMember.equals("<init>")).stream()
      .anyMatch(choice -> select(choice.found(), type -> !unitsByName().containsKey(type)).stream().anyMatch(type -> {
        Member member = resolve(type, use.targetMember, use.targetDescriptor);
        return member != null && choice.names(type, member.name, member.descriptor)
            && !Modifier.isPrivate(member.flags) && !Modifier.isFinal(classFile(member.owner).flags);
      }));
}
