-- Tiers against a deployment view that is given too. A deployed component is the tier or the component of its name.
local criteria = require("weft.viewpoints.criteria")
local tables = require("weft.tables")
local weft = require("weft")

local function lower_name(element)
  return element.name:lower()
end

local function instances(deployments, class)
  return deployments:collect(function(deployment)
    return deployment:all(class)
  end)
end

---The tier of each deployed component, if its name leaves no doubt.
local function tiers_of(view, deployed)
  local namesakes, tiers = view:parts():groupBy(lower_name), {}
  for _, component in ipairs(deployed) do
    local candidates = weft.list(namesakes[lower_name(component)]):collect(function(part)
      return weft.enclosing(part, "MultiTier.Tier")
    end)
    tiers[component] = #candidates:asSet() == 1 and candidates[1] or nil
  end
  return tiers
end

---The nodes that each tier is allocated to. A name that is no node's is reported.
local function declared_nodes(check, nodes)
  local by_name, declared = nodes:indexBy("name"), {}
  for _, tier in ipairs(check.view:all("Tier")) do
    declared[tier] = weft.list()
    for _, name in ipairs(tier.allocatedTo) do
      declared[tier]:add(by_name[name])
      if not by_name[name] then
        local subject = { element = tier, about = name, matches_nothing = true }
        local hint = weft.suggest(name, nodes:collect("name"))
        check:report(subject, "%s is allocated to '%s', which is no node of the deployment view%s", tier, name, hint)
      end
    end
  end
  return declared
end

local function check_component(check, component, tiers, declared)
  local tier = tiers[component]
  local names = declared[tier]:collect("name")
  for _, node in ipairs(component.migratesTo:union({ component.allocatedTo })) do
    if names[1] and not names:includes(node.name) then
      local subject = { element = tier, about = component.name .. " " .. node.name }
      check:report(subject, "%s is deployed on %s, which %s is not allocated to", component, node, tier)
    end
  end
  for _, partner in ipairs(component.communicatesWith) do
    local other = tiers[partner] or tier
    if not (other == tier or tier.communicatesWith:includes(other) or other.communicatesWith:includes(tier)) then
      local subject = { element = tier, other = other, about = component.name .. " " .. partner.name }
      local format = "%s is deployed to communicate with %s, but %s may not communicate with %s"
      check:report(subject, format, component, partner, tier, other)
    end
  end
end

local function are_linked(nodes, others)
  return nodes:exists(function(node)
    return others:exists(function(other)
      return node.name == other.name or node.links:includes(other) or other.links:includes(node)
    end)
  end)
end

local function check_links(check, nodes_of)
  for _, tier in ipairs(check.view:all("Tier")) do
    for _, other in ipairs(tier.communicatesWith) do
      local are_placed = nodes_of[tier][1] and nodes_of[other][1]
      if are_placed and not are_linked(nodes_of[tier], nodes_of[other]) then
        check:report({ element = tier, other = other }, "no link joins the nodes of %s and %s", tier, other)
      end
    end
  end
end

local function check_allocation(check)
  local deployments = criteria.companions(check.view, "deployment")
  if deployments:isEmpty() then
    local subject = { element = check.settings, waiver = "allocation" }
    check:unchecked(subject, "where tiers are allocated needs a deployment view; give it too")
    return
  end
  local nodes, deployed = instances(deployments, "Node"), instances(deployments, "Component")
  local tiers, declared = tiers_of(check.view, deployed), declared_nodes(check, nodes)
  local nodes_of = tables.merge(declared)
  for _, component in ipairs(deployed) do
    local tier = tiers[component]
    if tier then
      check_component(check, component, tiers, declared)
      nodes_of[tier] = nodes_of[tier]:union({ component.allocatedTo })
    end
  end
  if nodes:collect("links"):notEmpty() then
    check_links(check, nodes_of)
  end
end

return {
  id = "allocation",
  category = "inconsistency",
  evidence = "views",
  about = "A deployment view puts the tiers on their nodes, and connects them as they communicate",
  applies = function(view)
    return #criteria.companions(view, "deployment") > 0 or criteria.if_any("Tier", "allocatedTo")(view)
  end,
  check = check_allocation,
}
