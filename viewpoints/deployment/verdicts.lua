-- How the comparison of a component with one of its services reports.
local descriptors = require("viewpoints.deployment.descriptors")
local weft = require("weft")

---`about` tells the findings of a component apart, and `format` goes on from the component's name.
---@class deployment.Verdicts
---@field differs fun(about: string?, format: string, ...)
---@field differs_at fun(where: weft.Position, about: string?, format: string, ...)
---@field unchecked fun(about: string?, format: string, ...)
---@field unsettled fun(cause: string) is said once for the view
---@field is_open fun(aspect: deployment.Aspect, about: string?, other: deployment.Service?): boolean says so too

local ADVICE = { compose = "set it in .env", kubernetes = "expand the file first" }

local function causes_said()
  return {}
end

---@param check conformance.Check
---@param component weft.Object
---@param service deployment.Service
---@return deployment.Verdicts
return function(check, component, service)
  local say, mark = {}, descriptors.mark_of(check, service)
  local function subject(about, where)
    local former_key = mark and weft.list({ component.name, about }):join(" ")
    about = mark and weft.list():add(about):add(mark):join(" ") or about
    return { element = component, about = about, where = where, former_key = former_key }
  end
  function say.differs_at(where, about, format, ...)
    check:report(subject(about, where), "%s " .. format, component, ...)
  end
  function say.differs(...)
    say.differs_at(service.where, ...)
  end
  function say.unchecked(about, format, ...)
    check:unchecked(subject(about, service.where), "%s " .. format, component, ...)
  end
  function say.unsettled(cause)
    if not check:once(causes_said)[cause] then
      check:once(causes_said)[cause] = true
      check:unsettled({ element = component, about = cause }, "%s", cause)
    end
  end
  -- A gap without a variable is a malformed value, which the criterion `descriptor` reports.
  function say.is_open(aspect, about, other)
    local gap, advice = (other or service).gaps[aspect], ADVICE[(other or service).format]
    if gap and gap.variable then
      local open = subject(about, gap.where)
      open.waiver = not check.view:waives(component) and gap.variable or nil
      local name = gap.variable:find("^{") and gap.variable or "${" .. gap.variable .. "}"
      check:unchecked(open, "%s depends for its %s on %s, which has no value; %s", component, aspect, name, advice)
    end
    return gap ~= nil
  end
  return say
end
