-- weft diff: what differs between two models, or between the behaviour of two state machines.
local option_values = require("weft.options")
local weft = require("weft")

local FORMATS = { "text", "json" }

local function summary(changes)
  local parts = {}
  for kind, of_kind in pairs(weft.list(changes):groupBy("kind")) do
    parts[#parts + 1] = #of_kind .. " " .. kind
  end
  return parts[1] and "different: " .. table.concat(parts, ", ") or "equal"
end

---@type weft.Command
return {
  usage = "diff OLD NEW [OPTIONS]",
  about = "Compares two models of any notation, object by object, and exits with 1 if they differ.\n"
    .. "Two state machines are compared by their behaviour.",
  examples = { "weft diff old.ecore new.ecore", "weft diff a.xmi b.hutn -m library.ecore --format json" },
  reports = true,
  arguments = { min = 2, max = 2 },
  formats = FORMATS,
  options = {
    { name = "ignore-order", help = "take every list, and the roots, as unordered" },
    { name = "structure", help = "compare state machines as models too" },
  },
  run = function(options, arguments)
    local format = option_values.format(options, FORMATS)
    local holds_machine = require("transforms.notations.machines.files").holds_machine
    if not options.structure and holds_machine(arguments[1]) and holds_machine(arguments[2]) then
      return require("transforms.machines.diff")(arguments[1], arguments[2], options, format)
    end
    local changes = require("transforms.diff.changes")(weft.load(arguments[1]), weft.load(arguments[2]), options)
    local stream = weft.output(options.output)
    require("transforms.diff.report")[format](changes, stream)
    stream:close()
    weft.log("%s", summary(changes))
    return #changes > 0 and 1 or 0
  end,
}
