-- The classes that a verdict depends on and that were not given. They make one finding, however many they are.
local weft = require("weft")
local words = require("weft.words")

---@class conformance.Doubt
---@field name string of the class
---@field waiver string what waives it with all its like
---@field unit conformance.Unit the code that it concerns
---@field line? integer
---@field message string

---@class conformance.Doubts
---@field private check conformance.Check
---@field private all weft.List
---@field private seen table<string, boolean>
local Doubts = {}
Doubts.__index = Doubts

---@param check conformance.Check
---@return conformance.Doubts
function Doubts.new(check)
  return setmetatable({ check = check, all = weft.list(), seen = {} }, Doubts)
end

---@param name string
---@param waiver string
function Doubts:has(name, waiver)
  return self.seen[waiver .. " " .. name]
end

---@param doubt conformance.Doubt
function Doubts:add(doubt)
  self.all:add(not self:has(doubt.name, doubt.waiver) and doubt or nil)
  self.seen[doubt.waiver .. " " .. doubt.name] = true
end

---A view may also waive a single class, or a package around it.
local function waiver_of(view, doubt)
  local around = doubt.name
  while around and not view:waives(around) do
    around = around:match("^(.*)%.")
  end
  return around or doubt.waiver
end

function Doubts:report()
  local function waiver(doubt)
    return waiver_of(self.check.view, doubt)
  end
  local groups = self.all:groupBy(waiver)
  for _, name in ipairs(self.all:collect(waiver):asSet()) do
    local first = groups[name][1]
    local others = groups[name]:collect("name"):asSet():excluding(first.name)
    local rest = others[1] and ("; so may %s; give their libraries"):format(words.some(others, ", ", nil, 3))
    local subject = { unit = first.unit, line = first.line, key = name, waiver = name }
    self.check:unchecked(subject, "%s%s with --classpath", first.message, rest or "; give its library")
  end
end

return Doubts
