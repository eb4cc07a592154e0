local classes = require("weft.viewpoints.classes")
local criteria = require("weft.viewpoints.criteria")
local flow = require("viewpoints.pipe-and-filter.flow")
local stated = require("viewpoints.pipe-and-filter.stated")
local statics = require("viewpoints.pipe-and-filter.statics")
local tables = require("weft.tables")
local types = require("weft.viewpoints.types")
local words = require("weft.words")

local port = {
  id = "port",
  category = "absence",
  evidence = "reflection",
  about = "Every port is a method of its filter",
  check = function(check)
    for _, filter in ipairs(check.view:all("Filter")) do
      local is_given = #filter.ports > 0 and classes.are_given(check, filter, "the ports")
      for _, own in ipairs(is_given and filter.ports or {}) do
        check:require_method(filter, own.method or own.name, own)
      end
    end
  end,
}

---@param fit pipes.Fit?
local function report_misfit(check, element, fit, format)
  if fit and fit.verdict == "no" then
    check:report({ element = element }, format, element, types.spell(fit.from), types.spell(fit.to))
  elseif fit and fit.unread then
    check:unchecked({ element = element }, "%s needs the supertypes of %s; give --classpath", element, fit.unread)
  elseif fit and fit.verdict == "unknown" then
    check:unchecked({ element = element }, "the types of %s are too intricate to compare", element)
  end
end

local port_type = {
  id = "port-type",
  category = "absence",
  evidence = "reflection",
  about = "The method of a port returns or takes its `type`",
  applies = function(view)
    return view:all("Port"):exists(stated.of)
  end,
  check = function(check)
    local traced = check:once(flow.trace)
    for _, own in ipairs(check.view:all("Port")) do
      for _, fault in ipairs(traced.faults[own] or {}) do
        local subject = { element = own, about = fault.name, matches_nothing = true }
        check:report(subject, "in the type of %s, %s", own, fault.text)
      end
      local format = flow.is_output(own) and "%s returns %s, which is no %s" or "%s is for %s, but its method takes %s"
      report_misfit(check, own, traced.fits[own], format)
    end
  end,
}

local data_type = {
  id = "data-type",
  category = "absence",
  evidence = "reflection",
  about = "What enters a pipe is assignable to what leaves it",
  check = function(check)
    local fits, pipes = check:once(flow.trace).fits, check.view:all("Pipe")
    for _, pipe in ipairs(pipes) do
      report_misfit(check, pipe, fits[pipe], "%s carries %s into a method that takes %s")
    end
    local raw = pipes:select(function(pipe)
      return fits[pipe] and fits[pipe].verdict == "raw"
    end)
    if #raw > 0 then
      local names = words.some(raw:collect(tostring), ", ")
      check:unsettled({ about = "raw types" }, "a raw type has no type arguments to compare, and enters %s", names)
    end
  end,
}

local function coupling(from, to)
  return ("%s must reach %s through a pipe"):format(from, to)
end

-- Two filters of one class have the same code, which is no sign that they talk.
local function report_sharing(check, field, first, second, accesses)
  local shown = accesses[second]:any(function(access)
    return accesses[first]:exists(function(other)
      return other.unit ~= access.unit
    end)
  end)
  if shown then
    local subject = { element = second, other = first, about = field, former_key = field, details = {} }
    for _, access in ipairs(accesses[first]:union(accesses[second])) do
      subject.details[check.code:source_name(access.unit.name)] = 1
    end
    subject.unit, subject.line = shown.unit, shown.line
    check:report(subject, "%s and %s share the static field %s", first, second, field)
  end
end

local shared_state = {
  id = "shared-state",
  category = "divergence",
  evidence = "bytecode",
  about = "No two filters use one static field that can change",
  check = function(check)
    for field, accesses in pairs(statics.mutable(check)) do
      local filters = tables.keys(accesses)
      for second = 2, #filters do
        for first = 1, second - 1 do
          report_sharing(check, field, filters[first], filters[second], accesses)
        end
      end
    end
  end,
}

return {
  parts = { "Filter" },
  runtime = true,
  limits = "the order in which filters are assembled",
  criteria = {
    criteria.exists,
    port,
    port_type,
    data_type,
    criteria.of_references("coupling", "No filter refers to another", coupling),
    shared_state,
    criteria.unclaimed,
    criteria.forbidden,
  },
}
