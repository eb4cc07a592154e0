-- The tests as rows of a database, for a platform that keeps them there. runner.py is such a platform, on SQLite.
local escape = require("weft.escape")

---@type plans.Engine
local sql = { name = "sql", description = "SQL for SQLite", extends = "selenium", lenient = true, results = "rows.csv" }

sql.preamble = ""

---Line ends are spelt out, since sqlite3 and version control would change them.
---@param text string
---@return string
function sql.literal(text)
  local marker = "~"
  while text:find(marker, 1, true) do
    marker = "~" .. require("weft").digest(marker):sub(1, 8)
  end
  local literal = escape.sql((text:gsub("[\r\n]", { ["\r"] = marker .. "r", ["\n"] = marker .. "n" })))
  for _, ending in ipairs({ { "\r", "r" }, { "\n", "n" } }) do
    if text:find(ending[1], 1, true) then
      literal = ("replace(%s, '%s%s', char(%d))"):format(literal, marker, ending[2], ending[1]:byte())
    end
  end
  return literal
end

function sql.generate(platform, output)
  output:render("plan.sql", "plan.sql.tpl", { platform = platform }).main = true
  if output.engine.run then
    output.engine.interpreter(platform, output, "")
    output:copy("runner.py")
  end
end

function sql.run(job)
  return { job.python("selenium"), "-B", "runner.py", "plan.db", "--load", "plan.sql", "--export", job.results }
end

return sql
