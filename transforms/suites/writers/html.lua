-- One self-contained page. The tests come first, each row naming the elements that its step exercises; then come the
-- diagrams that those elements belong to. The page's script joins the two.
local Figures = require("transforms.suites.figures")
local steps = require("transforms.suites.steps")
local weft = require("weft")

local html = {}

---@param suites suites.Suite[]
---@param stream weft.Stream
function html.write(suites, stream)
  weft.template("templates/suites/html/report.html.tpl"):write(stream, {
    suites = suites,
    steps = steps,
    figures = Figures.new(),
    style = weft.builtin("templates/suites/html/report.css"),
    script = weft.builtin("templates/suites/html/report.js"),
  })
end

return html
