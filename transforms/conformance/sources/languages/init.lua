-- Which programming language a file is in, among those that have no reader.
--
-- Data, documents, build files and shell scripts are in none: no view of the code speaks for what they mention.
local strings = require("weft.strings")
local tables = require("weft.tables")
local weft = require("weft")

local languages = {}

local BY_EXTENSION = tables.by_word({
  Ada = "ada adb ads",
  assembly = "s sx asm nasm",
  ["C#"] = "cs csx cshtml razor",
  Clojure = "clj cljc",
  ClojureScript = "cljs",
  COBOL = "cob cbl",
  CoffeeScript = "coffee",
  Crystal = "cr",
  Cython = "pyx pxd pxi",
  D = "d di",
  Dart = "dart",
  Elixir = "ex exs",
  Elm = "elm",
  Erlang = "erl hrl",
  ["F#"] = "fs fsi fsx",
  Fennel = "fnl",
  Fortran = "f for ftn f77 f90 f95 f03 f08",
  GDScript = "gd",
  Go = "go",
  Groovy = "groovy",
  Haskell = "hs lhs hsc",
  Haxe = "hx",
  Java = "java aj",
  JavaScript = "js jsx mjs cjs vue svelte",
  JSP = "jsp jspx",
  Julia = "jl",
  Kotlin = "kt kts",
  Lex = "l lex lxx lpp",
  Lisp = "lisp lsp el",
  Luau = "luau",
  MoonScript = "moon",
  Nim = "nim",
  OCaml = "ml mli",
  Pascal = "pas dpr",
  Perl = "pl pm xs",
  PHP = "php phtml",
  Python = "py pyw pyi",
  R = "r",
  Ruby = "rb",
  Rust = "rs",
  Scala = "scala",
  Scheme = "scm rkt",
  Solidity = "sol",
  Swift = "swift",
  Tcl = "tcl",
  Teal = "tl",
  TypeScript = "ts tsx mts cts",
  Vala = "vala",
  Verilog = "sv svh",
  VHDL = "vhdl",
  ["Visual Basic"] = "vb",
  Yacc = "y yy ypp yxx",
  Zig = "zig",
})

local BY_INTERPRETER = tables.by_word({
  Elixir = "elixir",
  Erlang = "escript",
  Groovy = "groovy",
  Haskell = "runghc runhaskell",
  JavaScript = "node nodejs",
  Julia = "julia",
  Perl = "perl",
  PHP = "php",
  Python = "python pypy",
  R = "Rscript",
  Ruby = "ruby jruby",
  Scheme = "guile racket",
  Swift = "swift",
  Tcl = "tclsh wish",
  TypeScript = "deno bun ts-node tsx",
})

---These compile to class files, which are read in their place.
languages.ON_JVM = strings.set("Clojure Groovy Java Kotlin Scala")

local BUILD_FILES = strings.set([[
  setup.py conanfile.py noxfile.py build.rs build.zig Package.swift mix.exs project.clj Makefile.PL Build.PL extconf.rb
  gulpfile.js Gruntfile.js karma.conf.js .eslintrc.js .eslintrc.cjs .prettierrc.js .dir-locals.el .ycm_extra_conf.py
  MavenWrapperDownloader.java compiler_depend.ts]])

local function is_build_file(name)
  return BUILD_FILES[name] or name:find("%.gradle%.kts$") or name:find("%.config%.[cm]?[jt]s$")
end

---The start of a file. Unlike read_bytes, this does not wait for a pipe, nor make an input of a file that is no code.
---@param file string
---@param length integer
---@return string
function languages.start_of(file, length)
  local is_read, bytes = weft.try(weft.read_output, file, length)
  return is_read and bytes or ""
end

-- How the other files start that have these extensions: a compiler's list of dependencies, Qt's translations and
-- video, and a shader.
local IMPOSTORS = {
  d = { "^[^\n;*]*%S:%s", "^%s*$" },
  ts = { "^%s*<[?!]", "^G.*%z" },
  fs = { "^%s*#version" },
}

---@param patterns string[]?
local function starts_as(file, patterns)
  local start = patterns and languages.start_of(file, 256)
  return start and weft.list():union(patterns):exists(function(pattern)
    return start:find(pattern) ~= nil
  end)
end

-- How the files of other languages start that have an extension of C's.
local DISGUISES = {
  m = { language = "MATLAB", "^%s*%%", "^%s*function%s", "^%s*classdef%s" },
  inc = { language = "PHP", "^%s*<%?php" },
}

---@param file string
---@param extension string of a language that has a reader
---@return string? language the one that the file is in after all
function languages.in_disguise(file, extension)
  return starts_as(file, DISGUISES[extension]) and DISGUISES[extension].language or nil
end

---The program on a script's #! line, without its folder, its version and any `env` before it.
---@param file string
---@return string?
function languages.interpreter_of(file)
  for word in (languages.start_of(file, 256):match("^#!([^\n]*)") or ""):gmatch("%S+") do
    local program = weft.path.name(word)
    if program ~= "env" and not word:find("^%-") and not word:find("=") then
      return (program:gsub("%-?%d.*", ""))
    end
  end
end

---@param file string
---@param extension string
---@param interpreter string?
---@return string? language
function languages.of(file, extension, interpreter)
  local language = BY_EXTENSION[extension] or BY_INTERPRETER[interpreter]
  if language and not is_build_file(weft.path.name(file)) and not starts_as(file, IMPOSTORS[extension]) then
    return language
  end
end

return languages
