-- Java text as a list of the members of a class. A blank line outside all braces ends a member.
local weft = require("weft")

local source = {}

---@class conformance.Declaration
---@field text string
---@field code string the text without comments and literals
---@field name? string of a `private static` one
---@field signature? string the name, and for a method its parameters' types

local ENDS = { ['"'] = '"', ["'"] = "'", ["//"] = "\n", ["/*"] = "*/" }

---The text without its comments and literals.
---@param java string
---@return string
function source.code(java)
  local text, pieces, at = java:gsub("\\.", ""), {}, 1
  for _ = 1, #text do
    local first = text:find("[\"'/]", at)
    if not first then
      break
    end
    local opening = text:match("^/[/*]", first) or text:sub(first, first)
    pieces[#pieces + 1] = text:sub(at, first - 1) .. " "
    at = first + #opening
    if ENDS[opening] then
      at = (select(2, text:find(ENDS[opening], at, true)) or #text) + 1
    end
  end
  return table.concat(pieces) .. text:sub(at)
end

local function parameter_types(parameters)
  return (parameters:gsub("%b<>", ""):gsub("[%w_]+%s*%f[,)]", ""):gsub("%s", ""))
end

---@return conformance.Declaration
local function declaration(text, code)
  local head = code:match("%f[%w]private static ([^={;]*)")
  if not head or code:find("{", 1, true) and code:find("{", 1, true) < code:find("private static", 1, true) then
    return { text = text, code = code }
  end
  local method, parameters = head:match("([%w_]+)(%b())")
  local name = head:match("%f[%w]class (%w+)") or method or head:match("([%w_]+)%s*$")
  return { text = text, code = code, name = name, signature = name .. parameter_types(parameters or "") }
end

---@param java string
---@return conformance.Declaration[] members
---@return string[] imports what its lines `import NAME;` name
function source.parse(java)
  local members, imports, texts, codes, depth = {}, {}, weft.list(), weft.list(), 0
  local body = ("\n" .. java):gsub("\nimport ([%w_. ]+);", function(name)
    imports[#imports + 1] = name
    return ""
  end)
  for paragraph in (body .. "\n\n"):gmatch("\n*(.-)\n\n") do
    local code = source.code(paragraph)
    texts:add(paragraph)
    codes:add(code)
    depth = depth + select(2, code:gsub("{", "")) - select(2, code:gsub("}", ""))
    if depth <= 0 then
      members[#members + 1] = paragraph ~= "" and declaration(texts:join("\n\n"), codes:join("\n")) or nil
      texts, codes, depth = weft.list(), weft.list(), 0
    end
  end
  -- What never closes is left for the compiler to explain.
  members[#members + 1] = #texts > 0 and { text = texts:join("\n\n"), code = codes:join("\n") } or nil
  return members, imports
end

return source
