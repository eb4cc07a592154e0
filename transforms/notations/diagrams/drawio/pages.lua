-- The pages of a draw.io file, taken out of their picture and unpacked.
local decode = require("weft.decode")
local strings = require("weft.strings")
local weft = require("weft")
local xml = require("weft.xml")

local MAX_UNPACKED_MIB = 32

---@class drawio.Page
---@field name string?
---@field title string? how warnings call it
---@field where weft.Position
---@field open fun(): table?, weft.Position? gives its <root> element, and the place of all its cells if they are packed

local function place(element)
  return { file = element.file, line = element.line, column = element.column }
end

local function child(element, name)
  for _, inner in ipairs(element) do
    if inner.name == name then
      return inner
    end
  end
end

local function inflate(file, bytes, where)
  local unpacked, fault = decode.deflated(bytes, file.room)
  if fault == "limit" then
    file.room = 0
    weft.fail(where, "the drawing unpacks past the limit of %d MiB", MAX_UNPACKED_MIB)
  end
  file.room = file.room - #(unpacked or "")
  return unpacked
end

-- Lines in XML that was packed mean nothing to the user.
local function parse_packed(content, where)
  for _ = 1, 2 do
    content = content:find("^%%") and strings.percent_decoded(content) or content
  end
  local ok, result = weft.try(xml.parse, content, where.file)
  return ok and result or weft.fail(where, "the packed drawing is damaged: %s", (result:gsub("^.-error: ", "")))
end

local function from_png(file, bytes, where)
  local at = 9
  while at + 8 <= #bytes do
    local length, kind, start = string.unpack(">I4c4", bytes, at)
    local key, content = bytes:sub(start, start + length - 1):match("^(mx%a+)\0(.*)")
    if key and kind == "zTXt" then
      -- draw.io has written these with zlib's header and without, and blanks as in a web form.
      content = inflate(file, content:sub(4), where) or inflate(file, content:sub(2), where) or ""
      return parse_packed(content:gsub("+", " "), where)
    elseif key and kind == "tEXt" then
      return parse_packed(content, where)
    end
    at = start + length + 4
  end
end

local function from_svg(svg, where)
  local content = svg.attributes.content
  return content and parse_packed(content:find("^%s*[<%%]") and content or decode.base64(content), where)
end

local function page_of(file, diagram, packed_at)
  local where = packed_at or place(diagram)
  local function open()
    local graph, cells_at = diagram.name == "mxGraphModel" and diagram or child(diagram, "mxGraphModel"), packed_at
    local content = not graph and strings.filled(diagram.text)
    if content then
      content = content:find("^[<%%]") and content or inflate(file, decode.base64(content), where)
      graph, cells_at = parse_packed(content or weft.fail(where, "the compressed page is damaged"), where), where
    end
    local root = graph and child(graph, "root")
    if not root and (graph or diagram)[1] then
      weft.fail(where, "the page has no <root> of cells in an <mxGraphModel>")
    end
    return root, cells_at
  end
  return { name = strings.squeeze(diagram.attributes.name), where = where, open = open }
end

---@param path string
---@return drawio.Page[]
return function(path)
  local file, bytes = { room = MAX_UNPACKED_MIB << 20 }, weft.read_bytes(path)
  local root = not bytes:find("^\x89PNG") and xml.parse(bytes, path) or nil
  local where, packed_at = root and place(root) or { file = path, line = 1, column = 1 }, nil
  if not root or root.name == "svg" then
    if root then
      root = from_svg(root, where)
    else
      root = from_png(file, bytes, where)
    end
    packed_at = where
  end
  if not root then
    weft.fail(where, "this picture holds no draw.io diagram; export it with 'Include a copy of my diagram'")
  elseif root.name == "mxGraphModel" or root.name == "diagram" then
    return { page_of(file, root, packed_at) }
  elseif root.name ~= "mxfile" then
    weft.fail(where, "this is no draw.io diagram: it starts with <%s>, not <mxfile> or <mxGraphModel>", root.name)
  end
  local pages = {}
  for _, diagram in ipairs(root) do
    local is_page = diagram.name == "diagram" or diagram.name == "mxGraphModel"
    pages[#pages + 1] = is_page and page_of(file, diagram, packed_at) or nil
  end
  return pages
end
