-- Transitions between the same two states share one arrow, whose label has lines for each. Graphviz gives an element
-- to the arrow only, so its lines are afterwards grouped by transition.
local wrap = require("transforms.suites.wrap")
local weft = require("weft")

local LABEL_WIDTH = 44
local NO_BREAK_SPACE = "\u{A0}" -- Graphviz draws nothing for an empty line

---@class suites.Bundle
---@field source weft.Object
---@field target weft.Object
---@field lines weft.List
---@field owners weft.Object[] the transition of each line

local bundles = {}

---@param transitions weft.List
---@param label fun(transition: weft.Object): string
---@return suites.Bundle[]
function bundles.of(transitions, label)
  local all, by_ends = {}, {}
  for _, transition in ipairs(transitions) do
    local source, target = transition.source, transition.target
    if source and target then
      by_ends[source] = by_ends[source] or {}
      local bundle = by_ends[source][target]
      if not bundle then
        bundle = { source = source, target = target, lines = weft.list(), owners = {} }
        all[#all + 1], by_ends[source][target] = bundle, bundle
      end
      for _, line in ipairs(wrap.lines(label(transition), LABEL_WIDTH)) do
        bundle.lines:add(NO_BREAK_SPACE .. line)
        bundle.owners[#bundle.lines] = transition
      end
    end
  end
  return all
end

---@param svg string in which arrow N has the id `bundleN`
---@param all suites.Bundle[]
---@param key fun(element: weft.Object): string
---@return string
function bundles.group_lines(svg, all, key)
  return (
    svg:gsub('<g id="bundle(%d+)"(.-</g>)', function(number, content)
      local owners, line = all[tonumber(number)].owners, 0
      return "<g"
        .. content:gsub("<text.-</text>", function(element)
          line = line + 1
          local opening = owners[line] ~= owners[line - 1] and ('<g id="%s">'):format(key(owners[line])) or ""
          return opening .. element .. (owners[line] ~= owners[line + 1] and "</g>" or "")
        end)
    end)
  )
end

return bundles
