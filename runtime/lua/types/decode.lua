---@meta weft.decode

local decode = {}

---Characters outside the alphabet are skipped.
---@param text string
---@return string bytes
function decode.base64(text) end

---Unpacks a raw deflate stream.
---@param bytes string
---@param limit integer the most bytes that it may unpack to
---@return string? bytes
---@return "limit"|"corrupt"|nil fault
function decode.deflated(bytes, limit) end

return decode
