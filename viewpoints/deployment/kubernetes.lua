-- The workloads among Kubernetes objects.
local Service = require("viewpoints.deployment.service")
local exposure = require("viewpoints.deployment.exposure")
local platforms = require("viewpoints.deployment.platforms")
local policies = require("viewpoints.deployment.policies")
local selection = require("viewpoints.deployment.selection")
local strings = require("weft.strings")
local tables = require("weft.tables")
local weft = require("weft")

local kubernetes = {}

local WORKLOADS = strings.set("Deployment StatefulSet DaemonSet ReplicaSet ReplicationController Job CronJob Pod")
local INSTALLERS = strings.set([[HelmRelease.helm.toolkit.fluxcd.io Kustomization.kustomize.toolkit.fluxcd.io
  Application.argoproj.io ApplicationSet.argoproj.io HelmChart.helm.cattle.io]])
-- Kubernetes' own autoscaler and KEDA's, with the keys of their bounds and the defaults of these.
local SCALERS = {
  HorizontalPodAutoscaler = { least_key = "minReplicas", most_key = "maxReplicas", least = 1, most = 1 },
  ScaledObject = { least_key = "minReplicaCount", most_key = "maxReplicaCount", least = 0, most = 100 },
}
local AFFINITY = "spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms"

---@class deployment.Cluster
---@field objects weft.List
---@field scalers table<string, deployment.Entry> by the namespace, kind and name of what they scale
---@field labelled fun(namespace: string, labels: deployment.Entry): weft.List the workloads that have the labels
---@field private by_kind table<string, weft.List> by kind and namespace
local Cluster = {}
Cluster.__index = Cluster

---@param object deployment.Entry
---@return string
function Cluster.namespace_of(object)
  return object:text("metadata.namespace") or "default"
end

---The objects of a kind, in one namespace or in all.
---@param kind string
---@param namespace? string
---@return weft.List
function Cluster:all(kind, namespace)
  return self.by_kind[namespace and kind .. " " .. namespace or kind] or weft.list()
end

---@return deployment.Entry?
function Cluster:named(kind, name, namespace)
  return self:all(kind, namespace):any(function(object)
    return object:text("metadata.name") == name
  end)
end

local function address(namespace, kind, name)
  return ("%s %s %s"):format(namespace, kind, name)
end

-- A list stands for its items. An alias may repeat one any number of times, but it counts once.
local function gather(cluster, object, seen)
  local kind = object:text("kind")
  if not kind or seen[object.value] then
    return
  end
  seen[object.value] = true
  cluster.objects:add(object)
  tables.append(cluster.by_kind, kind, object)
  tables.append(cluster.by_kind, kind .. " " .. Cluster.namespace_of(object), object)
  for _, item in ipairs(kind:find("List$") and object:children("items") or {}) do
    gather(cluster, item, seen)
  end
end

---@param documents deployment.Entry[]
---@return deployment.Cluster
function kubernetes.cluster(documents)
  local cluster, seen = setmetatable({ objects = weft.list(), by_kind = {}, scalers = {} }, Cluster), {}
  for _, document in ipairs(documents) do
    gather(cluster, document, seen)
  end
  for _, scaler in ipairs(cluster:all("HorizontalPodAutoscaler"):union(cluster:all("ScaledObject"))) do
    local target = scaler:at("spec.scaleTargetRef")
    local kind = target:text("kind") or "Deployment"
    cluster.scalers[address(Cluster.namespace_of(scaler), kind, target:text("name"))] = scaler
  end
  return cluster
end

local function add_demand(service, demands, label, values)
  if not label:find("kubernetes%.io/os$") and not label:find("kubernetes%.io/arch$") then
    demands:add(values:collect(function(value)
      local text = service:read("node", value)
      return text and Service.node_of(label, text)
    end))
  elseif #values == 1 then
    service.platform:addAll(platforms.parts(service:read("platform", values[1])))
  end
end

-- The node's name and the selector hold together with any one of the terms of affinity.
local function read_placement(service, pod)
  local common = weft.list()
  service.platform = platforms.parts(service:read("platform", pod:at("spec.os.name")))
  for _, entry in ipairs(pod:children("spec.nodeName"):union(pod:children("spec.nodeSelector"))) do
    add_demand(service, common, tostring(entry.key), weft.list({ entry }))
  end
  for _, term in ipairs(pod:children(AFFINITY)) do
    local demands = common:toArray()
    for _, expression in ipairs(term:children("matchExpressions"):union(term:children("matchFields"))) do
      if expression:text("operator") == "In" then
        add_demand(service, demands, expression:text("key") or "", expression:children("values"))
      end
    end
    service.placements:add(demands)
  end
  service.placements[1] = service.placements[1] or common
end

-- A LimitRange gives a limit to the containers of its namespace that state none.
local function default_limit(service, cluster, resource)
  for _, range in ipairs(cluster:all("LimitRange", service.namespace)) do
    for _, limit in ipairs(range:children("spec.limits")) do
      local entry = limit:at("default." .. resource).value and limit:at("default") or limit:at("max")
      if limit:text("type") == "Container" and entry:child(resource).value then
        return entry:child(resource)
      end
    end
  end
end

local function limit_of(service, holder, resource, default)
  local own = holder:at("resources.limits." .. resource)
  local entry = own.value and own or default
  local amount = service:amount(resource, entry)
  return amount and amount > 0 and { amount = amount, text = entry:text() } or nil
end

local function is_sidecar(container)
  return container:text("restartPolicy") == "Always"
end

-- A pod has its own limit, or else the sum of those of the containers that keep running, if each has one.
local function read_limit(service, pod, resource, default)
  local sidecars, limits, open = pod:children("spec.initContainers"):select(is_sidecar), weft.list(), nil
  for _, container in ipairs(pod:children("spec.containers"):union(sidecars)) do
    local limit = limit_of(service, container, resource, default)
    limits:add(limit)
    open = open or not limit and container
  end
  local total = { amount = limits:sum("amount"), text = limits:collect("text"):join(" + ") }
  if open then
    total = { text = ("none for the container '%s'"):format(open:text("name") or open.key) }
  end
  service.limits[resource] = limit_of(service, pod:at("spec"), resource) or #limits > 0 and total or nil
end

local function read_replicas(service, object, cluster)
  local kind = object:text("kind")
  local spec = object:at(kind == "CronJob" and "spec.jobTemplate.spec" or "spec")
  service:set_replicas(spec:child(kind:find("Job$") and "parallelism" or "replicas"))
  if kind == "DaemonSet" then
    service.replicas = { text = "one a node" }
  end
  local scaler = cluster.scalers[address(service.namespace, kind, service.name)]
  if scaler then
    local bounds = SCALERS[scaler:text("kind")]
    local least = service:count(scaler:at("spec"):child(bounds.least_key)) or bounds.least
    local most = service:count(scaler:at("spec"):child(bounds.most_key)) or math.max(least, bounds.most)
    service.replicas = { least = least, most = most, text = ("%d to %d, by an autoscaler"):format(least, most) }
  end
end

-- Whatever has a template of pods is a workload, so that those of operators count.
local function pod_of(object)
  local pod = weft.list({ "spec.jobTemplate.spec.template", "spec.template" }):any(function(path)
    return object:at(path .. ".spec.containers").value
  end)
  if pod then
    return object:at(pod)
  end
  return WORKLOADS[object:text("kind")] and object
end

-- Kubernetes' own API groups have no other kinds.
local function check_kind(service, object)
  local kind = object:at("kind")
  if not (WORKLOADS[kind.value] or (object:text("apiVersion") or ""):find("%..*/")) then
    local hint = weft.suggest(kind.value, tables.keys(WORKLOADS))
    service.faults:add({ where = kind.where, message = ("'%s' is no kind of workload%s"):format(kind.value, hint) })
  end
end

local function read_workload(object, pod, cluster)
  local name = object:text("metadata.name") or object:text("metadata.generateName") or ""
  local service = Service.new(name, "kubernetes", object:at("kind").where)
  service.namespace, service.pod = cluster.namespace_of(object), pod
  check_kind(service, object)
  read_replicas(service, object, cluster)
  read_placement(service, pod)
  for _, resource in ipairs({ "memory", "cpu" }) do
    read_limit(service, pod, resource, default_limit(service, cluster, resource))
  end
  service:join("default", "cluster")
  if pod:text("spec.hostNetwork") == "true" then
    service:join("host")
  end
  return service
end

---The objects that have Flux, Argo CD or k3s install workloads from somewhere else.
---@param cluster deployment.Cluster
---@return weft.List
function kubernetes.installers(cluster)
  return cluster.objects:select(function(object)
    local group = (object:text("apiVersion") or ""):match("[^/]*")
    return INSTALLERS[object:text("kind") .. "." .. group]
  end)
end

---@param cluster deployment.Cluster
---@return weft.List services
function kubernetes.workloads(cluster)
  local services = cluster.objects:collect(function(object)
    local pod = pod_of(object)
    return pod and read_workload(object, pod, cluster)
  end)
  cluster.labelled = selection.among(services)
  exposure.publish(cluster, services)
  policies.apply(cluster)
  return services
end

return kubernetes
