-- Code facts as a model of metamodels/code.ecore. This is also the format in which `weft.load` reads jars and classes.
local weft = require("weft")
local Code = require("transforms.conformance.code")

local format = {}

local function add_members(model, class, kind, members)
  for _, member in ipairs(members) do
    class.members:add(model:create(kind, {
      name = member.name,
      descriptor = member.descriptor,
      signature = member.signature,
      flags = member.flags,
      annotations = member.annotations,
      line = member.line,
    }))
  end
end

local function create_unit(model, code, unit)
  local where = { file = unit.file or unit.origin }
  local object = model:create(unit.index and "Class" or "File", { name = unit.name, origin = unit.origin }, where)
  if unit.index then
    local class = code:declarations_of(unit)
    object.sourceFile, object.version, object.flags = unit.source_file, class.version, class.flags
    object.superclass, object.interfaces, object.annotations = class.super, class.interfaces, class.annotations
    add_members(model, object, "Field", class.fields)
    add_members(model, object, "Method", class.methods)
  end
  return object
end

---@param code conformance.Code
---@param units conformance.Unit[]
---@param uses_of fun(unit: conformance.Unit): weft.ClassUse[]
---@return weft.Model
function format.build(code, units, uses_of)
  local model = weft.model("code")
  local root, objects = model:create("Code"), {}
  for _, unit in ipairs(units) do
    root.units:add(create_unit(model, code, unit))
    objects[unit.name] = objects[unit.name] or root.units:last()
  end
  for index, unit in ipairs(units) do
    local dependencies = root.units[index].dependencies
    for _, use in ipairs(uses_of(unit)) do
      dependencies:add(model:create("Dependency", {
        target = use.target,
        unit = objects[use.target],
        kind = use.kind,
        member = use.member,
        line = use.line,
        targetMember = use.target_member,
      }))
    end
  end
  return model
end

---@param path string
---@return weft.Model
function format.read(path)
  local code = Code.read({ path }, {})
  return format.build(code, code.units, function(unit)
    return code:dependencies(unit)
  end)
end

return format
