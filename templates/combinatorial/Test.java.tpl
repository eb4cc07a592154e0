<% local CELLS_PER_METHOD = 6000 -- a method holds 64 KiB of code
local parameters, parts = array.space.parameters, 0
local per_method = math.max(1, CELLS_PER_METHOD // (#parameters + 4)) %>
<%= include("templates/suites/junit/heading.java.tpl", { advice = "Edit only inside the protected regions, which are kept." }) %>
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
<%= protected("imports", "") %>

class <%= stem:find("^[%a_][%w_]*$") and stem or unit .. "Test" %> {
  private static final String[] PARAMETERS = {<% for index, parameter in ipairs(parameters) do %><%= index > 1 and ", " or "" %>"<%= parameter.name %>"<% end %>};

  /** {@code invalid} names the parameter that has an invalid value, or is null. */
  @ParameterizedTest(name = "{0}")
  @MethodSource("tests")
  void test(String id, Map<String, String> values, String invalid) throws Exception {
    <%= protected("test", 'org.junit.jupiter.api.Assumptions.assumeTrue(false, "fill in the test");\n') %>
  }

  <%= protected("members", "") %>

  private static Arguments row(String id, String invalid, String... texts) {
    Map<String, String> values = new LinkedHashMap<>();
    for (int i = 0; i < texts.length; i++) {
      values.put(PARAMETERS[i], texts[i]);
    }
    return Arguments.of(id, values, invalid);
  }
<% for number, spelt in array.rows() do %>
<% if (number - 1) % per_method == 0 then parts = parts + 1 %>
<% if parts > 1 then %>
    };
  }
<% end %>

  private static Arguments[] part<%= parts %>() {
    return new Arguments[] {
<% end %>
      row("<%= array.id(number) %>", <% if spelt.negative then %>"<%= parameters[spelt.negative].name %>"<% else %>null<% end %><% for _, text in ipairs(spelt) do %>, "<%= text %>"<% end %>),
<% end %>
<% if parts > 0 then %>
    };
  }
<% end %>

  static Stream<Arguments> tests() {
    return Stream.of(new Arguments[][] {<% for part = 1, parts do %><%= part > 1 and ", " or "" %>part<%= part %>()<% end %>}).flatMap(Stream::of);
  }
}
