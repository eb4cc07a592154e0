-- Databases, for the viewpoints in which a `Database` stands among the components.
local connections = require("weft.viewpoints.connections")
local criteria = require("weft.viewpoints.criteria")
local elements = require("weft.viewpoints.elements")
local weft = require("weft")

local databases = {}

local function is_database(element)
  return weft.class_name(element) == "Database"
end

---The kinds of means that may lead to one of the elements that a component is connected to.
---A database library may lead to any, unless the component has a database for it.
---@param callee weft.Object
---@param all weft.List
---@return weft.List
function databases.means_to(callee, all)
  local kinds = weft.list(connections.KINDS)
  if is_database(callee) then
    return weft.list({ "database" })
  end
  return all:exists(is_database) and kinds:excluding("database") or kinds
end

---Whether the view says how the callee is reached, even if it has no code.
---@param callee weft.Object
function databases.asks_for_means(callee)
  return is_database(callee) or callee.remote
end

---The elements of the class whose feature lists no database.
---@param view conformance.View
---@param class string
---@param feature string
---@return weft.List
function databases.unconnected(view, class, feature)
  return view:all(class):reject(function(element)
    return is_database(element) or element[feature]:exists(is_database)
  end)
end

---The criterion that those use no database library.
---@param class string
---@param feature string
---@return conformance.Criterion
function databases.access(class, feature)
  return {
    id = "database-access",
    category = "divergence",
    evidence = "bytecode",
    about = ("Only a %s that is connected to a database uses a database library"):format(class:lower()),
    applies = criteria.if_any("Database"),
    check = function(check)
      local is_query = connections.means_of(check, { "database" })
      for _, element in ipairs(databases.unconnected(check.view, class, feature)) do
        local list = check:references(connections.own_units(check, element), function(target)
          return not check.mapping:owners(target):exists(function(owner)
            return not is_database(owner) and not elements.is_within(owner, element)
          end)
        end)
        check:report_references(list, ("%s is connected to no database"):format(element), function(use, reference)
          return is_query(use, reference.unit)
        end)
      end
    end,
  }
end

return databases
