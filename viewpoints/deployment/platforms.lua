-- Platforms as container images name them, such as linux/arm64/v8.
local strings = require("weft.strings")
local tables = require("weft.tables")
local weft = require("weft")

local platforms = {}

local ASPECTS = tables.by_word({
  system = "aix android darwin freebsd illumos linux netbsd openbsd solaris wasi wasip1 windows",
  architecture = "386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x wasm wasm32",
  variant = "v1 v2 v3 v4 v5 v6 v7 v8 v9",
})
local SYNONYMS = { x86_64 = "amd64", ["x86-64"] = "amd64", x64 = "amd64", aarch64 = "arm64", i386 = "386" }

---The parts of a platform, in their usual spelling. One that images do not know, such as `jvm`, stays as it is.
---@param text string?
---@return weft.List
function platforms.parts(text)
  return strings.matches((text or ""):lower(), "[^/]+"):collect(function(part)
    return SYNONYMS[part] or part
  end)
end

---The one among `others` that rules the part out, as `amd64` does `arm64`.
---@param part string
---@param others weft.List
---@return string?
function platforms.rival(part, others)
  return others:any(function(other)
    return other ~= part and ASPECTS[part] and ASPECTS[other] == ASPECTS[part]
  end)
end

---A suggestion, if the part is so like a known one that it must be a slip.
---@param part string
---@return string
function platforms.suggest(part)
  local alike = tables.keys(ASPECTS):select(function(known)
    return #known > 4 and math.abs(#known - #part) < 2
  end)
  return ASPECTS[part] and "" or weft.suggest(part, alike)
end

return platforms
