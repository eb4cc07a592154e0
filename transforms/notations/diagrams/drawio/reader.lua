-- Reads a draw.io file page by page. A page that is broken stops no other.
local Document = require("transforms.notations.diagrams.common.document")
local Figure = require("transforms.notations.diagrams.drawio.figure")
local cells = require("transforms.notations.diagrams.drawio.cells")
local embedded = require("transforms.notations.diagrams.drawio.embedded")
local graphs = require("transforms.notations.diagrams.drawio.graphs")
local notes = require("transforms.notations.diagrams.drawio.notes")
local omissions = require("transforms.models.behaviour.omissions")
local pages = require("transforms.notations.diagrams.drawio.pages")
local sequences = require("transforms.notations.diagrams.drawio.sequences")
local strings = require("weft.strings")
local weft = require("weft")
local words = require("transforms.notations.diagrams.drawio.words")

local ROW = 200 -- diagrams whose tops differ by less are taken from left to right

local function on_page(file, page)
  return file.has_pages and (" (%s)"):format(page.title) or ""
end

local function report(id, file, omission, page)
  weft.report(id, omission.where, "%s%s", omission.text, on_page(file, page))
  table.insert(file.omissions, omission)
end

local function source_of(file, page, figure)
  local function read(document)
    local diagram = figure.build(document, figure)
    diagram.name = figure.title
    document:add_notes(diagram, figure.notes)
    for _, omission in ipairs(figure.omissions) do
      omission.diagram = diagram
      report("drawio/unplaced", file, omission, page)
    end
    for _, skipped in ipairs(figure.skipped) do
      omissions.warn(skipped.where, "%s%s", skipped.text, on_page(file, page))
    end
    return diagram
  end
  return { where = figure.where, read = read, heading = figure.caption }
end

local function figures_of(drawing, named)
  local found = notes.take(drawing)
  local figures = weft.list(sequences(drawing)):union(graphs(drawing, named))
  figures = figures:sortBy("left"):sortBy(function(figure)
    return figure.top // ROW
  end)
  for _, note in ipairs(figures[1] and notes.place(found, figures) or {}) do
    Figure.omit(figures[1], "note", note, "stands beside no step")
  end
  return figures
end

local function sources_of(file, page)
  local root, where = page.open()
  local drawing, sources = cells(root or {}, where), weft.list()
  for _, shape in ipairs(drawing.shapes) do
    sources:addAll(embedded(shape))
  end
  for _, figure in ipairs(figures_of(drawing, words.kind(page.name) or words.kind(file.stem))) do
    sources:add(source_of(file, page, figure))
  end
  if not sources[1] and drawing.shapes[1] then
    weft.report("diagram/other-kind", page.where, "skipped %s: not a sequence, activity or state diagram", page.title)
  end
  local name = page.name and not words.is_numbered_page(page.name) and page.name or nil
  for at, source in ipairs(sources) do
    if name and not source.name then
      source.name = sources[2] and (source.heading or name .. " " .. at) or name
    end
  end
  return sources
end

---@param path string
---@return weft.Model
return function(path)
  local all, sources, faults = pages(path), weft.list(), {}
  local file = { omissions = {}, has_pages = #all > 1, stem = weft.path.stem(path):gsub("%.drawio$", "") }
  for number, page in ipairs(all) do
    page.title = page.name and ("page '%s'"):format(strings.one_line(page.name)) or "page " .. number
    local ok, result = weft.catch(sources_of, file, page)
    sources:addAll(ok and result or {})
    faults[#faults + 1] = not ok and { page = page, diagnostic = result } or nil
  end
  if faults[1] and not sources[1] then
    weft.raise(faults[1].diagnostic)
  end
  for _, fault in ipairs(faults) do
    report("diagram/unreadable", file, { where = fault.page.where, text = fault.diagnostic.message }, fault.page)
  end
  for at, source in ipairs(sources) do
    source.heading = source.heading or file.stem .. (sources[2] and " " .. at or "")
  end
  local model = Document.read(path, sources)
  table.move(file.omissions, 1, #file.omissions, #model.omissions + 1, model.omissions)
  return model
end
