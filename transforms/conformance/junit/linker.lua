-- Completes a generated class with the helpers and imports that it uses, so that it stands alone and is no longer
-- than it needs to be. In helpers.java, blank lines separate the declarations.
local weft = require("weft")

local linker = {}

local IMPORTS = {
  ["java.io"] = "File IOException InputStream",
  ["java.lang.annotation"] = "Retention RetentionPolicy",
  ["java.lang.invoke"] = "MethodType",
  ["java.lang.module"] = "ModuleDescriptor",
  ["java.lang.reflect"] = "AnnotatedElement Field Method Modifier Type",
  ["java.net"] = "URL URLClassLoader",
  ["java.nio.charset"] = "StandardCharsets",
  ["java.nio.file"] = "Files Path Paths",
  ["java.util"] = "ArrayList Arrays Collection Collections HashMap LinkedHashSet List Locale Map Objects Set TreeSet",
  ["java.util.concurrent"] = "Callable",
  ["java.util.function"] = "Predicate",
  ["java.util.regex"] = "Matcher Pattern",
  ["java.util.stream"] = "Collectors Stream",
  ["java.util.zip"] = "ZipEntry ZipFile ZipInputStream",
}

local JUNIT_IMPORTS = {
  [4] = {
    ["org.junit"] = "Ignore Test",
    ["static org.junit.Assert"] = "assertEquals assertTrue",
    ["static org.junit.Assume"] = "assumeTrue",
  },
  [5] = {
    ["org.junit.jupiter.api"] = "Disabled Test",
    ["static org.junit.jupiter.api.Assertions"] = "assertEquals assertTrue",
    ["static org.junit.jupiter.api.Assumptions"] = "assumeTrue",
  },
}

---The constants that generated classes may declare beside those for elements.
linker.RESERVED = { "NONE", "MEMORY", "THIS", "EXCLUDED", "URL", "ARCHIVE" }

local function without_literals(java)
  return (java:gsub("\\.", ""):gsub('"[^"\n]*"', ""):gsub("/%*.-%*/", ""):gsub("//[^\n]*", ""))
end

---Adds to a set the capitalised names in Java text, and the methods that it calls on no object.
local function note_uses(used, java)
  for before, name, after in (" " .. without_literals(java)):gmatch("([.:]?)([%a_][%w_]*)(%(?)") do
    used[name] = used[name] or (before == "" and (after == "(" or name:find("^%u") ~= nil))
  end
end

local function declared_name(declaration)
  local head = ("\n" .. declaration):match("\nprivate static ([^\n]*)") or ""
  return head:match("class (%w+)") or head:match("([%w_]+) =") or head:match("(%w+)%(")
end

local function declarations(java)
  local list = {}
  for text in (java .. "\n\n"):gmatch("\n*(.-)\n\n") do
    list[#list + 1] = text ~= "" and { text = text, name = declared_name(text) } or nil
  end
  return list
end

-- The members of a nested class are set apart, which they cannot be in helpers.java.
local function spaced(text)
  return text:find("static final class") and text:gsub("\n(  %S[^\n]*{)%f[\n]", "\n\n%1") or text
end

---@param java string members of the class; a private one that nothing uses is dropped, and overrides a shared helper
---@param version 4|5
---@return string members
---@return string[] imports
function linker.link(java, version)
  local all = declarations(java)
  local own = weft.list(all):indexBy("name")
  for _, helper in ipairs(declarations(weft.builtin("templates/conform/helpers.java") or "")) do
    all[#all + 1] = not own[helper.name] and helper or nil
  end
  local used, is_kept = {}, {}
  repeat
    local grew = false
    for _, declaration in ipairs(all) do
      if not is_kept[declaration] and (not declaration.name or used[declaration.name]) then
        is_kept[declaration], grew = true, true
        note_uses(used, declaration.text)
      end
    end
  until not grew
  local public, private, imports = {}, {}, {}
  for _, declaration in ipairs(all) do
    local list = declaration.name and private or public
    list[#list + 1] = is_kept[declaration] and spaced(declaration.text) or nil
  end
  for _, packages in ipairs({ IMPORTS, JUNIT_IMPORTS[version] }) do
    for package, names in pairs(packages) do
      for name in names:gmatch("%S+") do
        imports[#imports + 1] = used[name] and package .. "." .. name or nil
      end
    end
  end
  return table.concat(table.move(private, 1, #private, #public + 1, public), "\n\n"), imports
end

return linker
