-- The Universal Variability Language: its Boolean level, with group cardinalities and imports.
local feature_tree = require("transforms.models.features.tree")
local formulas = require("transforms.models.conditions.formulas")
local lpeg = require("lpeg")
local strings = require("weft.strings")
local weft = require("weft")

local uvl = {}

local MAXIMUM_OBJECTS = 200000

local P, S, V, C, Cp, Cs, Ct = lpeg.P, lpeg.S, lpeg.V, lpeg.C, lpeg.Cp, lpeg.Cs, lpeg.Ct

local blank = S(" \t") ^ 0
local text_literal = '"' * (1 - S('"\n')) ^ 0 * '"' + "'" * (1 - S("'\n")) ^ 0 * "'"
local comment = ("//" * (1 - P("\n")) ^ 0 + "/*" * (1 - P("*/")) ^ 0 * "*/") / ""
-- A line goes on while a bracket is open.
local bracketed = P({ S("{([") * (text_literal + comment + V(1) + (1 - S("{}()[]"))) ^ 0 * S("})]") })
local line_text = Cs((text_literal + comment + bracketed + (1 - P("\n"))) ^ 0)
local logical_line = Ct(C(blank) * Cp() * line_text)
local LINES = Ct(logical_line * ("\n" * logical_line) ^ 0)

local feature_type = (P("Boolean") + "Integer" + "Real" + "String") * S(" \t") ^ 1 * #formulas.NAME
local cardinality = "cardinality" * blank * bracketed * blank
local FEATURE = feature_type ^ -1 * formulas.NAME * blank * cardinality ^ -1 * C(bracketed ^ -1) * -1
local item = C((text_literal + bracketed + (1 - S(",}]"))) ^ 0)
local ITEMS = S("{[") * Ct(item * ("," * item) ^ 0)

local GROUPS = {
  mandatory = { kind = "mandatory" },
  optional = { kind = "optional" },
  ["or"] = { kind = "choice", minimum = 1, maximum = -1 },
  alternative = { kind = "choice", minimum = 1, maximum = 1 },
}

local function read_group(text, where)
  local least, most = text:match("^%[%s*(%d+)%s*%.%.%s*([%d*]+)%s*%]$")
  least = math.tointeger(tonumber(least or text:match("^%[%s*(%d+)%s*%]$") or ""))
  if least then
    return { kind = "choice", minimum = least, maximum = most and (math.tointeger(tonumber(most)) or -1) or least }
  end
  return GROUPS[text:lower()]
    or weft.raise("uvl/syntax", where, "expected mandatory, optional, or, alternative or [n..m], not '%s'", text)
end

---@class features.Source a file that is being read
---@field model weft.Model
---@field tally {lines: integer} of all files, each as often as it is imported
---@field prefix string of its names: the aliases by which it was imported
---@field imports table<string, string> paths by alias
---@field open {indent: integer, object: weft.Object}[] the features and groups that enclose the next line
---@field depth integer of its root in the whole tree
---@field root weft.Object?

local function add_constraint(source, text, where)
  if not formulas.parse(text) and text:gsub("<?=>", ""):find("[<>=]") then
    weft.report("uvl/unsupported", where, "skipped the constraint '%s': only Boolean constraints are read", text)
  else
    local constraint = source.model:create("Constraint", { formula = formulas.qualify(text, source.prefix) }, where)
    source.model:root().constraints:add(constraint)
  end
end

local read_file

-- A feature that is named after an import's root stands for all of that file.
local function create_feature(source, name, where)
  local alias = name:match("^(.+)%.")
  if not source.imports[alias] then
    return source.model:create("Feature", { name = source.prefix .. name }, where)
  elseif weft.file_kind(source.imports[alias]) ~= "file" then
    weft.raise("uvl/import", where, "cannot import %s: there is no such file", source.imports[alias])
  elseif source.tally.lines > MAXIMUM_OBJECTS then
    weft.raise("limit/file-size", where, "the imports make more than %d lines", MAXIMUM_OBJECTS)
  end
  local prefix, depth = source.prefix .. alias .. ".", source.depth + math.max(#source.open // 2, 1)
  local root = read_file(source, source.imports[alias], prefix, depth)
  if root.name ~= source.prefix .. name then
    weft.raise("uvl/import", where, "'%s' is not the root feature of %s", name, source.imports[alias])
  end
  return root
end

local function read_feature(source, text, where)
  local name, attributes = FEATURE:match(text)
  if not name then
    local format = "cannot read the feature '%s'; a name with spaces or signs needs double quotes"
    weft.raise("uvl/syntax", where, format, text)
  end
  local feature = create_feature(source, name, where)
  for _, attribute in ipairs(ITEMS:match(attributes) or {}) do
    local key, value = strings.trim(attribute):match("^(%w*)%s*(.*)$")
    if key == "abstract" then
      feature.abstract = value ~= "false"
    elseif key == "constraint" or key == "constraints" then
      for _, constraint in ipairs(key == "constraints" and ITEMS:match(value) or { value }) do
        add_constraint(source, strings.trim(constraint), where)
      end
    end
  end
  return feature
end

local SECTIONS = { constraints = add_constraint, namespace = function() end, include = function() end }

function SECTIONS.imports(source, text, where)
  local name, alias = text:gsub('"', ""):match("^(.-)%s+as%s+(.+)$")
  name = name or text:gsub('"', "")
  source.imports[alias or name] = weft.path.join(weft.path.folder(where.file), name:gsub("%.", "/") .. ".uvl")
end

function SECTIONS.features(source, text, where, indent)
  local open = source.open
  while #open > 0 and open[#open].indent >= indent do
    open[#open] = nil
  end
  feature_tree.check_depth(source.depth + #open // 2, where)
  local is_group = #open % 2 == 1
  local object = is_group and source.model:create("Group", read_group(text, where), where)
    or read_feature(source, text, where)
  if #open > 0 then
    open[#open].object[is_group and "groups" or "features"]:add(object)
  elseif source.root then
    weft.raise("uvl/syntax", where, "'%s' is a second root feature", object.name)
  end
  source.root, open[#open + 1] = source.root or object, { indent = indent, object = object }
end

function read_file(outer, path, prefix, depth)
  local text = weft.read_text(path)
  local locate, ok, lines = weft.locator(path, text), pcall(lpeg.match, LINES, text)
  if not ok then
    weft.raise("limit/depth", path, "brackets are nested too deeply")
  end
  local source = { model = outer.model, tally = outer.tally, prefix = prefix, imports = {}, open = {}, depth = depth }
  local section
  for _, line in ipairs(lines) do
    local indent, where, content = #line[1]:gsub("\t", "    "), locate(line[2]), strings.trim(line[3])
    if content ~= "" and (indent == 0 or not section) then
      local format = "expected 'features' or 'constraints', or an indented line, not '%s'"
      section = SECTIONS[content:match("^%a*"):lower()] or weft.raise("uvl/syntax", where, format, content)
    elseif content ~= "" and section then
      source.tally.lines = source.tally.lines + 1
      section(source, content, where, indent)
    end
  end
  return source.root or weft.raise("uvl/syntax", path, "there is no 'features' section with a root feature")
end

---@param source weft.Source
---@return boolean
function uvl.recognise(source)
  return source.extension == "uvl"
    or source.extension == "" and ("\n" .. source.head):find("\nfeatures[ \t\r]*\n") ~= nil
end

---@param path string
---@return weft.Model
function uvl.read(path)
  local model = weft.model("features")
  local feature_model = model:create("FeatureModel", {}, { file = path, line = 1, column = 1 })
  feature_model.root = read_file({ model = model, tally = { lines = 0 } }, path, "", 0)
  feature_tree.check(feature_model)
  return model
end

local function group_keyword(group)
  if group.kind ~= "choice" then
    return group.kind
  elseif group.minimum == 1 and math.abs(group.maximum) == 1 then
    return group.maximum == 1 and "alternative" or "or"
  end
  return ("[%d..%s]"):format(group.minimum, group.maximum < 0 and "*" or group.maximum)
end

local function write_feature(stream, feature, indent)
  stream:write(indent, formulas.quote(feature.name), feature.abstract and " {abstract}" or "", "\n")
  for _, group in ipairs(feature.groups) do
    stream:write(indent, "\t", group_keyword(group), "\n")
    for _, child in ipairs(group.features) do
      write_feature(stream, child, indent .. "\t\t")
    end
  end
end

---@param model weft.Model
---@param stream weft.Stream
function uvl.write(model, stream)
  local feature_model = model:root()
  stream:write("features\n")
  write_feature(stream, feature_model.root, "\t")
  if #feature_model.constraints > 0 then
    stream:write("\nconstraints\n\t", feature_model.constraints:collect("formula"):join("\n\t"), "\n")
  end
end

return uvl
