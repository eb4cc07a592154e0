-- Which state a name means in PlantUML. States form a tree, and a name such as Pump.Low is a path in it.
--
-- A bare name is the one state of that name, wherever it lies, else a state of the open one. A path starts at the top
-- if its first part is there, else at the open state. What a path passes through comes into being.
local tables = require("weft.tables")

---@class plantuml.StateName
---@field name string
---@field parent plantuml.StateName?
---@field region integer which of its parent's regions it lies in
---@field children table<string, plantuml.StateName>
---@field vertex common.Vertex? once it is made

---@class plantuml.StateNames
---@field root plantuml.StateName
---@field separator string?
---@field open { state: plantuml.StateName, region: integer }[] outermost first
---@field by_name table<string, plantuml.StateName[]>
local Names = {}
Names.__index = Names

---@return plantuml.StateNames
function Names.new()
  local root = { name = "", region = 1, children = {} }
  return setmetatable({ root = root, separator = ".", open = { { state = root, region = 1 } }, by_name = {} }, Names)
end

function Names:child(parent, name)
  if not parent.children[name] then
    local scope = self.open[#self.open]
    local child = { name = name, parent = parent, region = scope.state == parent and scope.region or 1, children = {} }
    parent.children[name] = child
    tables.append(self.by_name, name, child)
  end
  return parent.children[name]
end

-- A sentence in quotes, or a name that ends in the separator, is no path.
local function parts_of(written, separator)
  if not separator or written:find("%s") then
    return { written }
  end
  local parts = {}
  for part in (written .. separator):gmatch("(.-)" .. separator:gsub("%p", "%%%0")) do
    if part == "" and parts[1] then
      return { written }
    end
    parts[#parts + 1] = part
  end
  return parts
end

---@param written string
---@return plantuml.StateName
function Names:resolve(written)
  local current, parts = self.open[#self.open].state, parts_of(written, self.separator)
  if #parts == 1 then
    local namesakes = self.by_name[written] or {}
    if namesakes[1] and (#namesakes == 1 or not self.separator) then
      return namesakes[1]
    end
    local is_itself = current.name == written and current.parent and not current.children[written]
    return is_itself and current or self:child(current, written)
  end
  local state = (parts[1] == "" or self.root.children[parts[1]]) and self.root or current
  for _, part in ipairs(parts) do
    state = part == "" and state or self:child(state, part)
  end
  return state
end

---@param state plantuml.StateName
function Names:enter(state)
  self.open[#self.open + 1] = { state = state, region = 1 }
end

function Names:divide()
  self.open[#self.open].region = self.open[#self.open].region + 1
end

function Names:leave()
  self.open[#self.open] = nil
end

return Names
