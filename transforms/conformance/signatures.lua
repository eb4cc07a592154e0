-- The arguments of the methods that docs/viewpoints.md offers. Loading this makes them check theirs; that takes time
-- for each class and reference, so it is loaded only with a viewpoint of the user's.
local Check = require("transforms.conformance.check")
local shapes = require("transforms.lib.shapes")
local weft = require("weft")

local CLASS = "string|object"
local SUBJECT = {
  element = "object?",
  other = "object?",
  unit = "unit?",
  line = "whole number?",
  where = "string|table|object?",
  about = "text?",
  key = "text?",
  properties = "table?",
}

local NEED_MAPPING = "each each_judged is_present is_judged members is_a calls graph is_owned_by references "
  .. "references_to report_units require_method doubt"
local NEED_CODE = "members inherits graph references has_use spell doubt"

for field, names in pairs({ mapping = NEED_MAPPING, code = NEED_CODE }) do
  for name in names:gmatch("%S+") do
    local method = Check[name]
    Check[name] = function(self, ...)
      if not self[field] then
        local format = "check:%s needs code, and here is none; see to the criterion's 'evidence', and to 'facts'"
        weft.raise("viewpoint/invalid", self.view.viewpoint.script, format, name)
      end
      return method(self, ...)
    end
  end
end

shapes.guard(Check, "check:", {
  each = { CLASS },
  each_judged = { CLASS },
  is_present = { "object" },
  is_judged = {},
  members = { "object?", "string" },
  is_a = { "string" },
  inherits = { "string" },
  calls = { "object?", "object?", "list?" },
  graph = {},
  is_owned_by = { "unit", CLASS },
  is_annotated = { "unit", "string" },
  carries = { "unit", "string" },
  references = { "unit[]", "function" },
  references_to = { "unit[]" },
  has_use = { "reference[]", "function?" },
  once = { "function" },
  report = { SUBJECT, "string" },
  unchecked = { SUBJECT, "string" },
  report_units = { "function" },
  report_references = { "reference[]", "string|function", "function?" },
  require_method = { "object", "text", "object?" },
  spell = { "unit", "use" },
  doubt = {},
})

shapes.guard(require("transforms.conformance.views").View, "view:", {
  all = { CLASS },
  class = { CLASS },
  parts = {},
  is_part = { "object" },
  reads_code = {},
})

shapes.guard(require("transforms.conformance.mapping"), "mapping:", {
  units_of = {},
  owners = { "string" },
  matches = { "object?", "string" },
  types = {},
  standing_for = { "string" },
})

shapes.guard(require("transforms.conformance.code"), "code:", {
  targets = { "unit" },
  uses = { "unit" },
  class = { "string" },
  source_name = { "string" },
  package_of = { "string" },
  provisions = {},
})
