from support.faults.edits import Fault, missing_component, remove, repack, unchanged, view, write

FAULTS = [
    Fault("exists", view('"shop.web"', '"shop.web", "shop.gone"')),
    Fault("path", unchanged, None, remove("dist/shop.conf")),
    Fault(
        "classes",
        view(
            '"web-*.jar" { components: Component "web"',
            '"web-*.jar" { components: Component "web", Component "store"',
        ),
    ),
    Fault("undeclared-file", write("dist/lib/notes.txt", "")),
    Fault("misplaced-class", unchanged, None, repack("dist/lib/web-1.0.jar", "shop/*/*")),
    Fault("duplicate-class", unchanged, None, repack("dist/lib/web-0.9.jar", "shop/web/*")),
    missing_component("web", "store"),
]
