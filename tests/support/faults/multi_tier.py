from support.faults.edits import Fault, add_class, both, of_code, overlap, reference, repack, unchanged, view

FAULTS = [
    *of_code("shop.app.App", "shop.app"),
    *reference("communication", "shop.app.App", "shop.data.Tables"),
    Fault(
        "archive",
        unchanged,
        both(view('"shop.data"', '"shop.data" archive: "lib/data.jar"'), add_class("shop.data.Rows")),
        both(repack("lib/data.jar", "shop/data/Tables*"), repack("lib/rest.jar", "shop/a*/*", "shop/data/Rows*")),
    ),
    overlap("shop.app", "shop.data"),
]
