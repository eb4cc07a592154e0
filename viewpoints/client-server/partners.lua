-- The criteria that clients, servers and tiers share: each reaches its partners, and no other element or database.
local connections = require("weft.viewpoints.connections")
local criteria = require("weft.viewpoints.criteria")
local elements = require("weft.viewpoints.elements")
local weft = require("weft")

local partners = {}

---@class viewpoints.Partnership how a viewpoint connects its elements
---@field class string of the elements
---@field feature string that lists an element's partners
---@field partner string what a partner is called
---@field verb string what an element does to a partner in its own process
---@field may_call fun(element: weft.Object, other: weft.Object): any

local function is_database(element)
  return weft.class_name(element) == "Database"
end

local function is_own_code(element)
  return elements.is_mapped(element) and not elements.is_external(element)
end

---The kinds of means that may lead to a partner. A database library leads to none of the application's own code.
---@param partner weft.Object
---@return weft.List
function partners.means_to(partner)
  if is_database(partner) then
    return weft.list({ "database" })
  end
  local has_code = partner:eAllContents():selectByKind("view.Element"):including(partner):exists(is_own_code)
  return weft.list(connections.KINDS):excluding(has_code and "database")
end

---Whether the view says how the partner is reached, even if it has no code.
---@param partner weft.Object
---@return boolean
function partners.needs_no_code(partner)
  return is_database(partner) or partner.remote
end

local function complaint(partnership, partner)
  if is_database(partner) then
    return "%s uses no database library to reach %s"
  elseif partner.remote then
    return "%s has no means of calling out to %s"
  end
  return "%s never " .. partnership.verb .. " %s, and has no means of calling out"
end

---The criterion that each element has a way to its partners.
---@param partnership viewpoints.Partnership
---@param id string
---@param way_to fun(check: conformance.Check, element: weft.Object, partner: weft.Object): any "address" to call out
---@return conformance.Criterion
function partners.reached(partnership, id, way_to)
  local about = "A %s %s each %s that it is connected to, or has a means of calling out"
  return {
    id = id,
    category = "absence",
    evidence = "bytecode",
    about = about:format(partnership.class:lower(), partnership.verb, partnership.partner),
    check = function(check)
      local by_address
      for _, element in ipairs(check.view:all(partnership.class)) do
        local is_judged = connections.own_units(check, element):notEmpty()
        for _, partner in ipairs(is_judged and element[partnership.feature]:excluding(element) or {}) do
          local way = way_to(check, element, partner)
          if way == "address" then
            by_address = by_address or element
          elseif not way then
            check:report({ element = element, other = partner }, complaint(partnership, partner), element, partner)
          end
        end
      end
      if by_address then
        local format = "which %s an address leads to is known only at run time"
        check:unsettled({ element = by_address }, format, partnership.partner)
      end
    end,
  }
end

---Whether the element is no database, and has none among its partners.
---@param partnership viewpoints.Partnership
---@param element weft.Object
function partners.lacks_database(partnership, element)
  return not element[partnership.feature]:including(element):exists(is_database)
end

local function report_queries(check, element)
  local is_query, units = connections.means_of(check, { "database" }), connections.own_units(check, element)
  -- A call of another element's repository is a matter between the two.
  local function is_no_others(target)
    return check.mapping:owners(target):forAll(function(owner)
      return is_database(owner) or elements.is_within(owner, element)
    end)
  end
  local reason = ("%s is connected to no database"):format(element)
  check:report_references(check:references(units, is_no_others), reason, function(use, reference)
    return is_query(use, reference.unit)
  end)
  connections.report_indirect(check, units, reason, function(use, unit)
    return is_query(use, unit) and is_no_others(use.target)
  end)
end

---@param partnership viewpoints.Partnership
---@return conformance.Criterion
function partners.database_access(partnership)
  return {
    id = "database-access",
    category = "divergence",
    evidence = "bytecode",
    about = ("Only a %s that is connected to a database uses a database library"):format(partnership.class:lower()),
    applies = criteria.if_any("Database"),
    check = function(check)
      for _, element in ipairs(check.view:all(partnership.class)) do
        if partners.lacks_database(partnership, element) then
          report_queries(check, element)
        end
      end
    end,
  }
end

---@param partnership viewpoints.Partnership
---@return conformance.Criterion
function partners.indirect(partnership)
  return {
    id = "indirect",
    category = "divergence",
    evidence = "bytecode",
    about = ("No %s calls through unclaimed code what it is not connected to"):format(partnership.class:lower()),
    check = function(check)
      local class = check.view:class(partnership.class)
      for _, element in ipairs(check.view:all(partnership.class)) do
        local function is_stranger(owner)
          local other = weft.enclosing(owner, class)
          return other and other ~= element and not partnership.may_call(element, other)
        end
        local reason = ("%s may call only its partners"):format(element)
        connections.report_indirect(check, connections.own_units(check, element), reason, function(use)
          local owners = connections.is_request(use) and check.mapping:owners(use.target)
          return owners and owners:notEmpty() and owners:forAll(is_stranger)
        end)
      end
    end,
  }
end

return partners
