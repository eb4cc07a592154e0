-- Whether something that could not be read in a PlantUML diagram may be a step. If so, its tests are incomplete.
local strings = require("weft.strings")
local text = require("transforms.notations.diagrams.common.text")
local weft = require("weft")

local unread = {}

local LAYOUT = strings.set("activate deactivate autoactivate autonumber direction together")
local NOTE_PLACES = strings.set("left right over across")
-- stylua: ignore
local STYLE_WORDS = {
  "theme", "style", "skin", "sprite", "icon", "logo", "font", "color", "colour", "palette", "stdlib", "c4", "aws",
  "azure", "gcp", "k8s", "kubernetes",
}

---A file that the preprocessor did not fetch.
---@class plantuml.Skipped
---@field name string
---@field where weft.Position

---Only its address tells of a remote file. The standard library defines macros, and draws nothing.
---@param skipped plantuml.Skipped
---@return boolean
function unread.may_hold_steps(skipped)
  local path = skipped.name:match("://[^/]*(.*)")
  return path ~= nil and not text.finds_any(path:lower(), STYLE_WORDS)
end

---Whether the block is a scenario drawn with the macros of C4.
---@param block plantuml.Block
---@return boolean
function unread.is_scenario(block)
  return weft.list(block.skipped):exists(function(skipped)
    return text.finds_any(skipped.name:lower(), { "c4_sequence", "c4_dynamic" })
  end)
end

---The names that a diagram's statements give to participants and states.
---@param statements plantuml.Statement[]
---@return table<string, true>
function unread.parties(statements)
  local parties = {}
  for _, found in ipairs(statements) do
    for _, mention in pairs({ found, found.party, found.from, found.to, found.to and found.to[1] }) do
      parties[mention.id or ""] = true
    end
  end
  return parties
end

---A macro of a skipped library declares or styles something, unless it is a relation or joins two parties.
---@param content string a line that is no statement
---@param block plantuml.Block
---@param parties table<string, true>
---@return boolean
function unread.is_no_step(content, block, parties)
  local macro, arguments = content:match("^%$?([%a_][%w_]*) ?(%b())[^>;]*$")
  if block.skipped[1] and macro then
    local one, other = arguments:match("^%( ?([%w_]+) ?, ?([%w_]+) ?[,)]")
    return not (macro:find("^B?i?Rel%f[%L]") or one ~= other and parties[one] and parties[other])
  elseif block.skipped[1] and content:find("^%u[%u%d]*_[%u%d_]+$") then
    return true
  end
  return LAYOUT[content:lower():match("^%a+%f[%s\0]")] == true and not content:find("->", 1, true)
end

---The first line of a label or note that looks like the start of the next one, so that an end was forgotten.
---@param found plantuml.Statement
---@return string?
function unread.swallowed(found)
  local body = found.last and found.text and found.text .. "\n" .. found.last
  for line in (body or ""):gmatch(found.inline and "\n([^\n]+)" or "[^\n]+") do
    if found.kind == "action" and (line:find("^:[^:]") or line:find("^if ?%(.*%) ?then") or line:find("^endif$")) then
      return line
    elseif found.kind == "note" and NOTE_PLACES[line:match("^[hr]?note (%l+)")] then
      return line
    end
  end
end

return unread
