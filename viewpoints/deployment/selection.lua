-- Which workloads a selector of labels picks.
local tables = require("weft.tables")
local weft = require("weft")

local selection = {}

local function key_of(namespace, label)
  return ("%s %s=%s"):format(namespace, label.key, label:text())
end

---A function from a namespace and a mapping of labels to the workloads there that have them all.
---@param services weft.List
---@return fun(namespace: string, labels: deployment.Entry): weft.List
function selection.among(services)
  local by_key, keys_of = {}, {}
  for _, service in ipairs(services) do
    keys_of[service] = {}
    tables.append(by_key, service.namespace, service)
    for _, label in ipairs(service.pod:children("metadata.labels")) do
      keys_of[service][key_of(service.namespace, label)] = true
      tables.append(by_key, key_of(service.namespace, label), service)
    end
  end
  return function(namespace, labels)
    local keys = labels:children():collect(function(label)
      return key_of(namespace, label)
    end)
    -- Many workloads may share a label, so the search starts from the rarest.
    local rarest = keys:sortBy(function(key)
      return #(by_key[key] or {})
    end)[1]
    return (by_key[rarest or namespace] or weft.list()):select(function(service)
      return keys:forAll(function(key)
        return keys_of[service][key]
      end)
    end)
  end
end

return selection
