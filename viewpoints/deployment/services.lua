-- The services that compose and Kubernetes files describe, in one form.
local files = require("weft.viewpoints.files")
local strings = require("weft.strings")
local weft = require("weft")
local yaml = require("weft.yaml")

---@class deployment.Service
---@field name string
---@field where weft.Position
---@field nodes weft.List the host names and label values that select its node
---@field replicas string?
---@field memory weft.List the limits of its containers; `cpu` likewise
---@field cpu weft.List
---@field is_decimal boolean? its units of memory are
---@field ports weft.List those published outside, as text
---@field networks weft.List

local COMPOSE_FILES = { "compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml" }
local MOST_NESTED = 32
local WORKLOADS = strings.set("Deployment StatefulSet DaemonSet ReplicaSet Job CronJob Pod")

local function at(node, path)
  for key in path:gmatch("[^.]+") do
    node = type(node) == "table" and node[key] or nil
  end
  return node
end

local function table_at(node, path)
  local found = at(node, path)
  return type(found) == "table" and found or {}
end

-- A variable stands for its default. One without stays as it is, which leaves what it sets unchecked.
local function text_at(node, path)
  local found = at(node, path)
  return type(found) == "string" and found:gsub("%${[%w_]+:?%-([^}]*)}", "%1") or nil
end

local function new_service(name, where)
  local service = { name = name, where = where }
  for _, list in ipairs({ "nodes", "memory", "cpu", "ports", "networks" }) do
    service[list] = weft.list()
  end
  return service
end

local function add_ports(service, port)
  local short = text_at(port, "")
  local published = short and (short:match("([^:]+):[^:]+$") or short:match("^[^/]*")) or text_at(port, "published")
  local first, last = (published or ""):match("^(%d%d?%d?%d?%d?)%-(%d%d?%d?%d?%d?)$")
  for number = tonumber(first or 1), tonumber(last or 0) do
    service.ports:add(tostring(number))
  end
  service.ports:add(not first and (published or text_at(port, "target")) or nil)
end

-- A later file overrides an earlier one, as with `docker compose -f a -f b`.
local function merge_compose(service, node)
  service.replicas = text_at(node, "deploy.replicas") or text_at(node, "scale") or service.replicas or "1"
  local memory = text_at(node, "deploy.resources.limits.memory") or text_at(node, "mem_limit")
  local cpu = text_at(node, "deploy.resources.limits.cpus") or text_at(node, "cpus")
  service.memory[1], service.cpu[1] = memory or service.memory[1], cpu or service.cpu[1]
  for _, constraint in ipairs(table_at(node, "deploy.placement.constraints")) do
    service.nodes:add((text_at(constraint, "") or ""):match("==%s*(%S+)"))
  end
  for _, port in ipairs(table_at(node, "ports")) do
    add_ports(service, port)
  end
  for key, value in pairs(table_at(node, "networks")) do
    service.networks:add(type(key) == "string" and key or text_at(value, ""))
  end
  service.networks:add(text_at(node, "network_mode"))
end

local function decode(path)
  return yaml.decode(weft.read_text(path), path)
end

-- What a service extends comes first, so that its own settings win.
local function merge_extended(service, node, document, path, depth)
  local name, file = text_at(node, "extends.service") or text_at(node, "extends"), text_at(node, "extends.file")
  if name then
    path = file and files.resolve(weft.path.folder(path), file) or path
    document = file and decode(path)[1] or document
    local base = table_at(document, "services")[name]
    if not base or depth > MOST_NESTED then
      local cause = base and "leads to a cycle" or "is not in " .. path
      weft.raise("deployment/extends", service.where, "'%s' extends '%s', which %s", service.name, name, cause)
    end
    merge_extended(service, base, document, path, depth + 1)
  end
  merge_compose(service, node)
end

local function included_files(document, path)
  local found = weft.list()
  for _, entry in ipairs(table_at(document, "include")) do
    found:add(text_at(entry, "") or text_at(entry, "path")):addAll(table_at(entry, "path"))
  end
  return found:collect(function(name)
    return type(name) == "string" and files.resolve(weft.path.folder(path), name) or nil
  end)
end

local function read_workload(document, where)
  local service = new_service(text_at(document, "metadata.name") or "", where)
  local pod = at(document, "spec.jobTemplate.spec.template") or at(document, "spec.template") or document
  service.replicas = document.kind ~= "DaemonSet" and (text_at(document, "spec.replicas") or "1") or "one a node"
  service.is_decimal, service.labels = true, table_at(pod, "metadata.labels")
  service.namespace = text_at(document, "metadata.namespace")
  service.nodes:add(text_at(pod, "spec.nodeName"))
  for _, value in pairs(table_at(pod, "spec.nodeSelector")) do
    service.nodes:add(value)
  end
  local required = "spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms"
  for _, term in ipairs(table_at(pod, required)) do
    for _, expression in ipairs(table_at(term, "matchExpressions")) do
      service.nodes:addAll(at(expression, "operator") == "In" and table_at(expression, "values") or {})
    end
  end
  for _, container in ipairs(table_at(pod, "spec.containers")) do
    service.memory:add(text_at(container, "resources.limits.memory"))
    service.cpu:add(text_at(container, "resources.limits.cpu"))
    for _, port in ipairs(table_at(container, "ports")) do
      service.ports:add(text_at(port, "hostPort"))
    end
  end
  return service
end

local function expose(exposure, service)
  local selector, kind = table_at(exposure, "spec.selector"), at(exposure, "spec.type")
  local selects = next(selector) and service.labels and service.namespace == text_at(exposure, "metadata.namespace")
  for label, value in pairs(selector) do
    selects = selects and service.labels[label] == value
  end
  local is_published = selects and (kind == "NodePort" or kind == "LoadBalancer")
  for _, port in ipairs(is_published and table_at(exposure, "spec.ports") or {}) do
    service.ports:add(kind == "NodePort" and text_at(port, "nodePort") or text_at(port, "port"))
  end
end

local function read_file(path, services, exposures, is_read)
  if is_read[weft.path.absolute(path)] then
    return
  end
  is_read[weft.path.absolute(path)] = true
  local documents, lines = decode(path)
  local flattened = weft.list(documents):collect(function(it)
    return at(it, "kind") == "List" and weft.list(table_at(it, "items")) or weft.list({ it })
  end)
  for _, document in ipairs(flattened) do
    local kind, declared = at(document, "kind"), table_at(document, "services")
    if WORKLOADS[kind] then
      local service = read_workload(document, { file = path, line = lines[document].kind })
      local first = services[service.name] and services[service.name].where
      if first then
        local format = "this '%s' is judged, and not its namesake at %s:%d"
        weft.report("deployment/namesake", service.where, format, service.name, first.file, first.line)
      end
      services[service.name] = service
    elseif kind == "Service" then
      exposures:add(document)
    end
    for _, file in ipairs(not kind and included_files(document, path) or {}) do
      read_file(file, services, exposures, is_read)
    end
    for name, node in pairs(not kind and lines[declared] and declared or {}) do
      services[name] = services[name] or new_service(name, { file = path, line = lines[declared][name] })
      merge_extended(services[name], node, document, path, 1)
    end
  end
end

local services = {}

---The files and folders that the view names, else the compose file in the root and its override.
---@return weft.List paths relative to the root
function services.descriptors(view, root)
  local function exists(name)
    return weft.file_kind(files.resolve(root, name))
  end
  local default = weft.list(COMPOSE_FILES):any(exists) or COMPOSE_FILES[1]
  local stem = weft.path.stem(default)
  local override = weft.list({ stem .. ".override.yaml", stem .. ".override.yml" }):any(exists)
  return #view.settings.descriptors > 0 and view.settings.descriptors or weft.list({ default, override })
end

---@param check conformance.Check
---@return table<string, deployment.Service>|false services by name; false if a descriptor is missing
function services.read(check)
  local found, exposures, is_read = {}, weft.list(), {}
  for _, descriptor in ipairs(services.descriptors(check.view, check.root)) do
    local path = files.resolve(check.root, descriptor)
    if not weft.file_kind(path) then
      return false
    elseif weft.file_kind(path) == "file" then
      read_file(path, found, exposures, is_read)
    end
    for _, name in ipairs(weft.file_kind(path) == "folder" and files.list(path) or {}) do
      if name:lower():find("%.ya?ml$") then
        read_file(weft.path.join(path, name), found, exposures, is_read)
      end
    end
  end
  for name, service in pairs(found) do
    for _, exposure in ipairs(exposures) do
      expose(exposure, service)
    end
    service.networks[1] = service.networks[1] or "default"
    found[name] = not files.is_excluded(name, check.settings.exclude) and service or nil
  end
  return found
end

return services
