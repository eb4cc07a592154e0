import json

import pytest

WRITE_SUITES = """
local suites = require("weft.json").decode(weft.read_text("suites.json"), "suites.json")
for _, suite in ipairs(suites) do
  local tests = suite.tests
  function suite.tests()
    local index = 0
    return function()
      index = index + 1
      return tests[index]
    end
  end
end
local options = { format = weft.params.format, output = weft.params.output, package = weft.params.package }
return { execute = function() require("transforms.suites.writers").write(suites, options) return 0 end }
"""


@pytest.fixture
def write_suites(weft):
    """Gives the writers suites that no diagram notation could spell."""

    def write(suites, output=None, status=0, **options):
        weft.write("suites.json", json.dumps(suites).encode())
        settings = {**options, "output": output} if output else options
        parameters = [word for name, value in settings.items() for word in ("-D", f"{name}={value}")]
        return weft.script(WRITE_SUITES, "--unconfined", *parameters, status=status)

    return write
