-- Whether a run over diagrams did all that was asked of it.
local omissions = require("transforms.models.behaviour.omissions")
local weft = require("weft")
local words = require("weft.words")

local verdict = {}

verdict.option = {
  name = "skip",
  value = "FILE[:LINE]",
  many = true,
  help = "accept that this line, file or folder cannot be read or tested",
}

local function position_of(omission)
  return weft.is_object(omission.where) and weft.position(omission.where) or omission.where
end

local function is_waived(omission, waivers)
  local position = position_of(omission)
  return weft.list(waivers):exists(function(waiver)
    local path, line = waiver:match("^(.*):(%d+)$")
    local named, file = weft.path.absolute(path or waiver):gsub("/$", ""), weft.path.absolute(position.file or "")
    return (file == named or file:sub(1, #named + 1) == named .. "/") and (not line or tonumber(line) == position.line)
  end)
end

---What was not read or could not be tested, unless --skip names it; nil if there is nothing.
---@param source input.Source
---@param options table
---@return string? with_advice
---@return string? fact
function verdict.omitted(source, options)
  local places = weft.list(source:omissions()):collect(function(omission)
    local position = position_of(omission)
    local place = position.line and ("%s:%d"):format(position.file, position.line) or position.file or omission.text
    return not is_waived(omission, options.skip or {}) and place or nil
  end)
  if places[1] then
    local fact = ("what stands at %s was skipped"):format(words.some(places:asSet(), ", "))
    return fact .. "; mend it, or accept that with --skip", fact
  end
end

---The last line of a summary, and the exit status.
---@param results diagrams.Result[]
---@param source input.Source
---@param options table
---@return string? line
---@return integer status
function verdict.conclude(results, source, options)
  local omitted, is_whole, is_settled = verdict.omitted(source, options), results[1] ~= nil, true
  for _, result in ipairs(results) do
    local misses = weft.list(result.design.coverage.misses)
    is_whole = is_whole and not misses[1] and not result.design.graph.flow.cutsLoops
    is_settled = is_settled and not misses:collect("gap"):exists("is_unproved")
  end
  if omitted then
    return "tests are missing: " .. omitted, 1
  elseif not is_settled then
    return "tests are missing: the search gave up on some of what is drawn", 1
  end
  local has_skipped = omissions.has_skipped or source:omissions()[1] or options.products and source.dead > 0
  local writes_some = options.shard or options.previous
  if not is_whole or has_skipped or writes_some then
    return nil, 0
  elseif options.products then
    return "complete: the tests take all that these products have", 0
  end
  return "complete: the tests take all that " .. (results[1].product and "the product has" or "is drawn"), 0
end

return verdict
