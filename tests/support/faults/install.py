from support.faults.edits import Fault, both, missing_component, remove, repack, setting, unchanged, view, write
from support.java import write_archive


def archive(name, *entries):
    return lambda folder: write_archive(folder / name, dict.fromkeys(entries, ""))


def copy_a_class(folder):
    (folder / "dist/Old.class").write_bytes((folder / "classes/shop/web/Page.class").read_bytes())


def link(name, target):
    return lambda folder: (folder / name).symlink_to(target)


OPEN = view("complete: true", "")
LINKS = both(OPEN, write("dist/lib/a", ""), link("dist/web.jar", "lib/web-1.0.jar"), link("dist/lib/up", "../.."))
LINKED_LIB = both(LINKS, link("dist/current", "lib"), link("dist/lib/web-latest.jar", "web-1.0.jar"))
PLUGINS = both(
    write("dist/plugins/a/plugin.xml", ""),
    view("complete: true", 'Folder "plugins/*" { contents: File "plugin.xml" {} }'),
)
EAR = both(
    archive("dist/all.ear", "a.txt", "META-INF/MANIFEST.MF"),
    view("Folder", 'Archive "all.ear" { contents: File "a.txt" {} } Folder'),
)
TWICE = both(
    archive("dist/all.zip", "shop/web/Page.class"),
    view("Folder", 'Archive "all.zip" { components: Component "web" } Folder'),
)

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
    Fault("exists", setting('exclude: "lbi"')),
    Fault("exists", view('Component "store" { package: "shop.store" }', 'Component "store" {}')),
    Fault("path", write("dist/plugins/b/notes.txt", ""), PLUGINS),
    Fault("path", view('File "shop.conf" {}', 'Archive "shop.conf" { contents: File "a" {} }'), OPEN),
    Fault("classes", view("Folder", 'File "lib/web-1.0.jar" { components: Component "store" } Folder')),
    Fault("undeclared-file", archive("dist/all.ear", "a.txt", "b.txt"), EAR),
    Fault("misplaced-class", unchanged, OPEN, copy_a_class),
    Fault("duplicate-class", unchanged, TWICE, repack("dist/lib/web-0.9.jar", "shop/web/*")),
    Fault("unclaimed", archive("dist/lib/web-api.jar", "other/Tool.class")),
    Fault("overlap", view('"shop.web"', '"shop.web", "shop.store"')),
    Fault("misplaced-class", link("dist/plugins", "../ext"), LINKS, repack("ext/copy.jar", "shop/web/*")),
    Fault("duplicate-class", unchanged, LINKED_LIB, repack("dist/lib/web-0.9.jar", "shop/web/*")),
]
