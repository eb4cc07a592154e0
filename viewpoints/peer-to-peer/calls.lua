-- The criterion that peers call their protocols on one another.
--
-- A class file does not say which object a call is made on. So a call on one of the peer's own classes counts only in
-- a class that can come by another instance: by a field, a parameter, a cast, or a result.
local classes = require("weft.viewpoints.classes")
local connections = require("weft.viewpoints.connections")
local tables = require("weft.tables")
local weft = require("weft")

local function is_written(name)
  return not name:find("$", 1, true)
end

local function can_obtain(check, unit, class)
  local function is_it(type)
    return type:gsub("%[%]", "") == class
  end
  local function takes(method)
    local types = weft.list(classes.descriptor_types(method.descriptor))
    types[#types] = nil
    -- The constructor of a nested class takes the instance around it.
    return is_written(method.name == "<init>" and unit.name or method.name) and types:exists(is_it)
  end
  return weft.list(check.code:class(unit.name).methods):exists(takes)
    or weft.list(check.code:uses(unit)):exists(function(use)
      if use.kind == "cast" then
        return use.target == class
      end
      local is_value = use.target_descriptor and not use.kind:find("write") and is_written(use.target_member)
      return is_value and is_it(weft.list(classes.descriptor_types(use.target_descriptor)):last())
    end)
end

local function may_be_on_another(check, peer, unit, use)
  local is_own = check.mapping:owners(use.target):includes(peer)
    or classes.supertypes(check.code, unit.name):including(unit.name):includes(use.target)
  local is_doubtful = is_own and use.kind == "call"
  return not is_doubtful or connections.is_interface(check, use.target) or can_obtain(check, unit, use.target)
end

---@param check conformance.Check
---@param peer weft.Object
---@param protocol weft.Object
---@return table<string, true> elsewhere the names of the methods that it may call on another peer
---@return boolean calls_itself
local function called_methods(check, peer, protocol)
  local is_call, elsewhere, calls_itself = connections.calls_of(check, protocol, protocol.operations), {}, false
  local function is_called(name)
    return elsewhere[name]
  end
  local function has_called_all(use, unit)
    if use.kind ~= "static-call" and not elsewhere[use.target_member] and is_call(use) then
      elsewhere[use.target_member] = may_be_on_another(check, peer, unit, use) or nil
      calls_itself = calls_itself or not elsewhere[use.target_member]
      return next(elsewhere) and protocol.operations:forAll(is_called)
    end
  end
  connections.reaches(check, check.mapping:units_of(peer), has_called_all, function(part)
    return part == protocol
  end)
  return elsewhere, calls_itself
end

---Reports the operations that exist and are not in a set.
local function report_uncalled(check, caller, protocol, called)
  for _, name in ipairs(protocol.operations) do
    if not called[name] and check:members(protocol, "methods", name):notEmpty() then
      local subject = { element = caller or protocol, other = caller and protocol, about = name }
      check:report(subject, "%s calls '%s' of %s", caller and ("%s never"):format(caller) or "no peer", name, protocol)
    end
  end
end

local function check_calls(check, protocol)
  local peers, by_any = weft.referrers(protocol, "protocols"), {}
  local is_settled = peers:notEmpty() and not protocol.symmetric
  for _, peer in ipairs(peers) do
    local called, calls_itself = {}, false
    if check:is_judged(peer) then
      called, calls_itself = called_methods(check, peer, protocol)
    end
    tables.set(tables.keys(called), by_any)
    is_settled = is_settled and next(called) ~= nil
    if check:is_judged(peer) and not next(called) then
      local format = calls_itself and "%s calls %s only on itself" or "%s never calls %s"
      check:report({ element = peer, other = protocol }, format, peer, protocol)
    elseif next(called) and protocol.symmetric and not peer:isKindOf("PeerToPeer.SuperPeer") then
      report_uncalled(check, peer, protocol, called)
    end
  end
  if is_settled then
    report_uncalled(check, nil, protocol, by_any)
  end
end

return {
  id = "call",
  category = "absence",
  evidence = "bytecode",
  about = "Every peer calls its protocols on others, and every operation is called",
  check = function(check)
    for _, protocol in ipairs(check.view:all("Protocol")) do
      if check:is_present(protocol) then
        check_calls(check, protocol)
      end
    end
  end,
}
