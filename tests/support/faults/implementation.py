from support.faults.edits import Fault, missing_module, remove, setting, view, write

FAULTS = [
    Fault("exists", remove("store/Store.java")),
    Fault("folder", view('folder: "store"', 'folder: "storage"')),
    Fault("build-file", remove("web/build.gradle")),
    Fault("stray-source", write("web/Cache.java", "/* package shop.web; */\npackage shop.store;\nclass Cache {}\n")),
    Fault("unclaimed", write("web/Tool.kt", "package tools\n")),
    Fault("overlap", view('"shop.web"', '"shop.web", "shop.store"'), setting('off: "stray-source"')),
    missing_module("web", "store"),
]
