-- The files of UML tools, read as behaviour models and written as Papyrus files. See docs/uml-tools.md.
--
-- A dialect turns a parsed file into a sketch (sketch/), a flat set of elements in no tool's terms; assemble/ makes
-- the model from that. Most dialects start from one of the readers of standard XMI in xmi/.
local weft = require("weft")

local uml = {}

---Takes the root element of a file, or else its archive or its JSON text.
---@alias uml.Dialect fun(content: any, path: string): uml.Sketch

-- The first row whose `mark` is in a file's opening reads it; `syntax` says how the file is parsed first.
-- stylua: ignore
local DIALECTS = {
  { syntax = "zip", mark = "^PK\3\4", module = "transforms.notations.diagrams.uml.dialects.magicdraw.archive" },
  { syntax = "json", mark = '"_type"%s*:%s*"%u', module = "transforms.notations.diagrams.uml.dialects.staruml.project" },
  { syntax = "xmi1", mark = "exporter>%s*Enterprise Architect", module = "transforms.notations.diagrams.uml.dialects.architect.xmi1" },
  { syntax = "xmi1", mark = "Jomt XMI writer", module = "transforms.notations.diagrams.uml.dialects.astah" },
  { syntax = "xmi1", mark = "", module = "transforms.notations.diagrams.uml.dialects.standard_xmi1" },
  { syntax = "xmi2", mark = "exporter[=>][\"']?Enterprise Architect", module = "transforms.notations.diagrams.uml.dialects.architect.xmi2" },
  { syntax = "xmi2", mark = "Visual Paradigm[\"']", module = "transforms.notations.diagrams.uml.dialects.paradigm.xmi" },
  { syntax = "xmi2", mark = "[Mm]agic[Dd]raw[. ]", module = "transforms.notations.diagrams.uml.dialects.magicdraw.xmi" },
  { syntax = "xmi2", mark = "exporter=[\"']StarUML", module = "transforms.notations.diagrams.uml.dialects.staruml.xmi" },
  { syntax = "xmi2", mark = 'source="Objing"', module = "transforms.notations.diagrams.uml.dialects.modelio" },
  { syntax = "xmi2", mark = "", module = "transforms.notations.diagrams.uml.dialects.papyrus" },
  { syntax = "xml", mark = "<Project%s[^>]*[Uu]mlVersion=", module = "transforms.notations.diagrams.uml.dialects.paradigm.xml" },
  { syntax = "xml", mark = "<Project%s[^>]*exporterVersion=", module = "transforms.notations.diagrams.uml.dialects.paradigm.xml" },
  { syntax = "xml", mark = "<project%s[^>]*>%s*<types>", module = "transforms.notations.diagrams.uml.dialects.smarty" },
}

local function is_xmi2(head)
  local is_uml = require("transforms.notations.diagrams.uml.xmi.document").is_uml
  local root = head:match("<([%a_][%w_.:-]*)") or ""
  for prefix, namespace in head:gmatch("xmlns:([%w_]+)%s*=%s*[\"']([^\"']*)") do
    -- Other files declare the namespace too, to name the types of what they refer to.
    if is_uml(namespace) and (root:find(prefix .. ":", 1, true) == 1 or root:find("XMI$")) then
      return head:find("<" .. prefix .. ":%u") or head:find("[Ee]xporter") or not head:find("<[%w_]+:%u%l")
    end
  end
end

local function syntax_of(head, extension)
  if head:find("^PK\3\4") then
    return (extension == "mdzip" or head:find("com%.nomagic") or head:find("%.mdxml")) and "zip"
  elseif head:find("^[^%w<]*{") then
    return "json"
  elseif head:find("<XMI%s[^>]*xmi%.version") then
    return head:find("UML") and "xmi1"
  end
  return is_xmi2(head) and "xmi2" or "xml"
end

local function dialect_of(source)
  local head = (source.head .. "-->"):gsub("<!%-%-.-%-%->", "") -- the head may end inside a comment
  local syntax = syntax_of(head, source.extension)
  for _, dialect in ipairs(DIALECTS) do
    if dialect.syntax == syntax and head:find(dialect.mark) then
      return dialect
    end
  end
end

---@param source {path: string, extension: string, head: string}
---@return boolean
function uml.recognise(source)
  return dialect_of(source) ~= nil
end

---@param path string
---@return weft.Model
function uml.read(path)
  local bytes = weft.read_bytes(path)
  local dialect = dialect_of(weft.source(path))
  if not dialect then
    local message = "this is not a file of a UML tool that Weft reads; export the model from its tool as XMI"
    weft.raise("file/wrong-kind", path, message)
  end
  local content
  if dialect.syntax == "json" then
    content = weft.read_text(path)
  elseif dialect.syntax == "zip" then
    content = require("weft.zip").open(bytes, path)
  else
    content = require("weft.xml").parse(bytes, path)
  end
  return require("transforms.notations.diagrams.uml.assemble")(require(dialect.module)(content, path))
end

---@param model weft.Model
---@param stream weft.Stream
function uml.write(model, stream)
  require("transforms.notations.diagrams.uml.writer")(model, stream)
end

return uml
