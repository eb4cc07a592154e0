-- For engines: what a file of results holds. docs/plan-engines.md describes it.
local shapes = require("transforms.lib.shapes")

local results = { read_rows = require("transforms.plans.results.rows").read }

return shapes.guard(results, "results.", { read_rows = { "string" } })
