-- How components are connected, for the criteria and the JUnit template.

---@type viewpoints.Partnership
return {
  class = "Component",
  feature = "attachedTo",
  partner = "server",
  verb = "calls",
  may_call = function(component, other)
    local are_clients = component:isKindOf("ClientServer.Client") and other:isKindOf("ClientServer.Client")
    return are_clients or component.attachedTo:includes(other)
  end,
}
