-- XMI 1.x of any other tool, such as ArgoUML. Messages are ordered by what activates and precedes them.
local Xmi1 = require("transforms.notations.diagrams.uml.xmi.xmi1")

-- A message's rank is its activator's, followed by the number of its predecessors, as in the label `1.2`.
local function rank(source, message, depth)
  if message and not message.rank and depth < 1000 then
    local previous = Xmi1.all(source, message.node, "predecessor")[1]
    local outer = rank(source, previous or Xmi1.all(source, message.node, "activator")[1], depth + 1) or {}
    local numbers = { table.unpack(outer) }
    local last = previous and math.max(#numbers, 1) or #numbers + 1
    numbers[last] = math.max(message.index or 0, (previous and numbers[last] or 0) + 1)
    message.rank = numbers
  end
  return message and message.rank
end

---@type uml.Dialect
return function(root, path)
  local source = Xmi1.read(root, path, {})
  for _, element in ipairs(source.elements) do
    rank(source, element.form == "message" and element or nil, 0)
  end
  return source
end
