<% local partners = require("viewpoints.client-server.partners") %>
<% for _, tier in ipairs(on("connection") and view:all("Tier") or {}) do %>
<%   for _, other in ipairs(tier.communicatesWith:excluding(tier)) do %>
<%     local needs_no_code = partners.needs_no_code(other) %>
@Test
public void <%= method(tier, "reaches", other) %>() {
  <%= holds("connection", ("isConnected({1}, %s, %s)"):format(java(other), needs_no_code),
    "{1} has no way to reach {2}", tier, needs_no_code and other.name or other) %>
}

<%   end %>
<% end %>
<%= references("communication") %>
<%= on("remote") and references("remote") or "" %>
<%= include("../client-server/partners.java.tpl", { partnership = require("viewpoints.multi-tier.communication") }) %>
<% for _, tier in ipairs(on("archive") and view:all("Tier") or {}) do %>
<%   if tier.archive then %>
@Test
public void <%= method(tier, "has its archive") %>() {
  <%= holds("archive", ("isArchiveGiven(%s)"):format(java(tier)), "the archive {1} of {2} matches nothing",
    tier.archive, tier.name) %>
}

<%   end %>
@Test
public void <%= method(tier, "is in its own archive") %>() {
  <%= none("archive", "misplaced({1})", "{1} has classes in the wrong archive", tier) %>
}

<% end %>
<% local function api(tier) return tier.components:select("api") end %>
<%= include("templates/conform/connections.java.tpl", { lookups = {
  { name = "archiveOf", type = "String", class = "Tier", values = "archive" },
  { name = "calleesOf", type = "Element", class = "Tier", values = "communicatesWith" },
  { name = "apiOf", type = "Element", class = "Tier", values = api },
  { name = "meansTo", type = "String", class = "Tier", values = partners.means_to } } }) %>

private static boolean isRemote(Element tier) {
  return Arrays.<Element>asList(<%= java(view:all("Tier"):select("remote")) %>).contains(tier);
}

private static boolean hasWay(Element tier, Element other) {
  Predicate<String> isOthers = name -> owners(name).stream().anyMatch(owner -> owner.isWithin(other));
  Predicate<Use> leadsThere = Calls.ofSharedInterface(Reach.ownCode(other)).or(use -> isOthers.test(use.target));
  return (!isRemote(other) && Reach.finds(Reach.ownCode(tier), leadsThere))
      || Means.callsOut(Reach.ownCode(tier), apiOf(other)::contains, meansTo(other).toArray(new String[0]));
}

/** Where two tiers name each other, one may only ever answer. */
private static boolean isConnected(Element tier, Element other, boolean needsNoCode) {
  boolean isKnown = needsNoCode || Element.ALL.stream().anyMatch(it -> it.isWithin(other) && isPresent(it));
  return !isKnown || Reach.ownCode(tier).isEmpty() || hasWay(tier, other)
      || (calleesOf(other).contains(tier) && (Reach.ownCode(other).isEmpty() || hasWay(other, tier)));
}

/** The folder or archive, and then the archives around it. */
private static List<String> placesAround(String origin) {
  List<String> found = new ArrayList<>(Collections.singleton(origin));
  for (int end = origin.lastIndexOf("!/"); end > 0; end = origin.lastIndexOf("!/", end - 1)) {
    found.add(origin.substring(0, end));
  }
  return found;
}

private static List<String> placesOf(List<Path> paths) {
  return names(unitsOf(paths).stream().map(unit -> unit.origin).distinct()
      .flatMap(origin -> placesAround(origin).stream()));
}

private static boolean isArchiveOf(Element tier, String place) {
  String path = place.replace(File.separatorChar, '/').replace("!/", "/").replaceAll("^/", "");
  return archiveOf(tier).stream().anyMatch(archive -> fits("**/" + archive, path));
}

private static boolean isArchiveIn(Element tier, List<Path> paths) {
  return placesOf(paths).stream().anyMatch(place -> isArchiveOf(tier, place));
}

private static boolean isArchiveGiven(Element tier) {
  if (isArchiveIn(tier, codePlaces()) || (Reach.ownCode(tier).isEmpty()
      && isArchiveIn(tier, places("weft.libraries")))) {
    return true;
  } else if (placesOf(codePlaces()).stream().allMatch(place -> new File(place).isDirectory())) {
    unchecked(tier, "the archive of " + tier + " was not given; give it in -Dweft.classes");
  }
  return false;
}

/** The tiers that name the innermost archive around an origin that any names. */
private static List<Element> packagers(String origin) {
  return once("packagers of " + origin, () -> placesAround(origin).stream()
      .map(place -> select(Element.ALL, tier -> isArchiveOf(tier, place)))
      .filter(tiers -> !tiers.isEmpty()).findFirst().orElse(Collections.emptyList()));
}

private static List<String> misplaced(Element tier) {
  boolean hasItsOwn = isArchiveIn(tier, codePlaces());
  Predicate<List<Element>> isElsewhere = tiers -> !tiers.contains(tier) && (hasItsOwn || !tiers.isEmpty());
  return select(code(), name -> !owners(name).isEmpty() && owners(name).get(0).isWithin(tier)
      && judgedUnits(name).stream().map(unit -> packagers(unit.origin)).anyMatch(isElsewhere));
}
