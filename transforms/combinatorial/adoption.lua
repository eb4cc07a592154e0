-- Adds constraints to the text of a parameter model or a feature model, in its own notation and with all else as it is.
-- They are such as refinement/describe.lua makes: connectives over comparisons of names and constants.
local bytes = require("weft.revision.bytes")
local escape = require("weft.escape")
local expression = require("transforms.models.parameters.expression")
local formulas = require("transforms.models.conditions.formulas")
local revision = require("weft.revision")
local tree = require("transforms.models.conditions.tree")
local weft = require("weft")

local ACTS_SIGNS = { ["and"] = " && ", ["or"] = " || ", ["if"] = " => " }
local FORMULA_SIGNS = { ["and"] = "&", ["or"] = "|", ["if"] = "=>", iff = "<=>" }
local RULE_TAGS = { ["and"] = "conj", ["or"] = "disj", ["if"] = "imp", iff = "eq", ["not"] = "not" }

local function texts_of(nodes, spell)
  local texts = weft.list()
  for index, node in ipairs(nodes) do
    texts[index] = spell(node)
  end
  return texts
end

local function without_sets(node)
  if node.operator ~= "in" then
    return tree.map(node, without_sets)
  end
  local members = {}
  for position = 2, #node do
    members[position - 1] = tree.compare(node[1], "=", node[position])
  end
  return tree.join("or", members)
end

local function acts_text(node)
  if node.kind == "name" or node.value == "true" or node.value == "false" then
    return node.value
  elseif node.kind == "compare" then
    return ("%s %s %s"):format(acts_text(node[1]), node.operator, acts_text(node[2]))
  elseif not tree.is_connective(node) then
    return expression.text(node)
  end
  local operands = texts_of(node, function(operand)
    return "(" .. acts_text(operand) .. ")"
  end)
  return node.kind == "not" and "!" .. operands[1] or operands:join(ACTS_SIGNS[node.kind])
end

-- A feature's parameter is 0 or 1.
local function over_features(node)
  if tree.is_connective(node) then
    return tree.map(node, over_features)
  end
  local left, operator, right = node[1], node.operator, node[2]
  if right.kind == "number" then
    return tree.RELATIONS[operator](1, right.value) and left or tree.negation(left)
  elseif operator == "=" then
    return { kind = "iff", left, right }
  elseif operator == "<=" or operator == ">=" then
    return operator == "<=" and tree.implication(left, right) or tree.implication(right, left)
  end
  return tree.negation(over_features(tree.compare(left, tree.OPPOSITE[operator], right)))
end

local function formula_text(node)
  if node.kind == "name" then
    return formulas.quote(node.value)
  end
  local operands = texts_of(node, formula_text)
  return node.kind == "not" and formulas.negate(operands[1]) or formulas.join(FORMULA_SIGNS[node.kind], operands)
end

local function rule_xml(node)
  if node.kind == "name" then
    return ("<var>%s</var>"):format(escape.xml(node.value))
  end
  return ("<%s>%s</%s>"):format(RULE_TAGS[node.kind], texts_of(node, rule_xml):join(""), RULE_TAGS[node.kind])
end

-- Puts a line after the last one that has text before an offset.
local function insert_line(text, offset, line)
  local last = #text:sub(1, offset - 1):match("^.*%S")
  local line_end = math.min(text:find("\n", last, true) or offset, offset)
  return text:sub(1, line_end - 1) .. "\n" .. line .. text:sub(line_end)
end

local writers = {}

function writers.pict(text, node)
  return insert_line(text, #text + 1, expression.text(node) .. ";")
end

function writers.acts(text, node)
  local lower, line = text:lower(), acts_text(without_sets(node))
  local section = lower:match("\n[ \t]*%[%s*constraints?%s*%]()")
  local following = lower:find(section and "\n[ \t]*%[[%a%s]+%]" or "\n[ \t]*%[%s*test%s*sets?%s*%]", section)
  return insert_line(text, following or #text + 1, section and line or "\n[Constraint]\n" .. line)
end

function writers.uvl(text, node)
  local section = text:lower():match("\nconstraints()")
  local line = (text:match("\n([ \t]+)%S", section) or text:match("\n([ \t]+)%S")) .. formula_text(over_features(node))
  return insert_line(
    text,
    section and text:find("\n%a", section) or #text + 1,
    section and line or "\nconstraints\n" .. line
  )
end

function writers.featureide(text, node)
  local rule = ("<rule>%s</rule>"):format(rule_xml(over_features(node)))
  local indent = text:match("\n([ \t]*)<struct[%s>]") or ""
  local opened = ("<constraints>\n%s</constraints>"):format(indent)
  text = text:gsub("<constraints%s*/>", opened, 1)
  if not text:find("</constraints>", 1, true) then
    text = text:gsub("</struct>", "%0\n" .. indent .. opened, 1)
  end
  local inner = text:match("\n([ \t]*)<rule[%s>]") or indent .. (indent:find("^ ") and indent or "\t")
  return insert_line(text, assert(text:find("</constraints>", 1, true)), inner .. rule)
end

local function revised_model(path, format, nodes)
  local model = revision.open(path, format, weft.read_bytes(path))
  local root = model:root()
  for _, node in ipairs(nodes) do
    local features = root:isKindOf("features.FeatureModel") and { formula = formula_text(over_features(node)) }
    root.constraints:add(model:create("Constraint", features or { expression = expression.text(node) }))
  end
  return bytes.text(revision.bytes(model, path))
end

---@param path string
---@param format string
---@param nodes conditions.Tree[]
---@return string text
return function(path, format, nodes)
  local write, text = writers[format], weft.read_text(path)
  if not write then
    return revised_model(path, format, nodes)
  end
  for _, node in ipairs(nodes) do
    text = write(text, node)
  end
  return text
end
