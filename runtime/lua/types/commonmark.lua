---@meta weft.commonmark

local commonmark = {}

---@class weft.MarkdownBlock
---@field kind "code"|"html"|"heading"|"paragraph"
---@field line integer where it starts
---@field text string of code and HTML as written, of the others without markup
---@field info string? of code: what follows its opening fence

---The blocks in file order, those in lists and quotations too.
---@param text string
---@return weft.MarkdownBlock[]
function commonmark.blocks(text) end

return commonmark
