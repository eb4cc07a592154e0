-- Ends the generated tests that have a gap, and leaves out those that would pass for asserting nothing.
local weft = require("weft")
local gaps = require("transforms.conformance.junit.gaps")
local source = require("transforms.conformance.junit.source")

---The text of a test with its gap's ending, or nil if it has nothing to say.
---@param case conformance.Case
---@param test conformance.Test
---@param member conformance.Declaration
local function finished(case, test, member)
  local gap, is_empty = test.gap, member.code:find("void " .. test.name .. "%(%)[^{]*{%s*}")
  if not gap or (is_empty and gap.is_echo) then
    return not is_empty and member.text or nil
  end
  local message = case:java(gaps.message(gap, case.view))
  if gap.is_waived and is_empty then
    local annotation = case.version == 4 and "Ignore" or "Disabled"
    return ("@Test\n@%s(%s)\npublic void %s() {}"):format(annotation, message, test.name)
  end
  return ("%s\n  %s(%s);\n}"):format(member.text:match("^(.-)%s*}[^}]*$"), gap.is_waived and "skip" or "fail", message)
end

---Also takes those that are left out from the case's tests.
---@param case conformance.Case
---@param members conformance.Declaration[]
---@return conformance.Declaration[]
return function(case, members)
  local by_name, kept, is_dropped = weft.list(case.tests):indexBy("name"), {}, {}
  for _, member in ipairs(members) do
    local test = by_name[member.code:match("void (test%w*)%(") or false]
    local text = not test and member.text or finished(case, test, member)
    kept[#kept + 1] = text and source.parse(text)[1]
    is_dropped[test or member] = not text
  end
  case.tests = weft.list(case.tests):reject(function(test)
    return is_dropped[test]
  end)
  return kept
end
