from support.faults.edits import Fault, edit, missing_module, remove, setting, view, write

FAULTS = [
    Fault("exists", remove("store")),
    Fault("codeowners", remove("CODEOWNERS")),
    Fault("owner", edit("CODEOWNERS", "frontend\n", "frontend\n*.html\n")),
    Fault("other-owner", edit("CODEOWNERS", "frontend", "frontend @intruder")),
    Fault("unclaimed", write("tools/run.sh", ""), setting('complete: true exclude: "CODEOWNERS", "*.hutn", "junit"')),
    Fault("overlap", view('path: "store"', 'path: "store", "web"'), setting('off: "owner", "other-owner"')),
    missing_module("web", "store"),
]
