<% local changes = require("weft.viewpoints.changes") %>
/**
 * Whether code changes the object that it has just read from a field, or got from a call. A class file does not say
 * whose method is called: the first call on the line that could be the object's is taken.
 */
private static final class Changes {
  private static boolean isContainer(String name) {
    return name.startsWith("java.") && name.matches(<%= java(".*(" .. changes.CONTAINERS:join("|") .. ")[^.]*") %>);
  }

  private static List<Use> methodOf(Use use) {
    return touchesOf(use.source, use.member);
  }

  /** The accesses to the object's fields, and the call on it that ends them. */
  private static List<Use> usesOfObject(Use giver) {
    String type = resultIn(giver.targetDescriptor);
    List<Use> method = methodOf(giver);
    List<Use> found = new ArrayList<>();
    for (Use use : method.subList(method.indexOf(giver) + 1, method.size())) {
      if (use.line != giver.line) {
        break;
      }
      boolean isOwn = use.target.equals(type) && !use.kind.startsWith("static");
      if (isOwn) {
        found.add(use);
      }
      if ((isOwn && use.kind.equals("call"))
          || parametersIn(use.targetDescriptor).stream().anyMatch(it -> it.equals(type) || isContainer(it))) {
        break;
      }
    }
    return found;
  }

  static boolean refills(Use giver) {
    return isContainer(resultIn(giver.targetDescriptor)) && usesOfObject(giver).stream()
        .anyMatch(use -> use.kind.equals("call") && use.targetMember.matches(<%= java(changes.MUTATORS:join("|")) %>));
  }

  /** A map only remembers results if the method also looks values up in it, or just clears it. */
  static boolean isCache(Use giver) {
    String type = resultIn(giver.targetDescriptor);
    return type.endsWith("Map") && methodOf(giver).stream()
        .anyMatch(use -> use.target.equals(type) && use.targetMember.matches("get|computeIfAbsent|clear"));
  }

  private static boolean altersField(Use use) {
    return use.kind.equals("write") || (use.kind.equals("read") && refills(use));
  }

  private static boolean callsMutator(Use call) {
    Member method = isCall(call) && !judgedUnits(call.target).isEmpty() ? memberOf(call) : null;
    return method != null && touchesOf(method.owner, method.name).stream()
        .anyMatch(use -> use.target.equals(method.owner) && altersField(use) && !isCache(use));
  }

  static boolean alters(Use giver) {
    return refills(giver) || usesOfObject(giver).stream().anyMatch(use -> altersField(use) || callsMutator(use));
  }
}
