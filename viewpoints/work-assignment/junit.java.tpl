<% local codeowners = require("viewpoints.work-assignment.codeowners") %>
<% local handle = codeowners.handle_of %>
@Test
public void <%= method("codeowners exists") %>() {
  <%= holds("codeowners", "codeowners() != null", "there is no CODEOWNERS file") %>
}

<% for _, module in ipairs(view:all("Module")) do %>
<%   local members = module.assignedTo:selectByKind("WorkAssignment.Team"):collect("members") %>
<%   for _, owner in ipairs(module.assignedTo) do %>
@Test
public void <%= method(module, "is owned by", owner) %>() {
  <%= exists(module) %>
  <%= none("owner", "select(codeOf({1}), file -> !ownersOfFile(file).contains({2}))", "{2} does not own all of {1}",
    module, handle(owner)) %>
}

<%   end %>
@Test
public void <%= method(module, "has no other owner") %>() {
  <%= none("other-owner", "ownersBeyond({1}, {2})", "{1} has another owner", module,
    module.assignedTo:union(members):collect(handle)) %>
}

<% end %>
private static List<String> code() {
  return versionedFiles();
}

private static List<String> libraries() {
  return NONE;
}

/** The path of the file from the root, or null. */
private static String codeowners() {
  return Stream.of(<%= java(codeowners.places(view.settings)) %>)
      .filter(place -> Files.isRegularFile(root().resolve(place))).findFirst().orElse(null);
}

private static final class OwnerRule {
  static final Pattern HEADING = Pattern.compile("\\^?\\[([^\\]]+)](?:\\[\\d*])?(\\s.*|)");
  static final Pattern LINE = Pattern.compile("(?!#)((?:\\\\.|\\S)++)(.*)");
  Pattern paths;
  String section;
  List<String> owners;
  boolean isExclusion;
}

/** The file's folder tells, or else what only GitLab has. */
private static boolean isGitLab(List<String> lines) {
  String host = <%= java((view.settings.host or ""):lower()) %>;
  Matcher folder = Pattern.compile("/\\.(github|gitlab)/").matcher("/" + codeowners());
  if (!host.isEmpty() || folder.find()) {
    return (host.isEmpty() ? folder.group(1) : host).equals("gitlab");
  }
  return (Files.exists(root().resolve(".gitlab-ci.yml")) && !Files.exists(root().resolve(".github")))
      || lines.stream().anyMatch(line -> OwnerRule.HEADING.matcher(line).matches() || line.matches("!.*|[^#]*\\s@@.*"));
}

private static boolean isHandle(String text) {
  return text.matches("@@?\\w[\\w./-]*|[^\\s@,#]+@[^\\s@,]+");
}

private static List<String> wordsOf(String text, String separator) {
  return select(Arrays.asList(text.toLowerCase(Locale.ROOT).split(separator)), word -> !word.isEmpty());
}

/** GitHub reads a path much as Git reads .gitignore, and GitLab as Ruby's fnmatch does. */
private static Pattern regexOfPaths(String pattern, boolean isGitLab) {
  boolean isAnchored = pattern.matches(isGitLab ? "/.*" : ".*/.+");
  String glob = ((isAnchored ? "" : "**/") + pattern).replaceAll("/\\*\\*$", "/*").replaceAll("/$", "/**/*");
  return fnmatch(isGitLab || pattern.endsWith("/*") ? glob : glob + "/**");
}

/** GitLab takes the owners that it finds, in a comment too. GitHub skips a line in which anything is wrong. */
private static List<OwnerRule> readOwnerRules() {
  List<String> lines = Stream.of(read(root().resolve(codeowners())).split("\\R")).map(String::trim)
      .collect(Collectors.toList());
  boolean isGitLab = isGitLab(lines);
  List<OwnerRule> rules = new ArrayList<>();
  String section = "";
  String defaults = "";
  for (String line : lines) {
    Matcher heading = OwnerRule.HEADING.matcher(line);
    Matcher parts = OwnerRule.LINE.matcher(line);
    if (isGitLab && heading.matches()) {
      section = heading.group(1).toLowerCase(Locale.ROOT);
      defaults = heading.group(2);
    } else if (parts.matches()) {
      String rest = parts.group(2).isEmpty() ? defaults : parts.group(2);
      OwnerRule rule = new OwnerRule();
      rule.section = section;
      rule.isExclusion = line.startsWith("!");
      rule.owners = isGitLab ? select(wordsOf(rest, "[\\s,#]+"), it -> isHandle(it))
          : wordsOf(rest.replaceAll("#.*", ""), "\\s+");
      boolean isUnsupported = line.matches("(!|\\\\#).*")
          || parts.group(1).replaceAll("\\\\.", "").matches(".*[\\[\\]].*");
      if (isGitLab || (!isUnsupported && rule.owners.stream().allMatch(it -> isHandle(it)))) {
        rule.paths = regexOfPaths(parts.group(1).replaceFirst("^!", ""), isGitLab);
        rules.add(rule);
      }
    }
  }
  return rules;
}

/** The last rule that matches wins, in each of GitLab's sections, but none takes back an exclusion. */
private static List<String> ownersOfFile(String file) {
  if (codeowners() == null) {
    skip("there is no CODEOWNERS file");
  }
  Map<String, OwnerRule> deciding = new HashMap<>();
  for (OwnerRule rule : once("the rules of CODEOWNERS", () -> readOwnerRules())) {
    if (rule.paths.matcher("/" + file).matches()) {
      deciding.merge(rule.section, rule, (earlier, later) -> earlier.isExclusion ? earlier : later);
    }
  }
  return names(deciding.values().stream().filter(rule -> !rule.isExclusion).flatMap(rule -> rule.owners.stream()));
}

private static List<String> ownersBeyond(Element module, String... allowed) {
  return names(codeOf(module).stream().flatMap(file -> ownersOfFile(file).stream()
      .filter(owner -> !Arrays.asList(allowed).contains(owner)).map(owner -> owner + " owns " + file)));
}
