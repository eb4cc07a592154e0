-- A compose service or a Kubernetes workload, in one form.
local quantities = require("viewpoints.deployment.quantities")
local variables = require("viewpoints.deployment.variables")
local weft = require("weft")

---@alias deployment.Aspect "replicas"|"memory"|"cpu"|"ports"|"networks"|"node"|"platform"

---@class deployment.Ports a range that is published
---@field first integer
---@field last integer
---@field where weft.Position
---@field is_inner? boolean the numbers are the container's, and the host picks its own
---@field is_optional? boolean a view may state it or not

---@class deployment.Service
---@field name string
---@field format "compose"|"kubernetes"
---@field where weft.Position
---@field placements weft.List its alternatives, each a list of demands; a demand is the list of nodes that meet it
---@field is_constrained? boolean a compose service has a constraint on its placement, as only a swarm heeds
---@field platform weft.List the parts that it states
---@field replicas { least: integer?, most: integer?, text: string }
---@field limits table<string, { amount: number?, text: string }> by resource; without an amount there is no limit
---@field ports deployment.Ports[]|weft.List
---@field networks weft.List each `{name, id}`; services with one id can reach each other
---@field policies weft.List the network policies that select it
---@field profiles weft.List those of which one must be active
---@field gaps table<deployment.Aspect, { variable: string?, where: weft.Position }> what could not be read
---@field faults weft.List each `{where, message}` about a malformed value
---@field namespace? string
---@field pod? deployment.Entry
local Service = {}
Service.__index = Service

---@return deployment.Service
function Service.new(name, format, where)
  local self = { name = name, format = format, where = where, limits = {}, gaps = {} }
  for _, list in ipairs({ "placements", "platform", "ports", "networks", "policies", "profiles", "faults" }) do
    self[list] = weft.list()
  end
  self.replicas = { least = 1, most = 1, text = "1" }
  return setmetatable(self, Service)
end

---@param aspect deployment.Aspect
---@param entry deployment.Entry
function Service:fault(aspect, entry, format, ...)
  self.faults:add({ where = entry.where, message = format:format(...) })
  self.gaps[aspect] = self.gaps[aspect] or { where = entry.where }
end

---What `parse` makes of an entry's text. If that has a variable or is malformed, the aspect gets a gap.
---@param aspect deployment.Aspect
---@param entry deployment.Entry?
---@param parse? fun(text: string): any
---@param noun? string what `parse` reads
---@param text? string a part of the entry's text, instead of all
---@return any
function Service:read(aspect, entry, parse, noun, text)
  if not (entry and entry.value) then
    return nil
  end
  text = text or entry:text()
  local variable = variables.unset_in(text)
  if variable then
    self.gaps[aspect] = { variable = variable, where = entry.where }
    return nil
  end
  local value = text and (parse or tostring)(text)
  if not value then
    self:fault(aspect, entry, "%s is no %s", text and "'" .. text .. "'" or "a list or mapping", noun or "name")
  end
  return value
end

---@param resource "memory"|"cpu"
---@param entry deployment.Entry?
---@return number?
function Service:amount(resource, entry)
  local noun = ("amount of %s in %s"):format(resource, self.format == "compose" and "a compose file" or "Kubernetes")
  return self:read(resource, entry, quantities[self.format][resource], noun)
end

---@param entry deployment.Entry?
---@return integer?
function Service:count(entry)
  return self:read("replicas", entry, quantities.count, "number of replicas")
end

---@param entry deployment.Entry?
function Service:set_replicas(entry)
  local count = self:count(entry)
  self.replicas = count and { least = count, most = count, text = tostring(count) } or self.replicas
end

---@param entry deployment.Entry
---@param text? string
---@return { first: integer, last: integer }?
function Service:port(entry, text)
  return self:read("ports", entry, quantities.ports, "port", text)
end

---@param range { first: integer, last: integer }?
---@param entry deployment.Entry
---@param is_inner? boolean
function Service:publish(range, entry, is_inner)
  if range and range.last > 0 then
    self.ports:add({ first = range.first, last = range.last, where = entry.where, is_inner = is_inner })
  end
end

---The node that a demand for a label names: its value, but a flag such as `edge=true` goes by its key.
---@param label string
---@param value string
---@return string
function Service.node_of(label, value)
  local key = label:match("[^./]*$")
  if value == "false" then
    return key .. "=false"
  end
  return (value == "true" or value == "") and key or value
end

---@param name string
---@param id? string
function Service:join(name, id)
  self.networks:add({ name = name, id = id or name })
end

function Service:is_in(network)
  return self.networks:collect("name"):includes(network)
end

return Service
