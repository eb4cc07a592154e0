-- A run as one HTML page: each view drawn with its violations marked, above its findings.
local weft = require("weft")
local draw = require("transforms.conformance.picture")

-- Graphviz takes minutes over much more.
local PICTURE_LIMIT = 400

local ORDER = { error = 1, warning = 2, unchecked = 3, note = 4 }

---@return string? svg
---@return string? excuse
local function picture(view, findings)
  local dot = draw(view, findings)
  if select(2, dot:gsub("\n", "")) > PICTURE_LIMIT then
    return nil, "it is too large"
  end
  local is_drawn, svg = weft.catch(weft.graphviz, dot, "svg")
  if not is_drawn then
    return nil, svg.message
  end
  -- Each picture numbers its ids from the start.
  return (svg:match("<svg.*"):gsub("<!%-%-.-%-%->", ""):gsub(' id="[^"]*"', ""))
end

---@param all conformance.View[]
---@param run conformance.Run
---@param report findings.Report
---@param entries table<conformance.Finding, weft.Object>
---@param output string?
return function(all, run, report, entries, output)
  local sections = weft.list(all):collect(function(view)
    local own = weft.list(run.findings):select(function(finding)
      return finding.view == view
    end)
    local svg, excuse = picture(view, own)
    if excuse then
      weft.report("view/not-drawn", view.path, "the view is not drawn: %s", excuse)
    end
    local worst_first = own:sortBy(function(finding)
      return finding.accepted and 5 or ORDER[finding.severity]
    end)
    local findings = worst_first:collect(function(finding)
      return entries[finding]
    end)
    return { view = view, picture = svg, excuse = excuse, findings = findings }
  end)
  local variables = { sections = sections, summary = report:summary(), passed = report:status() == 0 }
  weft.write(output, weft.render("templates/conform/report.html.tpl", variables))
end
