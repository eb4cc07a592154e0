-- Reports the arrows of activities and state diagrams that are drawn, and are no part of the flow.
local Index = require("transforms.notations.diagrams.drawio.index")
local links = require("transforms.notations.diagrams.drawio.links")
local tables = require("weft.tables")

local unread = {}

-- The last link of a branch that runs straight back into its bar.
local function way_back(bar, link, ins, outs)
  while link.to and link.to ~= bar do
    local node = link.to
    if #ins[node] > 1 or #(outs[node] or {}) ~= 1 then
      return nil
    end
    link = outs[node][1]
  end
  return link.to and link
end

---Takes out the arrows by which a branch of a fork can only return to it. As flows, they would make the bar wait for
---what it has not yet started, and never let the branch end.
---@param figure drawio.Figure an activity
function unread.drop_returns(figure)
  local ins, outs = links.count(figure.links)
  for _, node in ipairs(figure.nodes) do
    local leaving = node.form == "bar" and outs[node] or {}
    for _, link in ipairs(leaving[2] and leaving or {}) do
      local back = way_back(node, link, ins, outs)
      if back then
        back.is_return = true
        figure:omit("arrow", back.line, "leads back to the bar that starts its branch")
      end
    end
  end
  figure.links = figure.links:reject("is_return")
end

local function report(line, figure_of, index)
  local function figure_at(cell)
    return cell and figure_of[cell.owner or cell]
  end
  local from, to = figure_at(line.from or line.source), figure_at(line.to or line.target)
  local may_be_flow = line.head or line.junction
  local figure = from or to or may_be_flow and index:at(line)
  local noun = line.head and "arrow" or "line"
  if from and to then
    from:omit(noun, line, "joins two steps, and is not read as a flow")
  elseif figure and line.junction then
    figure:omit(noun, line, "is shared by several flows, and labels none")
  elseif figure then
    figure:skip(noun, line, "it does not join two steps")
  end
end

---Reports each labelled line that touches a figure or lies in one, and draws no link.
---@param lines drawio.Cell[]
---@param found weft.List the links of the whole page
---@param figures drawio.Figure[]
function unread.report(lines, found, figures)
  local is_read, figure_of, index = tables.set(found:collect("lines")), {}, Index.new(figures)
  for _, figure in ipairs(figures) do
    for _, node in ipairs(figure.nodes) do
      figure_of[node] = figure
    end
  end
  for _, line in ipairs(lines) do
    local has_words = line.label:find("[%w\128-\255]") -- a lone mark is a slip of the keyboard
    local is_free = not line.taken or line.from_note or line.to_note
    if has_words and is_free and not is_read[line] then
      report(line, figure_of, index)
    end
  end
end

return unread
