-- Which programming language a file is in.
--
-- Data, documents, build files and shell scripts are in none: no view of the code speaks for what they mention.
local lpeg = require("lpeg")
local strings = require("weft.strings")
local tables = require("weft.tables")
local weft = require("weft")

local P, S = lpeg.P, lpeg.S

local languages = {}

local BY_EXTENSION = tables.by_word({
  Ada = "ada adb ads",
  assembly = "s sx asm nasm",
  C = [[c h cc cp cpp cxx c++ hh hp hpp hxx h++ inl ipp tpp txx tcc inc m mm cu cuh hip ino metal pgc rl
    cppm ccm cxxm c++m ixx mpp mxx]],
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
  Lua = "lua tpl",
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
  Lua = "lua luajit",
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
---@param length? integer
---@return string
function languages.start_of(file, length)
  local is_read, bytes = weft.try(weft.read_output, file, length)
  return is_read and bytes or ""
end

-- How the files start that are not what their extensions say: a compiler's list of dependencies, Qt's translations
-- and video, a shader, and two languages.
local IMPOSTORS = {
  d = { "^[^\n;*]*%S:%s", "^%s*$" },
  ts = { "^%s*<[?!]", "^G.*%z" },
  fs = { "^%s*#version" },
  m = { "^%s*%%", "^%s*function%s", "^%s*classdef%s", language = "MATLAB" },
  inc = { "^%s*<%?php", language = "PHP" },
}

-- OpenCL, re2c, Pro*C and headers with no extension share theirs with other kinds of file.
local UNCLEAR = tables.set({ "", "cl", "re", "pc" })
local comment = "//" * (1 - P("\n")) ^ 0 + "/*" * (1 - P("*/")) ^ 0 * "*/"
local C_START = (S(" \t\r\n") + comment) ^ 0 * ("#include" * S(" \t") ^ 0 * S('"<') + "#ifndef " + "#pragma ")

---The program on a script's #! line, without its folder, its version and any `env` before it.
---@return string?
local function interpreter_of(start)
  for word in (start:match("^#!([^\n]*)") or ""):gmatch("%S+") do
    local program = weft.path.name(word)
    if program ~= "env" and not word:find("^%-") and not word:find("=") then
      return (program:gsub("%-?%d.*", ""))
    end
  end
end

---@param file string
---@return string? language "C" also for C++, Objective-C and CUDA
function languages.of(file)
  local extension = weft.path.extension(file)
  if UNCLEAR[extension] then
    local start = languages.start_of(file, 4096)
    return C_START:match(start) and "C" or BY_INTERPRETER[interpreter_of(start)]
  elseif extension == "in" then
    -- A template such as config.h.in is seldom more than a list of settings.
    local is_of_c = BY_EXTENSION[weft.path.extension(weft.path.stem(file))] == "C"
    return is_of_c and languages.start_of(file):find("#%s*include") and "C" or nil
  end
  local impostor = IMPOSTORS[extension]
  local start = impostor and languages.start_of(file, 256) or ""
  for _, pattern in ipairs(impostor or {}) do
    if start:find(pattern) then
      return impostor.language
    end
  end
  local language = BY_EXTENSION[extension]
  return language and not is_build_file(weft.path.name(file)) and language or nil
end

return languages
