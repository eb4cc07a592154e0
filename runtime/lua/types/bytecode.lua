---@meta weft.bytecode

---@class weft.ClassEntry a class file, a list of providers under META-INF/services, or an ear's application.xml
---@field index integer
---@field input integer the number of the path that led to it
---@field origin string its folder or archive
---@field path string within the origin
---@field is_nested? true its archive lies in another
---@field name? string the binary name; like what follows, only of a summarised class
---@field source_file? string
---@field enclosing? string the class around a local or anonymous one
---@field annotations? string[]

---@class weft.ClassUse
---@field target string
---@field kind string
---@field member? string the field or method that makes it
---@field line? integer
---@field target_member? string
---@field target_descriptor? string

---Each element that is written has an array of values, in which a class or an enum constant is its name.
---@class weft.Annotation
---@field type string
---@field values table<string, (string|number|boolean|weft.Annotation)[]>
---@field parameter? integer from 1, if it is on one

---@class weft.ClassMember
---@field owner string
---@field name string
---@field descriptor string with dots for slashes, like the signature
---@field signature? string
---@field flags integer
---@field line? integer
---@field annotations string[]
---@field annotation_values weft.Annotation[] in the order of `annotations`
---@field parameter_annotations? weft.Annotation[] of a method

---@class weft.ClassHeader
---@field name string
---@field version integer
---@field flags integer
---@field super? string
---@field interfaces string[]
---@field signature? string
---@field annotations string[] with those that are repeated in a container, after it
---@field is_platform? true it was found in the JDK

---@class weft.ClassDeclarations: weft.ClassHeader
---@field annotation_values weft.Annotation[] in the order of `annotations`
---@field fields weft.ClassMember[]
---@field methods weft.ClassMember[]
---@field enclosing_method? string
---@field module? string
---@field provisions { service: string, provider: string }[]

---@class weft.ClassPath
---@field entries fun(self): weft.ClassEntry[]
---@field targets fun(self, index: integer): string[] the other classes that a class names, each once
---@field uses fun(self, index: integer, targets?: table<string, any>): weft.ClassUse[] those of itself included
---@field declarations fun(self, index: integer): weft.ClassDeclarations
---@field header fun(self, index: integer): weft.ClassHeader
---@field paths fun(self, start: string): string[] the paths of the entries that start so
---@field find fun(self, path: string): integer? the index of the first entry with that path
---@field warnings fun(self): { id: string, file: string, message: string }[] on what looks like code and is not read
---@field read fun(self, index: integer): string

local bytecode = {}

---@param paths string[] folders, archives and class files
---@param options { summarise: boolean?, unpacked_mib: integer? } `summarise` parses every class now, on all cores
---@return weft.ClassPath
function bytecode.open(paths, options) end

---Where a JDK may be: JAVA_HOME, and above `javac` and `java` on the PATH. A confined script is told of none.
---@return string[]
function bytecode.java_homes() end

return bytecode
