-- Whether a use of a `java.net.URL` calls out. A URL also serves to read a resource or a file, and to parse an address.
-- A class file does not say where a value came from, so this goes by what else the class does.
local application = require("transforms.conformance.connections.application")
local strings = require("weft.strings")

local urls = {}

local MAKING = strings.set("java.net.URL#<init> java.net.URL#of java.net.URI#toURL")
local OPENING = strings.set("java.net.URL#openConnection java.net.URL#openStream java.net.URL#getContent")
local FROM_TEXT = strings.set("java.net.URL#<init> java.net.URI#<init> java.net.URI#create")
local FROM_FILE = strings.set("java.io.File#toURI java.io.File#toURL java.nio.file.Path#toUri")
local FROM_CLASS_PATH = strings.set("getResource getResources getSystemResource getSystemResources getCodeSource")

local function method_of(use)
  return use.target .. "#" .. (use.target_member or "")
end

local function opens(use)
  return OPENING[method_of(use)] or use.target == "java.net.URLConnection" and use.target_member
end

local function parses(use)
  return method_of(use):find("^java%.net%.URL#get") and not opens(use)
end

local function is_from_text(use)
  return FROM_TEXT[method_of(use)]
end

local function is_from_disk(use)
  return FROM_FILE[method_of(use)] or FROM_CLASS_PATH[use.target_member]
end

---Whether the use opens a URL, or makes one in a class that takes none apart. Neither counts in a class that has its
---URLs from resources or files, and none from a text.
---@param check conformance.Check
---@param unit conformance.Unit
---@param use weft.ClassUse
---@return any
function urls.calls_out(check, unit, use)
  local all = application.uses(check, unit)
  local may_leave = opens(use) or MAKING[method_of(use)] and not all:exists(parses)
  return may_leave and (all:exists(is_from_text) or not all:exists(is_from_disk))
end

return urls
