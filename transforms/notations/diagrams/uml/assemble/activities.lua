-- Activity diagrams: nodes, edges and partitions.
--
-- action, call, send, accept   callee (a behaviour), subject (the operation, signal or event that names it), body
-- pin                          its owner is the node that its edges end on
-- partition                    represents, contents; its owner may be a partition
-- link                         source, target, guard, object_flow, interrupting
-- any node                     partitions
local geometry = require("transforms.notations.diagrams.common.geometry")
local plain = require("transforms.notations.diagrams.uml.sketch.plain")
local sketch = require("transforms.notations.diagrams.uml.sketch")
local strings = require("weft.strings")

local ACTION_KINDS = { action = "opaque", call = "call", send = "send", accept = "accept" }
local CONTROLS = strings.set("initial final flowFinal terminate decision junction merge fork join")
local NEAREST_CONTROLS = { terminate = "final", junction = "decision" }
local JOINING = { decision = "merge", fork = "join" }
local PARTING = { merge = "decision", join = "fork" }
local DRAWN_AS_STEPS = strings.set("activity state useCase")
local PARTITION = { partition = true }
local CAN_NEST = { structured = true, activity = true }

-- Tools draw a decision like a merge and a fork like a join, and some save them alike; the edges tell them apart.
local function control_kind(form, incoming, outgoing)
  local kind = NEAREST_CONTROLS[form] or form
  if incoming > 1 and outgoing == 1 then
    return JOINING[kind] or kind
  elseif outgoing > 1 and incoming <= 1 then
    return PARTING[kind] or kind
  end
  return kind
end

local function add_partitions(builder, diagram, members)
  local partitions, depths = {}, {}
  for _, element in ipairs(members) do
    if element.form == "partition" then
      local represents = element.represents
      local name = element.name or represents and represents.name
      local class = builder:class(represents) or builder:class(represents and represents.type)
      partitions[element] = builder:create("Partition", element, { name = name, class = class })
      diagram.partitions:add(partitions[element])
    end
  end
  for _, element in ipairs(members) do
    if partitions[element] then
      local parent = partitions[sketch.enclosing(element, PARTITION) or false]
      partitions[element].parent = parent ~= partitions[element] and parent or nil
      depths[partitions[element]] = (depths[parent or false] or 0) + 1
    end
  end
  return partitions, depths
end

-- Gives each node the innermost partition that lists it, that it names, that owns it or that it is drawn in.
local function assign_partitions(builder, diagram, members, nodes, boxes)
  local partitions, depths = add_partitions(builder, diagram, members)
  local function offer(element, partition)
    local node, object = nodes[element], partitions[partition]
    if node and object and depths[object] > (depths[node.partition] or 0) then
      node.partition = object
    end
  end
  local lanes = {}
  for _, element in ipairs(members) do
    for _, content in ipairs(partitions[element] and element.contents or {}) do
      offer(content, element)
    end
    for _, partition in ipairs(element.partitions or {}) do
      offer(element, partition)
    end
    offer(element, nodes[element] and sketch.enclosing(element, PARTITION))
    lanes[#lanes + 1] = partitions[element] and boxes[element] and element or nil
  end
  for _, element in ipairs(members) do
    local middle = lanes[1] and boxes[element] and geometry.box(geometry.centre(boxes[element]))
    for _, lane in ipairs(middle and lanes or {}) do
      offer(element, geometry.gap(middle, boxes[lane]) == 0 and lane)
    end
  end
end

local function make_action(builder, element, kind)
  local callee, subject = element.callee, element.subject
  local called, sent = callee and callee.name, subject and (subject.label or subject.name)
  local name = element.name or called or sent or element.body
  local action = builder:create("Action", element, { name = name, kind = callee and "call" or kind })
  builder:call(action, "target", element, callee)
  return action
end

local function make_node(builder, element, degree, has_contents)
  local form = element.form
  if ACTION_KINDS[form] then
    return make_action(builder, element, ACTION_KINDS[form])
  elseif CONTROLS[form] then
    local node = builder:create("ControlNode", element, { kind = control_kind(form, degree.incoming, degree.outgoing) })
    node.name = plain.chosen(element.name)
    return node
  elseif has_contents and (form == "structured" or form == "activity" and degree.linked) then
    return builder:create("StructuredNode", element)
  elseif form == "structured" or degree.linked and DRAWN_AS_STEPS[form] then
    -- Drawn as a step, though UML does not call it an action.
    local action = make_action(builder, element, "opaque")
    builder:call(action, "target", element, form == "activity" and element or nil)
    builder.model.uncounted[action] = true
    return action
  elseif form == "object" or degree.linked then
    return builder:create("ObjectNode", element)
  end
end

-- Tools give every edge the guard `true`; it says something only beside an edge that is guarded `false`.
local function edge_guard(link, source, has_false_branch)
  local guard = sketch.edge_guard(link, link.guard)
  if guard == "true" and not has_false_branch then
    guard = nil
  end
  local branches = source and source:isKindOf("ControlNode") and source.kind == "decision"
  local bracketed = link.name and link.name:find("^%[")
  local name = plain.chosen(link.name)
  if not guard and name and (branches or bracketed) then
    return sketch.edge_guard(link, name), nil
  end
  return guard, sketch.guard(link, name) ~= guard and name or nil
end

---Fills an Activity with the members of a drawing.
---@param builder uml.Builder
---@param diagram weft.Object
---@param members uml.Element[]
---@param drawing uml.Drawing
return function(builder, diagram, members, drawing)
  local node_of = sketch.node_of
  local degrees, has_contents, has_false_branch = sketch.degrees(members, true), {}, {}
  for _, element in ipairs(members) do
    if element.form ~= "pin" and element.form ~= "link" then
      has_contents[sketch.enclosing(element, CAN_NEST) or false] = true
    elseif element.form == "link" and element.guard == "false" then
      has_false_branch[node_of(element.source) or false] = true
    end
  end

  local nodes = {}
  for _, element in ipairs(members) do
    if element.form ~= "link" and element.form ~= "partition" and node_of(element) == element then
      nodes[element] = make_node(builder, element, degrees[element], has_contents[element])
    end
  end
  for _, element in ipairs(members) do
    if nodes[element] then
      local around = nodes[sketch.enclosing(element, CAN_NEST) or false]
      local container = around and around:isKindOf("StructuredNode") and around or diagram
      container.nodes:add(nodes[element])
    end
  end
  assign_partitions(builder, diagram, members, nodes, drawing.boxes)

  for _, link in ipairs(members) do
    if link.form == "link" then
      local source = nodes[node_of(link.source)]
      local guard, name = edge_guard(link, source, has_false_branch[node_of(link.source) or false])
      local edge = builder:create("Edge", link, {
        source = source,
        target = nodes[node_of(link.target)],
        guard = guard,
        minimum = link.minimum,
        maximum = link.maximum,
        objectFlow = link.object_flow,
        interrupting = link.interrupting,
      })
      edge.name = name
      diagram.edges:add(edge)
    end
  end
end
