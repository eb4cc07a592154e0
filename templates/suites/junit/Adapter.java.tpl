<% local java = require("weft.escape").java %>
<%= include("heading.java.tpl", { advice = "Write between the markers: generating again keeps that text." }) %>
import static org.junit.jupiter.api.Assertions.*;

<%= protected("imports") %>

/**
 * Connects the tests to the system under test. Fill in perform, or the method of each action.
 * Each returns what it observed, or CHECKED after making its own assertions.
 * The action "end" returns what has happened since the step before: "" if nothing has.
 */
class Adapter {
  static final String CHECKED = "\0checked";

  <%= protected("members") %>

  /** Puts the system in its initial state, before each test. */
  Adapter() throws Exception {
    <%= protected("start") %>
  }

  /** Releases the system, after each test. */
  void close() throws Exception {
    <%= protected("close") %>
  }

  /** Whether the product has a feature. Tests take only the steps that it has. */
  boolean has(String feature) throws Exception {
    <%= protected("has", "return true;") %>
  }

  /** Makes a guard hold for the next action. */
  void given(String guard) throws Exception {
    <%= protected("given") %>
  }

  /** Performs any action whose own method is not filled in. */
  String perform(String action) throws Exception {
    <%= protected("perform", 'throw new UnsupportedOperationException("Adapter.java cannot yet perform " + action);') %>
  }

  /** Fails unless the observation is what the model expects. */
  void check(String expected, String observed) throws Exception {
<% if bit_vectors then %>
    <%= protected("check", 'assertTrue(observed.matches(expected.replace("-", "[01]")), observed + " is not " + expected);') %>
<% else %>
    <%= protected("check", "assertEquals(expected, observed);") %>
<% end %>
  }
<% for _, method in ipairs(methods) do %>

  // Performs "<%= method.action %>".
  String <%= method.name %>() throws Exception {
    <%= protected(method.region, ('return perform("%s");'):format(java(method.action))) %>
  }
<% end %>
}
