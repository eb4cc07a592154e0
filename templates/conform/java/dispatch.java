// Which members a use means, and where calls lead.
import java.lang.reflect.Modifier;

/** The field or method that a use names, in the class that declares it; null if that was not given. */
private static Member memberOf(Use use) {
  return lineageOf(use.target).stream().map(name -> classFile(name)).filter(Objects::nonNull)
      .flatMap(file -> Stream.concat(file.fields.stream(), file.methods.stream()))
      .filter(it -> it.name.equals(use.targetMember) && it.descriptor.equals(use.targetDescriptor))
      .findFirst().orElse(null);
}

/** The classes of the code that can have instances, and have the named one among their supertypes. */
private static List<String> concreteSubtypes(String name) {
  return select(subtypesOf(name), type -> !Modifier.isAbstract(classFile(type).flags));
}

/** The calls and field accesses of a class, by the name of the method that makes them, in the order of its code. */
private static Map<String, List<Use>> touchesOf(String name) {
  return once("touches " + name, () -> judgedUnits(name).stream().flatMap(unit -> unit.uses().stream())
      .filter(use -> use.member != null && (invokes(use) || isAccess(use)))
      .collect(Collectors.groupingBy(use -> use.member, TreeMap::new, Collectors.toList())));
}

private static List<Use> touchesOf(String name, String method) {
  return method == null ? Collections.emptyList() : touchesOf(name).getOrDefault(method, Collections.emptyList());
}

/** The classes whose method of some name a call may run. That of an abstract class leads to its only implementation. */
private static List<String> receiversOf(String name) {
  if (judgedUnits(name).isEmpty()) {
    return NONE;
  }
  List<String> concrete = Modifier.isAbstract(classFile(name).flags) ? concreteSubtypes(name) : NONE;
  return lineageOf(concrete.size() == 1 ? concrete.get(0) : name);
}

/** The calls and field accesses that `isGoal` picks, by the methods or by those that they call. */
private static List<Use> usesReached(Collection<Member> methods, Predicate<Use> isGoal) {
  List<List<String>> queue = new ArrayList<>();
  Set<List<String>> seen = new HashSet<>();
  List<Use> found = new ArrayList<>();
  for (Member method : methods) {
    List<String> owners = Modifier.isAbstract(method.flags) ? receiversOf(method.owner) : Arrays.asList(method.owner);
    owners.forEach(owner -> queue.add(Arrays.asList(owner, method.name)));
  }
  for (int next = 0; next < queue.size(); next++) {
    List<String> method = queue.get(next);
    for (Use use : seen.add(method) ? touchesOf(method.get(0), method.get(1)) : Collections.<Use>emptyList()) {
      if (isGoal.test(use)) {
        found.add(use);
      } else if (invokes(use) && !judgedUnits(use.target).isEmpty()) {
        receiversOf(use.target).forEach(type -> queue.add(Arrays.asList(type, use.targetMember)));
        // An anonymous class is made in order to be called.
        if (classFile(use.target).enclosing != null) {
          declared(use.target, "methods").forEach(it -> queue.add(Arrays.asList(use.target, it.name)));
        }
      }
    }
  }
  return found;
}

private static List<String> parametersIn(String descriptor) {
  List<String> types = descriptorTypes(descriptor);
  return types.subList(0, types.size() - 1);
}

private static String resultIn(String descriptor) {
  List<String> types = descriptorTypes(descriptor);
  return types.get(types.size() - 1);
}

private static String simpleNameOf(String name) {
  return name.replaceAll(".*[.$]", "");
}
