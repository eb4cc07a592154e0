-- What both of Enterprise Architect's XMI versions carry over from its repository: the properties of elements and
-- connectors, and the drawings. The standard part of an export has the wrong order and nesting; these have the right.
local plain = require("transforms.notations.diagrams.uml.sketch.plain")
local sketch = require("transforms.notations.diagrams.uml.sketch")
local tables = require("weft.tables")
local weft = require("weft")

local repository = {}

local KINDS = tables.by_word({
  interaction = "Sequence Collaboration",
  activity = "Activity InteractionOverview",
  machine = "Statechart",
})
local LIFECYCLES = { New = "createMessage", Delete = "deleteMessage" }

-- Reads a list such as `Left=10;Top=20;`.
local function settings(text)
  local values = {}
  for key, value in (text or ""):gmatch("([%w_]+)=([^;]*)") do
    values[key] = values[key] or value
  end
  return values
end

local function annotate(source, element, properties)
  sketch.apply(element, properties.stereotype)
  for name in (properties.xrefs or ""):gmatch("@STEREO;Name=([^;]*)") do
    sketch.apply(element, name)
  end
  if element.form ~= "note" then
    source:document(element, plain.paragraphs(properties.documentation, true))
  end
end

---@param source uml.Sketch
---@param element uml.Element
---@param properties table<string, string>
function repository.describe_element(source, element, properties)
  annotate(source, element, properties)
  element.detail = source:get(properties.diagram)
  if element.form == "note" then
    element.text = plain.paragraphs(element.text or properties.documentation, true)
    for id in (properties.relatedlinks or ""):gmatch("idref%d+=([^;]+)") do
      table.insert(element.annotated, source:get(id))
    end
  elseif element.form == "fragment" then
    -- The operands are listed from the bottom up.
    element.bands = {}
    for name, size in (properties.xrefs or ""):gmatch("@PAR;Name=(.-);Size=([%d.]+)") do
      table.insert(element.bands, 1, { guard = plain.line(name), height = tonumber(size) or 0 })
    end
  end
end

---Records a constraint of a use case or behaviour, if it is a pre- or postcondition.
---@param element uml.Element
---@param type string?
---@param text string?
function repository.constrain(element, type, text)
  local field = ({ ["Pre-condition"] = "preconditions", ["Post-condition"] = "postconditions" })[type or ""]
  text = plain.line(text)
  if field and text then
    element[field] = weft.list(element[field] or {}):including(text):asSet()
  end
end

local function describe_message(source, message, properties)
  local call, line = settings(properties.privatedata2), settings(properties.sequence_points)
  local is_numbered = properties.ea_type == "Collaboration"
  local is_reply = settings(properties.stateflags).IsReturn == "true"
    or not is_numbered and properties.privatedata4 == "1"
  if is_reply then
    message.sort = "reply"
    message.name = message.name or call.retval ~= "void" and plain.line(call.retval) or nil
  elseif LIFECYCLES[properties.subtype] then
    message.sort = LIFECYCLES[properties.subtype]
  elseif properties.privatedata1 == "Asynchronous" then
    message.sort = properties.privatedata3 == "Signal" and "asynchSignal" or "asynchCall"
  end
  message.arguments = plain.line(call.paramsDlg) or message.arguments
  message.guard = properties.conditional or message.guard
  message.number = is_numbered and properties.privatedata4 or nil
  message.rank = plain.dotted(message.number or properties.seqno) or message.rank
  message.drawn_on = source:get(properties.diagram)
  local y = math.abs(tonumber(line.PtStartY or "") or 0)
  message.line = y > 0 and { line.PtStartX, y, line.PtEndX, y } or nil
end

---@param source uml.Sketch
---@param element uml.Element
---@param properties table<string, string>
function repository.describe_connector(source, element, properties)
  annotate(source, element, properties)
  if element.form == "message" then
    describe_message(source, element, properties)
  elseif element.form == "link" then
    element.guard = element.guard or properties.privatedata2
    element.effect = element.effect or plain.line(properties.privatedata3)
    if not (element.triggers or {})[1] then
      element.triggers = { plain.line(properties.privatedata1) and { label = plain.line(properties.privatedata1) } }
    end
    element.object_flow, element.interrupting =
      properties.ea_type == "ObjectFlow", properties.ea_type == "InterruptFlow"
  end
end

---@param source uml.Sketch
---@param diagram {id: string?, type: string?, name: string?, parent: string?, where: table}
---@param shapes table[] nodes with the attributes `subject` and `geometry`
function repository.draw(source, diagram, shapes)
  local kind = KINDS[diagram.type or ""]
  if diagram.type == "Timing" then
    sketch.skip(diagram.where, "timing diagram", diagram.name, "Weft makes no tests from this kind")
  elseif kind then
    local drawing = source:draw(diagram.id, kind, diagram.name, diagram.where, source:get(diagram.parent))
    for _, shape in ipairs(shapes) do
      local box, element = settings(shape.attributes.geometry), source:get(shape.attributes.subject)
      if element and element.form ~= "message" then
        sketch.show(drawing, element, box.Left, box.Top, box.Right, box.Bottom)
      elseif element and not element.drawn_on then
        element.drawn_on = drawing
      end
    end
  end
end

-- Gives a fragment an operand for each band of its frame, keeping those that the standard part has.
local function divide(source, drawing, fragment, operands)
  local frame, bands = drawing.boxes[fragment], fragment.bands or {}
  local top, unused = frame.top, weft.list(operands)
  for _, band in ipairs(bands) do
    local operand = unused:any(function(candidate)
      return sketch.guard(candidate, candidate.guard) == sketch.guard(sketch.element({}), band.guard)
    end) or source:define(nil, "operand", nil, fragment.where, fragment)
    unused:remove(operand)
    operand.guard = band.guard
    sketch.show(drawing, operand, frame.left, top, frame.right, top + band.height)
    top = top + band.height
  end
  for _, operand in ipairs(bands[1] and unused or {}) do
    operand.form = "other"
  end
  -- Without conditions, people type a loop's or an option's as its name.
  if not bands[1] and plain.chosen(fragment.name) then
    local only = operands[1] or source:define(nil, "operand", nil, fragment.where, fragment)
    only.guard = only.guard or fragment.name
  end
end

local function finish_drawing(source, drawing, operands)
  local shown, all_placed = table.move(drawing.shown, 1, #drawing.shown, 1, {}), true
  for _, element in ipairs(shown) do
    all_placed = all_placed and (element.form ~= "message" or drawing.boxes[element])
    if element.form == "fragment" and drawing.boxes[element] then
      divide(source, drawing, element, operands[element] or {})
    end
  end
  for _, element in ipairs(all_placed and shown or {}) do
    element.within = nil
  end
end

-- An element's `diagram` property names the drawing that details it, or for a part of a sequence the one it is on.
local function link_detail(element)
  local detail = element.detail
  if element.form == "reference" then
    local is_own = weft.list(detail.shown):includes(element)
    element.callee = not is_own and detail or element.callee
  elseif element.form == "useCase" then
    element.links = { detail, table.unpack(element.links or {}) }
  elseif element.form == "action" or element.form == "call" then
    element.callee = element.callee or detail
  elseif sketch.FAMILIES[element.form] == "behaviour" then
    detail.owner = detail.owner or element
  end
end

---Completes the drawings, once all elements and connectors are described.
---@param source uml.Sketch
function repository.finish(source)
  local operands = {}
  for _, element in ipairs(source.elements) do
    if element.drawn_on and element.drawn_on.form == "drawing" then
      sketch.show(element.drawn_on, element, table.unpack(element.line or {}, 1, 4))
    elseif element.form == "operand" and element.owner then
      tables.append(operands, element.owner, element)
    elseif element.detail and element.detail.form == "drawing" then
      link_detail(element)
    end
    element.made_up = element.name and (element.name:find("^EA_%a+%d+$") or element.name:find("^EAID_"))
  end
  for _, drawing in ipairs(source.drawings) do
    finish_drawing(source, drawing, operands)
  end
end

return repository
