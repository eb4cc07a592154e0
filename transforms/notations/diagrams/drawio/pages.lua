-- The pages of a draw.io file, taken out of their picture and unpacked.
local decode = require("weft.decode")
local strings = require("weft.strings")
local tree = require("transforms.notations.diagrams.common.tree")
local weft = require("weft")
local xml = require("weft.xml")

local MAX_UNPACKED_MIB = 32

---@class drawio.Page
---@field name string?
---@field title string? how warnings call it
---@field where weft.Position
---@field open fun(): table?, weft.Position? gives its <root> element, and the place of all its cells if they are packed

local function inflate(file, bytes, where)
  local unpacked, fault = decode.deflated(bytes, file.room)
  if fault == "limit" then
    file.room = 0
    weft.raise("limit/archive", where, "the drawing unpacks past the limit of %d MiB", MAX_UNPACKED_MIB)
  end
  file.room = file.room - #(unpacked or "")
  return unpacked
end

-- Lines in XML that was packed mean nothing to the user.
local function parse_packed(content, where)
  for _ = 1, 2 do
    content = content:find("^%%") and strings.percent_decoded(content) or content
  end
  local ok, result = weft.catch(xml.parse, content, where.file)
  return ok and result or weft.raise("drawio/damaged", where, "the packed drawing is damaged: %s", result.message)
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
  local where = packed_at or tree.place(diagram)
  local function open()
    local graph, cells_at = diagram.name == "mxGraphModel" and diagram or tree.child(diagram, "mxGraphModel"), packed_at
    local content = not graph and strings.filled(diagram.text)
    if content then
      content = content:find("^[<%%]") and content or inflate(file, decode.base64(content), where)
      graph, cells_at =
        parse_packed(content or weft.raise("drawio/damaged", where, "the compressed page is damaged"), where), where
    end
    local root = graph and tree.child(graph, "root")
    if not root and (graph or diagram)[1] then
      weft.raise("drawio/damaged", where, "the page has no <root> of cells in an <mxGraphModel>")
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
  local where, packed_at = root and tree.place(root) or { file = path, line = 1, column = 1 }, nil
  if not root then
    root, packed_at = from_png(file, bytes, where), where
  elseif root.name == "svg" then
    root, packed_at = from_svg(root, where), where
  end
  if not root then
    local message = "this picture holds no draw.io diagram; export it with 'Include a copy of my diagram'"
    weft.raise("file/wrong-kind", where, message)
  elseif root.name == "mxGraphModel" or root.name == "diagram" then
    return { page_of(file, root, packed_at) }
  elseif root.name ~= "mxfile" then
    local message = "this is no draw.io diagram: it starts with <%s>, not <mxfile> or <mxGraphModel>"
    weft.raise("file/wrong-kind", where, message, root.name)
  end
  local pages = {}
  for _, diagram in ipairs(root) do
    local is_page = diagram.name == "diagram" or diagram.name == "mxGraphModel"
    pages[#pages + 1] = is_page and page_of(file, diagram, packed_at) or nil
  end
  return pages
end
