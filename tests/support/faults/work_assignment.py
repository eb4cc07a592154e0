from support.faults.edits import Fault, both, edit, missing_module, remove, setting, view, write

COMPLETE = both(
    write(".gitignore", "/junit/\n"), setting('complete: true exclude: "CODEOWNERS", "*.hutn", ".*", "junit"')
)

FAULTS = [
    Fault("exists", remove("store")),
    Fault("codeowners", remove("CODEOWNERS")),
    Fault("owner", edit("CODEOWNERS", "frontend\n", "frontend\n*.html\n")),
    Fault("other-owner", edit("CODEOWNERS", "frontend", "frontend @intruder")),
    Fault("unclaimed", write("tools/run.sh", ""), COMPLETE),
    Fault("overlap", view('path: "store"', 'path: "store", "web"'), setting('off: "owner", "other-owner"')),
    missing_module("web", "store"),
    Fault("exists", setting('exclude: "stoer"')),
    Fault("exists", view('path: "store"', 'path: "stoer"')),
    Fault("codeowners", setting('codeowners: "CODEOWNER"')),
    Fault("owner", view("@shop/frontend", "@shop/fronted"), setting('off: "other-owner"')),
]
