<% local STEPS_PER_METHOD = 2000 -- a method holds 64 KiB of code
local numbered = identifiers.numbering() %>
<% if opening then %>
<%= include("heading.java.tpl", { advice = "Do not edit: change the model, or fill in Adapter.java." }) %>
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
<% end %>

<% for _, fact in ipairs(steps.facts(part.suite)) do %>
// <%= fact.label %>: <%= fact.text %>
<% end %>
@DisplayName("<%= part.suite.name %>")
class <%= part.unit %>Test extends Driver {
<% for number, run in ipairs(part.runs) do local method = numbered(identifiers.snake(run.id, "test")) %>
<% if number > 1 then %>

<% end %>
  @Test
  @DisplayName("<%= steps.title(run) %>")
  void test_<%= method %>() throws Exception {
<% local features, rest = needs.split(run.needs) %>
<% for _, feature in ipairs(features) do %>
    needs("<%= feature %>");
<% end %>
<% if rest then %>
    skipUnless(<%== needs.java(rest) %>, "<%= needs.words(rest) %>");
<% end %>
<% for _, block in ipairs(run.blocks) do %>
<% if block.condition then %>
    if (<%== needs.java(block.condition) %>) {
<% end %>
<% if run.size <= STEPS_PER_METHOD then %>
<% for _, step in ipairs(block.steps) do %>
<%= code_of(step, block.condition and 6 or 4) %>
<% end %>
<% else for first = 1, #block.steps, STEPS_PER_METHOD do %>
    new Object() {
      void run() throws Exception {
<% for index = first, math.min(first + STEPS_PER_METHOD - 1, #block.steps) do %>
<%= code_of(block.steps[index], 8) %>
<% end %>
      }
    }.run();
<% end end %>
<% if block.condition then %>
    }
<% end %>
<% end %>
  }
<% end %>
}
