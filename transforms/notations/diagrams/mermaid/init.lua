-- Mermaid: sequence diagrams, state diagrams, and flowcharts as activities.
local reader = require("transforms.notations.diagrams.mermaid.reader")
local text = require("transforms.notations.diagrams.common.text")
local weft = require("weft")

local mermaid = {}

---@param source { path: string, head: string }
---@return boolean
function mermaid.recognise(source)
  local lines = text.lines(source.head, source.path)
  return reader.kind(lines) ~= nil and not source.head:find("^%s*graph[%w%s]*\n%s*{")
end

---@param path string
---@return weft.Model
function mermaid.read(path)
  local lines = text.lines(weft.read_text(path), path)
  -- Editors and chat tools hand out diagrams inside a Markdown fence.
  if lines[1].text:find("^```") then
    return require("transforms.notations.diagrams.markdown").read(path)
  end
  local where = { file = path, line = 1, column = 1 }
  return require("transforms.notations.diagrams.common.document").read(path, { reader.source(lines, where) })
end

return mermaid
