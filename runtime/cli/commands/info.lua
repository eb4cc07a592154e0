-- weft info
local option_values = require("weft.options")
local json = require("weft.json")
local weft = require("weft")
local words = require("weft.words")

local FORMATS = { "text", "json" }

local COUNTS = { "lifelines", "messages", "fragments", "refs", "actions", "edges", "states", "transitions" }

local function class_counts(model)
  local by_class, counts = {}, {}
  for _, class in model:objects() do
    by_class[class] = (by_class[class] or 0) + 1
  end
  for class, count in pairs(by_class) do
    local name = ("%s.%s"):format(class.ePackage and class.ePackage.name or "", class.name)
    counts[name] = name ~= "ecore.EGenericType" and (counts[name] or 0) + count or nil
  end
  return counts
end

local function diagrams_of(model)
  local root = model:root()
  local uri = root and weft.class_of(root).ePackage.nsURI or ""
  if uri:find("^http://www%.eclipse%.org/uml2/") then
    local has_diagrams, behaviour = weft.try(weft.load, model.path, { format = "uml" })
    return has_diagrams and diagrams_of(behaviour) or {}
  end
  return uri == "urn:weft:behaviour:1" and require("transforms.models.behaviour.diagrams").describe(model) or {}
end

local function as_text(facts)
  local lines = weft.list({ ("%s: %s, %s"):format(facts.file, facts.format, words.count(facts.objects, "object")) })
  for _, diagram in ipairs(facts.diagrams) do
    local counts = weft.list(COUNTS):collect(function(name)
      return diagram[name] > 0 and words.count(diagram[name], name:sub(1, -2)) or nil
    end)
    local id = diagram.id ~= diagram.name and (" (id %s)"):format(diagram.id) or ""
    lines:add(
      ("  %s diagram '%s'%s: %s"):format(diagram.kind, diagram.name, id, counts[1] and counts:join(", ") or "empty")
    )
  end
  for name, count in pairs(#facts.diagrams == 0 and facts.classes or {}) do
    lines:add(("%9d %s"):format(count, name))
  end
  return lines:join("\n")
end

---@type weft.Command
return {
  usage = "info FILE [OPTIONS]",
  about = "Counts a file's objects by class, and lists its diagrams with what they hold.",
  examples = { "weft info design.uml", "weft info books.xmi -m library.ecore --format json" },
  reports = true,
  arguments = { min = 1, max = 1 },
  formats = FORMATS,
  run = function(options, arguments)
    local format = option_values.format(options, FORMATS)
    local model = weft.load(arguments[1])
    local facts = {
      file = arguments[1],
      format = model.format,
      objects = model.objects_in_file or model:count(),
      roots = #model:roots(),
      classes = class_counts(model),
      diagrams = diagrams_of(model),
    }
    facts.classes = next(facts.classes) and facts.classes or json.object()
    weft.write(options.output, (format == "json" and json.encode(facts, { indent = 2 }) or as_text(facts)) .. "\n")
  end,
}
