-- Which packages have one author. A family is the first name of a package that is not open to all: `shop` of
-- shop.web, `com.acme` of com.acme.shop.web, and `org.apache.maven` of org.apache.maven.model.
local strings = require("weft.strings")
local tables = require("weft.tables")

local families = {}

local DOMAINS = strings.set("com org net edu gov mil int info biz dev app xyz tech cloud name pro java javax jakarta")

-- What comes after a country, as in uk.co.acme.
local SECOND_LEVELS = strings.set("ac co com edu gov govt go gv ne net or org")

-- Forges, foundations and makers of many libraries, under whose names lie projects that are foreign to each other.
local HOSTS = strings.set([[
  com.alibaba com.amazonaws com.fasterxml com.github com.gitlab com.google com.googlecode com.ibm com.microsoft
  com.netflix com.oracle com.squareup com.sun io.github io.gitlab net.java net.sf net.sourceforge org.apache
  org.bitbucket org.codehaus org.eclipse org.glassfish org.jboss org.jetbrains org.ow2 org.springframework
]])

---How many of a package's first names are open to all.
local function shared_length(names)
  local is_country = #names[1] == 2
  if HOSTS[names[1] .. "." .. (names[2] or "")] or (is_country and SECOND_LEVELS[names[2]]) then
    return 2
  end
  return (is_country or DOMAINS[names[1]]) and 1 or 0
end

---@param package string
---@return string? family nil for the default package, and for a bare `com`
function families.of(package)
  local names = strings.matches(package, "[^.]+")
  local length = names[1] and shared_length(names) + 1
  -- A package `ui` or `app` with classes of its own is no domain.
  if #names == 1 and (#package == 2 or package == "app") then
    return package
  end
  return names[length] and table.concat(names, ".", 1, length)
end

local function one_of(names)
  return "(?:" .. tables.keys(names):sortBy():join("|"):gsub("%.", "\\.") .. ")\\."
end

---For generated tests: a regular expression that matches the family at the start of a class's name.
---@return string
function families.regex()
  local domains = tables.merge(DOMAINS)
  domains.app = nil
  local format = "(?:%s|[^.]{2}\\.%s|(?:[^.]{2}|app)\\.(?=.*\\.)|%s)?+[^.]+(?=\\.)"
  return format:format(one_of(HOSTS), one_of(SECOND_LEVELS), one_of(domains))
end

local function common_package(left, right)
  while left ~= right and right:sub(1, #left + 1) ~= left .. "." do
    left = left:match("^(.*)%.")
  end
  return left
end

---For each family among the packages, the innermost package that holds all of its own.
---@param packages table<string, any>
---@return weft.List roots sorted
function families.roots(packages)
  local by_family = {}
  for package in pairs(packages) do
    local family = families.of(package)
    if family then
      by_family[family] = common_package(by_family[family] or package, package)
    end
  end
  return tables.keys(by_family):sortBy():collect(function(family)
    return by_family[family]
  end)
end

return families
