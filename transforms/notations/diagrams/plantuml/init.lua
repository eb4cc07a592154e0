-- PlantUML: sequence, activity and state diagrams are read; activities are written.
local weft = require("weft")

local plantuml = {}

---@param source { head: string }
---@return boolean
function plantuml.recognise(source)
  return ("\n" .. source.head):find("[\r\n][ \t]*@startuml") ~= nil
end

---@param path string
---@return weft.Model
function plantuml.read(path)
  local lines = require("transforms.notations.diagrams.common.text").lines(weft.read_text(path), path)
  local sources = require("transforms.notations.diagrams.plantuml.reader").sources(lines)
  return require("transforms.notations.diagrams.common.document").read(path, sources)
end

---@param model weft.Model
---@param stream weft.Stream
function plantuml.write(model, stream)
  require("transforms.notations.diagrams.plantuml.writer")(model, stream)
end

return plantuml
