<%= include("heading.java.tpl", { advice = "Do not edit: fill in Adapter.java." }) %>
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Takes each test's steps through a fresh adapter. */
abstract class Driver {
  private Adapter adapter;
  private int number;

  @BeforeEach
  void start() throws Exception {
    number = 0;
    adapter = new Adapter();
  }

  @AfterEach
  void stop() throws Exception {
    if (adapter != null) {
      adapter.close();
    }
  }

  boolean has(String feature) throws Exception {
    return adapter.has(feature);
  }

  void needs(String feature) throws Exception {
    skipUnless(has(feature), feature);
  }

  void skipUnless(boolean holds, String condition) {
    assumeTrue(holds, "the product lacks " + condition);
  }

  void given(String guard) throws Exception {
    adapter.given(guard);
  }

  void step(String action, String expected, String source) throws Exception {
    take(action, expected, source, false);
  }

  /** A closing step expects nothing, so the empty text is a right answer to it. */
  void end(String expected, String source) throws Exception {
    take("end", expected, source, true);
  }

  private void take(String action, String expected, String source, boolean closing) throws Exception {
    number++;
    try {
      String observed = perform(action);
      if (!Adapter.CHECKED.equals(observed)) {
        adapter.check(expected, closing && "".equals(observed) ? expected : observed);
      }
    } catch (AssertionError failure) {
      String place = source.isEmpty() ? "" : " (" + source + ")";
      throw new AssertionError("step " + number + ", " + action + place + ": " + failure.getMessage(), failure);
    }
  }

  private String perform(String action) throws Exception {
    switch (action) {
<% for _, method in ipairs(methods) do %>
      case "<%= method.action %>":
        return adapter.<%= method.name %>();
<% end %>
      default:
        return adapter.perform(action);
    }
  }
}
