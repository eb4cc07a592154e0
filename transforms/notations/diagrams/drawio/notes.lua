-- Notes, and what each is about.
local Index = require("transforms.notations.diagrams.drawio.index")
local geometry = require("transforms.notations.diagrams.common.geometry")
local labels = require("transforms.notations.diagrams.common.labels")
local tables = require("weft.tables")
local text = require("transforms.notations.diagrams.common.text")

local notes = {}

local REACH = 150
local PROPERTIES = { "expect", "expected", "expectedResult" }
-- stylua: ignore
local STATEMENTS = {
  "\nconst %S+ ?=", "\nvar %S+ ?[:=]", "\ninput %S+ ?:", "\nuse case:", "\nprecondition:", "\npostcondition:",
  "\n<<requires>>", "\n<<mutex>>",
}

local function has_line(label, starts)
  return text.finds_any("\n" .. label:lower(), starts)
end

-- Whether a text says something that only makes sense of one step.
local function is_about_step(label)
  return labels.states_expectation(label) or has_line(label, { "\nset:" }) or select(2, labels.tags(label))[1] ~= nil
end

---Takes the notes out of a drawing, with the lines that tie them to something. Loose text is a note if it has the
---form of one that Weft understands.
---@param drawing drawio.Drawing
---@return drawio.Cell[] notes each with the `anchor` that its line leads to, and the `subject` attached there
function notes.take(drawing)
  local found = drawing.shapes:select(function(shape)
    local label = shape.form == "text" and shape.label:gsub("«", "<<")
    if label and (has_line(label, STATEMENTS) or is_about_step(label)) then
      shape.form = "note"
    end
    return shape.form == "note"
  end)
  local index, passes = Index.new(found), {}
  local function note_at(attached, point, line)
    if attached then
      return attached.form == "note" and attached
    end
    return not line.head and index:near(geometry.box(point), 4)[1]
  end
  for _, line in ipairs(drawing.lines) do
    line.from_note = note_at(line.source, line.route[1], line)
    line.to_note = note_at(line.target, line.route[#line.route], line)
    if line.head and not line.is_dashed and line.to_note then
      passes[line.to_note] = true
    end
  end
  -- Flowcharts also use a note's shape for a document that the flow passes through.
  for _, line in ipairs(drawing.lines) do
    if line.head and not line.is_dashed and passes[line.from_note] then
      line.from_note.form = "box"
    end
  end
  for _, line in ipairs(drawing.lines) do
    local note = line.from_note or line.to_note
    local is_attached = line.source == note or line.target == note
    if note and note.form == "note" and (is_attached or line.label == "") then
      local is_lifeline = line.right - line.left < 10 and line.bottom - line.top > REACH
      line.taken = is_attached or not is_lifeline
      if line.taken then
        note.anchor = line.route[line.from_note and #line.route or 1]
        note.subject = line[line.from_note and "target" or "source"]
      end
    end
  end
  return found:select(function(note)
    note.taken = note.form == "note"
    return note.taken and note.label ~= ""
  end)
end

local function add(subject, note, where)
  tables.append(subject, "notes", { text = note, where = where })
end

local function subject_of(note, is_step, shapes, segments)
  if is_step[note.subject] then
    return note.subject
  elseif not is_about_step(note.label) then
    return nil
  end
  local box = note.anchor and geometry.box(note.anchor) or note
  local middle = geometry.centre(box)
  local shape, to_shape = shapes:best(box, REACH, function(shape)
    return geometry.gap(box, shape) + geometry.to_outline(middle, shape) / 4
  end)
  local segment, to_segment = segments:best(box, REACH, function(segment)
    local point, distance = geometry.on_segment(middle, segment.from, segment.to)
    return geometry.gap(box, geometry.box(point)) + distance / 4 + math.abs(point.y - middle.y) / 2
  end)
  return to_shape <= to_segment and shape or segment and segment.line
end

---Puts each note in the `notes` of the step that it is tied to, or that it is about and stands beside; else in those of
---the nearest figure. A step's own property `expect` is a note too.
---@param found drawio.Cell[]
---@param figures drawio.Figure[]
---@return drawio.Cell[] unplaced notes about a step, far from every figure
function notes.place(found, figures)
  local shapes, arrows, is_step, unplaced = {}, {}, {}, {}
  for _, figure in ipairs(figures) do
    for _, step in ipairs(figure.steps) do
      table.insert(step.route and arrows or shapes, step)
      is_step[step] = true
      for _, name in ipairs(PROPERTIES) do
        if step.attributes[name] then
          add(step, "expect: " .. step.attributes[name], step.where)
        end
      end
    end
  end
  if not found[1] then
    return unplaced
  end
  local shape_index, segments, figure_index = Index.new(shapes), Index.of_segments(arrows), Index.new(figures)
  for _, note in ipairs(found) do
    local subject = subject_of(note, is_step, shape_index, segments)
    if not subject and is_about_step(note.label) then
      unplaced[#unplaced + 1] = note
    else
      subject = subject
        or figure_index:best(note, 10 * REACH, function(figure)
          return geometry.gap(note, figure)
        end)
        or figures[1]
      add(subject, note.body and note.label .. "\n" .. note.body or note.label, note.where)
    end
  end
  return unplaced
end

return notes
