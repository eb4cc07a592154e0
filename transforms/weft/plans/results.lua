-- For engines: what a file of results holds. docs/plan-engines.md describes it.
return { read_rows = require("transforms.plans.results.rows").read }
