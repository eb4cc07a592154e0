-- PlantUML component diagrams as uses views. As in ArchUnit, a component's stereotypes are its packages.
local preprocessor = require("transforms.notations.diagrams.plantuml.preprocessor")
local strings = require("weft.strings")
local text = require("transforms.notations.diagrams.common.text")
local unread = require("transforms.notations.diagrams.plantuml.reader.unread")
local weft = require("weft")
local lpeg = require("lpeg")

local P, S, C, Ct, Cg = lpeg.P, lpeg.S, lpeg.C, lpeg.Ct, lpeg.Cg

local KINDS = "actor agent artifact boundary card cloud collections component control database entity file folder frame "
  .. "hexagon interface node package person queue rectangle stack storage"

local blank = S(" \t") ^ 0
local word = C((lpeg.R("az", "AZ", "09", "\128\255") + "_" + "." * #lpeg.R("az", "AZ", "09")) ^ 1)
local bracketed = "[" * C((1 - P("]")) ^ 1) * "]"
local quoted = '"' * C((1 - P('"')) ^ 1) * '"'
local name = bracketed + quoted + word
local stereotype = "<<" * blank * C((1 - blank * ">>") ^ 1) * blank * ">>"
local alias = P("as") * S(" \t") ^ 1 * Cg(name, "alias")
local colour = "#" * (1 - S(" \t")) ^ 0
local link = "[[" * (1 - P("]]")) ^ 0 * "]]"
local keyword = P("()") * blank
for kind in KINDS:gmatch("%a+") do
  keyword = keyword + Cg(kind, "kind") * S(" \t") ^ 1
end
local DECLARATION = Ct(
  (keyword * Cg(name, "name") + Cg(bracketed, "name")) * (blank * (stereotype + alias + colour + link)) ^ 0
) * blank * P("{") ^ -1 * -1

local shaft = S("-.=") ^ 1
local decoration = "[" * (1 - P("]")) ^ 0 * "]" + lpeg.R("az") ^ 1
local line_of = shaft * (decoration ^ 1 * shaft) ^ 0
local multiplicity = '"' * (1 - P('"')) ^ 0 * '"' * blank
local connection = C(P("<") ^ -1) * P("|") ^ -1 * C(line_of) * P("|") ^ -1 * C(P(">") ^ -1)
local target = (multiplicity * name + name) * blank * colour ^ -1
local ARROW = name * blank * multiplicity ^ -1 * connection * blank * target * blank * (":" + P(-1))

local IGNORED = strings.set("skinparam title left top hide show scale caption header footer allowmixing note")
local GROUPS = strings.set("package frame folder cloud node rectangle together")

-- What is drawn so is no code, unless a stereotype maps it.
local OUTSIDE = { actor = "Person", person = "Person", database = "Database" }

local function is_decoration(line, first_word)
  return line == "" or line:find("^[@}]") or IGNORED[first_word]
end

-- The lines that say something about components.
---@param block plantuml.Block
---@return common.Line[]
local function statements(block)
  local lines, found, closer = preprocessor.expand(block), {}, nil
  local remote = weft.list(block.skipped):any(unread.may_hold_steps)
  if remote then
    weft.raise("view/syntax", remote.where, "%s may hold components; include a local copy of it", remote.name)
  end
  for _, written in ipairs(lines) do
    local line = written.text
    local first = line:match("^%a*"):lower()
    if closer then
      closer = not line:lower():find(closer) and closer or nil
    elseif first == "legend" or (first == "note" and not line:find('[:"]')) or line:lower() == "title" then
      closer = "^end ?" .. first
    elseif first == "skinparam" and line:find("{$") or line == "<style>" then
      closer = line == "<style>" and "^</style>" or "^}"
    elseif ARROW:match(line) or not is_decoration(line, first) then
      local is_frame = GROUPS[first] and line:find("{$") and not line:find("<<[^>]*%.")
      found[#found + 1] = not is_frame and written or nil
    end
  end
  return found
end

-- Without `..` at its end, ArchUnit's pattern means the package alone.
local function map(module, pattern)
  if pattern:find("%.%.$") then
    module.package:add(pattern)
  else
    module.class:add(pattern .. ".*")
  end
end

---@param block plantuml.Block
---@return weft.Model
local function view_of(block)
  local model, modules, arrows = weft.model("urn:weft:uses:1"), {}, {}
  local settings = model:create("Uses", { name = block.name }, block)
  local function module_named(label, where, kind)
    modules[label] = modules[label] or model:create(OUTSIDE[kind] or "Module", { name = label }, where)
    return modules[label]
  end
  for _, statement in ipairs(statements(block)) do
    local declared = DECLARATION:match(statement.text)
    if declared then
      local module = module_named(declared.name, statement, declared.kind)
      modules[declared.alias or declared.name] = module
      for _, pattern in ipairs(declared) do
        if pattern:lower() == "conceptual" then
          settings.waive:add(module.name)
        else
          map(module, pattern)
        end
      end
    elseif ARROW:match(statement.text) then
      arrows[#arrows + 1] = { statement, ARROW:match(statement.text) }
    else
      weft.raise("view/syntax", statement, "expected a component such as [Web] <<..web..>>, or an arrow between two")
    end
  end
  for _, arrow in ipairs(arrows) do
    local where, left, tail, line, head, right = table.unpack(arrow)
    if tail .. head == "" and not line:find("hidden") then
      local format = "this line has no arrowhead, so it lets neither %s nor %s use the other"
      weft.report("view/skipped-line", where, format, left, right)
    elseif not line:find("hidden") then
      left, right = module_named(left, where), module_named(right, where)
      left.uses:addAll({ head == ">" and right or nil })
      right.uses:addAll({ tail == "<" and left or nil })
    end
  end
  return model
end

---@param path string
---@return weft.List models one for each diagram
return function(path)
  return weft
    .list(preprocessor.blocks(text.lines(weft.read_text(path), path)))
    :select(function(block)
      return block.kind ~= "def"
    end)
    :collect(view_of)
end
