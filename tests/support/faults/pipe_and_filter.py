from support.faults.edits import Fault, edit, of_code, reference, setting, view

FAULTS = [
    *of_code("text.Print", "text.Print", setting('complete: true exclude: "text.Settings"')),
    Fault("port", edit("text.Print", "show", "display")),
    Fault("port-type", view('"words" {}', '"words" { type: "Strnig[]" }')),
    Fault("port-type", edit("text.Print", "Object", "long"), view('"show" {}', '"show" { type: "java.lang.Number" }')),
    Fault("data-type", edit("text.Print", "Object", "String")),
    *reference("coupling", "text.Split", "text.Count"),
    Fault("shared-state", edit("text.Print", "(value)", "(value + Settings.separator)")),
]
