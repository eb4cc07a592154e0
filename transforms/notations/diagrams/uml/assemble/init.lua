-- From a sketch to a behaviour model: classes, diagrams, use cases, variability and notes.
--
-- class            abstract, actor
-- operation        abstract; its owner is the class
-- generalization   source extends or implements target
-- association      source, target: kept where they join an actor and a use case
-- dependency       source, target: kept where it is stereotyped requires or mutex
-- useCase          preconditions, postconditions, links (behaviours or drawings)
-- variability      point, variants, selection, minimum, maximum, binding_time
-- note             text, annotated
-- a behaviour      preconditions, postconditions, drawn_name, file (if it lies in another)
local Builder = require("transforms.notations.diagrams.uml.assemble.builder")
local group_elements = require("transforms.notations.diagrams.uml.assemble.grouping")
local plain = require("transforms.notations.diagrams.uml.sketch.plain")
local sketch = require("transforms.notations.diagrams.uml.sketch")
local strings = require("weft.strings")
local tables = require("weft.tables")
local weft = require("weft")

local KINDS = {
  interaction = { class = "Interaction", fill = require("transforms.notations.diagrams.uml.assemble.interactions") },
  activity = { class = "Activity", fill = require("transforms.notations.diagrams.uml.assemble.activities") },
  machine = { class = "StateMachine", fill = require("transforms.notations.diagrams.uml.assemble.machines") },
}
local USE_CASE = { useCase = true }
local NOTE_HOLDERS = strings.set("interaction activity machine drawing")
local CONSTRAINTS = { requires = "requires", mutex = "mutex", excludes = "mutex" }

-- What an element states, followed by its tags of a name such as `Preconditions` or `TDpreCondition`.
local function conditions(element, kind)
  local texts = weft.list({ table.unpack(element[kind .. "s"] or {}) })
  for _, holder in ipairs({ element, table.unpack(element.stereotypes) }) do
    for _, tag in ipairs(holder.tags or {}) do
      if tag.name:lower():gsub("%A", ""):find(kind .. "s?$") then
        texts:addAll(tag.values)
      end
    end
  end
  return texts
end

local function add_classes(builder, by_form)
  for _, class in ipairs(by_form.class) do
    builder.root.classes:add(builder:create("Class", class, { abstract = class.abstract }))
  end
  for _, operation in ipairs(by_form.operation) do
    local class = builder:class(operation.owner)
    if class then
      class.operations:add(builder:create("Operation", operation, { abstract = operation.abstract }))
    end
  end
  for _, link in ipairs(by_form.generalization) do
    local specific = builder:class(link.source)
    if specific and link.source ~= link.target then
      specific.generals:add(builder:class(link.target))
    end
  end
end

-- Adds the diagrams, and returns the diagram that each behaviour, drawing or detailed node stands for.
local function add_diagrams(builder, groups)
  local diagrams = {}
  for _, group in ipairs(groups) do
    local drawing, behaviour = group.drawing, group.behaviour or sketch.element({})
    local drawn_name = drawing and drawing.name or behaviour.drawn_name
    local own_name = not behaviour.made_up and behaviour.name or nil
    local default_name = drawing and drawn_name or behaviour.name
    local name = plain.chosen(drawn_name) or plain.chosen(own_name) or default_name
    local diagram = builder:create(KINDS[group.kind].class, drawing or behaviour, {
      name = name,
      preconditions = conditions(behaviour, "precondition"),
      postconditions = conditions(behaviour, "postcondition"),
    })
    if drawing then
      builder:decorate(diagram, behaviour)
    end
    local alias = name == drawn_name and own_name or drawn_name
    if alias and alias ~= name then
      builder:add_tags(diagram, { { name = "alias", values = { alias } } }, weft.position(diagram))
    end
    builder.root.diagrams:add(diagram)
    KINDS[group.kind].fill(builder, diagram, group.members, drawing or { boxes = {} })
    group.diagram = diagram
    for _, element in ipairs({ behaviour, drawing, drawing and drawing.owner }) do
      diagrams[element] = diagrams[element] or diagram
    end
  end
  return diagrams
end

local reading = {}

-- The diagram of a behaviour in another file, unless that file is itself waiting for this one.
local function foreign_diagram(source, callee, caller)
  if reading[weft.path.absolute(callee.file)] then
    return nil
  end
  local loaded, model = weft.catch(weft.load, callee.file, { format = "uml" })
  if not loaded then
    source:omit(caller, "the contents of", model)
    return nil
  end
  return model:root().diagrams:indexBy("id")[callee.local_id]
end

local function resolve_calls(builder, diagrams)
  for _, call in ipairs(builder.calls) do
    local object, callee = call.object, call.callee
    local target = diagrams[callee] or callee.file and foreign_diagram(builder.source, callee, call.caller)
    if target and (call.feature == "target" or target:isKindOf("StateMachine")) then
      object[call.feature] = target
      object.name = object:isKindOf("Reference") and target.name or object.name or target.name
    end
    if object:isKindOf("Action") then
      -- A behaviour of this file that is empty is not to be looked for by its name: names repeat.
      local is_call = target or callee.file or not callee.form
      object.kind = is_call and "call" or "opaque"
      object.targetName = not target and callee.file and callee.name or nil
    end
  end
end

local function add_use_cases(builder, by_form, groups, diagrams)
  local cases = {}
  for _, element in ipairs(by_form.useCase) do
    cases[element] = builder:create("UseCase", element, {
      preconditions = conditions(element, "precondition"),
      postconditions = conditions(element, "postcondition"),
    })
    builder.root.useCases:add(cases[element])
    for _, linked in ipairs(element.links or {}) do
      cases[element].diagrams:add(diagrams[linked])
    end
  end
  for _, group in ipairs(groups) do
    local owner = group.drawing and sketch.enclosing(group.drawing, USE_CASE)
      or group.behaviour and sketch.enclosing(group.behaviour, USE_CASE)
    if owner and cases[owner] then
      cases[owner].diagrams:add(group.diagram)
    end
  end
  for _, link in ipairs(by_form.association) do
    local case = cases[link.source or false] or cases[link.target or false]
    if case then
      case.actors:add(builder:class(link.source) or builder:class(link.target))
    end
  end
  -- A dependency, such as a trace, between a use case and a behaviour.
  for _, link in ipairs(by_form.dependency:union(by_form.generalization)) do
    local case = cases[link.source] or cases[link.target]
    if case then
      case.diagrams:add(diagrams[link.source] or diagrams[link.target])
    end
  end
end

local function add_variability(builder, by_form)
  for _, element in ipairs(by_form.variability) do
    local variability = builder:create("Variability", element, {
      variationPoint = builder:object(element.point),
      kind = element.selection,
      minimum = element.minimum,
      maximum = element.maximum,
      bindingTime = element.binding_time,
    })
    for _, variant in ipairs(element.variants) do
      variability.variants:add(builder:object(variant))
    end
    builder.root.variabilities:add(variability)
  end
  for _, link in ipairs(by_form.dependency) do
    local kind = CONSTRAINTS[(link.name or ""):lower()]
    for _, stereotype in ipairs(link.stereotypes) do
      kind = kind or CONSTRAINTS[stereotype.name:lower()]
    end
    local source, target = builder:object(link.source), builder:object(link.target)
    if kind and source and target then
      local features = { kind = kind, source = source, target = target, id = link.id }
      builder.root.constraints:add(builder.model:create("Constraint", features, link.where))
    elseif kind then
      sketch.skip(link.where, kind .. " dependency", nil, "an end is no class, use case or part of a diagram")
    end
  end
end

-- An omission belongs to each diagram that shows the element, else to that of the behaviour which owns it.
local function list_omissions(source, groups)
  local holders, omissions = {}, {}
  for _, group in ipairs(source.omissions[1] and groups or {}) do
    for _, list in ipairs({ group.members, group.drawing and group.drawing.shown or {}, { group.behaviour } }) do
      for _, element in ipairs(list) do
        tables.append(holders, element, group.diagram)
      end
    end
  end
  for _, omission in ipairs(source.omissions) do
    local element = omission.element
    local showing = holders[element] or holders[sketch.enclosing(element, NOTE_HOLDERS)]
    for _, diagram in ipairs(showing and showing:asSet() or { false }) do
      local where = element.where or { file = source.path }
      omissions[#omissions + 1] = { where = where, text = omission.text, diagram = diagram or nil }
    end
  end
  return omissions
end

---@param source uml.Sketch
---@return weft.Model
return function(source)
  local key = weft.path.absolute(source.path)
  reading[key] = true
  local _ <close> = setmetatable({}, {
    __close = function()
      reading[key] = nil
    end,
  })
  local builder = Builder.new(source)
  local by_form = weft.list(source.elements):groupBy("form")
  for form in pairs(sketch.FAMILIES) do
    by_form[form] = by_form[form] or weft.list()
  end
  for _, note in ipairs(by_form.note) do
    for _, element in ipairs(note.annotated) do
      table.insert(element.notes, note)
    end
  end

  add_classes(builder, by_form)
  local groups = group_elements(source)
  local diagrams = add_diagrams(builder, groups)
  resolve_calls(builder, diagrams)
  add_use_cases(builder, by_form, groups, diagrams)
  add_variability(builder, by_form)
  for _, note in ipairs(by_form.note) do
    if not builder.attached[note] then
      builder:add_note(diagrams[sketch.enclosing(note, NOTE_HOLDERS) or false] or builder.root, note)
    end
  end
  for _, element in ipairs(source.elements) do
    if element.restore and builder:object(element) then
      element.restore(builder:object(element))
    end
  end
  builder.model.omissions = list_omissions(source, groups)
  return builder.model
end
