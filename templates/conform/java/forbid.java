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

/** To have an annotation that stands for a forbidden one is no more a use of it than to have that one. */
private static boolean isStereotype(Guard guard, String user, String used) {
  return guard.isAnnotation() && classFile(user).annotations.stream().anyMatch(own -> own.type.equals(used))
      && classFile(used) != null && annotationsOf(classFile(used), guard.text.substring(1)).stream()
          .allMatch(meta -> passesOn(meta.type));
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
          || (method.signature != null && method.signature.matches(".*[(;\\[]T[^;]*;.*\\).*")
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

private static boolean forbidsMember(Element holder, Guard guard, Use use) {
  Member declared = resolve(use.target, use.targetMember, use.targetDescriptor);
  Predicate<String> isForeign = owner -> !(liesIn(use.source, owner, '$') && isBoundBy(holder, owner));
  if (select(lineageOf(use.target), type -> namesMember(guard, type, use, declared)).stream().anyMatch(isForeign)) {
    return true;
  } else if (declared == null) {
    return false;
  }
  return (!declared.owner.equals(use.target) && forbidsClass(holder, guard, use.source, declared.owner))
      || (guard.isAnnotation() && isAnnotated(declared, guard.text.substring(1)) && isForeign.test(declared.owner));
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
      boolean isOther = !use.target.equals(use.source) && !isStereotype(guard, use.source, use.target);
      boolean hasMember = use.targetMember != null && use.targetDescriptor != null;
      boolean isForbidden = (isOther && forbidsClass(holder, guard, use.source, use.target))
          || (hasMember && forbidsMember(holder, guard, use));
      doubts.addAll(isForbidden ? NONE : doubtsAbout(guard, use, hasMember));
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

/** The classes that were not given, and could make a use a forbidden one. */
private static List<String> doubtsAbout(Guard guard, Use use, boolean hasMember) {
  Member declared = hasMember ? resolve(use.target, use.targetMember, use.targetDescriptor) : null;
  List<String> unread = select(hasMember && declared == null ? lineageOf(use.target) : Arrays.asList(use.target),
      type -> classFile(type) == null && !mayBeAlias(unitNamed(use.source), type));
  if (!guard.isAnnotation()) {
    boolean isOpen = hasMember && declared == null && !use.targetMember.equals("<init>");
    return select(isOpen ? unread : NONE, type -> !isWaived(type, guard.text)
        && guard.choices.stream().anyMatch(choice -> mayHide(choice, type, use)));
  }
  String pattern = guard.text.substring(1);
  Stream.of(classFile(use.target), declared).filter(Objects::nonNull)
      .filter(each -> unitsByName().containsKey(each == declared ? declared.owner : use.target))
      .forEach(each -> unread.addAll(select(unreadAnnotations(each), name -> couldMean(name, pattern))));
  return select(isOpenToLibraries(pattern) ? unread : NONE, type -> !isWaived(before(type, '.'), guard.text));
}

/** Whether a class that was not given is likely to have the member of a use from what a pattern names. */
private static boolean mayHide(Choice choice, String unread, Use use) {
  boolean isNear = classFile(use.target) != null;
  List<String> named = choice.found();
  if (named.stream().anyMatch(unitsByName()::containsKey)) {
    return false;
  } else if (!named.isEmpty() && classFile(named.get(0)) != null) {
    boolean isOfJdk = unitNamed(named.get(0)) == null;
    boolean isOfMembers = choice.isOwner(named.get(0));
    boolean isPackage = choice.mappings.stream()
        .anyMatch(it -> it.kind.equals("package") && it.rank(named.get(0)) >= 0);
    List<String> offering = isOfJdk || isOfMembers ? named : select(libraries(), choice::matches);
    return (isOfMembers || !isOfJdk || (isNear && !isPackage)) && offering.stream().anyMatch(type -> {
      Member member = resolve(type, use.targetMember, use.targetDescriptor);
      return member != null && !Modifier.isPrivate(member.flags) && !Modifier.isFinal(classFile(member.owner).flags)
          && (isOfMembers ? choice.names(type, member.name, member.descriptor) : member.owner.equals(type));
    });
  }
  String maker = choice.text.replaceAll("^(\\w+\\.\\w+).*", "$1");
  boolean isLikely = liesIn(unread, maker, '.')
      || (!named.isEmpty() && choice.text.matches("(javax?|jakarta)\\..*") && !unread.matches("(javax|jakarta)\\..*"));
  return isLikely && (choice.member == null ? isNear && !choice.text.startsWith("java.")
      : fits(choice.member.replaceAll(".*/", ""), use.targetMember));
}
