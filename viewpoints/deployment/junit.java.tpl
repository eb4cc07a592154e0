<%# The JDK reads no YAML, so only the native check can tell what the descriptors hold. %>
<% for _, path in ipairs(view.settings.descriptors) do %>
@Test
public void <%= method(path, "exists") %>() {
  <%= holds("descriptor", "hasDescriptor({1})", "there is no descriptor {1}", path) %>
}

<% end %>
<% if #view.settings.descriptors == 0 then %>
@Test
public void <%= method("compose file exists") %>() {
  <%= holds("descriptor", "hasComposeFile()", "there is no compose file") %>
}

<% end %>
private static boolean hasDescriptor(String name) {
  Predicate<String> isNamed = new Element().by("path", name)::matches;
  if (name.matches(".*[*?].*")) {
    return entries(root()).stream().anyMatch(path -> isNamed.test(path) && isDescriptor(path));
  }
  Path place = root().resolve(name);
  return Files.isDirectory(place) ? entries(place).stream().anyMatch(path -> isDescriptor(path)) : Files.exists(place);
}

private static boolean isDescriptor(String path) {
  return path.matches("(?i).*\\.(ya?ml|json)");
}

private static boolean hasComposeFile() {
  Path variables = root().resolve(".env");
  Matcher listed = Pattern.compile("(?m)^\\s*(?:export\\s+)?COMPOSE_FILE\\s*[=:][ \t\"']*([^\\s\"']+)")
      .matcher(Files.isRegularFile(variables) ? read(variables) : "");
  return listed.find() ? Stream.of(listed.group(1).split("[:;]")).allMatch(name -> hasDescriptor(name))
      : Stream.of(root().toFile().list()).anyMatch(name -> name.matches("(docker-)?compose\\.ya?ml"));
}
