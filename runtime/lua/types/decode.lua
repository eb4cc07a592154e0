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

---The same text in another encoding; nil if the bytes are not in the one, or the other lacks a character.
---@param bytes string
---@param from string as iconv names it
---@param to string
---@return string?
function decode.recoded(bytes, from, to) end

return decode
