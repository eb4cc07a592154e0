-- The headers that a macro in an include may stand for.
--
-- A file sees a definition if some file includes both, directly or not. Every definition that it sees counts, as every
-- branch of a condition does.
local tables = require("weft.tables")
local weft = require("weft")

---@class conformance.Macros
---@field named table<string, boolean> those that an include or another macro consists of
---@field private definitions table<string, { file: conformance.CFile, value: string }[]>
---@field private included table<conformance.CFile, conformance.CFile[]>
---@field private includers table<conformance.CFile, conformance.CFile[]>
---@field private audiences table<conformance.CFile, table<conformance.CFile, true>> the files that see each
local Macros = {}
Macros.__index = Macros

---@return conformance.Macros
function Macros.new()
  return setmetatable({ named = {}, definitions = {}, included = {}, includers = {}, audiences = {} }, Macros)
end

---@param file conformance.CFile
---@param scan conformance.CScan
function Macros:add(file, scan)
  for _, define in ipairs(scan.defines) do
    tables.append(self.definitions, define.name, { file = file, value = define.value })
    self.named[define.value] = true
  end
  for _, include in ipairs(scan.includes) do
    if include.macro then
      self.named[include.macro] = true
    end
  end
end

---@param from conformance.CFile
---@param to conformance.CFile which it includes
function Macros:connect(from, to)
  tables.append(self.included, from, to)
  tables.append(self.includers, to, from)
end

---Takes account of the connections that were made since the last question.
function Macros:refresh()
  self.audiences = {}
end

local function with_all(files, neighbours)
  return files:union(files:closure(function(file)
    return neighbours[file]
  end))
end

---@private
function Macros:is_seen(definer, file)
  if definer ~= file and not self.audiences[definer] then
    self.audiences[definer] = tables.set(with_all(with_all(weft.list({ definer }), self.includers), self.included))
  end
  return definer == file or self.audiences[definer][file]
end

---@param macro string
---@param file conformance.CFile that uses it
---@param defines table<string, table<string, true>> those of the command line
---@return string[] values what it comes to once names are replaced: headers, other texts, and names with no definition
function Macros:values(macro, file, defines)
  local queue, is_queued, values = { macro }, { [macro] = true }, {}
  for _, text in ipairs(queue) do
    local replacements = tables.keys(defines[text] or {})
    for _, definition in ipairs(self.definitions[text] or {}) do
      replacements:add(self:is_seen(definition.file, file) and definition.value or nil)
    end
    values[#values + 1] = not replacements[1] and text or nil
    for _, replacement in ipairs(replacements) do
      queue[#queue + 1], is_queued[replacement] = not is_queued[replacement] and replacement or nil, true
    end
  end
  return values[1] and values or { macro }
end

return Macros
