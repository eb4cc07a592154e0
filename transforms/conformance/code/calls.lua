-- What a method reaches through the methods that it calls. Methods go by name, so overloads count as one.
local hierarchy = require("transforms.conformance.code.hierarchy")

local calls = {}

local ACCESSES = { read = true, write = true, ["static-read"] = true, ["static-write"] = true }
local CALLS = { call = true, ["static-call"] = true, ["method-reference"] = true }

local uses_by_unit = setmetatable({}, { __mode = "k" })

local function uses_by_member(code, unit)
  if not uses_by_unit[unit] then
    local grouped = {}
    for _, use in ipairs(code:uses(unit)) do
      if CALLS[use.kind] or ACCESSES[use.kind] then
        grouped[use.member] = grouped[use.member] or {}
        table.insert(grouped[use.member], use)
      end
    end
    uses_by_unit[unit] = grouped
  end
  return uses_by_unit[unit]
end

---The calls and field accesses into the classes that `is_goal` picks. They are not followed further.
---@param code conform.Code
---@param methods weft.ClassMember[]
---@param is_goal fun(class: string): any
---@return { unit: conform.Unit, use: weft.ClassUse }[]
function calls.reached(code, methods, is_goal)
  local queue, seen, found = {}, {}, {}
  local function visit(class, name)
    local key, unit = class .. " " .. name, code.by_name[class]
    queue[#queue + 1] = unit and unit.index and not seen[key] and { unit = unit, name = name } or nil
    seen[key] = true
  end
  local function follow(use)
    local unit = code.by_name[use.target]
    visit(use.target, use.target_member)
    for _, super in ipairs(unit and hierarchy.supertypes(code, use.target) or {}) do
      visit(super, use.target_member)
    end
    -- An anonymous class is made in order to be called.
    for _, method in ipairs(unit and unit.enclosing and hierarchy.declared(code, use.target, "methods") or {}) do
      visit(use.target, method.name)
    end
  end
  for _, method in ipairs(methods) do
    visit(method.owner, method.name)
  end
  for _, method in ipairs(queue) do
    for _, use in ipairs(uses_by_member(code, method.unit)[method.name] or {}) do
      if is_goal(use.target) then
        found[#found + 1] = { unit = method.unit, use = use }
      elseif CALLS[use.kind] then
        follow(use)
      end
    end
  end
  return found
end

return calls
