// The patterns of `forbid` and `exclude`, and which of those that match nothing are mistakes.
import java.net.URI;
import java.nio.file.FileSystems;
import java.util.function.UnaryOperator;

/** A pattern without alternatives. Weft has parsed it, and gives what it says of members as a glob. */
private static final class Choice {
  final String kind;
  final String text;
  final List<Mapping> mappings = new ArrayList<>();
  /** The first name of its package that is not open to all, such as com.acme. */
  String family;
  String member;
  /** Of a method: the simple names of their types, or * for any. */
  String parameters;
  private List<String> found;

  /** The kind is that of a mapping, or "any", or "member" if it can be nothing else. */
  Choice(String kind, String text) {
    this.kind = kind;
    this.text = text;
    if (!kind.equals("member")) {
      mappings.addAll(kind.equals("any") ? anyOf(text).mappings : Arrays.asList(new Mapping(kind, text)));
    }
  }

  Choice within(String root) {
    family = root;
    return this;
  }

  Choice orMember(String glob, String types) {
    member = glob;
    parameters = types;
    return this;
  }

  /** The change must suit the text and the glob, which has slashes for its dots. */
  Choice with(UnaryOperator<String> change) {
    String glob = member == null ? null : change.apply(member).replace("..", "/**/");
    return new Choice(kind, change.apply(text)).orMember(glob, parameters);
  }

  boolean isOwner(String type) {
    return member != null && fits(before(member, '/'), asPath(type));
  }

  /** What Kotlin appends to a name does not count. */
  boolean names(String type, String name, String descriptor) {
    String bare = name.equals("<init>") ? "<>" : name.replaceAll("(?<=.)[$-].*", "");
    if (member == null || !fits(member, asPath(type) + "/" + bare)) {
      return false;
    }
    return parameters == null || (descriptor.startsWith("(")
        && (parameters.equals("*") || parameters.equals(String.join(",", parameterTypes(descriptor)))));
  }

  boolean namesMemberOf(String type) {
    return isOwner(type) && knownMembers(type).stream().anyMatch(each -> names(type, each.name, each.descriptor));
  }

  /** A class that was not given may have any member but a slip for one that the code uses. `set` is none for `get`. */
  boolean mayNameMemberOf(String type) {
    String name = isOwner(type) && classFile(type) == null ? member.replaceAll(".*/", "") : null;
    return name != null && knownMembers(type).stream()
        .noneMatch(each -> each.name.charAt(0) == name.charAt(0) && isSlip(name, each.name, false));
  }

  boolean matches(String type) {
    if (kind.equals("annotation")) {
      return isNamed(text, type);
    }
    return mappings.stream().anyMatch(it -> it.standsFor(type)) || namesMemberOf(type) || mayNameMemberOf(type);
  }

  boolean isOpen() {
    return text.matches("[.*?(].*");
  }

  boolean mayBeOfJdk() {
    return text.matches("(javax?|jdk|sun|netscape|com\\.sun|org\\.(ietf|omg|w3c|xml))\\b.*");
  }

  List<List<String>> shelves() {
    List<List<String>> all = new ArrayList<>(Arrays.asList(new ArrayList<>(scanned()), usedNames(), libraries()));
    if (mayBeOfJdk()) {
      all.add(platformNames());
    }
    return all;
  }

  /** What it matches in the code, or else in what that uses, the libraries or the JDK. */
  List<String> found() {
    if (found == null) {
      // `..services..` is a slip for the application's package, though some library has one of that name.
      boolean isOwnSlip = isOpen() && !text.matches(".*[A-Z].*") && slipAmong(scanned(), this, true) != null;
      found = shelves().stream().limit(isOwnSlip ? 2 : 4).map(names -> select(names, this::matches))
          .filter(names -> !names.isEmpty()).findFirst().orElse(NONE);
    }
    return found;
  }
}

/** A pattern as the view has it. */
private static final class Guard {
  final String text;
  final List<Choice> choices;
  private final Map<String, List<Mapping>> matches = new HashMap<>();

  Guard(String text, Choice... choices) {
    this.text = text;
    this.choices = Arrays.asList(choices);
  }

  boolean isAnnotation() {
    return choices.get(0).kind.equals("annotation");
  }

  List<Mapping> matching(String type) {
    return matches.computeIfAbsent(type, name -> choices.stream().flatMap(choice -> choice.mappings.stream())
        .filter(mapping -> mapping.rank(name, true) >= 0).collect(Collectors.toList()));
  }

  boolean names(String type, String name, String descriptor) {
    return choices.stream().anyMatch(choice -> choice.names(type, name, descriptor));
  }
}

private static List<String> parameterTypes(String descriptor) {
  return parametersIn(descriptor).stream().map(type -> simpleNameOf(type)).collect(Collectors.toList());
}

/** The members of a class. Where classes were not given, the members that the code uses stand in for theirs. */
private static List<Member> knownMembers(String type) {
  return once("known members of " + type, () -> {
    List<Member> all = new ArrayList<>(allMembers(type));
    for (String name : classFile(type) != null && unreadSupertype(type) == null ? NONE : scanned()) {
      for (Use use : select(unitNamed(name).uses(), it -> it.target.equals(type) && it.targetDescriptor != null)) {
        Member member = new Member();
        member.name = use.targetMember;
        member.descriptor = use.targetDescriptor;
        all.add(member);
      }
    }
    return all;
  });
}

/** What the code refers to outside itself, and the meta-annotations of its classes. */
private static List<String> usedNames() {
  return once("used names", () -> names(scanned().stream().map(name -> classFile(name))
      .flatMap(file -> Stream.concat(file.targets.stream(), carriedBy(file).keySet().stream()))
      .filter(name -> !unitsByName().containsKey(name))));
}

private static List<String> platformNames() {
  return once("the classes of the JDK", () -> {
    if (System.getProperty("sun.boot.class.path") != null) {
      return names(unitsOf(select(places("sun.boot.class.path"), Files::isRegularFile)).stream().map(Unit::nameByPath));
    }
    try (Stream<Path> files = Files.walk(FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules"))) {
      return files.map(String::valueOf).filter(path -> path.endsWith(".class"))
          .map(path -> before(path, '.').substring(path.indexOf('/', "/modules/".length()) + 1).replace('/', '.'))
          .collect(Collectors.toList());
    }
  });
}

/** One letter more, less or other in a word of at least that length, two swapped, or the wrong case. No digit. */
private static boolean isSlip(String typed, String meant, boolean isOwn) {
  String a = (typed.length() <= meant.length() ? typed : meant).toLowerCase(Locale.ROOT);
  String b = (typed.length() <= meant.length() ? meant : typed).toLowerCase(Locale.ROOT);
  if (typed.equals(meant) || usualWords().contains(typed) || b.length() > a.length() + 1) {
    return false;
  } else if (a.equals(b)) {
    return true;
  }
  int at = 0;
  while (at < a.length() && a.charAt(at) == b.charAt(at)) {
    at++;
  }
  int replaced = a.length() == b.length() ? 1 : 0;
  if (a.substring(at + replaced).equals(b.substring(at + 1))) {
    boolean isLongEnough = isOwn ? b.length() >= 3 : a.length() >= 5;
    return isLongEnough && !(b.charAt(at) + a.substring(at, at + replaced)).matches("\\d+");
  }
  return replaced == 1 && a.length() > 2 && !a.substring(at, at + 2).matches("\\d+")
      && (a.substring(0, at) + a.charAt(at + 1) + a.charAt(at) + a.substring(at + 2)).equals(b);
}

/** The words of some names, and with `inParts` those of their camel case too. */
private static Set<String> wordsIn(Collection<String> names, boolean inParts) {
  Set<String> words = names.stream().flatMap(name -> Stream.of(name.split("[.$]"))).collect(Collectors.toSet());
  for (String word : inParts ? new ArrayList<>(words) : NONE) {
    for (Matcher part = Pattern.compile("[A-Z][a-z]+").matcher(word); part.find();) {
      Collections.addAll(words, part.group(), word.substring(part.start()), word.substring(0, part.start()));
    }
  }
  words.remove("");
  return new TreeSet<>(words);
}

/** `..service..` is no slip for a class Service, nor `..*Dao` for a package dao. */
private static boolean changesKind(String text, String typed, String meant) {
  return typed.matches("[A-Z].*") ? meant.matches("[a-z].*") && text.contains("*")
      : meant.matches("[A-Z].*") && text.endsWith("..");
}

/** A word of a choice that is a slip for one in the names, and the pattern without the slip. Or null. */
private static String[] slipAmong(Collection<String> names, Choice choice, boolean isOwn) {
  Set<String> words = wordsIn(names, choice.text.contains("*"));
  Set<String> members = select(names, choice::isOwner).stream().flatMap(type -> knownMembers(type).stream())
      .map(member -> member.name).collect(Collectors.toSet());
  words.addAll(members);
  for (String typed : select(Arrays.asList(choice.text.split("[./$*?()#:]")), word -> !word.isEmpty())) {
    for (String meant : select(words, word -> isSlip(typed, word, isOwn || members.contains(word)))) {
      String whole = "(?<![^./$*?()#:])" + Pattern.quote(typed) + "(?![^./$*?()#:])";
      Choice mended = choice.with(text -> text.replaceFirst(whole, Matcher.quoteReplacement(meant)));
      if (!changesKind(choice.text, typed, meant) && names.stream().anyMatch(mended::matches)) {
        return new String[] {typed, mended.text};
      }
    }
  }
  return null;
}

/** The slip in a choice that matches nothing, or null. Short words count in the code's own names, and in `java`. */
private static String[] slipIn(Choice choice) {
  String first = choice.text.replaceAll("\\..*", "");
  String[] slip = slipAmong(scanned(), choice, true);
  for (List<String> names : choice.shelves().subList(1, choice.shelves().size())) {
    slip = slip != null ? slip : slipAmong(names, choice, false);
  }
  boolean isLikeJava = !first.equals("javax") && isSlip(first, "java", true);
  return slip == null && isLikeJava ? slipAmong(platformNames(), choice, true) : slip;
}

/** Whether the start of a pattern lies in the innermost package that holds all the code of its family. */
private static boolean pointsInside(Choice choice) {
  String root = null;
  for (String name : select(scanned(), each -> choice.family != null && each.startsWith(choice.family + "."))) {
    root = root == null ? before(name, '.') : root;
    while (!name.startsWith(root + ".")) {
      root = before(root, '.');
    }
  }
  return root != null && liesIn(choice.text.replaceAll("[#:].*", ""), root, '.');
}

/** What holds against a choice that matches nothing, whatever the other alternatives match. */
private static boolean isRefuted(Choice choice) {
  return choice.text.startsWith("java.")
      || (!choice.isOpen() && choice.shelves().stream().skip(1).flatMap(List::stream).anyMatch(choice::isOwner));
}

/** `web` for shop.web, `org.acme.shop` for com.acme.shop, and `com.acme.web` for com.acme.shop.web. */
private static boolean hasOtherStart(Choice choice) {
  List<Choice> others = new ArrayList<>(Arrays.asList(choice.with(text -> ".." + text)));
  if (choice.text.matches("\\*?[A-Z].*")) {
    return !others.get(0).found().isEmpty();
  } else if (choice.mayBeOfJdk() || (choice.isOpen() && !choice.text.matches("\\*[^*].*"))) {
    return false;
  } else if (choice.text.matches("[a-z]+\\.\\w+\\.\\w.*")) {
    others.add(choice.with(text -> text.replaceFirst("[a-z]+", "*")));
  }
  if (choice.family != null && choice.text.startsWith(choice.family + ".")) {
    others.add(choice.with(text -> text.replaceFirst("(.{" + choice.family.length() + "}).", "$1..")));
  }
  return others.stream().anyMatch(other -> scanned().stream().anyMatch(other::matches));
}

/** `org.junit.*.fail` and `..printStackTrace` name packages, but may be meant for members. */
private static boolean isMeantForMember(Choice choice) {
  String text = choice.text.replaceFirst("\\.\\.(\\w+)$", "..*.$1");
  boolean isLikely = text.matches(".*[A-Z]\\w*") || !(choice.isOpen() || text.contains(".."));
  if (!choice.kind.equals("any") || !isLikely || !text.matches(".*\\.\\*\\.[a-z]\\w*")) {
    return false;
  }
  Choice meant = new Choice("member", text).orMember(globsOf(text, false).get(0), null);
  return meant.shelves().stream().flatMap(List::stream).anyMatch(meant::namesMemberOf);
}

/** `javax.sql.Connection`: a package that was given lacks the class, and the code uses one of that name. */
private static boolean isInOtherPackage(Choice choice) {
  String home = before(choice.text, '.');
  return choice.text.matches("[a-z][a-z0-9_.]*\\.[A-Z]\\w*")
      && usedNames().stream().anyMatch(name -> isNamed("." + choice.text.substring(home.length()), name))
      && choice.shelves().stream().skip(2).flatMap(List::stream).anyMatch(name -> before(name, '.').equals(home));
}

private static boolean isMistake(Choice choice) {
  boolean isOfFiles = !choice.kind.equals("member") && (choice.text.matches(".*[^\\w$.*?()\\P{ASCII}].*")
      || choice.text.matches(".*\\.(c|h|cc|cpp|cxx|hh|hpp|hxx|inl|inc|lua|java|kt|class|jar)"));
  boolean isBare = choice.text.matches("[A-Z].*") && scanned().stream().allMatch(name -> name.contains("."));
  boolean lacksMember = !choice.isOpen() && scanned().stream().anyMatch(choice::isOwner);
  boolean hasOtherForm = hasOtherStart(choice) || isMeantForMember(choice) || isInOtherPackage(choice);
  if (isOfFiles || isBare || lacksMember) {
    return true;
  }
  return pointsInside(choice) || isRefuted(choice) || hasOtherForm || slipIn(choice) != null;
}

/** Of a pattern that matches something, the alternatives that are slips. One that is simply absent may stay. */
private static List<String> mistypedChoices(Guard guard, boolean refutes) {
  List<String> texts = names(guard.choices.stream().map(choice -> choice.text));
  Set<String> proven = wordsIn(select(guard.choices, choice -> !choice.found().isEmpty()).stream()
      .map(choice -> choice.text.replaceAll("[/#*]", ".")).collect(Collectors.toList()), false);
  return names(select(guard.choices, choice -> choice.found().isEmpty()).stream().filter(choice -> {
    String[] slip = slipIn(choice);
    return (slip != null && !texts.contains(slip[1]) && !proven.contains(slip[0]))
        || (refutes && !guard.text.matches(".*\\|.*[])].*\\|.*") && isRefuted(choice));
  }).map(choice -> choice.text));
}

/** Whether the class is an annotation that reaches class files, as far as is known. */
private static boolean isKeptAnnotation(String name) {
  ClassFile file = classFile(name);
  return file == null || ((file.flags & 0x2000) != 0 && file.annotations.stream()
      .noneMatch(it -> it.type.equals("java.lang.annotation.Retention") && it.list("value").contains("SOURCE")));
}

/** Those of the guards, or of their alternatives, that match nothing and are mistakes. An unused library is none. */
private static List<String> mistakenGuards(Guard... guards) {
  List<String> mistakes = new ArrayList<>();
  for (Guard guard : select(Arrays.asList(guards), each -> !waivers().contains(each.text))) {
    Choice first = guard.choices.get(0);
    if (guard.choices.stream().allMatch(choice -> choice.found().isEmpty())) {
      mistakes.addAll(guard.choices.stream().anyMatch(choice -> isMistake(choice)) ? Arrays.asList(guard.text) : NONE);
    } else if (guard.choices.size() > 1) {
      mistakes.addAll(mistypedChoices(guard, !guard.isAnnotation()));
    } else if (guard.isAnnotation() && first.found().stream().noneMatch(name -> isKeptAnnotation(name))) {
      mistakes.add(guard.text);
    }
  }
  return mistakes;
}

/** Whether the view waives a class that was not given, a package around it, or the word for all its like. */
private static boolean isWaived(String name, String word) {
  return waivers().stream().anyMatch(waiver -> waiver.equals(word) || liesIn(name, waiver, '.'));
}
