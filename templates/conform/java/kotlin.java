// What a Kotlin class file tells only together with other classes.

/** Makes calls of the uses of inline functions. A class file has only their names, so each overload counts. */
private static List<Use> withInlinedCalls(List<Use> uses) {
  List<Use> resolved = new ArrayList<>();
  for (Use use : uses) {
    if (!use.kind.equals("inline") || use.targetMember == null) {
      resolved.add(use);
      continue;
    }
    ClassFile owner = classFile(use.target);
    List<Member> overloads = select(owner == null ? new ArrayList<Member>() : owner.methods,
        method -> method.name.equals(use.targetMember));
    overloads.forEach(method -> resolved.add(asCall(use, Modifier.isStatic(method.flags), method.descriptor)));
    if (overloads.isEmpty()) {
      resolved.add(asCall(use, false, "()V"));
    }
  }
  return resolved;
}

private static Use asCall(Use inlined, boolean isStatic, String descriptor) {
  Use call = new Use();
  call.source = inlined.source;
  call.member = inlined.member;
  call.memberDescriptor = inlined.memberDescriptor;
  call.line = inlined.line;
  call.kind = isStatic ? "static-call" : "call";
  call.target = inlined.target;
  call.targetMember = inlined.targetMember;
  call.targetDescriptor = descriptor;
  return call;
}

/** Whether a name that a class refers to may be a type alias, for which there is no class to be given. */
private static boolean mayBeAlias(Unit unit, String name) {
  boolean isKotlin = unit.declarations().annotations.stream().anyMatch(each -> each.type.equals("kotlin.Metadata"));
  if (!isKotlin || classFile(name) != null) {
    return false;
  }
  List<Use> uses = select(unit.uses(), use -> use.target.equals(name));
  return !uses.isEmpty() && uses.stream().allMatch(use -> use.kind.equals("declared-type"));
}
