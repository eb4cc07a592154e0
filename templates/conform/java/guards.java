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

  Choice with(UnaryOperator<String> change, UnaryOperator<String> changeMember) {
    return new Choice(kind, change.apply(text))
        .orMember(member == null ? null : changeMember.apply(member), parameters);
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

  /** Whether it names the class or a member of it. One that was not given may have any member. */
  boolean matches(String type) {
    if (kind.equals("annotation")) {
      return isNamed(text, type);
    }
    return mappings.stream().anyMatch(mapping -> mapping.standsFor(type)) || (isOwner(type) && (classFile(type) == null
        || knownMembers(type).stream().anyMatch(each -> names(type, each.name, each.descriptor))));
  }

  List<List<String>> shelves() {
    List<List<String>> all = new ArrayList<>(Arrays.asList(new ArrayList<>(scanned()), usedNames(), libraries()));
    if (text.matches("(javax?|jdk|sun|netscape|com\\.sun|org\\.(ietf|omg|w3c|xml))\\b.*")) {
      all.add(platformNames());
    }
    return all;
  }

  /** What it matches in the code, or else in what that uses, the libraries or the JDK. */
  List<String> found() {
    if (found == null) {
      found = shelves().stream().map(names -> select(names, this::matches)).filter(names -> !names.isEmpty())
          .findFirst().orElse(NONE);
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
  List<String> types = descriptorTypes(descriptor);
  return types.stream().limit(types.size() - 1).map(type -> type.replaceAll(".*[.$]", "")).collect(Collectors.toList());
}

/** The members of a class. Those that the code uses tell of any in supertypes that were not given. */
private static List<Member> knownMembers(String type) {
  return once("known members of " + type, () -> {
    List<Member> all = new ArrayList<>(allMembers(type));
    for (String name : unreadSupertype(type) == null ? NONE : scanned()) {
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
  if (a.equals(b) || b.length() > a.length() + 1) {
    return a.equals(b) && !typed.equals(meant);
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

/** For a choice that matches nothing: a word that is a slip, and the pattern without it. Or null. */
private static String[] slipIn(Choice choice) {
  String first = choice.text.replaceAll("\\..*", "");
  if (!first.equals("javax") && isSlip(first, "java", true)) {
    UnaryOperator<String> mend = text -> text.replaceFirst(Pattern.quote(first), "java");
    if (!choice.with(mend, mend).found().isEmpty()) {
      return new String[] {first, mend.apply(choice.text)};
    }
  }
  List<List<String>> shelves = choice.shelves();
  for (List<String> names : shelves) {
    Set<String> words = wordsIn(names, choice.text.contains("*"));
    Set<String> members = select(names, choice::isOwner).stream().flatMap(type -> knownMembers(type).stream())
        .map(member -> member.name).collect(Collectors.toCollection(TreeSet::new));
    words.addAll(members);
    Predicate<String> isOwn = word -> names == shelves.get(0) || members.contains(word);
    for (String typed : select(Arrays.asList(choice.text.split("[./$*?()#:]")), word -> !word.isEmpty())) {
      for (String meant : select(words, word -> isSlip(typed, word, isOwn.test(word)))) {
        String whole = "(?<![^./$*?()#:])" + Pattern.quote(typed) + "(?![^./$*?()#:])";
        UnaryOperator<String> mend = text -> text.replaceFirst(whole, Matcher.quoteReplacement(meant));
        Choice mended = choice.with(mend, mend);
        if (names.stream().anyMatch(mended::matches)) {
          return new String[] {typed, mended.text};
        }
      }
    }
  }
  return null;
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
  return choice.text.startsWith("java.") || (!choice.text.matches("[.*].*")
      && choice.shelves().stream().skip(1).flatMap(List::stream).anyMatch(choice::isOwner));
}

private static boolean isMistake(Choice choice) {
  boolean isOpen = choice.text.matches("([.?(]|\\*\\*|\\*$).*");
  Choice anywhere = choice.with(text -> ".." + text, glob -> "**/" + glob);
  Stream<String> meant = choice.shelves().stream().limit(choice.text.matches("\\*?[A-Z].*") ? 4 : 1)
      .flatMap(List::stream);
  boolean isRestarted = !isOpen && choice.shelves().size() < 4 && meant.anyMatch(anywhere::matches);
  boolean isOfFiles = !choice.kind.equals("member") && (choice.text.matches(".*[^\\w$.*?()\\P{ASCII}].*")
      || choice.text.matches(".*\\.(c|h|cc|cpp|cxx|hh|hpp|hxx|inl|inc|lua|java|kt|class|jar)"));
  boolean isBare = choice.text.matches("[A-Z].*") && scanned().stream().allMatch(name -> name.contains("."));
  boolean lacksMember = !isOpen && scanned().stream().anyMatch(choice::isOwner);
  return Stream.of(isRestarted, isOfFiles, isBare, lacksMember).anyMatch(it -> it)
      || pointsInside(choice) || isRefuted(choice) || slipIn(choice) != null;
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

/** The entries of the view's `waive`. */
private static List<String> waivers() {
  return NONE;
}

/** Whether the view waives a class that was not given, a package around it, or the pattern. */
private static boolean isWaived(String name, String pattern) {
  return waivers().stream().anyMatch(waiver -> waiver.equals(pattern) || liesIn(name, waiver, '.'));
}
