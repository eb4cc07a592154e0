local classes = require("weft.viewpoints.classes")
local criteria = require("weft.viewpoints.criteria")
local tables = require("weft.tables")

local port = {
  id = "port",
  category = "absence",
  evidence = "reflection",
  about = "Every port is a method of its filter",
  check = function(check)
    for _, filter in ipairs(check:each("Filter")) do
      for _, own in ipairs(filter.ports) do
        check:require_method(filter, own.method or own.name, own)
      end
    end
  end,
}

-- What the port's methods return, or take first. Overloads count; what they override does not.
local function data_types(check, own, is_output)
  local methods = check:members(own:eContainer(), "methods", own.method or own.name)
  return methods:collect(function(method)
    local types = classes.descriptor_types(method.descriptor)
    if method.owner ~= methods[1].owner then
      return nil
    elseif is_output then
      return types[#types]
    end
    return #types > 1 and types[1] or "void"
  end)
end

local data_type = {
  id = "data-type",
  category = "absence",
  evidence = "reflection",
  about = "What enters a pipe is assignable to what leaves it",
  check = function(check)
    for _, pipe in ipairs(check.view:all("Pipe")) do
      local outputs, inputs, verdicts = data_types(check, pipe.from, true), data_types(check, pipe.to), {}
      for _, output in ipairs(outputs) do
        for _, input in ipairs(inputs) do
          verdicts[classes.assignability(check.code, output, input)] = true
        end
      end
      if verdicts.unknown and not verdicts.yes then
        check:unchecked({ element = pipe }, "%s needs the supertypes of %s; give --classpath", pipe, outputs[1])
      elseif verdicts.no and not verdicts.yes then
        check:report({ element = pipe }, "%s carries %s into a method that takes %s", pipe, outputs[1], inputs[1])
      end
    end
  end,
}

local function coupling(from, to)
  return ("%s must reach %s through a pipe"):format(from, to)
end

-- The static field that a use reads or writes, if it is not final and lies outside the filters.
local function mutable_field(check, use)
  if (use.kind == "static-read" or use.kind == "static-write") and not check.mapping:owners(use.target)[1] then
    local field = classes.members(check.code, use.target, "fields"):any(function(member)
      return member.name == use.target_member
    end)
    return field and field.flags & classes.FINAL == 0 and check.code:source_name(field.owner) .. "." .. field.name
  end
end

local shared_state = {
  id = "shared-state",
  category = "divergence",
  evidence = "bytecode",
  about = "No two filters use one static field that is not final",
  check = function(check)
    local users = {}
    for _, filter in ipairs(check:each_judged("Filter")) do
      for _, unit in ipairs(check.mapping:units_of(filter)) do
        for _, use in ipairs(check.code:uses(unit)) do
          local field = mutable_field(check, use)
          if field then
            tables.append(users, field, { element = filter, unit = unit, line = use.line, key = field })
          end
        end
      end
    end
    for field, uses in pairs(users) do
      local other = uses:any(function(use)
        return use.unit ~= uses[1].unit and use.element ~= uses[1].element
      end)
      if other then
        other.other = uses[1].element
        check:report(other, "%s and %s share the static field %s", other.other, other.element, field)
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
    data_type,
    criteria.of_references("coupling", "No filter refers to another", coupling),
    shared_state,
    criteria.unclaimed,
    criteria.forbidden,
  },
}
