-- The plan as text for a team to edit, which `--previous` reads back.
local choose = require("transforms.paths.choose")
local goals = require("transforms.paths.goals")
local one_line = require("weft.strings").one_line
local report = require("transforms.paths.report")
local stored = require("weft.stored")
local suite = require("transforms.paths.suite")

local function write_step(stream, path, position)
  local edge = path[position]
  local function detail(label, text)
    if text and text ~= "" then
      stream:write("       ", label, ": ", one_line(text), "\n")
    end
  end
  local name = goals.name({ edges = { edge }, element = edge.drawn })
  stream:write(("  %3d. "):format(position), one_line(name), "\n")
  detail("Edge", edge.id ~= name and edge.id)
  detail("Expect", edge.drawn.expected or edge.arrival.expected)
  detail("Notes", suite.notes(edge))
  detail("Requirements", suite.requirements(path, position):join(", "))
end

---@param plan paths.Plan
---@param stream weft.Stream
return function(plan, stream)
  stream:write("# ", table.concat(report.summary(plan), "\n# "), "\n")
  for _, test in ipairs(plan.tests) do
    local function field(label, text)
      stream:write("  ", label, ":", text and " " .. one_line(text) or "", "\n")
    end
    stream:write("\nTest ", one_line(test.id), "\n")
    field("Tester", test.tester)
    field("Category", test.category)
    field("Phase", test.phase)
    field("Automated", test.automated and "yes" or "no")
    field("Weight", ("%g"):format(choose.weight(test.path)))
    if test.cluster then
      field("Cluster", tostring(test.cluster))
    end
    for position = 1, #test.path do
      write_step(stream, test.path, position)
    end
  end
  local heading = "\nNot covered\n"
  for number, entry in ipairs(plan.coverage) do
    if entry.times == 0 then
      local miss = goals.name(plan.criterion.goals[number]) .. ": " .. report.reason(entry)
      stream:write(heading, "  - ", one_line(miss), "\n")
      heading = ""
    end
  end
  stream:write("\n# ", stored.label("path plan"), "\n")
end
