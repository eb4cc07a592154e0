-- The types of the data that flows through ports and pipes.
-- A filter is one instance, so what a pipe settles about its type variables holds for the pipes after it.
local classes = require("weft.viewpoints.classes")
local stated = require("viewpoints.pipe-and-filter.stated")
local tables = require("weft.tables")
local types = require("weft.viewpoints.types")
local weft = require("weft")

local flow = {}

---@class pipes.Fit how well one of some types goes into one of some others
---@field verdict "yes"|"raw"|"unknown"|"no"
---@field unread? string
---@field from conformance.Type
---@field to conformance.Type

local NOTHING = { kind = "primitive", name = "void", arguments = {} }
local RANKS = { yes = 1, raw = 2, unknown = 3, no = 4 }

---@param port weft.Object
function flow.is_output(port)
  return port:isKindOf("PipeAndFilter.OutputPort")
end

-- A class that another class of the filter extends is seen through that one.
local function instances(check, filter)
  local names = check.mapping:types(filter)
  local supertypes = tables.set(names:collect(function(name)
    return classes.supertypes(check.code, name)
  end))
  return names:collect(function(name)
    return not supertypes[name] and types.instance(check.code, name) or nil
  end)
end

local function taken_by(method)
  local first = method.parameters[1] or NOTHING
  local is_spread = #method.parameters == 1 and method.member.flags & classes.VARARGS ~= 0
  return { first, is_spread and first.element or nil }
end

-- What the overloads of the port's method return, or take first. A private one counts only if all are.
local function carried(code, port, filter_instances)
  local methods = filter_instances:collect(function(instance)
    return types.methods(code, instance, function(member)
      return member.name == (port.method or port.name)
    end)
  end)
  local visible = methods:select(function(method)
    return method.member.flags & classes.PRIVATE == 0
  end)
  methods = #visible > 0 and visible or methods
  return methods:collect(flow.is_output(port) and "result" or taken_by)
end

---@return pipes.Fit best
---@return weft.List fitting
local function fit(inference, outputs, inputs)
  local fits, mark = weft.list(), inference:mark()
  for _, from in ipairs(outputs) do
    for _, to in ipairs(inputs) do
      local verdict, unread = inference:assign(from, to)
      inference:undo(mark)
      fits:add({ verdict = verdict, unread = unread, from = from, to = to })
    end
  end
  local fitting = fits:select(function(each)
    return each.verdict ~= "no"
  end)
  if #fitting == 1 then
    inference:assign(fitting[1].from, fitting[1].to)
  end
  return fits:sortBy(function(each)
    return RANKS[each.verdict]
  end)[1], fitting
end

---@class pipes.Flow
---@field fits table<weft.Object, pipes.Fit> of pipes, and of ports with their `type`
---@field faults table<weft.Object, { name: string, text: string }[]> in the `type` of ports

---@param check conformance.Check
---@return pipes.Flow
function flow.trace(check)
  local code = check.code --[[@as conformance.Code]]
  local data, all = {}, weft.list()
  local inference, fits, faults = types.inference(code), {}, {}
  for _, filter in ipairs(check.view:all("Filter")) do
    local own = instances(check, filter)
    for _, port in ipairs(filter.ports) do
      data[port] = carried(code, port, own)
      all:addAll(data[port])
    end
  end
  local shared
  for _, port in ipairs(check.view:all("Port")) do
    local type = #data[port] > 0 and stated.of(port)
    if type then
      shared = shared or stated.vocabulary(code, all)
      type, faults[port] = stated.resolve(code, type, stated.vocabulary(code, data[port]):union(shared))
    end
    if type and flow.is_output(port) then
      local best, fitting = fit(inference, data[port], { type })
      fits[port], data[port] = best, fitting[1] and fitting:collect("from") or data[port]
    elseif type then
      fits[port] = fit(inference, { type }, data[port])
      data[port] = fits[port].verdict == "no" and data[port] or { type }
    end
  end
  for _, pipe in ipairs(check.view:all("Pipe")) do
    if #data[pipe.from] > 0 and #data[pipe.to] > 0 then
      fits[pipe] = fit(inference, data[pipe.from], data[pipe.to])
    end
    -- Both ends state the same type, so where the pipe does not fit, one of them cannot either.
    if fits[pipe] and fits[pipe].verdict == "no" then
      fits[pipe.from], fits[pipe.to] = nil, nil
    end
  end
  return { fits = fits, faults = faults }
end

return flow
