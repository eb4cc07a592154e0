<%# The elements, and what the helpers need to know of the view. %>
<%= declarations() %>

private static final Class<?> THIS = <%== class_name %>.class;

private static final String[] EXCLUDED = {<%= java(view.settings.exclude) %>};

/** Matches a package up to its first name that is not open to all. */
private static final Pattern FAMILY = Pattern.compile(
    <%= java(require("transforms.conformance.code.families").regex()) %>);

private static void skip(String reason) {
  assumeTrue(<%= version == 4 and "reason, false" or "false, reason" %>);
}
