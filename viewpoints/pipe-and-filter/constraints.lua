local weft = require("weft")
local constraints = require("weft.viewpoints.constraints")
local stated = require("viewpoints.pipe-and-filter.stated")

local validation = constraints.new("PipeAndFilter")

local function pipes(filter, at)
  return filter.ports:collect(function(port)
    return weft.referrers(port, at)
  end)
end

validation:constraint("type-syntax", {
  on = "Port",
  about = "The `type` of a port is a Java type or a label",
  message = "'{type}' is no Java type, such as Map<String, ? extends Number> or int[]",
  check = function(port)
    return not stated.is_java(port.type) or stated.of(port) ~= nil
  end,
})

validation:constraint("same-data", {
  on = "Pipe",
  about = "The two ends of a pipe agree on the type of data",
  message = "Pipe '{name}' carries {from.type} into a port for {to.type}",
  check = function(pipe)
    local sent, taken = pipe.from and pipe.from.type, pipe.to and pipe.to.type
    return not (sent and taken) or stated.plain(sent) == stated.plain(taken)
  end,
})

validation:constraint("linear", {
  on = "Filter",
  about = "Under `linear`, no filter has two pipes in or out",
  message = "Filter '{name}' has more than one pipe in or out",
  check = function(filter, run)
    return not constraints.setting(run.model, "linear") or (#pipes(filter, "from") < 2 and #pipes(filter, "to") < 2)
  end,
})

local function downstream(filter)
  return pipes(filter, "from"):collect(function(pipe)
    return pipe.to and pipe.to:eContainer()
  end)
end

validation:constraint("declared-cycle", constraints.acyclic("PipeAndFilter.Filter", "pipes to", downstream, "acyclic"))

return validation
