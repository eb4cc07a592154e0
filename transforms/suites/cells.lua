-- The variants in a step of a suite that was read back, from the texts in which the writers join them.
local formula = require("transforms.models.conditions.formulas")
local steps = require("transforms.suites.steps")
local strings = require("weft.strings")
local weft = require("weft")

---@class suites.Cell
---@field heading string? the variants that it is for; none for a step of all products
---@field condition string? the same as a formula, where the suite has it
---@field input string
---@field output string?

local cells = {}

-- "{A: x | B: y}", or a line "{A} x" for each.
local function split(text)
  local parts, inner = {}, text:match("^{(.*)}$")
  local is_joined = inner and not text:find("^{[^:}]*} ")
  for part in is_joined and (inner .. " | "):gmatch("(.-) | ") or text:gmatch("[^\n]+") do
    local heading, rest = part:match(is_joined and "^(.-): (.*)$" or "^{(.-)} (.*)$")
    if heading then
      parts[#parts + 1] = rest ~= steps.PADDING and { heading = heading, text = rest } or nil
    elseif parts[1] and is_joined then
      parts[#parts].text = parts[#parts].text .. " | " .. part
    else
      return {}
    end
  end
  return parts
end

-- The variants that a step's texts hold; nothing unless its input and its output name the same ones.
local function variants_in(input, output)
  local guards, joined = input:match("^(%[[^{]*%] )({.*)$")
  if not joined and not input:find("^{") then
    return nil
  end
  local inputs, outputs, found = split(joined or input), output and split(output), {}
  for position, part in ipairs(inputs) do
    local result = outputs and outputs[position]
    if outputs and (#outputs ~= #inputs or result.heading ~= part.heading) then
      return nil
    end
    found[position] = { heading = part.heading, input = (guards or "") .. part.text }
    found[position].output = result and result.text or nil
  end
  return found[1] and found
end

---The cells of each step.
---@param inputs string[]
---@param outputs string[]?
---@param variants (suites.Variant[]?)[]? those of each step, if the suite holds them apart
---@return suites.Cell[][]
function cells.rows(inputs, outputs, variants)
  local rows = {}
  for position, input in ipairs(inputs) do
    rows[position] = weft.list(variants and variants[position] or {}):collect(function(variant)
      local cell =
        { heading = variant.feature, condition = variant.condition, input = variant.input, output = variant.output }
      return variant.input ~= "" and cell or nil
    end)
    if not rows[position][1] then
      local output = outputs and outputs[position]
      rows[position] = variants_in(input, output) or { { input = input, output = output } }
    end
  end
  return rows
end

---The same for tests that say the same.
---@param rows suites.Cell[][]
---@param keeps? fun(cell: suites.Cell): boolean gives the test as one product sees it
---@return string
function cells.content(rows, keeps)
  local texts = {}
  for _, row in ipairs(rows) do
    for _, cell in ipairs(row) do
      if not keeps or keeps(cell) then
        local heading = not keeps and cell.heading or ""
        texts[#texts + 1] = ("%s\t%s\t%s"):format(heading, strings.squeeze(cell.input), strings.squeeze(cell.output))
      end
    end
  end
  return table.concat(texts, "\n")
end

---Whether a product has the variants of a cell. A feature that the line no longer has is in no product.
---@param cell suites.Cell
---@param line variability.Line
---@param chosen table<string, boolean>
---@return boolean
function cells.is_for(cell, line, chosen)
  local heading = cell.heading
  if cell.condition and formula.parse(cell.condition) then
    return formula.holds(cell.condition, chosen)
  elseif not heading then
    return true
  end
  local whole = line:find(heading)
  if whole then
    return chosen[whole.name] == true
  end
  return strings.matches(heading .. ", ", "(.-), "):forAll(function(name)
    local feature, absent = line:find(name), line:find(name:match("^not (.*)") or "")
    if feature or absent then
      return (chosen[(feature or absent).name] == true) == (feature ~= nil)
    end
    return formula.parse(name) == nil or formula.holds(name, chosen)
  end)
end

return cells
