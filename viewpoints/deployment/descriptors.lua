-- The files that a deployment view names, and the services in them.
local compose = require("viewpoints.deployment.compose")
local entries = require("viewpoints.deployment.entries")
local exclusions = require("weft.viewpoints.exclusions")
local files = require("weft.viewpoints.files")
local kubernetes = require("viewpoints.deployment.kubernetes")
local paths = require("weft.viewpoints.paths")
local strings = require("weft.strings")
local tables = require("weft.tables")
local variables = require("viewpoints.deployment.variables")
local weft = require("weft")

---@class deployment.Description
---@field services weft.List those that are not excluded
---@field by_name table<string, weft.List> the same by name, and by NAMESPACE/NAME
---@field cluster deployment.Cluster
---@field profiles weft.List those that a .env makes active
---@field known_profiles weft.List those that any service has
---@field lacks weft.List each `{name, message, is_slip}` about a descriptor that is missing or holds nothing
---@field unapplied weft.List the entries of Kustomize files that would change the objects
---@field installers weft.List the objects, not excluded, that install workloads from somewhere else

local KUSTOMIZATIONS = weft.list({ "kustomization.yaml", "kustomization.yml", "Kustomization" })
local HARMLESS = strings.set([[apiVersion kind metadata resources bases images commonAnnotations configMapGenerator
  secretGenerator generatorOptions commonLabels labels namespace sortOptions buildMetadata]])

local function first_file(folder, names)
  return names:any(function(name)
    return weft.file_kind(files.resolve(folder, name)) == "file"
  end)
end

-- As `docker compose` finds them.
local function default_names(root)
  local listed = variables.read({ files.resolve(root, ".env") }, {}).COMPOSE_FILE
  if strings.filled(listed) then
    return strings.matches(listed, "[^:;]+")
  end
  return weft.list({ first_file(root, compose.NAMES) or compose.NAMES[1], (first_file(root, compose.OVERRIDES)) })
end

local function is_descriptor(path)
  local extension = weft.path.extension(path)
  if extension == "json" then
    return weft.read_bytes(path):find('"apiVersion"', 1, true)
  end
  return extension == "yaml" or extension == "yml" or KUSTOMIZATIONS:includes(path:match("[^/]*$"))
end

-- A Kustomize file speaks for its folder: of the other files there, only those that it lists are deployed.
local function without_kustomized(found)
  local is_kustomized = {}
  for _, path in ipairs(found) do
    local folder, name = path:match("^(.-)([^/]*)$")
    is_kustomized[folder] = is_kustomized[folder] or KUSTOMIZATIONS:includes(name)
  end
  return found:reject(function(path)
    return strings.matches(path, "()[^/]+"):exists(function(start)
      return is_kustomized[path:sub(1, start - 1)] and not KUSTOMIZATIONS:includes(path:sub(start))
    end)
  end)
end

-- The files that a folder or a glob stands for. Outer ones come first, and in a folder the main compose file.
local function files_under(root, name)
  local start, glob = name:match("^([^*?]*)/([^/]*[*?].*)$")
  if not name:find("[*?]") then
    start, glob = name, "**"
  elseif not start then
    start, glob = ".", name
  end
  local folder = files.resolve(root, start)
  local found = weft.list(weft.file_kind(folder) == "folder" and files.list(folder) or {}):select(function(path)
    return files.covers(glob, path) and is_descriptor(files.resolve(folder, path))
  end)
  local ordered = without_kustomized(found):sortBy(function(path)
    return 2 * select(2, path:gsub("/", "")) + (compose.NAMES:includes(weft.path.name(path)) and 0 or 1)
  end)
  return ordered:collect(function(path)
    return files.resolve(folder, path)
  end)
end

local read_file

-- The resources of a Kustomize file are read, but nothing is applied to them.
local function follow_kustomization(reading, document)
  for _, entry in ipairs(document:children()) do
    reading.unapplied:add(not HARMLESS[entry.key] and #entry:children() > 0 and entry or nil)
  end
  for _, entry in ipairs(document:children("resources"):union(document:children("bases"))) do
    local path = files.resolve(weft.path.folder(entry.where.file), entry:text() or "")
    path = files.resolve(path, first_file(path, KUSTOMIZATIONS) or ".")
    if weft.file_kind(path) == "file" then
      read_file(reading, path, path)
    else
      reading.unapplied:add(entry)
    end
  end
end

---@param project string the compose files with one value here are merged
---@return boolean holds_something
function read_file(reading, path, project)
  local absolute = weft.path.absolute(path)
  if reading.holds[absolute] == nil then
    reading.holds[absolute] = false
    local documents = entries.read(path)
    local is_kustomization = KUSTOMIZATIONS:includes(weft.path.name(path))
    local objects = documents:select(function(document)
      return document:text("kind")
    end)
    local is_compose = documents:exists(compose.recognises)
    reading.holds[absolute] = is_kustomization or is_compose or #objects > 0
    if is_kustomization and documents[1] then
      follow_kustomization(reading, documents[1])
    elseif is_compose then
      reading.order:add(not reading.projects[project] and project or nil)
      tables.append(reading.projects, project, path)
    end
    reading.objects:addAll(objects)
  end
  return reading.holds[absolute]
end

-- Compose files that are named one by one are a project, and so are those that are found in one folder.
---@return { name: string, message: string, is_slip: boolean? }? lack
local function read_descriptor(reading, root, name)
  local place = files.resolve(root, name)
  local is_file = weft.file_kind(place) == "file"
  local found = is_file and weft.list({ place }) or files_under(root, name)
  local useful = found:select(function(path)
    return read_file(reading, path, is_file and "" or weft.path.folder(path))
  end)
  if #found == 0 and not weft.file_kind(place) then
    local hint = paths.suggest(root, name)
    local is_slip = hint ~= "" or name:find("[*?]") ~= nil
    return { name = name, message = ("there is no descriptor %s%s"):format(place, hint), is_slip = is_slip }
  elseif #useful == 0 then
    return { name = name, message = place .. " holds neither compose services nor Kubernetes objects" }
  end
end

-- Only a glob with a slash is one for NAMESPACE/NAME, or a service's name would exclude the namespace of that name.
local function is_excluded(check, name, namespace)
  local qualified = namespace and namespace .. "/" .. name
  local is_in_namespace = qualified
    and check.settings.exclude:exists(function(glob)
      return glob:find("/") and files.covers(glob, qualified) and exclusions.covers(check, qualified)
    end)
  return exclusions.covers(check, name) or is_in_namespace
end

local function index(description, services, check)
  for _, service in ipairs(services) do
    description.known_profiles:addAll(service.profiles)
    if not is_excluded(check, service.name, service.namespace) then
      description.services:add(service)
      tables.append(description.by_name, service.name, service)
      tables.append(description.by_name, service.namespace and service.namespace .. "/" .. service.name, service)
    end
  end
end

local function read(check)
  local list, is_read = weft.list, {}
  local reading = { holds = {}, projects = {}, order = list(), objects = list(), unapplied = list() }
  local description = { services = list(), by_name = {}, lacks = list(), profiles = list(), known_profiles = list() }
  for _, name in ipairs(#check.settings.descriptors > 0 and check.settings.descriptors or default_names(check.root)) do
    description.lacks:add(read_descriptor(reading, check.root, name))
  end
  description.cluster, description.unapplied = kubernetes.cluster(reading.objects), reading.unapplied
  description.installers = kubernetes.installers(description.cluster):reject(function(object)
    return is_excluded(check, object:text("metadata.name") or "", description.cluster.namespace_of(object))
  end)
  local services = kubernetes.workloads(description.cluster)
  for _, project in ipairs(reading.order) do
    local own, profiles = compose.read(reading.projects[project], is_read)
    services:addAll(own)
    description.profiles:addAll(profiles)
  end
  if #services == 0 and #description.lacks == 0 then
    description.lacks:add({ name = "services", message = "the descriptors hold no service or workload" })
  end
  index(description, services, check)
  return description
end

local descriptors = {}

---@param check conformance.Check
---@return deployment.Description
function descriptors.of(check)
  return check:once(read)
end

---@param component weft.Object
---@return string
function descriptors.service_name(component)
  return component.service or component.name
end

---@param check conformance.Check
---@param component weft.Object
---@return weft.List
function descriptors.services_of(check, component)
  return descriptors.of(check).by_name[descriptors.service_name(component)] or weft.list()
end

---What tells a service from others of its name, as in two namespaces or two overlays; nil if it has none.
---@param check conformance.Check
---@param service deployment.Service
---@return string?
function descriptors.mark_of(check, service)
  local words = weft.list({ weft.path.relative(service.where.file, check.root), service.namespace })
  return #descriptors.of(check).by_name[service.name] > 1 and words:join(" ") or nil
end

return descriptors
