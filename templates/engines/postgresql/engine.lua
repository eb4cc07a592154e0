-- The SQL engine's tables, for PostgreSQL.
local escape = require("weft.escape")

---@type plans.Engine
local postgresql = { name = "postgresql", description = "SQL for PostgreSQL", extends = "sql", run = false }

postgresql.preamble = "SET client_encoding = 'UTF8';\nSET client_min_messages = warning;\n"

---An E'…' string means the same whatever standard_conforming_strings is.
---@param text string
---@return string
function postgresql.literal(text)
  local escaped, count = text:gsub("[\\\r\n]", { ["\\"] = "\\\\", ["\r"] = "\\r", ["\n"] = "\\n" })
  return (count > 0 and "E" or "") .. escape.sql(escaped)
end

return postgresql
