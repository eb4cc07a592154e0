---@meta weft.javascript

local javascript = {}

---ECMAScript 5 in 64 MiB, with no access to anything outside it.
---@class javascript.Engine
local Engine = {}

---@param source string
---@return boolean
---@return string cause if it does not
function Engine:parses(source) end

---Calls the driver. After two seconds of CPU time, the process prints `last_words` and exits with status 2.
---@param last_words string such as a `weft.diagnostic_line`
---@param ... string
---@return boolean succeeded
---@return string text of the result or the error
function Engine:call(last_words, ...) end

---@param source string a function expression. It is called with the global object as `this`, `evaluate(source)` and
---`represent(value)`, which gives a value's source; it returns the driver, a function of strings
---@return javascript.Engine
function javascript.engine(source) end

return javascript
