-- The classes of the JDK, read from its files without starting Java.
local bytecode = require("weft.bytecode")
local strings = require("weft.strings")
local weft = require("weft")

---@class conformance.Jdk
---@field private stores? conformance.JdkStore[] in the order in which they are searched
local Jdk = {}
Jdk.__index = Jdk

---@class conformance.JdkStore
---@field paths string[]
---@field prefix string of its entries
---@field class_path? weft.ClassPath once it is open

local ROOTS = strings.set("java javax jdk sun com.sun org.ietf org.omg org.w3c org.xml netscape")

---@return conformance.JdkStore[]?
local function image_in(home)
  local path = weft.path.join(home, "lib/modules")
  local is_open, class_path = weft.catch(bytecode.open, { path }, {})
  return is_open and { { paths = { path }, prefix = "", class_path = class_path } } or nil
end

---@return conformance.JdkStore[]?
local function jmods_in(home)
  local folder = weft.path.join(home, "jmods")
  local base = weft.path.join(folder, "java.base.jmod")
  if not weft.file_kind(base) then
    return nil
  end
  local others = weft.list_folder(folder):collect(function(name)
    return weft.path.extension(name) == "jmod" and weft.path.join(folder, name) or nil
  end)
  return { { paths = { base }, prefix = "classes/" }, { paths = others:excluding(base), prefix = "classes/" } }
end

---Java 8 has one jar.
---@return conformance.JdkStore[]?
local function jar_in(home)
  local path = weft.list({ home .. "/jre/lib/rt.jar", home .. "/lib/rt.jar" }):any(weft.file_kind)
  return path and { { paths = { path }, prefix = "" } }
end

local function stores_in(home)
  return image_in(home) or jmods_in(home) or jar_in(home)
end

---@param home? string without it, the JDK of JAVA_HOME or on the PATH is taken when a class is first asked for
---@return conformance.Jdk
function Jdk.new(home)
  local self = setmetatable({}, Jdk)
  if home then
    local cause = "--jdk needs the folder of a JDK, with jmods, an uncompressed lib/modules or jre/lib/rt.jar"
    self.stores = stores_in(home) or weft.raise("option/value", home, cause)
  end
  return self
end

local function installed_stores()
  for _, home in ipairs(bytecode.java_homes()) do
    local stores = stores_in(home)
    if stores then
      return stores
    end
  end
  return {}
end

---Whether a name starts as those in a JDK do.
---@param name string
---@return boolean?
function Jdk.may_have(name)
  return ROOTS[name:match("^[^.]*")] or ROOTS[name:match("^[^.]*%.[^.]*")]
end

---@param name string a binary name
---@return weft.ClassPath? class_path nil if there is no such class, or no JDK
---@return integer? index
function Jdk:find(name)
  if not Jdk.may_have(name) then
    return nil
  end
  self.stores = self.stores or installed_stores()
  for _, store in ipairs(self.stores) do
    store.class_path = store.class_path or bytecode.open(store.paths, {})
    local index = store.class_path:find(store.prefix .. name:gsub("%.", "/") .. ".class")
    if index then
      return store.class_path, index
    end
  end
end

---The binary names of its classes.
---@param start? string only those that start so
---@return string[]
function Jdk:names(start)
  local names = {}
  self.stores = self.stores or installed_stores()
  for _, store in ipairs(self.stores) do
    store.class_path = store.class_path or bytecode.open(store.paths, {})
    for _, entry in ipairs(store.class_path:paths(store.prefix .. (start or ""):gsub("%.", "/"))) do
      local path = entry:sub(-6) == ".class" and entry:sub(#store.prefix + 1, -7)
      names[#names + 1] = path and path:gsub("/", ".") or nil
    end
  end
  return names
end

return Jdk
