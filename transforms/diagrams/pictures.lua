-- The sequence, activity and state diagrams of a file as one SVG, or as a DOT graph each.
local Figures = require("transforms.suites.figures")
local diagrams = require("transforms.models.behaviour.diagrams")
local svg = require("transforms.notations.generic.picture.svg")
local weft = require("weft")

local pictures = {}

local MARGIN, TITLE_HEIGHT = 12, 36
local PIXELS_PER_POINT = 4 / 3

-- DOT has no time axis, so a sequence diagram stands for the activity derived from it.
local function write_dot(model, drawn, stream)
  local figures, unfolder = Figures.new(), nil
  if drawn:selectByKind("behaviour.Interaction"):notEmpty() then
    local library = require("transforms.models.behaviour.library")({ model }, model.path)
    local line = require("transforms.diagrams.variability.line")(library)
    unfolder = require("transforms.diagrams.input.unfolder")(library, line, {})
  end
  for _, diagram in ipairs(drawn) do
    if diagrams.kind(diagram) == "state" then
      stream:write(figures:dot(diagram))
    else
      stream:write(Figures.render(unfolder and unfolder:activity(diagram) or diagram))
    end
  end
end

local function draw(figures, diagram)
  local is_sequence = diagrams.kind(diagram) == "sequence"
  local text = is_sequence and figures:sequence(diagram, "templates/suites/figures/sequence.svg.tpl")
    or svg.draw(figures:dot(diagram), diagram):match("<svg.*")
  local width, height = text:match('width="([%d.]+)%a*"%s+height="([%d.]+)')
  local scale = is_sequence and 1 or PIXELS_PER_POINT
  return {
    title = diagrams.title(diagram),
    svg = text,
    width = math.ceil(width * scale),
    height = math.ceil(height * scale),
  }
end

local function write_svg(drawn, stream)
  local figures, page = Figures.new(), { pictures = {}, width = 0, height = 0, margin = MARGIN }
  for index, diagram in ipairs(drawn) do
    local one = draw(figures, diagram)
    one.y = page.height + TITLE_HEIGHT
    page.pictures[index], page.height = one, one.y + one.height + MARGIN
    page.width = math.max(page.width, one.width + 2 * MARGIN)
  end
  stream:write(weft.render("templates/diagrams/pictures.svg.tpl", page))
end

---@param model weft.Model
---@param stream weft.Stream
---@param options {format: string}
function pictures.write(model, stream, options)
  local drawn = model:all("behaviour.Diagram")
  if #drawn == 0 then
    weft.raise("diagram/none", model.path, "there is no sequence, activity or state diagram in it")
  elseif options.format == "dot" then
    write_dot(model, drawn, stream)
  else
    write_svg(drawn, stream)
  end
end

return pictures
