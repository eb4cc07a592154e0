from support.faults.edits import Fault, both, missing_module, remove, setting, view, write

INFO = write("package-info.java", "package shop;")
BUILT = both(write(".gitignore", "build/"), write("web/build/Cache.java", "package shop.store;"))

FAULTS = [
    Fault("exists", remove("store/Store.java")),
    Fault("folder", view('folder: "store"', 'folder: "storage"')),
    Fault("build-file", remove("web/build.gradle")),
    Fault("stray-source", write("web/Cache.java", "/* package shop.web; */\npackage shop.store;\nclass Cache {}\n")),
    Fault("unclaimed", write("web/Tool.kt", "package tools\n")),
    Fault("overlap", view('"shop.web"', '"shop.web", "shop.store"'), setting('off: "stray-source"')),
    missing_module("web", "store"),
    Fault("exists", setting('exclude: "stoer"')),
    Fault("build-file", view("build.gradle", "build.gradel")),
    Fault("stray-source", write("web/Cache.java", "// see docs/*\npackage shop . store;\n/** A. */ class Cache {}\n")),
    Fault("stray-source", write("web/Cache.kt", '/* /* */ */ @file:JvmName("a)") package shop.`store`\n')),
    Fault("stray-source", write("web/Cache.scala", "package shop\npackage store\npackage object cache {}\n")),
    Fault("stray-source", write("web/package.scala", "package shop\npackage object store {}\n")),
    Fault("stray-source", write("web/package-info.java", "@Deprecated package shop.store;"), INFO),
    Fault("stray-source", write("web/.gitignore", "!/build"), BUILT),
    Fault("stray-source", write("web/Cache.java", "package shop.store;"), view('folder: "store"', 'folder: "."')),
    Fault(
        "stray-source",
        write("ui/Tool.java", "package tools;"),
        both(write("ui/index.html", ""), view("complete: true", 'Module "ui" { folder: "ui" }')),
    ),
]
