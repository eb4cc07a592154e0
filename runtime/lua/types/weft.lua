---@meta
-- Types of the Lua API that C implements. docs/lua-api.md describes it; `weft types` copies this for an editor.

---@class weft.Position
---@field file string
---@field line? integer
---@field column? integer
---@field built_in? boolean

---@alias weft.Where weft.Object|weft.Position|table|string|nil

---@class weft.Object
---@field [string] any its features
local Object = {}

---@param class string|weft.Object
---@return boolean
function Object:isKindOf(class) end

---@param class string|weft.Object
---@return boolean
function Object:isTypeOf(class) end

---@return weft.Object
function Object:eClass() end

---@return weft.Object container nil for a root
function Object:eContainer() end

---@return weft.Object feature nil for a root
function Object:eContainingFeature() end

---@return weft.List
function Object:eContents() end

---@return weft.List
function Object:eAllContents() end

---@param feature string
---@return boolean
function Object:eIsSet(feature) end

---@param feature string
function Object:eUnset(feature) end

---@return boolean
function Object:eIsProxy() end

---@return weft.Model model nil for a proxy
function Object:eResource() end

---@class weft.Feature
---@field name string
---@field object weft.Object
---@field type weft.Object
---@field type_name string
---@field kind "reference"|"string"|"boolean"|"integer"|"real"|"enum"
---@field many boolean
---@field lower integer
---@field upper integer
---@field containment boolean
---@field container boolean
---@field opposite? weft.Object
---@field derived boolean
---@field transient boolean
---@field unique boolean
---@field id boolean
---@field saved boolean

---@class weft.Stream
local Stream = {}

---@param ... string|number
---@return weft.Stream
function Stream:write(...) end

---Replaces the file with what was written.
function Stream:close() end

function Stream:discard() end

---@class weft.Option
---@field name string
---@field short? string
---@field value? string what the help calls its value; without, it is a flag
---@field type? "integer"|"number"
---@field min? number
---@field max? number with `min` only
---@field choices? string[]|weft.List the only values that it takes, in lower case
---@field default? any
---@field many? boolean
---@field writes? boolean it names an output, which may not replace an input
---@field help string

---@class weft.Command
---@field usage string
---@field about string
---@field examples string[]
---@field arguments? {min: integer?, max: integer?}
---@field options? weft.Option[]|weft.List
---@field formats? string[]|weft.List what --format takes; if there are none, it is no option
---@field actions? string[]|weft.List the words that may come first, for completions
---@field reports? boolean its result is about its inputs, so -o may not name one, but for --fix
---@field raw? boolean `run` gets all words as its arguments, unparsed
---@field prepare? fun(arguments: string[], options: table) is called before the metamodels of -m are loaded
---@field run fun(options: table, arguments: any): integer?, weft.Diagnostic? the exit status; a raw command may add an error to report

---`tostring` gives its text, `file:line:column: severity: message`.
---@class weft.Diagnostic
---@field id string
---@field severity "error"|"warning"
---@field file? string
---@field line? integer
---@field column? integer
---@field message string

---@class weft.Context
---@field inputs weft.Model[]|weft.List
---@field output? string
---@field named_outputs weft.List
---@field options table

---What a script returns for `weft run` to carry out.
---@class weft.Job
---@field execute fun(self: any, context: weft.Context): integer
---@field outputs? fun(self: any, context: weft.Context): string[]

---@class weft
---@field version string
---@field params table<string, string> from -D
---@field inputs weft.Model[]|weft.List the models given to `weft run`
---@field output_path string|false its -o
---@field diagnostic fun(id: string, where: weft.Where, format: string, ...): weft.Diagnostic
---@field diagnostic_line fun(diagnostic: weft.Diagnostic): string
---@field raise fun(id: string|weft.Diagnostic, where?: weft.Where, format?: string, ...): any
---@field report fun(id: string|weft.Diagnostic, where?: weft.Where, format?: string, ...)
---@field fail fun(where: weft.Where, format: string, ...): any
---@field warn fun(where: weft.Where, format: string, ...)
---@field log fun(format: string, ...)
---@field progress fun(text?: string)
---@field catch fun(action: function, ...): boolean, any, any, any
---@field try fun(action: function, ...): boolean, any, any, any
---@field caller fun(): weft.Position
---@field suggest fun(name: string, candidates: string[]|weft.List): string
---@field builtins fun(): string[]
---@field read_text fun(path: string): string
---@field read_bytes fun(path: string, limit?: integer): string
---@field read_output fun(path: string, limit?: integer): string?
---@field output fun(path?: string, options?: {keep_unchanged: boolean?}): weft.Stream
---@field remove fun(path: string)
---@field transaction fun(action: function, ...): ...
---@field real_path fun(path: string): string
---@field file_kind fun(path: string): "file"|"folder"|nil, boolean?
---@field list_folder fun(path: string): weft.List
---@field temporary_folder fun(): string
---@field locator fun(path: string, text: string): fun(offset: integer): weft.Position
---@field spawn fun(argv: string[]|weft.List, options?: {input: string?, folder: string?}): integer, string, string
---@field graphviz fun(dot: string, format?: string): string
---@field digest fun(text: string): string
---@field clock fun(): number
---@field columns fun(): integer?
---@field width fun(text: string): integer
---@field casefold fun(text: string): string
---@field is_object fun(value: any): boolean
---@field is_list fun(value: any): boolean
---@field is_deleted fun(object: weft.Object): boolean
---@field class_of fun(object: weft.Object): weft.Object
---@field class_name fun(object: weft.Object): string, string
---@field describe fun(object: weft.Object): string
---@field position fun(object: weft.Object): weft.Position?
---@field set_position fun(object: weft.Object, where: weft.Where)
---@field id fun(object: weft.Object): string?
---@field set_id fun(object: weft.Object, id: string?)
---@field fragment fun(object: weft.Object): string
---@field uri fun(object: weft.Object, base?: string): string
---@field referrers fun(object: weft.Object, feature?: string): weft.List
---@field copy fun(object: weft.Object, model: weft.Model): weft.Object
---@field delete fun(object: weft.Object)
---@field literal fun(object: weft.Object, feature: string): any
---@field set_literal fun(object: weft.Object, feature: string, text: any)
---@field packages fun(): weft.List
---@field transformation fun(options?: {from: any, to: any, in_place: boolean?}): weft.Transformation
---@field validation fun(options?: {from: any}): weft.Validation
---@field generation fun(options?: weft.GenerationOptions): weft.Generation
---@field chain fun(...: any): weft.Job
---@field template fun(path: string, options?: {language: string?, folder: string?}): weft.Template
---@field render fun(path: string, variables?: table, options?: {language: string?, folder: string?}): string
---@field raw fun(text: string): weft.Raw

---@class weft.XmlElement
---@field name string
---@field prefix? string
---@field namespace? string
---@field attributes table<string, string>
---@field text string
---@field file string
---@field line integer
---@field column integer
---@field namespaces table<string, string> of the root
---@field [integer] weft.XmlElement
