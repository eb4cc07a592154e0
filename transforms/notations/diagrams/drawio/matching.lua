-- Pairs texts with arrows: as many as can be, at the least cost in all. Texts are added one by one, each by the
-- cheapest chain in which it takes an arrow, that arrow's text takes another, and so on. The pairs so far are the best,
-- so no tail of a chain saves anything, and a chain that is already too dear can be dropped.

---@class drawio.Pairing
---@field text drawio.Cell
---@field line drawio.Cell
---@field cost number
---@field [string] any

local UNPAIRED = 1e6 -- dearer than any chain
local MAX_STEPS = 1000 -- for one text, so that a heap of them cannot make reading quadratic

-- A step is a pair, the step `before` it and the cost up to it. The last one frees no text, or leaves that unpaired.
local function cheapest_chain(own, options, held)
  local steps, least, best, best_cost = {}, {}, nil, UNPAIRED
  local function extend(before, choices, spent)
    for _, pair in ipairs(choices) do
      local cost = spent + pair.cost
      if cost < math.min(least[pair.line] or math.huge, best_cost) - 1e-6 then
        local step, displaced = { pair = pair, before = before, cost = cost }, held[pair.line]
        local total = displaced and cost - displaced.cost + UNPAIRED or cost
        least[pair.line], steps[#steps + 1] = cost, displaced and step
        if total < best_cost - 1e-6 then
          best, best_cost = step, total
        end
      end
    end
  end
  extend(nil, own, 0)
  for at, step in ipairs(steps) do
    local displaced = held[step.pair.line]
    if at <= MAX_STEPS and step.cost < best_cost then
      extend(step, options[displaced.text], step.cost - displaced.cost)
    end
  end
  return best
end

---@param texts drawio.Cell[]
---@param options table<drawio.Cell, drawio.Pairing[]> of each text
---@return table<drawio.Cell, drawio.Cell> line_of each text that is paired
---@return number cost the less, the better the texts fit
return function(texts, options)
  local held, line_of, cost = {}, {}, 0
  for _, cell in ipairs(texts) do
    local step = cheapest_chain(options[cell], options, held)
    while step do
      held[step.pair.line], step = step.pair, step.before
    end
  end
  for _, cell in ipairs(texts) do
    local price = UNPAIRED
    for _, pair in ipairs(options[cell]) do
      if held[pair.line] == pair then
        line_of[cell], price = pair.line, pair.cost
      end
    end
    cost = cost + price
  end
  return line_of, cost
end
