-- JUnit 5 tests, their driver, and the adapter.
local code = require("transforms.suites.writers.code")
local identifiers = require("weft.identifiers")

---Before Java 18, javac reads source in the machine's own encoding.
---@param source string
---@return string
local function in_ascii(source)
  return (
    source:gsub("[\xC2-\xF4][\x80-\xBF]*", function(character)
      local point = utf8.codepoint(character)
      if point < 0x10000 then
        return ("\\u%04x"):format(point)
      end
      return ("\\u%04x\\u%04x"):format(0xD800 + ((point - 0x10000) >> 10), 0xDC00 + (point & 0x3FF))
    end)
  )
end

return code.writer({
  name = "junit",
  extension = "java",
  template = "templates/suites/junit/Test.java.tpl",
  step_template = "templates/suites/junit/step.java.tpl",
  finish = in_ascii,
  support = {
    ["Adapter.java"] = "templates/suites/junit/Adapter.java.tpl",
    ["Driver.java"] = "templates/suites/junit/Driver.java.tpl",
  },
  spelling = identifiers.pascal,
  file = "%sTest.java",
  method = function(action)
    return "do" .. identifiers.pascal(action, "action")
  end,
})
