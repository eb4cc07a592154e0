-- The services of a compose project, merged as by `docker compose -f a -f b`.
local Service = require("viewpoints.deployment.service")
local entries = require("viewpoints.deployment.entries")
local files = require("weft.viewpoints.files")
local platforms = require("viewpoints.deployment.platforms")
local strings = require("weft.strings")
local variables = require("viewpoints.deployment.variables")
local weft = require("weft")

local compose = {}

compose.NAMES = weft.list({ "compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml" })
compose.OVERRIDES = compose.NAMES:collect(function(name)
  return (name:gsub("%.", ".override."))
end)

local MOST_NESTED = 32
local SHORTHANDS = { memory = "mem_limit", cpu = "cpus" }
local KEYS = { memory = "memory", cpu = "cpus" }

---@class deployment.Project
---@field id string
---@field layers table<string, weft.List> by service, its definitions from the weakest to the strongest
---@field places table<string, weft.Position> where each service first stands
---@field networks table<string, deployment.Entry>
---@field is_read table<string, boolean> by absolute path; projects share it
---@field decoded table<table, table<string, weft.List>> the documents of files, by their variables and path

---@param document deployment.Entry
function compose.recognises(document)
  local is_definition = weft.list({ "services", "networks", "volumes" }):exists(function(key)
    return document:is_mapping(key)
  end)
  return not document:at("kind").value and (is_definition or document:at("include").value ~= nil)
end

-- The definitions of one key that count: `!override` drops those before it, and `!reset` itself too.
local function stated(layers, path)
  local found = weft.list()
  for _, layer in ipairs(layers) do
    local entry = layer:at(path)
    if entry.tag == "!reset" or entry.tag == "!override" then
      found:clear()
    end
    found:add(entry.tag ~= "!reset" and entry.value and entry or nil)
  end
  return found
end

local function last(layers, path)
  return stated(layers, path):last()
end

local function items(layers, path)
  return stated(layers, path):collect(entries.Entry.children)
end

local function read_limit(service, layers, resource)
  local long, short = last(layers, "deploy.resources.limits." .. KEYS[resource]), last(layers, SHORTHANDS[resource])
  local amount, other = service:amount(resource, long), service:amount(resource, short)
  if amount and other and amount ~= other then
    service:fault(resource, short, "`%s` contradicts the limit under `deploy`", short.key)
  end
  amount = amount or other or 0
  service.limits[resource] = amount > 0 and { amount = amount, text = (long or short):text() } or nil
end

local function read_quota(service, layers)
  local quota = service:read("cpu", last(layers, "cpu_quota"), tonumber, "number")
  if quota and quota > 0 and not service.limits.cpu then
    local share = quota / math.max(1, service:read("cpu", last(layers, "cpu_period"), tonumber, "number") or 100000)
    service.limits.cpu = { amount = 1000 * share, text = ("%g"):format(share) }
  end
end

local function read_replicas(service, layers)
  local long, short = last(layers, "deploy.replicas"), last(layers, "scale")
  service:set_replicas(long or short)
  if long and short and service:count(long) ~= service:count(short) then
    service:fault("replicas", short, "`scale` contradicts the replicas under `deploy`")
  end
  if (service:read("replicas", last(layers, "deploy.mode")) or ""):find("^global") then
    service.replicas = { text = "one a node" }
  end
end

local function read_placement(service, layers)
  local demands = weft.list()
  service.platform = platforms.parts(service:read("platform", last(layers, "platform")))
  for _, entry in ipairs(items(layers, "deploy.placement.constraints")) do
    service.is_constrained = true
    local property, value = (service:read("node", entry) or ""):match("^%s*([^!=%s]+)%s*==?(.*)")
    if property and property:find("^node%.platform%.") then
      service.platform:addAll(platforms.parts(strings.trim(value)))
    elseif property then
      demands:add(weft.list({ Service.node_of(property, strings.trim(value)) }))
    end
  end
  service.placements:add(demands)
end

-- The short form is [[ADDRESS:]HOST:]CONTAINER[/PROTOCOL].
local function read_port(service, entry)
  local inner, outer, inner_text, outer_text = entry:at("target"), entry:at("published"), nil, nil
  if entry:text() then
    local parts = strings.matches(entry:text():gsub("/%a+$", "") .. ":", "([^:]*):")
    inner, outer, inner_text, outer_text = entry, entry, parts[#parts], parts[#parts - 1] or ""
  elseif not inner.value then
    service:fault("ports", entry, "this port has no `target`")
  end
  if (outer_text or outer:text() or ""):find("^0?$") then
    service:publish(service:port(inner, inner_text), entry, true)
  else
    service:publish(service:port(outer, outer_text), entry)
  end
end

-- A network is its project's own, unless it is external or is given a name.
local function join(service, name, project)
  local definition = project.networks[name]
  local is_external = definition and definition:text("external") == "true"
  local shared = definition and (definition:text("name") or definition:text("external.name"))
  service:join(name, shared or is_external and name or project.id .. " " .. name)
end

local function read_networks(service, layers, project, depth)
  local mode = service:read("networks", last(layers, "network_mode"))
  local lender = mode and mode:match("^service:(.*)")
  if project.layers[lender] and depth < MOST_NESTED then
    return read_networks(service, project.layers[lender], project, depth + 1)
  end
  for _, entry in ipairs(items(layers, "networks")) do
    local name = type(entry.key) == "string" and entry.key or service:read("networks", entry)
    if entry.tag == "!reset" then
      service.networks = service.networks:reject(function(network)
        return network.name == entry.key
      end)
    elseif name then
      join(service, name, project)
    end
  end
  if mode then
    service:join(mode)
  elseif #service.networks == 0 then
    join(service, "default", project)
  end
end

local function read_service(name, layers, project)
  local service = Service.new(name, "compose", project.places[name])
  read_replicas(service, layers)
  read_limit(service, layers, "memory")
  read_limit(service, layers, "cpu")
  read_quota(service, layers)
  read_placement(service, layers)
  for _, entry in ipairs(items(layers, "ports")) do
    read_port(service, entry)
  end
  read_networks(service, layers, project, 0)
  service.profiles = items(layers, "profiles"):collect(entries.Entry.text)
  return service
end

local function documents_of(project, path, values)
  local by_path = project.decoded[values] or {}
  project.decoded[values] = by_path
  by_path[path] = by_path[path] or entries.read(path, function(text)
    return variables.expand(text, values)
  end)
  return by_path[path]
end

-- The file that an entry names, beside the one that it stands in.
local function file_at(entry)
  local path = files.resolve(weft.path.folder(entry.where.file), entry:text() or "")
  if weft.file_kind(path) ~= "file" then
    weft.raise("file/unreadable", entry.where, "there is no file %s", path)
  end
  return path
end

-- What a service extends comes first, so that its own settings win.
local function lineage(project, definition, document, values)
  local layers = weft.list({ definition })
  while layers[1]:at("extends").value do
    local name, file = layers[1]:text("extends.service") or layers[1]:text("extends"), layers[1]:at("extends.file")
    document = file.value and documents_of(project, file_at(file), values)[1] or document
    local base = document:at("services"):child(name or "")
    if not base.value or #layers > MOST_NESTED then
      local cause = base.value and "leads to a cycle" or "is not in " .. document.where.file
      weft.raise("deployment/extends", definition.where, "'%s' extends '%s', which %s", definition.key, name, cause)
    end
    layers:insert(1, base)
  end
  return layers
end

local read_file

local function include(project, entry, values)
  local paths = entry:children(entry:text() and "" or "path"):collect(file_at)
  local folder, named = weft.path.folder(entry.where.file), entry:children("env_file"):collect(file_at)
  local home = entry:text("project_directory")
  home = home and files.resolve(folder, home) or weft.path.folder(paths[1] or entry.where.file)
  local own = variables.read(#named > 0 and named or { files.resolve(home, ".env") }, values)
  for _, path in ipairs(paths) do
    read_file(project, path, own)
  end
end

function read_file(project, path, values)
  if project.is_read[weft.path.absolute(path)] then
    return
  end
  project.is_read[weft.path.absolute(path)] = true
  for _, document in ipairs(documents_of(project, path, values):select(compose.recognises)) do
    for _, entry in ipairs(document:children("include")) do
      include(project, entry, values)
    end
    for _, network in ipairs(document:children("networks")) do
      project.networks[network.key] = network.value and network or project.networks[network.key]
    end
    for _, definition in ipairs(document:is_mapping("services") and document:children("services") or {}) do
      local name = definition.key
      local layers = (project.layers[name] or weft.list()):union(lineage(project, definition, document, values))
      project.layers[name] = definition.tag ~= "!reset" and layers or nil
      project.places[name] = project.places[name] or definition.where
    end
  end
end

---@param paths string[] the files of one project; the .env beside the first sets its variables
---@param is_read table<string, boolean> the files that are part of a project already
---@return weft.List services
---@return weft.List profiles those that the .env makes active
function compose.read(paths, is_read)
  local project = { id = paths[1], layers = {}, places = {}, networks = {}, is_read = is_read, decoded = {} }
  local values, services = variables.read({ files.resolve(weft.path.folder(paths[1]), ".env") }, {}), weft.list()
  for _, path in ipairs(paths) do
    read_file(project, path, values)
  end
  for name, layers in pairs(project.layers) do
    services:add(read_service(name, layers, project))
  end
  return services, strings.matches(values.COMPOSE_PROFILES or "", "[^,%s]+")
end

return compose
