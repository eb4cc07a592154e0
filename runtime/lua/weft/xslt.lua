-- XSLT 1.0 with EXSLT, on an XML file or on a model as XMI spells it. See docs/generation.md.
local libxslt = require("weft.libxslt")
local weft = require("weft.base")

local xslt = {}

---@class weft.XsltOptions
---@field parameters? table<string, string|number|boolean> each is passed as a string
---@field output? string the file beside which exsl:document writes, or with a final slash the folder
---@field folder? string where the stylesheet is looked up; by default, beside the calling script

---@param name string
---@param folder string
---@return string path
---@return string? bytes of a built-in stylesheet
local function find_stylesheet(name, folder)
  local path = weft.path.join(folder, name)
  local built_in = not weft.file_kind(path) and weft.builtin(name) or nil
  return built_in and name or path, built_in
end

---@param stylesheet string
---@param source string|weft.Model the path of an XML file, or a model
---@param options? weft.XsltOptions
---@return string result in the encoding that the stylesheet asks for
function xslt.transform(stylesheet, source, options)
  options = options or {}
  local caller = weft.caller()
  local path, bytes = find_stylesheet(stylesheet, options.folder or caller and weft.path.folder(caller.file) or ".")
  local parameters = {}
  for name, value in pairs(options.parameters or {}) do
    table.insert(parameters, name)
    table.insert(parameters, tostring(value))
  end
  local output = options.output or weft.output_path or nil
  if not options.output and output and weft.file_kind(output) == "folder" then
    output = output .. "/"
  end
  if type(source) == "string" then
    return libxslt.transform(path, bytes, source, nil, parameters, output)
  elseif not weft.is_model(source) then
    weft.raise("script/error", nil, "XSLT takes a model or the path of a file, not a %s", type(source))
  end
  local xmi = weft.serialize(source, "xmi", source.path)
  return libxslt.transform(path, bytes, source.path or "model", xmi, parameters, output)
end

return xslt
